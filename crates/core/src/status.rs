//! What the proxy decided about a tool, and why.

use serde::{Deserialize, Serialize};

/// How a tool can be reached.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[cfg_attr(feature = "types", derive(ts_rs::TS))]
#[serde(rename_all = "snake_case")]
pub enum Status {
    /// Registered on the top page.
    Mirrored,
    /// Reached through the two gateway tools.
    Gateway,
    /// Not reached at all.
    Dropped,
}

/// Why a tool is not mirrored.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[cfg_attr(feature = "types", derive(ts_rs::TS))]
#[serde(rename_all = "snake_case")]
pub enum Reason {
    /// The host keeps the name for itself.
    ReservedName,
    /// The top page or another document holds the name.
    NameTaken,
    /// The descriptor is no tool.
    InvalidTool,
    /// The descriptor is past a limit.
    TooLarge,
    /// The proxy holds too many tools.
    OverLimit,
    /// The top page's `registerTool` failed.
    HostRefused,
    /// The top page has no room.
    OverBudget,
}

impl Reason {
    /// What a person can do about it.
    pub fn remedy(self) -> &'static str {
        match self {
            Self::ReservedName => "Rename the tool, for example with the plugin's name in front.",
            Self::NameTaken => "Rename the tool, or give the proxy a prefix.",
            Self::InvalidTool => "Give the tool a valid name, a description, and an object as its schema.",
            Self::TooLarge => "Shorten the description or the schemas.",
            Self::OverLimit => "Register only the tools that this page needs.",
            Self::HostRefused => "Check that the top page may use WebMCP, and that its context accepts this tool.",
            Self::OverBudget => "Call it through playground_call_site_tool, register fewer tools, or raise the budget.",
        }
    }
}
