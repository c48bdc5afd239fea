//! The pages that a check visits when it has no scenario.

mod found;

use url::Url;

pub use found::{Found, Kind, choose, is_harmless};

use crate::map::Place;
use crate::site::{Site, page_name, within};
use crate::text::{shorten, visible};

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

/// Which screen of wp-admin an address is: its script, and the plugin's page there. The rest is the screen's own state.
pub fn admin_screen(url: &Url) -> Option<(String, Option<String>)> {
    let page = url.query_pairs().find(|(key, _)| key == "page").map(|(_, page)| page.into());
    (Area::of(url.path()) == Area::Admin).then(|| (url.path().into(), page))
}

#[derive(Clone)]
pub struct Stop {
    pub name: String,
    /// The address, or why the page cannot be visited.
    pub url: Result<Url, &'static str>,
    pub place: Place,
    /// Whether the check made up its markup.
    pub is_guessed: bool,
}

impl Stop {
    pub fn at(name: &str, url: Url, site: &Site) -> Self {
        let place = Place::Path(page_name(url.as_str(), Some(&site.home)));
        Self { name: visible(&shorten(name, 32)).into_owned(), url: Ok(url), place, is_guessed: false }
    }
}

/// A visitor is sent from wp-admin to the login page, so each of the two is visited only by those who can see it.
pub fn stops(site: &Site, logged_in: bool) -> Vec<Stop> {
    let given = Stop::at("Page", site.start.clone(), site);
    let Some(wordpress) = &site.wordpress else { return vec![given] };
    let stop = |name, base: &Url, relative| Stop::at(name, within(base, relative), site);
    let post = match site.post.clone() {
        Some(url) if site.is_fresh => Stop::at("Post", url, site),
        url => Stop {
            name: "Post".into(),
            url: url.ok_or("The site's REST API listed no post."),
            place: Place::Sample("single post".into()),
            is_guessed: false,
        },
    };
    let mut stops = vec![stop("Front", &site.home, "./"), post, stop("Search", &site.home, "?s=hello")];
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
