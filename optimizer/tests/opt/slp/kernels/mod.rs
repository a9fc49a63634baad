//! Seeded random functions with like statements side by side, for the vectorizer. The benchmark shares them.
//!
//! A kernel is `void (ptr %p, ptr %q, ptr %r, i32 %i, i1 %c)`. `%p`, `%q` and `@g` are arrays of its first type, and the
//! first two overlap; `%r` is one of its second type. Its whole result is what it leaves in them.

mod expressions;
mod scalars;

use std::fmt::Write;

use fastrand::Rng;

use self::scalars::{FLOATS, INTEGERS, OTHERS, Scalar, scalar};

/// The elements of each array. A kernel stays within the first 56 from its pointers, and `%i` is 0 or 4.
pub const ELEMENTS: usize = 64;
/// By run, how many elements `%q` is ahead of `%p`.
pub const OVERLAPS: [usize; 3] = [0, 1, 6];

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
        let lane = if array.1.is_multiple_of(2) { ELEMENTS } else { lane };
        self.pending.push((lane, format!("store {ty} {value}, {access}")));
    }
}
