//! Replaces `-march=native` and similar flags with explicit flags. valgrind shows a program a different processor from
//! the real processor, so under valgrind a compiler would generate different code than it did when it was timed.

use std::ffi::OsString;
use std::process::Stdio;
use std::time::Duration;

use tokio::process::Command;

use super::process::Launch;
use crate::secrets;

const SUFFIX: &str = "=native";
const ANSWER_WAIT: Duration = Duration::from_secs(30);

/// Returns the command with each `native` flag replaced by what the compiler says that the flag means on this machine.
/// If the compiler does not say, the flag stays.
pub(super) async fn expand_native_flags(launch: Launch<'_>) -> Vec<OsString> {
    let Some(first_option) = launch.command.iter().position(|word| word.as_encoded_bytes().starts_with(b"-")) else {
        return launch.command.to_vec();
    };
    // The words before the options are the compiler, perhaps with a launcher before it and an input after it.
    let compiler = Launch { command: &launch.command[..first_option], ..launch };
    let mut command = Vec::new();
    for word in launch.command {
        let meaning = match word.to_str().and_then(|word| word.strip_suffix(SUFFIX)) {
            Some(option) => meaning_of(option, compiler).await,
            None => None,
        };
        command.extend(meaning.map_or(vec![word.clone()], |words| words.into_iter().map(OsString::from).collect()));
    }
    command
}

async fn meaning_of(option: &str, compiler: Launch<'_>) -> Option<Vec<String>> {
    if option.ends_with("target-cpu") {
        let answer = ask(compiler, &["--print", "target-cpus"]).await?;
        return Some(vec![format!("{option}={}", between(&answer, "(currently ", ')')?)]);
    }
    if !["-march", "-mcpu", "-mtune", "--mcpu"].contains(&option) {
        return None;
    }
    let answer = ask(compiler, &["-###", &format!("{option}{SUFFIX}"), "-E", "-x", "c", "/dev/null"]).await?;
    if let Some(words) = of_c_compiler(option, &answer) {
        return Some(words);
    }
    let answer = ask(compiler, &["--version"]).await?;
    Some(vec![format!("{option}={}", between(&answer, "Host CPU: ", '\n')?)])
}

fn between<'a>(text: &'a str, start: &str, end: char) -> Option<&'a str> {
    Some(text.split_once(start)?.1.split_once(end)?.0)
}

/// Reads the explicit flags from the command that the driver of gcc or clang would run.
fn of_c_compiler(option: &str, answer: &str) -> Option<Vec<String>> {
    let commands = Vec::from_iter(answer.lines().filter(|line| line.starts_with(' ')).filter_map(shlex::split));
    let words = commands.iter().find(|words| words.iter().any(|word| word.ends_with("cc1")))?;
    let values_of = |name: &'static str| words.windows(2).filter(move |pair| pair[0] == name).map(|pair| &pair[1]);
    if !words.iter().any(|word| word == "-cc1") {
        let machine = words.iter().filter(|word| word.starts_with("-m")).cloned();
        return Some(machine.chain(values_of("--param").map(|value| format!("--param={value}"))).collect());
    }
    if option == "-mtune" {
        return Some(vec![format!("{option}={}", values_of("-tune-cpu").next()?)]);
    }
    let mut spelled = vec![format!("{option}={}", values_of("-target-cpu").next()?)];
    for feature in values_of("-target-feature") {
        spelled.extend(["-Xclang", "-target-feature", "-Xclang", feature].map(String::from));
    }
    Some(spelled)
}

/// Runs the compiler with `arguments`, and returns its standard output followed by its standard error.
async fn ask(compiler: Launch<'_>, arguments: &[&str]) -> Option<String> {
    let (program, own) = compiler.command.split_first()?;
    let mut command = Command::new(program);
    command.args(own).args(arguments).current_dir(compiler.folder).stdin(Stdio::null()).kill_on_drop(true);
    if let Some(environment) = compiler.environment {
        command.env_clear().envs(environment);
    }
    for variable in secrets::VARIABLES {
        command.env_remove(variable);
    }
    let output = tokio::time::timeout(ANSWER_WAIT, command.output()).await.ok()?.ok()?;
    Some(String::from_utf8_lossy(&[output.stdout, output.stderr].concat()).into_owned())
}
