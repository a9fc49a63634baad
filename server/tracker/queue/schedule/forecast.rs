//! When the jobs of a pool will be done.

/// Returns in how many seconds each job should be done, if a job takes `typical_seconds`. The running jobs come first, and
/// have taken `elapsed_seconds` so far. Then come `queued` more jobs.
pub(crate) fn forecast(typical_seconds: i64, workers: usize, elapsed_seconds: &[i64], queued: usize) -> Vec<i64> {
    let mut ends = Vec::from_iter(elapsed_seconds.iter().map(|elapsed| (typical_seconds - elapsed).max(0)));
    let mut worker_free_at = ends.clone();
    worker_free_at.resize(workers.max(ends.len()), 0);
    for _ in 0..queued {
        let Some(earliest) = worker_free_at.iter_mut().min() else { break };
        *earliest += typical_seconds;
        ends.push(*earliest);
    }
    ends
}
