//! The value that a failed call resolves with.

use alloc::string::String;
use alloc::vec;

use crate::PageValue;
use crate::plain::named;

named! {
    /// Why a call failed.
    pub enum FailureCode {
        /// The tool threw.
        ToolError = "tool_error",
        /// The input or the result is not JSON.
        Unserializable = "unserializable",
        /// The tool's document left.
        Navigated = "navigated",
        /// The deadline passed.
        Timeout = "timeout",
        /// The caller aborted.
        Cancelled = "cancelled",
        /// The proxy was detached.
        Detached = "detached",
        /// No tool has that name.
        UnknownTool = "unknown_tool",
        /// The host said no, or the URL is outside the site.
        Denied = "denied",
        /// Too many calls are pending.
        Busy = "busy",
        /// A built-in cannot work on this page.
        Unavailable = "unavailable",
        /// The input or the result is past the limit.
        TooLarge = "too_large",
    }
}

named! {
    /// What became of the work that a failed call asked for.
    pub enum Outcome {
        /// It ran and reported a failure.
        Failed = "failed",
        /// It may have completed.
        Unknown = "unknown",
        /// It never started.
        NotRun = "not_run",
    }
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
            ("message", V::of(&self.message)),
            ("outcome", V::of(&self.outcome)),
        ]);
        error.set_some("details", self.details);
        let text = V::object(&[("type", V::of("text")), ("text", V::of((self.message + advice).as_str()))]);
        V::object(&[("isError", V::of(&true)), ("content", V::list(vec![text])), ("error", error)])
    }
}
