//! Seconds since the start, which the user can pause, step and restart.

use std::time::Instant;

/// Up to here a 32-bit float tells times half a millisecond apart.
const TURNING_POINT: f64 = 4096.0;
/// The seconds that the animation takes to slow down, and again to speed up the other way.
const EASING: f64 = 4.0;

pub struct Clock {
    /// The seconds that had passed when it last started or stopped.
    accumulated: f64,
    running_since: Option<Instant>,
}

impl Clock {
    pub fn start() -> Clock {
        Clock {
            accumulated: 0.0,
            running_since: Some(Instant::now()),
        }
    }

    pub fn seconds(&self) -> f64 {
        self.accumulated
            + self
                .running_since
                .map_or(0.0, |since| since.elapsed().as_secs_f64())
    }

    pub fn is_running(&self) -> bool {
        self.running_since.is_some()
    }

    pub fn toggle(&mut self) {
        *self = Clock {
            accumulated: self.seconds(),
            running_since: (!self.is_running()).then(Instant::now),
        };
    }

    /// Moves on by `seconds`, and pauses.
    pub fn step(&mut self, seconds: f64) {
        *self = Clock {
            accumulated: self.seconds() + seconds,
            running_since: None,
        };
    }

    /// Turns the clock back to `seconds` if it is past that.
    pub fn hold_back_to(&mut self, seconds: f64) {
        self.accumulated -= (self.seconds() - seconds).max(0.0);
    }

    pub fn restart(&mut self) {
        *self = Clock {
            accumulated: 0.0,
            running_since: self.is_running().then(Instant::now),
        };
    }
}

/// For an animation that has no period to wrap at: the time swings to and fro between the turning
/// points. It is unchanged until it first nears one.
pub fn ping_pong(time: f64) -> f64 {
    if time.abs() <= TURNING_POINT - EASING {
        return time;
    }
    let swing = TURNING_POINT
        - ((time + TURNING_POINT).rem_euclid(4.0 * TURNING_POINT) - 2.0 * TURNING_POINT).abs();
    let into_easing = (swing.abs() - (TURNING_POINT - EASING)).max(0.0);
    swing - swing.signum() * into_easing.powi(2) / (2.0 * EASING)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn ping_pong_time_stays_small_and_never_jerks() {
        assert_eq!(ping_pong(3600.0), 3600.0);
        let step = 0.1;
        let times: Vec<f64> = (0..900_000)
            .map(|index| ping_pong(f64::from(index) * step))
            .collect();
        for three in times.windows(3) {
            let (speed, next_speed) = ((three[1] - three[0]) / step, (three[2] - three[1]) / step);
            assert!(
                three[0].abs() <= TURNING_POINT
                    && speed.abs() < 1.001
                    && (next_speed - speed).abs() < 0.03
            );
        }
    }
}
