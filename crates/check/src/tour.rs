//! The pages that a check visits when it has no scenario.

use serde::Deserialize;
use url::Url;

use crate::site::{Site, page_name, within};
use crate::text::{shorten, visible};

const ADDED_PAGES: usize = 3;

/// The kinds of page, which load a plugin's scripts through different hooks.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Area {
    Front,
    Login,
    Admin,
}

impl Area {
    pub fn of(path: &str) -> Self {
        let path = path.split('?').next().unwrap_or_default();
        match path {
            _ if path.ends_with("/wp-login.php") => Self::Login,
            _ if path.contains("/wp-admin/") => Self::Admin,
            _ => Self::Front,
        }
    }
}

pub struct Stop {
    pub name: String,
    /// The address, or why the page cannot be visited.
    pub url: Result<Url, &'static str>,
}

/// A visitor is sent from wp-admin to the login page, so each of the two is visited only by those who can see it.
pub fn stops(site: &Site, logged_in: bool) -> Vec<Stop> {
    let given = Stop { name: "Page".into(), url: Ok(site.start.clone()) };
    let Some(wordpress) = &site.wordpress else { return vec![given] };
    let stop = |name: &str, base: &Url, relative| Stop { name: name.into(), url: Ok(within(base, relative)) };
    let mut stops = vec![
        stop("Front", &site.home, "./"),
        Stop { name: "Post".into(), url: site.post.clone().ok_or("The site's REST API listed no post.") },
        stop("Search", &site.home, "?s=hello"),
    ];
    if logged_in {
        stops.push(stop("Dashboard", wordpress, "wp-admin/"));
        stops.push(stop("Editor", wordpress, "wp-admin/post-new.php"));
    } else {
        stops.push(stop("Login", wordpress, "wp-login.php"));
    }
    let is_closed = !logged_in && Area::of(site.start.path()) == Area::Admin;
    if !is_closed && stops.iter().all(|stop| stop.url != given.url) {
        stops.insert(0, given);
    }
    stops
}

/// WordPress's list of published pages, oldest first.
pub fn page_list(site: &Site) -> Url {
    within(&site.home, "?rest_route=/wp/v2/pages&orderby=id&order=asc&_fields=slug,link")
}

/// The pages that a fresh site did not come with. A plugin's shortcode or block is often on one of them.
pub fn added_pages(site: &Site, page_list: &str) -> Vec<Stop> {
    #[derive(Deserialize)]
    struct Listed {
        slug: String,
        link: Url,
    }
    let listed: Vec<Listed> = serde_json::from_str(page_list).unwrap_or_default();
    let added = listed.into_iter().filter(|page| page.slug != "sample-page" && !site.is_left_for(page.link.as_str()));
    let name = |link: &Url| visible(&shorten(&page_name(link.as_str(), Some(&site.home)), 20)).into_owned();
    added.take(ADDED_PAGES).map(|page| Stop { name: name(&page.link), url: Ok(page.link) }).collect()
}
