//! The demo's `optrack.toml`.

use std::path::{Path, PathBuf};

use anyhow::{Context, Result};

use super::history::{C_COMPILER, OPTIMIZER};

/// The metric that the optimizer's pages and the printed link open on.
pub(super) const LINKED_METRIC: &str = "dfa-jump-threading.NumPaths";

pub(super) fn write(folder: &Path) -> Result<PathBuf> {
    const FILES: &str = r#""{input}", "-o", "{output}", "-stats-json", "-info-output-file={stats}""#;
    let program = toml::Value::from(std::env::current_exe()?.to_string_lossy().into_owned());
    let [project, cc_project] = [OPTIMIZER.project, C_COMPILER.project];
    let [repository, cc_repository] = [OPTIMIZER.repository, C_COMPILER.repository];
    let [arguments, cc_arguments] = [OPTIMIZER.arguments_file, C_COMPILER.arguments_file];
    let [commits, cc_commits] = [OPTIMIZER.commit_count(), C_COMPILER.commit_count()];
    let text = format!(
        r#"# Written anew by each `optrack demo`.
[projects.{project}]
repository = "{repository}"
backfill = {commits}
poll_seconds = 5
watch = {{ "{LINKED_METRIC}" = "1%" }}
explain_seconds = 20

[projects.{project}.configs.opt]
suite = "bundled"
inputs = "*.ll"
timings = ["-time-passes"]
remarks = ["-pass-remarks-output={{remarks}}"]
command = [{program}, "opt", "@{{checkout}}/{arguments}", {FILES}]

[projects.{project}.configs.aarch64]
suite = "bundled"
inputs = "{{geometry,integer,kernels,trace}}.ll"
repeats = 2
remarks = ["-pass-remarks-output={{remarks}}"]
command = [{program}, "opt", "@{{checkout}}/{arguments}", "-mtriple=aarch64-linux-gnu", {FILES}]

[projects.{project}.configs.structurize]
suite = "bundled"
inputs = "{{digest,lanes,march,search,tiles,unpack}}.ll"
repeats = 2
command = [{program}, "opt", "@{{checkout}}/{arguments}", "-passes=structurizecfg", {FILES}]

[projects.{project}.configs.valu]
suite = "bundled"
inputs = "*.mir"
repeats = 2
command = [{program}, "opt", "-run-pass=si-fix-sgpr-copies", {FILES}]

[projects.{cc_project}]
repository = "{cc_repository}"
backfill = {cc_commits}
poll_seconds = 5
watch = {{ "run:size-text" = "1%" }}
explain = false

[projects.{cc_project}.configs.cc]
suite = "bundled"
inputs = "*.c"
repeats = 3
command = ["cc", "@{{checkout}}/{cc_arguments}", "-c", "{{input}}", "-o", "{{output}}"]
link = ["cc", "{{outputs}}", "-o", "{{program}}"]
run = ["{{program}}"]
"#
    );
    let file = folder.join("demo.toml");
    std::fs::write(&file, text).with_context(|| format!("cannot write {}", file.display()))?;
    Ok(file)
}
