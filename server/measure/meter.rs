//! Chooses a meter by trying each meter on this machine.

use std::process::{Command, Stdio};

use anyhow::{Result, anyhow};

use super::counters::PerfCounters;
use crate::model::{INSTRUCTIONS, Meter};

#[derive(Clone, Copy, Debug, PartialEq, Eq, clap::ValueEnum)]
pub(crate) enum MeterChoice {
    /// The best of the others that works here
    Auto,
    /// Instructions, cycles and branches, from the processor's counters
    Hardware,
    /// Instructions, from a further execution under valgrind
    Cachegrind,
    /// Times and memory only
    Time,
}

#[derive(Clone, Copy)]
pub(crate) struct ChosenMeter {
    pub meter: Meter,
    /// Whether optrack chose the meter. If so, it may fall back to times when the meter cannot measure a compiler.
    pub is_automatic: bool,
}

impl MeterChoice {
    /// Returns the meter, and a message that describes it and says how to get a better meter.
    pub(crate) fn resolve(self) -> Result<(ChosenMeter, String)> {
        let (meter, advice) = match self {
            MeterChoice::Auto => best(),
            MeterChoice::Hardware => (try_hardware().map_err(|why| anyhow!("--meter hardware: {why}"))?, String::new()),
            MeterChoice::Cachegrind => {
                (try_cachegrind().map_err(|why| anyhow!("--meter cachegrind: {why}"))?, String::new())
            }
            MeterChoice::Time => (Meter::Time, String::new()),
        };
        let what = match meter {
            Meter::Hardware => "instructions, cycles and branches from the processor's counters",
            Meter::Cachegrind => "instructions from a further, much slower execution under valgrind",
            Meter::Time => "times and memory, but no instructions",
        };
        let chosen = ChosenMeter { meter, is_automatic: self == MeterChoice::Auto };
        Ok((chosen, format!("Meter: {} ({what}).{advice}", meter.as_str())))
    }

    /// Returns the best meter that does not slow the compiler down.
    pub(crate) fn quick() -> ChosenMeter {
        ChosenMeter { meter: try_hardware().unwrap_or(Meter::Time), is_automatic: true }
    }
}

fn best() -> (Meter, String) {
    let no_hardware = match try_hardware() {
        Ok(meter) => return (meter, String::new()),
        Err(why) => format!(" Not hardware: {why}."),
    };
    match try_cachegrind() {
        Ok(meter) => (meter, no_hardware),
        Err(why) => (Meter::Time, format!("{no_hardware} Not cachegrind: {why}.")),
    }
}

fn try_hardware() -> Result<Meter, String> {
    const ABSENT: &str =
        "the processor's counters are not available here; use a real machine, or a virtual one that is given them";
    let counters = PerfCounters::open().map_err(|error| match error.kind() {
        std::io::ErrorKind::PermissionDenied => {
            "perf_event_open is not allowed; run `sysctl kernel.perf_event_paranoid=2`, and give a container CAP_PERFMON"
        }
        _ => ABSENT,
    })?;
    succeeds(Command::new("sh").args(["-c", ":"]));
    match counters.read() {
        Ok(counts) if counts.is_multiplexed => Err(super::execution::MULTIPLEXED.into()),
        Ok(counts) if counts.events.contains_key(INSTRUCTIONS) => Ok(Meter::Hardware),
        _ => Err(ABSENT.into()),
    }
}

fn try_cachegrind() -> Result<Meter, String> {
    if has_valgrind() { Ok(Meter::Cachegrind) } else { Err("valgrind does not run; install it".into()) }
}

pub(crate) fn has_valgrind() -> bool {
    succeeds(Command::new("valgrind").args(["--command-line-only=yes", "--tool=cachegrind", "--version"]))
}

fn succeeds(command: &mut Command) -> bool {
    command
        .stdin(Stdio::null())
        .stdout(Stdio::null())
        .stderr(Stdio::null())
        .status()
        .is_ok_and(|status| status.success())
}
