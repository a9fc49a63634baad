//! Turns a recipe into nodes.

use smallvec::SmallVec;

use super::form::Form;
use super::lane::{Lane, Lanes, Mask, UNUSED, distinct, variant};
use super::prices::Prices;
use super::recipe::{Part, Recipe};
use super::tree::{Builder, Kind, Operand, Tree, Way};
use crate::ir::{Attributes, Function, Opcode, Type};
use crate::target::Variant;

/// The lanes that are in a set, with [`Lane::Any`] for the others.
fn only(lanes: &[Lane], set: u64) -> Lanes {
    lanes.iter().enumerate().map(|(index, &lane)| if set & 1 << index == 0 { Lane::Any } else { lane }).collect()
}

fn mask_of(set: u64, width: usize) -> Mask {
    (0..width).map(|index| if set & 1 << index == 0 { UNUSED } else { index as i8 }).collect()
}

impl Tree {
    /// The cost of the vector instruction alone.
    pub fn operation_cost(
        &self,
        function: &Function,
        prices: &Prices,
        form: &Form,
        operands: &[Operand],
        width: usize,
    ) -> i32 {
        let last = match (operands[0], operands[operands.len() - 1]) {
            (Operand::Scalar(..), _) if form.opcode == Opcode::Select => Variant::Uniform,
            (_, Operand::Vector(last)) if form.opcode != Opcode::Select => {
                variant(function, &self.nodes[last].lanes, prices.bits(self.nodes[last].ty))
            }
            _ => Variant::Plain,
        };
        let is_load = |node| matches!(self.nodes[node].kind, Kind::Load) && !self.nodes[node].is_cut;
        prices.form(form, last, matches!(operands[0], Operand::Vector(first) if is_load(first)), width)
    }
}

impl Builder<'_, '_, '_> {
    pub fn operation(&mut self, ty: Type, lanes: &[Lane], mut recipe: Recipe) -> Way {
        let (form, width) = (recipe.parts[0].form, lanes.len());
        if self.facts.prices.element(form.input).is_none() {
            return (Kind::Gather(Vec::new()), super::prices::PROHIBITIVE);
        }
        self.line_up(&mut recipe.rows);
        let operands = self.operands(&form, &recipe);
        let mut estimate = 0;
        for (index, operand) in operands.iter().enumerate() {
            let Operand::Vector(node) = *operand else { continue };
            let is_repeat =
                operands[..index].iter().any(|other| matches!(*other, Operand::Vector(other) if other == node));
            estimate += if is_repeat { 0 } else { self.estimate(node) };
        }
        for part in &recipe.parts {
            estimate += self.tree.operation_cost(self.function, &self.facts.prices, &part.form, &operands, width);
            estimate -= self.scalar_cost(&only(lanes, part.members));
        }
        let inexact = if ty.is_float() { self.inexact_copies(lanes, recipe.copied) } else { 0 };
        let node = |part: Part| Kind::Operation { part, operands: operands.clone() };
        if let ([part], 0) = (&recipe.parts[..], inexact) {
            return (node(*part), estimate);
        }
        let mut sources = Vec::new();
        for &part in &recipe.parts {
            let set = part.members | recipe.copied & !inexact;
            sources.push((self.add(ty, only(lanes, set), (node(part), 0)), mask_of(set, width)));
        }
        for operand in operands.iter().filter(|_| inexact != 0) {
            let Operand::Vector(operand) = *operand else { continue };
            let holds =
                |&index: &usize| inexact & 1 << index != 0 && self.tree.nodes[operand].lanes[index] == lanes[index];
            sources.push((operand, mask_of((0..width).filter(holds).fold(0, |set, index| set | 1 << index), width)));
        }
        let (kind, blend) = self.gather(ty, lanes, sources);
        (kind, estimate + blend)
    }

    /// Arithmetic may change a NaN's bits and flush a subnormal. That only goes unseen in a result of arithmetic, so
    /// other copied floats are blended in from the operand. So are all where subnormals are flushed, since one that is
    /// left in a result may still be read as zero.
    fn inexact_copies(&self, lanes: &[Lane], copied: u64) -> u64 {
        use Opcode::*;
        if self.facts.module.globals[self.function.global].attributes.contains(Attributes::FLUSHES_SUBNORMALS) {
            return copied;
        }
        let is_computed = |lane: Lane| {
            let opcode = lane.inst(self.function).map(|inst| self.function[inst].opcode);
            matches!(opcode, Some(FAdd | FSub | FMul | FDiv | SiToFp | UiToFp))
        };
        (0..lanes.len()).filter(|&index| !is_computed(lanes[index])).fold(0, |set, index| set | 1 << index) & copied
    }

    fn operands(&mut self, form: &Form, recipe: &Recipe) -> SmallVec<[Operand; 3]> {
        let count = recipe.rows.iter().flatten().next().map_or(0, |(row, _)| row.operands.len());
        let column = |index: usize| -> Lanes {
            let unread = if index == 1 && form.can_trap() { Lane::Int(1) } else { Lane::Any };
            recipe.rows.iter().map(|row| row.as_ref().map_or(unread, |(row, _)| row.operands[index])).collect()
        };
        let columns: SmallVec<[Lanes; 3]> = (0..count).map(column).collect();
        if let [first, second] = &columns[..]
            && form.operand_type(0) == form.operand_type(1)
        {
            self.pack_union(form.input, first, second);
        }
        let operand = |(index, lanes): (usize, Lanes)| {
            let first = *lanes.iter().find(|&&lane| lane != Lane::Any).unwrap_or(&Lane::Any);
            let is_uniform = lanes.iter().all(|&lane| lane == first || lane == Lane::Any);
            if form.intrinsic.is_some_and(|intrinsic| index == intrinsic.arity) {
                // Without the flag, nothing is poison.
                Operand::Scalar(Type::BOOL, if is_uniform { first } else { Lane::Int(0) })
            } else if index == 0 && is_uniform && matches!(form.opcode, Opcode::Select | Opcode::GetElementPtr) {
                Operand::Scalar(form.operand_type(0), first)
            } else {
                Operand::Vector(self.pack(form.operand_type(index), lanes))
            }
        };
        columns.into_iter().enumerate().map(operand).collect()
    }

    /// In a butterfly both operands repeat a few values. Packed together they fill one vector, of which each operand is
    /// then a shuffle.
    fn pack_union(&mut self, ty: Type, first: &[Lane], second: &[Lane]) {
        let function = self.function;
        let is_repetitive = |lanes: &[Lane]| (2..=lanes.len() / 2).contains(&distinct(lanes).len());
        if !is_repetitive(first) || !is_repetitive(second) {
            return;
        }
        let mut union = distinct(&[first, second].concat());
        let kind = |lane: &Lane| lane.inst(function).map(|inst| function[inst].opcode.max(Opcode::Sub));
        if union.len() == first.len() && union.iter().all(|lane| kind(lane) == kind(&union[0])) {
            union.sort_by_key(|lane| lane.rank(function));
            self.pack(ty, union);
        }
    }
}
