//! GitHub's deliveries: their signatures, and the orders in them.

use anyhow::Result;
use hmac::{Hmac, KeyInit, Mac};
use jiff::{SignedDuration, Timestamp};
use serde::Deserialize;
use serde::de::IgnoredAny;

use super::{MARKER_START, User};
use crate::formats::read_json;
use crate::model::{BotAction, BotCommand, ErrorCode, limits};

const BOT_NAME: &str = "@optrack";
/// The HTML that hides text, or shows it as code or a quotation.
const UNSAID: [(&str, &str); 4] =
    [("<!--", "-->"), ("<pre", "</pre"), ("<code", "</code"), ("<blockquote", "</blockquote")];

/// `signature` is the header `X-Hub-Signature-256`.
pub(crate) fn is_signed(secret: &str, body: &[u8], signature: &str) -> bool {
    let tag = signature.strip_prefix("sha256=").and_then(|digits| hex::decode(digits).ok());
    let mac = Hmac::<sha2::Sha256>::new_from_slice(secret.as_bytes()).ok();
    mac.zip(tag).is_some_and(|(mac, tag)| mac.chain_update(body).verify_slice(&tag).is_ok())
}

#[derive(Deserialize)]
struct Event {
    action: String,
    issue: Issue,
    comment: Comment,
    repository: Repository,
}

#[derive(Deserialize)]
struct Issue {
    number: u64,
    updated_at: Option<Timestamp>,
    pull_request: Option<IgnoredAny>,
}

#[derive(Deserialize)]
struct Comment {
    id: u64,
    body: String,
    user: Option<User>,
    created_at: Timestamp,
}

#[derive(Deserialize)]
struct Repository {
    full_name: String,
}

/// The order in an `issue_comment` event. An edit is none, since its editor need not be its author.
pub(crate) fn read_order(body: &[u8], repository: &str) -> Result<Option<BotCommand>> {
    // A webhook's default content type is a form.
    let field = url::form_urlencoded::parse(body).next().filter(|(key, _)| key == "payload");
    let event: Event = read_json(field.as_ref().map_or(body, |(_, payload)| payload.as_bytes()))?;
    let Event { action, issue, comment, repository: Repository { full_name } } = event;
    if !full_name.eq_ignore_ascii_case(repository) {
        return Err(
            ErrorCode::Invalid.with_message(format!("repository: the project's is {repository}, not {full_name:.200}"))
        );
    }
    let (Some(verb), Some(User { login })) = (verb_in(&comment.body), comment.user) else { return Ok(None) };
    limits::check_name(&login)
        .map_err(|problem| ErrorCode::Invalid.with_message(format!("comment.user.login: {problem}")))?;
    let time = comment.created_at;
    // The comment itself updates the pull request, perhaps in the next second. Anything later may be a push.
    let updated = issue.updated_at.unwrap_or(time).clamp(time, time.saturating_add(SignedDuration::from_secs(1))?);
    let order = BotCommand { pull: issue.number, comment: comment.id, login, verb, time, updated };
    Ok((action == "created" && issue.pull_request.is_some()).then_some(order))
}

/// The first line that starts with our name decides. What is quoted, shown as code or hidden is not said to us.
fn verb_in(text: &str) -> Option<BotAction> {
    let (mut fence, mut end): (Option<&str>, Option<&str>) = (None, None);
    let mut said = text.lines().filter(|line| {
        let (was_hidden, trimmed, lower) = (end.is_some(), line.trim(), line.to_lowercase());
        let mark =
            ['`', '~'].into_iter().map(|sign| &trimmed[..trimmed.len() - trimmed.trim_start_matches(sign).len()]);
        match (fence, mark.max_by_key(|mark| mark.len()).filter(|mark| mark.len() >= 3)) {
            (Some(open), Some(mark)) if mark.starts_with(open) && mark == trimmed => fence = None,
            (None, mark) => fence = mark,
            _ => {}
        }
        end = end.filter(|end| !lower.contains(end));
        // What stands between backticks is no tag.
        let prose = String::from_iter(lower.split('`').step_by(2).filter(|_| fence.is_none()));
        let is_left_open = |(open, close): &(&str, &str)| {
            let is_whole = |at: &usize| {
                !open.ends_with(char::is_alphabetic) || !prose[at + open.len()..].starts_with(char::is_alphabetic)
            };
            prose.rmatch_indices(open).map(|found| found.0).find(is_whole) > prose.rfind(close)
        };
        end = end.or(UNSAID.into_iter().find(is_left_open).map(|marks| marks.1));
        fence.is_none() && !was_hidden && !line.starts_with("    ") && !line.starts_with('\t')
    });
    let verb = said.find_map(|line| {
        let line = line.to_lowercase();
        let words: Vec<&str> =
            line.split_whitespace().map(|word| word.trim_end_matches([',', ':', '.', '!'])).collect();
        match words[..] {
            [BOT_NAME, "run"] | [BOT_NAME, "run", "please"] => Some(BotAction::Run),
            [BOT_NAME, "cancel"] | [BOT_NAME, "cancel", "please"] => Some(BotAction::Cancel),
            [BOT_NAME, ..] => Some(BotAction::Help),
            _ => None,
        }
    });
    verb.filter(|_| !text.starts_with(MARKER_START))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_what_is_said_to_the_bot_is_an_order() {
        for (text, verb) in [
            ("@optrack run", Some(BotAction::Run)),
            ("Looks good.\r\n\r\n @Optrack:  RUN!\r\n", Some(BotAction::Run)),
            ("```\ncode\n```\n@optrack cancel", Some(BotAction::Cancel)),
            ("@optrack run away", Some(BotAction::Help)),
            ("@optrack", Some(BotAction::Help)),
            ("> @optrack run\n\nNot yet.", None),
            ("```\n@optrack run\n```", None),
            ("````\n```\n@optrack run\n```\n````", None),
            ("~~~\n```\n@optrack run", None),
            ("<PRE>\n@optrack run\n</pre>\n@optrack cancel", Some(BotAction::Cancel)),
            ("vector<Predicate>, `<pre>`\n```\n<code>\n```\n@optrack run", Some(BotAction::Run)),
            ("    @optrack run", None),
            ("<!--\n@optrack run\n-->", None),
            ("Do not say @optrack run", None),
            ("@optrack-fan run", None),
            ("<!-- optrack:help -->\n@optrack run", None),
        ] {
            assert_eq!(verb_in(text), verb, "{text}");
        }
    }

    /// The values are those of GitHub's documentation.
    #[test]
    fn a_signature_is_that_of_the_body() {
        let (secret, tag) =
            ("It's a Secret to Everybody", "757107ea0eb2509fc211221cce984b8a37570b6d7586c22c46f4379c8b043e17");
        assert!(is_signed(secret, b"Hello, World!", &format!("sha256={tag}")));
        assert!(!is_signed(secret, b"Hello, World?", &format!("sha256={tag}")));
        assert!(!is_signed(secret, b"Hello, World!", "sha256="));
    }
}
