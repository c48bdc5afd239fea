//! Scenario files. `scenario.schema.json` describes the same language to editors.

mod mistake;
mod parse;

use serde_json::Value;

pub use mistake::{Mistake, describe_mistakes};
pub use parse::parse;

use crate::text::some_of;

/// The `code` of every failure that the proxy gives.
pub const FAILURE_CODES: [&str; 11] = [
    "tool_error",
    "unserializable",
    "navigated",
    "timeout",
    "cancelled",
    "detached",
    "unknown_tool",
    "denied",
    "busy",
    "unavailable",
    "too_large",
];

#[derive(Clone, Debug, PartialEq)]
pub struct Step {
    pub line: usize,
    pub action: Action,
}

#[derive(Clone, Debug, PartialEq)]
pub enum Action {
    Goto(String),
    Login(bool),
    Click(String),
    Back,
    Reload,
    Expect(Expectation),
    Call(Call),
}

/// Lists of names, in which `*` stands for any run of characters.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Expectation {
    pub present: Vec<String>,
    pub absent: Vec<String>,
    pub dropped: Vec<String>,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Call {
    pub tool: String,
    pub input: Value,
    pub wanted: Wanted,
}

#[derive(Clone, Debug, PartialEq)]
pub enum Wanted {
    Success,
    Result(Value),
    Error(String),
}

impl Action {
    /// Leaves out a call's input, which may hold a credential.
    pub fn title(&self) -> String {
        match self {
            Self::Goto(path) => format!("goto {}", toolhoist_core::timeline::redact_url(path)),
            Self::Login(true) => "log in".into(),
            Self::Login(false) => "log out".into(),
            Self::Click(selector) => format!("click {selector}"),
            Self::Back => "back".into(),
            Self::Reload => "reload".into(),
            Self::Expect(Expectation { present, absent, dropped }) => {
                let lists = [("present", present), ("absent", absent), ("dropped", dropped)];
                let named = lists.iter().filter(|(_, names)| !names.is_empty());
                let parts: Vec<String> = named.map(|(state, names)| format!("{} {state}", some_of(names, 3))).collect();
                format!("expect {}", parts.join("; "))
            }
            Self::Call(Call { tool, wanted: Wanted::Error(code), .. }) => format!("call {tool}, to fail with {code}"),
            Self::Call(Call { tool, .. }) => format!("call {tool}"),
        }
    }
}
