//! The built-in declarations: the names of our meters, llvm-test-suite, LNT, hyperfine and Google Benchmark.

use super::{Better, Cost, Exactness, Metric, MetricKind, REMARKS, RUN, Total};

#[derive(Clone, Copy)]
pub(super) struct BuiltIn {
    pub unit: Option<&'static str>,
    pub metric: Metric,
}

const UNDECLARED: Metric = Metric {
    kind: MetricKind::Other,
    better: None,
    exactness: Exactness::Noisy,
    total: Total::Sum,
    cost: Cost::Own,
    scale: 1.0,
};

const fn cost(kind: MetricKind, unit: Option<&'static str>, cost: Cost) -> BuiltIn {
    BuiltIn { unit, metric: Metric { kind, better: Some(Better::Lower), cost, ..UNDECLARED } }
}

const fn events(rank: u8) -> BuiltIn {
    cost(MetricKind::Events, None, Cost::Work { rank })
}

const fn time(unit: Option<&'static str>, rank: u8) -> BuiltIn {
    cost(MetricKind::Time, unit, Cost::Work { rank })
}

const fn memory(unit: &'static str) -> BuiltIn {
    let mut memory = cost(MetricKind::Memory, Some(unit), Cost::Own);
    memory.metric.total = Total::Max;
    memory
}

const fn size(of: Cost) -> BuiltIn {
    let mut size = cost(MetricKind::Size, Some("bytes"), of);
    size.metric.exactness = Exactness::Exact;
    size
}

const fn other(better: Better, cost: Cost) -> BuiltIn {
    BuiltIn { unit: None, metric: Metric { better: Some(better), cost, ..UNDECLARED } }
}

const SECONDS: Option<&str> = Some("s");
/// A time that is a cost of its own, such as that of linking.
const OWN_TIME: BuiltIn = cost(MetricKind::Time, SECONDS, Cost::Own);
/// The rank of a metric that measures only a part of the work. It is judged if no metric measures the whole.
const PART: u8 = u8::MAX;

/// These are listed before all others and in this order, which also makes the first one present the default.
pub(super) const LISTED_FIRST: [(&str, BuiltIn); 12] = [
    ("instructions:u", events(0)),
    ("instructions", events(1)),
    ("task-clock", time(Some("ms"), 2)),
    ("compile_time", OWN_TIME),
    ("exec_time", OWN_TIME),
    ("wall-time", time(SECONDS, 5)),
    ("cycles", events(4)),
    ("branches", events(PART)),
    ("branch-misses", events(PART)),
    ("max-rss", memory("KiB")),
    ("size", size(Cost::Own)),
    ("score", other(Better::Higher, Cost::Own)),
];

pub(super) fn find(name: &str) -> BuiltIn {
    let name = name.strip_prefix(RUN).unwrap_or(name);
    if let Some((_, listed)) = LISTED_FIRST.iter().find(|(listed, _)| *listed == name) {
        return *listed;
    }
    match name {
        "cpu_time" => time(SECONDS, 3),
        // hyperfine gives `user_time` as one mean but `wall-time` as samples, so `user_time` ranks after `wall-time`. It
        // ranks before LNT's `wall_time`.
        "user_time" => time(SECONDS, 6),
        "wall_time" | "real_time" | "time.trace.ExecuteCompiler" => time(SECONDS, 7),
        // Tools give these in any unit.
        "time" | "duration" | "elapsed" => time(None, 8),
        "sys_time" | "system_time" => time(SECONDS, PART),
        "compile_maxrss" | "link_maxrss" | "exec_maxrss" | "mem_bytes" => memory("bytes"),
        "code_size" | "size_bytes" | "size..text" | "size.__text" => size(Cost::Own),
        "bytes_per_second" | "items_per_second" => other(Better::Higher, Cost::Work { rank: PART }),
        "iterations" => other(Better::Neither, Cost::Detail),
        _ if name.starts_with("size-") => size(Cost::Own),
        _ if name.starts_with("size.") => size(Cost::Detail),
        _ if name.starts_with("time.") => time(SECONDS, PART),
        _ if name.ends_with("_time") => OWN_TIME,
        _ => undeclared(name),
    }
}

fn undeclared(name: &str) -> BuiltIn {
    let Some((_, last_part)) = name.rsplit_once('.') else { return BuiltIn { unit: None, metric: UNDECLARED } };
    let is_named_as_in_llvm = last_part.starts_with(|c: char| c.is_ascii_uppercase());
    let exactness = if is_named_as_in_llvm || name.starts_with(REMARKS) {
        Exactness::IfWhole
    } else {
        Exactness::IfWholeAndMostlyUnchanged
    };
    BuiltIn { unit: None, metric: Metric { kind: MetricKind::Counter, exactness, ..UNDECLARED } }
}

/// What a unit measures, and how many seconds or bytes it has.
pub(super) fn meaning_of_unit(unit: &str) -> Option<(MetricKind, f64)> {
    Some(match unit {
        "ns" => (MetricKind::Time, 1e-9),
        "us" | "µs" => (MetricKind::Time, 1e-6),
        "ms" => (MetricKind::Time, 1e-3),
        "s" => (MetricKind::Time, 1.0),
        "min" => (MetricKind::Time, 60.0),
        "bytes" | "B" => (MetricKind::Memory, 1.0),
        "KiB" => (MetricKind::Memory, 1024.0),
        "MiB" => (MetricKind::Memory, 1024.0 * 1024.0),
        "GiB" => (MetricKind::Memory, 1024.0 * 1024.0 * 1024.0),
        _ => return None,
    })
}
