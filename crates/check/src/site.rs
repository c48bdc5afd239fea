//! Where a site's pages are, and whether it is WordPress.

use std::net::{IpAddr, Ipv4Addr};

use serde::{Deserialize, Serialize};
use toolhoist_core::timeline::redact_url;
use url::{Host, Position, Url};

/// What a browser found at the address given to `--url`.
#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
#[cfg_attr(feature = "types", derive(ts_rs::TS), ts(optional_fields))]
pub struct Survey {
    pub given: Url,
    /// After redirects.
    pub url: Url,
    pub status: u16,
    /// The IP address that answered.
    pub server: Option<String>,
    /// WordPress's link to its REST API, which is under its front page.
    pub rest_root: Option<String>,
    /// Scripts, style sheets and the `EditURI` link, which show where WordPress's own files are.
    pub files: Vec<String>,
    pub post: Option<String>,
}

/// What a session needs to know of a running site in order to frame it.
#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
#[cfg_attr(feature = "types", derive(ts_rs::TS))]
pub struct Location {
    pub site_url: Url,
    /// Where the site is WordPress.
    pub admin_url: Option<Url>,
    pub is_local: bool,
    /// Where the password may be typed, or why it may not.
    pub login_page: Result<Url, String>,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Site {
    /// The page that a run starts on.
    pub start: Url,
    /// What a scenario's paths are relative to. Ends in `/`.
    pub home: Url,
    /// The folder that holds `wp-admin`, where the site is WordPress.
    pub wordpress: Option<Url>,
    pub post: Option<Url>,
    /// Whether it holds nothing but what WordPress and the plugins put there.
    pub is_fresh: bool,
}

impl Site {
    /// A fresh installation, whose first post is always there.
    pub fn sandbox(home: Url) -> Self {
        Self { start: home.clone(), wordpress: Some(home.clone()), post: home.join("?p=1").ok(), home, is_fresh: true }
    }

    pub fn surveyed(survey: &Survey) -> Result<Self, String> {
        let start = without_credentials(&survey.url);
        if survey.status >= 400 {
            return Err(format!("{} answered with HTTP status {}.", redact_url(start.as_str()), survey.status));
        }
        // Only this origin is framed, and a page must not be able to point the login at another.
        let own = |address: &str| start.join(address).ok().filter(|url| url.origin() == start.origin());
        let folder_before = |address: &str, markers: &[&str]| {
            let url = own(address)?;
            let end = markers.iter().filter_map(|marker| url.as_str().find(marker)).min()?;
            own(&url.as_str()[..=end])
        };
        let rest_markers = ["/index.php", "/wp-json/", "/?rest_route="];
        let home = survey.rest_root.as_ref().and_then(|root| folder_before(root, &rest_markers));
        let files = |markers: &[&str]| survey.files.iter().find_map(|file| folder_before(file, markers));
        // The content folder can be moved, so it is the last resort.
        let wordpress = files(&["/xmlrpc.php", "/wp-includes/", "/wp-admin/"])
            .or_else(|| home.clone())
            .or_else(|| files(&["/wp-content/"]));
        Ok(Self {
            home: home.or_else(|| wordpress.clone()).unwrap_or_else(|| within(&start, "/")),
            post: survey.post.as_deref().and_then(own),
            wordpress,
            start,
            is_fresh: false,
        })
    }

    /// The address that a path means, unless it leads out of the site.
    pub fn resolve(&self, path: &str) -> Option<Url> {
        folder(&self.home)?.resolve(path)?.parse().ok()
    }

    pub fn is_left_for(&self, address: &str) -> bool {
        Url::parse(address).is_ok_and(|url| url.has_host() && url.origin() != self.home.origin())
    }
}

impl Survey {
    pub fn locate(&self) -> Result<Location, String> {
        let site = Site::surveyed(self)?;
        let origin = site.home.origin().ascii_serialization();
        let login_page = match &site.wordpress {
            None => Err("The site shows no sign of WordPress. To log in to it, use a storage state.".into()),
            Some(folder) if self.may_receive_password() => Ok(within(folder, "wp-login.php")),
            Some(_) => {
                Err(format!("The address redirects to {origin}. To send the password there, give that to --url."))
            }
        };
        let admin_url = site.wordpress.map(|folder| within(&folder, "wp-admin/"));
        Ok(Location { site_url: site.home, admin_url, is_local: self.is_local(), login_page })
    }

    /// Whether the site is on this machine or its network, whatever its name.
    pub fn is_local(&self) -> bool {
        let server = self.server.as_deref().and_then(|server| server.trim_matches(['[', ']']).parse().ok());
        server.is_some_and(|server| match server {
            IpAddr::V4(address) => address.is_loopback() || address.is_private() || is_shared(address),
            IpAddr::V6(address) => address.is_loopback() || address.is_unique_local(),
        })
    }

    /// A password is typed only into the site that the user named, and never over a connection that a redirect weakened.
    fn may_receive_password(&self) -> bool {
        let host = |url: &Url| url.host_str().map(|host| host.trim_start_matches("www.").to_owned());
        host(&self.given) == host(&self.url) && (self.given.scheme() == "http" || self.url.scheme() == "https")
    }
}

/// 100.64.0.0/10, which private VPNs use.
fn is_shared(address: Ipv4Addr) -> bool {
    matches!(address.octets(), [100, 64..128, ..])
}

pub fn is_loopback(url: &Url) -> bool {
    url.host().is_some_and(|host| match host {
        Host::Domain(name) => name.trim_end_matches('.').rsplit('.').next() == Some("localhost"),
        Host::Ipv4(address) => address.is_loopback(),
        Host::Ipv6(address) => address.is_loopback(),
    })
}

fn folder(home: &Url) -> Option<toolhoist_core::Site> {
    toolhoist_core::Site::new(home.as_str(), toolhoist_core::resolve_url)
}

pub fn within(base: &Url, relative: &str) -> Url {
    base.join(relative).unwrap_or_else(|_| base.clone())
}

pub fn without_credentials(url: &Url) -> Url {
    let bare = format!("{}://{}", url.scheme(), &url[Position::BeforeHost..]);
    Url::parse(&bare).unwrap_or_else(|_| url.clone())
}

/// How reports name a page: by its path within `home`, or else by as much of its address as sets it apart.
pub fn page_name(address: &str, home: Option<&Url>) -> String {
    let Some(url) = Url::parse(address).ok().filter(Url::has_host) else { return redact_url(address) };
    let url = without_credentials(&url);
    if home.is_some_and(|home| home.origin() != url.origin()) {
        return redact_url(url.as_str());
    }
    let path = home.and_then(folder).and_then(|site| site.path_of(&url[..Position::AfterQuery]));
    redact_url(path.as_deref().unwrap_or(&url[Position::BeforePath..Position::AfterQuery]))
}
