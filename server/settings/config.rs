//! A config's table in `optrack.toml` as it is written, its defaults, and what is wrong with it.

use std::collections::BTreeMap;
use std::path::Path;

use anyhow::{Result, anyhow, bail, ensure};
use globset::Glob;
use serde::Deserialize;

use super::numbers::{WEEK_SECONDS, number};
use super::placeholders;
use crate::model::{
    BuiltProgram, Config, DEFAULT_INPUTS, DEFAULT_MEMORY_MIB, DEFAULT_TIMEOUT_SECONDS, SuiteSource, limits,
};

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct ConfigTable {
    suite: String,
    inputs: Option<String>,
    command: Option<Vec<String>>,
    build: Option<String>,
    #[serde(default)]
    link: Vec<String>,
    #[serde(default)]
    run: Vec<String>,
    #[serde(default)]
    programs: BTreeMap<String, BuiltProgram>,
    #[serde(default)]
    exclude: Vec<String>,
    #[serde(default)]
    env: BTreeMap<String, String>,
    #[serde(default)]
    inherit: Vec<String>,
    #[serde(default)]
    timings: Vec<String>,
    #[serde(default)]
    remarks: Vec<String>,
    timeout_seconds: Option<u64>,
    memory_mib: Option<u64>,
    repeats: Option<u64>,
    #[serde(default)]
    on_request: bool,
}

impl ConfigTable {
    pub(super) fn check(self, folder: &Path) -> Result<Config> {
        let suite = SuiteSource::named(&self.suite, folder);
        match (&self.command, &self.build) {
            (Some(command), None) => self.check_with_command(command)?,
            (None, Some(_)) => self.check_with_build(&suite)?,
            _ => bail!("command: give either this, for a suite of files, or `build`, for a whole project"),
        }
        if !self.remarks.is_empty() {
            placeholders::require("remarks", &self.remarks, "{remarks}")?;
        }
        for (name, value) in &self.env {
            let is_valid = !name.is_empty() && !name.contains(['=', '\0']) && !value.contains('\0');
            ensure!(is_valid, "env: {name:?} cannot be set: a name has no `=`, and nothing has a NUL");
        }
        placeholders::check("env", self.env.values(), &["{checkout}"])?;
        for pattern in &self.exclude {
            Glob::new(pattern).map_err(|problem| anyhow!("exclude: {problem}"))?;
        }
        for pattern in &self.inherit {
            Glob::new(pattern).map_err(|problem| anyhow!("inherit: {problem}"))?;
        }
        let inputs = self.inputs.unwrap_or_else(|| if self.build.is_some() { "*" } else { DEFAULT_INPUTS }.into());
        Glob::new(&inputs).map_err(|problem| anyhow!("inputs: {problem}"))?;
        Ok(Config {
            suite,
            suite_digest: None,
            inputs,
            command: self.command.unwrap_or_default(),
            build: self.build,
            link: self.link,
            run: self.run,
            programs: self.programs,
            exclude: self.exclude,
            env: self.env,
            inherit: self.inherit,
            timings: self.timings,
            remarks: self.remarks,
            timeout_seconds: number("timeout_seconds", self.timeout_seconds, DEFAULT_TIMEOUT_SECONDS, WEEK_SECONDS)?,
            memory_mib: number("memory_mib", self.memory_mib, DEFAULT_MEMORY_MIB, 1 << 30)?,
            on_request: self.on_request,
            repeats: number("repeats", self.repeats, 1, 100)?,
        })
    }

    fn check_with_command(&self, command: &[String]) -> Result<()> {
        const OF_A_FILE: [&str; 5] = ["{checkout}", "{benchmark}", "{input}", "{output}", "{stats}"];
        placeholders::check("command", command, &[&OF_A_FILE[..], &["{flags}"]].concat())?;
        placeholders::require("command", command, "{input}")?;
        placeholders::check("timings", &self.timings, &[&OF_A_FILE[..], &["{timings}"]].concat())?;
        placeholders::check("remarks", &self.remarks, &[&OF_A_FILE[..], &["{remarks}"]].concat())?;
        placeholders::check("link", &self.link, &["{checkout}", "{benchmark}", "{outputs}", "{flags}", "{program}"])?;
        placeholders::check("run", &self.run, &["{checkout}", "{benchmark}", "{program}"])?;
        if !self.link.is_empty() {
            placeholders::require("command", command, "{output}")?;
            placeholders::require("link", &self.link, "{outputs}")?;
            placeholders::require("link", &self.link, "{program}")?;
        }
        if !self.run.is_empty() {
            ensure!(!self.link.is_empty(), "run: needs a `link`, which makes the program");
            placeholders::require("run", &self.run, "{program}")?;
        }
        ensure!(self.exclude.is_empty(), "exclude: is for a `build`; with a `command`, use `inputs`");
        ensure!(self.programs.is_empty(), "programs: is for a `build`; with a `command`, use `link` and `run`");
        Ok(())
    }

    fn check_with_build(&self, suite: &SuiteSource) -> Result<()> {
        ensure!(
            matches!(suite, SuiteSource::Folder(_)),
            "suite: must be the folder of the project that `build` builds"
        );
        ensure!(self.link.is_empty(), "link: is for a `command`; a `build` links by itself, and that is measured");
        ensure!(self.run.is_empty(), "run: is for a `command`; with a `build`, use `programs`");
        placeholders::check("build", &self.build, &["{checkout}", "{suite}", "{launcher}"])?;
        placeholders::check("timings", &self.timings, &["{timings}"])?;
        placeholders::check("remarks", &self.remarks, &["{remarks}"])?;
        for (name, program) in &self.programs {
            limits::check_name(name).map_err(|problem| anyhow!("programs: a name {problem}"))?;
            ensure!(!program.run.is_empty(), "programs.{name}.run: is empty");
            placeholders::check(&format!("programs.{name}.run"), &program.run, &["{checkout}", "{suite}"])?;
        }
        Ok(())
    }
}
