//! Runs the IR of the vectorizer's tests and tracks poison, which `lli` does not. It shares no code with the optimizer.
//!
//! Arithmetic always gives one particular NaN. So the tests notice if a NaN went through arithmetic when it should only
//! have been copied.

use std::collections::HashMap;

use super::semantics::{Lane, Type, Undefined, lane_operation};

/// Bytes, of which `None` is poison. A pointer is an index.
pub type Memory = Vec<Option<u8>>;

type Value = (Type, Vec<Lane>);

pub struct Program<'t> {
    /// Each line's words, without commas. Brackets are words of their own.
    lines: Vec<Vec<&'t str>>,
    /// The line of each function or block, by its name.
    start_lines: HashMap<&'t str, usize>,
}

fn words(line: &str) -> Vec<&str> {
    let code = line.split(';').next().unwrap().split(", !").next().unwrap();
    let pieces = code.split([' ', ',']).flat_map(|piece| piece.split_inclusive(['<', '[', '(']));
    let mut words = Vec::new();
    for mut piece in pieces {
        while !piece.is_empty() {
            let end = piece.find(['>', ']', ')', '(']).map_or(piece.len(), |at| at.max(1));
            words.push(&piece[..end]);
            piece = &piece[end..];
        }
    }
    words
}

impl<'t> Program<'t> {
    pub fn new(text: &'t str) -> Self {
        let lines: Vec<Vec<&str>> = text.lines().map(words).filter(|words| !words.is_empty()).collect();
        let functions = lines.iter().enumerate().filter(|(_, words)| words[0] == "define");
        Self { start_lines: functions.map(|(index, words)| (words[2], index)).collect(), lines }
    }

    /// Runs a function that returns nothing. `@g` is at address 0.
    pub fn call(&self, name: &str, arguments: &[Lane], memory: &mut Memory) -> Result<(), Undefined> {
        let start = self.start_lines[name];
        let parameters = self.lines[start].iter().filter(|word| word.starts_with('%'));
        let mut values: HashMap<&str, Vec<Lane>> =
            parameters.zip(arguments).map(|(&name, &lane)| (name, vec![lane])).collect();
        let mut at = start + 1;
        let mut block = "";
        let mut previous = "";
        let mut phis = Vec::new();
        loop {
            let (result, words) = match &self.lines[at][..] {
                [result, "=", words @ ..] => (*result, words),
                words => ("", words),
            };
            at += 1;
            if words[0] != "phi" {
                values.extend(phis.drain(..));
            }
            let mut reader = Reader { words: &words[1..], values: &values };
            match words[0] {
                "ret" => return Ok(()),
                label if label.ends_with(':') => (previous, block) = (block, label.trim_end_matches(':')),
                "br" => {
                    let taken = if words[1] == "label" {
                        2
                    } else {
                        6 - 2 * reader.typed().1[0].ok_or("branch on poison")? as usize
                    };
                    let label = format!("{}:", &words[taken][1..]);
                    at = (start..).find(|&line| self.lines[line][0] == label).unwrap();
                }
                "phi" => phis.push((result, reader.phi(previous))),
                "call" if words[2] == "@touch" => self.call("@touch", &values[words[5]], memory)?,
                opcode => _ = reader.instruction(opcode, memory).map(|lanes| values.insert(result, lanes))?,
            }
        }
    }
}

struct Reader<'w, 't> {
    words: &'w [&'t str],
    values: &'w HashMap<&'t str, Vec<Lane>>,
}

impl<'t> Reader<'_, 't> {
    fn word(&mut self) -> &'t str {
        self.words.split_off_first().unwrap()
    }

    /// The flags and the predicate before a type.
    fn modifiers(&mut self) -> Vec<&'t str> {
        let count =
            self.words.iter().position(|word| ["<", "["].contains(word) || Type::named(word).is_some()).unwrap();
        self.words.split_off(..count).unwrap().to_vec()
    }

    /// The element and the count of a scalar, a vector or an array.
    fn ty(&mut self) -> (Type, usize) {
        let word = self.word();
        Type::named(word).map_or_else(
            || {
                let [count, _, element, _] = [(); 4].map(|()| self.word());
                (Type::named(element).unwrap(), count.parse().unwrap())
            },
            |ty| (ty, 1),
        )
    }

    fn typed(&mut self) -> Value {
        let (ty, count) = self.ty();
        (ty, self.value(ty, count))
    }

    fn value(&mut self, ty: Type, count: usize) -> Vec<Lane> {
        match self.word() {
            "poison" => vec![None; count],
            "<" => ((0..count).map(|_| self.typed().1[0]).collect(), self.word()).0,
            "getelementptr" => (self.instruction("getelementptr", &mut Vec::new()).unwrap(), self.word()).0,
            "@g" | "null" | "false" => vec![Some(0)],
            "true" => vec![Some(1)],
            name if name.starts_with('%') => self.values[name].clone(),
            literal => vec![Some(ty.parse(literal))],
        }
    }

    fn phi(&mut self, previous: &str) -> Vec<Lane> {
        self.modifiers();
        let (ty, count) = self.ty();
        let label = self.words.iter().position(|word| word.strip_prefix('%') == Some(previous)).unwrap();
        self.words = &self.words[self.words[..label].iter().rposition(|&word| word == "[").unwrap() + 1..];
        self.value(ty, count)
    }

    /// Reads a pointer and an alignment, and returns the `len` bytes that the access touches.
    fn accessed_bytes<'m>(&mut self, len: usize, memory: &'m mut Memory) -> Result<&'m mut [Option<u8>], Undefined> {
        let address = self.typed().1[0].ok_or("access through poison")? as usize;
        let [_, align] = [(); 2].map(|()| self.word());
        if !address.is_multiple_of(align.parse().unwrap()) {
            return Err(format!("{address} is not aligned to {align}"));
        }
        Ok(memory.get_mut(address..address + len).ok_or("access out of bounds")?)
    }

    fn instruction(&mut self, opcode: &str, memory: &mut Memory) -> Result<Vec<Lane>, Undefined> {
        let modifiers = self.modifiers();
        let (ty, count) = self.ty();
        let bytes = ty.bits as usize / 8;
        if opcode == "load" {
            let lane =
                |bytes: &[Option<u8>]| bytes.iter().rev().try_fold(0, |lane, &byte| Some(lane << 8 | u64::from(byte?)));
            return Ok(self.accessed_bytes(count * bytes, memory)?.chunks(bytes).map(lane).collect());
        }
        let mut name = opcode;
        let mut operands = Vec::new();
        let mut result = ty;
        match opcode {
            "getelementptr" => {
                let stride = (Type::named("i64").unwrap(), vec![Some((bytes * count) as u64)]);
                operands.extend([self.typed(), self.typed(), stride]);
                result = operands[0].0;
            }
            "call" => {
                name = self.word().trim_start_matches("@llvm.").rsplit_once('.').unwrap().0;
                self.word();
                while self.words[0] != ")" {
                    operands.push(self.typed());
                }
            }
            _ => operands.push((ty, self.value(ty, count))),
        }
        match opcode {
            "getelementptr" | "call" | "fneg" | "freeze" => {}
            "store" => {
                let stored = operands[0]
                    .1
                    .iter()
                    .flat_map(|lane| (0..bytes).map(|byte| lane.map(|lane| (lane >> (8 * byte)) as u8)));
                self.accessed_bytes(count * bytes, memory)?.copy_from_slice(&stored.collect::<Vec<_>>());
                return Ok(Vec::new());
            }
            "extractelement" => return Ok(vec![operands[0].1[self.typed().1[0].unwrap() as usize]]),
            "insertelement" => {
                let lane = self.typed().1[0];
                let index = self.typed().1[0].unwrap();
                operands[0].1[index as usize] = lane;
                return Ok(operands.remove(0).1);
            }
            "shufflevector" => {
                let both = [operands.remove(0).1, self.typed().1].concat();
                return Ok(self.typed().1.iter().map(|&index| both[index? as usize]).collect());
            }
            "select" => operands.extend([self.typed(), self.typed()]),
            _ if self.words[0] == "to" => result = (self.word(), self.ty()).1.0,
            _ => operands.push((ty, self.value(ty, count))),
        }
        compute(name, &modifiers, result, &operands)
    }
}

fn compute(name: &str, modifiers: &[&str], result: Type, operands: &[Value]) -> Result<Vec<Lane>, Undefined> {
    if let Some(name) = name.strip_prefix("vector.reduce.") {
        let mut lanes = operands.iter().flat_map(|operand| operand.1.iter().copied());
        let first = lanes.next().unwrap();
        return lanes
            .try_fold(first, |a, b| lane_operation(name, modifiers, result, &[(result, a), (result, b)]))
            .map(|lane| vec![lane]);
    }
    let count = operands.iter().map(|operand| operand.1.len()).max().unwrap();
    let inputs = |lane: usize| operands.iter().map(|(ty, lanes)| (*ty, lanes[lane % lanes.len()])).collect::<Vec<_>>();
    (0..count).map(|lane| lane_operation(name, modifiers, result, &inputs(lane))).collect()
}
