//! `playground_get_current_url`: says where the site is.

use serde::Serialize;

use super::definition::{Impact, OwnTool, Purpose};
use super::site_page::{path_landed_at, path_reported, serve};
use crate::PageValue;
use crate::scene::Scene;
use crate::step::{Call, Progress, Step};
use crate::wire::Service;

pub(super) fn tool<V: PageValue>() -> OwnTool<V> {
    OwnTool {
        name: "playground_get_current_url",
        description: "Get the path of the page that the site shows.",
        parameters: &[],
        purpose: Purpose::Builtin,
        impact: Impact::Reads,
        begin,
    }
}

#[derive(Serialize)]
struct Location {
    url: String,
    #[serde(skip_serializing_if = "Option::is_none")]
    note: Option<String>,
}

fn begin<V: PageValue>(call: &mut Call<V>, scene: &Scene<V>) -> Progress<V> {
    if let Some(url) = scene.documents.dead_end() {
        let location = Location { url: path_landed_at(url, scene)?, note: Some(scene.no_page_note()) };
        return Ok(Step::answer_with_consent(V::of(&location)));
    }
    let finish =
        |address, scene: &Scene<V>| Ok(V::of(&Location { url: path_reported(Some(address), scene)?, note: None }));
    serve(Service::Locate, V::of("{}"), Box::new(finish), call, scene)
}
