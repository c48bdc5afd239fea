//! `playground_get_current_url`: says where the site is.

use serde::Serialize;

use super::definition::{Impact, OwnTool, Purpose};
use super::site_page::{path_reported, serve};
use crate::scene::Scene;
use crate::wire::Service;
use crate::{CallError, PageValue};

pub(super) fn tool<V: PageValue>() -> OwnTool<V> {
    OwnTool {
        name: "playground_get_current_url",
        description: "Get the path of the page that the site shows.",
        parameters: &[],
        purpose: Purpose::Builtin,
        impact: Impact::Reads,
        begin: |call, scene| serve(Service::Locate, V::of("{}"), finish, call, scene),
    }
}

#[derive(Serialize)]
struct Location {
    url: String,
}

fn finish<V: PageValue>(address: V, scene: &Scene<V>) -> Result<V, CallError<V>> {
    Ok(V::of(&Location { url: path_reported(Some(address), scene)? }))
}
