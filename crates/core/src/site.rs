//! Which URLs belong to the site that the built-ins serve.

use alloc::format;
use alloc::string::String;

use crate::PageValue;

/// The scheme, host and port of a normalised URL.
pub(crate) fn origin_of(url: &str) -> &str {
    url.match_indices('/').nth(2).map_or(url, |(end, _)| &url[..end])
}

/// A site's home address, normalised and ending in `/`.
#[derive(Clone, Debug)]
pub(crate) struct Site(String);

impl Site {
    pub fn new<V: PageValue>(given: &str) -> Option<Self> {
        let mut url = V::resolve_url(given, given)?;
        if !url.ends_with('/') {
            url.push('/');
        }
        let is_http = url.starts_with("http://") || url.starts_with("https://");
        (is_http && !url.contains(['?', '#'])).then_some(Self(url))
    }

    pub fn url(&self) -> &str {
        &self.0
    }

    /// The absolute URL that an agent means, if it is within the site.
    pub fn resolve<V: PageValue>(&self, given: &str) -> Option<String> {
        let mut url = V::resolve_url(given, &self.0)?;
        // As in Playground, `/wp-admin/` starts at the site's folder, not at the origin.
        if self.path_of(&url).is_none() && given.starts_with('/') && origin_of(&url) == origin_of(&self.0) {
            url = V::resolve_url(&format!(".{given}"), &self.0)?;
        }
        // A server may redirect `/blog` anywhere, and a service worker's scope does not cover it.
        Some(format!("{}{}", self.home(), self.path_of(&url)?))
    }

    /// Where a normalised URL is within the site, beginning with `/`.
    pub fn path_of(&self, url: &str) -> Option<String> {
        let rest = url.strip_prefix(self.home())?;
        let path = rest.split(['?', '#']).next().unwrap_or_default();
        if path.is_empty() {
            return Some(format!("/{rest}"));
        }
        (path.starts_with('/') && !may_climb_once_decoded(path)).then(|| rest.into())
    }

    fn home(&self) -> &str {
        self.0.strip_suffix('/').unwrap_or(&self.0)
    }
}

/// Browsers leave `..%2f` alone, but many servers decode it and then go up a folder.
fn may_climb_once_decoded(path: &str) -> bool {
    let has =
        |part: &str| path.as_bytes().windows(part.len()).any(|window| window.eq_ignore_ascii_case(part.as_bytes()));
    (has("%2f") || has("%5c")) && (has("..") || has("%2e"))
}
