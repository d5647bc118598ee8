//! Runs the program in a scratch folder, and looks at pictures.

use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::time::{Duration, Instant};

use quadfx::Picture;
use quadfx::{Difference, Pair};
use tempfile::TempDir;

pub const SCENES: [&str; 6] = [
    "planet",
    "planet-clouds",
    "moon",
    "circle",
    "water",
    "water-post",
];
pub const GL_VERSIONS: [&str; 5] = ["3.3", "3.1", "2.1", "es3", "es2"];

pub fn in_repository(path: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join(path)
}

/// A folder that holds the reference inputs, and an environment without a display.
pub struct Scratch {
    folder: TempDir,
    environment: Vec<(String, String)>,
}

pub struct Run {
    pub code: Option<i32>,
    pub out: String,
    pub err: String,
}

impl Scratch {
    pub fn new() -> Scratch {
        let scratch = Scratch {
            folder: TempDir::new().unwrap(),
            environment: Vec::new(),
        };
        scratch.copy_folder("assets/reference/inputs");
        scratch
    }

    pub fn with(mut self, name: &str, value: &str) -> Scratch {
        self.environment.push((name.into(), value.into()));
        self
    }

    pub fn copy_folder(&self, folder: &str) {
        for file in fs::read_dir(in_repository(folder))
            .unwrap()
            .flatten()
            .filter(|file| file.path().is_file())
        {
            fs::copy(file.path(), self.folder.path().join(file.file_name())).unwrap();
        }
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.folder.path().join(name)
    }

    pub fn write(&self, name: &str, contents: impl AsRef<[u8]>) {
        fs::write(self.path(name), contents).unwrap();
    }

    pub fn files(&self) -> Vec<String> {
        let entries = fs::read_dir(self.folder.path()).unwrap().flatten();
        let mut names: Vec<String> = entries
            .map(|entry| entry.file_name().into_string().unwrap())
            .collect();
        names.sort();
        names
    }

    pub fn program(&self, program: &str) -> Command {
        let mut command = Command::new(program);
        command
            .current_dir(self.folder.path())
            .env_remove("DISPLAY")
            .env_remove("WAYLAND_DISPLAY");
        // Software rendering, so that the results are the same on a machine with a GPU.
        command
            .env("LIBGL_ALWAYS_SOFTWARE", "1")
            .envs(self.environment.iter().cloned());
        command
    }

    /// `arguments` are split at spaces.
    pub fn command(&self, arguments: &str) -> Command {
        let mut command = self.program(env!("CARGO_BIN_EXE_quadfx"));
        command.args(arguments.split_whitespace());
        command
    }

    pub fn run(&self, arguments: &str) -> Run {
        Run::of(&mut self.command(arguments))
    }

    /// Runs a line of `sh`, in which `$Q` is the program.
    pub fn shell(&self, line: &str) -> Run {
        Run::of(
            self.program("sh")
                .args(["-c", line])
                .env("Q", env!("CARGO_BIN_EXE_quadfx")),
        )
    }

    #[track_caller]
    pub fn render(&self, arguments: &str) -> Picture {
        self.run(&format!("render {arguments} -o rendered.png"))
            .exits(0);
        self.open("rendered.png")
    }

    /// The colour that a shader gives a canvas of one pixel.
    #[track_caller]
    pub fn color(&self, shader: &str, arguments: &str) -> [u8; 3] {
        self.write("one.glsl", shader);
        rgb(
            &self.render(&format!("one.glsl --size 1x1 {arguments}")),
            0,
            0,
        )
    }

    pub fn open(&self, name: &str) -> Picture {
        image::open(self.path(name)).unwrap().into_rgba8()
    }

    pub fn save(&self, name: &str, picture: &Picture) {
        picture.save(self.path(name)).unwrap();
    }
}

impl Run {
    pub fn of(command: &mut Command) -> Run {
        command.output().unwrap().into()
    }

    #[track_caller]
    pub fn exits(self, code: i32) -> Run {
        assert!(
            self.code == Some(code) && !self.err.contains("panicked"),
            "exit {:?}\n{}\n{}",
            self.code,
            self.out,
            self.err
        );
        self
    }

    #[track_caller]
    pub fn says(self, text: &str) -> Run {
        assert!(self.err.contains(text), "`{text}` is not in:\n{}", self.err);
        self
    }

    #[track_caller]
    pub fn prints(self, text: &str) -> Run {
        assert!(self.out.contains(text), "`{text}` is not in:\n{}", self.out);
        self
    }

    /// Exit code 2, the cause on standard error, and nothing on standard output.
    #[track_caller]
    pub fn fails(self, cause: &str) -> Run {
        assert_eq!(self.out, "");
        self.exits(2).says(cause)
    }

    pub fn json(&self) -> serde_json::Value {
        serde_json::from_str(&self.out).unwrap()
    }
}

impl From<std::process::Output> for Run {
    fn from(output: std::process::Output) -> Run {
        let text = |bytes: &[u8]| String::from_utf8_lossy(bytes).into_owned();
        Run {
            code: output.status.code(),
            out: text(&output.stdout),
            err: text(&output.stderr),
        }
    }
}

pub fn rgb(picture: &Picture, x: u32, y: u32) -> [u8; 3] {
    let [red, green, blue, _] = picture[(x, y)].0;
    [red, green, blue]
}

#[track_caller]
pub fn assert_near(found: [u8; 3], wanted: [u8; 3]) {
    assert!(
        found.iter().zip(wanted).all(|(a, b)| a.abs_diff(b) <= 1),
        "{found:?} is not {wanted:?}"
    );
}

pub fn difference(ours: &Picture, theirs: &Picture, tolerance: u8) -> Difference {
    Pair {
        ours,
        theirs,
        tolerance,
        ignored: &[],
    }
    .measure()
}

/// Within the tolerance of the LÖVE reference frames.
#[track_caller]
pub fn assert_alike(ours: &Picture, theirs: &Picture) {
    let difference = difference(ours, theirs, 1);
    assert!(difference.percent_over <= 0.02, "{difference:?}");
}

/// Unrelated to its own shifts and flips, so that no error can hide in it.
pub fn noise(width: u32, height: u32, seed: u32) -> Picture {
    let mut state = seed.wrapping_mul(0x9e37_79b9) | 1;
    Picture::from_fn(width, height, |_, _| {
        state ^= state << 13;
        state ^= state >> 17;
        state ^= state << 5;
        (state | 0xff00_0000).to_le_bytes().into()
    })
}

/// Polls until `attempt` gives something. The limit is generous: no test measures speed.
#[track_caller]
pub fn eventually<T>(what: &str, mut attempt: impl FnMut() -> Option<T>) -> T {
    let start = Instant::now();
    loop {
        if let Some(found) = attempt() {
            return found;
        }
        assert!(
            start.elapsed() < Duration::from_secs(30),
            "gave up waiting for {what}"
        );
        std::thread::sleep(Duration::from_millis(30));
    }
}
