//! Seconds since the start, which the user can pause, step and restart.

use std::time::Instant;

pub struct Clock {
    /// The seconds that had passed when it last started or stopped.
    banked: f64,
    running_since: Option<Instant>,
}

impl Clock {
    pub fn start() -> Clock {
        Clock {
            banked: 0.0,
            running_since: Some(Instant::now()),
        }
    }

    pub fn seconds(&self) -> f64 {
        self.banked
            + self
                .running_since
                .map_or(0.0, |since| since.elapsed().as_secs_f64())
    }

    pub fn is_running(&self) -> bool {
        self.running_since.is_some()
    }

    pub fn toggle(&mut self) {
        *self = Clock {
            banked: self.seconds(),
            running_since: (!self.is_running()).then(Instant::now),
        };
    }

    /// Pauses, a little later.
    pub fn step(&mut self, seconds: f64) {
        *self = Clock {
            banked: self.seconds() + seconds,
            running_since: None,
        };
    }

    pub fn restart(&mut self) {
        *self = Clock {
            banked: 0.0,
            running_since: self.is_running().then(Instant::now),
        };
    }
}
