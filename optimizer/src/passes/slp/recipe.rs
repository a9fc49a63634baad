//! The ways in which a bundle can be one vector operation, or two that alternate.

use smallvec::SmallVec;

use super::form::{Form, Row};
use super::lane::Lane;
use super::tree::Builder;
use crate::ir::{Block, Flags, Inst, Opcode, Type};

/// A bundle of more forms than this is not worth the search.
const MAX_FORMS: usize = 3;

#[derive(Clone, Copy)]
pub(super) struct Part {
    pub form: Form,
    pub flags: Flags,
    /// The lanes whose instructions it stands for.
    pub members: u64,
    /// How many of them have another opcode.
    pub interchanged: u32,
}

pub(super) struct Recipe {
    pub parts: SmallVec<[Part; 2]>,
    /// By lane, its operands and whether the first two may be swapped. `None` for a lane that nothing reads.
    pub rows: Vec<Option<(Row, bool)>>,
    /// The lanes that pass through with the operation's identity.
    pub copied: u64,
}

/// A lane's instruction, if it can be replaced.
type Member = Option<(Inst, Form)>;

impl Builder<'_, '_, '_> {
    pub fn recipes(&mut self, ty: Type, lanes: &[Lane]) -> Vec<Recipe> {
        let (function, module) = (self.function, self.facts.module);
        let member = |lane: &Lane| lane.inst(function).and_then(|inst| Some((inst, Form::of(function, module, inst)?)));
        let mut members: SmallVec<[Member; 8]> = lanes.iter().map(member).collect();
        // A lane that feeds another cannot be computed at the same time.
        for index in 0..members.len() {
            let Some((inst, _)) = members[index] else { continue };
            for operand in function.operands(inst) {
                let feeders = lanes.iter().enumerate().filter(|(_, lane)| **lane == Lane::Value(operand));
                feeders.for_each(|(feeder, _)| members[feeder] = None);
            }
        }
        let mut forms: SmallVec<[(Form, Block); 4]> = SmallVec::new();
        for &(inst, form) in members.iter().flatten() {
            if !forms.contains(&(form, function.block_of(inst))) {
                forms.push((form, function.block_of(inst)));
            }
        }
        if forms.len() > MAX_FORMS + 1 {
            return Vec::new();
        }

        let targets = || forms.iter().map(|form| form.0.opcode).chain([Opcode::LShr, Opcode::Shl]);
        self.facts.could_interchange |= ty.int_width().is_some_and(|width| {
            let changes = |&(inst, own): &(Inst, Form)| {
                let row = own.opcode.is_binary().then(|| Row::of(function, inst, &own));
                row.is_some_and(|row| targets().any(|to| row.interchanged(own.opcode, to, width).is_some()))
            };
            members.iter().flatten().any(changes)
        });
        // Shifts come first, so that they win a tie.
        let shifts =
            forms.iter().filter(|_| self.freedoms.interchange).filter_map(|&(form, block)| match form.opcode {
                Opcode::UDiv | Opcode::LShr => Some((Form::binary(Opcode::LShr, ty), block)),
                Opcode::Mul | Opcode::Shl => Some((Form::binary(Opcode::Shl, ty), block)),
                _ => None,
            });
        let mut singles: SmallVec<[(Form, Block); 4]> = SmallVec::new();
        for candidate in shifts.chain(forms.iter().copied()) {
            singles.extend((!singles.contains(&candidate)).then_some(candidate));
        }
        let mut recipes: Vec<Recipe> =
            singles.iter().filter_map(|&(form, block)| self.recipe(lanes, &members, &[form], block)).collect();
        if recipes.iter().any(|recipe| recipe.copied == 0) {
            recipes.retain(|recipe| recipe.copied == 0);
        }
        if recipes.iter().all(|recipe| recipe.copied != 0 || recipe.parts[0].interchanged > 0) {
            for (index, &(first, block)) in forms.iter().enumerate() {
                let seconds =
                    forms[index + 1..].iter().filter(|second| second.1 == block && first.alternates_with(&second.0));
                recipes.extend(seconds.filter_map(|second| self.recipe(lanes, &members, &[first, second.0], block)));
            }
        }

        recipes
    }

    fn recipe(&self, lanes: &[Lane], members: &[Member], forms: &[Form], block: Block) -> Option<Recipe> {
        let parts = forms.iter().map(|&form| Part { form, flags: Flags::all(), members: 0, interchanged: 0 }).collect();
        let mut recipe = Recipe { parts, rows: Vec::with_capacity(lanes.len()), copied: 0 };
        for (index, (&lane, member)) in lanes.iter().zip(members).enumerate() {
            let member = member.filter(|&(inst, _)| self.function.block_of(inst) == block);
            let row = if let Some((part, row, is_interchanged)) = member.and_then(|member| self.take(member, forms)) {
                let part = &mut recipe.parts[part];
                part.flags &= row.flags;
                part.members |= 1 << index;
                part.interchanged += u32::from(is_interchanged);
                Some((row, part.form.commutes()))
            } else if lane == Lane::Any {
                None
            } else {
                let [form] = forms else { return None };
                let identity = form.identity().filter(|_| self.freedoms.copies && self.is_available(lane, block))?;
                recipe.copied |= 1 << index;
                // A copied value may be a NaN, an infinity or a zero of either sign, and must come out exact.
                recipe.parts[0].flags -= Flags::NNAN | Flags::NINF | Flags::NSZ | Flags::ARCP | Flags::AFN;
                Some((Row { operands: [lane, identity][..].into(), flags: Flags::empty() }, form.commutes()))
            };
            recipe.rows.push(row);
        }
        (recipe.parts.iter().all(|part| part.members != 0) && self.copies_look_useful(&recipe, lanes)).then_some(recipe)
    }

    /// Which of the forms does an instruction's work, with what row, and whether by an interchange.
    fn take(&self, (inst, own): (Inst, Form), forms: &[Form]) -> Option<(usize, Row, bool)> {
        let mut row = Row::of(self.function, inst, &own);
        if let Some(part) = forms.iter().position(|&form| form == own) {
            return Some((part, row, false));
        }
        if let Some(part) = forms.iter().position(|&form| Some(form) == own.mirrored()) {
            row.operands.swap(0, 1);
            return Some((part, row, false));
        }
        let width = own.result.int_width().filter(|&width| self.freedoms.interchange && width > 1)?;
        let interchange =
            |(part, form): (usize, &Form)| Some((part, row.interchanged(own.opcode, form.opcode, width)?, true));
        forms.iter().enumerate().find_map(interchange)
    }

    /// Whether a lane of a bundle can be used in the block of another. Both dominate the bundle's user, so the one that
    /// a search from the entry finds first dominates the other.
    fn is_available(&self, lane: Lane, block: Block) -> bool {
        lane.inst(self.function).is_none_or(|inst| {
            let (home, graph) = (self.function.block_of(inst), &self.facts.graph);
            if home == block {
                !self.function[inst].opcode.is_terminator()
            } else {
                graph.place(home) < graph.place(block)
            }
        })
    }

    /// Where most lanes are copied, the operation only helps if its operands are of a kind with them.
    fn copies_look_useful(&self, recipe: &Recipe, lanes: &[Lane]) -> bool {
        let members = recipe.parts[0].members;
        let opcode = |lane: &Lane| lane.inst(self.function).map(|inst| self.function[inst].opcode);
        recipe.copied.count_ones() <= members.count_ones()
            || recipe.rows[members.trailing_zeros() as usize].iter().flat_map(|(row, _)| &row.operands).any(|operand| {
                let copied = &lanes[recipe.copied.trailing_zeros() as usize];
                operand == copied || (opcode(operand).is_some() && opcode(operand) == opcode(copied))
            })
    }
}
