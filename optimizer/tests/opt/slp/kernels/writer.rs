//! Collects the text of a kernel: its instructions, blocks, loads and stores.

use std::fmt::Write;

use fastrand::Rng;

use super::scalars::Scalar;

/// The number of elements in each array. A kernel stays within 56 elements of its pointers, and `%i` is 0 or 4.
pub const ELEMENTS: usize = 64;

pub type Bundle = Vec<String>;

#[derive(Clone, Copy)]
pub struct Array {
    name: &'static str,
    /// Selects one of several ways to compute the addresses.
    style: u8,
}

pub struct KernelWriter {
    pub rng: Rng,
    /// Decides which way round commutative operands are written, and nothing else.
    pub swaps: Rng,
    /// Whether instructions get flags that their operands may break.
    pub allows_poison: bool,
    pub types: [Scalar; 2],
    pub has_tags: bool,
    pub text: String,
    /// The instructions of the current group, each with its lane.
    pub pending: Vec<(usize, String)>,
    /// The bundles of earlier groups that are still available.
    pub earlier: Vec<(Scalar, Bundle)>,
    pub fresh: Vec<(Scalar, Bundle)>,
    pub block: String,
    pub next: usize,
}

impl KernelWriter {
    pub fn pick<T: Copy>(&mut self, choices: &[T]) -> T {
        choices[self.rng.usize(..choices.len())]
    }

    pub fn one_in(&mut self, count: u8) -> bool {
        self.rng.u8(..count) == 0
    }

    pub fn name(&mut self, stem: &str) -> String {
        self.next += 1;
        format!("{stem}{}", self.next)
    }

    pub fn define(&mut self, lane: usize, code: String) -> String {
        let name = self.name("%v");
        self.pending.push((lane, format!("{name} = {code}")));
        name
    }

    /// Writes the current group, either lane by lane as a compiler would, or level by level. Some groups get a call.
    pub fn flush(&mut self) {
        let mut lanes: Vec<usize> = (0..=ELEMENTS).collect();
        if self.one_in(4) {
            self.rng.shuffle(&mut lanes[..ELEMENTS]);
        }
        if !self.one_in(3) {
            self.pending.sort_by_key(|&(lane, _)| lanes[lane]);
        }
        let call = if self.one_in(4) { Some(self.rng.usize(..=self.pending.len())) } else { None };
        for (index, (_, line)) in std::mem::take(&mut self.pending).into_iter().enumerate() {
            if call == Some(index) {
                let pointer = self.pick(&["%p", "%q", "%r"]);
                writeln!(self.text, "  call void @touch(ptr {pointer})").unwrap();
            }
            writeln!(self.text, "  {line}").unwrap();
        }
        self.earlier.append(&mut self.fresh);
    }

    pub fn start_block(&mut self, terminator: &str, name: &str) -> String {
        self.flush();
        writeln!(self.text, "  {terminator}\n{name}:").unwrap();
        std::mem::replace(&mut self.block, name.into())
    }

    /// Picks an array of this type, and a style for writing its addresses.
    pub fn array(&mut self, ty: Scalar) -> Array {
        let is_second = ty == self.types[1] && (ty != self.types[0] || self.one_in(3));
        let name = if is_second { "%r" } else { self.pick(&["%p", "%p", "%q", "@g"]) };
        Array { name, style: self.rng.u8(..5) }
    }

    /// Returns the last part of a load or a store: its pointer, alignment and tag.
    pub fn access(&mut self, lane: usize, Array { name: array, style }: Array, index: usize) -> String {
        let ty = self.types[usize::from(array == "%r")];
        let element = format!("[{} x i8]", ty.bytes());
        let bytes = index * ty.bytes();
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

    pub fn load(&mut self, lane: usize, ty: &str, array: Array, index: usize) -> String {
        let access = self.access(lane, array, index);
        self.define(lane, format!("load {ty}, {access}"))
    }

    pub fn store(&mut self, lane: usize, ty: &str, value: &str, array: Array, index: usize) {
        let access = self.access(lane, array, index);
        // Sometimes all the stores come after all the other instructions.
        let lane = if array.style.is_multiple_of(2) { ELEMENTS } else { lane };
        self.pending.push((lane, format!("store {ty} {value}, {access}")));
    }
}
