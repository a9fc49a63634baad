//! Turns every function of a module into one state machine, so that programs without switches test threading too.

use std::fmt::Write;

use crate::support::tool;

pub fn flatten(module: &str) -> String {
    // With every value in memory and every block named, a branch can become a store and a jump to the dispatcher.
    let in_memory = tool("opt-22", &["-S", "-passes=lower-switch,reg2mem,instnamer"], module);
    let mut out = String::new();
    let mut labels = Vec::<&str>::new();
    for (index, line) in in_memory.lines().enumerate() {
        let targets = line.split("label %").skip(1).map(|rest| rest.split(',').next().unwrap());
        let states: Vec<usize> = targets
            .map(|label| {
                if !labels.contains(&label) {
                    labels.push(label);
                }
                labels.iter().position(|&known| known == label).unwrap()
            })
            .collect();
        let go = |state: String| format!("  store i32 {state}, ptr %flat.state\n  br label %flat.dispatch\n");
        match states[..] {
            [only] => out += &go(only.to_string()),
            [yes, no] => {
                let condition = line.trim_start().trim_start_matches("br ").split(',').next().unwrap();
                _ = write!(
                    out,
                    "  %flat.{index} = select {condition}, i32 {yes}, i32 {no}\n{}",
                    go(format!("%flat.{index}"))
                );
            }
            _ if line == "}" && !labels.is_empty() => {
                let cases: String = labels
                    .drain(..)
                    .enumerate()
                    .map(|(state, label)| format!("    i32 {state}, label %{label}\n"))
                    .collect();
                out += "flat.dispatch:\n  %flat.now = load i32, ptr %flat.state\n";
                _ = write!(
                    out,
                    "  switch i32 %flat.now, label %flat.never [\n{cases}  ]\nflat.never:\n  unreachable\n}}\n"
                );
            }
            _ if out.ends_with("{\n") && line.ends_with(':') => _ = writeln!(out, "{line}\n  %flat.state = alloca i32"),
            _ => _ = writeln!(out, "{line}"),
        }
    }
    tool("opt-22", &["-S", "-passes=mem2reg"], &out)
}
