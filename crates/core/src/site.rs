//! Which URLs belong to a site, and what a path within it means.

/// Resolves `url` against `base` and normalises it as browsers do.
pub type ResolveUrl = fn(url: &str, base: &str) -> Option<String>;

/// The `url` crate's parser, for use outside a browser.
#[cfg(feature = "url")]
pub fn resolve_url(url: &str, base: &str) -> Option<String> {
    Some(url::Url::parse(base).ok()?.join(url).ok()?.into())
}

/// The scheme, host and port of a normalised URL.
pub(crate) fn origin_of(url: &str) -> &str {
    url.match_indices('/').nth(2).map_or(url, |(end, _)| &url[..end])
}

/// A site: the folder at its home address, and all that lies under it.
#[derive(Clone, Debug)]
pub struct Site {
    url: String,
    resolve_url: ResolveUrl,
}

impl Site {
    /// `None` unless `home` is an absolute HTTP or HTTPS URL with no query or fragment.
    pub fn new(home: &str, resolve_url: ResolveUrl) -> Option<Self> {
        let mut url = resolve_url(home, home)?;
        if !url.ends_with('/') {
            url.push('/');
        }
        let is_http = url.starts_with("http://") || url.starts_with("https://");
        (is_http && !url.contains(['?', '#'])).then_some(Self { url, resolve_url })
    }

    /// The home address, normalised and ending in `/`.
    pub fn url(&self) -> &str {
        &self.url
    }

    /// The absolute URL that a path or URL means, if that is within the site.
    pub fn resolve(&self, given: &str) -> Option<String> {
        let mut url = (self.resolve_url)(given, &self.url)?;
        // `/wp-admin/` starts at the site's folder, not at the origin.
        if self.path_of(&url).is_none() && given.starts_with('/') && origin_of(&url) == origin_of(&self.url) {
            url = (self.resolve_url)(&format!(".{given}"), &self.url)?;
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
        self.url.strip_suffix('/').unwrap_or(&self.url)
    }
}

/// Browsers leave `..%2f` alone, but many servers decode it and then go up a folder.
fn may_climb_once_decoded(path: &str) -> bool {
    let path = path.to_ascii_lowercase();
    (path.contains("%2f") || path.contains("%5c")) && (path.contains("..") || path.contains("%2e"))
}
