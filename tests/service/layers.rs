//! Keeps the imports true to `docs/architecture.md`.

/// A module may use those in earlier rows.
const LAYERS: [&[&str]; 12] = [
    &["model", "secrets"],
    &["protocol", "settings"],
    &["analysis", "formats"],
    &["schedule", "report"],
    &["store"],
    &["git", "client"],
    &["forge"],
    &["measure"],
    &["service"],
    &["worker"],
    &["tasks", "web"],
    &["cli"],
];

#[test]
fn modules_import_only_from_earlier_layers() {
    let layer_of = |module: &str| LAYERS.iter().position(|layer| layer.contains(&module));
    let root = std::path::Path::new(env!("CARGO_MANIFEST_DIR")).join("server");
    let mut imports = 0;
    for entry in walkdir::WalkDir::new(&root).min_depth(2).into_iter().map(Result::unwrap) {
        if entry.file_type().is_dir()
            || entry.path().strip_prefix(&root).unwrap().iter().any(|part| part == "tests" || part == "tests.rs")
        {
            continue;
        }
        let module = entry.path().strip_prefix(&root).unwrap().iter().next().unwrap().to_str().unwrap();
        let layer = layer_of(module).unwrap_or_else(|| panic!("{module} is in no layer"));
        for path in std::fs::read_to_string(entry.path()).unwrap().split("crate::").skip(1) {
            let used = path.split(|c: char| !c.is_alphanumeric()).next().unwrap();
            let is_allowed =
                layer_of(used).is_some_and(|other| other < layer) && (used != "store" || module == "service");
            assert!(used == module || is_allowed, "{} uses crate::{used}", entry.path().display());
            imports += 1;
        }
    }
    assert!(imports > 0);
}
