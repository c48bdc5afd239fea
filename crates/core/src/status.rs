//! What the proxy decided about a tool, and why.

use crate::plain::named;

named! {
    /// How a tool can be reached.
    pub enum Status {
        /// Registered on the top page.
        Mirrored = "mirrored",
        /// Reached through the two gateway tools.
        Gateway = "gateway",
        /// Not reached at all.
        Dropped = "dropped",
    }
}

named! {
    /// Why a tool is not mirrored.
    pub enum Reason {
        /// The host keeps the name for itself.
        ReservedName = "reserved_name",
        /// The top page or another document holds the name.
        NameTaken = "name_taken",
        /// The descriptor is no tool.
        InvalidTool = "invalid_tool",
        /// The descriptor is past a limit.
        TooLarge = "too_large",
        /// The proxy holds too many tools.
        OverLimit = "over_limit",
        /// The top page's `registerTool` failed.
        HostRefused = "host_refused",
        /// The top page has no room.
        OverBudget = "over_budget",
    }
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
