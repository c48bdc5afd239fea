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
        if self.rest_of(&url).is_none() && given.starts_with('/') && origin_of(&url) == origin_of(&self.url) {
            url = (self.resolve_url)(&format!(".{given}"), &self.url)?;
        }
        // A server may redirect `/blog` anywhere, and a service worker's scope does not cover it.
        let decoded = format!("{}{}", self.home(), decode_unreserved(&self.rest_of(&url)?));
        // Decoding `%%32%65` makes a new escape, which the browser would then read as a dot.
        ((self.resolve_url)(&decoded, &self.url)? == decoded && self.rest_of(&decoded).is_some()).then_some(decoded)
    }

    /// The path that leads back to a normalised URL, if that is within the site. It begins with `/`.
    pub fn path_of(&self, url: &str) -> Option<String> {
        let (origin, rest) = (origin_of(&self.url), self.rest_of(url)?);
        Some(if origin != self.home() && self.rest_of(&format!("{origin}{rest}")).is_some() {
            // Under `/blog/`, `/blog/x` means the page `x`, so the page `blog/x` needs its whole path.
            format!("{}{rest}", &self.home()[origin.len()..])
        } else if rest.starts_with("//") {
            // As it stands it would name a host.
            format!("/.{rest}")
        } else {
            rest
        })
    }

    /// What follows the site's folder in a normalised URL, beginning with `/`.
    fn rest_of(&self, url: &str) -> Option<String> {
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

/// A server reads `%75sers` as `users`, so whoever judges the path must see that too.
fn decode_unreserved(rest: &str) -> String {
    let (path, query) = rest.split_at(rest.find(['?', '#']).unwrap_or(rest.len()));
    let mut pieces = path.split('%');
    let mut decoded = String::from(pieces.next().unwrap_or_default());
    for piece in pieces {
        let byte = piece.split_at_checked(2).and_then(|(hex, after)| Some((u8::from_str_radix(hex, 16).ok()?, after)));
        match byte.filter(|(byte, _)| byte.is_ascii_alphanumeric() || b"-._~".contains(byte)) {
            Some((byte, after)) => decoded.extend([char::from(byte).encode_utf8(&mut [0]), after]),
            None => decoded.extend(["%", piece]),
        }
    }
    decoded + query
}
