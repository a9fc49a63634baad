//! The scaling probes.

use std::collections::BTreeMap;

use crate::support::{MOVE_TO_VALU, counters};

#[test]
fn each_pass_has_a_probe_in_which_its_work_grows_with_the_size() {
    let mut work: BTreeMap<String, Vec<u64>> = BTreeMap::new();
    for path in optrack_opt::probe_paths() {
        let pass = path.split('/').next().unwrap();
        let flag = if path.ends_with(".mir") { MOVE_TO_VALU.into() } else { format!("-passes={pass}") };
        let counters = counters(&optrack_opt::probe_text(&path).unwrap(), &[&flag]);
        work.entry(pass.into()).or_default().push(counters.values().sum());
    }
    assert_eq!(work.len(), 4);
    for (pass, counts) in work {
        assert!(counts[0] > 100 && counts.windows(2).all(|pair| pair[1] > 3 * pair[0]), "{pass}: {counts:?}");
    }
}
