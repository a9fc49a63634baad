//! The examples at the end of each command's help.

/// Each line starts with the command whose help it belongs to.
pub(super) const EXAMPLES: &str = "\
demo
demo --listen 127.0.0.1:9000 --dir demo
bench 'clang-19 -O2' 'clang-22 -O2' --run
bench gcc clang --suite build/compile_commands.json
init
init --repository https://example.org/mycc.git
serve
serve --listen 0.0.0.0:8080 --database postgres://optrack@db/optrack --workers 0 --log-format json
worker --server http://tracker:8080 --token TOKEN --machine zen4
token create --project mycc --scope submit --name CI
token create --worker
token list
token revoke 3f9a1c0b7e52
run --base main
run --base main --fail-above 1% --seconds 300
run --rev v1.2 --config O2 -o run.json
bisect v1.2 main
bisect v1.2 main --stat size-text --above 0.5%
profile HEAD~ HEAD
profile v1.2 main --benchmark sqlite --file shell.c --format markdown
reduce HEAD~ HEAD --benchmark sqlite --file shell.c -o slow.c
measure --out results -- clang -O2 -c shell.c
submit results.json --server http://tracker:8080 --project mycc --token TOKEN
compare old.json new.json --stat compile_time --fail-above 1%
compare a1.json a2.json vs b1.json b2.json --merge median
compare HEAD --server http://tracker:8080 --project mycc
comment old.json new.json --repo OWNER/NAME --pr 7
comment old.json new.json --dry-run
request perf/fold-selects --project mycc --token TOKEN --wait
import history.csv --project mycc --benchmark-column name
import mycc.jsonl --project mycc --database postgres://optrack@db/optrack --with-tokens
export --project mycc -o mycc.jsonl
backup monday.db --database sqlite://optrack.db
suite build real
suite build real --sources
suite capture --out suite -- make
suite import build/compile_commands.json --out suite
completions bash";

pub(super) fn add_to(command: clap::Command) -> clap::Command {
    add_below(command, "").after_help(
        "To begin: `optrack demo` shows it at work, and `optrack init` sets it up for your compiler.\n\
         Exit status: 0 done, 1 a gate failed, 2 an error, or a gate that cannot tell.",
    )
}

fn add_below(command: clap::Command, path: &str) -> clap::Command {
    command.mut_subcommands(|command| {
        let path = format!("{path}{} ", command.get_name());
        let own = EXAMPLES.lines().filter(|line| format!("{line} ").starts_with(&path));
        let lines: String = own.map(|line| format!("\n  optrack {line}")).collect();
        let command = add_below(command, &path);
        if lines.is_empty() { command } else { command.after_help(format!("Examples:{lines}")) }
    })
}
