//! The inspector's links to the pages that plugins added. They are those that a tour would visit.

use serde::Serialize;
use url::Url;

use crate::site::Site;
use crate::tour::{Found, Kind, choose};

const MOST_LINKS: usize = 60;

#[derive(Serialize)]
#[cfg_attr(feature = "types", derive(ts_rs::TS))]
pub struct Link {
    pub name: String,
    /// Without a `url`, a sample must be made first.
    pub page: Found,
}

/// `home` is the address of a sandbox.
pub fn links(found: Vec<Found>, home: Url) -> Vec<Link> {
    let site = Site::sandbox(home);
    let link = |page: Found| {
        let name = page.stop(None, &site).name;
        Link { name: if page.kind == Kind::Admin { format!("{name} screen") } else { name }, page }
    };
    choose(found, &site, MOST_LINKS).chosen.into_iter().map(link).collect()
}
