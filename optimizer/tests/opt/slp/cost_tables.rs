//! The tables in `src/target` hold the cost that LLVM's cost model gives each operation. `UPDATE_EXPECT=1` rewrites
//! them.

use std::process::Command;

use rayon::prelude::*;

use crate::support::{VECTOR_TARGETS, in_package, run};

/// For each of [`VECTOR_TARGETS`], its table's name and the bits of a register.
const TABLES: [(&str, usize); 4] = [("sse2", 128), ("avx2", 256), ("neon", 128), ("rvv", 256)];
const COLUMNS: [(&str, usize); 7] =
    [("i1", 1), ("i8", 8), ("i16", 16), ("i32", 32), ("i64", 64), ("float", 32), ("double", 64)];
const INTEGERS: &[usize] = &[1, 2, 3, 4];
const FLOATS: &[usize] = &[5, 6];
const STORABLE: &[usize] = &[1, 2, 3, 4, 5, 6];
const ALL: &[usize] = &[0, 1, 2, 3, 4, 5, 6];

/// A function of a lane's index, or of the number of lanes.
type OfCount<T> = fn(usize) -> T;

/// The type whose cost is measured: a lane count and an element type.
#[derive(Clone, Copy)]
struct Lanes(usize, &'static str);

impl Lanes {
    fn of(self, element: &str) -> String {
        if self.0 == 1 { element.into() } else { format!("<{} x {element}>", self.0) }
    }

    fn constant(self, lane: impl Fn(usize) -> usize) -> String {
        let spell = |index| format!("{}{}", lane(index), if self.1.starts_with('i') { "" } else { ".0" });
        let lanes: Vec<String> = (0..self.0).map(|index| format!("{} {}", self.1, spell(index))).collect();
        if self.0 == 1 { spell(0) } else { format!("<{}>", lanes.join(", ")) }
    }
}

/// A row's name, its columns, and code whose last instruction is measured. In the code, `$T` is the type and `$E` is
/// its element type. The code is empty where the operation does not exist.
type Row = (String, &'static [usize], Box<dyn Fn(Lanes) -> String + Sync>);

fn row(name: impl Into<String>, columns: &'static [usize], code: impl Fn(Lanes) -> String + Sync + 'static) -> Row {
    (name.into(), columns, Box::new(code))
}

fn fixed(name: impl Into<String>, columns: &'static [usize], code: impl Into<String>) -> Row {
    let code = code.into();
    row(name, columns, move |_| code.clone())
}

fn of_vectors(
    name: impl Into<String>,
    columns: &'static [usize],
    code: impl Fn(usize) -> String + Sync + 'static,
) -> Row {
    row(name, columns, move |lanes| if lanes.0 == 1 { String::new() } else { code(lanes.0) })
}

fn arithmetic() -> Vec<Row> {
    let mut rows = vec![fixed("add", INTEGERS, "add $T %a, %b"), fixed("and", &ALL[..5], "and $T %a, %b")];
    let constants: [(&str, OfCount<usize>); 4] =
        [("constant", |i| 3 + i % 4), ("uniform", |_| 3), ("powers", |i| 2 << (i % 4)), ("power", |_| 4)];
    for name in ["mul", "udiv", "sdiv", "urem", "srem", "shl", "lshr", "ashr"] {
        rows.push(fixed(name, INTEGERS, format!("{name} $T %a, %b")));
        for &(kind, lane) in &constants[..if name.contains("sh") { 2 } else { 4 }] {
            rows.push(row(format!("{name}/{kind}"), INTEGERS, move |t| format!("{name} $T %a, {}", t.constant(lane))));
        }
    }
    for predicate in ["eq", "ne", "sgt", "sge", "ugt", "uge"] {
        let compare = format!("icmp {predicate} $T %a,");
        rows.push(fixed(format!("icmp.{predicate}"), INTEGERS, format!("{compare} %b")));
        rows.push(row(format!("icmp.{predicate}/constant"), INTEGERS, move |t| {
            format!("{compare} {}", t.constant(|_| 3))
        }));
    }
    rows.extend(["fadd", "fmul", "fdiv"].map(|name| fixed(name, FLOATS, format!("{name} $T %a, %b"))));
    rows.extend([fixed("fneg", FLOATS, "fneg $T %a"), fixed("fcmp", FLOATS, "fcmp olt $T %a, %b")]);
    rows.push(row("select", ALL, |t| {
        let compare = if t.1.starts_with('i') { "icmp sgt" } else { "fcmp ogt" };
        format!("%c = {compare} $T %a, %b\nselect {} %c, $T %d, $T %b", t.of("i1"))
    }));
    rows.push(fixed("select/uniform", STORABLE, "select i1 %flag, $T %a, $T %b"));
    rows
}

fn intrinsics() -> Vec<Row> {
    let families: [(&[&str], _, _); 7] = [
        (&["abs", "ctlz", "cttz"], INTEGERS, "$T %a, i1 false"),
        (&["ctpop", "bitreverse"], INTEGERS, "$T %a"),
        (&["bswap"], &INTEGERS[1..], "$T %a"),
        (&["smax", "umax", "sadd.sat", "uadd.sat", "usub.sat"], INTEGERS, "$T %a, $T %b"),
        (&["fabs", "sqrt", "floor", "round"], FLOATS, "$T %a"),
        (&["maxnum", "maximum", "copysign"], FLOATS, "$T %a, $T %b"),
        (&["fma", "fmuladd"], FLOATS, "$T %a, $T %b, $T %d"),
    ];
    let mut rows = Vec::new();
    for (names, columns, arguments) in families {
        rows.extend(names.iter().map(|name| fixed(*name, columns, format!("call $T @llvm.{name}({arguments})"))));
    }
    rows.push(fixed("fshl", INTEGERS, "call $T @llvm.fshl($T %a, $T %b, $T %d)"));
    for (kind, step) in [("constant", 1), ("uniform", 0)] {
        let rotate =
            move |t: Lanes| format!("call $T @llvm.fshl($T %a, $T %a, $T {})", t.constant(|i| 3 + i % 4 * step));
        rows.push(row(format!("fshl/{kind}"), INTEGERS, rotate));
    }
    let reductions: [(&[&str], _, _); 4] = [
        (&["add", "mul", "smax", "umax"], INTEGERS, ""),
        (&["and"], &ALL[..5], ""),
        (&["fadd", "fmul"], FLOATS, "$E %e, "),
        (&["fmax", "fmaximum"], FLOATS, ""),
    ];
    for (names, columns, start) in reductions {
        let flags = if columns == FLOATS { "reassoc" } else { "" };
        rows.extend(names.iter().map(|&name| {
            let code = move |_| format!("call {flags} $E @llvm.vector.reduce.{name}({start}$T %a)");
            of_vectors(format!("reduce.{name}"), columns, code)
        }));
    }
    rows
}

fn casts() -> Vec<Row> {
    let mut rows = Vec::new();
    let mut cast = |name: &str, columns: &'static [usize], to: usize| {
        let opcode = name.trim_end_matches(".load").to_owned();
        let to = COLUMNS[to].0;
        let (load, source) = if opcode == name { ("", "%a") } else { ("%l = load $T, ptr %p, align $A\n", "%l") };
        if !columns.is_empty() {
            rows.push(row(format!("{name}/{to}"), columns, move |t| {
                format!("{load}{opcode} $T {source} to {}", t.of(to))
            }));
        }
    };
    for to in 1..5 {
        ["zext", "sext"].into_iter().for_each(|name| cast(name, &ALL[..to], to));
        ["zext.load", "sext.load"].into_iter().for_each(|name| cast(name, &ALL[1..to], to));
        cast("trunc", &ALL[to..5], to - 1);
        ["fptosi", "fptoui"].into_iter().for_each(|name| cast(name, FLOATS, to));
    }
    for &to in FLOATS {
        ["sitofp", "uitofp"].into_iter().for_each(|name| cast(name, INTEGERS, to));
    }
    cast("fpext", &[5], 6);
    cast("fptrunc", &[6], 5);
    rows
}

fn movements() -> Vec<Row> {
    let mut rows = vec![
        fixed("load", STORABLE, "load $T, ptr %p, align $A"),
        fixed("store", STORABLE, "store $T %a, ptr %p, align $A"),
        fixed("store/uniform", STORABLE, "store $T zeroinitializer, ptr %p, align $A"),
        row("store/constant", STORABLE, |t| format!("store $T {}, ptr %p, align $A", t.constant(|i| 3 + i))),
        of_vectors("insert.fresh", ALL, |_| "insertelement $T poison, $E %e, i32 0".into()),
    ];
    let places: [(&str, OfCount<usize>); 3] = [("first", |_| 0), ("low", |_| 1), ("high", |n| n - 1)];
    for (name, at) in places {
        rows.push(of_vectors(format!("insert.{name}"), ALL, move |n| {
            format!("insertelement $T %a, $E %e, i32 {}", at(n))
        }));
        rows.push(of_vectors(format!("extract.{name}"), ALL, move |n| format!("extractelement $T %a, i32 {}", at(n))));
    }
    let masks: [(&str, &str, OfCount<Vec<usize>>); 7] = [
        ("splat", "poison", |n| vec![0; n]),
        ("reverse", "poison", |n| (0..n).rev().collect()),
        ("permute", "poison", |n| (0..n).map(|i| (i * 5 + 1) % n).collect()),
        ("upper", "poison", |n| (n / 2..n).collect()),
        ("blend", "%b", |n| (0..n).map(|i| i + n * (i % 2)).collect()),
        ("mix", "%b", |n| (0..n).map(|i| (i * 5 + 1) % n + n * (i % 2)).collect()),
        ("concat", "%b", |n| (0..2 * n).collect()),
    ];
    rows.extend(masks.map(|(name, second, mask)| {
        of_vectors(format!("shuffle.{name}"), ALL, move |n| {
            let lanes: Vec<String> = mask(n).iter().map(|lane| format!("i32 {lane}")).collect();
            format!("shufflevector $T %a, $T {second}, <{} x i32> <{}>", lanes.len(), lanes.join(", "))
        })
    }));
    rows
}

/// The types of one cell, up to two registers or 32 lanes.
fn cell(column: usize, register_bits: usize) -> impl Iterator<Item = Lanes> {
    let (element, bits) = COLUMNS[column];
    (0..6).map(move |log| Lanes(1 << log, element)).take_while(move |lanes| lanes.0 * bits <= 2 * register_bits)
}

fn measure(flags: &[&str], register_bits: usize) -> String {
    let rows: Vec<Row> = [arithmetic(), intrinsics(), casts(), movements()].into_iter().flatten().collect();
    let mut module = String::new();
    for (_, columns, code) in &rows {
        for (t, column) in columns.iter().flat_map(|&column| cell(column, register_bits).map(move |t| (t, column))) {
            let function = format!(
                "define void @f{}($T %a, $T %b, $T %d, $E %e, i1 %flag, ptr %p) {{\n{}\nunreachable\n}}\n",
                module.len(),
                code(t)
            );
            module += &function
                .replace("$T", &t.of(t.1))
                .replace("$E", t.1)
                .replace("$A", &COLUMNS[column].1.div_ceil(8).to_string());
        }
    }
    let printed =
        run(Command::new("opt-22").args(["-passes=print<cost-model>", "-disable-output"]).args(flags), &module);
    assert_eq!(printed.code, Some(0), "{}", printed.stderr);
    let mut costs = printed.stderr.split("Printing analysis").skip(1).map(|function| {
        let measured = function.lines().rev().nth(1).and_then(|line| line.split_once("estimated cost of "));
        measured.and_then(|(_, rest)| rest.split(' ').next()).unwrap_or("-")
    });
    let heading =
        format!("# Reciprocal throughput for 1, 2, 4, … lanes of: {}\n", COLUMNS.map(|(name, _)| name).join(" | "));
    rows.iter().fold(heading, |table, (name, columns, _)| {
        let cells = (0..=columns[columns.len() - 1]).map(|column| {
            let count = if columns.contains(&column) { cell(column, register_bits).count() } else { 0 };
            costs.by_ref().take(count).collect::<Vec<_>>().join(" ")
        });
        format!("{table}{name}: {}\n", cells.collect::<Vec<_>>().join("|"))
    })
}

#[test]
#[ignore = "needs LLVM 22"]
fn the_tables_are_what_llvms_cost_model_gives() {
    let tables: Vec<String> =
        TABLES.par_iter().zip(VECTOR_TARGETS).map(|(&(_, bits), (_, flags))| measure(flags, bits)).collect();
    for ((name, _), table) in TABLES.iter().zip(tables) {
        expect_test::expect_file![in_package(&format!("src/target/{name}.costs"))].assert_eq(&table);
    }
}
