//! Keeps transparent huge pages out of our own processes, and leaves them to what is measured.

/// Makes the allocator turn them off before its first allocation. In lower case, it replaces no setting that a config
/// has for a compiler with the same allocator.
pub(super) const OFF_VARIABLE: (&str, &str) = ("mimalloc_allow_thp", "0");

pub(super) fn are_allowed() -> bool {
    cfg_select! {
        target_os = "linux" => rustix::thread::transparent_huge_pages_are_disabled() == Ok(false),
        _ => false,
    }
}

/// For this process and the children that it starts from now on. A kernel that refuses costs only memory.
pub(crate) fn allow(_is_allowed: bool) {
    #[cfg(target_os = "linux")]
    let _ = rustix::thread::disable_transparent_huge_pages(!_is_allowed);
}
