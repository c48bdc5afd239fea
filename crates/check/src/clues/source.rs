//! Which plugin, file and line something came from.

use std::fmt;
use std::sync::LazyLock;

use regex::Regex;
use serde::{Deserialize, Serialize};
use url::Url;

use crate::site::page_name;
use crate::text::{pattern, shorten, visible};

/// The end of a stack's line: an address, or the name that WordPress gives an inline script.
static FRAME: LazyLock<Regex> =
    LazyLock::new(|| pattern(r"(?m)[ (@](https?://[^ \n]+|[A-Za-z0-9_.-]+):([0-9]+):[0-9]+\)?$"));
static OWNER: LazyLock<Regex> =
    LazyLock::new(|| pattern(r"^wp-content/(?:plugins|mu-plugins|themes)/([^/]+?)(?:/|\.php$)"));

#[derive(Clone, Debug, PartialEq, Eq, Hash, PartialOrd, Ord, Serialize)]
#[cfg_attr(feature = "types", derive(ts_rs::TS))]
pub struct Source {
    /// The folder of the plugin or theme.
    pub plugin: Option<String>,
    /// From `wp-content` on, or else named as pages are.
    pub file: String,
    pub line: Option<u32>,
    /// Whether the script is written into a page. `file` is then that page, or WordPress's name for the script.
    pub inline: bool,
}

/// A line of a file of WordPress's folder, as PHP reports it.
#[derive(Clone, Debug, PartialEq, Eq, Hash, Deserialize)]
#[cfg_attr(feature = "types", derive(ts_rs::TS))]
pub struct FileLine {
    pub file: String,
    pub line: u32,
}

impl Source {
    pub fn in_file(file: &str, line: Option<u32>) -> Self {
        let file = file.find("wp-content/").map_or(file, |start| &file[start..]);
        let file = visible(&shorten(file, 300)).into_owned();
        let plugin = OWNER.captures(&file).map(|found| found[1].to_owned());
        Self { plugin, file, line: line.filter(|line| *line > 0), inline: false }
    }

    /// `page` is the address of the document that ran the script.
    pub fn in_script(url: &str, line: Option<u32>, page: &str, home: Option<&Url>) -> Self {
        let (name, page) = (page_name(url, home), page_name(page, home));
        if name == page || !url.contains(':') {
            return Self { inline: true, ..Self::in_file(&name, line) };
        }
        let file = name.split('?').next().unwrap_or_default();
        Self::in_file(&percent_encoding::percent_decode_str(file).decode_utf8_lossy(), line)
    }

    /// The innermost frame that is the site's own code, or failing that the innermost.
    pub fn of_stack(stack: &str, page: &str, home: Option<&Url>) -> Option<Self> {
        let frames =
            || FRAME.captures_iter(stack).map(|frame| Self::in_script(&frame[1], frame[2].parse().ok(), page, home));
        frames().find(|source| !source.is_platform()).or_else(|| frames().next())
    }

    /// Whether it is WordPress's or Toolhoist's, which only act for a plugin.
    pub fn is_platform(&self) -> bool {
        let is_core = !self.inline
            && self.plugin.is_none()
            && ["wp-includes/", "wp-admin/"].iter().any(|folder| self.file.contains(folder));
        let is_ours = matches!(self.plugin.as_deref(), Some("toolhoist" | "sandbox" | "sqlite-database-integration"));
        is_core || is_ours || self.inline && self.file.starts_with("toolhoist-")
    }

    /// Scripts of one plugin may look after each other's tools.
    pub fn owner(&self) -> &str {
        self.plugin.as_deref().unwrap_or(&self.file)
    }

    pub fn short_file(&self) -> &str {
        self.file.strip_prefix("wp-content/plugins/").unwrap_or(&self.file)
    }
}

impl FileLine {
    pub fn source(&self) -> Source {
        Source::in_file(&self.file, Some(self.line))
    }
}

impl fmt::Display for Source {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        let line = self.line.map_or(String::new(), |line| format!(":{line}"));
        write!(out, "{}{line}{}", self.short_file(), if self.inline { " (inline script)" } else { "" })
    }
}
