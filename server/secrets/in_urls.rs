//! Finds the credentials in the URL of a repository or a database.
//!
//! A URL parser cannot do this, because people write `@` and `/` in a password without encoding them. git then takes a
//! part of the password for the host, and prints that part.

use percent_encoding::percent_decode_str;

use super::masking::mask_all;

/// A query parameter holds a secret if its name contains one of these words.
const SECRET_NAMES: [&str; 6] = ["token", "password", "secret", "key", "auth", "sig"];
/// A shorter piece of a secret is not masked.
const MIN_PIECE_BYTES: usize = 3;

struct UrlParts<'a> {
    scheme: &'a str,
    /// The user's name and the password, which stand before the `@`.
    login: Option<&'a str>,
    /// The host and the path.
    address: &'a str,
    query: Option<&'a str>,
}

fn split(url: &str) -> Option<UrlParts<'_>> {
    let (scheme, rest) = url.split_once("://")?;
    let is_login = |login: &str| login.split('/').next().is_some_and(|start| start == login || has_password(start));
    let (login, rest) = match rest.rsplit_once('@') {
        Some((login, rest)) if is_login(login) => (Some(login), rest),
        _ => (None, rest),
    };
    let (address, query) = rest.split_once('?').map_or((rest, None), |(address, query)| (address, Some(query)));
    Some(UrlParts { scheme, login, address, query })
}

/// Whether `start` is a user's name with a password, and not a host with a port.
fn has_password(start: &str) -> bool {
    start.contains('@') || start.split_once(':').is_some_and(|(_, rest)| rest.parse::<u16>().is_err())
}

impl UrlParts<'_> {
    /// Over HTTP, a token may take the place of the user's name. With other schemes, the name is needed and is not
    /// secret.
    fn is_http(&self) -> bool {
        self.scheme.starts_with("http")
    }

    fn password(&self) -> Option<&str> {
        let login = self.login?;
        match login.split_once(':') {
            Some((_, password)) => Some(password),
            None if self.is_http() => Some(login),
            None => None,
        }
    }
}

/// Returns each secret twice: as the URL spells it, and percent-decoded.
pub(super) fn secrets_in(url: &str) -> Vec<String> {
    let Some(parts) = split(url) else { return Vec::new() };
    let mut secrets = Vec::from_iter(parts.password());
    let parameters = parts.query.unwrap_or_default().split('&');
    for (name, value) in parameters.filter_map(|parameter| parameter.split_once('=')) {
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
    if let Some(login) = parts.login
        && parts.password().is_some()
    {
        // git removes a login only up to its first `@`, so any later part of the login may remain in the text.
        for start in [0].into_iter().chain(login.match_indices('@').map(|(at, _)| at + 1)) {
            text = text.replace(&format!("{}@", &login[start..]), "");
        }
    }
    let secrets = secrets_in(url);
    let pieces = secrets.iter().flat_map(|secret| secret.split(['@', '/', ':', '?', '#']).chain([secret.as_str()]));
    mask_all(&text, pieces.filter(|piece| piece.len() >= MIN_PIECE_BYTES))
}

/// Returns a form of the URL that is safe to write to disk.
pub(crate) fn without_credentials(url: &str) -> String {
    match split(url).filter(UrlParts::is_http) {
        Some(UrlParts { scheme, address, .. }) => format!("{scheme}://{address}"),
        None => url.into(),
    }
}

/// The start of an HTTP URL, up to its path.
#[derive(Clone)]
pub(crate) struct LoginPrefix {
    pub with_login: String,
    pub without_login: String,
}

/// Returns `None` unless `url` is an HTTP URL with a login.
pub(crate) fn login_prefix(url: &str) -> Option<LoginPrefix> {
    let UrlParts { scheme, login, address, .. } = split(url).filter(UrlParts::is_http)?;
    let host = address.split('/').next()?;
    Some(LoginPrefix {
        with_login: format!("{scheme}://{}@{host}/", login?),
        without_login: format!("{scheme}://{host}/"),
    })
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
