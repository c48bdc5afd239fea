//! What a document says about a running call.

use crate::calls::{Call, Stage, Target, unknown_tool};
use crate::failure::Failure;
use crate::wire::Reply;
use crate::{CallId, Caller, DocumentId, FailureCode, Kind, Outcome, PageValue, Proxy, limits};

impl<V: PageValue> Proxy<V> {
    pub(crate) fn replied(&mut self, document: DocumentId, id: CallId, reply: Reply<V>) {
        // Only the document that a call went to can answer it. A late answer finds no call.
        let Some(call) = self.take_call(id, &|call| runs_in(call, document)) else { return };
        let result = match (call.target, reply) {
            (Target::Own(_), Reply::Missing) => Err(Failure::not_run(
                FailureCode::Unavailable,
                "This page does not have the Toolhoist WordPress plugin.",
            )),
            (Target::Own(tool), reply) => read(reply, &call).and_then(|value| self.finish_builtin(tool, &value)),
            (_, Reply::Threw(error)) if self.listed.is_some() && is_playground_timeout(&error) => {
                Err(Failure::unknown(FailureCode::Timeout, "Playground gave up waiting for the tool."))
            }
            (_, reply) => read(reply, &call),
        };
        self.settle(*call, result);
    }

    pub(crate) fn asking(&mut self, document: DocumentId, id: CallId, began: bool) {
        let Some(call) = self.calls.pending.get_mut(&id).filter(|call| runs_in(call, document)) else { return };
        if began {
            call.deadline.pause(self.journal.now);
        } else {
            call.deadline.resume(self.journal.now);
            self.journal.wake_by(call.deadline.time());
        }
    }
}

fn runs_in<V>(call: &Call<V>, document: DocumentId) -> bool {
    call.stage == Stage::Running && call.document == Some(document)
}

/// Playground rejects alike when a tool throws and when its own timer ends, but only the first has surely failed.
fn is_playground_timeout<V: PageValue>(error: &V) -> bool {
    error.get("message").is_some_and(|message| message.mentions("\" did not respond within "))
}

fn read<V: PageValue>(reply: Reply<V>, call: &Call<V>) -> Result<V, Failure<V>> {
    let unserializable = || Failure::unknown(FailureCode::Unserializable, "The tool ran, but its result is not JSON.");
    match reply {
        Reply::Primitive(value) | Reply::Json(value) if value.is_longer_than(limits::PAYLOAD_BYTES) => {
            Err(Failure::unknown(FailureCode::TooLarge, "The tool ran, but its result is past the limit of 16 MiB."))
        }
        // The top page's context gets a primitive as the tool gave it, and writes it in its own way.
        Reply::Primitive(value) => match (value.kind(), call.caller) {
            (Kind::List | Kind::Object | Kind::Function | Kind::Symbol, _) | (Kind::BigInt, Caller::Api) => {
                Err(unserializable())
            }
            (Kind::Number(_), Caller::Api) => {
                value.stringify().and_then(|text| text.parse()).ok_or_else(unserializable)
            }
            _ => Ok(value),
        },
        Reply::Json(text) => text.parse().ok_or_else(unserializable),
        Reply::Threw(error) => Err(tool_error(&error)),
        Reply::Unserializable => Err(unserializable()),
        Reply::Missing => Err(unknown_tool(&call.name)),
    }
}

fn tool_error<V: PageValue>(error: &V) -> Failure<V> {
    let message = error.get_text("message", limits::LONG_TEXT).filter(|message| !message.is_empty());
    let is_lost = error.get_text("outcome", 16).as_deref() == Some("unknown");
    let mut details = None;
    for key in ["code", "status"] {
        let detail = error.get(key).and_then(|value| match value.kind() {
            Kind::Number(number) if number.is_finite() => Some(value),
            _ => Some(V::of(&value.excerpt(limits::EXCERPT)?)),
        });
        if let Some(detail) = detail {
            details.get_or_insert_with(|| V::object(&[])).set(key, detail);
        }
    }
    Failure {
        code: FailureCode::ToolError,
        outcome: if is_lost { Outcome::Unknown } else { Outcome::Failed },
        message: message.unwrap_or_else(|| "The tool failed without a message.".into()),
        details,
    }
}
