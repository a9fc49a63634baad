//! The rules of two other trackers. Each gives the commits at which it flags any benchmark.

fn flagged(history: &[Vec<f64>], rule: impl Fn(&[f64]) -> Vec<usize>) -> Vec<usize> {
    let series = |benchmark: usize| Vec::from_iter(history.iter().map(|values| values[benchmark]));
    let mut commits: Vec<usize> = (0..history[0].len()).flat_map(|benchmark| rule(&series(benchmark))).collect();
    commits.sort_unstable();
    commits.dedup();
    commits
}

/// The LLVM compile-time tracker: a difference beyond three deviations of all differences, which are trimmed at five.
pub(super) fn tracker(history: &[Vec<f64>]) -> Vec<usize> {
    flagged(history, |values| {
        let steps: Vec<f64> = values.windows(2).map(|pair| (pair[1] - pair[0]).abs()).collect();
        let trimmed = |sigma: &f64| {
            let kept = Vec::from_iter(steps.iter().filter(|&&step| step <= 5.0 * sigma));
            Some((kept.iter().map(|step| step.powi(2)).sum::<f64>() / kept.len() as f64).sqrt())
                .filter(|new| new < sigma)
        };
        let sigma = std::iter::successors(Some(f64::INFINITY), trimmed).last().unwrap();
        (1..values.len()).filter(|commit| steps[commit - 1] > 3.0 * sigma).collect()
    })
}

/// rustc-perf: a relative difference beyond the upper quartile of the last 29 by three interquartile ranges.
pub(super) fn rustc_perf(history: &[Vec<f64>]) -> Vec<usize> {
    flagged(history, |values| {
        let steps: Vec<f64> = values.windows(2).map(|pair| (pair[1] / pair[0] - 1.0).abs()).collect();
        let stands_out = |window: &[f64]| {
            let mut earlier = window[..29].to_vec();
            earlier.sort_by(f64::total_cmp);
            window[29] > earlier[21] + 3.0 * (earlier[21] - earlier[7])
        };
        steps.windows(30).zip(30..).filter(|(window, _)| stands_out(window)).map(|(_, commit)| commit).collect()
    })
}
