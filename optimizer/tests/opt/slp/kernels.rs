//! Seeded random functions with like statements side by side, for the vectorizer. The benchmark shares this file.
//!
//! A kernel is `void (ptr %p, ptr %q, ptr %r, i32 %i, i1 %c)`. `%p`, `%q` and `@g` are arrays of its first type, and the
//! first two overlap; `%r` is one of its second type. Its whole result is what it leaves in them.

use std::fmt::Write;

use fastrand::Rng;

/// The elements of each array. A kernel stays within the first 56 from its pointers, and `%i` is 0 or 4.
pub const ELEMENTS: usize = 64;
/// By run, how many elements `%q` is ahead of `%p`.
pub const OVERLAPS: [usize; 3] = [0, 1, 6];

#[derive(Clone, Copy, PartialEq, Debug)]
pub struct Scalar {
    pub name: &'static str,
    pub bits: u32,
}

const fn scalar(name: &'static str, bits: u32) -> Scalar {
    Scalar { name, bits }
}

const INTEGERS: [Scalar; 4] = [scalar("i8", 8), scalar("i16", 16), scalar("i32", 32), scalar("i64", 64)];
const FLOATS: [Scalar; 2] = [scalar("float", 32), scalar("double", 64)];
const OTHERS: [Scalar; 3] = [scalar("ptr", 64), scalar("i24", 24), scalar("half", 16)];

impl Scalar {
    pub fn bytes(self) -> usize {
        self.bits as usize / 8
    }

    fn is_int(self) -> bool {
        self.name.starts_with('i')
    }

    fn is_float(self) -> bool {
        FLOATS.contains(&self)
    }

    fn align(self) -> usize {
        if self.bits == 24 { 1 } else { self.bytes() }
    }

    fn suffix(self) -> String {
        format!("{}{}", if self.is_float() { 'f' } else { 'i' }, self.bits)
    }

    /// An edge value or a small one, as bits.
    pub fn sample(self, rng: &mut Rng) -> u64 {
        if self.is_float() {
            let edges = [
                0.0,
                -0.0,
                1.0,
                -1.0,
                0.5,
                f64::INFINITY,
                f64::NEG_INFINITY,
                f64::NAN,
                2_f64.powi(100),
                2_f64.powi(-140),
            ];
            let value = if rng.u8(..5) == 0 { edges[rng.usize(..edges.len())] } else { f64::from(rng.i8(..)) / 4.0 };
            return if self.bits == 32 { (value as f32).to_bits().into() } else { value.to_bits() };
        }
        let least = 1_u64 << (self.bits - 1);
        let choices =
            [0, 1, u64::MAX, least, least - 1, 1 << rng.u32(..self.bits), rng.u64(..), rng.u64(..9), rng.u64(..100)];
        choices[rng.usize(..choices.len())] & (u64::MAX >> (64 - self.bits))
    }

    fn spell(self, bits: u64) -> String {
        match self.name {
            "ptr" => "null".into(),
            "half" => format!("0xH{bits:04X}"),
            "float" => format!("0x{:016X}", f64::from(f32::from_bits(bits as u32)).to_bits()),
            "double" => format!("0x{bits:016X}"),
            _ => ((bits as i64) << (64 - self.bits) >> (64 - self.bits)).to_string(),
        }
    }
}

pub struct Kernel {
    pub types: [Scalar; 2],
    /// The definition of `@kernel.SEED`.
    pub text: String,
}

/// What every module of kernels needs.
pub const PRELUDE: &str = "@g = global [512 x i8] zeroinitializer, align 8
!0 = !{!\"root\"}\n!1 = !{!\"first\", !0, i64 0}\n!2 = !{!\"second\", !0, i64 0}\n!3 = !{!1, !1, i64 0}\n!4 = !{!2, !2, i64 0}
define void @touch(ptr %at) noinline {
  %old = load i8, ptr %at, align 1
  %new = lshr i8 %old, 1
  store i8 %new, ptr %at, align 1
  ret void
}\n";

type Bundle = Vec<String>;

struct Writer {
    rng: Rng,
    /// Decides which way round commutative operands are written, and nothing else.
    swaps: Rng,
    /// Whether instructions get flags that their operands may break.
    allows_poison: bool,
    types: [Scalar; 2],
    has_tags: bool,
    text: String,
    /// The instructions of the group under way, each with its lane.
    pending: Vec<(usize, String)>,
    /// The bundles of earlier groups that are still in reach.
    earlier: Vec<(Scalar, Bundle)>,
    fresh: Vec<(Scalar, Bundle)>,
    block: String,
    next: usize,
}

impl Kernel {
    pub fn new(seed: u64, swap_seed: u64, allows_poison: bool) -> Self {
        let mut rng = Rng::with_seed(seed);
        let all = [&INTEGERS[..], &INTEGERS, &FLOATS, &FLOATS, &OTHERS].concat();
        let first = all[seed as usize % all.len()];
        let types = [first, if rng.bool() { first } else { all[rng.usize(..all.len())] }];
        let (has_tags, apart) = (rng.bool(), if rng.u8(..4) > 0 { "noalias " } else { "" });
        let text = format!(
            "define void @kernel.{seed}(ptr %p, ptr %q, ptr {apart}%r, i32 %i, i1 %c) noinline {{\nentry:\n  %wide = sext i32 %i to i64\n"
        );
        let (swaps, (pending, earlier, fresh), block) = (Rng::with_seed(swap_seed), Default::default(), "entry".into());
        let mut writer =
            Writer { rng, swaps, allows_poison, types, has_tags, text, pending, earlier, fresh, block, next: 0 };
        (0..writer.rng.usize(1..5)).for_each(|_| writer.statement());
        Self { types, text: writer.text + "  ret void\n}\n" }
    }
}

impl Writer {
    fn pick<T: Copy>(&mut self, choices: &[T]) -> T {
        choices[self.rng.usize(..choices.len())]
    }

    fn one_in(&mut self, count: u8) -> bool {
        self.rng.u8(..count) == 0
    }

    fn name(&mut self, stem: &str) -> String {
        self.next += 1;
        format!("{stem}{}", self.next)
    }

    fn define(&mut self, lane: usize, code: String) -> String {
        let name = self.name("%v");
        self.pending.push((lane, format!("{name} = {code}")));
        name
    }

    /// Writes the group under way: lane by lane as a compiler would, or level by level, with a call here and there.
    fn flush(&mut self) {
        let mut lanes: Vec<usize> = (0..=ELEMENTS).collect();
        if self.one_in(4) {
            self.rng.shuffle(&mut lanes[..ELEMENTS]);
        }
        if !self.one_in(3) {
            self.pending.sort_by_key(|&(lane, _)| lanes[lane]);
        }
        let call = self.one_in(4).then(|| self.rng.usize(..=self.pending.len()));
        for (index, (_, line)) in std::mem::take(&mut self.pending).into_iter().enumerate() {
            if call == Some(index) {
                let pointer = self.pick(&["%p", "%q", "%r"]);
                writeln!(self.text, "  call void @touch(ptr {pointer})").unwrap();
            }
            writeln!(self.text, "  {line}").unwrap();
        }
        self.earlier.append(&mut self.fresh);
    }

    fn start_block(&mut self, terminator: &str, name: &str) -> String {
        self.flush();
        writeln!(self.text, "  {terminator}\n{name}:").unwrap();
        std::mem::replace(&mut self.block, name.into())
    }

    fn statement(&mut self) {
        let (ty, lanes) = (self.types[self.rng.usize(..2)], self.pick(&[2, 2, 3, 4, 4, 4, 4, 5, 6, 7, 8, 8, 8, 9, 16]));
        let values = match self.rng.u8(..8) {
            0 => self.diamond(ty, lanes),
            1 => self.accumulate(ty, lanes),
            _ => self.bundle(ty, lanes, 3),
        };
        match self.rng.u8(..8) {
            0 | 1 if ty.is_int() || ty.is_float() => self.reduce(ty, values),
            2 if ty.bits != 24 => self.insert(ty, &values),
            _ => {
                let (array, start) = (self.array(ty), self.rng.usize(..16));
                values
                    .iter()
                    .enumerate()
                    .for_each(|(lane, value)| self.store(lane, ty.name, value, array, start + lane));
            }
        }
        // An outside user of one lane.
        if let Some((ty, bundle)) =
            self.fresh.get(self.rng.usize(..12)).cloned().filter(|(ty, _)| self.types.contains(ty))
        {
            let (lane, array, at) = (self.rng.usize(..bundle.len()), self.array(ty), self.rng.usize(..48));
            self.store(lane, ty.name, &bundle[lane], array, at);
        }
        self.flush();
    }

    fn diamond(&mut self, ty: Scalar, lanes: usize) -> Bundle {
        let (before, side, join) = (self.bundle(ty, lanes, 2), self.name("side"), self.name("join"));
        let from = self.start_block(&format!("br i1 %c, label %{side}, label %{join}"), &side);
        let (in_reach, other) = (self.earlier.len(), self.bundle(ty, lanes, 2));
        self.start_block(&format!("br label %{join}"), &join);
        self.earlier.truncate(in_reach);
        let phi = |(a, b)| {
            let name = self.name("%v");
            writeln!(self.text, "  {name} = phi {} [ {a}, %{from} ], [ {b}, %{side} ]", ty.name).unwrap();
            name
        };
        before.iter().zip(&other).map(phi).collect()
    }

    /// A loop of three rounds in which each lane carries a value, at times from its neighbour.
    fn accumulate(&mut self, ty: Scalar, lanes: usize) -> Bundle {
        let (initial, body, after) = (self.bundle(ty, lanes, 0), self.name("loop"), self.name("after"));
        let from = self.start_block(&format!("br label %{body}"), &body);
        let (top, phis): (usize, Bundle) = (self.text.len(), (0..lanes).map(|_| self.name("%v")).collect());
        let term = self.bundle(ty, lanes, 2);
        let (next, turn) = (self.operation(ty, &phis, &term), usize::from(self.one_in(4)));
        let mut head = format!("  %{body}.round = phi i8 [ 0, %{from} ], [ %{body}.next, %{body} ]\n");
        for lane in 0..lanes {
            let back = &next[(lane + turn) % lanes];
            writeln!(head, "  {} = phi {} [ {}, %{from} ], [ {back}, %{body} ]", phis[lane], ty.name, initial[lane])
                .unwrap();
        }
        self.text.insert_str(top, &head);
        let latch = format!(
            "%{body}.next = add i8 %{body}.round, 1\n  %{body}.more = icmp ult i8 %{body}.next, 3\n  \
             br i1 %{body}.more, label %{body}, label %{after}"
        );
        self.start_block(&latch, &after);
        next
    }

    fn reduce(&mut self, ty: Scalar, mut values: Bundle) {
        let mut operation = self.pick(&["add", "add", "add", "mul", "and", "or", "xor", "smax", "umin"]);
        if ty.is_float() {
            // Small whole numbers add up to the same in any order.
            operation = if self.one_in(4) { "fadd" } else { "fadd reassoc" };
            if operation != "fadd" {
                values = self.converted(INTEGERS[0], ty, values.len(), 1);
            }
        }
        let mut element = ty;
        if ty.is_int() && self.one_in(4) {
            (element, operation) = (scalar("i1", 1), self.pick(&["and", "or", "both", "either"]));
            values = self.compare(ty, values.len(), 1);
        }
        while values.len() > 1 {
            let (a, b) = (values.remove(0), values.remove(0));
            let joined = match operation {
                "both" => self.define(ELEMENTS, format!("select i1 {a}, i1 {b}, i1 false")),
                "either" => self.define(ELEMENTS, format!("select i1 {a}, i1 true, i1 {b}")),
                _ => self.apply(ELEMENTS, operation, element, &a, &b),
            };
            let place = if self.one_in(4) { values.len() } else { 0 };
            values.insert(place, joined);
        }
        if element != ty {
            values[0] = self.define(ELEMENTS, format!("zext i1 {} to {}", values[0], ty.name));
        }
        let (array, at) = (self.array(ty), self.rng.usize(..48));
        self.store(ELEMENTS, ty.name, &values[0], array, at);
    }

    fn insert(&mut self, ty: Scalar, values: &[String]) {
        let (vector_type, array) = (format!("<{} x {}>", values.len(), ty.name), self.array(ty));
        let skipped = self.one_in(3).then(|| self.rng.usize(..values.len()));
        let mut vector = if skipped.is_some() { self.load(ELEMENTS, &vector_type, array, 3) } else { "poison".into() };
        for (lane, value) in values.iter().enumerate().filter(|&(lane, _)| Some(lane) != skipped) {
            vector =
                self.define(ELEMENTS, format!("insertelement {vector_type} {vector}, {} {value}, i32 {lane}", ty.name));
        }
        self.store(ELEMENTS, &vector_type, &vector, array, 20);
    }

    /// An array of this type, and how its addresses are written.
    fn array(&mut self, ty: Scalar) -> (&'static str, u8) {
        let is_second = ty == self.types[1] && (ty != self.types[0] || self.one_in(3));
        (if is_second { "%r" } else { self.pick(&["%p", "%p", "%q", "@g"]) }, self.rng.u8(..5))
    }

    /// The end of a load or a store: its pointer, alignment and tag.
    fn access(&mut self, lane: usize, (array, style): (&str, u8), index: usize) -> String {
        let ty = self.types[usize::from(array == "%r")];
        let (element, bytes) = (format!("[{} x i8]", ty.bytes()), index * ty.bytes());
        let pointer = match style {
            0 => {
                let sum = self.define(lane, format!("add nsw i32 %i, {index}"));
                let wide = self.define(lane, format!("sext i32 {sum} to i64"));
                self.define(lane, format!("getelementptr inbounds {element}, ptr {array}, i64 {wide}"))
            }
            1 => {
                let row = self.define(lane, format!("getelementptr inbounds {element}, ptr {array}, i64 %wide"));
                self.define(lane, format!("getelementptr inbounds i8, ptr {row}, i64 {bytes}"))
            }
            _ if array == "@g" => format!("getelementptr inbounds (i8, ptr @g, i64 {bytes})"),
            _ => self.define(lane, format!("getelementptr inbounds i8, ptr {array}, i64 {bytes}")),
        };
        let tag = if self.has_tags { format!(", !tbaa !{}", if array == "%r" { 4 } else { 3 }) } else { String::new() };
        format!("ptr {pointer}, align {}{tag}", ty.align())
    }

    fn load(&mut self, lane: usize, ty: &str, array: (&str, u8), index: usize) -> String {
        let access = self.access(lane, array, index);
        self.define(lane, format!("load {ty}, {access}"))
    }

    fn store(&mut self, lane: usize, ty: &str, value: &str, array: (&str, u8), index: usize) {
        let access = self.access(lane, array, index);
        // At times all the stores come after all the rest.
        let lane = if array.1 % 2 == 0 { ELEMENTS } else { lane };
        self.pending.push((lane, format!("store {ty} {value}, {access}")));
    }

    fn constants(&mut self, ty: Scalar, lanes: usize) -> Bundle {
        let (same, is_uniform) = (ty.sample(&mut self.rng), self.rng.bool());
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
        if let Some((_, bundle)) = earlier.filter(|_| self.one_in(4)) {
            return order.into_iter().map(|lane| bundle[lane % bundle.len()].clone()).collect();
        }
        if !self.types.contains(&ty) {
            let from = self.types.into_iter().find(|ty| ty.is_int());
            return if let Some(from) = from { self.converted(from, ty, lanes, 0) } else { self.constants(ty, lanes) };
        }
        let (array, start) = (self.array(ty), self.rng.usize(..16));
        order.into_iter().enumerate().map(|(lane, index)| self.load(lane, ty.name, array, start + index)).collect()
    }

    fn bundle(&mut self, ty: Scalar, lanes: usize, depth: u32) -> Bundle {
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

    fn converted(&mut self, from: Scalar, to: Scalar, lanes: usize, depth: u32) -> Bundle {
        let values = self.bundle(from, lanes, depth);
        let opcodes = match (from.is_float(), to.is_float(), from.bits.cmp(&to.bits)) {
            (false, true, _) => ["sitofp", "uitofp"],
            (_, _, std::cmp::Ordering::Equal) => return values,
            (true, _, order) => [if order.is_lt() { "fpext" } else { "fptrunc" }; 2],
            (false, _, order) if order.is_lt() => ["sext", "zext"],
            (false, ..) => ["trunc"; 2],
        };
        let (usual, is_mixed) = (self.pick(&opcodes), self.one_in(6));
        let cast = |(lane, value): (usize, String)| {
            let opcode = if is_mixed { self.pick(&opcodes) } else { usual };
            let flags = self.flags(opcode);
            self.define(lane, format!("{opcode}{flags} {} {value} to {}", from.name, to.name))
        };
        values.into_iter().enumerate().map(cast).collect()
    }

    fn compare(&mut self, ty: Scalar, lanes: usize, depth: u32) -> Bundle {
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
        let (t, values) = (ty.name, self.bundle(ty, lanes, depth));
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

    /// Mostly one operation. Some lanes may have its sibling, or none.
    fn operation(&mut self, ty: Scalar, a: &[String], b: &[String]) -> Bundle {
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

    /// A second operand with which a shift or a division is defined.
    fn tamed(&mut self, lane: usize, operation: &str, ty: Scalar, b: &str) -> String {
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

    fn apply(&mut self, lane: usize, operation: &str, ty: Scalar, a: &str, b: &str) -> String {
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
        let (t, flags, b) = (ty.name, self.flags(operation), &self.tamed(lane, operation, ty, b)[..]);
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
