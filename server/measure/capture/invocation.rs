//! Parses a compiler's command line. This file does no I/O.

use std::ffi::OsString;
use std::path::{Path, PathBuf};

/// The value of each of these options is the next word, so that word is not an input.
const WITH_VALUE: &str = "-A -B -D -F -G -I -L -T -U -e -l -u -z --config --define-macro --gcc-toolchain --include \
    --include-directory --imacros --param --std --sysroot --undefine-macro -arch -bundle_loader \
    -compatibility_version -current_version -cxx-isystem -exported_symbols_list -fdebug-compilation-dir -filelist \
    -force_load -framework -iapinotes-modules -idirafter -iframework -imacros -imultilib -include -include-pch \
    -install_name -iprefix -iquote -isysroot -isystem -isystem-after -ivfsoverlay -iwithprefix -iwithprefixbefore \
    -iwithsysroot -meabi -mllvm -mthread-model -resource-dir -rpath -stdlib++-isystem -target -undefined \
    -weak_framework -working-directory";
/// The word after each of these options names a file that the build writes, or text that goes into such a file.
const SIDE_OUTPUTS: &str = "-MF -MJ -MQ -MT --serialize-diagnostics -serialize-diagnostics -dependency-file -dumpdir";
/// An option with one of these prefixes is a single word that chooses what is written, and where.
const OUTPUT_PREFIXES: &str = "-M -Wp,-M --write-dependencies --write-user-dependencies -save-temps --save-temps \
    -save-stats -ftime-trace -fmodule-output -foptimization-record-file -fproc-stat-report";
/// With any of these options, the compiler generates no code.
const NOT_COMPILING: &str = "-E -M -MM -### -fsyntax-only -fdriver-only -emit-ast --analyze --precompile \
    --preprocess --dependencies --user-dependencies --version --help -help -dumpversion -dumpmachine";
const EXTENSIONS: &str = "c i C cc CC cp cpp CPP cxx CXX c++ C++ ii cppm";
const C_EXTENSIONS: &str = "c i";
const LANGUAGES: &str = "c c++ cpp-output c++-cpp-output c++-module";

/// autoconf, cc-rs and CMake test a compiler with files whose stems end in these words.
const PROBE_STEMS: &str = "conftest flag_check CMakeCCompilerId CMakeCXXCompilerId";
/// CMake and Meson test a compiler in folders whose names start with these words.
const PROBE_FOLDERS: &str = "CMakeScratch CMakeTmp cmTC_ _CMakeLTOTest meson-private";

pub(crate) fn is_among(list: &str, word: &str) -> bool {
    list.split(' ').any(|item| item == word)
}

pub(crate) fn starts_with_any(list: &str, word: &str) -> bool {
    list.split(' ').any(|item| word.starts_with(item))
}

pub(crate) struct SourceFile {
    pub path: PathBuf,
    /// The language that `-x` has set for this file.
    pub language: Option<String>,
}

impl SourceFile {
    fn is_c_or_cxx(&self) -> bool {
        match &self.language {
            Some(language) => is_among(LANGUAGES, language),
            None => is_among(EXTENSIONS, &self.path.extension().unwrap_or_default().to_string_lossy()),
        }
    }
}

#[derive(Default)]
pub(crate) struct CompilerInvocation {
    /// The C and C++ files that become code.
    pub sources: Vec<SourceFile>,
    /// All arguments except the inputs and the options that write files.
    pub flags: Vec<OsString>,
    pub output: PathBuf,
    /// The command generates no code. The other fields are then empty.
    pub is_query: bool,
}

impl CompilerInvocation {
    /// The response files in `args` must have been expanded already.
    pub(crate) fn parse(args: Vec<OsString>) -> CompilerInvocation {
        let mut invocation = CompilerInvocation::default();
        let mut language = None;
        let mut options_ended = false;
        let mut args = args.into_iter();
        while let Some(arg) = args.next() {
            match &*arg.to_string_lossy() {
                word if options_ended || !word.starts_with('-') => {
                    invocation.sources.push(SourceFile { path: PathBuf::from(&arg), language: language.clone() });
                }
                "--" => options_ended = true,
                "-" | "-c" | "-S" | "--compile" | "--assemble" => {}
                "-o" | "--output" => invocation.output = args.next().unwrap_or_default().into(),
                "-x" | "--language" => language = named_language(&args.next().unwrap_or_default().to_string_lossy()),
                word if is_among(NOT_COMPILING, word) || starts_with_any("-print- --print-", word) => {
                    return CompilerInvocation { is_query: true, ..CompilerInvocation::default() };
                }
                word if is_among(SIDE_OUTPUTS, word) => drop(args.next()),
                word if starts_with_any(OUTPUT_PREFIXES, word) => {}
                word if takes_value(word) => {
                    invocation.flags.extend([arg.clone()].into_iter().chain(args.next()));
                }
                word => {
                    if let Some(name) = word.strip_prefix("-x").or(word.strip_prefix("--language=")) {
                        language = named_language(name);
                    } else if let Some(path) = word.strip_prefix("-o").or(word.strip_prefix("--output=")) {
                        invocation.output = path.into();
                    } else {
                        invocation.flags.push(arg.clone());
                    }
                }
            }
        }
        invocation.sources.retain(SourceFile::is_c_or_cxx);
        invocation
    }

    /// Whether a build system, working in `folder`, compiles `source` only to learn about the compiler.
    pub(crate) fn is_probe(&self, source: &Path, folder: &Path) -> bool {
        let stem = source.file_stem().unwrap_or_default().to_string_lossy();
        let output = folder.join(&self.output);
        PROBE_STEMS.split(' ').any(|ending| stem.ends_with(ending))
            || output.iter().any(|part| starts_with_any(PROBE_FOLDERS, &part.to_string_lossy()))
    }
}

/// Whether the name of a source says that it is C++.
pub(crate) fn is_cxx(source: &Path) -> bool {
    let extension = source.extension().unwrap_or_default().to_string_lossy();
    is_among(EXTENSIONS, &extension) && !is_among(C_EXTENSIONS, &extension)
}

/// Splits the path of a CMake object, `…/CMakeFiles/TARGET.dir/FILE`, into the target and the file.
pub(crate) fn cmake_target(object: &str) -> Option<(&str, &str)> {
    object.split_once("CMakeFiles/")?.1.split_once(".dir/")
}

/// Whether the next word is the value of this option.
pub(crate) fn takes_value(option: &str) -> bool {
    is_among(WITH_VALUE, option) || (option.starts_with("-X") && !option.contains('='))
}

fn named_language(name: &str) -> Option<String> {
    if name == "none" { None } else { Some(name.into()) }
}
