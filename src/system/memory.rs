//! Settings of the C library's allocator.
#![allow(unsafe_code)]

/// Makes all threads share one heap. glibc otherwise reserves 128 MiB of addresses for each thread
/// that allocates, and under `ulimit -v` a driver's threads then run out of addresses and crash.
pub fn share_one_heap() {
    #[cfg(all(target_os = "linux", target_env = "gnu"))]
    // SAFETY: this only sets a number, under the allocator's own lock.
    unsafe {
        libc::mallopt(libc::M_ARENA_MAX, 1);
    }
}
