//! `optrack bench` compares two compilers that take `cc`'s arguments. It needs no settings, repository or server.

use std::path::Path;
use std::process::{Command, ExitCode, Stdio};

use anyhow::{Context, Result, anyhow, bail, ensure};

use super::local::{self, LocalFlags, Session};
use super::suite::import_database;
use super::terminal::interruption;
use crate::measure::real::RealSuite;
use crate::measure::{BuiltCompiler, Harness, MeterChoice, uses_lto};
use crate::model::{Commit, Config, DEFAULT_NAME, Plan, RowName, SuiteSource, limits, setup_key};

const SOURCES: &str = "*.{c,cc,cpp,cxx,c++,C,CC,cp,CPP,i,ii}";
const REMARKS: [&str; 2] = ["-fsave-optimization-record", "-foptimization-record-file={remarks}"];

#[derive(clap::Args)]
pub(super) struct BenchArgs {
    /// The old compiler with its flags, such as 'clang-19 -O2'
    old: String,
    /// The new compiler with its flags
    new: String,
    /// `bundled`, `real-sources`, a folder with a sub-folder for each benchmark, or a compile_commands.json
    #[arg(long, default_value = "bundled")]
    suite: String,
    /// Also link each benchmark, run it, and check what it prints
    #[arg(long)]
    run: bool,
    /// How to measure the work [default: `hardware` if it works here, or else `time`]
    #[arg(long, env = "OPTRACK_METER", value_enum)]
    meter: Option<MeterChoice>,
    #[command(flatten)]
    local: LocalFlags,
}

/// A compiler as the user has written it.
struct Compiler {
    text: String,
    /// The words before the first flag, such as `clang` or `zig cc`.
    program: Vec<String>,
    flags: Vec<String>,
}

impl Compiler {
    fn parse(text: &str) -> Result<Compiler> {
        let text = text.trim();
        limits::check_name(text).map_err(|problem| anyhow!("a compiler's command {problem}"))?;
        let mut program = shlex::split(text).with_context(|| format!("`{text}` has a quote that is not closed"))?;
        let flags = program.split_off(program.iter().position(|word| word.starts_with('-')).unwrap_or(program.len()));
        let name = program.first_mut().with_context(|| format!("`{text}` does not start with a compiler"))?;
        which::which(&*name).with_context(|| format!("cannot find the compiler `{name}`"))?;
        if name.contains('/') {
            *name = std::path::absolute(&*name)?.display().to_string();
        }
        Ok(Compiler { text: text.into(), program, flags })
    }

    fn is_clang(&self) -> bool {
        let output =
            Command::new(&self.program[0]).args(&self.program[1..]).arg("--version").stdin(Stdio::null()).output();
        output.is_ok_and(|output| String::from_utf8_lossy(&output.stdout).contains("clang version"))
    }

    /// The user's flags come after the suite's, so that they win.
    fn command(&self, before_flags: &[&str], after_flags: &[&str]) -> Vec<String> {
        let words = |words: &[&str]| Vec::from_iter(words.iter().map(ToString::to_string));
        [self.program.clone(), words(before_flags), self.flags.clone(), words(after_flags)].concat()
    }
}

pub(super) async fn main(options: BenchArgs) -> Result<ExitCode> {
    let flags = &options.local;
    flags.check()?;
    ensure!(
        !options.run || flags.suite.files.is_empty(),
        "--run needs whole benchmarks, so it does not go with --file"
    );
    let compilers = [Compiler::parse(&options.old)?, Compiler::parse(&options.new)?];
    let meter = match options.meter {
        Some(choice) => choice.resolve()?.0,
        None => MeterChoice::quick(),
    };
    let imported = tempfile::Builder::new().prefix("optrack-").tempdir()?;
    let configs = configs(&compilers, &find_suite(&options.suite, imported.path())?, options.run)?;

    let interrupted = interruption()?;
    let plan = Plan::without_build();
    let here = std::env::current_dir()?;
    let commits = compilers.each_ref().map(|compiler| Commit { hash: compiler.text.clone(), ..Commit::default() });
    let side = |index: usize| BuiltCompiler {
        checkout: &here,
        commit: &commits[index],
        name: DEFAULT_NAME,
        config: &configs[index],
        arguments: &[],
    };
    let session = Session::start(&plan, None).await?;
    let harness = Harness {
        machine: &flags.machine,
        benchmarks: &flags.suite.benchmarks,
        files: &flags.suite.files,
        ..session.harness(meter)
    };
    let groups = [vec![side(0), side(1)]];
    let goal = flags.goal();
    let mut runs = tokio::select! {
        runs = harness.measure(&plan, &groups, &goal) => runs?,
        () = interrupted => bail!("interrupted"),
    };
    drop(session);
    for (run, compiler) in runs.iter_mut().zip(&compilers) {
        run.setup.insert(setup_key::COMPILER.into(), compiler.text.clone());
    }
    if options.run && !runs.iter().any(|run| run.results.names.iter().any(RowName::is_run)) {
        eprintln!("warning: no benchmark was linked into a complete program, so nothing was run");
    }
    let new = runs.split_off(1);
    local::report([runs, new], flags)
}

/// A compilation database is imported into the folder `imported`.
fn find_suite(name: &str, imported: &Path) -> Result<SuiteSource> {
    // A C compiler needs the real suite's sources, and not its IR.
    let suite = SuiteSource::named(if name == "real" { "real-sources" } else { name }, &std::env::current_dir()?);
    if let Some(real) = RealSuite::of(&suite) {
        real.folder()?;
    }
    let SuiteSource::Folder(path) = &suite else { return Ok(suite) };
    ensure!(path.exists(), "--suite: {name} does not exist; give `bundled`, a folder or a compile_commands.json");
    if path.is_file() || path.join("compile_commands.json").is_file() {
        import_database(path, None, imported)?;
        return Ok(SuiteSource::Folder(imported.into()));
    }
    Ok(suite)
}

fn configs(compilers: &[Compiler; 2], suite: &SuiteSource, runs: bool) -> Result<[Config; 2]> {
    let mut configs = compilers.each_ref().map(|compiler| {
        Config::of_command(suite.clone(), SOURCES, compiler.command(&["{flags}"], &["-c", "{input}", "-o", "{output}"]))
    });
    // With link-time optimization, most of the work and all of the code come from the link.
    let has_lto_flag = compilers.iter().flat_map(|compiler| &compiler.flags).any(|flag| flag.starts_with("-flto"));
    let links = runs || has_lto_flag || uses_lto(&configs[0])?;
    let have_remarks = compilers.iter().all(Compiler::is_clang);
    for (config, compiler) in configs.iter_mut().zip(compilers) {
        if links {
            config.link = compiler.command(&["{outputs}", "{flags}"], &["-lm", "-o", "{program}"]);
        }
        if runs {
            config.run = vec!["{program}".into()];
        }
        if have_remarks {
            config.remarks = REMARKS.map(String::from).into();
        }
    }
    Ok(configs)
}
