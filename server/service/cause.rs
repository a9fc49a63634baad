//! From a benchmark that moved to the cause: which of a file's metrics, functions and remarks differ.

use std::collections::{HashMap, HashSet};
use std::sync::Arc;

use anyhow::{Context, Result, ensure};
use tokio::sync::Semaphore;

use super::outputs::Manifest;
use super::{CompareQuery, Service, compute};
use crate::analysis::ir::{self, ChangedFunction, DiffRow, FUNCTION_BYTES, Listing};
use crate::analysis::metric_names_of;
use crate::formats::read_remarks;
use crate::model::{
    Catalog, Commit, CompareOptions, Delta, ErrorCode, FileArtifacts, Remark, Results, RowName, Setup, Stream,
    moved_remarks, short_hash,
};
use crate::store::{Part, RunHeader};

/// Reading is open and two outputs may take 128 MiB, so only one pair is in memory at once.
static READERS: Semaphore = Semaphore::const_new(1);

/// The two runs behind one table of a comparison, the old one first.
pub(crate) struct RunPair {
    project: (i64, String),
    pub commits: [Commit; 2],
    runs: [RunHeader; 2],
}

impl RunPair {
    pub(crate) fn streams(&self) -> [&Stream; 2] {
        self.runs.each_ref().map(|run| &*run.stream)
    }

    pub(crate) fn setup(&self) -> &Setup {
        &self.runs[1].setup
    }

    pub(crate) fn query(&self, options: CompareOptions) -> CompareQuery {
        let [from, to] = self.commits.each_ref().map(|commit| Some(commit.hash.clone()));
        let [from_config, to_config] = self.streams().map(|stream| Some(stream.config.clone()));
        CompareQuery { from, to, from_config, to_config, machine: Some(self.runs[1].stream.machine.clone()), options }
    }
}

pub(crate) struct FileMetrics {
    /// Every metric apart from the counters that are the same on both sides.
    pub deltas: Vec<(String, Delta)>,
    pub catalog: Arc<Catalog>,
    pub equal_counters: usize,
    pub failures: [Option<String>; 2],
    pub mismatched: Vec<String>,
}

/// The digests of what one file wrote on the two sides, or why there is none to compare.
pub(crate) struct Written {
    pub outputs: Result<[String; 2], String>,
    pub remarks: Result<[String; 2], String>,
}

pub(crate) enum Comparable<T> {
    Identical,
    Differs(T),
    /// With the reason.
    Unavailable(String),
}

pub(crate) struct Functions {
    pub changed: Vec<ChangedFunction>,
    pub count: usize,
}

fn text(bytes: &[u8]) -> Result<&str> {
    str::from_utf8(bytes).ok().filter(|text| !text.contains('\0')).context("they are not text, as IR from `-S` is")
}

/// The metrics to judge for one row, and how many counters are left out for being equal.
fn stats_to_judge(runs: [&Results; 2], name: &RowName) -> (Vec<String>, usize) {
    let (mut metric_names, mut equal) = (Vec::new(), 0);
    for metric_name in metric_names_of(runs) {
        let [old, new] = runs.map(|run| run.row(name).map_or(&[][..], |row| run.view(metric_name).samples(row)));
        if runs[1].metric(metric_name).is_counter()
            && old.iter().chain(new).all(|value| [old.first(), new.first()] == [Some(value); 2])
        {
            equal += usize::from(old.iter().any(|&value| value != 0.0));
        } else if !(old.is_empty() && new.is_empty()) {
            metric_names.push(metric_name.to_owned());
        }
    }
    (metric_names, equal)
}

impl Service {
    /// The query names both commits. Where it leaves the config or the machine open, the first will do.
    pub(crate) async fn run_pair(&self, project: &str, query: &CompareQuery) -> Result<RunPair> {
        let project = self.project(project).await?;
        let line = self.store.line(project.id).await?;
        let named = query.from.as_ref().zip(query.to.as_ref());
        let (from, to) = named.ok_or_else(|| {
            ErrorCode::Invalid.with_message("from, to: name both commits, or follow a comparison's link")
        })?;
        let (from, to) = (self.resolve(&project, &line, from).await?, self.resolve(&project, &line, to).await?);
        let mut new = self.runs_of(&to, |head| head.stream.is_selected(&query.to_config, &query.machine)).await?;
        let Stream { config, machine } = Stream::clone(&new[0].stream);
        let (config, machine) = (query.from_config.clone().or(Some(config)), Some(machine));
        let mut old = self.runs_of(&from, |head| head.stream.is_selected(&config, &machine)).await?;
        self.make_alike([&mut old, &mut new]).await?;
        let runs = [old.swap_remove(0), new.swap_remove(0)];
        Ok(RunPair { project: (project.id, project.name), commits: [from.commit, to.commit], runs })
    }

    /// Of a file, or of a benchmark's own result.
    pub(crate) async fn file_metrics(
        &self,
        pair: &RunPair,
        name: &RowName,
        options: CompareOptions,
    ) -> Result<FileMetrics> {
        let results = self.store.results(&pair.runs.each_ref().map(|run| run.id), Part::Files, &[]).await?;
        let runs = pair.runs.each_ref().map(|run| &results[&run.id]);
        if runs.iter().all(|run| run.row(name).is_none()) {
            return Err(ErrorCode::NotFound.with_message(format!("neither run has `{name}`")));
        }
        let (metric_names, equal_counters) = stats_to_judge(runs, name);
        let failures = runs.map(|run| run.failures.get(&run.row(name)?).cloned());
        let mut metrics = FileMetrics {
            deltas: Vec::new(),
            catalog: runs[1].catalog.clone(),
            equal_counters,
            failures,
            mismatched: Vec::new(),
        };
        if metric_names.is_empty() {
            return Ok(metrics);
        }
        let filter = Some(format!("^{}$", regex_lite::escape(&name.benchmark)).parse()?);
        let options = CompareOptions { metric_names, details: name.file.is_some(), filter, shortest: None, ..options };
        let comparison = self.compare(&pair.project.1, &pair.query(options)).await?;
        for table in comparison.tables {
            let Some(row) = table.rows.iter().find(|row| row.benchmark == name.benchmark) else { continue };
            let file = row.files.iter().flatten().find(|file| name.file.as_ref() == Some(&file.file));
            metrics.deltas.push((table.metric_name, file.map_or(row.delta, |file| file.delta)));
            metrics
                .mismatched
                .extend(Vec::from_iter(table.mismatched.into_iter().filter(|part| !metrics.mismatched.contains(part))));
        }
        Ok(metrics)
    }

    /// What each side kept of the benchmark's files, or why it kept nothing.
    async fn kept_files(
        &self,
        pair: &RunPair,
        benchmark: &str,
    ) -> Result<Result<[HashMap<String, FileArtifacts>; 2], String>> {
        let mut sides = [HashMap::new(), HashMap::new()];
        for (side, (run, commit)) in sides.iter_mut().zip(pair.runs.iter().zip(&pair.commits)) {
            let hash = short_hash(&commit.hash);
            match self.manifest(pair.project.0, run).await? {
                Manifest::Files(files) => side.extend(
                    files.into_iter().filter(|file| file.benchmark == benchmark).map(|file| (file.file.clone(), file)),
                ),
                Manifest::Expired => {
                    return Ok(Err(format!("The outputs of {hash} have expired. {}", self.retention(&pair.project.1))));
                }
                Manifest::Never => {
                    return Ok(Err(format!(
                        "No outputs were uploaded for {hash}. Workers upload them for a config whose `command` writes `{{output}}`, \
                         unless `keep_outputs_days` is 0."
                    )));
                }
            }
        }
        Ok(Ok(sides))
    }

    /// The benchmark's files whose outputs are known to differ.
    pub(crate) async fn rewritten_files(&self, pair: &RunPair, benchmark: &str) -> Result<HashSet<String>> {
        let Ok([old, new]) = self.kept_files(pair, benchmark).await? else { return Ok(HashSet::new()) };
        let output = |side: &HashMap<String, FileArtifacts>, file: &String| side.get(file)?.output.clone();
        let differs = |file: &&String| output(&old, file).zip(output(&new, file)).is_some_and(|(old, new)| old != new);
        Ok(new.keys().filter(differs).cloned().collect())
    }

    pub(crate) async fn written(&self, pair: &RunPair, name: &RowName) -> Result<Written> {
        let sides = match self.kept_files(pair, &name.benchmark).await? {
            Ok(sides) => sides.map(|mut files| name.file.as_ref().and_then(|file| files.remove(file))),
            Err(reason) => return Ok(Written { outputs: Err(reason.clone()), remarks: Err(reason) }),
        };
        let both = |part: fn(&FileArtifacts) -> &Option<String>, advice: &str| {
            let [old, new] = [0, 1].map(|side| {
                let hash = short_hash(&pair.commits[side].hash);
                let file = sides[side].as_ref().ok_or_else(|| format!("{hash} wrote nothing for this file."))?;
                part(file)
                    .clone()
                    .ok_or_else(|| format!("There is nothing of {hash}. {}", file.problem.as_deref().unwrap_or(advice)))
            });
            Ok([old?, new?])
        };
        Ok(Written {
            outputs: both(|file| &file.output, "Give the config's `command` an `{output}`."),
            remarks: both(|file| &file.remarks, "Set the config's `remarks` to have them collected."),
        })
    }

    /// Runs `work` on two contents that differ. Its error says why they cannot be compared.
    async fn set_beside<T: Send + 'static>(
        &self,
        pair: &RunPair,
        digests: &Result<[String; 2], String>,
        work: impl FnOnce([&[u8]; 2]) -> Result<T> + Send + 'static,
    ) -> Result<Comparable<T>> {
        let [old, new] = match digests {
            Ok([old, new]) if old == new => return Ok(Comparable::Identical),
            Ok(digests) => digests,
            Err(reason) => return Ok(Comparable::Unavailable(reason.clone())),
        };
        let (permit, (id, project)) = (READERS.acquire().await?, &pair.project);
        let Some((old, new)) = self.content(*id, old).await?.zip(self.content(*id, new).await?) else {
            let retention = self.retention(project);
            return Ok(Comparable::Unavailable(format!(
                "They differ, but one has expired or its upload failed. {retention}"
            )));
        };
        compute(move || {
            let _permit = permit;
            let failed =
                |error| Comparable::Unavailable(format!("They differ, but cannot be compared here: {error:#}."));
            Ok(work([&old, &new]).map_or_else(failed, Comparable::Differs))
        })
        .await
    }

    pub(crate) async fn changed_functions(&self, pair: &RunPair, written: &Written) -> Result<Comparable<Functions>> {
        let work = |[old, new]: [&[u8]; 2]| {
            let (old, new) = (Listing::read(text(old)?), Listing::read(text(new)?));
            Ok(Functions { changed: ir::changed_functions([&old, &new]), count: new.function_count() })
        };
        self.set_beside(pair, &written.outputs, work).await
    }

    /// The name and the diff of the function that [`ir::function_key`] gives `key` for, if there is one.
    pub(crate) async fn function_diff(
        &self,
        pair: &RunPair,
        written: &Written,
        key: String,
    ) -> Result<Comparable<Option<(String, Vec<DiffRow>)>>> {
        let work = move |[old, new]: [&[u8]; 2]| {
            let (old, new) = (Listing::read(text(old)?), Listing::read(text(new)?));
            let name = new.name_of(&key).or(old.name_of(&key));
            let bytes = name.map_or(0, |name| old.bytes_of(name).max(new.bytes_of(name)));
            ensure!(
                bytes <= FUNCTION_BYTES,
                "the function is over {FUNCTION_BYTES} bytes long, so download the two outputs"
            );
            Ok(name.map(|name| (name.to_owned(), ir::side_by_side([&old, &new], name))))
        };
        self.set_beside(pair, &written.outputs, work).await
    }

    pub(crate) async fn moved_remarks(
        &self,
        pair: &RunPair,
        written: &Written,
    ) -> Result<Comparable<Vec<(Remark, i64)>>> {
        let read = |bytes: &[u8]| read_remarks(bytes).context("they are not remarks in LLVM's YAML");
        self.set_beside(pair, &written.remarks, move |[old, new]| Ok(moved_remarks([read(old)?, read(new)?]))).await
    }
}
