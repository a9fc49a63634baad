//! Reads the profiles of callgrind and cachegrind, and writes a profile in callgrind's format. Only the first event is
//! read, which is the number of instructions.

use std::collections::HashMap;
use std::fmt::Write;

use anyhow::{Context, Result};

use crate::model::{Call, Profile, ProfileNode, SourceLine, function_name};

const UNKNOWN: &str = "???";
/// callgrind appends this to the name of a function that is running already.
const RECURSIVE: &str = "'2";

/// Adds up any number of files, such as those of a compiler's processes.
pub(crate) struct ProfileReader<'a> {
    /// Returns the path that a source file has within the repository, if the file is there.
    locate: &'a dyn Fn(&str) -> Option<String>,
    nodes: Vec<ProfileNode>,
    node_indices: HashMap<(String, String, bool), usize>,
    /// For a caller and a callee, the index among the caller's calls.
    call_indices: HashMap<(usize, usize), usize>,
    /// All the instructions so far, which bound every sum that is later made of them.
    total: u64,
}

/// A file may write `(7) name` once, and only `(7)` from then on.
#[derive(Default)]
struct NameTable<'t>(HashMap<&'t str, &'t str>);

impl<'t> NameTable<'t> {
    fn resolve(&mut self, text: &'t str) -> Result<&'t str> {
        let parts = text.strip_prefix('(').and_then(|rest| rest.split_once(')'));
        let Some((id, name)) = parts.filter(|(id, _)| id.parse::<u64>().is_ok()) else { return Ok(text) };
        if !name.trim().is_empty() {
            self.0.insert(id, name.trim());
        }
        self.0.get(id).copied().with_context(|| format!("the name ({id}) is not defined"))
    }
}

/// What the lines of one file have said so far.
#[derive(Default)]
struct Position<'t> {
    objects: NameTable<'t>,
    files: NameTable<'t>,
    functions: NameTable<'t>,
    /// The node of each object and symbol. Demangling is slow, so it is done once.
    nodes: HashMap<(&'t str, &'t str), usize>,
    object: &'t str,
    file: Option<String>,
    node: Option<usize>,
    line: u32,
    callee_object: Option<&'t str>,
    callee: Option<usize>,
    /// This is set if the next cost is that of so many calls.
    call_count: Option<u64>,
}

impl<'a> ProfileReader<'a> {
    pub(crate) fn new(locate: &'a dyn Fn(&str) -> Option<String>) -> ProfileReader<'a> {
        ProfileReader {
            locate,
            nodes: Vec::new(),
            node_indices: HashMap::new(),
            call_indices: HashMap::new(),
            total: 0,
        }
    }

    pub(crate) fn add(&mut self, text: &str) -> Result<()> {
        let mut position = Position::default();
        for (line, number) in text.lines().zip(1..) {
            self.read_line(line, &mut position).with_context(|| format!("line {number} of a profile"))?;
        }
        Ok(())
    }

    pub(crate) fn finish(self) -> Profile {
        Profile { nodes: self.nodes }
    }

    fn read_line<'t>(&mut self, line: &'t str, at: &mut Position<'t>) -> Result<()> {
        if line.starts_with(|c: char| c.is_ascii_digit() || "+-*".contains(c)) {
            return self.read_cost(line, at);
        }
        match line.split_once('=') {
            Some(("ob", name)) => at.object = at.objects.resolve(name)?,
            Some(("cob", name)) => at.callee_object = Some(at.objects.resolve(name)?),
            Some(("fl" | "fi" | "fe", name)) => at.file = (self.locate)(at.files.resolve(name)?),
            Some(("cfi" | "cfl", name)) => _ = at.files.resolve(name)?,
            Some(("fn", name)) => at.node = Some(self.node(at.object, name, at)?),
            Some(("cfn", name)) => {
                at.callee = Some(self.node(at.callee_object.take().unwrap_or(at.object), name, at)?)
            }
            Some(("calls", rest)) => at.call_count = Some(rest.split(' ').next().unwrap_or_default().parse()?),
            _ => {}
        }
        Ok(())
    }

    fn node<'t>(&mut self, object: &'t str, symbol: &'t str, at: &mut Position<'t>) -> Result<usize> {
        let symbol = at.functions.resolve(symbol)?;
        Ok(*at.nodes.entry((object, symbol)).or_insert_with(|| {
            let is_recursive = symbol.ends_with(RECURSIVE);
            let name = function_name(symbol.trim_end_matches(RECURSIVE));
            let object = object_name(object);
            *self.node_indices.entry((object.clone(), name.clone(), is_recursive)).or_insert_with(|| {
                self.nodes.push(ProfileNode { name, object, is_recursive, ..ProfileNode::default() });
                self.nodes.len() - 1
            })
        }))
    }

    fn read_cost(&mut self, line: &str, at: &mut Position) -> Result<()> {
        let mut fields = line.split_ascii_whitespace();
        match fields.next().unwrap_or_default() {
            "*" => {}
            step if step.starts_with(['+', '-']) => at.line = at.line.saturating_add_signed(step.parse()?),
            number => at.line = number.parse()?,
        }
        let instructions: u64 = fields.next().unwrap_or("0").parse()?;
        let node = at.node.context("a cost comes before any function")?;
        if let Some(count) = at.call_count.take() {
            self.add_call(node, Call { callee: at.callee.context("a call has no callee")?, count, instructions });
            return Ok(());
        }
        self.total = self.total.checked_add(instructions).context("the costs are too large")?;
        self.nodes[node].own += instructions;
        if let Some(file) = &at.file
            && at.line > 0
        {
            self.nodes[node].lines.push((SourceLine { file: file.clone(), line: at.line }, instructions));
        }
        Ok(())
    }

    /// A call of a function's own clone is left out, because the clone's instructions are the function's own.
    fn add_call(&mut self, caller: usize, call: Call) {
        if caller == call.callee {
            return;
        }
        let calls = &mut self.nodes[caller].calls;
        let index = *self.call_indices.entry((caller, call.callee)).or_insert(calls.len());
        match calls.get_mut(index) {
            Some(known) => {
                known.count = known.count.saturating_add(call.count);
                known.instructions = known.instructions.saturating_add(call.instructions);
            }
            None => calls.push(call),
        }
    }
}

/// Shortens `/usr/lib/libLLVM.so.22.1` to `libLLVM.so`.
fn object_name(path: &str) -> String {
    let name = path.rsplit('/').next().unwrap_or_default();
    match name.split_once(".so.") {
        Some((library, _)) => format!("{library}.so"),
        None if name == UNKNOWN => String::new(),
        None => name.into(),
    }
}

/// Reads what [`write_profile`] has written.
pub(crate) fn read_profile(bytes: &[u8]) -> Result<Profile> {
    let locate = |file: &str| if file == UNKNOWN { None } else { Some(file.to_owned()) };
    let mut reader = ProfileReader::new(&locate);
    reader.add(str::from_utf8(bytes)?)?;
    Ok(reader.finish())
}

/// Writes each name in full the first time, and as a number from then on.
#[derive(Default)]
struct NameWriter(HashMap<String, usize>);

impl NameWriter {
    fn spell(&mut self, name: &str) -> String {
        if let Some(id) = self.0.get(name) {
            return format!("({id})");
        }
        self.0.insert(name.into(), self.0.len() + 1);
        format!("({}) {}", self.0.len(), if name.is_empty() { UNKNOWN } else { name })
    }
}

pub(crate) fn write_profile(profile: &Profile) -> Result<String> {
    let mut text = String::from("# callgrind format\nversion: 1\ncreator: optrack\npositions: line\nevents: Ir\n");
    writeln!(text, "summary: {}", profile.instructions())?;
    let [mut objects, mut files, mut functions] = <[NameWriter; 3]>::default();
    let symbol = |node: &ProfileNode| format!("{}{}", node.name, if node.is_recursive { RECURSIVE } else { "" });
    fn file_of(node: &ProfileNode) -> &str {
        node.lines.first().map_or(UNKNOWN, |(source, _)| &source.file)
    }
    for node in &profile.nodes {
        let mut file = file_of(node);
        writeln!(text, "\nob={}\nfl={}", objects.spell(&node.object), files.spell(file))?;
        writeln!(text, "fn={}", functions.spell(&symbol(node)))?;
        let in_repository: u64 = node.lines.iter().map(|(_, instructions)| instructions).sum();
        writeln!(text, "0 {}", node.own - in_repository)?;
        for call in &node.calls {
            let callee = &profile.nodes[call.callee];
            writeln!(text, "cob={}\ncfi={}", objects.spell(&callee.object), files.spell(file_of(callee)))?;
            writeln!(
                text,
                "cfn={}\ncalls={} 0\n0 {}",
                functions.spell(&symbol(callee)),
                call.count,
                call.instructions
            )?;
        }
        for (source, instructions) in &node.lines {
            if source.file != file {
                file = &source.file;
                writeln!(text, "fi={}", files.spell(file))?;
            }
            writeln!(text, "{} {instructions}", source.line)?;
        }
    }
    Ok(text)
}

#[cfg(test)]
mod tests {
    use super::*;

    const PROCESS: &str = "events: Ir\nob=(1) /w/cc\nfl=(1) /w/cc.c\nfn=(1) main\n10 5\ncfn=(2) emit.part.0\ncalls=2 20\n+1 37\n\
        fn=(2)\n+9 20\nfi=(2) /usr/include/ctype.h\n-15 10\ncob=(2) /lib/libc.so.6\ncfi=(3) ???\ncfn=(3) 0x1a0\ncalls=1 0\n* 7\n\
        ob=(2)\nfl=(3)\nfn=(3)\n0 7\n";

    #[test]
    fn processes_are_added_up_and_survive_being_written() {
        let locate = |file: &str| file.strip_prefix("/w/").map(String::from);
        let mut reader = ProfileReader::new(&locate);
        reader.add(PROCESS).unwrap();
        reader.add(PROCESS).unwrap();
        let profile = reader.finish();
        let own = Vec::from_iter(profile.nodes.iter().map(|node| (node.function(), node.own)));
        assert_eq!(own, [("main".into(), 10), ("emit".into(), 60), ("(code without symbols in libc.so)".into(), 14)]);
        assert_eq!(profile.nodes[0].calls, [Call { callee: 1, count: 4, instructions: 74 }]);
        assert_eq!(profile.nodes[1].lines[0], (SourceLine { file: "cc.c".into(), line: 20 }, 20));
        assert_eq!(read_profile(write_profile(&profile).unwrap().as_bytes()).unwrap(), profile);
    }

    #[test]
    fn a_damaged_profile_names_the_line() {
        for text in ["fn=(4)", "\n1 2", "fn=f\n1 x", "fn=f\ncalls=1\n0 1", "fn=f\n0 18446744073709551615\n0 1"] {
            let error = read_profile(text.as_bytes()).unwrap_err();
            assert_eq!(error.to_string(), format!("line {} of a profile", text.lines().count()));
        }
    }
}
