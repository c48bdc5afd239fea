//! What a call does next. A tool is a function that returns one of these, and each step names the one after it.

use std::rc::Rc;

use serde::Serialize;

use crate::scene::Scene;
use crate::timeline::Route;
use crate::wire::{Command, Reply};
use crate::{CallError, CallId, Caller, DocumentId, Kind, Millis, PageValue};

/// Who asks for what.
pub(crate) struct Call<V> {
    pub id: CallId,
    pub name: Rc<str>,
    /// JSON text.
    pub input: V,
    pub caller: Caller,
    pub route: Route,
    /// The only document in which it may run, once that is known.
    pub document: Option<DocumentId>,
    /// While a page is being opened for it, its own work has not begun.
    pub is_preparing: bool,
}

pub(crate) type Progress<V> = Result<Step<V>, CallError<V>>;
pub(crate) type Then<V> = Box<dyn FnOnce(&mut Call<V>, &Scene<V>) -> Progress<V>>;
pub(crate) type OnReply<V> = Box<dyn FnOnce(Reply<V>, &mut Call<V>, &Scene<V>) -> Progress<V>>;

pub(crate) enum Step<V> {
    /// End with this value.
    Answer(V),
    /// Look again after the site's next change.
    Retry(Then<V>),
    /// The same, or at this time if nothing changes.
    RetryBy(Millis, Then<V>),
    /// Have `authorize` approve the call as it now stands, if there is one.
    Consent(Then<V>),
    /// Send a command to a document, and wait for its reply.
    Send(DocumentId, Command<V>, OnReply<V>),
    /// The same for a question that the call can do without. A document that goes or falls silent replies `Missing`.
    Consult(DocumentId, Command<V>, OnReply<V>),
    /// Open a URL in the site's frame, or follow a navigation that the page has begun, until the site is quiet.
    Navigate(Option<String>, Then<V>),
    /// Wait for the site to be quiet.
    AwaitQuiet(Then<V>),
}

impl<V: PageValue> Step<V> {
    pub fn answer_with_consent(value: V) -> Self {
        Self::Consent(Box::new(|_, _| Ok(Self::Answer(value))))
    }
}

impl<V: PageValue> Call<V> {
    /// A member of the input. Models often send `null` for one that they mean to leave out.
    pub fn argument(&self, key: &'static str) -> Option<V> {
        self.input.parse()?.get(key).filter(|value| value.kind() != Kind::Null)
    }

    /// Replaces the input with what will really run, which is what `authorize` must be asked about.
    pub fn restate(&mut self, input: &impl Serialize) -> Result<(), CallError<V>> {
        self.input = to_json(input)?;
        Ok(())
    }
}

pub(crate) fn to_json<V: PageValue>(input: &impl Serialize) -> Result<V, CallError<V>> {
    V::of(input).stringify().ok_or_else(|| CallError::bad_input("The input is nested too deeply."))
}
