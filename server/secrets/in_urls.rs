//! The credentials in a repository's or a database's URL.
//!
//! A URL parser will not do: people write `@` and `/` in a password without encoding them, and git then takes a part of
//! the password for the host and prints it.

use percent_encoding::percent_decode_str;

use super::mask_all;

/// A query parameter holds a secret if its name has one of these in it.
const SECRET_NAMES: [&str; 6] = ["token", "password", "secret", "key", "auth", "sig"];

struct Parts<'a> {
    scheme: &'a str,
    /// What stands before the `@`.
    login: Option<&'a str>,
    /// The host and the path.
    address: &'a str,
    query: Option<&'a str>,
}

fn split(url: &str) -> Option<Parts<'_>> {
    let (scheme, rest) = url.split_once("://")?;
    let is_login = |login: &str| login.split('/').next().is_some_and(|start| start == login || has_password(start));
    let (login, rest) = match rest.rsplit_once('@') {
        Some((login, rest)) if is_login(login) => (Some(login), rest),
        _ => (None, rest),
    };
    let (address, query) = rest.split_once('?').map_or((rest, None), |(address, query)| (address, Some(query)));
    Some(Parts { scheme, login, address, query })
}

/// As against a host with its port.
fn has_password(start: &str) -> bool {
    start.contains('@') || start.split_once(':').is_some_and(|(_, rest)| rest.parse::<u16>().is_err())
}

impl Parts<'_> {
    /// Over HTTP, a token may stand in place of the user's name. Elsewhere that name is no secret, and is needed.
    fn is_http(&self) -> bool {
        self.scheme.starts_with("http")
    }

    fn password(&self) -> Option<&str> {
        let login = self.login?;
        login.split_once(':').map(|(_, password)| password).or(self.is_http().then_some(login))
    }
}

/// Each as it is written, and decoded.
pub(super) fn secrets_in(url: &str) -> Vec<String> {
    let Some(parts) = split(url) else { return Vec::new() };
    let mut secrets = Vec::from_iter(parts.password());
    for (name, value) in parts.query.into_iter().flat_map(|query| query.split('&')).filter_map(|it| it.split_once('='))
    {
        if SECRET_NAMES.iter().any(|word| name.to_lowercase().contains(word)) {
            secrets.push(value);
        }
    }
    let decoded = Vec::from_iter(secrets.iter().map(|secret| percent_decode_str(secret).decode_utf8_lossy().into()));
    secrets.into_iter().map(String::from).chain(decoded).collect()
}

pub(super) fn remove_from(text: &str, url: &str) -> String {
    let Some(parts) = split(url) else { return text.into() };
    let mut text = text.to_owned();
    if let Some(query) = parts.query {
        text = text.replace(&format!("?{query}"), "");
    }
    if let Some(login) = parts.login.filter(|_| parts.password().is_some()) {
        // git leaves out a login up to its first `@`, so any later part may remain.
        for start in [0].into_iter().chain(login.match_indices('@').map(|(at, _)| at + 1)) {
            text = text.replace(&format!("{}@", &login[start..]), "");
        }
    }
    let secrets = secrets_in(url);
    let pieces = secrets.iter().flat_map(|secret| secret.split(['@', '/', ':', '?', '#']).chain([secret.as_str()]));
    mask_all(&text, pieces.filter(|piece| piece.len() > 2))
}

/// The URL as it may be written to disk.
pub(crate) fn without_credentials(url: &str) -> String {
    match split(url).filter(Parts::is_http) {
        Some(Parts { scheme, address, .. }) => format!("{scheme}://{address}"),
        None => url.into(),
    }
}

/// For a URL with a login: its start up to the path, with the login and without.
pub(crate) fn login_prefix(url: &str) -> Option<[String; 2]> {
    let Parts { scheme, login, address, .. } = split(url).filter(Parts::is_http)?;
    let host = address.split('/').next()?;
    Some([format!("{scheme}://{}@{host}/", login?), format!("{scheme}://{host}/")])
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn no_part_of_a_credential_stays_in_a_message() {
        for (url, printed) in [
            ("https://ann:pass@word@example.org/cc.git", "https://word@example.org/cc.git"),
            ("https://ann:pass/word@example.org/cc.git", "https://ann:pass/word@example.org/cc.git"),
            ("https://ghp_123@example.org/cc.git", "https://ghp_123@example.org/cc.git"),
            ("https://example.org/cc.git?private_token=abc", "https://example.org/cc.git?private_token=abc"),
        ] {
            assert_eq!(remove_from(&format!("no '{printed}/'"), url), "no 'https://example.org/cc.git/'");
            assert_eq!(without_credentials(url), "https://example.org/cc.git");
        }
        assert_eq!(remove_from("no host: w%rd", "https://ann:pass@w%25rd@example.org/cc"), "no host: ***");
    }

    #[test]
    fn a_url_without_credentials_stays_whole() {
        for url in ["ssh://git@example.org/cc.git", "git@example.org:cc.git", "https://example.org:8443/a@b/cc", "/a@b"]
        {
            assert_eq!([remove_from(url, url), without_credentials(url)], [url; 2]);
        }
    }
}
