//! Keeps credentials, cookies and nonces out of reports, which end up in CI logs and bug trackers.

use std::collections::BTreeSet;
use std::sync::LazyLock;

use regex::{Captures, Regex};
use serde_json::Value;
use toolhoist_core::timeline::{Event, Record, redact_url};

use crate::text::{shorten, visible};

const HIDDEN: &str = "[hidden]";
const TEXT_LIMIT: usize = 600;
/// Shorter cookie values are flags such as `1` or `en_US`.
const SHORTEST_COOKIE: usize = 8;
const SECRET_NAMES: &str = "nonce|token|passw|pwd|secret|cookie|authorization|api[_-]?key|session";

fn pattern(source: &str) -> Regex {
    Regex::new(source).expect("the patterns of this file are valid")
}

static SECRET_NAME: LazyLock<Regex> = LazyLock::new(|| pattern(&format!("(?i-u:{SECRET_NAMES})")));
static NAMED_SECRET: LazyLock<Regex> = LazyLock::new(|| {
    let name = format!(r#"(?i-u:{SECRET_NAMES})[A-Za-z0-9_-]*[\\"']* ?[:=] ?"#);
    pattern(&format!(r#"({name})(\\?"[^"]*"|'[^']*'|(?:Bearer |Basic )?[^ \n"'&,;)}}]+)"#))
});
static QUERY: LazyLock<Regex> = LazyLock::new(|| pattern(r#"\?[A-Za-z0-9_\[\]%.-]+=[^ \n"'<>)]*"#));
static USERINFO: LazyLock<Regex> = LazyLock::new(|| pattern(r"://[^ /@\n]+@"));
/// A WordPress nonce is ten hexadecimal digits, and nothing else marks it.
static NONCE: LazyLock<Regex> = LazyLock::new(|| pattern(r"(?-u:\b)[0-9a-f]{10}(?-u:\b)"));

#[derive(Default)]
pub struct Secrets {
    known: BTreeSet<String>,
}

impl Secrets {
    pub fn add_password(&mut self, password: &str) {
        let encoded = url::form_urlencoded::byte_serialize(password.as_bytes()).collect();
        self.known.extend([password.to_owned(), encoded].into_iter().filter(|form: &String| !form.is_empty()));
    }

    /// A cookie or a stored value. WordPress's login cookie is several fields, which a site may show decoded.
    pub fn add_stored(&mut self, value: &str) {
        let parts = value.split("%7C").skip(1).chain([value]);
        self.known.extend(parts.filter(|part| part.len() >= SHORTEST_COOKIE).map(str::to_owned));
    }

    /// Site text made fit for a report: no secret, no control character, and of bounded length.
    pub fn clean(&self, text: &str) -> String {
        let mut present: Vec<&String> = self.known.iter().filter(|secret| text.contains(*secret)).collect();
        // Longest first, so that hiding a part does not leave the rest of the whole.
        present.sort_by_key(|secret| std::cmp::Reverse(secret.len()));
        let text = present.iter().fold(text.to_owned(), |text, secret| text.replace(*secret, HIDDEN));
        let text = shorten(&text, 4 * TEXT_LIMIT);
        let text = USERINFO.replace_all(&text, "://");
        let text = NAMED_SECRET.replace_all(&text, |found: &Captures| match &found[2] {
            // JavaScript's own wording: "Unexpected token: '<'".
            value if value.len() < 6 => found[0].to_owned(),
            _ => format!("{}{HIDDEN}", &found[1]),
        });
        let text = QUERY.replace_all(&text, |found: &Captures| redact_url(&found[0]));
        let text = NONCE.replace_all(&text, HIDDEN);
        visible(&shorten(&text, TEXT_LIMIT)).into_owned()
    }

    /// A JSON scalar, hidden altogether where the keys that lead to it suggest a secret.
    pub fn clean_value(&self, place: &str, value: &Value) -> String {
        match value {
            Value::String(_) if SECRET_NAME.is_match(place) => HIDDEN.into(),
            Value::String(text) => format!("\"{}\"", self.clean(text)),
            other => other.to_string(),
        }
    }

    pub fn clean_record(&self, record: &mut Record) {
        match &mut record.event {
            Event::Document { url, .. } => *url = redact_url(url),
            Event::Rejected { message, .. } | Event::Dropped { message, .. } => *message = self.clean(message),
            Event::Call { input, result, .. } => {
                for preview in [input, result].into_iter().flatten() {
                    *preview = self.clean(preview);
                }
            }
            _ => {}
        }
    }
}
