//! `playground_navigate`: opens a page of the site.

use serde::Serialize;

use super::definition::{Impact, OwnTool, Parameter, Purpose, text};
use super::site_page::{Destination, destination, path_landed_at, retry_while_loading};
use crate::arrival::Arrival;
use crate::scene::Scene;
use crate::step::{Call, Progress, Step};
use crate::{DocumentId, PageValue};

pub(super) fn tool<V: PageValue>() -> OwnTool<V> {
    OwnTool {
        name: "playground_navigate",
        description: "Open a page of the site. Returns its path after redirects and the names of its tools, once it has loaded.",
        parameters: &[Parameter {
            name: "path",
            is_required: true,
            schema: || text("A path within the site, such as /wp-admin/"),
        }],
        purpose: Purpose::Builtin,
        impact: Impact::Moves,
        begin,
    }
}

#[derive(Serialize)]
struct Input {
    path: String,
}

fn begin<V: PageValue>(call: &mut Call<V>, scene: &Scene<V>) -> Progress<V> {
    let Destination { url, path } = destination(call, "path", scene)?;
    if scene.documents.site_frame().is_none() {
        return retry_while_loading(Box::new(begin), scene);
    }
    call.restate(&Input { path })?;
    Ok(Step::Consent(Box::new(|_, scene| {
        let last_before = scene.documents.last_id();
        Ok(Step::Navigate(Some(url.clone()), Box::new(move |_, scene| arrive(&url, last_before, scene))))
    })))
}

fn arrive<V: PageValue>(asked: &str, last_before: DocumentId, scene: &Scene<V>) -> Progress<V> {
    let shown = scene.documents.in_site_frame();
    let page = shown.filter(|page| page.id > last_before || *page.url == *asked);
    let note = match (shown, page) {
        (_, Some(_)) => None,
        (Some(_), None) => Some("The page has not changed. The path may be a download, or the site is slow."),
        (None, None) => {
            Some("No page answered, so this is the path as asked. It may not be an HTML page, or the site is slow.")
        }
    };
    let path = path_landed_at(shown.map_or(asked, |page| &page.url), scene)?;
    Ok(Step::Answer(V::of(&Arrival::new(Some(path), page, note, scene))))
}
