//! The allocator, and the few calls into the C library.

#![allow(unsafe_code)]

use std::io;
use std::time::Duration;

use tokio::sync::Notify;
use tokio::time::timeout;

const QUIET: Duration = Duration::from_secs(1);
const LONGEST_BURST: Duration = Duration::from_secs(60);

static ACTIVITY: Notify = Notify::const_new();

/// The allocator that a controller's `main.rs` installs. With glibc's, a third of a burst's CPU time went to `malloc`
/// and `free`, mostly on the small maps of JSON trees. This one saves about 13% of the whole, for 1 MiB more.
pub use mimalloc::MiMalloc as Allocator;

/// The environment in which the allocator maps memory only as it is needed, so that [`confine`] can limit it.
pub const NO_RESERVE: [(&str, &str); 2] = [("MIMALLOC_ARENA_RESERVE", "0"), ("MIMALLOC_DISALLOW_ARENA_ALLOC", "1")];

/// Gives freed memory back after each burst of work. The allocator would otherwise keep it until the next burst.
pub fn keep_heap_small() -> impl Future<Output = ()> {
    #[cfg(all(target_os = "linux", target_env = "gnu"))]
    // SAFETY: mallopt takes plain numbers and may be called at any time.
    unsafe {
        // The threads that resolve host names call glibc's malloc, and would each get an arena.
        libc::mallopt(libc::M_ARENA_MAX, 1);
    }
    async {
        loop {
            ACTIVITY.notified().await;
            let quiet = async { while timeout(QUIET, ACTIVITY.notified()).await.is_ok() {} };
            let _ = timeout(LONGEST_BURST, quiet).await;
            mimalloc::collect(true);
        }
    }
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
