//! Opening a page for a call: with consent, and never at the cost of unsaved work.

use serde::Serialize;

use super::site_page::{Destination, WithAnswer, consult, retry_while_loading};
use crate::documents::Document;
use crate::scene::Scene;
use crate::step::{Call, Progress, Step, to_json};
use crate::wire::Service;
use crate::{CallError, DocumentId, FailureCode, Kind, PageValue};

pub(super) const NAVIGATE: &str = "playground_navigate";

/// What an agent is told when it would lose unsaved work.
pub const UNSAVED_CHANGES: &str =
    "The open page has unsaved changes. Save them first, or call again with \"discard\": true to lose them.";

/// What `authorize` is asked about.
#[derive(Serialize)]
struct Navigation {
    path: String,
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    discard: bool,
}

#[derive(Serialize)]
struct Question {
    discard: bool,
}

/// A navigation that has run its course.
pub(super) struct Opened {
    pub asked: Destination,
    last_before: DocumentId,
}

impl Opened {
    /// The document that it led to, if one came.
    pub fn page<'a, V: PageValue>(&self, scene: &Scene<'a, V>) -> Option<&'a Document<V>> {
        scene.documents.in_site_frame().filter(|page| page.id > self.last_before || *page.url == *self.asked.url)
    }
}

pub(super) fn may_discard<V: PageValue>(call: &Call<V>) -> Result<bool, CallError<V>> {
    match call.argument("discard").map(|discard| discard.kind()) {
        None => Ok(false),
        Some(Kind::Bool(discard)) => Ok(discard),
        Some(_) => Err(CallError::bad_input("\"discard\" must be true or false.")),
    }
}

/// The call becomes one of `playground_navigate`, and `then` follows once the site is quiet.
pub(super) fn open<V: PageValue>(
    asked: Destination,
    discard: bool,
    then: WithAnswer<V, Opened>,
    call: &mut Call<V>,
    scene: &Scene<V>,
) -> Progress<V> {
    if scene.documents.site_frame().is_none() {
        return retry_while_loading(Box::new(move |call, scene| open(asked, discard, then, call, scene)), scene);
    }
    call.name = NAVIGATE.into();
    call.restate(&Navigation { path: asked.path.clone(), discard })?;
    Ok(Step::Consent(Box::new(move |call, scene| {
        if scene.documents.in_site_frame().is_some_and(|page| stays_in_document(&page.url, &asked.url)) {
            return Ok(go(asked, then, scene));
        }
        let question = to_json(&Question { discard })?;
        let unless_unsaved =
            |may_leave: Option<V>, _: &mut Call<V>, scene: &Scene<V>| match may_leave.map(|answer| answer.kind()) {
                Some(Kind::Bool(false)) => Err(CallError::not_run(FailureCode::UnsavedChanges, UNSAVED_CHANGES)),
                _ => Ok(go(asked, then, scene)),
            };
        consult(Service::MayLeave, question, Box::new(unless_unsaved), call, scene)
    })))
}

/// The same as a step before the call's own work, which has its name and input back afterwards.
pub(super) fn open_first<V: PageValue>(
    asked: Destination,
    discard: bool,
    then: WithAnswer<V, Opened>,
    call: &mut Call<V>,
    scene: &Scene<V>,
) -> Progress<V> {
    let (name, input) = (call.name.clone(), call.input.clone());
    call.is_preparing = true;
    let resume = |opened: Opened, call: &mut Call<V>, scene: &Scene<V>| {
        (call.name, call.input, call.is_preparing) = (name, input, false);
        if scene.documents.last_asked() != Some(&opened.asked.url) {
            let message = "Another call opened another page meanwhile. Make one call at a time that opens a page.";
            return Err(CallError::not_run(FailureCode::Navigated, message));
        }
        if opened.page(scene).is_none() {
            let message = format!(
                "{} did not open as a page of the site. Check the path, or try again if the site is slow.",
                opened.asked.path
            );
            return Err(CallError::not_run(FailureCode::Unavailable, &message));
        }
        then(opened, call, scene)
    };
    open(asked, discard, Box::new(resume), call, scene)
}

fn go<V: PageValue>(asked: Destination, then: WithAnswer<V, Opened>, scene: &Scene<V>) -> Step<V> {
    let opened = Opened { asked, last_before: scene.documents.last_id() };
    Step::Navigate(Some(opened.asked.url.clone()), Box::new(|call, scene| then(opened, call, scene)))
}

/// Whether only the fragment is to change.
fn stays_in_document(from: &str, to: &str) -> bool {
    to.split_once('#').is_some_and(|(page, _)| from.split('#').next() == Some(page))
}
