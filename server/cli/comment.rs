//! `optrack comment`.

use std::io::Write;
use std::process::ExitCode;

use anyhow::{Context, Result, ensure};
use url::Url;

use super::environment::{api_url, env_variable};
use super::flags::parse_name;
use super::revision::pull_number;
use super::sides::{SidesArgs, gate_exit_code};
use super::terminal::print;
use crate::forge::{Forge, ForgeError, GITHUB_API, Posted, PullRequest, marker};
use crate::model::abridged_list;
use crate::report::{full_comment, has_regression, overview};

const JOB_SUMMARY_BYTES: usize = 1 << 20;

#[derive(clap::Args)]
pub(super) struct CommentArgs {
    /// The repository, as OWNER/NAME [default: that of the CI job]
    #[arg(long, value_name = "OWNER/NAME")]
    repo: Option<String>,
    /// The number of the pull or merge request [default: that of the CI job]
    #[arg(long, value_name = "N")]
    pr: Option<u64>,
    /// Where it is; the token is GITHUB_TOKEN or GITLAB_TOKEN [default: gitlab in GitLab's CI, else github]
    #[arg(long, value_enum)]
    forge: Option<Forge>,
    /// Keeps this job's comment apart from those of other jobs
    #[arg(long, value_name = "NAME", default_value = "default", value_parser = parse_name)]
    id: String,
    /// Start no comment unless something regressed or the gate fails; an earlier one is still brought up to date
    #[arg(long)]
    only_on_regression: bool,
    /// Show every metric and row, and not one table with the metrics that matter most
    #[arg(long, short)]
    all: bool,
    /// Print the comment and post nothing
    #[arg(long)]
    dry_run: bool,
    /// The page to link to [default: the server's comparison, if a server made it]
    #[arg(long, value_name = "URL")]
    link: Option<Url>,
    /// Whom the token comments as [default: the token's user, or for a GitHub App's token any App]
    #[arg(long, value_name = "LOGIN")]
    author: Option<String>,
    #[command(flatten)]
    sides: SidesArgs,
}

pub(super) async fn main(options: CommentArgs) -> Result<ExitCode> {
    let forge =
        options.forge.unwrap_or(if env_variable("GITLAB_CI").is_some() { Forge::Gitlab } else { Forge::Github });
    let mut compared = options.sides.compare().await?;
    let reasons = options.sides.judge(&compared);
    if !compared.parts.is_empty() && !options.all {
        compared.comparison.tables.retain(|table| !compared.parts.contains(&table.metric_name));
        compared.comparison.warnings.push(format!("Not shown without -m: {}.", abridged_list(&compared.parts)));
    }
    let comparison = &compared.comparison;
    let link = options.link.as_ref().or(compared.page.as_ref());
    let write = if compared.suits_an_overview && !options.all { overview::markdown } else { full_comment };
    let render = |limit| write(comparison, &reasons, link, limit);
    let marker = marker(&options.id);
    let body = marker.clone() + &render(forge.comment_limit() - marker.len());
    let is_wanted =
        !options.only_on_regression || has_regression(comparison) || !reasons.as_ref().is_ok_and(Vec::is_empty);
    if options.dry_run {
        if is_wanted {
            print(body)?
        } else {
            eprintln!("Nothing is known to have regressed, so no comment would be started.")
        }
        return gate_exit_code(reasons);
    }
    let pull = pull_request(forge, &options)?;
    let pull_name = format!("{}{}{}", pull.repository, if forge == Forge::Github { '#' } else { '!' }, pull.number);
    match pull.post(&marker, &body, is_wanted).await {
        Ok(Posted::Created) => print(format!("Commented on {pull_name}.\n"))?,
        Ok(Posted::Updated) => print(format!("Updated the comment on {pull_name}.\n"))?,
        Ok(Posted::Nothing) => print("Nothing is known to have regressed, so no comment was started.\n")?,
        Err(error) => {
            let is_forbidden = error.downcast_ref().is_some_and(ForgeError::is_for_lack_of_permission);
            if !is_forbidden {
                return Err(error.context(format!("cannot comment on {pull_name}")));
            }
            let Some(summary) = env_variable("GITHUB_STEP_SUMMARY") else {
                return Err(error
                    .context(format!("cannot comment on {pull_name}, for which the token must be allowed to write")));
            };
            write_summary(&summary, render).with_context(|| format!("cannot write the job summary {summary}"))?;
        }
    }
    gate_exit_code(reasons)
}

fn write_summary(path: &str, render: impl Fn(usize) -> String) -> Result<()> {
    const WHY: &str = "The token is read-only, as it is for a pull request from a fork and without the permission \
                       `pull-requests: write`, so this is in the job summary and not in a comment.\n";
    let mut file = std::fs::File::options().create(true).append(true).open(path)?;
    let room = JOB_SUMMARY_BYTES.saturating_sub(file.metadata()?.len() as usize + WHY.len() + 1);
    write!(file, "{}\n{WHY}", render(room))?;
    print(WHY)
}

fn pull_request(forge: Forge, options: &CommentArgs) -> Result<PullRequest> {
    let ([token, api, repository], default_api) = match forge {
        Forge::Github => (["GITHUB_TOKEN", "GITHUB_API_URL", "GITHUB_REPOSITORY"], GITHUB_API),
        Forge::Gitlab => {
            (["GITLAB_TOKEN", "CI_API_V4_URL", "CI_MERGE_REQUEST_PROJECT_PATH"], "https://gitlab.com/api/v4")
        }
    };
    let repository = options
        .repo
        .clone()
        .or_else(|| env_variable(repository))
        .context("name the repository with --repo OWNER/NAME")?;
    let parts: Vec<&str> = repository.split('/').collect();
    let is_named =
        parts.iter().all(|part| !["", ".", ".."].contains(part)) && (forge == Forge::Gitlab || parts.len() == 2);
    ensure!(is_named, "--repo: write the repository as OWNER/NAME, not as `{repository}`");
    Ok(PullRequest {
        forge,
        number: options.pr.or_else(pull_number).context("name the pull request with --pr N")?,
        api: api_url(api, default_api)?,
        token: env_variable(token).with_context(|| format!("set {token} to a token that may comment"))?,
        repository,
        author: options.author.clone(),
    })
}
