//! Seeded random OpenCL kernels. Their values come from local memory at uniform addresses, so instruction selection
//! puts scalar arithmetic on what a load leaves in vector registers.

use fastrand::Rng;

const TYPES: [&str; 6] = ["int", "uint", "long", "ulong", "float", "double"];
const INTEGERS: usize = 4;
/// Variables of each type.
const VARIABLES: usize = 2;

/// `A` and `B` stand for operands, `T` for their type and `S` for an amount that it can be shifted by.
const INTEGER_FORMS: [&str; 27] = [
    "A + B",
    "A - B",
    "A * B",
    "A & B",
    "A | B",
    "A ^ B",
    "~A",
    "-A",
    "~(A & B)",
    "~(A | B)",
    "~(A ^ B)",
    "A & ~B",
    "A | ~B",
    "A << S",
    "A >> S",
    "(A << 2) + B",
    "(A >> 7) & 0x3ff",
    "(T)(char)A",
    "(T)(short)A",
    "(T)(int)A",
    "(A & 0xffff) | (B << 16)",
    "(T)__builtin_popcountl(A)",
    "(T)__builtin_clzl(A | 1)",
    "(T)__builtin_ctzl(A | 1024)",
    "__builtin_elementwise_bitreverse(A)",
    "(T)__builtin_abs((int)A)",
    "A / 7",
];
const FLOAT_FORMS: [&str; 5] = ["A + B", "A - B", "A * B", "-A", "__builtin_elementwise_abs(A)"];
const SHARED_FORMS: [&str; 2] = ["__builtin_elementwise_min(A, B)", "__builtin_elementwise_max(A, B)"];
const CONSTANTS: [&str; 8] = ["1", "3", "-1", "64", "65", "1000", "0x7fffffff", "0x123456789abL"];

pub fn kernel(seed: u64) -> String {
    let mut writer = OpenClWriter(Rng::with_seed(seed));
    let mut parameters = String::new();
    let mut loads = String::new();
    let mut stores = String::new();
    for ty in TYPES {
        parameters += &format!("__local {ty} *{ty}s, __global {ty} *{ty}_out, {ty} {ty}_argument, ");
        for index in 0..VARIABLES {
            loads += &format!("  {ty} {ty}{index} = {ty}s[{index}];\n");
            stores += &format!("  {ty}_out[{index}] = {ty}{index};\n");
        }
    }
    let body = writer.statements(4, 2);
    format!("__kernel void random({parameters}__constant int *table, int n) {{\n{loads}{body}{stores}}}\n")
}

struct OpenClWriter(Rng);

impl OpenClWriter {
    fn pick<'a>(&mut self, choices: &[&'a str]) -> &'a str {
        choices[self.0.usize(..choices.len())]
    }

    /// The index of a type, more often an integer's.
    fn ty(&mut self) -> usize {
        if self.0.bool() { self.0.usize(..INTEGERS) } else { self.0.usize(..TYPES.len()) }
    }

    fn statements(&mut self, count: usize, depth: u32) -> String {
        (0..count).map(|_| self.statement(depth)).collect()
    }

    fn statement(&mut self, depth: u32) -> String {
        let ty = self.ty();
        match self.0.u32(..if depth == 0 { 5 } else { 9 }) {
            0 => format!("  {}s[{} & 15] = {};\n", TYPES[ty], self.value(1, 1), self.value(ty, 1)),
            1..5 => format!("  {}{} = {};\n", TYPES[ty], self.0.usize(..VARIABLES), self.value(ty, 2)),
            5 | 6 => {
                let [yes, no] = [2, 1].map(|count| self.statements(count, depth - 1));
                format!("  if ({}) {{\n{yes}  }} else {{\n{no}  }}\n", self.condition(1))
            }
            _ => {
                let bound = self.pick(&["(n & 7)", "(int0 & 7)"]);
                let leave =
                    if self.0.bool() { format!("  if ({}) break;\n", self.condition(1)) } else { String::new() };
                let body = self.statements(2, depth - 1);
                format!("#pragma nounroll\n  for (int i = 0; i < {bound}; i++) {{\n{body}{leave}  }}\n")
            }
        }
    }

    fn condition(&mut self, depth: u32) -> String {
        let ty = self.ty();
        let relation = self.pick(&["<", "<=", ">", ">=", "==", "!="]);
        let compared = format!("({} {relation} {})", self.value(ty, depth), self.value(ty, 0));
        if self.0.u32(..5) > 0 {
            compared
        } else {
            format!("({compared} {} {})", self.pick(&["&", "|"]), self.condition(0))
        }
    }

    fn value(&mut self, ty: usize, depth: u32) -> String {
        let name = TYPES[ty];
        let form = match self.0.u32(if depth == 0 { 0..6 } else { 5..22 }) {
            0 => return format!("({name}){}", self.pick(&CONSTANTS)),
            1 => return format!("{name}_argument"),
            2..6 => return format!("{name}{}", self.0.usize(..VARIABLES)),
            6 | 7 => {
                let other = self.ty();
                return format!("({name}){}", self.value(other, depth - 1));
            }
            8 => return format!("({name})table[{} & 63]", self.value(1, depth - 1)),
            9 => return format!("({name}){}", self.condition(depth - 1)),
            10 | 11 => format!("{} ? A : B", self.condition(depth - 1)),
            12 => self.pick(&SHARED_FORMS).to_owned(),
            _ => self.pick(if ty < INTEGERS { &INTEGER_FORMS } else { &FLOAT_FORMS }).to_owned(),
        };
        let shift = if self.0.bool() { self.0.u32(1..64).to_string() } else { self.value(1, 0) };
        let [a, b] = [(); 2].map(|()| self.value(ty, depth - 1));
        format!("({name})({})", form.replace('T', name).replace('S', &shift).replace('A', &a).replace('B', &b))
    }
}
