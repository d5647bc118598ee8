//! A virtual desktop, and a quadfx window on it to drive from outside.

use std::ffi::{CStr, CString, c_ulong};
use std::io::{BufRead, BufReader};
use std::process::{Child, Command, Stdio};

use quadfx::Picture;
use x11_dl::xlib;

use crate::support::{Run, Scratch, eventually};

/// Ends its process when dropped.
pub struct Process(Option<Child>);

impl Process {
    pub fn start(command: &mut Command) -> Process {
        let spawned = command
            .stdout(Stdio::piped())
            .stderr(Stdio::piped())
            .spawn();
        Process(Some(spawned.unwrap_or_else(|error| {
            panic!("cannot start {command:?}: {error}")
        })))
    }

    pub fn child(&mut self) -> &mut Child {
        self.0.as_mut().unwrap()
    }

    pub fn signal(&mut self, name: &str) {
        Run::of(Command::new("sh").args(["-c", &format!("kill -{name} {}", self.child().id())]))
            .exits(0);
    }

    pub fn finish(mut self) -> Run {
        eventually("the process to end", || self.child().try_wait().unwrap());
        self.0.take().unwrap().wait_with_output().unwrap().into()
    }
}

impl Drop for Process {
    fn drop(&mut self) {
        if self
            .0
            .as_mut()
            .is_some_and(|child| matches!(child.try_wait(), Ok(None)))
        {
            self.signal("TERM");
            let _ = self.child().wait();
        }
    }
}

pub struct Desktop {
    _manager: Option<Process>,
    pub server: Process,
    pub scratch: Scratch,
}

impl Desktop {
    /// A 1600x1200 screen without a window manager.
    pub fn bare(scratch: Scratch) -> Desktop {
        let arguments = "-displayfd 1 -screen 0 1600x1200x24 -nolisten tcp -noreset";
        let mut server = Process::start(Command::new("Xvfb").args(arguments.split(' ')));
        let mut number = String::new();
        BufReader::new(server.child().stdout.as_mut().unwrap())
            .read_line(&mut number)
            .unwrap();
        Desktop {
            _manager: None,
            server,
            scratch: scratch.with("DISPLAY", &format!(":{}", number.trim())),
        }
    }

    pub fn managed(scratch: Scratch) -> Desktop {
        let mut desktop = Desktop::bare(scratch);
        let scratch = &desktop.scratch;
        let mut openbox = scratch.program("openbox");
        desktop._manager = Some(Process::start(
            openbox
                .args(["--startup", "touch managed"])
                .env("HOME", scratch.path("")),
        ));
        eventually("the window manager", || {
            scratch.path("managed").exists().then_some(())
        });
        desktop
    }

    pub fn open(&self, arguments: &str) -> Window<'_> {
        let process = Process::start(&mut self.scratch.command(arguments));
        let search = || {
            self.scratch
                .shell("xdotool search --onlyvisible --name quadfx")
                .out
                .lines()
                .next()
                .map(String::from)
        };
        let window = Window {
            scratch: &self.scratch,
            id: eventually("the window", search),
            process,
        };
        window.xdotool("windowfocus --sync ID");
        window
    }
}

pub struct Window<'a> {
    scratch: &'a Scratch,
    id: String,
    pub process: Process,
}

impl Window<'_> {
    /// `ID` stands for the window.
    pub fn xdotool(&self, arguments: &str) -> String {
        self.scratch
            .shell(&format!("xdotool {}", arguments.replace("ID", &self.id)))
            .exits(0)
            .out
    }

    pub fn press(&self, keys: &str) {
        self.xdotool(&format!("key {keys}"));
    }

    /// Drops files of the scratch folder, as a file manager would.
    pub fn drop_files(&self, names: &str) {
        let uris: String = names
            .split(' ')
            .map(|name| format!("file://{}\r\n", self.scratch.path(name).display()))
            .collect();
        let display = CString::new(self.scratch.shell("printf %s \"$DISPLAY\"").out).unwrap();
        drop_uris(&display, self.id.parse().unwrap(), &uris);
    }

    /// Pauses at the start of the clock, so that the frame is that of `--time`.
    pub fn freeze(&self) {
        self.press("space r");
    }

    pub fn screenshot(&self) -> Option<Picture> {
        let dump = self
            .scratch
            .program("xwd")
            .args(["-silent", "-nobdrs", "-id", &self.id])
            .output()
            .unwrap()
            .stdout;
        let field = |index: usize| {
            Some(u32::from_be_bytes(
                dump.get(index * 4..index * 4 + 4)?.try_into().ok()?,
            ))
        };
        let (header, width, height, stride, colors) =
            (field(0)?, field(4)?, field(5)?, field(12)?, field(19)?);
        let pixels = &dump[(header + colors * 12) as usize..];
        Some(Picture::from_fn(width, height, |x, y| {
            let at = (y * stride + x * 4) as usize;
            [pixels[at + 2], pixels[at + 1], pixels[at], 255].into()
        }))
    }

    #[track_caller]
    pub fn shows(&self, what: &str, test: impl Fn(&Picture) -> bool) -> Picture {
        eventually(what, || self.screenshot().filter(&test))
    }

    pub fn quit(self) -> Run {
        self.press("Escape");
        self.process.finish().exits(0)
    }
}

/// Sends the window a drop of files by XDND, and returns when the window has taken it.
#[allow(unsafe_code)]
fn drop_uris(display_name: &CStr, target: xlib::Window, uris: &str) {
    let x = xlib::Xlib::open().unwrap();
    // SAFETY: the display is checked and stays open until the end, every other pointer is to a
    // local that outlives the call, and an event is read only as the type that was asked for.
    unsafe {
        let display = (x.XOpenDisplay)(display_name.as_ptr());
        assert!(!display.is_null());
        let root = (x.XDefaultRootWindow)(display);
        let source = (x.XCreateSimpleWindow)(display, root, 0, 0, 1, 1, 0, 0, 0);
        let atom = |name: &CStr| (x.XInternAtom)(display, name.as_ptr(), xlib::False);
        let send = |mut event: xlib::XEvent| (x.XSendEvent)(display, target, 0, 0, &mut event);
        let message = |name: &CStr, data: [c_ulong; 5]| {
            xlib::XEvent::from(xlib::XClientMessageEvent {
                type_: xlib::ClientMessage,
                window: target,
                message_type: atom(name),
                format: 32,
                data: data.into(),
                ..std::mem::zeroed()
            })
        };
        let receive = |kind| {
            eventually("the window's answer to a drag", || {
                let mut event = std::mem::zeroed();
                ((x.XCheckTypedEvent)(display, kind, &mut event) != 0).then_some(event)
            })
        };

        let uri_list = atom(c"text/uri-list");
        (x.XSetSelectionOwner)(display, atom(c"XdndSelection"), source, xlib::CurrentTime);
        let version = 5 << 24;
        send(message(c"XdndEnter", [source, version, uri_list, 0, 0]));
        let copy = atom(c"XdndActionCopy");
        send(message(c"XdndPosition", [source, 0, 0, 0, copy]));

        let request = receive(xlib::SelectionRequest).selection_request;
        (x.XChangeProperty)(
            display,
            request.requestor,
            request.property,
            uri_list,
            8,
            xlib::PropModeReplace,
            uris.as_ptr(),
            uris.len() as i32,
        );
        send(xlib::XEvent::from(xlib::XSelectionEvent {
            type_: xlib::SelectionNotify,
            requestor: request.requestor,
            selection: request.selection,
            target: uri_list,
            property: request.property,
            ..std::mem::zeroed()
        }));
        send(message(c"XdndDrop", [source, 0, 0, 0, 0]));
        while receive(xlib::ClientMessage).client_message.message_type != atom(c"XdndFinished") {}
        (x.XCloseDisplay)(display);
    }
}
