//! The targets that the vectorizer has costs for. Each has its register sizes and a table of costs.

mod costs;

use std::sync::OnceLock;

pub(crate) use self::costs::{CostVariant, Costs, Element, Operation};
use crate::ir::{Module, Processor, Text};

pub(crate) struct Target {
    pub name: &'static str,
    /// The widest vector that is worth forming.
    pub register_bits: u32,
    /// The widest vector that the calling convention lets stay in a register across a call.
    pub preserved_bits: u32,
    table: &'static str,
    costs: OnceLock<Costs>,
}

const fn target(name: &'static str, register_bits: u32, preserved_bits: u32, table: &'static str) -> Target {
    Target { name, register_bits, preserved_bits, table, costs: OnceLock::new() }
}

static SSE2: Target = target("SSE2", 128, 0, include_str!("sse2.costs"));
static AVX2: Target = target("AVX2", 256, 0, include_str!("avx2.costs"));
/// Windows preserves `xmm6` to `xmm15` across calls.
static SSE2_WINDOWS: Target = target("SSE2", 128, 128, include_str!("sse2.costs"));
static AVX2_WINDOWS: Target = target("AVX2", 256, 128, include_str!("avx2.costs"));
/// AArch64 preserves the low halves of `v8` to `v15` across calls.
static NEON: Target = target("NEON", 128, 64, include_str!("neon.costs"));
/// RISC-V V has registers of at least 128 bits, and the costs are those of groups of two registers.
static RISCV_V: Target = target("RISC-V V", 256, 0, include_str!("rvv.costs"));

const AVX2_CPUS: [&str; 22] = [
    "x86-64-v3",
    "x86-64-v4",
    "core-avx2",
    "haswell",
    "broadwell",
    "skylake",
    "skx",
    "cascadelake",
    "cooperlake",
    "cannonlake",
    "icelake",
    "tigerlake",
    "rocketlake",
    "alderlake",
    "raptorlake",
    "meteorlake",
    "arrowlake",
    "sapphirerapids",
    "emeraldrapids",
    "graniterapids",
    "kn",
    "znver",
];
/// The vector extensions of x86. Each needs the extensions before it.
const X86_LEVELS: [&str; 9] = ["sse", "sse2", "sse3", "ssse3", "sse4.1", "sse4.2", "avx", "avx2", "avx512"];
const SSE2_LEVEL: usize = 2;
const AVX2_LEVEL: usize = 8;

/// The values of `-mtriple`, `-mcpu` and `-mattr`.
#[derive(Default)]
pub(crate) struct Overrides {
    pub triple: Option<String>,
    pub cpu: Option<String>,
    pub features: Option<String>,
}

impl Target {
    /// Returns the target of a function and the module's data layout, or the reason why there is no target.
    pub fn choose<'s>(
        module: &Module<'s>,
        processor: Processor,
        overrides: &Overrides,
    ) -> Result<(&'static Self, &'s str), &'static str> {
        let string = |text: Text| Some(std::str::from_utf8(text.of(module.source)).ok()?.trim_matches('"'));
        let triple = overrides.triple.as_deref().or_else(|| module.triple.and_then(string)).unwrap_or("");
        let cpu = processor.cpu.and_then(string).or(overrides.cpu.as_deref()).unwrap_or("");
        let lists = [processor.features.and_then(string), overrides.features.as_deref()];
        let features = lists.into_iter().flatten().flat_map(|list| list.split(','));
        let features = features.map(|feature| (feature.trim_start_matches(['+', '-']), !feature.starts_with('-')));
        let is_enabled = |names: &[&str]| features.clone().rfind(|(name, _)| names.contains(name)).map(|(_, on)| on);
        let architecture = triple.split('-').next().unwrap_or("");
        let target = match architecture {
            "" => return Err("the module names no target; give one with -mtriple"),
            "x86_64" | "x86_64h" | "amd64" | "i386" | "i486" | "i586" | "i686" => {
                let is_64_bit = !architecture.starts_with('i');
                let is_windows = is_64_bit && triple.contains("windows");
                match x86_level(is_64_bit, cpu, features.clone()) {
                    AVX2_LEVEL.. => Some(if is_windows { &AVX2_WINDOWS } else { &AVX2 }),
                    SSE2_LEVEL.. => Some(if is_windows { &SSE2_WINDOWS } else { &SSE2 }),
                    _ => None,
                }
            }
            "aarch64" | "aarch64_be" | "arm64" | "arm64e" => {
                if is_enabled(&["neon", "fp-armv8"]).unwrap_or(true) {
                    Some(&NEON)
                } else {
                    None
                }
            }
            "riscv32" | "riscv64" => {
                if is_enabled(&["v"]).unwrap_or(false) {
                    Some(&RISCV_V)
                } else {
                    None
                }
            }
            _ => return Err("there are costs only for x86, AArch64 and RISC-V"),
        };
        let target = target.ok_or("its features include no SSE2, NEON or RISC-V V")?;
        match string(module.address_spaces.layout).filter(|layout| !layout.is_empty()) {
            Some(layout) => Ok((target, layout)),
            // All 64-bit targets have the same layout for the types that matter here. The 32-bit layouts differ between
            // systems.
            None if architecture.contains("64") && !triple.ends_with("32") => {
                Ok((target, "p270:32:32-p271:32:32-i64:64-i128:128"))
            }
            None => Err("a module for a 32-bit target needs a `target datalayout`"),
        }
    }

    pub fn costs(&self) -> &Costs {
        self.costs.get_or_init(|| Costs::read(self.table))
    }
}

/// How many of [`X86_LEVELS`] a processor has.
fn x86_level<'f>(is_64_bit: bool, cpu: &str, features: impl Iterator<Item = (&'f str, bool)>) -> usize {
    let of_cpu = if AVX2_CPUS.iter().any(|family| cpu.starts_with(family)) {
        AVX2_LEVEL
    } else if is_64_bit {
        SSE2_LEVEL
    } else {
        0
    };
    features.fold(of_cpu, |level, (name, on)| {
        let family = if name.starts_with("avx512") || name.starts_with("avx10") { "avx512" } else { name };
        match X86_LEVELS.iter().position(|&each| each == family) {
            Some(index) if on => level.max(index + 1),
            Some(index) => level.min(index),
            None => level,
        }
    })
}
