//! Every interchange of 8-bit lanes, with every constant and set of flags, on every value.

use std::fmt::Write;

use rayon::prelude::*;

use super::interpreter::Program;
use super::vectorize;

const WRAPS: &[&str] = &["", "nuw", "nsw", "nuw nsw"];
const EXACT: &[&str] = &["", "exact"];
const LANES: usize = 16;
const NEON: usize = 2;

/// Each entry is an opcode, the opcode that it should become, a constant that keeps the second opcode from becoming the
/// first, and the flags to try.
const PAIRS: [(&str, &str, i8, &[&str]); 6] = [
    ("lshr", "udiv", 3, EXACT),
    ("udiv", "lshr", 8, EXACT),
    ("shl", "mul", 3, WRAPS),
    ("mul", "shl", 8, WRAPS),
    ("sub", "add", 1, WRAPS),
    ("add", "sub", 1, WRAPS),
];

/// An opcode with its constant operand.
#[derive(Clone, Copy)]
struct Operation<'a> {
    opcode: &'a str,
    constant: i8,
}

/// Generates a function that applies `first` to the first byte of an array, and `others` to the other bytes.
fn function(name: &str, first: Operation, others: Operation, flags: &str) -> String {
    let mut text = format!("define void {name}(ptr %p) {{\n");
    for lane in 0..LANES {
        let Operation { opcode, constant } = if lane == 0 { first } else { others };
        writeln!(
            text,
            "  %p{lane} = getelementptr i8, ptr %p, i64 {lane}\n  %x{lane} = load i8, ptr %p{lane}, align 1"
        )
        .unwrap();
        writeln!(
            text,
            "  %y{lane} = {opcode} {flags} i8 %x{lane}, {constant}\n  store i8 %y{lane}, ptr %p{lane}, align 1"
        )
        .unwrap();
    }
    text + "  ret void\n}\n"
}

fn can_become(from: &str, constant: i8) -> bool {
    match from {
        "lshr" | "shl" => (0..8).contains(&constant),
        "udiv" | "mul" => (constant as u8).is_power_of_two(),
        _ => true,
    }
}

#[test]
fn each_gives_the_same_or_less_poison_for_all_values() {
    let cases = PAIRS
        .par_iter()
        .flat_map_iter(|&(from, to, anchor, flags)| flags.iter().map(move |&flags| (from, to, anchor, flags)));
    cases.for_each(|(from, to, anchor, flags)| {
        let constants = || (i8::MIN..=i8::MAX).filter(|&constant| constant != 0 || from != "udiv");
        let name = |constant: i8| format!("@with.{}", constant as u8);
        let first = Operation { opcode: to, constant: anchor };
        let module: String = constants()
            .map(|constant| function(&name(constant), first, Operation { opcode: from, constant }, flags))
            .collect();
        let vectorized = vectorize(&module, NEON, &["-slp-copyable-elements=false"]);
        let interchangeable = || constants().filter(|&constant| can_become(from, constant));
        assert_eq!(vectorized.interchanged as usize, interchangeable().count() * (LANES - 1), "{from} {flags} to {to}");
        let programs = [&module, &vectorized.output].map(|text| Program::new(text));
        for constant in interchangeable() {
            for values in (0..=u8::MAX).collect::<Vec<_>>().chunks(LANES - 1) {
                let [before, after] = [0, 1].map(|side| {
                    let mut memory = [0].iter().chain(values).copied().map(Some).collect::<Vec<_>>();
                    memory.resize(LANES, Some(0));
                    programs[side].call(&name(constant), &[Some(0)], &mut memory).unwrap();
                    memory
                });
                let is_refined = before.iter().zip(&after).all(|(before, after)| before.is_none() || before == after);
                assert!(is_refined, "{from} {flags} {values:?}, {constant}: {before:?} became {after:?}");
            }
        }
    });
}
