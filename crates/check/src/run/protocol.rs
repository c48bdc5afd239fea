//! What a run tells the browser's driver to do, and what it hears back.

use serde::{Deserialize, Serialize};
use serde_json::Value;
use serde_json::value::RawValue;
use toolhoist_core::timeline::Record;
use url::Url;

use crate::tool::Tool;

#[derive(Default, Deserialize)]
#[serde(rename_all = "camelCase", default)]
#[cfg_attr(feature = "types", derive(ts_rs::TS), ts(optional_fields))]
pub struct Options {
    /// The address, or the plugins, as the user gave them.
    pub target: String,
    /// How long an expectation or a click may wait.
    pub timeout_ms: f64,
    pub password: Option<String>,
    /// Whether the driver has a login that needs no password.
    pub has_session: bool,
}

#[derive(Debug, PartialEq, Serialize)]
#[serde(tag = "do", rename_all = "snake_case", rename_all_fields = "camelCase")]
#[cfg_attr(feature = "types", derive(ts_rs::TS))]
pub enum Command {
    /// With `log_in`, as the logged-in user from now on.
    Open {
        url: Url,
        log_in: bool,
    },
    /// Changes the user, and reloads the open page so that no tool of the old user stays.
    Login {
        logged_in: bool,
    },
    Click {
        selector: String,
    },
    Back,
    Reload,
    Call {
        tool: String,
        #[cfg_attr(feature = "types", ts(type = "object"))]
        input: Value,
    },
    /// Gets JSON from within the open page, as the result.
    Fetch {
        url: Url,
    },
    /// Waits until something changes, or for `ms` at most.
    Watch {
        ms: u32,
    },
}

/// The state of things after a command, once the proxy has settled.
#[derive(Default, Deserialize)]
#[serde(rename_all = "camelCase", default)]
#[cfg_attr(feature = "types", derive(ts_rs::TS), ts(optional_fields))]
pub struct Observation {
    /// Milliseconds since the check began.
    pub now: f64,
    /// The time on the proxy's clock, which is the records'.
    pub timeline_now: f64,
    /// The address in the site's frame.
    pub url: String,
    /// The HTTP status of the frame's latest navigation, if there was one since the last observation.
    pub status: Option<u16>,
    /// Those since the last observation.
    #[cfg_attr(feature = "types", ts(type = "TimelineRecord[]"))]
    pub records: Vec<Record>,
    /// Left out while nothing has changed.
    #[cfg_attr(feature = "types", ts(optional, type = "Tool[]"))]
    pub tools: Option<Vec<Tool>>,
    /// The names that the browser's own WebMCP lists on the top page, beside `tools`.
    pub listed: Option<Vec<String>>,
    pub errors: Vec<PageError>,
    /// PHP's fatal errors, where the driver can see them. A page may answer 200 in spite of one.
    pub fatals: Vec<String>,
    /// How many of the page's requests are unanswered.
    pub requests: usize,
    /// Milliseconds until the page's next timer.
    pub next_timer: Option<f64>,
    /// The values of the browser's cookies and of a saved login's storage, to be kept out of reports.
    pub secrets: Vec<String>,
    /// Why the command could not be carried out.
    pub failure: Option<String>,
    #[cfg_attr(feature = "types", ts(optional, type = "unknown"))]
    pub result: Option<Box<RawValue>>,
}

#[derive(Deserialize)]
#[cfg_attr(feature = "types", derive(ts_rs::TS))]
pub struct PageError {
    pub message: String,
    pub url: String,
    /// Counted from 1.
    pub line: u32,
}
