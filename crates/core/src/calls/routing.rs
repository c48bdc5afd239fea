//! Which tool a call means, and whether it may begin at all.

use serde::Serialize;

use crate::catalogue::{ListedTool, Standing};
use crate::scene::Scene;
use crate::step::{Call, Progress};
use crate::{CallError, Caller, FailureCode, PageValue, limits, own_tools, site_tools};

pub(super) fn begin<V: PageValue>(call: &mut Call<V>, scene: &Scene<V>) -> Progress<V> {
    if !matches!(call.input.excerpt(1).as_deref(), Some("{" | "[")) {
        return Err(CallError::not_run(FailureCode::Unserializable, "The input is not an object that JSON can carry."));
    }
    if call.input.is_longer_than(limits::PAYLOAD_BYTES) {
        return Err(CallError::not_run(
            FailureCode::TooLarge,
            "The input is past the limit of 16 MiB. Send less at a time.",
        ));
    }
    let is_own = |name: &str| scene.catalogue.own().iter().any(|entry| entry.name == name);
    let is_known = |name: &str| is_own(name) || scene.catalogue.holder(name).is_some();
    // `proxy.call` takes a name as `proxy.tools` has it, or else as the top page has it.
    if call.caller == Caller::Api
        && !is_known(&call.name)
        && let Some(bare) = call.name.strip_prefix(&scene.config.names.prefix).filter(|bare| is_known(bare))
    {
        call.name = bare.into();
    }
    if is_own(&call.name) { own_tools::begin(call, scene) } else { site_tools::begin(call, scene) }
}

/// What `authorize` is asked.
pub(super) fn consent_request<V: PageValue>(call: &Call<V>, scene: &Scene<V>) -> V {
    #[derive(Serialize)]
    struct Request<V> {
        tool: Option<ListedTool<V>>,
        input: Option<V>,
    }
    let tool = match scene.catalogue.own().iter().find(|entry| *entry.name == *call.name) {
        Some(entry) => {
            let home = || scene.config.site.as_ref().map(|site| site.url().into());
            let url = scene.documents.in_site_frame().map(|page| page.url.clone()).or_else(home).unwrap_or_default();
            Some(ListedTool::new(entry.descriptor.open(), url, Standing::Mirrored))
        }
        None => scene.catalogue.holder(&call.name).map(|(_, tool)| scene.listed(tool)),
    };
    V::of(&Request { tool, input: call.input.parse() })
}
