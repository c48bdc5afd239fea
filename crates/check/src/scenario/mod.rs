//! Scenario files. `scenario.schema.json` describes the same language to editors.

mod mistake;
mod parse;
mod saved;
mod steps;

use serde::{Deserialize, Serialize};
use serde_json::Value;

pub use mistake::{Mistake, describe_mistakes};
pub use parse::{MAX_BYTES, parse};
pub(crate) use saved::Saved;

use crate::text::{shorten, some_of};

/// The `code` of every failure that the proxy gives.
pub const FAILURE_CODES: [&str; 12] = [
    "tool_error",
    "unserializable",
    "navigated",
    "timeout",
    "cancelled",
    "detached",
    "unknown_tool",
    "denied",
    "unsaved_changes",
    "busy",
    "unavailable",
    "too_large",
];

pub struct Scenario {
    pub file: String,
    pub steps: Vec<Step>,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Step {
    pub line: usize,
    /// What reports call it.
    pub name: Option<String>,
    pub action: Action,
}

#[derive(Clone, Debug, PartialEq)]
pub enum Action {
    Goto(String),
    Login(Who),
    Click(String),
    Fill(String, Filling),
    Plugin { slug: String, active: bool },
    Back,
    Reload,
    Expect(Expectation),
    Call(Call),
}

#[derive(Clone, Debug, PartialEq, Serialize)]
#[serde(untagged)]
#[cfg_attr(feature = "types", derive(ts_rs::TS))]
pub enum Who {
    LoggedIn(bool),
    /// A user, or else a role.
    Named(String),
}

impl Who {
    pub const VISITOR: Self = Self::LoggedIn(false);

    pub fn named(name: &str) -> Self {
        if name == "visitor" { Self::VISITOR } else { Self::Named(name.into()) }
    }

    pub fn is_logged_in(&self) -> bool {
        *self != Self::VISITOR
    }
}

#[derive(Clone, Debug, PartialEq, Serialize)]
#[serde(untagged)]
#[cfg_attr(feature = "types", derive(ts_rs::TS))]
pub enum Filling {
    Text(String),
    Checked(bool),
}

/// Parts of the page's text, and lists of names, in which `*` stands for any run of characters.
#[derive(Clone, Debug, Default, PartialEq, Deserialize)]
#[serde(default)]
pub struct Expectation {
    pub present: Vec<String>,
    pub absent: Vec<String>,
    pub dropped: Vec<String>,
    pub exactly: Option<Vec<String>>,
    pub text: Vec<String>,
    pub no_text: Vec<String>,
}

impl Expectation {
    /// Whether it says that something is not there, which a page that is still at work could yet disprove.
    pub fn denies(&self) -> bool {
        !self.absent.is_empty() || self.exactly.is_some() || !self.no_text.is_empty()
    }

    pub fn reads_text(&self) -> bool {
        !self.text.is_empty() || !self.no_text.is_empty()
    }

    fn title(&self) -> String {
        let lists = [("present", &self.present), ("absent", &self.absent), ("dropped", &self.dropped)];
        let named = lists.iter().filter(|(_, names)| !names.is_empty());
        let mut parts: Vec<String> = named.map(|(state, names)| format!("{} {state}", some_of(names, 3))).collect();
        parts.extend(
            self.exactly.iter().map(|names| {
                if names.is_empty() { "no tools".into() } else { format!("exactly {}", some_of(names, 3)) }
            }),
        );
        for (label, texts) in [("text", &self.text), ("no text", &self.no_text)] {
            parts.extend(texts.iter().take(2).map(|text| format!("{label} \"{}\"", shorten(text, 40))));
        }
        format!("expect {}", parts.join("; "))
    }
}

#[derive(Clone, Debug, PartialEq)]
pub struct Call {
    pub tool: String,
    pub input: Value,
    pub wanted: Wanted,
    /// Names, each with the path of its value in the result.
    pub save: Vec<(String, String)>,
}

#[derive(Clone, Debug, PartialEq)]
pub enum Wanted {
    Success,
    Result(Value),
    Error(String),
}

impl Action {
    /// Leaves out a call's input and a field's value, which may hold a credential.
    pub fn title(&self) -> String {
        match self {
            Self::Goto(path) => format!("goto {}", toolhoist_core::timeline::redact_url(path)),
            Self::Login(Who::LoggedIn(true)) => "log in".into(),
            Self::Login(Who::LoggedIn(false)) => "log out".into(),
            Self::Login(Who::Named(name)) => format!("log in as {name}"),
            Self::Fill(selector, _) => format!("fill {selector}"),
            Self::Plugin { slug, active } => format!("{} {slug}", if *active { "activate" } else { "deactivate" }),
            Self::Click(selector) => format!("click {selector}"),
            Self::Back => "back".into(),
            Self::Reload => "reload".into(),
            Self::Expect(expectation) => expectation.title(),
            Self::Call(Call { tool, wanted: Wanted::Error(code), .. }) => format!("call {tool}, to fail with {code}"),
            Self::Call(Call { tool, .. }) => format!("call {tool}"),
        }
    }
}
