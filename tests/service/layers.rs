//! Checks that the imports follow the rules in `docs/architecture.md`.

use std::collections::{BTreeMap, BTreeSet};
use std::path::Path;
use std::sync::LazyLock;

use syn::{Item, UseTree};

/// A module of the server may use those in earlier rows.
const LAYERS: &[&[&str]] = &[
    &["allocator", "model", "secrets"],
    &["protocol", "settings"],
    &["analysis", "formats"],
    &["report"],
    &["git", "client"],
    &["forge"],
    &["measure"],
    &["explain"],
    &["db"],
    &["tracker"],
    &["worker"],
    &["web"],
    &["cli"],
];

/// A feature of the tracker may use those before it.
const FEATURES: &[&str] = &[
    "context",
    "projects",
    "task_leases",
    "auth",
    "commits",
    "jobs",
    "runs",
    "series",
    "changes",
    "comparisons",
    "artifacts",
    "explanations",
    "queue",
    "history",
    "triage",
    "transfer",
    "bot",
    "operation",
];

/// A path from the crate's root, such as `["tracker", "runs", "sql"]`.
type ModulePath = Vec<String>;

struct Module {
    text: String,
    /// What the file's `use` items name, each as a whole path. Another crate's path starts with that crate's name.
    imports: Vec<ModulePath>,
}

static SERVER: LazyLock<BTreeMap<ModulePath, Module>> = LazyLock::new(|| read_modules("server"));

/// Reads every module under a crate's source folder, other than its tests.
fn read_modules(folder: &str) -> BTreeMap<ModulePath, Module> {
    let root = Path::new(env!("CARGO_MANIFEST_DIR")).join(folder);
    let mut modules = BTreeMap::new();
    for entry in walkdir::WalkDir::new(&root).into_iter().map(Result::unwrap) {
        let relative = entry.path().strip_prefix(&root).unwrap().to_str().unwrap();
        let Some(name) = relative.strip_suffix(".rs") else { continue };
        let path: ModulePath = name.trim_end_matches("/mod").split('/').map(String::from).collect();
        if name == "lib" || name == "main" || path.iter().any(|part| part == "tests") {
            continue;
        }
        let text = std::fs::read_to_string(entry.path()).unwrap();
        let items = syn::parse_file(&text).unwrap().items;
        let declares = |name: &str| items.iter().any(|item| matches!(item, Item::Mod(child) if child.ident == name));
        let mut imports = Vec::new();
        for item in &items {
            if let Item::Use(import) = item {
                let is_of_child = matches!(&import.tree, UseTree::Path(first) if declares(&first.ident.to_string()));
                expand(&import.tree, if is_of_child { path.clone() } else { Vec::new() }, &path, &mut imports);
            }
        }
        modules.insert(path, Module { text, imports });
    }
    assert!(modules.len() > 50);
    modules
}

/// Adds the paths that one `use` item of the module `from` names.
fn expand(tree: &UseTree, mut prefix: ModulePath, from: &[String], imports: &mut Vec<ModulePath>) {
    match tree {
        UseTree::Path(step) => {
            match step.ident.to_string().as_str() {
                "crate" => {}
                "super" if prefix.is_empty() => prefix = from[..from.len() - 1].to_vec(),
                "super" => _ = prefix.pop(),
                name => prefix.push(name.to_owned()),
            }
            expand(&step.tree, prefix, from, imports);
        }
        UseTree::Group(group) => group.items.iter().for_each(|item| expand(item, prefix.clone(), from, imports)),
        UseTree::Name(syn::UseName { ident }) | UseTree::Rename(syn::UseRename { ident, .. }) => {
            prefix.extend((ident != "self").then(|| ident.to_string()));
            imports.push(prefix);
        }
        UseTree::Glob(_) => imports.push(prefix),
    }
}

/// Follows re-exports to the place where an imported item is defined.
fn definition(modules: &BTreeMap<ModulePath, Module>, import: &ModulePath) -> ModulePath {
    let (name, parent) = import.split_last().unwrap();
    let re_export = modules.get(parent).and_then(|parent| {
        parent.imports.iter().find(|other| other.last() == Some(name) && other.len() > import.len())
    });
    match re_export {
        Some(re_export) if !modules.contains_key(import) => definition(modules, re_export),
        _ => import.clone(),
    }
}

#[test]
fn modules_import_only_from_earlier_layers() {
    let layer_of = |module: &str| LAYERS.iter().position(|layer| layer.contains(&module));
    let mut checked = 0;
    for (path, module) in SERVER.iter() {
        let layer = layer_of(&path[0]).unwrap_or_else(|| panic!("{} is in no layer", path[0]));
        for rest in module.text.split("crate::").skip(1) {
            let used = rest.split(|c: char| !c.is_alphanumeric()).next().unwrap();
            let is_earlier = layer_of(used).is_some_and(|other| other < layer);
            let is_allowed = is_earlier && (used != "db" || path[0] == "tracker");
            assert!(used == path[0] || is_allowed, "{} uses crate::{used}", path.join("::"));
            checked += 1;
        }
    }
    assert!(checked > 0);
}

#[test]
fn features_import_only_from_earlier_features() {
    let position = |feature: &str| FEATURES.iter().position(|other| *other == feature);
    let mut checked = 0;
    for (path, module) in SERVER.iter().filter(|(path, _)| path[0] == "tracker" && path.len() > 1) {
        let own = position(&path[1]).unwrap_or_else(|| panic!("{} is not a listed feature", path[1]));
        for import in module.imports.iter().filter(|import| import[0] == "tracker") {
            let is_allowed = position(&import[1]).is_some_and(|used| used <= own);
            assert!(is_allowed, "{} uses {}", path.join("::"), import.join("::"));
            checked += 1;
        }
    }
    assert!(checked > 0);
}

#[test]
fn only_db_uses_sqlx_and_only_sql_modules_hold_queries() {
    let mut modules_with_queries = 0;
    for (path, module) in SERVER.iter().filter(|(path, _)| path[0] != "db") {
        assert!(!module.text.contains("sqlx"), "{} uses sqlx", path.join("::"));
        let is_query = |import: &ModulePath| import[0] == "db" && import.last().unwrap().ends_with("query");
        if module.imports.iter().any(is_query) {
            assert!(path.iter().any(|part| part == "sql"), "{} holds a query", path.join("::"));
            modules_with_queries += 1;
        }
    }
    assert!(modules_with_queries > 0);
}

#[test]
fn model_and_analysis_do_not_use_clap() {
    for (path, module) in SERVER.iter() {
        if ["model", "analysis"].contains(&path[0].as_str()) {
            assert!(!module.text.contains("clap::"), "{} uses clap", path.join("::"));
        }
    }
}

/// Returns, for each file or folder, the others in the same folder that it imports from.
fn imports_between_siblings(modules: &BTreeMap<ModulePath, Module>) -> BTreeMap<ModulePath, BTreeSet<ModulePath>> {
    let mut siblings: BTreeMap<ModulePath, BTreeSet<ModulePath>> = BTreeMap::new();
    for (path, module) in modules {
        for import in module.imports.iter().map(|import| definition(modules, import)) {
            let shared = path.iter().zip(&import).take_while(|(own, other)| own == other).count();
            if shared < path.len() && shared < import.len() && modules.contains_key(&import[..=shared]) {
                siblings.entry(path[..=shared].to_vec()).or_default().insert(import[..=shared].to_vec());
            }
        }
    }
    siblings
}

#[test]
fn imports_form_no_circle() {
    for (name, modules) in [("the server", &*SERVER), ("the optimizer", &read_modules("optimizer/src"))] {
        let mut left = imports_between_siblings(modules);
        assert!(!left.is_empty());
        // A module is in no circle if it imports nothing that is left, or if nothing that is left imports it.
        loop {
            let before = left.clone();
            left.retain(|module, imports| {
                imports.iter().any(|import| before.contains_key(import))
                    && before.values().any(|imports| imports.contains(module))
            });
            if left.len() == before.len() {
                break;
            }
        }
        let circles = Vec::from_iter(left.iter().flat_map(|(module, imports)| {
            let within = imports.iter().filter(|import| left.contains_key(*import));
            within.map(move |import| format!("{} uses {}", module.join("::"), import.join("::")))
        }));
        assert!(circles.is_empty(), "{name} has imports in a circle: {circles:#?}");
    }
}
