//! Decides when the window draws: at the display's rate, and only while there is something to show.

use std::time::{Duration, Instant};

use anyhow::Result;

use crate::platform::Window;

/// Our frame interval over the display's. It is shorter so that it never delays a working vsync.
const INTERVAL_RATIO: f64 = 0.998;

/// Something that is done at regular intervals.
pub struct Ticker {
    interval: Duration,
    pub next: Instant,
}

impl Ticker {
    pub fn new(interval: Duration) -> Ticker {
        Ticker {
            interval,
            next: Instant::now(),
        }
    }

    /// Whether it is time. If so, the next interval begins.
    pub fn tick(&mut self) -> bool {
        let now = Instant::now();
        let is_due = now >= self.next;
        if is_due {
            self.next = now + self.interval;
        }
        is_due
    }
}

pub struct Pacer {
    frame_interval: Duration,
    next_frame: Instant,
    /// Whether something has changed since the last frame.
    pub needs_redraw: bool,
    /// Whether we have asked the system for a redraw, and still wait for its answer.
    pub is_requested: bool,
    pub is_occluded: bool,
    is_minimised: bool,
}

impl Pacer {
    pub fn new() -> Pacer {
        Pacer {
            frame_interval: Duration::ZERO,
            next_frame: Instant::now(),
            needs_redraw: true,
            is_requested: false,
            is_occluded: false,
            is_minimised: false,
        }
    }

    /// Asks the system for what no event tells us.
    pub fn poll_window(&mut self, window: &Window) -> Result<()> {
        self.is_minimised = window.is_minimised()?;
        self.frame_interval = Duration::from_secs_f64(INTERVAL_RATIO / window.refresh_rate()?);
        Ok(())
    }

    /// Asks for a redraw if one is due. Returns when the next frame is, if one is wanted at all.
    pub fn schedule(&mut self, window: &Window, is_animating: bool) -> Result<Option<Instant>> {
        let is_hidden = self.is_occluded || self.is_minimised;
        if is_hidden || self.is_requested || !(self.needs_redraw || is_animating) {
            return Ok(None);
        }
        if Instant::now() >= self.next_frame {
            window.request_redraw()?;
            self.is_requested = true;
        }
        Ok(Some(self.next_frame))
    }

    pub fn begin_frame(&mut self) {
        // After a stall this catches up by one frame at most.
        let now = Instant::now();
        self.next_frame =
            (self.next_frame + self.frame_interval).clamp(now, now + self.frame_interval);
        self.needs_redraw = false;
    }
}
