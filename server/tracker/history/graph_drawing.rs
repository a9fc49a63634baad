//! Turning a series and its changes into the points and marks of a graph.

use std::collections::BTreeSet;
use std::ops::{Range, RangeInclusive};

use anyhow::Result;

use crate::analysis::trend::{PositionedValues, thin, with_bands};
use crate::model::{ChangeKind, CommitId, Graph, Mark, Metric};
use crate::tracker::changes::StoredChange;
use crate::tracker::series::BenchmarkSeries;

/// This many commits on either side of the shown range are read too, for the estimate of noise.
const MARGIN_COMMITS: usize = 64;
/// A graph marks only its largest changes.
const MOST_MARKS: usize = 30;

/// The commits that are read for a graph. An *index* counts from the first commit that is read, and a *position* counts from
/// the first commit that is shown.
pub(super) struct GraphedCommits {
    ids: Vec<CommitId>,
    /// The indices of the commits that are shown.
    shown: Range<usize>,
    pub id_range: RangeInclusive<CommitId>,
    /// For each id of `id_range`, its index if it has one. Ids are dense, so this is faster than a map.
    indices: Vec<Option<u32>>,
}

impl GraphedCommits {
    pub(super) fn around(mainline: &[CommitId], shown: Range<usize>) -> GraphedCommits {
        let start = shown.start.saturating_sub(MARGIN_COMMITS);
        let ids = mainline[start..mainline.len().min(shown.end + MARGIN_COMMITS)].to_vec();
        let least = ids.iter().copied().min().unwrap_or_default();
        let greatest = ids.iter().copied().max().unwrap_or_default();
        let mut indices = vec![None; (greatest.0 - least.0) as usize + 1];
        for (id, index) in ids.iter().zip(0..) {
            indices[(id.0 - least.0) as usize] = Some(index);
        }
        GraphedCommits { ids, shown: shown.start - start..shown.end - start, id_range: least..=greatest, indices }
    }

    pub(super) fn read_count(&self) -> usize {
        self.ids.len()
    }

    pub(super) fn id_at(&self, position: usize) -> Option<CommitId> {
        self.ids.get(self.shown.start + position).copied()
    }

    fn index_of(&self, id: CommitId) -> Option<usize> {
        let offset = usize::try_from(id.0 - self.id_range.start().0).ok()?;
        self.indices.get(offset)?.map(|index| index as usize)
    }

    fn position_of(&self, id: CommitId) -> Option<usize> {
        self.index_of(id).filter(|index| self.shown.contains(index)).map(|index| index - self.shown.start)
    }

    /// Returns the values of `series` with their indices.
    pub(super) fn values_of(&self, series: &BenchmarkSeries) -> Result<PositionedValues> {
        let mut values = vec![None; self.ids.len()];
        series.unpack(|id, value| {
            if let Some(index) = self.index_of(id) {
                values[index] = value;
            }
        })?;
        Ok(values.into_iter().enumerate().filter_map(|(index, value)| Some((index, value?))).collect())
    }
}

/// A graph whose marks lack their hashes as yet.
pub(super) struct DrawnGraph {
    pub graph: Graph,
    /// The two commits of each mark.
    pub marked_commits: Vec<[CommitId; 2]>,
}

/// What all the graphs of a page are made from.
pub(super) struct GraphDrawer {
    pub metric: Metric,
    pub commits: GraphedCommits,
    pub changes: Vec<StoredChange>,
    /// The points are thinned out to a few for every so many commits.
    pub commits_per_bucket: usize,
}

impl GraphDrawer {
    /// Draws a benchmark, or the geomean. Returns `None` if no shown value differs from zero.
    pub(super) fn draw(
        &self,
        benchmark: Option<&str>,
        values: &PositionedValues,
        is_relative: bool,
    ) -> Option<DrawnGraph> {
        let new_setups = self.changes.iter().filter(|stored| stored.change.kind == ChangeKind::Setup);
        let setup_starts = BTreeSet::from_iter(new_setups.filter_map(|stored| self.commits.index_of(stored.to)));
        let mut points = with_bands(self.metric, values, &Vec::from_iter(setup_starts));
        points.retain(|point| self.commits.shown.contains(&point.position));
        let first = points.iter().map(|point| point.value).find(|&value| value != 0.0)?;
        let scale = |value: f64| if is_relative { (value - first) / first.abs() } else { value };
        for point in &mut points {
            point.position -= self.commits.shown.start;
            point.value = scale(point.value);
            point.band = point.band.map(|band| band.map(scale));
        }

        let mut marks = Vec::from_iter(
            self.changes.iter().filter_map(|stored| Some((self.mark(stored, benchmark)?, [stored.from, stored.to]))),
        );
        let size = |mark: &Mark| mark.change.map_or(f64::INFINITY, f64::abs);
        marks.sort_by(|(a, _), (b, _)| size(b).total_cmp(&size(a)));
        marks.truncate(MOST_MARKS);
        let (marks, marked_commits): (Vec<Mark>, _) = marks.into_iter().unzip();

        let points =
            thin(&points, self.commits_per_bucket, &Vec::from_iter(marks.iter().flat_map(|mark| mark.positions)));
        Some(DrawnGraph {
            graph: Graph { benchmark: benchmark.map(String::from), is_relative, points, marks },
            marked_commits,
        })
    }

    /// Returns `None` if the change is not shown, or did not move the benchmark.
    fn mark(&self, stored: &StoredChange, benchmark: Option<&str>) -> Option<Mark> {
        let kind = stored.change.kind;
        if kind == ChangeKind::Failure {
            return None;
        }
        let mut moved = stored.change.benchmarks.iter();
        let (change, verdict, has_risen) = match benchmark {
            Some(name) if kind != ChangeKind::Setup => {
                let delta = moved.find(|moved| moved.benchmark == name)?.delta;
                (delta.change, delta.verdict, delta.to > delta.from)
            }
            // The geomean leaves out a benchmark that is zero on either side, so that benchmark gives the direction.
            _ => match (
                stored.change.change,
                moved.find(|moved| [moved.delta.from, moved.delta.to].contains(&Some(0.0))),
            ) {
                (None | Some(0.0), Some(at_zero)) => {
                    (None, stored.change.verdict, at_zero.delta.to > at_zero.delta.from)
                }
                (change, _) => (change, stored.change.verdict, change > Some(0.0)),
            },
        };
        let from = self.commits.position_of(stored.from).unwrap_or(0);
        let to = self.commits.position_of(stored.to).filter(|&position| position > 0)?;
        Some(Mark { positions: [from, to], commits: Default::default(), kind, change, has_risen, verdict })
    }
}
