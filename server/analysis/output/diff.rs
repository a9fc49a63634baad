//! A side-by-side diff of one function in two modules.
//!
//! Lines are aligned by their shapes. The aligned definitions then say which old local became which new local. A line
//! is unchanged only if all its locals follow that renaming. So swapped operands show as a change, and renumbering does
//! not.

use std::collections::HashMap;
use std::ops::Range;
use std::time::{Duration, Instant};

use similar::{Algorithm, DiffTag, capture_diff_slices_deadline};

use super::module::{IrToken, ModuleText, TokenRole, digest_of};
use super::tokens::is_space;

/// After this time, the alignment settles for a longer diff.
const DIFF_TIMEOUT: Duration = Duration::from_secs(2);
/// How many characters are shown of a line, and of the definition beside a reference that differs.
const LINE_CHARS: usize = 1000;
const DEFINITION_CHARS: usize = 300;

pub(crate) struct DiffRow {
    pub sides: [Option<DiffLine>; 2],
    pub is_changed: bool,
}

pub(crate) struct DiffLine {
    pub number: usize,
    /// The text in parts. Each part has a flag that says whether it differs from the other side.
    pub parts: Vec<(String, bool)>,
}

struct DiffSide<'a> {
    numbers: Vec<usize>,
    lines: Vec<Vec<IrToken<'a>>>,
    shapes: Vec<u64>,
    /// For each line, a digest of its shape and of the shapes of its operands' definitions. This tells one load from
    /// the next.
    contexts: Vec<u64>,
}

/// The local that `line` defines.
fn defined<'a>(line: &[IrToken<'a>]) -> Option<&'a str> {
    line.iter().find(|token| !is_space(token.text))?.local()
}

impl<'a> DiffSide<'a> {
    fn of(module: &ModuleText<'a>, name: &str) -> DiffSide<'a> {
        let function = module.function(name);
        let numbers = function.iter().flat_map(|function| &function.lines).map(|line| line.0).collect();
        let lines: Vec<Vec<IrToken>> = function.iter().flat_map(|function| module.tokens_of(function)).collect();
        let shapes: Vec<u64> = lines.iter().map(|line| digest_of(line.iter().map(IrToken::shape))).collect();
        let mut origins = HashMap::new();
        for (index, line) in lines.iter().enumerate() {
            // All labels look alike, so a block is known by its first instruction.
            let is_label = line.last().is_some_and(|token| token.text == ":");
            origins.extend(defined(line).map(|name| (name, shapes.get(index + usize::from(is_label)))));
        }
        let context = |(line, shape): (&Vec<IrToken>, &u64)| {
            let locals = line.iter().filter_map(IrToken::local);
            digest_of([
                *shape,
                digest_of(locals.map(|name| (name.trim_end_matches(char::is_numeric), origins.get(name)))),
            ])
        };
        let contexts = lines.iter().zip(&shapes).map(context).collect();
        DiffSide { numbers, lines, shapes, contexts }
    }

    fn line(&self, index: usize, marks: &[bool]) -> DiffLine {
        let mut parts: Vec<(String, bool)> = Vec::new();
        let mut room = LINE_CHARS;
        for (at, token) in self.lines[index].iter().enumerate() {
            let is_marked = marks.get(at) == Some(&true);
            let text = match token.role {
                TokenRole::Reference { definition, .. } if is_marked && at > 0 => {
                    format!("{} ‹{definition:.DEFINITION_CHARS$}›", token.text)
                }
                _ => format!("{:.room$}", token.text),
            };
            room = room.saturating_sub(text.chars().count());
            match parts.last_mut() {
                Some((last, was_marked)) if *was_marked == is_marked => *last += &text,
                _ => parts.push((text, is_marked)),
            }
            if room == 0 {
                parts.push(("…".into(), false));
                break;
            }
        }
        DiffLine { number: self.numbers[index], parts }
    }
}

/// Which old local is which new one.
#[derive(Default)]
struct Renaming<'a> {
    forward: HashMap<&'a str, &'a str>,
    backward: HashMap<&'a str, &'a str>,
}

impl<'a> Renaming<'a> {
    /// Pairs the two locals if neither has a partner yet. Returns whether they are now a pair.
    fn join(&mut self, old: &'a str, new: &'a str) -> bool {
        if !self.forward.contains_key(old) && !self.backward.contains_key(new) {
            self.forward.insert(old, new);
            self.backward.insert(new, old);
        }
        self.forward.get(old) == Some(&new)
    }

    fn agrees(&mut self, old: &IrToken<'a>, new: &IrToken<'a>) -> bool {
        old.local().zip(new.local()).is_none_or(|(old, new)| self.join(old, new))
    }
}

/// The pairs of equal keys that a diff keeps, as indices into the whole of both sides.
fn matches<T: Eq + std::hash::Hash>(keys: [&[T]; 2], ranges: [Range<usize>; 2], deadline: Instant) -> Vec<[usize; 2]> {
    let [old, new] = ranges;
    let before = &keys[0][old.clone()];
    let after = &keys[1][new.clone()];
    let steps = capture_diff_slices_deadline(Algorithm::Patience, before, after, Some(deadline));
    let equal = steps.iter().filter(|step| step.tag() == DiffTag::Equal);
    let pairs = equal.flat_map(|step| step.old_range().zip(step.new_range()));
    pairs.map(|(a, b)| [old.start + a, new.start + b]).collect()
}

/// Yields each of `pairs` with the unmatched lines before it, and finally the unmatched lines up to `ends`.
fn gaps(pairs: Vec<[usize; 2]>, ends: [usize; 2]) -> impl Iterator<Item = ([Range<usize>; 2], Option<[usize; 2]>)> {
    let mut next = [0, 0];
    pairs.into_iter().map(Some).chain([None]).map(move |pair| {
        let end = pair.unwrap_or(ends);
        let gap = [next[0]..end[0], next[1]..end[1]];
        next = end.map(|index| index + 1);
        (gap, pair)
    })
}

/// Pairs lines of equal shape. Lines with equal contexts are paired first, and then the lines between those.
fn align(sides: &[DiffSide; 2], deadline: Instant) -> Vec<[usize; 2]> {
    let [old, new] = sides;
    let ends = [old.lines.len(), new.lines.len()];
    let anchors = matches([&old.contexts, &new.contexts], ends.map(|end| 0..end), deadline);
    let fill = |(gap, anchor)| matches([&old.shapes, &new.shapes], gap, deadline).into_iter().chain(anchor);
    gaps(anchors, ends).flat_map(fill).collect()
}

/// For each token of two lines, whether the other line lacks it.
fn marks<'a>(lines: [&[IrToken<'a>]; 2], renaming: &mut Renaming<'a>, deadline: Instant) -> [Vec<bool>; 2] {
    let [old, new] = lines.map(|line| Vec::from_iter(line.iter().map(IrToken::shape)));
    let common = if old == new {
        (0..old.len()).map(|at| [at, at]).collect()
    } else {
        matches([&old, &new], [0..old.len(), 0..new.len()], deadline)
    };
    let mut marks = lines.map(|line| vec![true; line.len()]);
    for [a, b] in common {
        let differs = !renaming.agrees(&lines[0][a], &lines[1][b]);
        marks[0][a] = differs;
        marks[1][b] = differs;
    }
    marks
}

/// Whether two changed lines are versions of one another, so that marking their differences helps.
fn are_similar(lines: [&[IrToken]; 2]) -> bool {
    let [old, new] = lines.map(|line| line.iter().find(|token| token.text.starts_with(char::is_alphabetic)));
    old.map(|token| token.text) == new.map(|token| token.text)
}

/// Diffs every line of the function called `name`. A side may lack the function.
pub(crate) fn side_by_side<'a>(modules: [&ModuleText<'a>; 2], name: &str) -> Vec<DiffRow> {
    let sides = modules.map(|module| DiffSide::of(module, name));
    let deadline = Instant::now() + DIFF_TIMEOUT;
    let pairs = align(&sides, deadline);
    let lines = |[old, new]: [usize; 2]| [&sides[0].lines[old][..], &sides[1].lines[new][..]];
    let mut renaming = Renaming::default();
    for [old, new] in pairs.iter().copied().map(lines) {
        if let Some((old, new)) = defined(old).zip(defined(new)) {
            renaming.join(old, new);
        }
    }
    // The unchanged lines settle the renaming before the changed ones can confuse it.
    let settled = Vec::from_iter(pairs.iter().map(|&pair| marks(lines(pair), &mut renaming, deadline)));
    let mut settled = settled.into_iter();
    let row = |indices: [Option<usize>; 2], marks: [Vec<bool>; 2], is_changed| DiffRow {
        sides: [0, 1].map(|side| indices[side].map(|index| sides[side].line(index, &marks[side]))),
        is_changed,
    };
    let mut rows = Vec::new();
    for (mut gap, pair) in gaps(pairs, sides.each_ref().map(|side| side.lines.len())) {
        while let indices @ ([Some(_), _] | [_, Some(_)]) = gap.each_mut().map(Iterator::next) {
            let both = indices[0].zip(indices[1]).map(|pair| lines(pair.into())).filter(|&both| are_similar(both));
            rows.push(row(indices, both.map(|both| marks(both, &mut renaming, deadline)).unwrap_or_default(), true));
        }
        if let Some((pair, marks)) = pair.zip(settled.next()) {
            let is_changed = marks[0].contains(&true);
            rows.push(row(pair.map(Some), marks, is_changed));
        }
    }
    rows
}
