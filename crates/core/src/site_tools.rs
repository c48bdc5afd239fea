//! A call of one of the site's tools.

use crate::PageValue;
use crate::replies::{self, unknown_tool};
use crate::scene::Scene;
use crate::step::{Call, Progress, Step};
use crate::wire::Command;

/// Ties the call to the registration that holds its name now. It runs in that one or in none.
pub(crate) fn begin<V: PageValue>(call: &mut Call<V>, scene: &Scene<V>) -> Progress<V> {
    let (id, tool) = scene.catalogue.holder(&call.name).ok_or_else(|| unknown_tool(&call.name))?;
    call.document = Some(tool.document);
    Ok(Step::Consent(Box::new(move |call, scene| {
        let tool = scene.catalogue.get(id).filter(|tool| tool.is_callable()).ok_or_else(|| unknown_tool(&call.name))?;
        let (name, input) = (tool.name.clone(), call.input.clone());
        let run = Command::Run { call: call.id, registration: tool.registration, name, input };
        Ok(Step::Send(tool.document, run, Box::new(|reply, call, _| replies::read(reply, call).map(Step::Answer))))
    })))
}
