//! Seeded random functions with similar statements side by side, for the vectorizer. The benchmark uses them too.
//!
//! A kernel is `void (ptr %p, ptr %q, ptr %r, i32 %i, i1 %c)`. `%p`, `%q` and `@g` are arrays of the kernel's first
//! type, and `%p` and `%q` overlap. `%r` is an array of its second type. A kernel's only result is what it leaves in
//! these arrays.

mod expressions;
mod scalars;
mod writer;

use std::fmt::Write;

use fastrand::Rng;

use self::scalars::{FLOATS, INTEGERS, OTHERS, Scalar, scalar};
pub use self::writer::ELEMENTS;
use self::writer::{Bundle, KernelWriter};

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

impl Kernel {
    pub fn new(seed: u64, swap_seed: u64, allows_poison: bool) -> Self {
        let mut rng = Rng::with_seed(seed);
        let all = [&INTEGERS[..], &INTEGERS, &FLOATS, &FLOATS, &OTHERS].concat();
        let first = all[seed as usize % all.len()];
        let types = [first, if rng.bool() { first } else { all[rng.usize(..all.len())] }];
        let has_tags = rng.bool();
        let apart = if rng.u8(..4) > 0 { "noalias " } else { "" };
        let text = format!(
            "define void @kernel.{seed}(ptr %p, ptr %q, ptr {apart}%r, i32 %i, i1 %c) noinline {{\nentry:\n  %wide = sext i32 %i to i64\n"
        );
        let mut writer = KernelWriter {
            rng,
            swaps: Rng::with_seed(swap_seed),
            allows_poison,
            types,
            has_tags,
            text,
            pending: Vec::new(),
            earlier: Vec::new(),
            fresh: Vec::new(),
            block: "entry".into(),
            next: 0,
        };
        (0..writer.rng.usize(1..5)).for_each(|_| writer.statement());
        Self { types, text: writer.text + "  ret void\n}\n" }
    }
}

impl KernelWriter {
    fn statement(&mut self) {
        let ty = self.types[self.rng.usize(..2)];
        let lanes = self.pick(&[2, 2, 3, 4, 4, 4, 4, 5, 6, 7, 8, 8, 8, 9, 16]);
        let values = match self.rng.u8(..8) {
            0 => self.diamond(ty, lanes),
            1 => self.accumulate(ty, lanes),
            2 | 3 if ty.is_int() && ty.bits <= 32 => self.widened(ty, lanes),
            4 if (ty.is_int() || ty.is_float()) && lanes.is_multiple_of(4) && self.rng.bool() => {
                self.butterflies(ty, lanes)
            }
            _ => self.bundle(ty, lanes, 3),
        };
        match self.rng.u8(..8) {
            0 | 1 if ty.is_int() || ty.is_float() => self.reduce(ty, values),
            2 if ty.bits != 24 => self.insert(ty, &values),
            _ => {
                let array = self.array(ty);
                let start = self.rng.usize(..16);
                values
                    .iter()
                    .enumerate()
                    .for_each(|(lane, value)| self.store(lane, ty.name, value, array, start + lane));
            }
        }
        // One lane may get a user outside the tree.
        if let Some((ty, bundle)) =
            self.fresh.get(self.rng.usize(..12)).cloned().filter(|(ty, _)| self.types.contains(ty))
        {
            let lane = self.rng.usize(..bundle.len());
            let array = self.array(ty);
            let at = self.rng.usize(..48);
            self.store(lane, ty.name, &bundle[lane], array, at);
        }
        self.flush();
    }

    fn diamond(&mut self, ty: Scalar, lanes: usize) -> Bundle {
        let before = self.bundle(ty, lanes, 2);
        let side = self.name("side");
        let join = self.name("join");
        let from = self.start_block(&format!("br i1 %c, label %{side}, label %{join}"), &side);
        let in_reach = self.earlier.len();
        let other = self.bundle(ty, lanes, 2);
        self.start_block(&format!("br label %{join}"), &join);
        self.earlier.truncate(in_reach);
        let phi = |(a, b)| {
            let name = self.name("%v");
            writeln!(self.text, "  {name} = phi {} [ {a}, %{from} ], [ {b}, %{side} ]", ty.name).unwrap();
            name
        };
        before.iter().zip(&other).map(phi).collect()
    }

    /// Writes a loop of three iterations in which each lane carries a value. Sometimes the value comes from the next
    /// lane.
    fn accumulate(&mut self, ty: Scalar, lanes: usize) -> Bundle {
        let initial = self.bundle(ty, lanes, 0);
        let body = self.name("loop");
        let after = self.name("after");
        let from = self.start_block(&format!("br label %{body}"), &body);
        let (top, phis): (usize, Bundle) = (self.text.len(), (0..lanes).map(|_| self.name("%v")).collect());
        let term = self.bundle(ty, lanes, 2);
        let next = self.operation(ty, &phis, &term);
        let turn = usize::from(self.one_in(4));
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
            element = scalar("i1", 1);
            operation = self.pick(&["and", "or", "both", "either"]);
            values = self.compare(ty, values.len(), 1);
        }
        while values.len() > 1 {
            let a = values.remove(0);
            let b = values.remove(0);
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
        let array = self.array(ty);
        let at = self.rng.usize(..48);
        self.store(ELEMENTS, ty.name, &values[0], array, at);
    }

    fn insert(&mut self, ty: Scalar, values: &[String]) {
        let vector_type = format!("<{} x {}>", values.len(), ty.name);
        let array = self.array(ty);
        let skipped = if self.one_in(3) { Some(self.rng.usize(..values.len())) } else { None };
        let mut vector = if skipped.is_some() { self.load(ELEMENTS, &vector_type, array, 3) } else { "poison".into() };
        for (lane, value) in values.iter().enumerate().filter(|&(lane, _)| Some(lane) != skipped) {
            vector =
                self.define(ELEMENTS, format!("insertelement {vector_type} {vector}, {} {value}, i32 {lane}", ty.name));
        }
        self.store(ELEMENTS, &vector_type, &vector, array, 20);
    }
}
