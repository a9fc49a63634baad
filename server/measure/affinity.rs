//! Keeps both executions of a pair on one core. The cores of a virtual machine are slowed by different neighbours, and
//! on one such machine this narrowed the intervals of interleaved rounds by 30%.

/// This variable tells a launcher the core.
pub(super) const CORE_VARIABLE: &str = "OPTRACK_LAUNCH_CORE";

/// The core that the kernel has chosen for this thread, which is therefore allowed and probably free.
pub(super) fn current_core() -> Option<usize> {
    cfg_select! {
        target_os = "linux" => Some(rustix::thread::sched_getcpu()),
        _ => None,
    }
}

/// Keeps this process and its children on the core that [`CORE_VARIABLE`] names. If the kernel refuses, there is only
/// more noise.
pub(super) fn stay_on_named_core() {
    #[cfg(target_os = "linux")]
    if let Some(core) = std::env::var(CORE_VARIABLE).ok().and_then(|core| core.parse().ok())
        && core < rustix::thread::CpuSet::MAX_CPU
    {
        let mut cores = rustix::thread::CpuSet::new();
        cores.set(core);
        let _ = rustix::thread::sched_setaffinity(None, &cores);
    }
}
