//! The value that a failed call resolves with.

use serde::{Deserialize, Serialize};

use crate::PageValue;

/// Why a call failed.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum FailureCode {
    /// The tool threw.
    ToolError,
    /// The input or the result is not JSON.
    Unserializable,
    /// The tool's document left.
    Navigated,
    /// The deadline passed.
    Timeout,
    /// The caller aborted.
    Cancelled,
    /// The proxy was detached.
    Detached,
    /// No tool has that name.
    UnknownTool,
    /// The host said no, or the URL is outside the site.
    Denied,
    /// Too many calls are pending.
    Busy,
    /// A built-in cannot work on this page.
    Unavailable,
    /// The input or the result is past the limit.
    TooLarge,
}

/// What became of the work that a failed call asked for.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Outcome {
    /// It ran and reported a failure.
    Failed,
    /// It may have completed.
    Unknown,
    /// It never started.
    NotRun,
}

pub(crate) struct Failure<V> {
    pub code: FailureCode,
    pub outcome: Outcome,
    pub message: String,
    pub details: Option<V>,
}

impl<V: PageValue> Failure<V> {
    pub fn new(code: FailureCode, outcome: Outcome, message: &str) -> Self {
        Self { code, outcome, message: message.into(), details: None }
    }

    pub fn not_run(code: FailureCode, message: &str) -> Self {
        Self::new(code, Outcome::NotRun, message)
    }

    pub fn unknown(code: FailureCode, message: &str) -> Self {
        Self::new(code, Outcome::Unknown, message)
    }

    /// A tool of the proxy's own turning down its input, as any tool would by throwing.
    pub fn bad_input(message: &str) -> Self {
        Self::new(FailureCode::ToolError, Outcome::Failed, message)
    }

    pub fn into_value(self) -> V {
        // Many agents read only the text, so it carries the outcome too.
        let advice = match self.outcome {
            Outcome::Failed => "",
            Outcome::Unknown => " The call may have completed: check before trying again.",
            Outcome::NotRun => " The tool did not run.",
        };
        let mut error = V::object(&[
            ("code", V::of(&self.code)),
            ("message", V::of(self.message.as_str())),
            ("outcome", V::of(&self.outcome)),
        ]);
        if let Some(details) = self.details {
            error.set("details", details);
        }
        let text = V::object(&[("type", V::of("text")), ("text", V::of((self.message + advice).as_str()))]);
        V::object(&[("isError", V::of(&true)), ("content", V::list(vec![text])), ("error", error)])
    }
}
