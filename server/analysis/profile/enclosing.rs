//! Finds the functions in a source file. A profile has only lines, and names only the function that a line was inlined into.

use std::ops::Range;

pub(crate) struct SourceFunction<'a> {
    pub name: &'a str,
    /// From the line with the name to the closing brace. The first line of a file is 1.
    pub lines: Range<u32>,
}

fn indentation(line: &str) -> usize {
    line.len() - line.trim_start().len()
}

fn is_in_name(c: char) -> bool {
    c.is_alphanumeric() || c == '_'
}

/// Knows the headers of Rust, and those of C and C++ that start in the first column.
fn name_in_header(line: &str) -> Option<&str> {
    if line.trim_end().ends_with(';') || line.trim_start().starts_with(['#', '/', '*']) {
        return None;
    }
    let name = match line.split_once("fn ") {
        Some((before, rest)) if !before.ends_with(is_in_name) => rest.split(|c| !is_in_name(c)).next()?,
        _ if indentation(line) == 0 => {
            let after_attribute =
                line.rsplit_once(")) ").filter(|_| line.starts_with("__attribute__")).map_or(line, |parts| parts.1);
            after_attribute.split_once('(')?.0.trim_end().rsplit(|c| !is_in_name(c)).next()?
        }
        _ => return None,
    };
    if name.is_empty() { None } else { Some(name) }
}

/// A function ends at a brace that is indented as its header is. An inner function comes before the function around it.
pub(crate) fn functions_in(source: &str) -> Vec<SourceFunction<'_>> {
    let mut functions = Vec::new();
    let mut open: Vec<(&str, u32, usize)> = Vec::new();
    for (line, number) in source.lines().zip(1..) {
        let depth = indentation(line);
        let name = name_in_header(line);
        if let Some(name) = name {
            // A header that has no body by now was a declaration or a macro.
            open.retain(|&(_, _, outer_depth)| outer_depth < depth);
            open.push((name, number, depth));
        }
        let is_end = line.trim_start().starts_with('}') || (name.is_some() && line.trim_end().ends_with('}'));
        if let Some((name, start, _)) = open.pop_if(|&mut (_, _, own_depth)| is_end && own_depth == depth) {
            functions.push(SourceFunction { name, lines: start..number + 1 });
        }
    }
    functions
}

#[cfg(test)]
mod tests {
    use super::functions_in;

    fn spans(source: &str) -> String {
        Vec::from_iter(functions_in(source).iter().map(|found| format!("{} {:?}", found.name, found.lines))).join(", ")
    }

    #[test]
    fn a_function_reaches_from_its_header_to_its_brace() {
        let rust =
            "impl A {\n    fn a() {}\n    pub fn b(\n    ) {\n        fn c() {}\n        if x {\n        }\n    }\n}\n";
        assert_eq!(spans(rust), "a 2..3, c 5..6, b 3..9");
        let c =
            "int g(void);\nSTATISTIC(A)\nstatic int *f(int a)\n{\nagain:\n  g();\n}\nclass B {\n  int m() {\n  }\n};\n";
        assert_eq!(spans(c), "f 3..8");
    }
}
