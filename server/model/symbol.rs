//! Turns a linker's symbol into the name of its function, which stays the same from one build to the next.

const MAX_NAME_CHARS: usize = 1000;
/// Compilers append these words, and numbers, to the symbols of a function's copies and parts.
const CLONE_SUFFIXES: [&str; 11] = [
    "llvm",
    "cold",
    "part",
    "isra",
    "constprop",
    "lto_priv",
    "localalias",
    "specialized",
    "argprom",
    "argelim",
    "__uniq",
];

/// Demangles a symbol of C++ or Rust, without Rust's hash. Any other symbol is returned as it is.
pub(crate) fn demangle(symbol: &str) -> String {
    if let Ok(rust) = rustc_demangle::try_demangle(symbol) {
        return format!("{rust:#}");
    }
    // Without this check, the C function `f` would be read as the C++ type `float`.
    if symbol.trim_start_matches('_').starts_with('Z')
        && let Some(name) = cpp_demangle::Symbol::new(symbol).ok().and_then(|symbol| symbol.demangle().ok())
    {
        return name;
    }
    symbol.into()
}

/// Returns the demangled name without the symbol's version, and without the suffixes of a clone.
pub(crate) fn function_name(symbol: &str) -> String {
    let mut symbol = symbol.split_once('@').map_or(symbol, |(unversioned, _)| unversioned);
    while let Some((rest, suffix)) = symbol.rsplit_once('.')
        && !rest.is_empty()
        && (CLONE_SUFFIXES.contains(&suffix) || suffix.parse::<u128>().is_ok())
    {
        symbol = rest;
    }
    format!("{:.MAX_NAME_CHARS$}", demangle(symbol)).replace(char::is_control, "")
}

#[cfg(test)]
mod tests {
    use super::function_name;

    #[test]
    fn hashes_versions_and_clones_are_no_part_of_a_name() {
        for (symbol, name) in [
            ("_ZN3opt5lexer4next17h0123456789abcdefE", "opt::lexer::next"),
            ("_ZN3opt5lexer4next17hfedcba9876543210E.llvm.1234567890123456789", "opt::lexer::next"),
            ("_RNvCs15kBYyAo9fc_6parser7example", "parser::example"),
            ("_ZN4llvm6Parser5parseEi.cold.1", "llvm::Parser::parse(int)"),
            ("emit.constprop.0.isra.0", "emit"),
            ("memcpy@@GLIBC_2.14", "memcpy"),
            ("f", "f"),
            ("runtime.mallocgc", "runtime.mallocgc"),
        ] {
            assert_eq!(function_name(symbol), name);
            assert_eq!(function_name(name), name);
        }
    }
}
