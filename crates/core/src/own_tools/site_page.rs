//! What the built-ins share: the site, its open page, and the services of that page.

use crate::scene::Scene;
use crate::step::{Call, Progress, Step, Then};
use crate::wire::{Command, Reply, Service};
use crate::{CallError, FailureCode, PageValue, Site, limits, replies};

type Finish<V> = fn(V, &Scene<V>) -> Result<V, CallError<V>>;

pub(super) fn site<'a, V: PageValue>(scene: &Scene<'a, V>) -> Result<&'a Site, CallError<V>> {
    scene.config.site.as_ref().ok_or_else(no_site_page)
}

/// A place within the site, normalised.
pub(super) struct Destination {
    pub url: String,
    pub path: String,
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
    let outside =
        || CallError::not_run(FailureCode::Denied, &format!("\"{key}\" is outside the site at {}.", site.url()));
    let url = site.resolve(&given).ok_or_else(outside)?;
    Ok(Destination { path: site.path_of(&url).ok_or_else(outside)?, url })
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

/// Runs a service in the site's open page, once there is one and with consent. `finish` makes the result of its value.
pub(super) fn serve<V: PageValue>(
    service: Service,
    input: V,
    finish: Finish<V>,
    call: &mut Call<V>,
    scene: &Scene<V>,
) -> Progress<V> {
    let site = site(scene)?;
    let Some(page) = scene.documents.in_site_frame().filter(|page| site.path_of(&page.url).is_some()) else {
        return retry_while_loading(Box::new(move |call, scene| serve(service, input, finish, call, scene)), scene);
    };
    let document = page.id;
    call.document = Some(document);
    let on_reply = move |reply, call: &mut Call<V>, scene: &Scene<V>| match reply {
        Reply::Missing => {
            Err(CallError::not_run(FailureCode::Unavailable, "This page does not have the Toolhoist WordPress plugin."))
        }
        reply => finish(replies::read(reply, call)?, scene).map(Step::Answer),
    };
    Ok(Step::Consent(Box::new(move |call, _| {
        Ok(Step::Send(document, Command::Serve { call: call.id, service, input }, Box::new(on_reply)))
    })))
}

pub(super) fn retry_while_loading<V: PageValue>(again: Then<V>, scene: &Scene<V>) -> Progress<V> {
    if scene.documents.is_loading() { Ok(Step::Retry(again)) } else { Err(no_site_page()) }
}

fn no_site_page<V: PageValue>() -> CallError<V> {
    CallError::not_run(
        FailureCode::Unavailable,
        "The frame shows no page of the site that has the guest. Navigate to one first.",
    )
}
