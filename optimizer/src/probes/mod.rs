//! The scaling probes that come with the optimizer: for each pass, one input at several sizes.

mod shapes;

/// A probe's name, its files' extension, its least size, and its text at a given size.
type Probe = (&'static str, &'static str, usize, fn(usize) -> String);

const FOR_VECTORS: &str = "target triple = \"aarch64-linux-gnu\"\n";

/// Each least size is such that the pass's work outweighs the start of a process.
const PROBES: [Probe; 4] = [
    ("dfa-jump-threading", "ll", 60, shapes::machines),
    ("si-fix-sgpr-copies", "mir", 2000, shapes::scalar_chain),
    ("slp-vectorizer", "ll", 125, |size| FOR_VECTORS.to_owned() + &shapes::across_blocks(size, false)),
    ("structurizecfg", "ll", 500, shapes::if_elses),
];
const FACTORS: [usize; 3] = [1, 4, 16];

/// The paths of the scaling probes' files, which are `PASS/n=SIZE.ll` or `.mir`.
pub fn probe_paths() -> Vec<String> {
    files().map(|(path, ..)| path).collect()
}

/// The text of one of the [`probe_paths`].
pub fn probe_text(path: &str) -> Option<String> {
    files().find(|(other, ..)| other == path).map(|(_, size, generate)| generate(size))
}

fn files() -> impl Iterator<Item = (String, usize, fn(usize) -> String)> {
    PROBES.into_iter().flat_map(|(name, extension, least, generate)| {
        FACTORS.map(|factor| (format!("{name}/n={}.{extension}", least * factor), least * factor, generate))
    })
}
