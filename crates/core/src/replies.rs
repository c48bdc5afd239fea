//! What a document's reply means to the caller.

use crate::step::Call;
use crate::wire::Reply;
use crate::{CallError, Caller, Details, FailureCode, Kind, Outcome, PageValue, limits};

/// The most bytes that one character of JSON can be once the top page has written it again, as in `1e20`.
const MOST_GROWTH: usize = 6;

pub(crate) const PAGE_LEFT: &str = "The tool's page left before it answered.";

pub(crate) fn read<V: PageValue>(reply: Reply<V>, call: &Call<V>) -> Result<V, CallError<V>> {
    let unserializable =
        || CallError::unknown(FailureCode::Unserializable, "The tool ran, but its result is not JSON.");
    match reply {
        Reply::Primitive { value } | Reply::Json { text: value } if value.is_longer_than(limits::PAYLOAD_BYTES) => {
            Err(too_large())
        }
        // The top page's context gets a primitive as the tool gave it, and writes it in its own way.
        Reply::Primitive { value } => match (value.kind(), call.caller) {
            (Kind::HugeBigInt, _) => Err(CallError::unknown(
                FailureCode::TooLarge,
                "The tool ran, but its result is a BigInt past the limit of 32,768 bits.",
            )),
            (Kind::List | Kind::Object | Kind::Function | Kind::Symbol, _) | (Kind::BigInt, Caller::Api) => {
                Err(unserializable())
            }
            (Kind::Number(_), Caller::Api) => {
                value.stringify().and_then(|text| text.parse()).ok_or_else(unserializable)
            }
            _ => Ok(value),
        },
        Reply::Json { text } => {
            let value = text.parse().ok_or_else(unserializable)?;
            let may_outgrow_limit = text.length() > limits::PAYLOAD_BYTES / MOST_GROWTH;
            if may_outgrow_limit && value.stringify().ok_or_else(unserializable)?.is_longer_than(limits::PAYLOAD_BYTES)
            {
                return Err(too_large());
            }
            Ok(value)
        }
        Reply::Parsed { value } => Ok(value),
        Reply::TooLarge => Err(too_large()),
        Reply::PageLeft | Reply::Submitted => Err(CallError::unknown(FailureCode::Navigated, PAGE_LEFT)),
        Reply::Threw { error } => Err(tool_error(&error)),
        Reply::Unserializable => Err(unserializable()),
        Reply::Missing => Err(unknown_tool(&call.name)),
        Reply::TimedOut => Err(CallError::unknown(FailureCode::Timeout, "The site gave up waiting for the tool.")),
    }
}

pub(crate) fn unknown_tool<V: PageValue>(name: &str) -> CallError<V> {
    CallError::not_run(
        FailureCode::UnknownTool,
        &format!("The site's current page has no tool \"{name}\". List its tools again."),
    )
}

fn too_large<V: PageValue>() -> CallError<V> {
    CallError::unknown(FailureCode::TooLarge, "The tool ran, but its result is past the limit of 16 MiB. Ask for less.")
}

fn tool_error<V: PageValue>(error: &V) -> CallError<V> {
    let message = error.get_text("message", limits::LONG_TEXT).filter(|message| !message.is_empty());
    let is_lost = error.get_text("outcome", 16).as_deref() == Some("unknown");
    let [code, status] = ["code", "status"].map(|key| {
        error.get(key).and_then(|value| match value.kind() {
            Kind::Number(number) if number.is_finite() => Some(value),
            _ => Some(V::of(&value.excerpt(limits::EXCERPT)?)),
        })
    });
    CallError {
        code: FailureCode::ToolError,
        message: message.unwrap_or_else(|| "The tool failed without a message.".into()),
        outcome: if is_lost { Outcome::Unknown } else { Outcome::Failed },
        details: (code.is_some() || status.is_some()).then_some(Details { code, status }),
    }
}
