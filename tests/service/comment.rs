//! `optrack comment`, against mocks of both forges.

use std::path::Path;
use std::process::Command;
use std::time::Duration;

use axum::http::Method;
use pulldown_cmark::{Event, Parser, Tag};
use tempfile::TempDir;

use crate::harness::{CommandOutput, execute, optrack};
use crate::mock_forge::{ACTIONS, Fault, MockForge, TOKEN};
use crate::toy_compiler::ToyProject;

/// A kind of forge, and the user that the token belongs to.
#[derive(Clone, Copy)]
struct Account {
    forge: &'static str,
    user: &'static str,
}

const GITHUB_ACTIONS: Account = Account { forge: "github", user: ACTIONS };
const GITHUB_USER: Account = Account { forge: "github", user: "maintainer" };
const GITLAB_BOT: Account = Account { forge: "gitlab", user: "project_bot" };

struct CiJob {
    folder: TempDir,
    forge: MockForge,
    kind: &'static str,
}

impl CiJob {
    fn new(account: Account) -> CiJob {
        let job = CiJob { folder: TempDir::new().unwrap(), forge: MockForge::start(account.user), kind: account.forge };
        job.write("old", "benchmark,size,p.N\n/close @all | x,100,3\nsame,50,1\n");
        job.write("worse", "benchmark,size,p.N\n/close @all | x,121,0\nsame,50,1\n");
        job
    }

    fn write(&self, file: &str, text: &str) {
        std::fs::write(self.folder.path().join(file), text).unwrap();
    }

    fn comment(&self, args: &str) -> CommandOutput {
        let mut command = optrack(self.folder.path());
        command.args(["comment", "--repo", "group/cc", "--pr", "7", "--forge", self.kind]).args(args.split(' '));
        command
            .env("GITHUB_API_URL", format!("{}/api/v3", self.forge.origin))
            .env("CI_API_V4_URL", format!("{}/api/v4/", self.forge.origin));
        execute(command.env("GITHUB_TOKEN", TOKEN).env("GITLAB_TOKEN", TOKEN).env("GITHUB_STEP_SUMMARY", "summary.md"))
    }

    fn bodies(&self) -> Vec<String> {
        self.forge.state().comments.iter().map(|comment| comment.1.clone()).collect()
    }

    fn fail(&self, method: Method, status: u16, headers: &[(&'static str, String)], takes_effect: bool) {
        self.forge.state().faults.push_back(Fault { method, status, headers: headers.into(), takes_effect });
    }
}

#[test]
fn a_comment_gives_a_verdict_the_geomeans_and_the_rows_that_matter() {
    let job = CiJob::new(GITHUB_ACTIONS);
    let expected = r#"<!-- optrack:default -->
**The geomean of size regressed: +10.0%.**

Comparing old with worse.

| Metric | Geomean difference | | |
|:--|--:|:--|:--|
| size | +10.0% | regressed |  |

| Benchmark | Metric | Before | After | Change | |
|:--|:--|--:|--:|--:|:--|
| \/close @&#8203;all \| x | size | 100 | 121 | +21.0% | regressed |

| Counter | Geomean difference | | |
|:--|--:|:--|:--|
| p.N | 0.0% | changed | Total: 4 → 1. Fell to zero: /close @&#8203;all \| x. |

<details><summary>The other rows</summary>
"#;
    let printed = job.comment("old worse --dry-run --link https://example.org/page").success();
    assert!(printed.starts_with(expected) && printed.contains("](<https://example.org/page>)"), "{printed}");
    assert!(job.bodies().is_empty());
    assert_eq!(job.comment("old worse --fail-above 5%").status, 1);
    assert_eq!(job.bodies().len(), 1);
}

#[test]
fn the_verdict_hides_neither_the_gate_nor_a_loss() {
    let job = CiJob::new(GITHUB_ACTIONS);
    job.write("a", "benchmark,size,score,exec_time,compile_time\nx,100,5,10,10\n@y,100,5,10,10\n");
    job.write("b", "benchmark,size,score,exec_time,compile_time\nx,90,5,13,5\n@y,,0,13,5\n");
    for (args, said) in [
        ("-m size --fail-above 1%", "**No verdict: cannot judge what the new side lacks"),
        ("-m score --fail-above 1%", "**The gate fails: score in default fell to 0 for @&#8203;y.**"),
        ("-m score", "Left out of the geomean, being zero or missing on a side: 1 of 2."),
        ("-m exec_time -m compile_time", "**No verdict: the geomean of exec_time moved by +30.0%"),
    ] {
        let body = job.comment(&format!("a b --dry-run {args}")).stdout;
        assert!(body.contains(said), "{args}: {body}");
    }
}

#[test]
fn the_own_comment_is_updated_however_far_back_and_each_id_has_its_own() {
    for job in [GITHUB_ACTIONS, GITHUB_USER, GITLAB_BOT].map(CiJob::new) {
        let copied = ("reviewer".to_owned(), "<!-- optrack:default -->\nIs this real?".to_owned());
        job.forge.state().comments.extend(vec![copied.clone(); 250]);
        assert!(job.comment("old worse").success().starts_with("Commented on group/cc"));
        job.comment("old worse --id arm-->").success();
        job.forge.state().comments.extend(vec![copied.clone(); 120]);
        assert!(job.comment("worse old").success().starts_with("Updated"));
        let bodies = job.bodies();
        assert_eq!(bodies.iter().filter(|body| **body == copied.1).count(), bodies.len() - 2);
        assert!(
            bodies[250].contains("size improved")
                && bodies[251].starts_with("<!-- optrack:arm--%3E -->\n**The geomean of size regressed")
        );
    }
}

#[test]
fn only_a_regression_starts_a_comment_but_its_repair_updates_it() {
    let job = CiJob::new(GITHUB_ACTIONS);
    job.comment("old old --only-on-regression").success();
    assert!(job.bodies().is_empty());
    job.comment("old worse --only-on-regression").success();
    job.comment("old old --only-on-regression").success();
    assert!(matches!(&job.bodies()[..], [body] if body.contains("No geomean changed")));
}

#[test]
fn twenty_thousand_rows_fit_and_the_worst_are_kept() {
    for (forge, limit) in [(GITHUB_ACTIONS, 65_536), (GITLAB_BOT, 1_000_000)] {
        let job = CiJob::new(forge);
        let table = |size: fn(u32) -> u32| {
            (0..20_000).fold("benchmark,size\n".to_owned(), |text, row| {
                text + &format!("größe-of-benchmark-{row},{}\n", size(row))
            })
        };
        job.write("old", &table(|_| 100_000));
        job.write("new", &table(|row| 90_000 + row));
        job.comment("old new").success();
        let body = &job.bodies()[0];
        let shown = body.matches("| größe").count();
        let open = body.split("<details>").next().unwrap();
        assert!(
            body.len() > limit * 9 / 10 && body.contains(&format!("the {} least important rows", 20_000 - shown)),
            "{shown}"
        );
        assert!(
            open.contains("benchmark-19999 |") && !body.contains("benchmark-10000 |") && body.contains("</details>")
        );
    }
}

#[test]
fn rate_limits_are_waited_out() {
    let job = CiJob::new(GITHUB_ACTIONS);
    job.fail(Method::GET, 429, &[("retry-after", "1".into())], false);
    job.fail(Method::POST, 403, &[("retry-after", "2".into())], false);
    job.fail(Method::POST, 403, &[("x-ratelimit-remaining", "0".into()), ("x-ratelimit-reset", "1".into())], false);
    job.comment("old worse").success();
    let writes = job.forge.state().writes.clone();
    assert!(writes[1] - writes[0] >= Duration::from_secs(2) && writes[2] - writes[1] >= Duration::from_secs(1));
    assert_eq!(job.bodies().len(), 1);
    let in_an_hour = (jiff::Timestamp::now().as_second() + 3600).to_string();
    job.fail(Method::PATCH, 403, &[("x-ratelimit-remaining", "0".into()), ("x-ratelimit-reset", in_an_hour)], false);
    job.comment("old old").assert_error("too long to wait");
}

#[test]
fn a_fault_of_the_forge_is_retried_and_makes_no_second_comment() {
    for (forge, takes_effect) in [(GITHUB_USER, true), (GITLAB_BOT, false)] {
        let job = CiJob::new(forge);
        job.fail(Method::GET, 503, &[], false);
        job.fail(Method::POST, 502, &[], takes_effect);
        job.comment("old worse").success();
        assert_eq!(job.bodies().len(), 1);
    }
}

#[test]
fn a_read_only_token_writes_the_job_summary_and_other_rejections_are_errors() {
    let job = CiJob::new(GITHUB_ACTIONS);
    job.forge.state().is_read_only = true;
    assert!(job.comment("old worse").success().contains("read-only"));
    let summary = std::fs::read_to_string(job.folder.path().join("summary.md")).unwrap();
    assert!(
        summary.contains("size regressed") && summary.contains("from a fork") && job.forge.state().writes.len() == 1
    );
    job.fail(Method::POST, 403, &[], false);
    job.comment("old worse").assert_error("cannot comment on group/cc#7: the forge answered HTTP 403");
    job.fail(Method::POST, 404, &[], false);
    let refused = job.comment("old worse");
    refused.assert_error("cannot comment on group/cc#7: the forge answered HTTP 404");
    assert!(!refused.stderr.contains(TOKEN));
}

#[test]
fn the_action_measures_a_shallow_merge_against_its_base_and_comments() {
    let toy = ToyProject::new();
    let forge = MockForge::start(ACTIONS);
    toy.commit(1, "");
    toy.git(&["checkout", "-b", "pull"]);
    toy.commit(3, "");
    toy.git(&["checkout", "main"]);
    toy.git(&["commit", "--allow-empty", "-m", "Move on"]);
    let base = toy.git(&["rev-parse", "HEAD"]);
    toy.git(&["checkout", "-b", "merge"]);
    toy.git(&["merge", "--no-ff", "pull", "-m", "Merge"]);
    toy.git(&["clone", "--depth=1", &format!("file://{}", toy.path("repo").display()), "../job"]);
    toy.write(
        "job/optrack.toml",
        &toy.read("optrack.toml").replace("\"repo\"", "\".\"").replace("\"suite\"", "\"../suite\""),
    );
    let step = |name: &str, arguments: &str| {
        let template = optrack(toy.folder());
        let mut step = Command::new(concat!(env!("CARGO_MANIFEST_DIR"), "/action.sh"));
        let binaries = Path::new(template.get_program()).parent().unwrap().display();
        step.envs(template.get_envs().filter_map(|(name, value)| Some((name, value?))));
        step.env("PATH", format!("{binaries}:{}", std::env::var("PATH").unwrap())).env_remove("GITLAB_CI");
        step.envs([("GITHUB_REPOSITORY", "group/cc"), ("GITHUB_REF", "refs/pull/7/merge"), ("GITHUB_TOKEN", TOKEN)]);
        step.env("GITHUB_API_URL", format!("{}/api/v3", forge.origin))
            .envs([("RESULTS", "results"), ("ARGUMENTS", arguments)]);
        execute(step.arg(name).current_dir(toy.path("job")))
    };
    step("measure", "--seconds 1").success();
    assert_eq!(step("comment", "--stat size-file\n--fail-above 1%").status, 1);
    let body = forge.state().comments[0].1.clone();
    assert!(
        body.contains("size-file regressed: +200.0%") && body.contains(&format!("Comparing {base:.10} with")),
        "{body}"
    );
}

#[test]
fn an_apps_token_finds_its_own_comment_beside_those_of_others() {
    let job = CiJob::new(Account { forge: "github", user: "tracker[bot]" });
    let quoted = "<!-- optrack:default -->\nquoted";
    job.forge.state().comments.extend(["reader", "other[bot]"].map(|author| (author.into(), quoted.into())));
    assert!(job.comment("old worse").success().starts_with("Commented"));
    assert!(job.comment("old old").success().starts_with("Updated"));
    assert_eq!((job.bodies().len(), &job.bodies()[..2]), (3, &[quoted.to_owned(), quoted.to_owned()][..]));
}

/// Returns the text of each code block in a Markdown document.
fn code_blocks(markdown: &str) -> Vec<String> {
    let mut blocks = Vec::new();
    let mut events = Parser::new(markdown);
    while let Some(event) = events.next() {
        if let Event::Start(Tag::CodeBlock(_)) = event {
            let mut block = String::new();
            while let Some(Event::Text(text)) = events.next() {
                block += &text;
            }
            blocks.push(block);
        }
    }
    blocks
}

#[test]
fn the_gitlab_recipe_does_not_blame_a_merge_request_for_the_target_branch() {
    let toy = ToyProject::new();
    let fork_point = toy.commit(1, "");
    let target = toy.commit(2, "");
    toy.git(&["commit", "--allow-empty", "-m", "The merged result"]);
    toy.git(&["remote", "add", "origin", "."]);
    toy.write(
        "repo/optrack.toml",
        &toy.read("optrack.toml").replace("\"repo\"", "\".\"").replace("\"suite\"", "\"../suite\""),
    );
    let blocks = code_blocks(include_str!("../../docs/ci.md"));
    let recipe = blocks.iter().find_map(|block| block.split_once("  script:\n")).unwrap().1;
    let script = recipe.replace("    - ", "").replace("run --base", "run --seconds 0 --base");
    let script = script.replace("--fail-above", "--dry-run --stat size-file --fail-above");
    let status = |target: &str| {
        let template = optrack(toy.folder());
        let mut shell = Command::new("sh");
        let binaries = Path::new(template.get_program()).parent().unwrap().display();
        shell.envs(template.get_envs().filter_map(|(name, value)| Some((name, value?))));
        shell.env("PATH", format!("{binaries}:{}", std::env::var("PATH").unwrap()));
        shell.envs([
            ("CI_MERGE_REQUEST_DIFF_BASE_SHA", &fork_point[..]),
            ("CI_MERGE_REQUEST_TARGET_BRANCH_SHA", target),
        ]);
        execute(shell.args(["-ec", &script]).current_dir(toy.path("repo"))).status
    };
    // In a plain pipeline the second variable is empty, and both commits are the merge request's.
    assert_eq!([status(&target), status("")], [0, 1]);
}

#[test]
fn the_action_builds_optrack_with_its_own_rust_version() {
    let toy = ToyProject::new();
    toy.script("bin/rustup", "");
    toy.script("bin/cargo", r#"echo "$1 $PWD $RUSTFLAGS""#);
    let mut step = Command::new(concat!(env!("CARGO_MANIFEST_DIR"), "/action.sh"));
    step.arg("install").current_dir(toy.folder()).env("PATH", toy.search_path()).env("RUSTFLAGS", "-Znightly");
    step.env("GITHUB_ACTION_PATH", env!("CARGO_MANIFEST_DIR")).env("RUNNER_TEMP", toy.folder());
    let expected = concat!("+", env!("CARGO_PKG_RUST_VERSION"), " ", env!("CARGO_MANIFEST_DIR"), " \n");
    assert_eq!(execute(&mut step).success(), expected);
}
