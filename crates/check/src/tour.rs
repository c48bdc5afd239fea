//! The pages that a check visits when it has no scenario.

use url::Url;

use crate::site::{Site, within};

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
    pub name: &'static str,
    /// The address, or why the page cannot be visited.
    pub url: Result<Url, &'static str>,
}

/// A visitor is sent from wp-admin to the login page, so each of the two is visited only by those who can see it.
pub fn stops(site: &Site, logged_in: bool) -> Vec<Stop> {
    let given = Stop { name: "Page", url: Ok(site.start.clone()) };
    let Some(wordpress) = &site.wordpress else { return vec![given] };
    let stop = |name, base: &Url, relative| Stop { name, url: Ok(within(base, relative)) };
    let mut stops = vec![
        stop("Front", &site.home, "./"),
        Stop { name: "Post", url: site.post.clone().ok_or("The site's REST API listed no post.") },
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
