//! Compares a call's result with what a scenario expects, and picks values out of it.

use std::collections::BTreeMap;

use serde_json::Value;
use serde_json::value::RawValue;

use crate::scenario::{Call, Wanted};
use crate::secrets::Secrets;
use crate::text::{count, shorten, some_of};

const DIFFERENCES_SHOWN: usize = 5;

pub fn is_failure(result: &Value) -> bool {
    result["isError"] == true
}

/// A tool may return its JSON as text, and an agent cannot tell the two apart.
pub fn decoded(result: &Value) -> Option<Value> {
    serde_json::from_str(result.as_str()?).ok()
}

/// `raw` is the text that `result` was read from.
pub fn wrong_answer(
    Call { tool, wanted, .. }: &Call,
    result: &Value,
    raw: &RawValue,
    secrets: &Secrets,
) -> Option<String> {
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
            let mut found = Vec::new();
            differences(
                "result",
                subset,
                &opened(raw).filter(|_| !subset.is_string()).unwrap_or_else(|| raw.to_owned()),
                secrets,
                &mut found,
            );
            let more = found.len().saturating_sub(DIFFERENCES_SHOWN);
            found.truncate(DIFFERENCES_SHOWN);
            found.extend((more > 0).then(|| format!("And {}.", count(more, "more difference"))));
            let is_expected = ["httpStatusCode", "status", "text"].iter().any(|key| subset.get(key).is_some());
            found.extend(
                http_failure(tool, result)
                    .filter(|_| !is_expected || !found.is_empty() && subset.get("httpStatusCode").is_none()),
            );
            (!found.is_empty()).then(|| found.join("\n"))
        }
        (_, true) => Some(format!("It failed with {}", failure())),
        (_, false) => http_failure(tool, result),
    }
}

/// The proxy's own tools succeed whatever the server answers, and a step that expects no such answer must not.
fn http_failure(tool: &str, result: &Value) -> Option<String> {
    let key = match tool {
        "playground_request" => "httpStatusCode",
        "playground_navigate" => "status",
        _ => return None,
    };
    let status = result[key].as_u64().filter(|status| *status >= 400)?;
    Some(format!(
        r#"The site answered with HTTP status {status}. To expect that, add "result": {{ "{key}": {status} }}."#
    ))
}

/// The JSON within a text. It stays text, so that no digit of a long number is lost.
fn opened(raw: &RawValue) -> Option<Box<RawValue>> {
    serde_json::from_str(serde_json::from_str::<String>(raw.get()).ok()?.trim_start_matches('\u{feff}')).ok()
}

/// The browser holds every number as a double, so 1 and 1.0 are one value. Whole numbers in JSON text may be longer.
fn is_same_number(wanted: &serde_json::Number, actual: &str) -> bool {
    let is_whole = actual.trim_start_matches('-').bytes().all(|digit| digit.is_ascii_digit());
    match wanted.as_f64() {
        double if double != actual.parse().ok() => false,
        Some(double) if is_whole && (1.0..u64::MAX as f64).contains(&double.abs()) => {
            actual == if wanted.is_f64() { double.to_string() } else { wanted.to_string() }
        }
        _ => true,
    }
}

/// Objects may have more keys than `wanted`. Lists must have the same length and order.
fn differences(place: &str, wanted: &Value, actual: &RawValue, secrets: &Secrets, found: &mut Vec<String>) {
    let inner = (wanted.is_object() || wanted.is_array()).then(|| opened(actual)).flatten();
    let text = inner.as_deref().unwrap_or(actual).get();
    match wanted {
        Value::Object(wanted) if let Ok(actual) = serde_json::from_str::<BTreeMap<String, &RawValue>>(text) => {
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
        Value::Array(wanted)
            if let Ok(actual) = serde_json::from_str::<Vec<&RawValue>>(text)
                && wanted.len() == actual.len() =>
        {
            for (index, (wanted, actual)) in wanted.iter().zip(actual).enumerate() {
                differences(&format!("{place}[{index}]"), wanted, actual, secrets, found);
            }
        }
        Value::Number(wanted) if is_same_number(wanted, text) => {}
        _ => {
            let actual = serde_json::from_str(text).unwrap_or_else(|_| Value::from(text));
            if *wanted == actual && !wanted.is_number() {
                return;
            }
            let [wanted, actual] = [wanted, &actual].map(|value| match value {
                Value::Object(_) => "an object".into(),
                Value::Array(items) => format!("a list of {}", items.len()),
                scalar => match secrets.clean_value(place, scalar) {
                    Value::String(text) => format!("\"{}\"", shorten(&text, 120)),
                    other => other.to_string(),
                },
            });
            found.push(format!("{place} should be {wanted}, but is {actual}."));
        }
    }
}

/// Whether the browser would round a whole number on its way to the tool.
pub fn would_be_rounded(input: &Value) -> bool {
    match input {
        Value::Number(number) => {
            !number.is_f64() && number.as_f64().is_some_and(|double| double.to_string() != number.to_string())
        }
        Value::Array(items) => items.iter().any(would_be_rounded),
        Value::Object(members) => members.values().any(would_be_rounded),
        _ => false,
    }
}

/// The value at a path such as `result.items[0].id`, which may lead into JSON text.
pub fn pick(result: &Value, path: &str) -> Option<Value> {
    let mut steps = path.split(['.', '[']).skip(1);
    steps.try_fold(result.clone(), |value, step| {
        let value = decoded(&value).unwrap_or(value);
        step.strip_suffix(']').map_or_else(|| value.get(step), |index| value.get(index.parse::<usize>().ok()?)).cloned()
    })
}
