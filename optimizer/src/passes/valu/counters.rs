//! The counters of `si-fix-sgpr-copies`, and their indices.

pub(super) const COUNTERS: &[(&str, &str)] = &[
    ("si-fix-sgpr-copies.NumMoved", "Instructions moved to the vector ALU"),
    ("si-fix-sgpr-copies.NumSplit64", "64-bit instructions split into halves"),
    ("si-fix-sgpr-copies.NumWorklistPushes", "Instructions put on the worklist"),
    ("si-fix-sgpr-copies.NumDuplicatesSkipped", "Times that an instruction was reached again"),
];

pub(super) const NUM_MOVED: usize = 0;
pub(super) const NUM_SPLIT_64: usize = 1;
pub(super) const NUM_WORKLIST_PUSHES: usize = 2;
pub(super) const NUM_DUPLICATES_SKIPPED: usize = 3;
