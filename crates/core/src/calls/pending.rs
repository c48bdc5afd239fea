//! One call that has not settled, and how it ends.

use crate::calls::deadline::Deadline;
use crate::journal::Journal;
use crate::replies::PAGE_LEFT;
use crate::step::{Call, OnReply, Then};
use crate::timeline::{Departure, Event, tidy};
use crate::timers::Timer;
use crate::{CallError, DocumentId, Effect, FailureCode, Millis, Outcome, PageValue, limits};

/// What a call waits for, with what it does then.
pub(super) enum Stage<V> {
    /// Its tool or its page is not there yet.
    Retrying(Then<V>),
    AwaitingConsent(Then<V>),
    Running(DocumentId, OnReply<V>),
    Consulting(DocumentId, OnReply<V>),
    Navigating(Then<V>),
    AwaitingQuiet(Then<V>),
}

impl<V> Stage<V> {
    pub fn runs_in(&self, document: DocumentId) -> bool {
        matches!(self, Self::Running(running_in, _) | Self::Consulting(running_in, _) if *running_in == document)
    }

    pub fn outcome_if_interrupted(&self, call: &Call<V>) -> Outcome {
        let has_begun = matches!(self, Self::Running(..) | Self::Navigating(_)) && !call.is_preparing;
        if has_begun { Outcome::Unknown } else { Outcome::NotRun }
    }
}

/// What ends a call from outside its tool.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Interruption {
    PageLeft,
    Timeout,
    Cancelled,
    Detached,
}

impl From<Departure> for Interruption {
    fn from(departure: Departure) -> Self {
        if departure == Departure::Detached { Self::Detached } else { Self::PageLeft }
    }
}

impl Interruption {
    pub(super) fn error<V: PageValue>(self, outcome: Outcome) -> CallError<V> {
        let (code, message) = match self {
            Self::PageLeft => (FailureCode::Navigated, PAGE_LEFT),
            Self::Timeout => (FailureCode::Timeout, "The call timed out."),
            Self::Cancelled => (FailureCode::Cancelled, "The call was cancelled."),
            Self::Detached => (FailureCode::Detached, "The site was disconnected from this page."),
        };
        CallError::new(code, outcome, message)
    }
}

pub(super) struct Pending<V> {
    pub call: Call<V>,
    pub deadline: Deadline,
    pub began: Millis,
}

impl<V: PageValue> Pending<V> {
    /// Consumes the call, which therefore cannot settle twice.
    pub fn settle(self, result: Result<V, CallError<V>>, keeps_payloads: bool, journal: &mut Journal<V>) {
        let Call { id, name, input, route, document, .. } = self.call;
        let failure = match &result {
            Ok(value) => (value.get_bool("isError") == Some(true)).then_some((FailureCode::ToolError, Outcome::Failed)),
            Err(error) => Some((error.code, error.outcome)),
        };
        let preview = || match &result {
            Ok(value) => value.excerpt(limits::EXCERPT).or_else(|| value.stringify()?.excerpt(limits::EXCERPT)),
            Err(error) => Some(error.message.chars().take(limits::EXCERPT).collect()),
        };
        journal.timers.stop(Timer::Call(id));
        journal.timers.stop(Timer::Retry(id));
        journal.record(Event::Call {
            document,
            tool: name,
            route,
            duration_ms: tidy(journal.now() - self.began),
            error: failure.map(|(code, _)| code),
            outcome: failure.map(|(_, outcome)| outcome),
            input: keeps_payloads.then(|| input.excerpt(limits::EXCERPT)).flatten(),
            result: keeps_payloads.then(preview).flatten(),
        });
        journal.emit(Effect::Settle { call: id, value: result.unwrap_or_else(CallError::into_value) });
    }
}
