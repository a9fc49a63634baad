//! Repositories as real compilers have them: with submodules, with files in LFS, partial, and with SHA-256.

use std::process::Command;

use serde_json::{Value, json};

use crate::database::Database;
use crate::harness::{Server, execute, optrack, pluck};
use crate::toy_compiler::ToyProject;

/// The number of copies is in a file of the repository.
const READS_COPIES: &str = r#"set -- "$@" $(cat part/copies)"#;

fn shell(toy: &ToyProject, script: &str) {
    let mut shell = Command::new("sh");
    shell.current_dir(toy.folder()).args(["-ec", script]).env("GIT_CONFIG_GLOBAL", toy.path("gitconfig"));
    toy.write("gitconfig", "[user]\nname = Ann\nemail = ann@example.org\n[protocol.file]\nallow = always\n");
    execute(&mut shell).success();
}

/// The last two commits make one and two copies, both on a server and locally.
async fn check(toy: &ToyProject) {
    let head = toy.git(&["rev-parse", "main"]);
    let database = Database::sqlite();
    let server = Server::start_in(toy.folder(), &database, &[]);
    server.wait_until_idle(&head).await;
    let points = server.get("series?stat=size-file&benchmark=app").await["points"].take();
    assert_eq!(pluck(&points, "value"), json!([15.0, 30.0]), "{}", server.get("jobs").await);
    let compare = ["run", "--base", "main~", "--rev", "main", "--stat", "size-file", "--format", "json"];
    let comparison: Value = serde_json::from_str(&execute(optrack(toy.folder()).args(compare)).success()).unwrap();
    assert_eq!(comparison["tables"][0]["geomean"]["change"], 1.0);
}

fn with_nested_submodules() -> ToyProject {
    let toy = ToyProject::new();
    toy.edit(9, r#"set -- "$@" $(cat part/inner/copies)"#);
    shell(
        &toy,
        "git init inner; cd inner; echo 1 > copies; git add .; git commit -m One
         git init ../outer; cd ../outer; git submodule add ../inner inner; git commit -m One
         cd ../repo; git submodule add ../outer part; git add .; git commit -m One
         cd ../inner; echo 2 > copies; git commit -am Two
         cd ../outer; git -C inner pull; git commit -am Two
         cd ../repo; git -C part pull; git commit -am Two",
    );
    toy
}

#[tokio::test]
async fn nested_submodules_with_relative_urls_follow_their_bumps() {
    let toy = with_nested_submodules();
    shell(&toy, "git -C repo submodule deinit --force --all");
    check(&toy).await;
}

#[tokio::test]
async fn a_local_clones_own_submodules_will_do_and_a_missing_one_is_an_error() {
    let toy = with_nested_submodules();
    shell(&toy, "git -C repo submodule update --init --recursive; rm -rf inner outer");
    check(&toy).await;
    shell(&toy, "git -C repo submodule deinit --force --all; rm -rf .cache");
    execute(optrack(toy.folder()).args(["run", "--rev", "main"])).assert_error("cannot check out the submodule part");
    toy.add_settings("submodules = false", "");
    execute(optrack(toy.folder()).args(["run", "--rev", "main"])).success();
}

const TWO_COMMITS: &str = "mkdir -p part; for n in 1 2; do echo $n > part/copies; git add .; git commit -m $n; done";

#[tokio::test]
#[ignore = "needs Git LFS"]
async fn files_in_lfs_have_their_contents() {
    let toy = ToyProject::new();
    toy.edit(9, READS_COPIES);
    shell(&toy, &format!("cd repo; git lfs install --local; git lfs track 'part/*'; {TWO_COMMITS}"));
    assert!(toy.git(&["show", "main:part/copies"]).contains("git-lfs"));
    check(&toy).await;
}

#[tokio::test]
async fn a_partial_clone_gets_what_it_lacks() {
    let toy = ToyProject::new();
    toy.edit(9, READS_COPIES);
    let clone = r#"mv repo upstream; git clone --filter=blob:none "file://$PWD/upstream" repo"#;
    shell(&toy, &format!("(cd repo; {TWO_COMMITS}; git config uploadpack.allowFilter true); {clone}"));
    check(&toy).await;
}

#[tokio::test]
async fn hashes_may_be_sha_256() {
    let toy = ToyProject::new();
    toy.edit(9, READS_COPIES);
    shell(&toy, &format!("cd repo; rm -rf .git; git init -b main --object-format=sha256; {TWO_COMMITS}"));
    check(&toy).await;
}
