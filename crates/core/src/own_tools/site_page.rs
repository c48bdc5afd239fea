//! What the built-ins share: the site, its open page, and the services of that page.

use crate::documents::Document;
use crate::elsewhere::Memory;
use crate::scene::Scene;
use crate::step::{Call, Progress, Step, Then};
use crate::wire::{Command, Reply, Service};
use crate::{CallError, FailureCode, PageValue, Site, limits, replies};

/// Makes a call's result from the value that a service gave.
pub(super) type Finish<V> = Box<dyn FnOnce(V, &Scene<V>) -> Result<V, CallError<V>>>;
/// Goes on with the value that a service gave, if it gave one.
pub(super) type WithAnswer<V, Answer> = Box<dyn FnOnce(Answer, &mut Call<V>, &Scene<V>) -> Progress<V>>;

/// A place within the site, normalised.
pub(super) struct Destination {
    pub url: String,
    pub path: String,
}

pub(super) fn site<'a, V: PageValue>(scene: &Scene<'a, V>) -> Result<&'a Site, CallError<V>> {
    scene
        .config
        .site
        .as_ref()
        .ok_or_else(|| CallError::bad_input("This page does not let agents open the site's pages."))
}

/// The place that the argument `key` names, if it is within the site.
pub(super) fn destination<V: PageValue>(
    call: &Call<V>,
    key: &'static str,
    scene: &Scene<V>,
) -> Result<Destination, CallError<V>> {
    let given = call.argument(key).and_then(|given| given.excerpt(usize::MAX));
    let given = given.ok_or_else(|| CallError::bad_input(&format!("\"{key}\" must be a path such as /wp-admin/.")))?;
    let site = site(scene)?;
    locate(&given, site).ok_or_else(|| {
        let message = format!("\"{key}\" is outside the site at {}. Give a path such as /wp-admin/.", site.url());
        CallError::not_run(FailureCode::Denied, &message)
    })
}

pub(super) fn locate(given: &str, site: &Site) -> Option<Destination> {
    let url = site.resolve(given)?;
    Some(Destination { path: site.path_of(&url)?, url })
}

/// Redirects are known only afterwards, when all that can be done is to withhold the result.
pub(super) fn path_landed_at<V: PageValue>(url: &str, scene: &Scene<V>) -> Result<String, CallError<V>> {
    let site = site(scene)?;
    let path = V::resolve_url(url, url).and_then(|url| site.path_of(&url));
    path.ok_or_else(|| CallError::unknown(FailureCode::ToolError, "The site redirected to an address outside it."))
}

/// The same, for an address that the page reported.
pub(super) fn path_reported<V: PageValue>(url: Option<V>, scene: &Scene<V>) -> Result<String, CallError<V>> {
    path_landed_at(&url.and_then(|url| url.excerpt(limits::LONG_TEXT)).unwrap_or_default(), scene)
}

/// Runs a service in the site's open page as the call's own work, once there is such a page and with consent.
pub(super) fn serve<V: PageValue>(
    service: Service,
    input: V,
    finish: Finish<V>,
    call: &mut Call<V>,
    scene: &Scene<V>,
) -> Progress<V> {
    let Some(&Document { id: document, .. }) = scene.site_page() else {
        return retry_while_loading(Box::new(move |call, scene| serve(service, input, finish, call, scene)), scene);
    };
    call.document = Some(document);
    let on_reply = move |reply, call: &mut Call<V>, scene: &Scene<V>| match reply {
        Reply::Missing => Err(CallError::not_run(
            FailureCode::Unavailable,
            "This needs the Toolhoist WordPress plugin, which the open page does not have. Use the page's own tools.",
        )),
        reply => finish(replies::read(reply, call)?, scene).map(Step::Answer),
    };
    Ok(Step::Consent(Box::new(move |call, _| {
        Ok(Step::Send(document, Command::Serve { call: call.id, service, input }, Box::new(on_reply)))
    })))
}

/// Asks the open page something on the way to the call's own work, which goes on whether or not it answers.
pub(super) fn consult<V: PageValue>(
    service: Service,
    input: V,
    then: WithAnswer<V, Option<V>>,
    call: &mut Call<V>,
    scene: &Scene<V>,
) -> Progress<V> {
    let Some(page) = scene.documents.in_site_frame() else { return then(None, call, scene) };
    let on_reply = |reply, call: &mut Call<V>, scene: &Scene<V>| then(replies::read(reply, call).ok(), call, scene);
    Ok(Step::Consult(page.id, Command::Serve { call: call.id, service, input }, Box::new(on_reply)))
}

/// Asks the site which tools its other pages have. That depends on who is logged in, so it is not kept.
pub(super) fn ask_what_is_elsewhere<V: PageValue>(
    then: WithAnswer<V, Memory<V>>,
    call: &mut Call<V>,
    scene: &Scene<V>,
) -> Progress<V> {
    let read = |tools: Option<V>, call: &mut Call<V>, scene: &Scene<V>| {
        then(tools.map_or_else(Memory::new, |tools| Memory::from_hearsay(&tools, scene.config)), call, scene)
    };
    if scene.config.site.is_none() {
        return read(None, call, scene);
    }
    consult(Service::Elsewhere, V::of("{}"), Box::new(read), call, scene)
}

pub(super) fn retry_while_loading<V: PageValue>(again: Then<V>, scene: &Scene<V>) -> Progress<V> {
    if scene.documents.is_loading() {
        return Ok(Step::Retry(again));
    }
    let message = match scene.documents.site_frame() {
        Some(_) => format!("No page of the site is open. Open one with {}.", scene.own_name("navigate")),
        None => "The site has not connected to this page. Wait for it to load, or reload this page.".into(),
    };
    Err(CallError::not_run(FailureCode::Unavailable, &message))
}
