use super::ProfilePair;
use crate::model::{Call, ChangedLines, FunctionChange, Profile, ProfileNode, SourceLine};

/// Each entry is a function, its caller and its own instructions. A caller comes before its callees, and calls each
/// once. A function's line is its index plus one.
fn profile(functions: &[(&str, &str, u64)]) -> Profile {
    let mut nodes = Vec::new();
    for (&(name, _, own), line) in functions.iter().zip(1..) {
        let lines = vec![(SourceLine { file: "cc.c".into(), line }, own)];
        nodes.push(ProfileNode { name: name.into(), object: "cc".into(), own, lines, ..ProfileNode::default() });
    }
    for (callee, &(_, caller, own)) in functions.iter().enumerate().rev() {
        let instructions = own + nodes[callee].calls.iter().map(|call| call.instructions).sum::<u64>();
        if let Some(caller) = nodes.iter_mut().find(|node| node.name == caller) {
            caller.calls.push(Call { callee, count: 1, instructions });
        }
    }
    Profile { nodes }
}

fn changes(old: &Profile, new: &Profile) -> Vec<FunctionChange> {
    ProfilePair::new([old, new]).difference(&Default::default()).functions
}

fn gains(old: &Profile, new: &Profile) -> String {
    Vec::from_iter(changes(old, new).iter().map(|change| format!("{} {:+}", change.name, change.gain()))).join(", ")
}

fn old() -> Profile {
    profile(&[
        ("main", "", 100),
        ("parse", "main", 5000),
        ("lex", "parse", 9000),
        ("peek", "lex", 4000),
        ("emit", "main", 700),
    ])
}

#[test]
fn a_renamed_or_inlined_function_does_not_hide_a_smaller_real_change() {
    let renamed = profile(&[
        ("main", "", 100),
        ("read", "main", 5000),
        ("scan", "read", 9000),
        ("peek", "scan", 4000),
        ("emit", "main", 900),
    ]);
    let inlined = profile(&[("main", "", 100), ("parse", "main", 17950), ("emit", "main", 900)]);
    assert_eq!(gains(&old(), &renamed), "emit +200");
    assert_eq!(gains(&old(), &inlined), "emit +200, parse -50");
    assert_eq!(gains(&inlined, &old()), "emit -200, parse +50");
    assert_eq!(changes(&old(), &inlined)[1].includes, ["lex", "peek"]);
    let root = ProfilePair::new([&old(), &inlined]).flame_graph();
    let frames = root.children[0].children.iter().map(|frame| (frame.name.as_str(), frame.width, frame.children.len()));
    assert_eq!(Vec::from_iter(frames), [("emit", 200.0, 0), ("parse", 50.0, 0)]);
}

#[test]
fn without_calls_the_amounts_show_what_was_renamed_or_inlined() {
    let new = profile(&[("main", "", 100), ("read", "main", 5000), ("lex", "read", 12950), ("emit", "main", 900)]);
    assert_eq!(gains(&old().abridged(9), &new.abridged(9)), "emit +200, lex -50");
}

#[test]
fn a_new_function_is_listed_itself_with_its_path_and_its_touched_line() {
    let mut functions = vec![("main", "", 100), ("parse", "main", 5010), ("lex", "parse", 9000), ("peek", "lex", 4000)];
    functions.extend([("emit", "main", 700), ("check", "parse", 50), ("memcmp", "check", 3000)]);
    let new = profile(&functions);
    let changed = [ChangedLines::new(), [("cc.c".into(), vec![6..7, 20..30])].into()];
    let difference = ProfilePair::new([&old(), &new]).difference(&changed);
    assert_eq!(gains(&old(), &new), "memcmp +3000, check +50, parse +10");
    assert_eq!(difference.functions[0].path, ["main", "parse", "check"]);
    let [check] = &difference.touched[..] else { panic!("{:?}", difference.touched) };
    assert_eq!((check.name.as_str(), check.with_callees), ("check", Some([0, 3050])));
    assert_eq!((difference.from, difference.to, difference.advice), (18800, 21860, None));
}

#[test]
fn a_function_with_other_parameters_is_the_same_function() {
    let [old, new] = [("P::parse(int)", 1000), ("P::parse(int, F<void (int)>) const", 9000)]
        .map(|(name, own)| profile(&[("main", "", 1), (name, "main", own)]));
    assert_eq!(gains(&old, &new), "P::parse(int, F<void (int)>) const +8000");
}

#[test]
fn code_without_symbols_is_one_function_and_brings_advice() {
    let old = profile(&[("0x10", "", 100), ("0x20", "0x10", 900)]);
    let new = profile(&[("0x18", "", 100), ("0x30", "0x18", 1200)]);
    assert_eq!(gains(&old, &new), "(code without symbols in cc) +300");
    let advice = ProfilePair::new([&old, &new]).difference(&Default::default()).advice.unwrap();
    assert!(advice.starts_with("100% of the difference is in code without symbols"), "{advice}");
}
