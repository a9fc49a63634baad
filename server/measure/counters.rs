//! Reads the processor's performance counters through `perf_event_open`.

use std::collections::BTreeMap;
use std::io;

use serde::{Deserialize, Serialize};

#[derive(Default, Serialize, Deserialize)]
pub(super) struct Counts {
    pub events: BTreeMap<String, u64>,
    /// The kernel shared a counter with others for part of the time, so the counts are too low.
    pub is_multiplexed: bool,
}

/// Counts the user-space events of the programs that this thread starts from now on, and of their children.
#[cfg(target_os = "linux")]
pub(super) struct PerfCounters(Vec<(&'static str, perf_event::Counter)>);

#[cfg(target_os = "linux")]
impl PerfCounters {
    pub(super) fn open() -> io::Result<PerfCounters> {
        use perf_event::events::Hardware;
        PerfCounters::of([
            ("instructions:u", Hardware::INSTRUCTIONS),
            ("cycles", Hardware::CPU_CYCLES),
            ("branches", Hardware::BRANCH_INSTRUCTIONS),
            ("branch-misses", Hardware::BRANCH_MISSES),
        ])
    }

    /// Each counter stays off in this process. A child's copy of the counter starts at the child's `exec`, and is added
    /// to our counter when the child ends. Only the first event is required, since many processors lack some of the
    /// others.
    fn of<E: perf_event::events::Event>(
        events: impl IntoIterator<Item = (&'static str, E)>,
    ) -> io::Result<PerfCounters> {
        let open = |(name, event)| {
            let mut builder = perf_event::Builder::new(event);
            Ok((name, builder.exclude_kernel(true).exclude_hv(true).inherit(true).enable_on_exec(true).build()?))
        };
        let mut opened = events.into_iter().map(open);
        let first: Option<io::Result<_>> = opened.next();
        Ok(PerfCounters(first.transpose()?.into_iter().chain(opened.flatten()).collect()))
    }

    pub(super) fn read(self) -> io::Result<Counts> {
        let mut counts = Counts::default();
        for (name, mut counter) in self.0 {
            let data = counter.read_full()?;
            counts.is_multiplexed |= data.time_running() < data.time_enabled();
            // Every program causes these events, so a zero means that the kernel accepted the event but did not count
            // it.
            if data.count() > 0 {
                counts.events.insert(name.into(), data.count());
            }
        }
        Ok(counts)
    }
}

#[cfg(not(target_os = "linux"))]
pub(super) enum PerfCounters {}

#[cfg(not(target_os = "linux"))]
impl PerfCounters {
    pub(super) fn open() -> io::Result<PerfCounters> {
        Err(io::ErrorKind::Unsupported.into())
    }

    pub(super) fn read(self) -> io::Result<Counts> {
        match self {}
    }
}

#[cfg(all(test, target_os = "linux"))]
mod tests {
    use super::*;

    #[test]
    #[ignore = "needs perf_event_open"]
    fn an_event_that_the_processor_lacks_costs_only_itself() {
        use perf_event::events::Software;
        let faults = ("faults", Software::PAGE_FAULTS);
        let missing = ("missing", Software(9999));
        assert_eq!(PerfCounters::of([faults, missing]).unwrap().0.len(), 1);
        assert!(PerfCounters::of([missing, faults]).is_err());
    }

    /// Page faults stand in for instructions, which virtual machines seldom count.
    #[test]
    #[ignore = "needs perf_event_open"]
    fn grandchildren_are_counted_and_the_launcher_is_not() {
        let faults = |script: Option<&str>| {
            let counters = PerfCounters::of([("faults", perf_event::events::Software::PAGE_FAULTS)]).unwrap();
            std::hint::black_box(vec![1_u8; 8 << 20]);
            if let Some(script) = script {
                assert!(std::process::Command::new("sh").args(["-c", script]).status().unwrap().success());
            }
            let counts = counters.read().unwrap();
            assert!(!counts.is_multiplexed);
            counts.events.get("faults").copied().unwrap_or(0)
        };
        assert_eq!(faults(None), 0);
        let alone = faults(Some(":"));
        let with_children = faults(Some("for i in $(seq 20); do sh -c :; done"));
        assert!(alone > 0 && with_children > 10 * alone, "{alone} and {with_children}");
    }
}
