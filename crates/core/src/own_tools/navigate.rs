//! `playground_navigate`: opens a page of the site.

use super::definition::{Impact, OwnTool, Parameter, Purpose, Type};
use super::opening::{NAVIGATE, Opened, may_discard, open};
use super::site_page::{destination, path_landed_at};
use crate::PageValue;
use crate::arrival::Arrival;
use crate::scene::Scene;
use crate::step::{Call, Progress, Step};

pub(super) fn tool<V: PageValue>() -> OwnTool<V> {
    OwnTool {
        name: NAVIGATE,
        description: "Open a page of the site. Returns its path after redirects, its HTTP status and the names of its tools.",
        parameters: const {
            &[
                Parameter::required("path", Type::Text, "A path within the site, such as /wp-admin/"),
                Parameter::optional("discard", Type::Flag, "Leave even if the open page has unsaved changes"),
            ]
        },
        purpose: Purpose::Builtin,
        impact: Impact::Moves,
        begin: |call, scene| open(destination(call, "path", scene)?, may_discard(call)?, Box::new(arrive), call, scene),
    }
}

fn arrive<V: PageValue>(opened: Opened, _: &mut Call<V>, scene: &Scene<V>) -> Progress<V> {
    let (shown, page) = (scene.documents.in_site_frame(), opened.page(scene));
    let note = match (shown, page.map(|page| page.status)) {
        (_, Some(Some(400..))) => {
            Some(format!("This is an error page. {} gives its text and links.", scene.own_name("read_page")))
        }
        (_, Some(_)) => None,
        (Some(_), None) => Some("The page has not changed. The path may be a download, or the site is slow.".into()),
        (None, None) => Some(scene.no_page_note()),
    };
    let path = path_landed_at(shown.map_or(&opened.asked.url, |page| &page.url), scene)?;
    Ok(Step::Answer(V::of(&Arrival::new(Some(path), page, note, scene))))
}
