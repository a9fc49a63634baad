//! The slowdowns that are planted in the optimizer, one for each commit.

pub struct Slowdown {
    /// The file within the optimizer's `src`, and the text after which the code is inserted.
    pub file: &'static str,
    pub after: &'static str,
    pub code: &'static str,
    /// The function that the code becomes part of.
    pub function: &'static str,
    /// The rare construct that triggers the slowdown, which the reproducer must keep.
    pub trigger: Option<&'static str>,
}

pub const SLOWDOWNS: [Slowdown; 10] = [
    Slowdown {
        file: "text/instructions.rs",
        after: "fn member_type(&mut self, mut ty: Type) -> Result<Type> {",
        code: "let mut offsets = vec![0_u32; 40_000];
            for index in 1..offsets.len() {
                offsets[index] = offsets[index - 1] % 7 + index as u32;
            }
            black_box(offsets);",
        function: "member_type",
        trigger: Some("extractvalue"),
    },
    Slowdown {
        file: "analysis/verify/mod.rs",
        after: "fn phi(&mut self, block: Block, phi: Inst) -> Check {",
        code: "for (_, from) in self.function.incoming(phi) {
                black_box(self.function.incoming(phi).filter(|&(_, other)| other == from).count());
            }",
        function: "phi",
        trigger: None,
    },
    Slowdown {
        file: "text/instructions.rs",
        after: "data.flags = self.parser.flags(data.opcode.allowed_flags());",
        code: "if data.opcode == FNeg {
                let mut checksum = 0_u32;
                for &byte in self.parser.source {
                    checksum = checksum % 65_521 + u32::from(byte);
                }
                black_box(checksum);
            }",
        function: "instruction",
        trigger: Some("fneg"),
    },
    Slowdown {
        file: "text/writer.rs",
        after: "fn number_values(function: &Function) -> Vec<u32> {",
        code: "for block in function.blocks() {
                black_box(function.blocks().position(|other| other == block));
            }",
        function: "number_values",
        trigger: None,
    },
    Slowdown {
        file: "text/calls.rs",
        after: "let callee_text = self.parser.since(start);",
        code: "if callee_text.of(self.parser.source).starts_with(b\"@llvm.va_start\") {
                let mut state = 1_u64;
                for round in 0..100_000 {
                    state = state % 1_000_003 * 31 + round;
                }
                black_box(state);
            }",
        function: "call",
        trigger: Some("@llvm.va_start"),
    },
    Slowdown {
        file: "analysis/dominators.rs",
        after: "let parents = immediate_dominators(graph);",
        code: "for vertex in 1..parents.len() {
                black_box(parents.iter().enumerate().filter(|&(child, &parent)| parent as usize % (child + 1) == vertex).count());
            }",
        function: "new",
        trigger: None,
    },
    Slowdown {
        file: "analysis/verify/mod.rs",
        after: "fn edges(&self, block: Block, terminator: Inst) -> Check {",
        code: "if self.function[terminator].opcode == Opcode::IndirectBr {
                let mut visited = vec![0_u32; 400_000];
                for index in 1..visited.len() {
                    visited[index] = visited[index / 2] + 1;
                }
                black_box(visited);
            }",
        function: "edges",
        trigger: Some("indirectbr"),
    },
    Slowdown {
        file: "passes/slp/seeds.rs",
        after: "pub fn of(function: &Function, module: &Module) -> Self {",
        code: "for block in function.blocks() {
                for inst in function.insts(block) {
                    black_box(function.insts(block).filter(|&other| function[other].opcode == function[inst].opcode).count());
                }
            }",
        function: "of",
        trigger: None,
    },
    Slowdown {
        file: "text/writer.rs",
        after: "fn operation(&mut self, inst: Inst) {",
        code: "if self.function[inst].opcode == Opcode::Freeze {
                let mut names = Vec::new();
                for number in 0..3000 {
                    names.push(format!(\"frozen.{number}\"));
                }
                black_box(names);
            }",
        function: "operation",
        trigger: Some("freeze"),
    },
    Slowdown {
        file: "text/instructions.rs",
        after: "fn get_element_ptr(&mut self, data: &mut InstData) -> Result<Type> {",
        code: "let rest = &self.parser.source[self.parser.consumed as usize..];
            let mut depth = 0_u32;
            for &byte in &rest[..rest.len().min(300)] {
                depth = depth % 255 + u32::from(byte == b'[');
            }
            black_box(depth);",
        function: "get_element_ptr",
        trigger: None,
    },
];
