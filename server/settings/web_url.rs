//! Where a repository's commits can be read in a browser.

use anyhow::{Context, Result};
use url::Url;

/// Returns the `given` address, or else guesses one from the address of the repository. An empty `given` means that there
/// are no such pages. The result has no closing slash.
pub(super) fn find(given: Option<&str>, repository: &str) -> Result<Option<String>> {
    match given {
        Some("") => Ok(None),
        Some(given) => public(given).map(Some).context("web_url: write it like https://github.com/OWNER/NAME"),
        None => Ok(of_repository(repository.trim_end_matches('/').trim_end_matches(".git"))),
    }
}

fn of_repository(repository: &str) -> Option<String> {
    match Url::parse(repository) {
        Ok(url) if ["ssh", "git"].contains(&url.scheme()) => {
            public(&format!("https://{}{}", url.host_str()?, url.path()))
        }
        Ok(_) => public(repository),
        Err(_) if repository.starts_with('/') => None,
        Err(_) => public(&format!("https://{}", repository.replacen(':', "/", 1))),
    }
}

/// A repository's address may hold a password, and pages are open to all.
fn public(address: &str) -> Option<String> {
    let url = Url::parse(address).ok().filter(|url| ["http", "https"].contains(&url.scheme()))?;
    Some(format!("{}{}", url.origin().ascii_serialization(), url.path().trim_end_matches('/')))
}

#[cfg(test)]
mod tests {
    #[test]
    fn every_spelling_of_a_repository_gives_its_pages_without_credentials() {
        for repository in [
            "https://ann:secret@example.org/team/cc.git",
            "https://example.org/team/cc/",
            "git@example.org:team/cc.git",
            "ssh://git@example.org:2222/team/cc.git",
        ] {
            assert_eq!(super::find(None, repository).unwrap().unwrap(), "https://example.org/team/cc");
        }
        assert_eq!(super::find(None, "/srv/a:b/cc").unwrap(), None);
        assert_eq!(super::find(Some(""), "https://example.org/cc").unwrap(), None);
    }
}
