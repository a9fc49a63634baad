//! The size of an output and, for an object file, of its sections.

use std::collections::BTreeMap;
use std::fs::File;
use std::path::Path;

use object::{Object, ObjectSection, ReadCache, SectionKind};

use crate::model::{RUN, SIZE};

/// Returns the sizes by metric name. The map is empty if the output is missing.
pub(super) fn of(path: &Path) -> BTreeMap<String, f64> {
    let mut sizes = BTreeMap::new();
    let Some(metadata) = std::fs::metadata(path).ok().filter(|metadata| metadata.is_file()) else { return sizes };
    sizes.insert("size-file".into(), metadata.len() as f64);
    let Ok(file) = File::open(path).map(ReadCache::new) else { return sizes };
    if let Ok(object) = object::File::parse(&file) {
        sizes.extend(["size-text", "size-data", "size-bss"].map(|name| (name.to_owned(), 0.0)));
        for section in object.sections() {
            if let Some(name) = metric_name(section.kind(), section.name().unwrap_or_default()) {
                *sizes.entry(name.into()).or_default() += section.size() as f64;
            }
        }
    }
    sizes
}

/// Renames the sizes among the `metrics` of a link, since they are the program's. Under their usual names, they would be
/// added to the sizes of its objects.
pub(super) fn as_of_program(metrics: BTreeMap<String, f64>) -> BTreeMap<String, f64> {
    let rename = |name: String| if name.starts_with(SIZE) { format!("{RUN}{name}") } else { name };
    metrics.into_iter().map(|(name, value)| (rename(name), value)).collect()
}

/// Classifies a section as the tool `size` does, which counts read-only data as text.
fn metric_name(kind: SectionKind, name: &str) -> Option<&'static str> {
    match kind {
        _ if name.starts_with(".debug") => Some("size-debug"),
        _ if name == ".eh_frame" => Some("size-text"),
        _ if [".init_array", ".fini_array"].iter().any(|array| name.starts_with(array)) => Some("size-data"),
        SectionKind::Text | SectionKind::ReadOnlyData | SectionKind::ReadOnlyString => Some("size-text"),
        SectionKind::Data | SectionKind::ReadOnlyDataWithRel | SectionKind::Tls => Some("size-data"),
        SectionKind::UninitializedData | SectionKind::UninitializedTls => Some("size-bss"),
        SectionKind::Debug | SectionKind::DebugString => Some("size-debug"),
        _ => None,
    }
}
