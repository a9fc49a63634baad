//! The scaling probes that come with the optimizer: for each pass, one input at several sizes.

mod shapes;

struct Probe {
    pass: &'static str,
    extension: &'static str,
    /// The smallest size. At this size the pass's work already outweighs the start of a process.
    smallest: usize,
    /// Generates the text for a given size.
    generate: fn(usize) -> String,
}

const FOR_VECTORS: &str = "target triple = \"aarch64-linux-gnu\"\n";

const PROBES: [Probe; 4] = [
    Probe { pass: "dfa-jump-threading", extension: "ll", smallest: 60, generate: shapes::machines },
    Probe { pass: "si-fix-sgpr-copies", extension: "mir", smallest: 2000, generate: shapes::scalar_chain },
    Probe {
        pass: "slp-vectorizer",
        extension: "ll",
        smallest: 125,
        generate: |size| FOR_VECTORS.to_owned() + &shapes::across_blocks(size, false),
    },
    Probe { pass: "structurizecfg", extension: "ll", smallest: 500, generate: shapes::if_elses },
];
const FACTORS: [usize; 3] = [1, 4, 16];

/// Returns the paths of the scaling probes' files, which are `PASS/n=SIZE.ll` or `.mir`.
pub fn probe_paths() -> Vec<String> {
    files().map(|(path, ..)| path).collect()
}

/// Returns the text of one of the [`probe_paths`].
pub fn probe_text(path: &str) -> Option<String> {
    files().find(|(other, ..)| other == path).map(|(_, size, generate)| generate(size))
}

fn files() -> impl Iterator<Item = (String, usize, fn(usize) -> String)> {
    PROBES.into_iter().flat_map(|Probe { pass, extension, smallest, generate }| {
        FACTORS.map(|factor| (format!("{pass}/n={}.{extension}", smallest * factor), smallest * factor, generate))
    })
}
