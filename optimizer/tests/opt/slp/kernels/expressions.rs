//! The values of a kernel: the same expression in each lane, or nearly.

use super::scalars::{FLOATS, INTEGERS, Scalar, scalar};
use super::writer::{Bundle, ELEMENTS, KernelWriter};

impl KernelWriter {
    fn constants(&mut self, ty: Scalar, lanes: usize) -> Bundle {
        let same = ty.sample(&mut self.rng);
        let is_uniform = self.rng.bool();
        (0..lanes).map(|_| ty.spell(if is_uniform { same } else { ty.sample(&mut self.rng) })).collect()
    }

    fn leaves(&mut self, ty: Scalar, lanes: usize) -> Bundle {
        let mut order: Vec<usize> = (0..lanes).collect();
        match self.rng.u8(..14) {
            0 => order.reverse(),
            1 => self.rng.shuffle(&mut order),
            2 => order.fill(0),
            3 => order.iter_mut().for_each(|lane| *lane *= 2),
            4 => order.iter_mut().for_each(|lane| *lane /= 2),
            _ => {}
        }
        let earlier = self.earlier.iter().rfind(|(other, _)| *other == ty).cloned();
        if let Some((_, bundle)) = earlier
            && self.one_in(4)
        {
            return order.into_iter().map(|lane| bundle[lane % bundle.len()].clone()).collect();
        }
        if !self.types.contains(&ty) {
            let from = self.types.into_iter().find(|ty| ty.is_int());
            return if let Some(from) = from { self.converted(from, ty, lanes, 0) } else { self.constants(ty, lanes) };
        }
        let array = self.array(ty);
        let start = self.rng.usize(..16);
        order.into_iter().enumerate().map(|(lane, index)| self.load(lane, ty.name, array, start + index)).collect()
    }

    pub fn bundle(&mut self, ty: Scalar, lanes: usize, depth: u32) -> Bundle {
        let computes = ty.is_int() || ty.is_float();
        let bundle = match if depth == 0 { 0 } else { self.rng.u8(..16) } {
            0..3 => self.leaves(ty, lanes),
            3 => self.constants(ty, lanes),
            4 => {
                let compared = self.types.into_iter().find(|ty| ty.is_int() || ty.is_float()).unwrap_or(INTEGERS[2]);
                let conditions =
                    if self.one_in(4) { vec!["%c".into(); lanes] } else { self.compare(compared, lanes, depth - 1) };
                let [a, b] = [(); 2].map(|()| self.bundle(ty, lanes, depth - 1));
                let select = |lane: usize| {
                    format!("select i1 {}, {1} {2}, {1} {3}", conditions[lane], ty.name, a[lane], b[lane])
                };
                (0..lanes).map(|lane| self.define(lane, select(lane))).collect()
            }
            5 | 6 if computes => {
                let from = if ty.is_float() && self.rng.bool() { self.pick(&FLOATS) } else { self.pick(&INTEGERS) };
                self.converted(from, ty, lanes, depth - 1)
            }
            7 if computes && ty.bits != 24 => self.unary(ty, lanes, depth - 1),
            _ => {
                let a = self.bundle(ty, lanes, depth - 1);
                let b = if self.one_in(3) { self.constants(ty, lanes) } else { self.bundle(ty, lanes, depth - 1) };
                self.operation(ty, &a, &b)
            }
        };
        self.fresh.push((ty, bundle.clone()));
        bundle
    }

    /// Applies some layers of Hadamard's transform. `lanes` must be a power of two.
    pub fn butterflies(&mut self, ty: Scalar, lanes: usize) -> Bundle {
        let [add, sub] = if ty.is_float() { ["fadd", "fsub"] } else { ["add", "sub"] };
        let mut values = self.bundle(ty, lanes, 1);
        for _ in 0..self.rng.u8(1..4) {
            let distance = 1 << self.rng.u32(..lanes.ilog2());
            let mut results = values.clone();
            for low in (0..lanes).filter(|lane| lane & distance == 0) {
                let high = low + distance;
                results[low] = self.apply(ELEMENTS, add, ty, &values[low], &values[high]);
                results[high] = self.apply(ELEMENTS, sub, ty, &values[low], &values[high]);
            }
            values = results;
            self.flush();
            self.fresh.push((ty, values.clone()));
        }
        // One result of the last layer may be unused.
        if self.one_in(3) {
            values[0] = self.bundle(ty, 1, 1).remove(0);
        }
        values
    }

    /// Computes in a wider type and truncates the result, as C does with bytes.
    pub fn widened(&mut self, ty: Scalar, lanes: usize) -> Bundle {
        let wide = if ty.bits < 32 { scalar("i32", 32) } else { scalar("i64", 64) };
        let values = self.wide_expression(ty, wide, lanes, 3);
        let truncate = |(lane, value)| self.define(lane, format!("trunc {} {value} to {}", wide.name, ty.name));
        values.into_iter().enumerate().map(truncate).collect()
    }

    /// The constants lie near the bounds of the narrow types.
    fn wide_expression(&mut self, narrow: Scalar, wide: Scalar, lanes: usize, depth: u32) -> Bundle {
        if depth == 0 || self.one_in(6) {
            let from = self.types.into_iter().find(|ty| ty.is_int() && ty.bits < narrow.bits).unwrap_or(narrow);
            return self.converted(from, wide, lanes, 0);
        }
        let operation =
            self.pick(&["add", "sub", "mul", "and", "or", "xor", "shl", "lshr", "ashr", "smax", "umin", "select"]);
        let a = self.wide_expression(narrow, wide, lanes, depth - 1);
        let b = if operation.contains("sh") {
            vec![self.pick(&["1", "2", "7", "8", "15", "16"]).to_owned(); lanes]
        } else if self.rng.bool() {
            vec![
                self.pick(&["-129", "-1", "3", "127", "128", "255", "256", "32767", "32768", "65535"]).to_owned();
                lanes
            ]
        } else {
            self.wide_expression(narrow, wide, lanes, depth - 1)
        };
        let comparison = self.pick(&["icmp slt", "icmp ule", "icmp eq"]);
        let compute = |lane: usize| {
            if operation != "select" {
                return self.apply(lane, operation, wide, &a[lane], &b[lane]);
            }
            let condition = self.apply(lane, comparison, wide, &a[lane], &b[lane]);
            self.define(lane, format!("select i1 {condition}, {0} {1}, {0} {2}", wide.name, b[lane], a[lane]))
        };
        (0..lanes).map(compute).collect()
    }

    pub fn converted(&mut self, from: Scalar, to: Scalar, lanes: usize, depth: u32) -> Bundle {
        let values = self.bundle(from, lanes, depth);
        let opcodes = match (from.is_float(), to.is_float(), from.bits.cmp(&to.bits)) {
            (false, true, _) => ["sitofp", "uitofp"],
            (_, _, std::cmp::Ordering::Equal) => return values,
            (true, _, order) => [if order.is_lt() { "fpext" } else { "fptrunc" }; 2],
            (false, _, order) if order.is_lt() => ["sext", "zext"],
            (false, ..) => ["trunc"; 2],
        };
        let usual = self.pick(&opcodes);
        let is_mixed = self.one_in(6);
        let cast = |(lane, value): (usize, String)| {
            let opcode = if is_mixed { self.pick(&opcodes) } else { usual };
            let flags = self.flags(opcode);
            self.define(lane, format!("{opcode}{flags} {} {value} to {}", from.name, to.name))
        };
        values.into_iter().enumerate().map(cast).collect()
    }

    pub fn compare(&mut self, ty: Scalar, lanes: usize, depth: u32) -> Bundle {
        let [a, b] = [(); 2].map(|()| self.bundle(ty, lanes, depth));
        let pairs: &[_] = if ty.is_float() {
            &[["fcmp oeq"; 2], ["fcmp une"; 2], ["fcmp olt", "fcmp ogt"], ["fcmp ule", "fcmp uge"]]
        } else {
            &[["icmp eq"; 2], ["icmp ne"; 2], ["icmp slt", "icmp sgt"], ["icmp ule", "icmp uge"]]
        };
        let usual = self.pick(pairs);
        let compare = |lane: usize| {
            let pair = if self.one_in(12) { self.pick(pairs) } else { usual };
            if self.one_in(5) {
                self.apply(lane, pair[1], ty, &b[lane], &a[lane])
            } else {
                self.apply(lane, pair[0], ty, &a[lane], &b[lane])
            }
        };
        (0..lanes).map(compare).collect()
    }

    fn unary(&mut self, ty: Scalar, lanes: usize, depth: u32) -> Bundle {
        let name = if ty.is_float() {
            self.pick(&["fneg", "fabs", "sqrt", "floor"])
        } else {
            self.pick(&["abs", "ctlz", "cttz", "ctpop", "fshl"])
        };
        let t = ty.name;
        let values = self.bundle(ty, lanes, depth);
        let unary = |(lane, value): (usize, String)| {
            let rest = match name {
                "fneg" => return self.define(lane, format!("fneg {t} {value}")),
                "abs" | "ctlz" | "cttz" => format!(", i1 {}", self.rng.bool() && self.allows_poison),
                "fshl" => format!(", {t} {value}, {t} 5"),
                _ => String::new(),
            };
            self.define(lane, format!("call {t} @llvm.{name}.{}({t} {value}{rest})", ty.suffix()))
        };
        values.into_iter().enumerate().map(unary).collect()
    }

    /// Applies one operation to most lanes. Some lanes may get a related operation, or none.
    pub fn operation(&mut self, ty: Scalar, a: &[String], b: &[String]) -> Bundle {
        let siblings = match ty.name {
            "ptr" => ["step"; 2],
            "half" => return a.to_vec(),
            _ if ty.is_float() => {
                self.pick(&[["fadd", "fsub"], ["fsub", "fadd"], ["fmul", "fdiv"], ["fmul", "fadd"], ["maximum"; 2]])
            }
            _ => self.pick(&[
                ["add", "sub"],
                ["add", "sub"],
                ["sub", "add"],
                ["add", "or"],
                ["mul", "shl"],
                ["shl", "mul"],
                ["udiv", "lshr"],
                ["lshr", "udiv"],
                ["and", "or"],
                ["xor", "add"],
                ["ashr", "sdiv"],
                ["urem", "srem"],
                ["add", "udiv"],
                ["smax", "umin"],
                ["uadd.sat"; 2],
            ]),
        };
        let style = self.rng.u8(..8);
        let operate = |lane: usize| match style {
            0 => self.apply(lane, siblings[lane % 2], ty, &a[lane], &b[lane]),
            1 | 2 if self.one_in(3) => self.apply(lane, siblings[1], ty, &a[lane], &b[lane]),
            2 | 3 if self.one_in(4) => a[lane].clone(),
            _ => self.apply(lane, siblings[0], ty, &a[lane], &b[lane]),
        };
        (0..a.len()).map(operate).collect()
    }

    fn flags(&mut self, opcode: &str) -> &'static str {
        let flags = match opcode {
            "add" | "sub" | "mul" | "shl" | "trunc" => self.pick(&[" nsw", " nsw", " nuw", " nuw nsw"]),
            "udiv" | "sdiv" | "lshr" | "ashr" => " exact",
            "or" => " disjoint",
            "zext" | "uitofp" => " nneg",
            "fadd" | "fsub" | "fmul" | "fdiv" => self.pick(&[" nnan", " ninf", " nnan ninf"]),
            _ => "",
        };
        if self.allows_poison && !self.one_in(4) { flags } else { "" }
    }

    /// Returns a second operand for which a shift or a division is defined.
    fn safe_operand(&mut self, lane: usize, operation: &str, ty: Scalar, b: &str) -> String {
        let limit = 1_i64 << ty.bits.ilog2();
        match (operation, b.parse::<i64>()) {
            ("shl" | "lshr" | "ashr", Ok(amount)) if amount == -1 && self.allows_poison => ty.bits.to_string(),
            ("shl" | "lshr" | "ashr", Ok(amount)) => amount.rem_euclid(limit).to_string(),
            ("shl" | "lshr" | "ashr", _) => self.apply(lane, "and", ty, b, &(limit - 1).to_string()),
            ("udiv" | "urem" | "sdiv" | "srem", Ok(0 | -1)) => "3".into(),
            ("udiv" | "urem" | "sdiv" | "srem", Err(_)) if self.allows_poison => self.pick(&["2", "5", "16"]).into(),
            ("udiv" | "urem" | "sdiv" | "srem", Err(_)) => {
                let small = self.apply(lane, "and", ty, b, "126");
                self.apply(lane, "xor", ty, &small, "1")
            }
            _ => b.into(),
        }
    }

    pub fn apply(&mut self, lane: usize, operation: &str, ty: Scalar, a: &str, b: &str) -> String {
        const COMMUTATIVE: [&str; 16] = [
            "add",
            "mul",
            "and",
            "or",
            "xor",
            "fadd",
            "fadd reassoc",
            "fmul",
            "smax",
            "umin",
            "uadd.sat",
            "maximum",
            "icmp eq",
            "icmp ne",
            "fcmp oeq",
            "fcmp une",
        ];
        let t = ty.name;
        let flags = self.flags(operation);
        let b = &self.safe_operand(lane, operation, ty, b)[..];
        let (a, b) = if COMMUTATIVE.contains(&operation) && self.swaps.bool() { (b, a) } else { (a, b) };
        let code = match operation {
            "step" => format!("getelementptr i32, ptr {a}, i64 {}", self.rng.i8(..)),
            "smax" | "umin" | "uadd.sat" | "maximum" => {
                format!("call {t} @llvm.{operation}.{}({t} {a}, {t} {b})", ty.suffix())
            }
            _ => format!("{operation}{flags} {t} {a}, {b}"),
        };
        self.define(lane, code)
    }
}
