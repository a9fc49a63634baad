//! One series over a range of commits, ready to draw. A *place* counts commits from the start of the range.

use super::{ChangeKind, Verdict};

pub(crate) struct Graph {
    /// None for the geomean.
    pub benchmark: Option<String>,
    /// Whether the values are differences from the first, with 0.01 for 1%.
    pub is_relative: bool,
    pub points: Vec<GraphPoint>,
    /// The largest first.
    pub marks: Vec<Mark>,
}

#[derive(Clone, Copy)]
pub(crate) struct GraphPoint {
    pub place: usize,
    pub value: f64,
    /// The least and the greatest value that noise explains.
    pub band: Option<[f64; 2]>,
}

#[derive(Clone)]
pub(crate) struct Mark {
    /// Of the commits on either side. One that began before the range starts at 0.
    pub places: [usize; 2],
    /// Their hashes.
    pub commits: [String; 2],
    pub kind: ChangeKind,
    pub change: Option<f64>,
    pub verdict: Verdict,
}
