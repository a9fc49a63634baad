//! Turns transparent huge pages off for our own processes, and leaves them on for the programs that we measure.

/// Setting this variable to 0 makes our allocator turn huge pages off before its first allocation. The name is in lower
/// case so that it does not replace a config's setting for a compiler that uses the same allocator.
pub(super) const OFF_VARIABLE: &str = "mimalloc_allow_thp";

pub(super) fn are_allowed() -> bool {
    cfg_select! {
        target_os = "linux" => rustix::thread::transparent_huge_pages_are_disabled() == Ok(false),
        _ => false,
    }
}

/// Applies to this process and to the children that it starts from now on. If the kernel refuses, only memory is
/// wasted.
pub(crate) fn allow(_is_allowed: bool) {
    #[cfg(target_os = "linux")]
    let _ = rustix::thread::disable_transparent_huge_pages(!_is_allowed);
}
