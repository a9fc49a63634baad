//! Chooses the flags of a command that both gcc and clang take, and that decide what is compiled. This file does no I/O.

use std::path::{Path, PathBuf};

use path_clean::PathClean;

use crate::measure::capture::invocation::{is_among, starts_with_any, takes_value};

/// Each of these options names a folder of headers.
const FOLDER_OPTIONS: &str = "-I -iquote -isystem -idirafter";
/// Each of these options names a file that is read before the source.
const FILE_OPTIONS: &str = "-include -imacros";
const KEPT_PREFIXES: &str = "-D -U -O -std= -Wno- -Wp,-D -Wp,-U -march= -mtune= -mcpu= -mfpu= -mfloat-abi= -mabi= \
    -mcmodel= -gdwarf -fvisibility -fstack-protector -ftemplate-depth= -fconstexpr-depth= -ffp-contract= -ftls-model= \
    -fcf-protection -ftrivial-auto-var-init= -falign-functions";
const KEPT: &str = "-w -g -g0 -g1 -g2 -g3 -ggdb -ansi -pthread -nostdinc -nostdinc++ -trigraphs -undef -m32 -m64 -marm \
    -mthumb -mfpmath=sse -fsanitize=address -fsanitize=undefined -fsanitize=thread";
/// A name with one of these prefixes is kept after `-m` and after `-mno-`.
const MACHINE_FEATURES: &str = "adx aes avx bmi crc32 cx16 f16c fma gfni lzcnt mmx movbe omit-leaf-frame-pointer pclmul \
    popcnt rdrnd red-zone sha sse ssse3 vaes vpclmulqdq xsave";
/// Each of these names is kept after `-f` and after `-fno-`.
const FEATURES: &str = "PIC pic PIE pie access-control asm asynchronous-unwind-tables builtin char8_t common coroutines \
    data-sections delete-null-pointer-checks elide-constructors exceptions fast-math finite-math-only freestanding \
    function-sections gnu89-inline ident inline inline-functions jump-tables math-errno ms-extensions \
    omit-frame-pointer openmp openmp-simd operator-names optimize-sibling-calls permissive plt rounding-math rtti \
    semantic-interposition short-enums short-wchar signed-char signed-zeros sized-deallocation stack-clash-protection \
    stack-protector strict-aliasing strict-enums strict-overflow threadsafe-statics trapping-math trapv tree-vectorize \
    unroll-loops unsafe-math-optimizations unsigned-char unwind-tables wrapv";
/// These flags affect only messages, paths, linking or the form of an LTO object, so nobody misses them.
const UNIMPORTANT_PREFIXES: &str = "-W -pedantic --pedantic -pipe -l -L -Q -shared -static -rdynamic -pie -no-pie \
    -fdiagnostics- -fcolor-diagnostics -fansi-escape-codes -fmessage-length -fdebug-prefix-map -ffile-prefix-map \
    -fmacro-prefix-map -ffat-lto-objects -fno-fat-lto-objects -fuse-l -fpch- -include-pch --driver-mode";

#[derive(Clone, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Flag {
    Plain(String),
    /// One of [`FOLDER_OPTIONS`], with an absolute path.
    Folder(&'static str, PathBuf),
    /// One of [`FILE_OPTIONS`]. The path is as the command has it, unless it is a file in the command's folder.
    File(&'static str, PathBuf),
}

#[derive(Clone, Default)]
pub(super) struct PortableFlags {
    pub words: Vec<Flag>,
    /// The flags that were left out although they may change the generated code.
    pub dropped: Vec<String>,
}

fn is_kept(word: &str) -> bool {
    let feature = word.strip_prefix("-fno-").or(word.strip_prefix("-f"));
    let machine_feature = word.strip_prefix("-mno-").or(word.strip_prefix("-m"));
    is_among(KEPT, word)
        || starts_with_any(KEPT_PREFIXES, word)
        || machine_feature.is_some_and(|feature| starts_with_any(MACHINE_FEATURES, feature))
        || feature.is_some_and(|feature| is_among(FEATURES, feature) || feature.starts_with("builtin-"))
}

impl PortableFlags {
    /// `flags` are those of a command that runs in `folder`.
    pub(super) fn of(flags: &[String], folder: &Path, is_file: impl Fn(&Path) -> bool) -> PortableFlags {
        let mut portable = PortableFlags::default();
        // CMake passes a precompiled header to clang as `-Xclang -include -Xclang FILE`.
        let is_wrapping_include = |index: usize| {
            let wraps = |at: usize| flags.get(at).is_some_and(|next| next.starts_with("-include"));
            flags[index] == "-Xclang" && (wraps(index + 1) || (index > 0 && wraps(index - 1)))
        };
        let mut words =
            (0..flags.len()).filter(|&index| !is_wrapping_include(index)).map(|index| flags[index].as_str());
        while let Some(word) = words.next() {
            let value = if takes_value(word) { words.next() } else { None };
            let path_after = |options: &'static str| {
                let option = options
                    .split(' ')
                    .find(|option| word == *option || (word.starts_with(option) && value.is_none()))?;
                Some((option, value.unwrap_or(&word[option.len()..])))
            };
            let whole = [word].into_iter().chain(value).map(String::from);
            if let Some((option, path)) = path_after(FOLDER_OPTIONS) {
                portable.words.push(Flag::Folder(option, folder.join(path).clean()));
            } else if let Some((option, path)) = path_after(FILE_OPTIONS) {
                let here = folder.join(path).clean();
                portable.words.push(Flag::File(option, if is_file(&here) { here } else { path.into() }));
            } else if let Some(warning) = word.strip_prefix("-Wno-error=") {
                // gcc refuses this form for a warning that it does not know.
                portable.words.push(Flag::Plain(format!("-Wno-{warning}")));
            } else if word == "-flto" || word.starts_with("-flto=") {
                portable.words.push(Flag::Plain("-flto".into()));
            } else if is_kept(word) || word == "-fno-lto" {
                portable.words.extend(whole.map(Flag::Plain));
            } else if !starts_with_any(UNIMPORTANT_PREFIXES, word) {
                portable.dropped.push(Vec::from_iter(whole).join(" "));
            }
        }
        portable
    }

    pub(super) fn plain(&self) -> impl Iterator<Item = &String> {
        self.words.iter().filter_map(|flag| if let Flag::Plain(word) = flag { Some(word) } else { None })
    }

    /// Spells the flags, with each absolute path as `spell` gives it. A flag is left out if `spell` gives nothing.
    pub(super) fn spelled(&self, spell: impl Fn(&Path) -> Option<String>) -> Vec<String> {
        let mut words = Vec::new();
        for flag in &self.words {
            match flag {
                Flag::Plain(word) => words.push(word.clone()),
                Flag::File(option, path) if path.is_relative() => {
                    words.extend([option.to_string(), path.display().to_string()])
                }
                Flag::Folder(option, path) | Flag::File(option, path) => {
                    words.extend(spell(path).into_iter().flat_map(|path| [option.to_string(), path]))
                }
            }
        }
        words
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn paths_become_absolute_and_one_compilers_flags_are_left_out() {
        let command = "-D A=1 -I../include -isystem /opt/x -Wall -Werror -Wno-error=foo -O3 -flto=auto -fno-fat-lto-objects \
            -fno-tree-vrp -mllvm -x -mavx2 -mno-fentry --param a=1 -fno-rtti -Xclang -include-pch -Xclang p.pch -Xclang -include \
            -Xclang p.h -include stdio.h -std=gnu++17";
        let words = Vec::from_iter(command.split(' ').map(String::from));
        let flags = PortableFlags::of(&words, Path::new("/p/build"), |path| path.ends_with("p.h"));
        assert_eq!(
            flags.spelled(|path| Some(path.display().to_string())).join(" "),
            "-D A=1 -I /p/include -isystem /opt/x -Wno-foo -O3 -flto -mavx2 -fno-rtti -include /p/build/p.h \
             -include stdio.h -std=gnu++17"
        );
        assert_eq!(flags.dropped, ["-fno-tree-vrp", "-mllvm -x", "-mno-fentry", "--param a=1"]);
    }
}
