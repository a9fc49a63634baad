//! Follows the links of a site's pages.

use std::collections::BTreeSet;

use url::Url;

use crate::harness::{Page, fetch};

/// Fails if a link within the site leads to an error. Returns the pages.
///
/// A site has too many views to fetch them all. So a link is followed if it has a new path or a new set of parameters, or
/// if it looks different from the other links between the same two paths, as `–` does among figures. On the pages with
/// the `exhaustive` paths, every link is followed.
pub async fn crawl(start: &str, exhaustive: &[&str]) -> Vec<(Url, Page)> {
    let start = Url::parse(start).unwrap();
    let mut due = vec![start.clone()];
    let mut followed = BTreeSet::new();
    let mut seen_parameters = BTreeSet::new();
    let mut seen_looks = BTreeSet::new();
    let mut pages = Vec::new();
    while let Some(url) = due.pop() {
        let (status, text) = fetch(url.as_str()).await;
        let page = Page::parse(status, &text);
        assert_eq!(status, 200, "{url}: {:?}", page.texts("main"));
        if !text.trim_start().to_lowercase().starts_with("<!doctype html") {
            continue;
        }
        for (link, text) in page.links("body a").iter().zip(page.texts("body a")) {
            let mut link = url.join(link).unwrap();
            link.set_fragment(None);
            let keys = BTreeSet::from_iter(link.query_pairs().map(|(key, _)| key.into_owned()));
            let symbols = String::from_iter(text.chars().filter(|letter| "+-–%▲▼■".contains(*letter)).take(2));
            let has_new_parameters = seen_parameters.insert((link.path().to_owned(), keys));
            let has_new_look = seen_looks.insert((url.path().to_owned(), link.path().to_owned(), symbols));
            let is_wanted = has_new_parameters || has_new_look || exhaustive.contains(&url.path());
            if is_wanted && link.origin() == start.origin() && followed.insert(link.clone()) {
                due.push(link);
            }
        }
        pages.push((url, page));
    }
    pages
}
