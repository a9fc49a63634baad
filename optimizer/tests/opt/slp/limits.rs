//! Trees at the limits of the search.

use std::fmt::Write;

use super::vectorize;

/// Four lanes, in each of which three values are mixed with each other `rounds` times. The number of paths through the
/// tree is exponential.
fn mixing(rounds: usize) -> String {
    let mut text = String::from("define void @mix(ptr noalias %in, ptr noalias %out) {\n");
    for lane in 0..4 {
        for row in 0..3 {
            writeln!(text, "%in.{row}.{lane} = getelementptr float, ptr %in, i64 {}", 4 * row + lane).unwrap();
            writeln!(text, "%v0.{row}.{lane} = load float, ptr %in.{row}.{lane}").unwrap();
        }
        for (round, row) in (0..rounds).flat_map(|round| (0..3).map(move |row| (round, row))) {
            let arguments = [0, 1, 2].map(|step| format!("float %v{round}.{}.{lane}", (row + step) % 3)).join(", ");
            writeln!(text, "%v{}.{row}.{lane} = call float @llvm.fmuladd.f32({arguments})", round + 1).unwrap();
        }
        writeln!(text, "%out.{lane} = getelementptr float, ptr %out, i64 {lane}").unwrap();
        writeln!(text, "store float %v{rounds}.0.{lane}, ptr %out.{lane}").unwrap();
    }
    text + "ret void\n}\ndeclare float @llvm.fmuladd.f32(float, float, float)\n"
}

#[test]
fn rounds_of_mixing_are_vectorized_down_to_their_loads() {
    for (target, rounds) in (0..4).flat_map(|target| [(target, 19), (target, 20)]) {
        let output = vectorize(&mixing(rounds), target, &[]).output;
        assert_eq!(output.matches("load <4 x float>").count(), 3, "{output}");
    }
}

#[test]
fn a_chain_that_is_deeper_than_one_tree_is_continued_from_its_gathers() {
    const TERMS: usize = 50;
    let mut text = String::from("define void @sums(ptr noalias %in, ptr noalias %out) {\n");
    for lane in 0..4 {
        let mut sum = lane.to_string();
        for term in 0..TERMS {
            let name = format!("{term}.{lane}");
            writeln!(text, "%at{name} = getelementptr i32, ptr %in, i64 {}", 4 * term + lane).unwrap();
            writeln!(text, "%term{name} = load i32, ptr %at{name}\n%sum{name} = sub i32 {sum}, %term{name}").unwrap();
            sum = format!("%sum{name}");
        }
        writeln!(text, "%out{lane} = getelementptr i32, ptr %out, i64 {lane}\nstore i32 {sum}, ptr %out{lane}")
            .unwrap();
    }
    let output = vectorize(&(text + "ret void\n}\n"), 1, &[]).output;
    assert_eq!(output.matches("load <4 x i32>").count(), TERMS, "{output}");
}

#[test]
fn a_gather_is_not_replaced_by_an_equal_one_under_a_negative_threshold() {
    let text = "define void @pair(ptr %out, i64 %a, i64 %b) {
        %second = getelementptr i64, ptr %out, i64 1
        %x = call i64 @unknown(i64 %a)
        %y = call i64 @unknown(i64 %b)
        store i64 %x, ptr %out
        store i64 %y, ptr %second
        ret void
    }
    declare i64 @unknown(i64)";
    assert_eq!(vectorize(text, 1, &["-slp-threshold=-100"]).trees.len(), 1);
}
