//! Seeded random state machines, valid by construction.
//!
//! The graph is arbitrary, so loops nest, overlap and have many entries. A block starts with the variables of its
//! immediate dominator and gives some of them phis. It reports values to `@trace`, which ends the machine after a fixed
//! number of calls; what is printed is a hash of those values.

use std::fmt::Write;

use fastrand::Rng;

/// The first variables hold states; the others hold data.
const STATES: usize = 2;
const VARIABLES: usize = 5;

const RUNTIME: &str = r#"
@random = internal global i32 1
@hash = internal global i32 0
@fuel = internal global i32 0
@escape = internal global [64 x i64] zeroinitializer
@format = private constant [7 x i8] c"%d %x\0A\00"
declare i32 @printf(ptr, ...)
declare i32 @_setjmp(ptr) returns_twice
declare void @longjmp(ptr, i32) noreturn
define i32 @personality(...) {
  ret i32 0
}
define i32 @next() {
  %old = load i32, ptr @random
  %scaled = mul i32 %old, 1664525
  %new = add i32 %scaled, 1013904223
  store i32 %new, ptr @random
  %high = lshr i32 %new, 16
  ret i32 %high
}
define void @trace(i32 %a, i32 %b) {
  %old = load i32, ptr @hash
  %with.a = xor i32 %old, %a
  %scaled = mul i32 %with.a, 16777619
  %new = add i32 %scaled, %b
  store i32 %new, ptr @hash
  %fuel = load i32, ptr @fuel
  %left = sub i32 %fuel, 1
  store i32 %left, ptr @fuel
  %empty = icmp slt i32 %left, 0
  br i1 %empty, label %stop, label %go
stop:
  call void @longjmp(ptr @escape, i32 1)
  unreachable
go:
  ret void
}
define void @try(ptr %machine, i32 %seed) {
entry:
  store i32 0, ptr @hash
  store i32 %seed, ptr @random
  store i32 3000, ptr @fuel
  %jumped = call i32 @_setjmp(ptr @escape) returns_twice
  %first = icmp eq i32 %jumped, 0
  br i1 %first, label %again, label %done
again:
  %input = call i32 @next()
  %result = call i32 %machine(i32 %input)
  call void @trace(i32 %result, i32 0)
  br label %again
done:
  %hash = load i32, ptr @hash
  call i32 (ptr, ...) @printf(ptr @format, i32 %seed, i32 %hash)
  ret void
}
"#;

const DEBUG_HEADER: &str = r#"
!llvm.dbg.cu = !{!0}
!llvm.module.flags = !{!2}
!0 = distinct !DICompileUnit(language: DW_LANG_C11, file: !1, emissionKind: FullDebug)
!1 = !DIFile(filename: "machine.c", directory: "")
!2 = !{i32 2, !"Debug Info Version", i32 3}
!3 = !DIBasicType(name: "int", size: 32, encoding: DW_ATE_signed)
!4 = !DISubroutineType(types: !{})
"#;

/// A program that runs one machine for each seed and prints a line for it. `debug` adds only debug information.
pub fn program(seeds: std::ops::Range<u64>, debug: bool) -> String {
    program_of(Style::Dispatch, seeds, debug)
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Style {
    /// Loops around switches, with invokes.
    Dispatch,
    /// Edges from anywhere to anywhere, with if-elses, many exits and no invoke.
    Gotos,
}

pub fn program_of(style: Style, seeds: std::ops::Range<u64>, debug: bool) -> String {
    let mut text = RUNTIME.to_owned();
    let mut calls = String::new();
    let mut metadata = DEBUG_HEADER.to_owned();
    for seed in seeds {
        let scope = seed * 3 + 5;
        let variable = seed * 3 + 6;
        let location = seed * 3 + 7;
        let attached = |node| if debug { format!(" !dbg !{node}") } else { String::new() };
        _ = writeln!(text, "define i32 @machine{seed}(i32 %input) personality ptr @personality{} {{", attached(scope));
        for line in Machine::new(style, seed).lines() {
            _ = match line.strip_prefix("#dbg ") {
                Some(value) if debug => {
                    writeln!(text, "    #dbg_value(i32 {value}, !{variable}, !DIExpression(), !{location})")
                }
                Some(_) => Ok(()),
                None if line.ends_with(':') || !debug => writeln!(text, "{line}"),
                None => writeln!(text, "{line},{}", attached(location)),
            };
        }
        text += "}\n";
        _ = writeln!(calls, "  call void @try(ptr @machine{seed}, i32 {seed})");
        _ = writeln!(
            metadata,
            "!{scope} = distinct !DISubprogram(name: \"m\", file: !1, type: !4, spFlags: DISPFlagDefinition, unit: !0)\n\
             !{variable} = !DILocalVariable(name: \"v\", scope: !{scope}, type: !3)\n\
             !{location} = !DILocation(line: 1, scope: !{scope})"
        );
    }
    format!("{text}define i32 @main() {{\n{calls}  ret i32 0\n}}\n{}", if debug { &metadata } else { "" })
}

#[derive(Clone, Default)]
struct Block {
    targets: Vec<usize>,
    is_switch: bool,
    /// Its phis, as pairs of a variable and a value's name.
    phis: Vec<(usize, String)>,
    lines: Vec<String>,
    /// The label of the block's last part.
    last_label: String,
    /// The value of each variable at the end of the block.
    values: [String; VARIABLES],
}

struct Machine {
    style: Style,
    rng: Rng,
    blocks: Vec<Block>,
    prefix: &'static str,
    names: u32,
    /// The entries of the phi in the one landing pad.
    unwinds: Vec<String>,
}

/// Block 0 is the entry, and the last block returns. Every block has a predecessor before it.
fn random_graph(rng: &mut Rng) -> Vec<Block> {
    let count = rng.usize(4..26);
    let mut blocks = vec![Block::default(); count];
    let mut headers = vec![1];
    let first_switch = rng.usize(1..4).min(count - 2);
    for at in 0..count - 1 {
        let is_switch = at == first_switch || (at > first_switch && rng.u8(..10) == 0);
        if is_switch && rng.bool() {
            headers.push(at - rng.usize(..2).min(at - 1));
        }
        let needs_edge = !blocks.iter().any(|block| block.targets.contains(&(at + 1)));
        let edges = if is_switch { rng.usize(2..8) } else { rng.usize(1..3) };
        let targets = (0..edges).map(|edge| match rng.u8(..20) {
            _ if at == 0 || (edge == 0 && needs_edge) => at + 1,
            0 => rng.usize(1..count),
            1..7 if at > first_switch => headers[rng.usize(..headers.len())],
            7..14 if is_switch => (at + 1 + edge).min(count - 1),
            _ => (at + rng.usize(1..if at < first_switch { 3 } else { 7 }))
                .min(count - 2)
                .max(at + usize::from(at < first_switch)),
        });
        blocks[at] = Block { targets: targets.collect(), is_switch, ..Block::default() };
    }
    blocks
}

/// Block 0 is the entry, and every block has a predecessor before it. There may be no way out.
fn goto_graph(rng: &mut Rng) -> Vec<Block> {
    let count = rng.usize(3..32);
    let back_edges = rng.u8(..6);
    let mut targets: Vec<Vec<usize>> = vec![Vec::new(); count];
    // The blocks of an if-else, except for its join, get no other edges.
    let mut open = vec![0];
    let mut entered = Vec::new();
    let mut at = 1;
    while at < count {
        targets[open[open.len() - 1 - rng.usize(..open.len().min(3))]].push(at);
        entered.push(at);
        if at + 3 < count && rng.u8(..6) == 0 {
            (targets[at], targets[at + 1], targets[at + 2]) = (vec![at + 1, at + 2], vec![at + 3], vec![at + 3]);
            at += 3;
        }
        open.push(at);
        at += 1;
    }
    for from in open {
        for _ in 0..[0, 0, 1, 1, 1, 1, 2, 5][rng.usize(..8)] {
            let may_go_back = rng.u8(..10) < back_edges;
            let choices: Vec<usize> = entered.iter().copied().filter(|&to| may_go_back || to > from).collect();
            targets[from].extend(rng.choice(choices));
        }
        rng.shuffle(&mut targets[from]);
    }
    let is_switch = |targets: &[usize]| targets.len() > 2 || (targets.len() == 2 && targets[0] % 8 == 7);
    targets.into_iter().map(|targets| Block { is_switch: is_switch(&targets), targets, ..Block::default() }).collect()
}

/// For each block, the set of its dominators.
fn dominators(blocks: &[Block]) -> Vec<u32> {
    let mut sets = vec![u32::MAX; blocks.len()];
    sets[0] = 1;
    for _ in blocks {
        for (from, block) in blocks.iter().enumerate() {
            block.targets.iter().for_each(|&to| sets[to] &= sets[from] | 1 << to);
        }
    }
    sets
}

impl Machine {
    fn new(style: Style, seed: u64) -> Self {
        let mut rng = Rng::with_seed(seed);
        let blocks = if style == Style::Gotos { goto_graph(&mut rng) } else { random_graph(&mut rng) };
        let prefix = if rng.bool() { "v" } else { "" };
        let mut machine = Self { style, rng, blocks, prefix, names: 0, unwinds: Vec::new() };
        for (at, set) in dominators(&machine.blocks).into_iter().enumerate() {
            machine.fill(at, (set & !(1 << at)).checked_ilog2());
        }
        machine
    }

    /// The names rise through the function, so that they are also valid as plain numbers.
    fn label(&self, block: usize) -> String {
        format!("{}{}", self.prefix, block * 1000)
    }

    fn name(&mut self) -> String {
        self.names += 1;
        format!("{}{}", self.prefix, self.names)
    }

    fn emit(&mut self, at: usize, instruction: String) -> String {
        let name = format!("%{}", self.name());
        self.blocks[at].lines.push(format!("  {name} = {instruction}"));
        name
    }

    fn any_value(&mut self, at: usize) -> String {
        self.blocks[at].values[self.rng.usize(..VARIABLES)].clone()
    }

    fn condition(&mut self, at: usize) -> String {
        let source = if self.rng.u8(..4) == 0 { self.any_value(at) } else { self.emit(at, "call i32 @next()".into()) };
        self.emit(at, format!("trunc i32 {source} to i1"))
    }

    fn state(&mut self, at: usize, variable: usize, depth: u32) -> String {
        match self.rng.u8(..24) {
            0..6 if depth < 3 => {
                let condition = self.condition(at);
                let yes = self.state(at, variable, depth + 1);
                let no = self.state(at, variable, depth + 1);
                self.emit(at, format!("select i1 {condition}, i32 {yes}, i32 {no}"))
            }
            6 => {
                let input = self.emit(at, "call i32 @next()".into());
                self.emit(at, format!("and i32 {input}, 7"))
            }
            7 => self.any_value(at),
            8..11 => self.blocks[at].values[variable].clone(),
            11 => self.rng.choice(["-1", "255", "257", "-2147483648"]).unwrap().into(),
            _ => self.rng.u8(..7).to_string(),
        }
    }

    fn fill(&mut self, at: usize, dominator: Option<u32>) {
        self.names = at as u32 * 1000;
        self.blocks[at].last_label = self.label(at);
        self.blocks[at].values = match dominator {
            Some(dominator) => self.blocks[dominator as usize].values.clone(),
            None => ["0", "1", "%input", "7", "%input"].map(String::from),
        };
        if at == 0 && self.style == Style::Gotos {
            self.blocks[0].lines.push("  %lanes = insertelement <2 x i32> <i32 5, i32 5>, i32 %input, i32 0".into());
        }
        let edges = self.blocks.iter().flat_map(|block| &block.targets).filter(|&&to| to == at).count();
        for variable in 0..VARIABLES {
            if self.rng.usize(..10) < [0, 1, 9][edges.min(2)] {
                let name = format!("%{}", self.name());
                self.blocks[at].phis.push((variable, name.clone()));
                self.blocks[at].values[variable] = name;
            }
        }
        // Every cycle has an edge that does not lead forwards, so every cycle uses fuel.
        if self.blocks[at..].iter().any(|block| block.targets.contains(&at)) || self.rng.u8(..3) > 0 {
            let line = format!("  call void @trace(i32 {at}, i32 {})", self.any_value(at));
            self.blocks[at].lines.push(line);
        }
        let dispatched = self.blocks[at].values[usize::from(self.rng.u8(..4) == 0)].clone();
        let may_set_state = at == 0 || self.blocks[..=at].iter().any(|block| block.is_switch);
        for variable in 0..VARIABLES {
            let value = match self.rng.u8(..20) {
                0..10 if variable < STATES && may_set_state => self.state(at, variable, 0),
                0..6 if variable >= STATES => {
                    let operation = self.rng.choice(["add", "xor", "mul", "sub"]).unwrap();
                    let instruction = format!("{operation} i32 {}, {}", self.any_value(at), self.any_value(at));
                    self.emit(at, instruction)
                }
                6..10 if self.style == Style::Gotos => {
                    let instruction = format!("extractelement <2 x i32> %lanes, i32 {}", self.rng.u8(..2));
                    self.emit(at, instruction)
                }
                6 if variable >= STATES => self.invoke(at),
                _ => self.blocks[at].values[variable].clone(),
            };
            self.blocks[at].lines.push(format!("#dbg {value}"));
            self.blocks[at].values[variable] = value;
        }
        self.terminate(at, dispatched);
    }

    fn invoke(&mut self, at: usize) -> String {
        let entry = format!("[ {}, %{} ]", self.any_value(at), self.blocks[at].last_label);
        self.unwinds.push(entry);
        let result =
            self.emit(at, format!("invoke i32 @next() to label %{}{} unwind label %pad", self.prefix, self.names + 2));
        let label = self.name();
        self.blocks[at].lines.push(format!("{label}:"));
        self.blocks[at].last_label = label;
        result
    }

    fn terminate(&mut self, at: usize, state: String) {
        let labels: Vec<String> =
            self.blocks[at].targets.iter().map(|&to| format!("label %{}", self.label(to))).collect();
        let line = match &labels[..] {
            [] if self.style == Style::Gotos && self.rng.u8(..8) == 0 => {
                self.blocks[at].lines.push("  call void @longjmp(ptr @escape, i32 1)".into());
                "unreachable".into()
            }
            [] => format!("ret i32 {}", self.any_value(at)),
            [default, cases @ ..] if self.blocks[at].is_switch && self.style == Style::Gotos => {
                let width = self.rng.u32(3..5);
                let input = self.emit(at, "call i32 @next()".into());
                let condition = self.emit(at, format!("trunc i32 {input} to i{width}"));
                let first = self.rng.i32(0..16);
                let step = if self.rng.bool() { 1 } else { 3 };
                let value = |index: i32| (first + index * step) & ((1 << width) - 1);
                let cases: String =
                    (0..).zip(cases).map(|(index, to)| format!(" i{width} {}, {to}", value(index))).collect();
                format!("switch i{width} {condition}, {default} [{cases} ]")
            }
            [default, cases @ ..] if self.blocks[at].is_switch => {
                let (ty, condition) = match self.rng.u8(..12) {
                    0 => ("i8", self.emit(at, format!("trunc i32 {state} to i8"))),
                    1 => ("i64", self.emit(at, format!("zext i32 {state} to i64"))),
                    2 => ("i32", self.emit(at, format!("add i32 {state}, -1"))),
                    3 => ("i32", self.emit(at, format!("and i32 {state}, 3"))),
                    4 => ("i32", self.emit(at, format!("freeze i32 {state}"))),
                    _ => ("i32", state),
                };
                let cases: String =
                    (self.rng.i32(-1..1)..).zip(cases).map(|(case, to)| format!(" {ty} {case}, {to}")).collect();
                format!("switch {ty} {condition}, {default} [{cases} ]")
            }
            [only] => format!("br {only}"),
            [yes, no, ..] => format!("br i1 {}, {yes}, {no}", self.condition(at)),
        };
        self.blocks[at].lines.push(format!("  {line}"));
    }

    fn lines(&self) -> Vec<String> {
        let mut lines = Vec::new();
        for (at, block) in self.blocks.iter().enumerate() {
            lines.push(format!("{}:", self.label(at)));
            for (variable, name) in &block.phis {
                let sources =
                    self.blocks.iter().flat_map(|from| from.targets.iter().filter(|&&to| to == at).map(move |_| from));
                let entries: Vec<String> =
                    sources.map(|from| format!("[ {}, %{} ]", from.values[*variable], from.last_label)).collect();
                lines.push(format!("  {name} = phi i32 {}", entries.join(", ")));
            }
            lines.extend(block.lines.iter().cloned());
        }
        if !self.unwinds.is_empty() {
            let phi = format!("  %held = phi i32 {}", self.unwinds.join(", "));
            lines.extend(
                ["pad:", &phi, "  %caught = landingpad { ptr, i32 } cleanup", "  ret i32 %held"].map(String::from),
            );
        }
        lines
    }
}
