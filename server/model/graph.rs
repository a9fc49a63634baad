//! One series over a range of commits, ready to draw. A *position* counts commits from the start of the range.

use super::{ChangeKind, Verdict};

pub(crate) struct Graph {
    /// It is `None` for the graph of the geomean.
    pub benchmark: Option<String>,
    /// Whether the values are differences from the first, with 0.01 for 1%.
    pub is_relative: bool,
    pub points: Vec<GraphPoint>,
    /// The largest change comes first.
    pub marks: Vec<Mark>,
}

#[derive(Clone, Copy)]
pub(crate) struct GraphPoint {
    pub position: usize,
    pub value: f64,
    /// The least and the greatest value that noise explains.
    pub band: Option<[f64; 2]>,
}

#[derive(Clone)]
pub(crate) struct Mark {
    /// The positions of the commits before and after the change. A change that began before the range starts at 0.
    pub positions: [usize; 2],
    /// The hashes of those commits.
    pub commits: [String; 2],
    pub kind: ChangeKind,
    /// It is `None` for a rise from zero or a fall to zero.
    pub change: Option<f64>,
    pub has_risen: bool,
    pub verdict: Verdict,
}
