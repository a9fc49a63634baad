//! Runs machine IR from its text, for a wave of which one lane is active. It shares nothing with the optimizer.
//!
//! Opcodes that [`super::semantics`] does not know give a hash of their sources, so whole kernels can be compared too.

use std::collections::HashMap;
use std::hash::{DefaultHasher, Hash, Hasher};

use super::semantics::{self, EXEC};

/// A run stops after this many blocks. The pass adds no blocks, so the runs before and after it stop at the same point.
const FUEL: usize = 300;
const SCC: usize = 0;
const VCC: usize = 1;

/// A register's 32-bit channels.
type Bits = [u32; 16];

#[derive(Clone)]
enum Operand {
    /// Its index, and the channels named.
    Register(usize, std::ops::Range<usize>),
    /// An immediate, a block's number or a sub-register's first channel.
    Number(i64),
}

struct Instruction {
    opcode: String,
    results: Vec<Operand>,
    /// The explicit source operands.
    sources: Vec<Operand>,
    implicit: Vec<Operand>,
    writes_scc: bool,
}

#[derive(Default)]
pub struct MachineProgram {
    names: HashMap<String, usize>,
    widths: HashMap<String, usize>,
    blocks: Vec<(i64, Vec<Instruction>)>,
}

/// Each function of a file.
pub fn programs(file: &str) -> Vec<MachineProgram> {
    file.split("\nbody:").skip(1).map(|rest| MachineProgram::new(rest.split("\n...").next().unwrap())).collect()
}

fn hash(value: impl Hash) -> u64 {
    let mut hasher = DefaultHasher::new();
    value.hash(&mut hasher);
    hasher.finish()
}

fn number_in(text: &str) -> i64 {
    text.split(|c: char| !c.is_ascii_digit()).find(|digits| !digits.is_empty()).map_or(0, |it| it.parse().unwrap())
}

impl MachineProgram {
    fn new(body: &str) -> Self {
        let mut this = Self { names: HashMap::from([("$scc".into(), SCC), ("$vcc".into(), VCC)]), ..Self::default() };
        let lines = || body.lines().skip(1).map(|line| line.split(" :: ").next().unwrap().trim());
        for (name, class) in lines().flat_map(|line| line.split([' ', ','])).filter_map(|word| word.split_once(':')) {
            // `vreg_1` is a lane mask.
            this.widths.insert(name.into(), if class == "vreg_1" { 2 } else { number_in(class) as usize / 32 });
        }
        for line in
            lines().filter(|line| !line.is_empty() && !line.starts_with("successors") && !line.starts_with("liveins"))
        {
            if line.starts_with("bb.") {
                this.blocks.push((number_in(line), Vec::new()));
                continue;
            }
            let (results, rest) = line.split_once(" = ").unwrap_or(("", line));
            let rest = &rest[rest.find(|c: char| c.is_ascii_uppercase()).unwrap()..];
            let (opcode, sources) = rest.split_once(' ').unwrap_or((rest, ""));
            let mut list = |text: &str, wanted: fn(&str) -> bool| {
                text.split(", ").filter(|it| !it.is_empty() && wanted(it)).map(|it| this.operand(it)).collect()
            };
            let instruction = Instruction {
                opcode: opcode.into(),
                results: list(results, |_| true),
                sources: list(sources, |it| !it.starts_with("implicit")),
                implicit: list(sources, |it| it.starts_with("implicit %")),
                writes_scc: sources.split(", ").any(|it| it.starts_with("implicit-def") && it.ends_with("$scc")),
            };
            this.blocks.last_mut().unwrap().1.push(instruction);
        }
        this
    }

    fn operand(&mut self, text: &str) -> Operand {
        let word = text.split('(').next().unwrap().rsplit(' ').next().unwrap().split(':').next().unwrap();
        if word.starts_with("%bb.") || word.starts_with("%subreg.") {
            return Operand::Number(number_in(word));
        }
        if !word.starts_with(['%', '$']) {
            return Operand::Number(word.parse().unwrap_or_else(|_| hash(text) as i64));
        }
        let (name, part) = word.split_once('.').unwrap_or((word, ""));
        let whole = if ["$exec", "$vcc"].contains(&name) { 2 } else { name.split('_').count() };
        let width =
            if part.is_empty() { self.widths.get(name).copied().unwrap_or(whole) } else { part.split('_').count() };
        let first = number_in(part) as usize;
        let next = self.names.len();
        Operand::Register(*self.names.entry(name.into()).or_insert(next), first..first + width)
    }

    /// Returns the values that the program stores, and the operands of its last instruction. `seed` chooses the first
    /// value of each register that `inputs` does not name.
    pub fn run(&self, inputs: &[(&str, u64)], seed: u64) -> Vec<Bits> {
        let mut wave = Wave { registers: vec![[0; 16]; self.names.len()], seed, trace: Vec::new() };
        for (name, &index) in self.names.iter().filter(|(name, _)| name.starts_with('$')) {
            let given = inputs.iter().chain(&[("$exec", EXEC)]).find(|input| input.0 == name).map(|input| input.1);
            wave.registers[index] = given.map_or_else(|| wave.arbitrary(name), widen);
        }
        let mut at = 0;
        let mut from = -1;
        for _ in 0..FUEL {
            let Some((number, instructions)) = self.blocks.get(at) else { break };
            let phis = instructions.iter().take_while(|it| it.opcode == "PHI").count();
            wave.enter(&instructions[..phis], std::mem::replace(&mut from, *number));
            at = match instructions[phis..].iter().find_map(|instruction| wave.step(instruction)) {
                Some(target) => self.blocks.iter().position(|block| block.0 == target).unwrap_or(usize::MAX),
                None => at + 1,
            };
        }
        wave.trace
    }
}

/// Returns the number of the block to go to, if the branch is taken.
fn branch_if(is_taken: bool, target: u64) -> Option<i64> {
    if is_taken { Some(target as i64) } else { None }
}

fn widen(value: u64) -> Bits {
    let mut bits = [0; 16];
    (bits[0], bits[1]) = (value as u32, (value >> 32) as u32);
    bits
}

struct Wave {
    registers: Vec<Bits>,
    seed: u64,
    trace: Vec<Bits>,
}

impl Wave {
    /// Returns a value that is often small or all ones, so that comparisons go both ways.
    fn arbitrary(&self, cause: impl Hash) -> Bits {
        let mut rng = fastrand::Rng::with_seed(hash((self.seed, cause)));
        std::array::from_fn(|_| [0, rng.u32(..4), u32::MAX, rng.u32(..), rng.u32(..)][rng.usize(..5)])
    }

    fn read(&self, operand: &Operand) -> Bits {
        let mut bits = [0; 16];
        match operand {
            Operand::Number(number) => bits = widen(*number as u64),
            Operand::Register(index, part) => bits[..part.len()].copy_from_slice(&self.registers[*index][part.clone()]),
        }
        bits
    }

    fn number(&self, operand: &Operand) -> u64 {
        let bits = self.read(operand);
        u64::from(bits[0]) | u64::from(bits[1]) << 32
    }

    fn write(&mut self, operand: &Operand, bits: Bits) {
        let Operand::Register(index, part) = operand else { panic!("a result is a register") };
        self.registers[*index][part.clone()].copy_from_slice(&bits[..part.len()]);
    }

    fn enter(&mut self, phis: &[Instruction], from: i64) {
        let value = |phi: &Instruction| {
            self.read(&phi.sources.chunks(2).find(|pair| self.number(&pair[1]) == from as u64).unwrap()[0])
        };
        let values: Vec<Bits> = phis.iter().map(value).collect();
        phis.iter().zip(values).for_each(|(phi, value)| self.write(&phi.results[0], value));
    }

    /// `base`, with each pair's register at its place.
    fn arrange(&self, mut base: Bits, pairs: &[Operand]) -> Bits {
        for pair in pairs.chunks(2) {
            let (Operand::Register(_, part), first) = (&pair[0], self.number(&pair[1]) as usize) else {
                panic!("no register")
            };
            base[first..first + part.len()].copy_from_slice(&self.read(&pair[0])[..part.len()]);
        }
        base
    }

    /// Returns the number of the block to go to, if control leaves this one.
    fn step(&mut self, instruction: &Instruction) -> Option<i64> {
        let Instruction { opcode, results, sources, implicit, .. } = instruction;
        let mut numbers = [0; 5];
        numbers.iter_mut().zip(sources).for_each(|(number, source)| *number = self.number(source));
        let [first, second, ..] = numbers;
        let scc = self.registers[SCC][0] != 0;
        let value = match opcode.as_str() {
            "COPY" => self.read(&sources[0]),
            "IMPLICIT_DEF" => [0; 16],
            "REG_SEQUENCE" => self.arrange([0; 16], sources),
            "INSERT_SUBREG" => self.arrange(self.read(&sources[0]), &sources[1..]),
            "S_BRANCH" => return Some(first as i64),
            "S_CBRANCH_SCC0" | "S_CBRANCH_SCC1" => return branch_if(scc == opcode.ends_with('1'), first),
            "S_CBRANCH_VCCZ" => return branch_if(self.registers[VCC][..2] == [0; 2], first),
            "S_CBRANCH_VCCNZ" => return branch_if(self.registers[VCC][..2] != [0; 2], first),
            "SI_IF" | "SI_ELSE" | "SI_LOOP" => {
                results.iter().for_each(|skipped| self.write(skipped, widen(EXEC & !first)));
                return branch_if(first & EXEC == 0, second);
            }
            "SI_IF_BREAK" => widen(first & EXEC | second),
            "SI_END_CF" => return None,
            "S_ENDPGM" | "SI_RETURN" => {
                self.trace.extend(implicit.iter().map(|operand| self.read(operand)).collect::<Vec<_>>());
                return Some(-1);
            }
            _ => {
                self.compute(instruction, numbers);
                return None;
            }
        };
        let is_scc = |operand: &Operand| matches!(operand, Operand::Register(SCC, _));
        let value = match (is_scc(&results[0]), sources.first().is_some_and(is_scc)) {
            (true, _) => widen((first & EXEC != 0).into()),
            (_, true) => widen(if scc { u64::MAX } else { 0 }),
            _ => value,
        };
        self.write(&results[0], value);
        None
    }

    fn compute(&mut self, Instruction { opcode, results, sources, writes_scc, .. }: &Instruction, numbers: [u64; 5]) {
        let scc = self.registers[SCC][0] != 0;
        let known = if opcode.starts_with("S_") {
            semantics::scalar(opcode, numbers, scc)
        } else {
            semantics::vector(opcode, numbers)
        };
        let (value, flag) = known.map(|(value, flag)| (widen(value), flag)).unwrap_or_else(|| {
            let values: Vec<Bits> = sources.iter().map(|source| self.read(source)).collect();
            let value = self.arbitrary((opcode, &values));
            if results.is_empty() {
                self.trace.extend(values);
            }
            (value, value[0] % 2 == 1)
        });
        let mask = widen(if flag { EXEC } else { 0 });
        let values = if opcode.starts_with("V_CMP") { [mask; 2] } else { [value, mask] };
        results.iter().zip(values).for_each(|(result, value)| self.write(result, value));
        if *writes_scc {
            self.registers[SCC][0] = flag.into();
        }
    }
}
