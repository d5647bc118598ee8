//! A calibration loop: fixed arithmetic, whose time tells how fast the machine is just now.
//!
//! It uses no GL, so a slow shader or driver cannot be mistaken for a slow machine.

use std::hint::black_box;
use std::thread;
use std::time::Instant;

use crate::base::statistics::median;

const REPEATS: usize = 9;
const STEPS: usize = 4000;

/// Milliseconds, with every core at work at once, as a software driver has them.
pub fn measure() -> f64 {
    let cores = thread::available_parallelism().map_or(1, usize::from);
    let total: f64 = thread::scope(|scope| {
        let workers: Vec<_> = (0..cores)
            .map(|_| scope.spawn(|| median((0..REPEATS).map(|_| work()))))
            .collect();
        workers
            .into_iter()
            .map(|worker| worker.join().expect("arithmetic does not panic"))
            .sum()
    });
    total / cores as f64
}

/// Independent sums saturate the vector units, so load on a sibling hyperthread shows in the time.
fn work() -> f64 {
    let start = Instant::now();
    let mut values = [1.0f32; 1024];
    for _ in 0..STEPS {
        for value in &mut values {
            *value = *value * 0.5 + 0.25;
        }
        black_box(&mut values);
    }
    start.elapsed().as_secs_f64() * 1000.0
}
