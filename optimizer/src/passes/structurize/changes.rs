//! The result of `lower-switch`, `mergereturn`, `fix-irreducible` and `unify-loop-exits`.

/// What a pass did to one function.
#[derive(Clone, Copy, Default)]
pub(super) struct Changes {
    /// The amount to add to the pass's counter.
    pub count: usize,
    /// Whether the pass also changed something that it does not count.
    pub has_other_changes: bool,
}
