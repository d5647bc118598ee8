//! GPU time from `TIME_ELAPSED` queries, collected late so that nothing waits for them.

use std::collections::VecDeque;

use glow::HasContext;

use super::Device;

/// From `EXT_disjoint_timer_query`: the clock jumped, and results under way mean nothing.
const GPU_DISJOINT: u32 = 0x8fbb;

pub struct Timer {
    device: Device,
    is_on: bool,
    waiting: VecDeque<glow::Query>,
    spare: Vec<glow::Query>,
    milliseconds: Vec<Option<f64>>,
}

impl Timer {
    /// Where the driver has no timer, this one measures nothing.
    pub fn new(device: &Device) -> Timer {
        let mut timer = Timer::off(device);
        timer.is_on = device.capabilities().timer_queries;
        timer
    }

    /// One that measures nothing.
    pub fn off(device: &Device) -> Timer {
        Timer {
            device: device.clone(),
            is_on: false,
            waiting: VecDeque::new(),
            spare: Vec::new(),
            milliseconds: Vec::new(),
        }
    }

    /// Times the GL commands that `work` gives.
    pub fn measure<T>(&mut self, work: impl FnOnce() -> T) -> T {
        if !self.is_on {
            return work();
        }
        let gl = self.device.gl();
        // SAFETY: the context is current and has timer queries.
        let query = self
            .spare
            .pop()
            .or_else(|| unsafe { gl.create_query() }.ok());
        let Some(query) = query else { return work() };
        // SAFETY: as above.
        unsafe {
            gl.begin_query(glow::TIME_ELAPSED, query);
            // A driver that draws tile by tile may otherwise restart the query for each tile.
            gl.flush();
        }
        let result = work();
        // SAFETY: as above.
        unsafe {
            // A query that ends among the draws can keep a driver off its fast path for them.
            gl.flush();
            gl.end_query(glow::TIME_ELAPSED);
        }
        self.waiting.push_back(query);
        result
    }

    /// Takes the results that are ready.
    pub fn collect(&mut self) {
        self.collect_while(|gl, query| {
            // SAFETY: the context is current, and the query has ended.
            unsafe { gl.get_query_parameter_u32(query, glow::QUERY_RESULT_AVAILABLE) != 0 }
        });
    }

    /// Waits for the rest, and returns the milliseconds of each measurement in order.
    pub fn finish(mut self) -> Vec<Option<f64>> {
        self.collect_while(|_, _| true);
        std::mem::take(&mut self.milliseconds)
    }

    fn collect_while(&mut self, is_ready: impl Fn(&glow::Context, glow::Query) -> bool) {
        if !self.is_on {
            return;
        }
        let gl = self.device.gl();
        // SAFETY: the context is current, and on ES timers come from the extension with this name.
        let is_disjoint = self.device.capabilities().gl_version.is_es()
            && unsafe { gl.get_parameter_i32(GPU_DISJOINT) } != 0;
        while let Some(&query) = self.waiting.front().filter(|&&query| is_ready(gl, query)) {
            self.waiting.pop_front();
            // SAFETY: the context is current, and the query has ended.
            let nanoseconds = unsafe { gl.get_query_parameter_u32(query, glow::QUERY_RESULT) };
            // Every GL version can read 32 bits, which run out after four seconds.
            self.milliseconds.push(
                (!is_disjoint && nanoseconds < u32::MAX).then(|| f64::from(nanoseconds) / 1e6),
            );
            self.spare.push(query);
        }
    }
}

impl Drop for Timer {
    fn drop(&mut self) {
        for &query in self.waiting.iter().chain(&self.spare) {
            // SAFETY: the context is current, and nothing else owns the query.
            unsafe { self.device.gl().delete_query(query) }
        }
    }
}
