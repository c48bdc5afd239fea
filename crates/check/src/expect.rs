//! Compares tools and results with what a scenario expects. Each function gives what is wrong, or nothing.

use serde_json::Value;
use wildmatch::WildMatch;

use crate::scenario::{Expectation, Wanted};
use crate::secrets::Secrets;
use crate::text::{count, nearest, shorten, some_of, wire_name};
use crate::tool::Tool;

const DIFFERENCES_SHOWN: usize = 5;

pub enum Unmet<'a> {
    Missing(&'a str),
    Unwanted(Vec<&'a str>),
    NotDropped(&'a str),
}

pub fn unmet<'a>(expectation: &'a Expectation, tools: &'a [Tool]) -> Vec<Unmet<'a>> {
    let missing = expectation.present.iter().filter(|name| !matching(name, tools).any(Tool::is_reachable));
    let unwanted = expectation.absent.iter().filter_map(|name| {
        let found: Vec<&str> = matching(name, tools).filter(|t| t.is_reachable()).map(|t| t.name.as_str()).collect();
        (!found.is_empty()).then_some(Unmet::Unwanted(found))
    });
    let kept = expectation.dropped.iter().filter(|name| matching(name, tools).all(Tool::is_reachable));
    missing.map(|name| Unmet::Missing(name)).chain(unwanted).chain(kept.map(|name| Unmet::NotDropped(name))).collect()
}

fn matching<'a>(pattern: &str, tools: &'a [Tool]) -> impl Iterator<Item = &'a Tool> + use<'a> {
    let pattern = WildMatch::new(pattern);
    tools.iter().filter(move |tool| pattern.matches(&tool.name))
}

impl Unmet<'_> {
    /// `history` says what became of a name that is not on offer now.
    pub fn explain(&self, tools: &[Tool], history: impl Fn(&WildMatch) -> Option<String>) -> String {
        let why_not_offered = |name: &str| {
            let names = || tools.iter().filter(|tool| tool.is_reachable()).map(|tool| tool.name.as_str());
            history(&WildMatch::new(name)).unwrap_or_else(|| match nearest(name, names()) {
                Some(near) => format!("nothing registered it. Did you mean {near}?"),
                None if names().next().is_none() => "the page offers no tools.".into(),
                None => format!("the page offers {}.", some_of(&names().collect::<Vec<_>>(), 8)),
            })
        };
        match *self {
            Self::Missing(name) => match matching(name, tools).find_map(|tool| tool.reason.as_ref()) {
                Some(reason) => format!("{name} is missing: the proxy dropped it ({}).", wire_name(reason)),
                None => format!("{name} is missing: {}", why_not_offered(name)),
            },
            Self::Unwanted(ref found) => format!("{} should be absent, but an agent can call it.", some_of(found, 8)),
            Self::NotDropped(name) if matching(name, tools).next().is_some() => {
                format!("{name} was not dropped: an agent can call it.")
            }
            Self::NotDropped(name) => format!("{name} was not dropped: {}", why_not_offered(name)),
        }
    }
}

pub fn is_failure(result: &Value) -> bool {
    result["isError"] == true
}

/// A tool may return its JSON as text, and an agent cannot tell the two apart.
pub fn decoded(result: &Value) -> Option<Value> {
    serde_json::from_str(result.as_str()?).ok()
}

pub fn wrong_answer(wanted: &Wanted, result: &Value, secrets: &Secrets) -> Option<String> {
    let error = &result["error"];
    // A tool may also report its own failure, in MCP's form, which has no code.
    let code = error["code"].as_str().unwrap_or("tool_error");
    let own_code = match &error["details"]["code"] {
        Value::Null => None,
        own => Some(own.as_str().map_or_else(|| own.to_string(), str::to_owned)),
    };
    let failure = || {
        let message = error["message"].as_str().or(result["content"][0]["text"].as_str()).unwrap_or("no message");
        let own = own_code.as_ref().map_or(String::new(), |own| format!(" ({own})"));
        secrets.clean(&format!("{code}{own}: {message}"))
    };
    match (wanted, is_failure(result)) {
        (Wanted::Error(wanted), true) if wanted == code || Some(wanted) == own_code.as_ref() => None,
        (Wanted::Error(wanted), true) => Some(format!("It should fail with {wanted}, but failed with {}", failure())),
        (Wanted::Error(wanted), false) => Some(format!("It should fail with {wanted}, but succeeded.")),
        (Wanted::Result(subset), failed) if !failed || is_failure(subset) => {
            let decoded = decoded(result).filter(|_| !subset.is_string());
            let mut found = Vec::new();
            differences("result", subset, decoded.as_ref().unwrap_or(result), secrets, &mut found);
            let more = found.len().saturating_sub(DIFFERENCES_SHOWN);
            found.truncate(DIFFERENCES_SHOWN);
            found.extend((more > 0).then(|| format!("And {}.", count(more, "more difference"))));
            (!found.is_empty()).then(|| found.join("\n"))
        }
        (_, true) => Some(format!("It failed with {}", failure())),
        (_, false) => None,
    }
}

/// Objects may have more keys than `wanted`. Lists must have the same length and order.
fn differences(place: &str, wanted: &Value, actual: &Value, secrets: &Secrets, found: &mut Vec<String>) {
    match (wanted, actual) {
        (Value::Object(wanted), Value::Object(actual)) => {
            for (key, wanted) in wanted {
                let place = format!("{place}.{key}");
                if let Some(actual) = actual.get(key) {
                    differences(&place, wanted, actual, secrets, found);
                    continue;
                }
                let keys: Vec<&String> = actual.keys().collect();
                let others = if keys.is_empty() { "no keys".into() } else { secrets.clean(&some_of(&keys, 8)) };
                found.push(format!("{place} is missing. Its object has {others}."));
            }
        }
        (Value::Array(wanted), Value::Array(actual)) if wanted.len() == actual.len() => {
            for (index, (wanted, actual)) in wanted.iter().zip(actual).enumerate() {
                differences(&format!("{place}[{index}]"), wanted, actual, secrets, found);
            }
        }
        // The browser holds every number as a double, so 1 and 1.0 are one value.
        (Value::Number(wanted), Value::Number(actual)) if wanted.as_f64() == actual.as_f64() => {}
        _ if wanted == actual => {}
        _ => {
            let [wanted, actual] = [wanted, actual].map(|value| match value {
                Value::Object(_) => "an object".into(),
                Value::Array(items) => format!("a list of {}", items.len()),
                scalar => shorten(&secrets.clean_value(place, scalar), 120).into_owned(),
            });
            found.push(format!("{place} should be {wanted}, but is {actual}."));
        }
    }
}
