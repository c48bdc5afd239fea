//! The value that a failed call resolves with.

use serde::{Deserialize, Serialize};

use crate::PageValue;

/// Why a call failed.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[cfg_attr(feature = "types", derive(ts_rs::TS))]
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
    /// The open page objects to being left.
    UnsavedChanges,
    /// Too many calls are pending.
    Busy,
    /// A built-in cannot work on this page.
    Unavailable,
    /// The input or the result is past the limit.
    TooLarge,
}

/// What became of the work that a failed call asked for.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[cfg_attr(feature = "types", derive(ts_rs::TS))]
#[serde(rename_all = "snake_case")]
pub enum Outcome {
    /// It ran and reported a failure.
    Failed,
    /// It may have completed.
    Unknown,
    /// It never started.
    NotRun,
}

/// What a call resolves with when it fails.
#[derive(Serialize)]
#[cfg_attr(feature = "types", derive(ts_rs::TS), ts(rename = "Failure", concrete(V = ())))]
#[serde(rename_all = "camelCase")]
pub struct FailedCall<V> {
    #[cfg_attr(feature = "types", ts(type = "true"))]
    is_error: bool,
    content: (TextBlock,),
    error: CallError<V>,
}

/// A failure in words, for agents that read nothing else.
#[derive(Serialize)]
#[cfg_attr(feature = "types", derive(ts_rs::TS))]
#[serde(tag = "type", rename_all = "snake_case")]
#[allow(missing_docs)]
pub enum TextBlock {
    Text { text: String },
}

/// Why a call failed, and what became of its work.
#[derive(Serialize)]
#[cfg_attr(feature = "types", derive(ts_rs::TS), ts(concrete(V = ()), optional_fields))]
#[allow(missing_docs)]
pub struct CallError<V> {
    pub code: FailureCode,
    pub message: String,
    pub outcome: Outcome,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub details: Option<Details<V>>,
}

/// What a thrown value said besides its message.
#[derive(Serialize)]
#[cfg_attr(feature = "types", derive(ts_rs::TS), ts(concrete(V = ())))]
#[allow(missing_docs)]
pub struct Details<V> {
    #[serde(skip_serializing_if = "Option::is_none")]
    #[cfg_attr(feature = "types", ts(optional, type = "string | number"))]
    pub code: Option<V>,
    #[serde(skip_serializing_if = "Option::is_none")]
    #[cfg_attr(feature = "types", ts(optional, type = "number"))]
    pub status: Option<V>,
}

impl<V: PageValue> CallError<V> {
    pub(crate) fn new(code: FailureCode, outcome: Outcome, message: &str) -> Self {
        Self { code, outcome, message: message.into(), details: None }
    }

    pub(crate) fn not_run(code: FailureCode, message: &str) -> Self {
        Self::new(code, Outcome::NotRun, message)
    }

    pub(crate) fn unknown(code: FailureCode, message: &str) -> Self {
        Self::new(code, Outcome::Unknown, message)
    }

    /// A tool of the proxy's own turning down its input, as any tool would by throwing.
    pub(crate) fn bad_input(message: &str) -> Self {
        Self::new(FailureCode::ToolError, Outcome::Failed, message)
    }

    pub(crate) fn into_value(self) -> V {
        // Many agents read only the text, so it carries the outcome too.
        let advice = match self.outcome {
            Outcome::Failed => "",
            Outcome::Unknown => " The call may have completed: check before trying again.",
            Outcome::NotRun => " The tool did not run.",
        };
        let content = (TextBlock::Text { text: format!("{}{advice}", self.message) },);
        V::of(&FailedCall { is_error: true, content, error: self })
    }
}
