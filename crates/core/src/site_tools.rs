//! A call of one of the site's tools.

use crate::arrival::Arrival;
use crate::hints::Hints;
use crate::replies::{self, unknown_tool};
use crate::scene::Scene;
use crate::step::{Call, Progress, Step};
use crate::wire::{Command, Reply};
use crate::{CallError, DocumentId, FailureCode, PageValue};

/// Ties the call to the registration that holds its name now. It runs in that one or in none.
pub(crate) fn begin<V: PageValue>(call: &mut Call<V>, scene: &Scene<V>) -> Progress<V> {
    let (id, tool) =
        scene.catalogue.holder(&call.name).ok_or_else(|| missing(&call.name, &Hints::new(scene, None), scene))?;
    call.document = Some(tool.document);
    Ok(Step::Consent(Box::new(move |call, scene| {
        let tool = scene
            .catalogue
            .get(id)
            .filter(|tool| tool.is_callable())
            .ok_or_else(|| missing(&call.name, &Hints::new(scene, None), scene))?;
        let (name, input) = (tool.name.clone(), call.input.clone());
        let run = Command::Run { call: call.id, registration: tool.registration, name, input };
        let last_before = scene.documents.last_id();
        Ok(Step::Send(tool.document, run, Box::new(move |reply, call, _| finish(reply, last_before, call))))
    })))
}

pub(crate) fn missing<V: PageValue>(name: &str, hints: &Hints<V>, scene: &Scene<V>) -> CallError<V> {
    if scene.catalogue.is_suspended(name) {
        let message =
            "The tool's page is not answering: it is busy, shows a dialog, or has crashed. Try again, or reload it.";
        return CallError::not_run(FailureCode::Unavailable, message);
    }
    let pages = hints.pages(name.strip_prefix(&scene.config.names.prefix).unwrap_or(name));
    if pages.is_empty() {
        return unknown_tool(name);
    }
    let (pages, gateway) = (pages.join(" and "), scene.own_name("call_site_tool"));
    let message = format!(
        "The open page has no tool \"{name}\". It is on {pages}: call it through {gateway}, with that as \"page\"."
    );
    CallError::not_run(FailureCode::UnknownTool, &message)
}

fn finish<V: PageValue>(reply: Reply<V>, last_before: DocumentId, call: &Call<V>) -> Progress<V> {
    match reply {
        Reply::Submitted => Ok(Step::Navigate(None, Box::new(move |_, scene| Ok(after_submit(last_before, scene))))),
        reply => replies::read(reply, call).map(Step::Answer),
    }
}

fn after_submit<V: PageValue>(last_before: DocumentId, scene: &Scene<V>) -> Step<V> {
    let page = scene.documents.outermost_after(last_before);
    let in_site = |url: &str| scene.config.site.as_ref()?.path_of(url);
    let url = page.map(|page| in_site(&page.url).unwrap_or_else(|| page.url.to_string()));
    let note = "The form was sent, but no new page has answered. It may lead to a download or another site, or the site is slow.";
    Step::Answer(V::of(&Arrival::new(url, page, page.is_none().then(|| note.into()), scene)))
}
