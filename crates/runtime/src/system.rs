//! The few calls into the C library.

#![allow(unsafe_code)]

use std::io;
use std::time::Duration;

use tokio::sync::Notify;
use tokio::time::timeout;

const QUIET: Duration = Duration::from_secs(1);
const LONGEST_BURST: Duration = Duration::from_secs(60);

static ACTIVITY: Notify = Notify::const_new();

/// Gives freed memory back after each burst of work. glibc would otherwise keep the peak resident for good.
pub fn keep_heap_small() {
    #[cfg(all(target_os = "linux", target_env = "gnu"))]
    // SAFETY: mallopt takes plain numbers and may be called at any time.
    unsafe {
        // The threads that resolve host names would each get an arena.
        libc::mallopt(libc::M_ARENA_MAX, 1);
        // Left alone, this threshold rises to the largest reply yet seen, and list pages then fragment the heap.
        libc::mallopt(libc::M_MMAP_THRESHOLD, 128 << 10);
    }
    tokio::spawn(async {
        loop {
            ACTIVITY.notified().await;
            let quiet = async { while timeout(QUIET, ACTIVITY.notified()).await.is_ok() {} };
            let _ = timeout(LONGEST_BURST, quiet).await;
            #[cfg(all(target_os = "linux", target_env = "gnu"))]
            // SAFETY: malloc_trim touches only free memory.
            unsafe {
                libc::malloc_trim(0);
            }
        }
    });
}

/// Says that memory may have been freed.
pub fn note_activity() {
    ACTIVITY.notify_one();
}

/// Has the kernel end this process, without a core file, when it passes either limit.
pub fn confine(cpu_seconds: libc::rlim_t, heap_bytes: libc::rlim_t) -> io::Result<()> {
    let limit = |resource, most| {
        // SAFETY: the pointer is to a value that outlives the call.
        match unsafe { libc::setrlimit(resource, &libc::rlimit { rlim_cur: most, rlim_max: most }) } {
            0 => Ok(()),
            _ => Err(io::Error::last_os_error()),
        }
    };
    limit(libc::RLIMIT_CORE, 0)?;
    limit(libc::RLIMIT_CPU, cpu_seconds)?;
    // Elsewhere this limit does not cover mapped memory, or is refused.
    if cfg!(target_os = "linux") { limit(libc::RLIMIT_DATA, heap_bytes) } else { Ok(()) }
}

/// Resident bytes and CPU seconds, where `/proc` tells them.
pub fn usage() -> Option<(i64, f64)> {
    let stat = std::fs::read_to_string("/proc/self/stat").ok()?;
    // Numbered as in proc(5). The second field is the program's name, which may hold spaces.
    let field = |number: usize| stat.rsplit_once(") ")?.1.split(' ').nth(number - 3)?.parse::<i64>().ok();
    // SAFETY: sysconf only reads.
    let (page, ticks) = unsafe { (libc::sysconf(libc::_SC_PAGESIZE), libc::sysconf(libc::_SC_CLK_TCK)) };
    Some((field(24)? * page, (field(14)? + field(15)?) as f64 / ticks as f64))
}
