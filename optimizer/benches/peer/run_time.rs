//! How fast programs run without a pass, after `opt-22`'s passes, and after ours.
//!
//! Each variant of a program is compiled into an archive. `optrack bench` then links the archives, runs the programs in
//! interleaved rounds, and checks what they print.
//!
//! The time of the same code depends on where its loops lie in their cache lines, and a change in code that never runs
//! moves them. So each program is linked in several *layouts*, which put every function at each of its possible offsets.

use std::path::{Path, PathBuf};

use rayon::prelude::*;
use serde_json::Value;

use crate::markdown::{row, table};
use crate::optrack::{optrack, real_suite};
use crate::support::{BOTH, OURS, in_package, programs, tool};

const FRONT_END: [&str; 6] = ["-fno-slp-vectorize", "-fno-vectorize", "-march=x86-64-v3", "-S", "-emit-llvm", "-o-"];
const BACK_END: [&str; 3] = ["-O2", "-relocation-model=pic", "-filetype=obj"];
/// The bytes of padding in each layout. Functions are aligned to 16 bytes, and a cache line has 64.
const PADDINGS: [u32; 4] = [16, 32, 48, 64];
/// The time for each of the two comparisons.
const SECONDS: &str = "180";

/// The name of each variant, and its optimizer.
const VARIANTS: [(&str, Option<&str>); 3] = [("none", None), ("opt-22", Some("opt-22")), ("ours", Some(OURS))];

pub fn beside_llvm() {
    let scratch = tempfile::tempdir().unwrap();
    let scratch = scratch.path();
    let bundled = in_package("../benchsuite");
    for (name, files) in programs(&bundled) {
        add_program(&bundled.join(name), scratch, || {
            files.iter().map(|file| std::fs::read_to_string(file).unwrap()).collect()
        });
    }
    for entry in std::fs::read_dir(real_suite(&["--sources"])).unwrap() {
        let folder = entry.unwrap().path();
        add_program(&folder, scratch, || modules_of_library(&folder));
    }
    let [to_none, to_llvm] = ["none", "opt-22"].map(|old| compare(old, scratch));
    table(
        "Run time after both passes, with two standard errors",
        &[
            "program",
            "no pass",
            "its slowest layout against its fastest",
            "ours against no pass",
            "ours against opt-22",
        ],
    );
    let [first_rows, second_rows] = [&to_none, &to_llvm].map(|comparison| {
        let mut rows = Vec::from_iter(comparison["rows"].as_array().unwrap());
        rows.sort_by_key(|row| row["benchmark"].as_str());
        rows
    });
    for (first, second) in first_rows.chunks(PADDINGS.len()).zip(second_rows.chunks(PADDINGS.len())) {
        let name = program_of(first[0]);
        assert!(first.iter().chain(second).all(|row| program_of(row) == name));
        let times = || first.iter().map(|row| row["from"].as_f64().unwrap());
        let spread = times().fold(0.0, f64::max) / times().fold(f64::MAX, f64::min) - 1.0;
        let time = format!("{:.0} ms", times().sum::<f64>() / first.len() as f64);
        row(&[name.into(), time, format!("{:+.1}%", 100.0 * spread), mean_change(first), mean_change(second)]);
    }
    let [first, second] = [&to_none, &to_llvm].map(|comparison| mean_change(&[&comparison["geomean"]]));
    row(&["geomean".into(), String::new(), String::new(), first, second]);
    println!("\nThe comparisons had {} and {} rounds.", to_none["rounds"], to_llvm["rounds"]);
}

fn program_of(row: &Value) -> &str {
    row["benchmark"].as_str().unwrap().rsplit_once('-').unwrap().0
}

/// Formats the geometric mean of the rows' changes, and two standard errors of it.
fn mean_change(rows: &[&Value]) -> String {
    let figures = |key: &'static str| rows.iter().map(move |row| row[key].as_f64().unwrap_or(0.0));
    let count = rows.len() as f64;
    let change = (figures("change").map(f64::ln_1p).sum::<f64>() / count).exp_m1();
    let noise = figures("noise").map(|noise| noise * noise).sum::<f64>().sqrt() / count;
    format!("{:+.1}% ±{:.1}%", 100.0 * change, 200.0 * noise)
}

/// Returns the table of run times from a comparison of the variant `old` with ours.
fn compare(old: &str, scratch: &Path) -> Value {
    let mut command = optrack();
    command.arg("bench").args([old, "ours"].map(|variant| format!("cc -L{}", scratch.join(variant).display())));
    command.arg("--suite").arg(scratch.join("suite")).args(["--run", "--meter", "time", "--stat", "run:task-clock"]);
    let output = command.args(["--format", "json", "--precision", "0.05%", "--seconds", SECONDS]).output().unwrap();
    assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
    let mut comparison: Value = serde_json::from_slice(&output.stdout).unwrap();
    assert_eq!(comparison["failures"], Value::Array(Vec::new()), "a program is miscompiled");
    comparison["tables"][0].take()
}

/// Compiles a library of the real suite and its driver to IR, with the flags that the suite gives to each file.
fn modules_of_library(folder: &Path) -> Vec<String> {
    let manifest: toml::Table = std::fs::read_to_string(folder.join("benchmark.toml")).unwrap().parse().unwrap();
    let compile = |(file, flags): (&String, &toml::Value)| {
        let flags = flags.as_array().unwrap().iter().map(|flag| flag.as_str().unwrap());
        let mut arguments = Vec::from_iter(flags.map(|flag| flag.replace("{benchmark}", folder.to_str().unwrap())));
        arguments.extend(FRONT_END.map(String::from));
        arguments.push(folder.join(file).display().to_string());
        tool("clang-22", &arguments, "")
    };
    Vec::from_iter(manifest["files"].as_table().unwrap()).into_par_iter().map(compile).collect()
}

/// Adds each layout of the benchmark in `folder` to the suite in `scratch`, if it is a program that can be run.
fn add_program(folder: &Path, scratch: &Path, modules: impl Fn() -> Vec<String>) {
    let Ok(expected) = std::fs::read(folder.join("expected.txt")) else { return };
    let name = folder.file_name().unwrap().to_str().unwrap();
    let modules = modules();
    VARIANTS.par_iter().for_each(|&(variant, optimizer)| archive(name, &modules, optimizer, &scratch.join(variant)));
    let manifest = format!("link = \"program\"\nlink_flags = [\"-l{name}-variant\", \"-pthread\"]\n");
    for padding in PADDINGS {
        let benchmark = scratch.join("suite").join(format!("{name}-{padding}"));
        std::fs::create_dir_all(&benchmark).unwrap();
        std::fs::write(benchmark.join("expected.txt"), &expected).unwrap();
        std::fs::write(benchmark.join("benchmark.toml"), &manifest).unwrap();
        // The linker puts the code of the archive after this.
        let source = format!(r#"__asm__(".text\n.balign 64\n.skip {padding}");"#);
        std::fs::write(benchmark.join("padding.c"), source).unwrap();
    }
}

fn archive(name: &str, modules: &[String], optimizer: Option<&str>, folder: &Path) {
    std::fs::create_dir_all(folder).unwrap();
    let compile = |(index, module): (usize, &String)| {
        let module = optimizer.map_or(module.clone(), |optimizer| tool(optimizer, &["-S", BOTH], module));
        let object = folder.join(format!("{name}-{index}.o"));
        tool("llc-22", &[&BACK_END[..], &["-o", object.to_str().unwrap()]].concat(), &module);
        object
    };
    let mut arguments: Vec<PathBuf> = vec!["rcs".into(), folder.join(format!("lib{name}-variant.a"))];
    arguments.par_extend(modules.par_iter().enumerate().map(compile));
    tool("ar", &arguments, "");
}
