//! Where a driver's threads run.
#![allow(unsafe_code)]

/// Gives each thread of a pool that has one for every core a core of its own.
///
/// A driver wakes its pool while our thread is still running. Linux then often queues two of them
/// on one core, and leaves ours idle for the rest of the frame, which takes twice as long.
#[cfg(target_os = "linux")]
pub fn spread_pools_over_cores() {
    use std::collections::HashMap;
    use std::fs;

    // A pool's threads have one name, and a number after it.
    let mut pools: HashMap<String, Vec<libc::pid_t>> = HashMap::new();
    for task in fs::read_dir("/proc/self/task")
        .into_iter()
        .flatten()
        .flatten()
    {
        let name = fs::read_to_string(task.path().join("comm")).unwrap_or_default();
        let pool = name
            .trim_end()
            .trim_end_matches(|digit: char| digit.is_ascii_digit());
        if let Ok(id) = task.file_name().to_string_lossy().parse()
            && pool != name.trim_end()
        {
            pools.entry(pool.into()).or_default().push(id);
        }
    }
    let size = size_of::<libc::cpu_set_t>();
    // SAFETY: an empty set is all zeroes, each call gets a set's real size, and every core's number
    // is below CPU_SETSIZE. A call that fails changes nothing.
    unsafe {
        let mut allowed: libc::cpu_set_t = std::mem::zeroed();
        libc::sched_getaffinity(0, size, &mut allowed);
        let all = 0..libc::CPU_SETSIZE as usize;
        let cores: Vec<usize> = all
            .filter(|&core| libc::CPU_ISSET(core, &allowed))
            .collect();
        for pool in pools.values().filter(|pool| pool.len() == cores.len()) {
            for (&thread, &core) in pool.iter().zip(&cores) {
                let mut own: libc::cpu_set_t = std::mem::zeroed();
                libc::CPU_SET(core, &mut own);
                libc::sched_setaffinity(thread, size, &own);
            }
        }
    }
}

#[cfg(not(target_os = "linux"))]
pub fn spread_pools_over_cores() {}
