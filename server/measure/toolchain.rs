//! Identifies the tools and files that a measurement takes from outside the checkout and the suite. A commit is not
//! blamed for a difference if the toolchain changed too.

use std::collections::{BTreeMap, BTreeSet};
use std::os::unix::fs::MetadataExt;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::sync::{Mutex, PoisonError};

use anyhow::Result;
use jiff::Timestamp;

use super::file_digests::{checksum, short_digest};
use super::trace::is_script;
use crate::model::{Config, FileList, Plan};

/// The compilers, assemblers and linkers that builds commonly start.
const USUAL_TOOLS: [&str; 16] = [
    "cc", "c++", "gcc", "g++", "clang", "clang++", "gfortran", "rustc", "go", "ghc", "ocamlopt", "zig", "as", "ld",
    "ld.lld", "mold",
];
const TOOL_VARIABLES: [&str; 3] = ["CC", "CXX", "RUSTC"];
/// These programs are installed under a compiler's name, and pass the work on to the next such compiler on `PATH`.
const COMPILER_CACHES: [&str; 5] = ["ccache", "sccache", "buildcache", "distcc", "icecc"];
/// A file in these folders that changes during a job has been upgraded. It is not a product of the build.
const SYSTEM_FOLDERS: [&str; 6] = ["/bin", "/lib", "/lib64", "/usr/bin", "/usr/lib", "/usr/lib64"];
const DIGEST_DIGITS: usize = 8;

/// The tools that are the same for every commit.
#[derive(Clone)]
pub(crate) struct Toolchain {
    /// The real path and the digest of each program that was found, by the program's name.
    programs: BTreeMap<String, (PathBuf, String)>,
    /// The digests of the programs and paths that the setting `toolchain` names.
    named: BTreeMap<String, String>,
    /// When the tools were first looked for, which is before anything was built.
    since: Timestamp,
    /// The user's working tree. The compiler that is built in it may be on `PATH`, but is not part of the toolchain.
    working_tree: Option<PathBuf>,
}

/// The files that a build or a compiler has been seen to write, such as a compiler installed outside its checkout.
static BUILT_FILES: Mutex<BTreeSet<PathBuf>> = Mutex::new(BTreeSet::new());

impl Toolchain {
    /// Finds the usual tools on `PATH`, the tools that the build command or `CC`, `CXX` and `RUSTC` name, and the
    /// entries of the setting `toolchain`.
    pub(crate) async fn find(plan: &Plan, working_tree: Option<&Path>) -> Result<Toolchain> {
        let working_tree = working_tree.and_then(|folder| folder.canonicalize().ok());
        let empty =
            Toolchain { programs: BTreeMap::new(), named: BTreeMap::new(), since: Timestamp::now(), working_tree };
        empty.find_again(plan).await
    }

    pub(super) async fn find_again(&self, plan: &Plan) -> Result<Toolchain> {
        let mut names = Vec::from(USUAL_TOOLS.map(String::from));
        let scripts = TOOL_VARIABLES.iter().filter_map(|name| std::env::var(name).ok()).chain(plan.build.clone());
        names.extend(scripts.flat_map(|script| tools_named_in(&script)));
        let configured = plan.toolchain.clone();
        let earlier = self.clone();
        let find = move || {
            let programs = names.into_iter().filter_map(|name| Some((name.clone(), find_program(&name)?))).collect();
            let digest_of = |name: &str| {
                if name.contains('/') { digest_of_path(Path::new(name)) } else { Some(find_program(name)?.1) }
            };
            let named = configured.into_iter().map(|name| (name.clone(), digest_of(&name).unwrap_or("missing".into())));
            Toolchain { programs, named: named.collect(), ..earlier }
        };
        Ok(tokio::task::spawn_blocking(find).await?)
    }

    /// Leaves out the programs that have turned out to be products of the build.
    fn digests(&self) -> BTreeMap<String, String> {
        let programs = self.programs.iter().filter(|(_, (path, _))| self.is_dependency(path));
        programs.map(|(name, (_, digest))| (name.clone(), digest.clone())).chain(self.named.clone()).collect()
    }

    /// The list of the tools, with the programs and files that a config names outside its checkout and its suite.
    pub(super) fn list_for(&self, config: &Config) -> String {
        let mut tools = self.digests();
        let commands = [&config.command, &config.link, &config.run];
        let programs = commands.iter().filter_map(|words| words.first()).filter(|name| !name.contains(['/', '{']));
        let of_build = config.build.iter().flat_map(|script| tools_named_in(script));
        for name in programs.cloned().chain(of_build) {
            tools.extend(
                find_program(&name).filter(|(path, _)| self.is_dependency(path)).map(|(_, digest)| (name, digest)),
            );
        }
        for word in commands.into_iter().flatten().chain(config.env.values()).filter(|word| !word.contains('{')) {
            // A path may be part of a word, as in `-fplugin=/opt/plugin.so` and `@/etc/flags`.
            let paths = word.split(['=', ',', '@']).map(Path::new).filter(|path| path.is_absolute());
            for path in paths.filter(|path| self.is_dependency(path)) {
                tools.extend(digest_of_file(path).map(|digest| (path.display().to_string(), digest)));
            }
        }
        FileList::write(&tools)
    }

    pub(super) fn list(&self) -> String {
        FileList::write(&self.digests())
    }

    /// The list of the `traced` files that lie outside the `own` folders.
    pub(super) fn list_loaded(&self, traced: &[String], own: &[PathBuf]) -> String {
        let own = Vec::from_iter(own.iter().filter_map(|folder| folder.canonicalize().ok()));
        let outside = traced.iter().map(Path::new).filter(|path| !own.iter().any(|folder| path.starts_with(folder)));
        let entries = outside.filter(|path| self.is_dependency(path)).filter_map(|path| {
            // The folder tells apart two versions that a commit may choose between. A digest of the folder keeps the
            // name short.
            let folder = short_digest([path.parent()?.as_os_str().as_encoded_bytes()]);
            let name = without_minor_version(path.file_name()?.to_str()?);
            Some((format!("{name}@{folder:.4}"), checksum(path).ok()?))
        });
        FileList::write(&entries.collect())
    }

    /// optrack itself is not a dependency, so that an upgrade of optrack does not split a history in two.
    fn is_dependency(&self, path: &Path) -> bool {
        let is_in = |folders: &[&str]| folders.iter().any(|folder| path.starts_with(folder));
        let Ok(file) = path.metadata() else { return false };
        let is_in_working_tree = self.working_tree.as_ref().is_some_and(|folder| path.starts_with(folder));
        if !file.is_file() || is_in_working_tree || is_in(&["/dev", "/proc", "/sys"]) || is_optrack(path) {
            return false;
        }
        let mut built_files = BUILT_FILES.lock().unwrap_or_else(PoisonError::into_inner);
        let is_new = Timestamp::new(file.ctime(), file.ctime_nsec() as i32).is_ok_and(|changed| changed >= self.since);
        if is_new && !is_in(&SYSTEM_FOLDERS) {
            built_files.insert(path.into());
        }
        !built_files.contains(path)
    }
}

/// Shortens `libz.so.1.2` to `libz.so.1`, so that an upgrade to `libz.so.1.3` shows as a change of the same library.
fn without_minor_version(name: &str) -> &str {
    let Some((_, version)) = name.split_once(".so.") else { return name };
    version.find('.').map_or(name, |dot| &name[..name.len() - version.len() + dot])
}

fn is_optrack(path: &Path) -> bool {
    path.ends_with("optrack")
        || std::env::current_exe().is_ok_and(|own| path.canonicalize().is_ok_and(|real| real == own))
}

/// The words of a shell script that are usual tools, as `gcc-14` and `/opt/llvm/bin/clang++` are.
fn tools_named_in(script: &str) -> Vec<String> {
    let is_tool = |word: &&str| {
        let name = word.rsplit('/').next().unwrap_or_default();
        let name = name.trim_end_matches(|c: char| c.is_ascii_digit() || c == '.').trim_end_matches('-');
        USUAL_TOOLS.contains(&name.rsplit('-').next().unwrap_or_default())
    };
    let words = script.split(|c: char| c.is_whitespace() || "=;&|()'\"".contains(c));
    // A relative path leads into the checkout.
    words.filter(|word| word.starts_with('/') || !word.contains('/')).filter(is_tool).map(String::from).collect()
}

/// Returns the program's real path and its digest.
fn find_program(name: &str) -> Option<(PathBuf, String)> {
    let is_cache =
        |path: &Path| path.canonicalize().is_ok_and(|real| COMPILER_CACHES.iter().any(|name| real.ends_with(name)));
    let program = which::which_all(name).ok()?.find(|program| !is_cache(program))?;
    let is_rustup = name.ends_with("rustc");
    let mut own = digest_of_file(&program)?;
    let is_tool = !tools_named_in(name).is_empty();
    if is_tool && (is_rustup || is_script(&program)) {
        // This program only starts another program, which may change while this file stays the same.
        own = format!("{:.DIGEST_DIGITS$}", short_digest([own, version_of(&program)]));
    }
    Some((program.canonicalize().ok()?, own))
}

fn version_of(program: &Path) -> String {
    let mut command = Command::new(program);
    command.arg("--version").current_dir("/").env("LC_ALL", "C").stdin(Stdio::null());
    for variable in crate::secrets::VARIABLES {
        command.env_remove(variable);
    }
    let printed = command.output().map(|output| output.stdout).unwrap_or_default();
    String::from_utf8_lossy(&printed).lines().next().unwrap_or_default().into()
}

fn digest_of_file(path: &Path) -> Option<String> {
    checksum(path).ok()
}

/// Returns the digest of a file, or of all the files in a folder.
fn digest_of_path(path: &Path) -> Option<String> {
    let entries = walkdir::WalkDir::new(path.canonicalize().ok()?).sort_by_file_name().into_iter().flatten();
    let files = entries.filter(|entry| entry.path().is_file());
    let parts = files.flat_map(|file| [Some(file.file_name().to_string_lossy().into()), digest_of_file(file.path())]);
    Some(format!("{:.DIGEST_DIGITS$}", short_digest(parts.flatten())))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_build_names_tools_by_version_target_or_path() {
        let script = "CC=gcc-14 cmake -DCXX='/opt/llvm/bin/clang++' && x86_64-linux-gnu-ld -o build/cc src/as main.cc";
        assert_eq!(tools_named_in(script), ["gcc-14", "/opt/llvm/bin/clang++", "x86_64-linux-gnu-ld"]);
        assert_eq!(
            ["libz.so.1.2.13", "libc.so.6", "cc1"].map(without_minor_version),
            ["libz.so.1", "libc.so.6", "cc1"]
        );
    }
}
