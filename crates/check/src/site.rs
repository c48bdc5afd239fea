//! Where a site's pages are, and whether it is WordPress.

use std::net::{IpAddr, Ipv4Addr};

use serde::Deserialize;
use toolhoist_core::timeline::redact_url;
use url::{Host, Position, Url};

/// What a browser found at the address given to `--url`.
#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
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

    pub fn resolve(&self, path: &str) -> Url {
        within(&self.home, &format!(".{path}"))
    }

    pub fn login_page(&self) -> Option<Url> {
        self.wordpress.as_ref().map(|folder| within(folder, "wp-login.php"))
    }

    pub fn is_left_for(&self, address: &str) -> bool {
        Url::parse(address).is_ok_and(|url| url.has_host() && url.origin() != self.home.origin())
    }
}

impl Survey {
    /// Whether the site is on this machine or its network, whatever its name.
    pub fn is_local(&self) -> bool {
        let server = self.server.as_deref().and_then(|server| server.trim_matches(['[', ']']).parse().ok());
        server.is_some_and(|server| match server {
            IpAddr::V4(address) => address.is_loopback() || address.is_private() || is_shared(address),
            IpAddr::V6(address) => address.is_loopback() || address.is_unique_local(),
        })
    }

    /// A password is typed only into the site that the user named, and never over a connection that a redirect weakened.
    pub fn may_receive_password(&self) -> bool {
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
    let path = &url[Position::BeforePath..Position::AfterQuery];
    match home {
        Some(home) if home.origin() != url.origin() => redact_url(without_credentials(&url).as_str()),
        Some(home) if path.starts_with(home.path()) => redact_url(&path[home.path().trim_end_matches('/').len()..]),
        _ => redact_url(path),
    }
}
