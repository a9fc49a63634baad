//! Makes large modules with debug information, from C++ and from Rust.

use std::path::{Path, PathBuf};

use crate::support::{in_package, tool};

/// A few lines that instantiate much of the standard library.
const CPP_SOURCE: &str = "#include <algorithm>
#include <deque>
#include <future>
#include <map>
#include <random>
#include <regex>
#include <unordered_map>
template <class Text, class Number> Number use(const Text &text, std::deque<Number> numbers) {
    std::map<Text, std::unordered_map<Number, Text>> maps;
    std::shuffle(numbers.begin(), numbers.end(), std::mt19937());
    std::stable_sort(numbers.begin(), numbers.end());
    maps[text][numbers[0]] = std::regex_replace(text, std::basic_regex<typename Text::value_type>(text), text);
    return std::async([&] { return Number(maps.size()); }).get();
}
template int use(const std::string &, std::deque<int>);
template double use(const std::wstring &, std::deque<double>);
";

pub fn cpp(folder: &Path) -> PathBuf {
    let module = folder.join("cpp.ll");
    let flags =
        ["-xc++", "-O2", "-g", "-w", "-fno-slp-vectorize", "-fno-vectorize", "-march=x86-64-v3", "-S", "-emit-llvm"];
    tool("clang++-22", &[&flags[..], &["-", "-o", module.to_str().unwrap()]].concat(), CPP_SOURCE);
    module
}

/// Compiles the largest crate that the optimizer depends on. `opt-22` reads the result only if rustc has LLVM 22 or older.
pub fn rust(folder: &Path) -> PathBuf {
    let module = folder.join("rust.ll");
    let manifest = format!("--manifest-path={}", in_package("Cargo.toml").display());
    let target = format!("--target-dir={}", folder.display());
    let emit = format!("--emit=llvm-ir={}", module.display());
    let for_cargo = ["rustc", "--release", "--package=clap_builder", &manifest, &target, "--"];
    let for_rustc = ["-g", "-Copt-level=2", "-Cno-vectorize-slp", "-Cno-vectorize-loops", &emit];
    tool(env!("CARGO"), &[&for_cargo[..], &for_rustc].concat(), "");
    module
}
