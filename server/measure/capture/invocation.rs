//! What a compiler's command line asks for. No I/O.

use std::ffi::OsString;
use std::path::{Path, PathBuf};

/// Options whose value is the next word, which is therefore no input.
const WITH_VALUE: &str = "-A -B -D -F -G -I -L -T -U -e -l -u -z --config --define-macro --gcc-toolchain --include \
    --include-directory --imacros --param --std --sysroot --undefine-macro -arch -bundle_loader \
    -compatibility_version -current_version -cxx-isystem -exported_symbols_list -fdebug-compilation-dir -filelist \
    -force_load -framework -iapinotes-modules -idirafter -iframework -imacros -imultilib -include -include-pch \
    -install_name -iprefix -iquote -isysroot -isystem -isystem-after -ivfsoverlay -iwithprefix -iwithprefixbefore \
    -iwithsysroot -meabi -mllvm -mthread-model -resource-dir -rpath -stdlib++-isystem -target -undefined \
    -weak_framework -working-directory";
/// Options that name a file of the build's, or what goes into one, in the next word.
const SIDE_OUTPUTS: &str = "-MF -MJ -MQ -MT --serialize-diagnostics -serialize-diagnostics -dependency-file -dumpdir";
/// The beginnings of single words that choose what is written, and where.
const OUTPUT_PREFIXES: &str = "-M -Wp,-M --write-dependencies --write-user-dependencies -save-temps --save-temps \
    -save-stats -ftime-trace -fmodule-output -foptimization-record-file -fproc-stat-report";
/// With one of these, no code is made.
const NOT_COMPILING: &str = "-E -M -MM -### -fsyntax-only -fdriver-only -emit-ast --analyze --precompile \
    --preprocess --dependencies --user-dependencies --version --help -help -dumpversion -dumpmachine";
const EXTENSIONS: &str = "c i C cc CC cp cpp CPP cxx CXX c++ C++ ii cppm";
const LANGUAGES: &str = "c c++ cpp-output c++-cpp-output c++-module";

/// How the files that autoconf, cc-rs and CMake test a compiler with end, without their extension.
const PROBE_STEMS: &str = "conftest flag_check CMakeCCompilerId CMakeCXXCompilerId";
/// How the folders that CMake and Meson do so in begin.
const PROBE_FOLDERS: &str = "CMakeScratch CMakeTmp cmTC_ _CMakeLTOTest meson-private";

fn is_among(list: &str, word: &str) -> bool {
    list.split(' ').any(|item| item == word)
}

fn starts_with_any(list: &str, word: &str) -> bool {
    list.split(' ').any(|item| word.starts_with(item))
}

pub(crate) struct Source {
    pub path: PathBuf,
    /// From `-x`.
    pub language: Option<String>,
}

impl Source {
    fn is_c_or_cxx(&self) -> bool {
        match &self.language {
            Some(language) => is_among(LANGUAGES, language),
            None => is_among(EXTENSIONS, &self.path.extension().unwrap_or_default().to_string_lossy()),
        }
    }
}

#[derive(Default)]
pub(crate) struct Invocation {
    /// The C and C++ files that become code.
    pub sources: Vec<Source>,
    /// All else but inputs and the options that write files.
    pub flags: Vec<OsString>,
    pub output: PathBuf,
    /// It makes no code, and nothing else is known of it.
    pub is_query: bool,
}

impl Invocation {
    /// `args` holds no response files.
    pub(crate) fn parse(args: Vec<OsString>) -> Invocation {
        let mut invocation = Invocation::default();
        let (mut language, mut options_ended) = (None, false);
        let mut args = args.into_iter();
        while let Some(arg) = args.next() {
            match &*arg.to_string_lossy() {
                word if options_ended || !word.starts_with('-') => {
                    invocation.sources.push(Source { path: PathBuf::from(&arg), language: language.clone() });
                }
                "--" => options_ended = true,
                "-" | "-c" | "-S" | "--compile" | "--assemble" => {}
                "-o" | "--output" => invocation.output = args.next().unwrap_or_default().into(),
                "-x" | "--language" => language = named_language(&args.next().unwrap_or_default().to_string_lossy()),
                word if is_among(NOT_COMPILING, word) || starts_with_any("-print- --print-", word) => {
                    return Invocation { is_query: true, ..Invocation::default() };
                }
                word if is_among(SIDE_OUTPUTS, word) => drop(args.next()),
                word if starts_with_any(OUTPUT_PREFIXES, word) => {}
                word if is_among(WITH_VALUE, word) || (word.starts_with("-X") && !word.contains('=')) => {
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
        invocation.sources.retain(Source::is_c_or_cxx);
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

fn named_language(name: &str) -> Option<String> {
    (name != "none").then(|| name.into())
}
