//! When the totals of two runs are all that is needed to compare them, so that their files need not be read.

use crate::model::{Results, ShapeId};

/// Which files of a run have which metrics.
#[derive(Clone, Copy, PartialEq)]
pub(crate) struct RunLayout {
    pub shape: ShapeId,
    /// See [`Results::layout`].
    pub checksum: Option<u32>,
}

impl RunLayout {
    /// Returns `None` for a run with a failed file, because totals cannot tell which files such a run shares with another.
    pub(crate) fn of(shape: ShapeId, totals: &Results) -> Option<RunLayout> {
        if totals.failures.is_empty() { Some(RunLayout { shape, checksum: totals.layout }) } else { None }
    }
}

/// Totals do not show how a timing's samples are spread, and have no checksum if there are several samples. Such totals
/// suffice only if the noise is known from the history instead.
pub(crate) fn totals_suffice(old: Option<RunLayout>, new: Option<RunLayout>, is_noise_from_history: bool) -> bool {
    old == new && old.is_some_and(|layout| layout.checksum.is_some() || is_noise_from_history)
}

#[cfg(test)]
mod tests {
    use super::*;

    fn layout(shape: i64, checksum: Option<u32>) -> Option<RunLayout> {
        RunLayout::of(ShapeId(shape), &Results { layout: checksum, ..Results::default() })
    }

    #[test]
    fn totals_suffice_only_for_the_same_files_without_failures() {
        assert!(totals_suffice(layout(1, Some(7)), layout(1, Some(7)), false));
        assert!(!totals_suffice(layout(1, Some(7)), layout(2, Some(7)), true));
        assert!(!totals_suffice(layout(1, Some(7)), layout(1, Some(8)), true));
        let failed = Results { layout: Some(7), failures: [(0, String::new())].into(), ..Results::default() };
        let failed = RunLayout::of(ShapeId(1), &failed);
        assert!(!totals_suffice(failed, failed, true));
    }

    #[test]
    fn totals_of_several_samples_need_a_history() {
        assert!(!totals_suffice(layout(1, None), layout(1, None), false));
        assert!(totals_suffice(layout(1, None), layout(1, None), true));
    }
}
