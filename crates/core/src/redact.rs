//! Takes from a URL what could be a secret.

/// Query keys that say which page this is and carry no secret.
const TELLING_KEYS: [&str; 11] =
    ["page", "p", "page_id", "post", "post_type", "paged", "action", "tab", "taxonomy", "cat", "rest_route"];

/// For the timeline: a URL or path with no fragment, and of its query only the telling pairs.
pub fn strip_url(url: &str) -> String {
    rewrite_query(url, &|pair, key, value| is_telling(key, value).then_some(pair))
}

/// For a page's label: the same, but other keys stay with their values blanked, so that `/?s=` is not taken for `/`.
pub fn redact_url(url: &str) -> String {
    rewrite_query(url, &|pair, key, value| Some(if is_telling(key, value) { pair } else { &pair[..=key.len()] }))
}

/// Takes a whole `key=value` and its two parts, and gives what to keep of it.
type Keep<'rule> = dyn for<'a> Fn(&'a str, &str, &str) -> Option<&'a str> + 'rule;

pub(crate) fn rewrite_query(url: &str, keep: &Keep) -> String {
    let url = url.split('#').next().unwrap_or(url);
    let (address, query) = url.split_once('?').unwrap_or((url, ""));
    let mut rewritten = String::from(address);
    for kept in query.split('&').filter_map(|pair| pair.split_once('=').and_then(|(key, value)| keep(pair, key, value)))
    {
        rewritten.push(if rewritten.len() == address.len() { '?' } else { '&' });
        rewritten += kept;
    }
    rewritten
}

pub(crate) fn is_telling(key: &str, value: &str) -> bool {
    TELLING_KEYS.contains(&key) && !has_a_query_of_its_own(value)
}

/// Such a value can hide a secret under any key.
fn has_a_query_of_its_own(value: &str) -> bool {
    let value = value.to_ascii_lowercase();
    ["=", "?", "%3d", "%3f", "%23"].iter().any(|mark| value.contains(mark))
}
