//! Replaces secrets in a text with asterisks.

const MASK: &str = "***";

pub(super) fn mask_all<'a>(text: &str, secrets: impl Iterator<Item = &'a str>) -> String {
    let mut secrets = Vec::from_iter(secrets);
    // The longest secrets are replaced first, because one secret may be a part of another.
    secrets.sort_by_key(|secret| std::cmp::Reverse(secret.len()));
    secrets.into_iter().fold(text.to_owned(), |text, secret| text.replace(secret, MASK))
}
