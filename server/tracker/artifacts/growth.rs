//! The functions that grew and shrank most, over all the outputs of a comparison.

use std::collections::BTreeSet;
use std::time::{Duration, Instant};

use anyhow::Result;

use super::contents::{ArtifactDifference, compare_contents};
use super::differences::{changed_outputs, kept_files};
use crate::analysis::output::{ChangedFunction, Output};
use crate::model::RowName;
use crate::tracker::comparisons::RunPair;
use crate::tracker::context::Tracker;

/// So many functions are listed in each direction.
const LISTED: usize = 25;
/// The configs of one comparison share this time.
const READING_TIME: Duration = Duration::from_secs(20);

#[derive(Default)]
pub(crate) struct Growth {
    pub grew: Vec<(RowName, ChangedFunction)>,
    pub shrank: Vec<(RowName, ChangedFunction)>,
    pub unit: &'static str,
    /// How many files have outputs that differ, and how many of those were compared.
    pub changed_files: usize,
    pub compared_files: usize,
    /// Why some were not compared.
    pub problem: Option<String>,
}

/// Returns the growth for each pair of runs.
pub(crate) async fn function_growth(tracker: &Tracker, pairs: &[RunPair]) -> Result<Vec<Growth>> {
    let end = Instant::now() + READING_TIME;
    let mut all = Vec::new();
    for (index, pair) in pairs.iter().enumerate() {
        let share = end.saturating_duration_since(Instant::now()) / (pairs.len() - index) as u32;
        all.push(growth_of(tracker, pair, Instant::now() + share).await?);
    }
    Ok(all)
}

async fn growth_of(tracker: &Tracker, pair: &RunPair, deadline: Instant) -> Result<Growth> {
    let kept = match kept_files(tracker, pair).await? {
        Ok(kept) => kept,
        Err(problem) => return Ok(Growth { problem: Some(problem), ..Growth::default() }),
    };
    let files = BTreeSet::from_iter(changed_outputs(&kept));
    let mut growth = Growth { changed_files: files.len(), ..Growth::default() };
    for (name, digests) in files {
        if Instant::now() > deadline {
            growth.problem = Some("The others would have taken too long. A page for one config has more time.".into());
            break;
        }
        match compare_contents(tracker, &pair.project, digests, resized_functions).await? {
            ArtifactDifference::Differs((unit, functions)) => growth.add(name, unit, functions),
            ArtifactDifference::Unavailable(reason) => growth.problem = Some(format!("{name}: {reason}")),
            ArtifactDifference::Identical => {}
        }
    }
    Ok(growth)
}

fn resized_functions(old: &[u8], new: &[u8]) -> Result<(&'static str, Vec<ChangedFunction>)> {
    let outputs = [Output::read(old)?, Output::read(new)?];
    let sizes = outputs.each_ref().map(Output::sizes);
    let mut functions = Vec::new();
    for &name in BTreeSet::from_iter(sizes.iter().flat_map(|sizes| sizes.keys())) {
        let sizes = sizes.each_ref().map(|sizes| sizes.get(name).copied());
        if sizes[0] != sizes[1] {
            functions.push(ChangedFunction {
                name: name.into(),
                sizes,
                has_diff: outputs.iter().all(|o| o.has_diff_of(name)),
            });
        }
    }
    Ok((outputs[1].unit(), functions))
}

impl Growth {
    fn add(&mut self, file: &RowName, unit: &'static str, functions: Vec<ChangedFunction>) {
        self.unit = unit;
        self.compared_files += 1;
        for function in functions {
            let list = if function.growth() > 0 { &mut self.grew } else { &mut self.shrank };
            list.push((file.clone(), function));
        }
        for list in [&mut self.grew, &mut self.shrank] {
            list.sort_by_key(|(_, function)| std::cmp::Reverse(function.growth().abs()));
            list.truncate(LISTED);
        }
    }
}
