//! Checks the control flow of LLVM IR from its text, as `opt` or our optimizer prints it. It shares no code with the
//! optimizer. The benchmark includes this file too.

use std::collections::HashMap;

pub struct Function<'t> {
    pub name: &'t str,
    /// The opcode of each instruction.
    pub opcodes: Vec<&'t str>,
    /// The successors of each block. Block 0 is the entry, and an unreachable block has no successors.
    pub successors: Vec<Vec<usize>>,
}

/// The name at the start of a text, with its quotes.
fn leading_name(text: &str) -> &str {
    let quoted = text.strip_prefix('"').and_then(|rest| rest.find('"')).map(|end| end + 2);
    &text[..quoted.unwrap_or_else(|| text.find([':', ',', ' ', '(', ']']).unwrap_or(text.len()))]
}

pub fn functions(module: &str) -> Vec<Function<'_>> {
    let mut found = Vec::new();
    let mut lines = module.lines();
    while let Some(header) = lines.find(|line| line.starts_with("define ")) {
        let mut labels = HashMap::new();
        let mut edges = Vec::<Vec<&str>>::new();
        let mut opcodes = Vec::new();
        for line in lines.by_ref().take_while(|&line| line != "}").filter(|line| !line.is_empty()) {
            let Some(text) = line.strip_prefix("  ") else {
                labels.insert(leading_name(line), edges.len());
                edges.push(Vec::new());
                continue;
            };
            edges.resize(edges.len().max(1), Vec::new());
            edges.last_mut().unwrap().extend(text.split("label %").skip(1).map(leading_name));
            if !text.starts_with([' ', ']']) {
                let text = text.strip_prefix('%').map_or(text, |rest| &rest[leading_name(rest).len() + " = ".len()..]);
                opcodes.push(leading_name(text));
            }
        }
        let mut successors = vec![Vec::new(); edges.len()];
        let mut work = vec![0];
        while let Some(block) = work.pop() {
            successors[block].extend(edges[block].iter().map(|label| labels[label]));
            work.extend(edges[block].drain(..).map(|label| labels[label]));
        }
        found.push(Function { name: leading_name(header.split_once('@').unwrap().1), opcodes, successors });
    }
    found
}

impl Function<'_> {
    /// Whether the graph collapses to one block by sequences, if-thens, and loops whose one latch is their one exit.
    pub fn is_structured(&self) -> bool {
        let mut successors = self.successors.clone();
        let mut entries = vec![0; successors.len()];
        successors.iter().flatten().for_each(|&to| entries[to] += 1);
        let mut changed =
            !self.opcodes.iter().any(|opcode| ["switch", "indirectbr", "callbr", "invoke"].contains(opcode));
        while std::mem::take(&mut changed) {
            for block in (0..successors.len()).rev() {
                while collapse(block, &mut successors, &mut entries) {
                    changed = true;
                }
            }
        }
        successors.iter().all(Vec::is_empty)
    }
}

fn collapse(block: usize, successors: &mut [Vec<usize>], entries: &mut [u32]) -> bool {
    match successors[block][..] {
        [next] if next != block && entries[next] == 1 => successors[block] = std::mem::take(&mut successors[next]),
        [a, b] if a != b => {
            let is_then = |then: usize, join: usize| join != block && entries[then] == 1 && successors[then] == [join];
            let Some((gone, stays)) =
                [(a, b), (b, a)].into_iter().find(|&(it, other)| it == block || is_then(it, other))
            else {
                return false;
            };
            entries[if gone == block { block } else { stays }] -= 1;
            successors[gone].clear();
            successors[block] = vec![stays];
        }
        _ => return false,
    }
    true
}
