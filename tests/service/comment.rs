//! `optrack comment`, against mocks of both forges.

use std::path::Path;
use std::process::Command;
use std::time::Duration;

use axum::http::Method;
use tempfile::TempDir;

use crate::harness::{Finished, finish, optrack};
use crate::mock_forge::{ACTIONS, Fault, MockForge, TOKEN};
use crate::toy_compiler::Toy;

/// Each forge, with the user of its token.
const FORGES: [(&str, &str); 3] = [("github", ACTIONS), ("github", "maintainer"), ("gitlab", "project_bot")];

struct Job {
    folder: TempDir,
    forge: MockForge,
    kind: &'static str,
}

impl Job {
    fn new((kind, user): (&'static str, &str)) -> Job {
        let job = Job { folder: TempDir::new().unwrap(), forge: MockForge::start(user), kind };
        job.write("old", "benchmark,size,p.N\n/close @all | x,100,3\nsame,50,1\n");
        job.write("worse", "benchmark,size,p.N\n/close @all | x,121,0\nsame,50,1\n");
        job
    }

    fn write(&self, file: &str, text: &str) {
        std::fs::write(self.folder.path().join(file), text).unwrap();
    }

    fn comment(&self, args: &str) -> Finished {
        let mut command = optrack(self.folder.path());
        command.args(["comment", "--repo", "group/cc", "--pr", "7", "--forge", self.kind]).args(args.split(' '));
        command
            .env("GITHUB_API_URL", format!("{}/api/v3", self.forge.origin))
            .env("CI_API_V4_URL", format!("{}/api/v4/", self.forge.origin));
        finish(command.env("GITHUB_TOKEN", TOKEN).env("GITLAB_TOKEN", TOKEN).env("GITHUB_STEP_SUMMARY", "summary.md"))
    }

    fn bodies(&self) -> Vec<String> {
        self.forge.thread().comments.iter().map(|comment| comment.1.clone()).collect()
    }

    fn fail(&self, method: Method, status: u16, headers: &[(&'static str, String)], takes_effect: bool) {
        self.forge.thread().faults.push_back(Fault { method, status, headers: headers.into(), takes_effect });
    }
}

#[test]
fn it_gives_a_verdict_the_geomeans_and_the_rows_that_matter() {
    let job = Job::new(FORGES[0]);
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
    let job = Job::new(FORGES[0]);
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
fn it_updates_its_own_comment_however_far_back_and_keeps_one_for_each_id() {
    for job in FORGES.map(Job::new) {
        let copied = ("reviewer".to_owned(), "<!-- optrack:default -->\nIs this real?".to_owned());
        job.forge.thread().comments.extend(vec![copied.clone(); 250]);
        assert!(job.comment("old worse").success().starts_with("Commented on group/cc"));
        job.comment("old worse --id arm-->").success();
        job.forge.thread().comments.extend(vec![copied.clone(); 120]);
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
    let job = Job::new(FORGES[0]);
    job.comment("old old --only-on-regression").success();
    assert!(job.bodies().is_empty());
    job.comment("old worse --only-on-regression").success();
    job.comment("old old --only-on-regression").success();
    assert!(matches!(&job.bodies()[..], [body] if body.contains("No geomean changed")));
}

#[test]
fn twenty_thousand_rows_fit_and_the_worst_are_kept() {
    for (forge, limit) in [(FORGES[0], 65_536), (FORGES[2], 1_000_000)] {
        let job = Job::new(forge);
        let table = |size: fn(u32) -> u32| {
            (0..20_000).fold("benchmark,size\n".to_owned(), |text, row| {
                text + &format!("größe-of-benchmark-{row},{}\n", size(row))
            })
        };
        job.write("old", &table(|_| 100_000));
        job.write("new", &table(|row| 90_000 + row));
        job.comment("old new").success();
        let body = &job.bodies()[0];
        let (shown, open) = (body.matches("| größe").count(), body.split("<details>").next().unwrap());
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
    let job = Job::new(FORGES[0]);
    job.fail(Method::GET, 429, &[("retry-after", "1".into())], false);
    job.fail(Method::POST, 403, &[("retry-after", "2".into())], false);
    job.fail(Method::POST, 403, &[("x-ratelimit-remaining", "0".into()), ("x-ratelimit-reset", "1".into())], false);
    job.comment("old worse").success();
    let writes = job.forge.thread().writes.clone();
    assert!(writes[1] - writes[0] >= Duration::from_secs(2) && writes[2] - writes[1] >= Duration::from_secs(1));
    assert_eq!(job.bodies().len(), 1);
    let in_an_hour = (jiff::Timestamp::now().as_second() + 3600).to_string();
    job.fail(Method::PATCH, 403, &[("x-ratelimit-remaining", "0".into()), ("x-ratelimit-reset", in_an_hour)], false);
    job.comment("old old").assert_error("too long to wait");
}

#[test]
fn a_fault_of_the_forge_is_retried_and_makes_no_second_comment() {
    for (forge, takes_effect) in [(FORGES[1], true), (FORGES[2], false)] {
        let job = Job::new(forge);
        job.fail(Method::GET, 503, &[], false);
        job.fail(Method::POST, 502, &[], takes_effect);
        job.comment("old worse").success();
        assert_eq!(job.bodies().len(), 1);
    }
}

#[test]
fn a_read_only_token_writes_the_job_summary_and_other_refusals_are_errors() {
    let job = Job::new(FORGES[0]);
    job.forge.thread().is_read_only = true;
    assert!(job.comment("old worse").success().contains("read-only"));
    let summary = std::fs::read_to_string(job.folder.path().join("summary.md")).unwrap();
    assert!(
        summary.contains("size regressed") && summary.contains("from a fork") && job.forge.thread().writes.len() == 1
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
    let (toy, forge) = (Toy::new(), MockForge::start(ACTIONS));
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
        let (template, mut step) =
            (optrack(toy.folder()), Command::new(concat!(env!("CARGO_MANIFEST_DIR"), "/action.sh")));
        let binaries = Path::new(template.get_program()).parent().unwrap().display();
        step.envs(template.get_envs().filter_map(|(name, value)| Some((name, value?))));
        step.env("PATH", format!("{binaries}:{}", std::env::var("PATH").unwrap())).env_remove("GITLAB_CI");
        step.envs([("GITHUB_REPOSITORY", "group/cc"), ("GITHUB_REF", "refs/pull/7/merge"), ("GITHUB_TOKEN", TOKEN)]);
        step.env("GITHUB_API_URL", format!("{}/api/v3", forge.origin))
            .envs([("RESULTS", "results"), ("ARGUMENTS", arguments)]);
        finish(step.arg(name).current_dir(toy.path("job")))
    };
    step("measure", "--seconds 1").success();
    assert_eq!(step("comment", "--stat size-file\n--fail-above 1%").status, 1);
    let body = forge.thread().comments[0].1.clone();
    assert!(
        body.contains("size-file regressed: +200.0%") && body.contains(&format!("Comparing {base:.10} with")),
        "{body}"
    );
}

#[test]
fn an_apps_token_finds_its_own_comment_beside_those_of_others() {
    let job = Job::new(("github", "tracker[bot]"));
    let quoted = "<!-- optrack:default -->\nquoted";
    job.forge.thread().comments.extend(["reader", "other[bot]"].map(|author| (author.into(), quoted.into())));
    assert!(job.comment("old worse").success().starts_with("Commented"));
    assert!(job.comment("old old").success().starts_with("Updated"));
    assert_eq!((job.bodies().len(), &job.bodies()[..2]), (3, &[quoted.to_owned(), quoted.to_owned()][..]));
}

#[test]
fn the_gitlab_recipe_does_not_blame_a_merge_request_for_the_target_branch() {
    let toy = Toy::new();
    let fork_point = toy.commit(1, "");
    let target = toy.commit(2, "");
    toy.git(&["commit", "--allow-empty", "-m", "The merged result"]);
    toy.git(&["remote", "add", "origin", "."]);
    toy.write(
        "repo/optrack.toml",
        &toy.read("optrack.toml").replace("\"repo\"", "\".\"").replace("\"suite\"", "\"../suite\""),
    );
    let recipe = include_str!("../../docs/ci.md").split("  script:\n").nth(1).unwrap().split("```").next().unwrap();
    let script = recipe.replace("    - ", "").replace("run --base", "run --seconds 0 --base");
    let script = script.replace("--fail-above", "--dry-run --stat size-file --fail-above");
    let status = |target: &str| {
        let (template, mut shell) = (optrack(toy.folder()), Command::new("sh"));
        let binaries = Path::new(template.get_program()).parent().unwrap().display();
        shell.envs(template.get_envs().filter_map(|(name, value)| Some((name, value?))));
        shell.env("PATH", format!("{binaries}:{}", std::env::var("PATH").unwrap()));
        shell.envs([
            ("CI_MERGE_REQUEST_DIFF_BASE_SHA", &fork_point[..]),
            ("CI_MERGE_REQUEST_TARGET_BRANCH_SHA", target),
        ]);
        finish(shell.args(["-ec", &script]).current_dir(toy.path("repo"))).status
    };
    // In a plain pipeline the second variable is empty, and both commits are the merge request's.
    assert_eq!([status(&target), status("")], [0, 1]);
}

#[test]
fn the_action_builds_optrack_with_its_own_rust_version() {
    let toy = Toy::new();
    toy.script("bin/rustup", "");
    toy.script("bin/cargo", r#"echo "$1 $PWD $RUSTFLAGS""#);
    let mut step = Command::new(concat!(env!("CARGO_MANIFEST_DIR"), "/action.sh"));
    step.arg("install").current_dir(toy.folder()).env("PATH", toy.search_path()).env("RUSTFLAGS", "-Znightly");
    step.env("GITHUB_ACTION_PATH", env!("CARGO_MANIFEST_DIR")).env("RUNNER_TEMP", toy.folder());
    let expected = concat!("+", env!("CARGO_PKG_RUST_VERSION"), " ", env!("CARGO_MANIFEST_DIR"), " \n");
    assert_eq!(finish(&mut step).success(), expected);
}
