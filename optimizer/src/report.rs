//! Counters, timers and remarks, in the forms that `opt` gives them.

use std::collections::BTreeMap;
use std::fmt::Write;
use std::time::{Duration, Instant};

use crate::diagnostic::Locator;
use crate::ir::Declarations;

#[derive(Clone, Copy, PartialEq, Eq, Debug)]
pub(crate) enum RemarkKind {
    Passed,
    Missed,
}

/// The remarks of one pass that the command line asks for.
#[derive(Clone, Copy)]
pub(crate) struct RemarkFilter {
    /// For each kind of remark, whether it goes to standard error.
    pub printed: [bool; 2],
    /// Whether all remarks go to a file.
    pub saved: bool,
}

impl RemarkFilter {
    pub fn prints(self, kind: RemarkKind) -> bool {
        self.printed[kind as usize]
    }

    pub fn wants(self, kind: RemarkKind) -> bool {
        self.saved || self.prints(kind)
    }
}

pub(crate) struct Remark {
    pub kind: RemarkKind,
    pub pass: &'static str,
    pub name: &'static str,
    pub printed: bool,
    pub function: String,
    /// The offset in the input, which is reported if there is no `location`.
    pub offset: u32,
    /// The file, line and column that debug information gives.
    pub location: Option<(String, u64, u64)>,
    pub message: String,
}

/// Everything that a run produces besides the text of the functions.
#[derive(Default)]
pub(crate) struct Report {
    /// The value of each counter, by its name and description.
    pub counters: BTreeMap<(&'static str, &'static str), u64>,
    /// Wall time by pass or phase, summed over threads.
    pub timers: BTreeMap<&'static str, Duration>,
    pub remarks: Vec<Remark>,
    pub declarations: Declarations,
    has_timers: bool,
}

impl Report {
    pub fn new(has_timers: bool) -> Self {
        Self { has_timers, ..Self::default() }
    }

    /// Adds counters with the value zero, so that they are reported even if nothing counts.
    pub fn add_counters<'c>(&mut self, counters: impl Iterator<Item = &'c (&'static str, &'static str)>) {
        self.counters.extend(counters.map(|&counter| (counter, 0)));
    }

    /// Runs `work`. If the report has timers, adds its wall time to the timer `name`.
    #[inline]
    pub fn timed<T>(&mut self, name: &'static str, work: impl FnOnce() -> T) -> T {
        let start = if self.has_timers { Some(Instant::now()) } else { None };
        let result = work();
        if let Some(start) = start {
            *self.timers.entry(name).or_default() += start.elapsed();
        }
        result
    }

    pub fn merge(&mut self, later: Self) {
        later.counters.into_iter().for_each(|(counter, count)| *self.counters.entry(counter).or_default() += count);
        later.timers.into_iter().for_each(|(timer, time)| *self.timers.entry(timer).or_default() += time);
        self.remarks.extend(later.remarks);
        self.declarations.extend(later.declarations);
    }

    pub fn counters_table(&self) -> String {
        self.counters.iter().fold(heading("Statistics collected"), |table, ((name, description), count)| {
            format!("{table}{count:>10} {name} - {description}\n")
        })
    }

    pub fn timers_table(&self) -> String {
        let total: Duration = self.timers.values().sum();
        let mut rows: Vec<_> = self.timers.iter().map(|(&name, &time)| (time, name)).collect();
        rows.sort_by(|a, b| b.cmp(a));
        rows.into_iter().chain([(total, "Total")]).fold(
            heading("Pass execution timing report (wall time)"),
            |table, (time, name)| {
                format!(
                    "{table}{:>10.4} ({:>5.1}%)  {name}\n",
                    time.as_secs_f64(),
                    100.0 * time.div_duration_f64(total)
                )
            },
        )
    }

    /// Returns one flat object of every counter, and of the timers if there are any.
    pub fn json(&self) -> String {
        let counters = self.counters.iter().map(|((name, _), &count)| (name.to_string(), count.into()));
        let timers =
            self.timers.iter().map(|(name, time)| (format!("time.pass.{name}.wall"), time.as_secs_f64().into()));
        format!("{:#}\n", serde_json::Value::Object(counters.chain(timers).collect()))
    }

    /// Returns the remarks for standard error, and all of them as YAML.
    pub fn render_remarks(&self, file: &str, source: &[u8]) -> (String, String) {
        let mut lines = String::new();
        let mut yaml = String::new();
        let mut locator = Locator::new(source);
        for Remark { kind, pass, name, printed, function, offset, location, message } in &self.remarks {
            let (file, line, column) = location.clone().unwrap_or_else(|| {
                let (line, column) = locator.locate(*offset);
                (file.to_owned(), line as u64, column as u64)
            });
            if *printed {
                _ = writeln!(lines, "remark: {file}:{line}:{column}: in @{function}: {message}");
            }
            // A JSON string is a YAML string.
            let [file, function, message] =
                [&file, function, message].map(|text| serde_json::Value::from(text.as_str()));
            _ = write!(
                yaml,
                "--- !{kind:?}\nPass: {pass}\nName: {name}\nDebugLoc: {{ File: {file}, Line: {line}, Column: {column} }}\n\
                 Function: {function}\nArgs:\n  - String: {message}\n...\n"
            );
        }
        (lines, yaml)
    }
}

fn heading(title: &str) -> String {
    let rule = format!("==={}===", "-".repeat(73));
    format!("{rule}\n{}\n{rule}\n", format!("{title:^79}").trim_end())
}
