//! Keeps credentials, cookies and nonces out of reports, which end up in CI logs and bug trackers.

use std::collections::BTreeSet;
use std::sync::LazyLock;

use regex::{Captures, Regex};
use serde_json::Value;
use toolhoist_core::timeline::{Event, Record, redact_url};

use crate::text::{pattern, shorten, visible};

const HIDDEN: &str = "[hidden]";
const TEXT_LIMIT: usize = 600;
/// Shorter cookie values are flags such as `1` or `en_US`.
const SHORTEST_COOKIE: usize = 8;
const SECRET_NAMES: &str = concat!(
    r"nonce|token|passw|passphrase|passcode|pwd|secret|cookie|authorization|credential|session|",
    r"(?:api|private|access|licen[cs]e|auth|signing|encryption)[_-]?key|(?:\b|_)(?:pass[0-9]?|otp|cvv|cvc)\b",
);

static SECRET_NAME: LazyLock<Regex> = LazyLock::new(|| pattern(&format!("(?i-u:{SECRET_NAMES})|[a-z]Pass(?-u:\\b)")));
static FORM: LazyLock<Regex> = LazyLock::new(|| pattern(r#"^"?[A-Za-z0-9_\[\]%.-]+=[^\n]*$"#));
static NAMED_SECRET: LazyLock<Regex> = LazyLock::new(|| {
    let name = format!(r#"(?i-u:{SECRET_NAMES})[A-Za-z0-9_-]*[\\"']* ?[:=] ?"#);
    pattern(&format!(r#"({name})(\\?"[^"]*"|'[^']*'|(?:Bearer |Basic )?[^ \n"'&,;)}}]+)"#))
});
static QUERY: LazyLock<Regex> = LazyLock::new(|| pattern(r#"\?[A-Za-z0-9_\[\]%.-]+=[^ \n"'<>)]*"#));
static USERINFO: LazyLock<Regex> = LazyLock::new(|| pattern(r"://[^ /@\n]+@"));
/// A WordPress nonce is ten hexadecimal digits, and nothing else marks it. One in a hundred has no letter.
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

    /// A call that asked for a nonce has got one, even if it reads like a number.
    pub fn add_answer(&mut self, input: &str, result: &str) {
        if input.contains("nonce") {
            self.known.extend(NONCE.find_iter(result).map(|nonce| nonce.as_str().to_owned()));
        }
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
        let speaks_of_nonces = text.contains("nonce");
        let text = NONCE.replace_all(&text, |found: &Captures| {
            let is_number = found[0].bytes().all(|digit| digit.is_ascii_digit());
            if is_number && !speaks_of_nonces { found[0].to_owned() } else { HIDDEN.into() }
        });
        visible(&shorten(&text, TEXT_LIMIT)).into_owned()
    }

    /// Hides all that lies under a key that suggests a secret. `place` is the keys that lead to the value.
    pub fn clean_value(&self, place: &str, value: &Value) -> Value {
        match value {
            Value::Null | Value::Bool(_) => value.clone(),
            _ if SECRET_NAME.is_match(place) => HIDDEN.into(),
            Value::Number(_) => value.clone(),
            Value::String(text) => self.clean_inner_text(text).into(),
            // Headers come as pairs, and a form's fields as `{ name, value }`.
            Value::Array(items) => match &items[..] {
                [Value::String(name), value] => vec![self.clean(name).into(), self.clean_value(name, value)].into(),
                items => items.iter().map(|item| self.clean_value("", item)).collect(),
            },
            Value::Object(members) => {
                let label = value["name"].as_str().or(value["key"].as_str()).unwrap_or_default();
                let clean = |(key, value): (&String, _)| {
                    (self.clean(key), self.clean_value(if key == "value" { label } else { key }, value))
                };
                Value::Object(members.iter().map(clean).collect())
            }
        }
    }

    /// A request's body and a response's text are JSON or a form in their turn.
    fn clean_inner_text(&self, text: &str) -> String {
        if let Some(inner) = structure(text).or_else(|| serde_json::from_str(text).ok().filter(Value::is_string)) {
            return self.clean_value("", &inner).to_string();
        }
        if !FORM.is_match(text) {
            return self.clean(text);
        }
        let field = |field: &str| match field.split_once('=') {
            Some((name, _)) if SECRET_NAME.is_match(&name.replace("%5B", "[")) => format!("{name}={HIDDEN}"),
            _ => field.to_owned(),
        };
        self.clean(&text.split('&').map(field).collect::<Vec<_>>().join("&"))
    }

    /// A call's input or result as JSON text, cleaned by its keys and only then cut.
    pub fn clean_payload(&self, text: &str) -> String {
        let cleaned = match serde_json::from_str(text) {
            Ok(value) => self.clean_value("", &value).to_string(),
            Err(_) => self.clean_inner_text(text),
        };
        shorten(&cleaned, TEXT_LIMIT).into_owned()
    }

    pub fn clean_record(&mut self, record: &mut Record) {
        match &mut record.event {
            Event::Document { url, .. } | Event::Unreached { frame: url, .. } => *url = redact_url(url),
            Event::Rejected { message, .. } | Event::Dropped { message, .. } => *message = self.clean(message),
            Event::Call { input, result, .. } => {
                self.add_answer(input.as_deref().unwrap_or_default(), result.as_deref().unwrap_or_default());
                for payload in [input, result].into_iter().flatten() {
                    *payload = self.clean_payload(payload);
                }
            }
            _ => {}
        }
    }
}

/// The object or list that a text holds. Of one that was cut short, the members that are whole.
fn structure(text: &str) -> Option<Value> {
    let text = text.trim_start_matches(['\u{feff}', ' ', '\t', '\r', '\n']);
    let opens = text.strip_prefix(['{', '['])?.trim_start();
    let error = match serde_json::from_str(text) {
        Ok(whole) => return Some(whole),
        Err(error) => error,
    };
    if !error.is_eof() && !opens.starts_with(['"', '{', '[']) {
        return None;
    }
    let (mut closers, mut whole, mut in_string, mut is_escaped) = (String::new(), (0, String::new()), false, false);
    for (at, c) in text.char_indices().take(4 * TEXT_LIMIT) {
        match c {
            _ if std::mem::take(&mut is_escaped) => {}
            '\\' => is_escaped = true,
            '"' => in_string = !in_string,
            _ if in_string => {}
            '{' | '[' => closers.insert(0, if c == '{' { '}' } else { ']' }),
            '}' | ']' if !closers.is_empty() => _ = closers.remove(0),
            // An item of a list counts only when whole, since a `value` may come before the `name` that tells what it is.
            ',' if !closers.is_empty() && !closers.contains("}]") => whole = (at, closers.clone()),
            _ => {}
        }
    }
    // What cannot be read by its keys cannot be cleaned.
    Some(serde_json::from_str(&format!("{}{}", &text[..whole.0], whole.1)).unwrap_or_else(|_| vec![HIDDEN].into()))
}
