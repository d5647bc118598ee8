//! What happens to a window, in our own terms.

use std::path::PathBuf;

use winit::application::ApplicationHandler;
use winit::event::{KeyEvent, MouseButton, WindowEvent};
use winit::event_loop::ActiveEventLoop;
use winit::keyboard::{self, KeyCode, PhysicalKey};
use winit::window::WindowId;

use crate::base::geometry::{Point, Size};

pub use winit::keyboard::NamedKey;

#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Key {
    Named(NamedKey),
    /// In lower case.
    Character(char),
}

/// The keys that are held with another.
#[derive(Debug, Clone, Copy, Default, PartialEq)]
pub struct Modifiers {
    pub shift: bool,
    /// Ctrl or Alt: some desktops keep one of them for themselves.
    pub control: bool,
}

#[derive(Debug, Clone, PartialEq)]
pub enum Event {
    Close,
    /// The system is ready for a frame, or has lost the last one.
    Redraw,
    Resized(Size),
    Occluded(bool),
    /// In the window's physical pixels.
    Pointer(Point),
    /// The main mouse button went down or up.
    Button {
        is_down: bool,
    },
    Key {
        key: Key,
        modifiers: Modifiers,
        repeat: bool,
    },
    /// A file was dropped on the window.
    Dropped(PathBuf),
}

impl Event {
    pub fn is_quit(&self) -> bool {
        matches!(
            self,
            Event::Close
                | Event::Key {
                    key: Key::Named(NamedKey::Escape),
                    ..
                }
        )
    }
}

pub struct Inbox {
    window: WindowId,
    pub events: Vec<Event>,
    modifiers: Modifiers,
}

impl Inbox {
    pub fn new(window: WindowId) -> Inbox {
        Inbox {
            window,
            events: Vec::new(),
            modifiers: Modifiers::default(),
        }
    }
}

impl ApplicationHandler for Inbox {
    fn resumed(&mut self, _: &ActiveEventLoop) {}

    fn window_event(&mut self, _: &ActiveEventLoop, window: WindowId, event: WindowEvent) {
        self.events.extend(match event {
            // The window of a failed attempt still reports its end.
            _ if window != self.window => None,
            WindowEvent::CloseRequested | WindowEvent::Destroyed => Some(Event::Close),
            WindowEvent::RedrawRequested => Some(Event::Redraw),
            WindowEvent::Resized(size) => Some(Event::Resized(Size::new(size.width, size.height))),
            WindowEvent::Occluded(occluded) => Some(Event::Occluded(occluded)),
            WindowEvent::CursorMoved { position, .. } => {
                Some(Event::Pointer(Point::new(position.x, position.y)))
            }
            WindowEvent::MouseInput {
                button: MouseButton::Left,
                state,
                ..
            } => Some(Event::Button {
                is_down: state.is_pressed(),
            }),
            WindowEvent::DroppedFile(path) => Some(Event::Dropped(path)),
            // A synthetic press is a key that was already down when the window got the focus.
            WindowEvent::KeyboardInput {
                event,
                is_synthetic: false,
                ..
            } if event.state.is_pressed() => key(&event).map(|key| Event::Key {
                key,
                modifiers: self.modifiers,
                repeat: event.repeat,
            }),
            WindowEvent::ModifiersChanged(modifiers) => {
                let held = modifiers.state();
                self.modifiers = Modifiers {
                    shift: held.shift_key(),
                    control: held.control_key() || held.alt_key(),
                };
                None
            }
            _ => None,
        });
    }
}

fn key(event: &KeyEvent) -> Option<Key> {
    use KeyCode::*;
    // On some layouts the number row types other characters.
    let digits = [
        Digit0, Digit1, Digit2, Digit3, Digit4, Digit5, Digit6, Digit7, Digit8, Digit9,
    ];
    let digit = ('0'..)
        .zip(digits)
        .find(|(_, code)| event.physical_key == PhysicalKey::Code(*code));
    match (&event.logical_key, digit) {
        (_, Some((digit, _))) => Some(Key::Character(digit)),
        (keyboard::Key::Named(name), _) => Some(Key::Named(*name)),
        (keyboard::Key::Character(text), _) => {
            text.to_lowercase().chars().next().map(Key::Character)
        }
        _ => None,
    }
}
