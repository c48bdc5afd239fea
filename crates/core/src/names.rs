//! Which names a site's tools may have.

use crate::limits;

const OWN_NAMES: &str = "playground_*";

/// The prefix and the reserved names of one proxy.
#[derive(Clone, Debug)]
pub(crate) struct NamePolicy {
    pub prefix: String,
    /// Folded, and exact or ending in `*`.
    reserved: Vec<String>,
}

impl NamePolicy {
    pub fn new(prefix: String, mut reserved: Vec<String>) -> Self {
        // With the prefix too, so that no plugin has the name that a built-in has on the top page.
        reserved.splice(0..0, [OWN_NAMES.into(), fold(&format!("{prefix}{OWN_NAMES}"))]);
        Self { prefix, reserved }
    }

    pub fn on_top_page(&self, name: &str) -> String {
        self.prefix.clone() + name
    }

    /// The pattern that reserves `name`, before or after the prefix is put on.
    pub fn reserved_by(&self, name: &str) -> Option<&str> {
        let prefixed = fold(&self.on_top_page(name));
        let forms = [&prefixed[self.prefix.len()..], &prefixed];
        let matches = |pattern: &str, form: &str| match pattern.strip_suffix('*') {
            Some(start) => form.starts_with(start),
            None => form == pattern,
        };
        self.reserved.iter().map(String::as_str).find(|pattern| forms.iter().any(|form| matches(pattern, form)))
    }
}

/// Clients rewrite case and punctuation, so names that differ only there can reach a model as one.
pub fn fold(name: &str) -> String {
    name.chars().map(|letter| if matches!(letter, '.' | '-') { '_' } else { letter.to_ascii_lowercase() }).collect()
}

fn is_allowed(letter: char) -> bool {
    letter.is_ascii_alphanumeric() || matches!(letter, '_' | '.' | '-')
}

pub(crate) fn has_valid_characters(text: &str) -> bool {
    text.chars().all(is_allowed)
}

pub(crate) fn is_valid(name: &str) -> bool {
    (1..=limits::NAME_LENGTH).contains(&name.len()) && has_valid_characters(name)
}

/// An entry of the `reserved` option, folded.
pub(crate) fn pattern(given: &str) -> Option<String> {
    (!given.is_empty() && has_valid_characters(given.strip_suffix('*').unwrap_or(given))).then(|| fold(given))
}

/// A valid name close to an invalid one. An Ability's `ns/name` becomes `ns__name`, as in the WordPress plugin.
pub(crate) fn suggest(name: &str) -> String {
    let mut valid = String::new();
    for letter in name.chars() {
        match letter {
            '/' => valid.push_str("__"),
            _ if is_allowed(letter) => valid.push(letter),
            _ => valid.push('_'),
        }
    }
    valid.truncate(limits::NAME_LENGTH);
    if valid.bytes().any(|byte| byte.is_ascii_alphanumeric()) { valid } else { "my_tool".into() }
}
