//! What a run tells the browser's driver to do, and what it hears back.

use serde::{Deserialize, Serialize};
use serde_json::Value;
use serde_json::value::RawValue;
use toolhoist_core::timeline::Record;
use url::Url;

use crate::clues::Clue;
use crate::findings::Budget;
use crate::scenario::{Filling, Who};
use crate::tool::Tool;
use crate::tour::Found;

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
    /// Who logs in to the sandbox, in place of the administrator.
    pub user: Option<String>,
    /// More roles or users to take the tour as.
    pub roles: Vec<String>,
    /// How many of the pages that plugins add the tour may open.
    pub max_pages: u32,
    pub writes_map: bool,
}

#[derive(Debug, PartialEq, Serialize)]
#[serde(tag = "do", rename_all = "snake_case", rename_all_fields = "camelCase")]
#[cfg_attr(feature = "types", derive(ts_rs::TS))]
pub enum Command {
    /// With `user`, as that user from now on.
    Open {
        url: Url,
        user: Option<Who>,
    },
    /// Changes the user, and reloads the open page so that no tool of the old user stays.
    Login {
        user: Who,
    },
    Click {
        selector: String,
    },
    Fill {
        selector: String,
        value: Filling,
    },
    /// Activates or deactivates a plugin, and reloads the open page.
    Plugin {
        slug: String,
        active: bool,
    },
    /// Makes the site as it was at first, with a visitor and no page open.
    Reset,
    Back,
    Reload,
    Call {
        tool: String,
        #[cfg_attr(feature = "types", ts(type = "object"))]
        input: Value,
    },
    /// The result is a list of [`Found`].
    FindPages,
    /// The result has the address of each, or null where it could not be made.
    MakeSamples {
        pages: Vec<Found>,
    },
    /// The result is an [`Account`](crate::clues::Account).
    ReadAccount,
    /// Lets the sandbox start on the page that will be opened next. The open page cannot tell.
    RenderAhead {
        url: Url,
    },
    /// Waits until something changes, or for `ms` at most. With `read_text`, the result is the page's visible text.
    Watch {
        ms: u32,
        read_text: bool,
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
    pub budget: Option<Budget>,
    pub clues: Vec<Clue>,
    /// Who is logged in now.
    pub user: Option<User>,
    /// How many of the page's requests are unanswered.
    pub requests: usize,
    /// Milliseconds until the page's next timer.
    pub next_timer: Option<f64>,
    /// Whether the page was too busy to answer. The proxy may then have let go of its tools for the time being.
    pub is_blocked: bool,
    /// The values of the browser's cookies and of a saved login's storage, to be kept out of reports.
    pub secrets: Vec<String>,
    /// Why the command could not be carried out.
    pub failure: Option<String>,
    #[cfg_attr(feature = "types", ts(optional, type = "unknown"))]
    pub result: Option<Box<RawValue>>,
}

/// Either may be empty, where the site does not tell.
#[derive(Clone, Deserialize)]
#[cfg_attr(feature = "types", derive(ts_rs::TS))]
pub struct User {
    pub name: String,
    pub roles: Vec<String>,
}

impl User {
    pub fn is_administrator(&self) -> bool {
        self.roles.iter().any(|role| role == "administrator")
    }
}
