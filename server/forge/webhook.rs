//! Checks the signatures of GitHub's webhook events, and reads bot commands from the events.

use anyhow::Result;
use hmac::{Hmac, KeyInit, Mac};
use jiff::{SignedDuration, Timestamp};
use serde::Deserialize;
use serde::de::IgnoredAny;

use super::marker::MARKER_START;
use super::pull_request::User;
use crate::formats::read_json;
use crate::model::{BotAction, BotCommand, ErrorCode, limits};

const BOT_NAME: &str = "@optrack";
/// The opening and closing tags of the HTML that hides text, or shows text as code or as a quotation.
const NON_PROSE_ELEMENTS: [(&str, &str); 4] =
    [("<!--", "-->"), ("<pre", "</pre"), ("<code", "</code"), ("<blockquote", "</blockquote")];

/// `signature` is the header `X-Hub-Signature-256`.
pub(crate) fn is_signed(secret: &str, body: &[u8], signature: &str) -> bool {
    let tag = signature.strip_prefix("sha256=").and_then(|digits| hex::decode(digits).ok());
    let mac = Hmac::<sha2::Sha256>::new_from_slice(secret.as_bytes()).ok();
    mac.zip(tag).is_some_and(|(mac, tag)| mac.chain_update(body).verify_slice(&tag).is_ok())
}

#[derive(Deserialize)]
struct CommentEvent {
    action: String,
    issue: Issue,
    comment: EventComment,
    repository: EventRepository,
}

#[derive(Deserialize)]
struct Issue {
    number: u64,
    updated_at: Option<Timestamp>,
    pull_request: Option<IgnoredAny>,
}

#[derive(Deserialize)]
struct EventComment {
    id: u64,
    body: String,
    user: Option<User>,
    created_at: Timestamp,
}

#[derive(Deserialize)]
struct EventRepository {
    full_name: String,
}

/// Returns the bot command in an `issue_comment` event. An edited comment is never a command, because the person who
/// edited the comment need not be its author.
pub(crate) fn read_command(body: &[u8], repository: &str) -> Result<Option<BotCommand>> {
    // A webhook's default content type is a form.
    let field = url::form_urlencoded::parse(body).next().filter(|(key, _)| key == "payload");
    let event: CommentEvent = read_json(field.as_ref().map_or(body, |(_, payload)| payload.as_bytes()))?;
    let CommentEvent { action, issue, comment, repository: EventRepository { full_name } } = event;
    if !full_name.eq_ignore_ascii_case(repository) {
        return Err(
            ErrorCode::Invalid.with_message(format!("repository: the project's is {repository}, not {full_name:.200}"))
        );
    }
    let (Some(verb), Some(User { login })) = (action_in(&comment.body), comment.user) else { return Ok(None) };
    limits::check_name(&login)
        .map_err(|problem| ErrorCode::Invalid.with_message(format!("comment.user.login: {problem}")))?;
    let time = comment.created_at;
    // The comment itself updates the pull request, perhaps one second later. Any later update may be a push.
    let updated = issue.updated_at.unwrap_or(time).clamp(time, time.saturating_add(SignedDuration::from_secs(1))?);
    let command = BotCommand { pull: issue.number, comment: comment.id, login, verb, time, updated };
    let is_new_comment_on_pull = action == "created" && issue.pull_request.is_some();
    Ok(if is_new_comment_on_pull { Some(command) } else { None })
}

/// The first line that starts with the bot's name decides. Quoted text, code and hidden text do not address the bot,
/// and neither do our own comments.
fn action_in(text: &str) -> Option<BotAction> {
    if text.starts_with(MARKER_START) {
        return None;
    }
    let mut scanner = MarkdownScanner::default();
    text.lines().filter(|line| scanner.is_prose(line)).find_map(action_in_line)
}

fn action_in_line(line: &str) -> Option<BotAction> {
    let line = line.to_lowercase();
    let words: Vec<&str> = line.split_whitespace().map(|word| word.trim_end_matches([',', ':', '.', '!'])).collect();
    match words[..] {
        [BOT_NAME, "run"] | [BOT_NAME, "run", "please"] => Some(BotAction::Run),
        [BOT_NAME, "explain"] | [BOT_NAME, "explain", "please"] => Some(BotAction::Explain),
        [BOT_NAME, "cancel"] | [BOT_NAME, "cancel", "please"] => Some(BotAction::Cancel),
        [BOT_NAME, ..] => Some(BotAction::Help),
        _ => None,
    }
}

/// Follows the code blocks and HTML elements of a comment from line to line.
#[derive(Default)]
struct MarkdownScanner<'a> {
    /// The fence that opened the current code block.
    open_fence: Option<&'a str>,
    /// The tag that will close the current element of [`NON_PROSE_ELEMENTS`].
    closing_tag: Option<&'static str>,
}

impl<'a> MarkdownScanner<'a> {
    /// Takes the next line, and returns whether that line is ordinary visible text.
    fn is_prose(&mut self, line: &'a str) -> bool {
        let starts_inside_element = self.closing_tag.is_some();
        self.follow_fences(line.trim());
        self.follow_elements(&line.to_lowercase());
        let is_indented_code = line.starts_with("    ") || line.starts_with('\t');
        self.open_fence.is_none() && !starts_inside_element && !is_indented_code
    }

    fn follow_fences(&mut self, line: &'a str) {
        match (self.open_fence, leading_fence(line)) {
            (Some(open), Some(fence)) if fence.starts_with(open) && fence == line => self.open_fence = None,
            (Some(_), _) => {}
            (None, fence) => self.open_fence = fence,
        }
    }

    fn follow_elements(&mut self, line: &str) {
        if self.closing_tag.is_some_and(|tag| line.contains(tag)) {
            self.closing_tag = None;
        }
        if self.closing_tag.is_none() && self.open_fence.is_none() {
            // Text between backticks is code, so it holds no tags.
            let prose = String::from_iter(line.split('`').step_by(2));
            let left_open = NON_PROSE_ELEMENTS
                .into_iter()
                .find(|(open, close)| last_opening_tag(&prose, open) > prose.rfind(close));
            self.closing_tag = left_open.map(|(_, close)| close);
        }
    }
}

/// Returns the three or more backticks or tildes that `line` starts with.
fn leading_fence(line: &str) -> Option<&str> {
    let sign = ["```", "~~~"].into_iter().find(|fence| line.starts_with(fence))?.chars().next()?;
    Some(&line[..line.len() - line.trim_start_matches(sign).len()])
}

/// Returns the position of the last `tag` in `text`. The start of a longer name, as in `<predicate`, does not count.
fn last_opening_tag(text: &str, tag: &str) -> Option<usize> {
    let is_longer_name = |position: usize| {
        tag.ends_with(char::is_alphabetic) && text[position + tag.len()..].starts_with(char::is_alphabetic)
    };
    text.rmatch_indices(tag).map(|(position, _)| position).find(|&position| !is_longer_name(position))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_prose_addressed_to_the_bot_is_a_command() {
        for (text, verb) in [
            ("@optrack run", Some(BotAction::Run)),
            ("Looks good.\r\n\r\n @Optrack:  RUN!\r\n", Some(BotAction::Run)),
            ("```\ncode\n```\n@optrack cancel", Some(BotAction::Cancel)),
            ("@optrack explain, please", Some(BotAction::Explain)),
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
            assert_eq!(action_in(text), verb, "{text}");
        }
    }

    /// The values come from GitHub's documentation.
    #[test]
    fn a_signature_must_match_the_body() {
        let secret = "It's a Secret to Everybody";
        let tag = "757107ea0eb2509fc211221cce984b8a37570b6d7586c22c46f4379c8b043e17";
        assert!(is_signed(secret, b"Hello, World!", &format!("sha256={tag}")));
        assert!(!is_signed(secret, b"Hello, World?", &format!("sha256={tag}")));
        assert!(!is_signed(secret, b"Hello, World!", "sha256="));
    }
}
