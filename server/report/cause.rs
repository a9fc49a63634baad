//! Says where a regression comes from, in a few lines of a comment or a feed.

use super::markdown::{code_block, escape};
use super::words::{count, signed};
use crate::analysis::worst::metric_of_files;
use crate::model::{Catalog, Cause, Cost, Subject, literal_glob, short_hash};

const NAMED_FUNCTIONS: usize = 3;
const NAME_CHARS: usize = 200;

/// Spells a flag for the shell. A value that starts with a dash is joined with `=`, so that it is still read as a value.
pub(crate) fn spell_flag(name: &str, value: &str) -> Option<String> {
    let separator = if value.starts_with('-') { '=' } else { ' ' };
    Some(format!("--{name}{separator}{}", shlex::try_quote(value).ok()?))
}

/// Returns the command that explains the subject on another machine. It profiles a slowdown, and reduces anything else.
pub(crate) fn command(commits: [&str; 2], subject: &Subject, mut flags: Vec<String>) -> Option<String> {
    flags.push(spell_flag("config", &subject.config)?);
    if let Some(config) = &subject.from_config {
        flags.push(spell_flag("base-config", config)?);
    }
    flags.push(spell_flag("benchmark", &literal_glob(&subject.benchmark))?);
    flags.push(spell_flag("file", &literal_glob(&subject.file))?);
    let [from, to] = commits.map(short_hash);
    let metric_name = subject.metric_name.as_deref().and_then(metric_of_files);
    if metric_name.is_some_and(|name| matches!(Catalog::default().metric(name).cost, Cost::Work { .. })) {
        return Some(format!("optrack profile {from} {to} {}", flags.join(" ")));
    }
    flags.extend(metric_name.and_then(|name| spell_flag("stat", name)));
    Some(format!(
        "optrack reduce {from} {to} {} -o {}",
        flags.join(" "),
        shlex::try_quote(&reproducer_name(&subject.file)).ok()?
    ))
}

/// The reproducer keeps the file's extension, from which a compiler learns the language.
pub(crate) fn reproducer_name(file: &str) -> String {
    let extension = std::path::Path::new(file).extension().unwrap_or_default();
    std::path::Path::new("reduced").with_extension(extension).display().to_string()
}

/// Names the file, the first functions and the size of the reproducer, as far as they are known.
pub(crate) fn sentences(cause: &Cause) -> Vec<String> {
    let Subject { config, metric_name, .. } = &cause.subject;
    let name = cause.subject.row_name();
    let mut sentences = vec![match metric_name {
        Some(metric_name) => format!("The worst file in {metric_name} is {name} ({config})."),
        None => format!("The first file that newly fails is {name} ({config})."),
    }];
    let functions = cause.functions.iter().take(NAMED_FUNCTIONS);
    let functions = Vec::from_iter(
        functions.map(|function| format!("{:.NAME_CHARS$} ({})", function.label(), signed(function.gain()))),
    );
    if !functions.is_empty() {
        sentences.push(format!("On it, the compiler's instructions differ most in {}.", functions.join(", ")));
    }
    sentences
        .extend(cause.reproducer_lines.map(|lines| format!("An input of {} shows the same.", count(lines, "line"))));
    sentences
}

pub(super) fn text(cause: &Cause) -> String {
    let command = cause.command.iter().map(|command| format!("To look into it: {command}"));
    Vec::from_iter(sentences(cause).into_iter().chain(command)).join("\n")
}

pub(super) fn markdown(cause: &Cause) -> String {
    let mut text = escape(&sentences(cause).join(" "));
    if let Some(link) = cause.link.as_ref().filter(|link| !link.starts_with('/')) {
        text += &format!(" [The file's page](<{link}>)");
    }
    if let Some(command) = &cause.command {
        text += &format!("\n\nTo reproduce it:\n\n{}", code_block(command));
    }
    text
}
