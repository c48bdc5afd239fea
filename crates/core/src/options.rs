//! The options of `attach`, as they are given.

use serde::Deserialize;
use serde::de::IgnoredAny;

use crate::reader::{self, Misfit};
use crate::{Kind, PageValue};

/// The options that are plain data.
#[derive(Default, Deserialize)]
#[cfg_attr(feature = "types", derive(ts_rs::TS), ts(rename = "PlainOptions", optional_fields))]
#[serde(rename_all = "camelCase")]
pub struct Options {
    /// Exact origins whose documents are admitted. Default: the origin of the iframe's `src`.
    pub origins: Option<Vec<String>>,
    /// More reserved names, exact or ending in `*`. `playground_*` always is.
    pub reserved: Option<Vec<String>>,
    /// Put before each name on the top page.
    pub prefix: Option<String>,
    /// Deadline for a call. Default: 60,000.
    pub timeout_ms: Option<f64>,
    /// What may be mirrored.
    pub budget: Option<BudgetOptions>,
    /// While false, the default, every mirrored tool gets `untrustedContentHint: true`.
    pub trusted: Option<bool>,
    /// Registers the built-in tools for this site.
    pub builtins: Option<BuiltinOptions>,
    /// Keeps previews of inputs and results, and whole URLs, in the timeline.
    pub record_payloads: Option<bool>,
    /// A function, which stays with the embedder.
    #[cfg_attr(feature = "types", ts(skip))]
    pub authorize: Option<IgnoredAny>,
    /// An `AbortSignal`, which stays with the embedder.
    #[cfg_attr(feature = "types", ts(skip))]
    pub signal: Option<IgnoredAny>,
    /// A tool map, which the embedder passes on as [`Input::Map`](crate::Input::Map).
    #[cfg_attr(feature = "types", ts(skip))]
    pub map: Option<IgnoredAny>,
}

/// Limits on what one proxy puts on the top page. Each may be `Infinity`.
#[derive(Default, Deserialize)]
#[cfg_attr(feature = "types", derive(ts_rs::TS), ts(optional_fields))]
pub struct BudgetOptions {
    /// Registered tools. Default: 80.
    pub tools: Option<f64>,
    /// UTF-8 bytes of their descriptors. Default: 49,152.
    pub bytes: Option<f64>,
    /// Batches that alter the list. Default: 8 where the top page's context is frozen or has no `getTools`, and any
    /// number elsewhere.
    pub changes: Option<f64>,
}

/// What the built-in tools need to know.
#[derive(Deserialize)]
#[cfg_attr(feature = "types", derive(ts_rs::TS))]
#[serde(rename_all = "camelCase")]
pub struct BuiltinOptions {
    /// The site's home address.
    pub site_url: String,
}

impl Options {
    pub(crate) fn read<V: PageValue>(given: &V) -> Result<Self, String> {
        if given.kind() == Kind::Undefined {
            return Ok(Self::default());
        }
        reader::read(given).map_err(|misfit| match misfit {
            Misfit::Unknown(option) => format!("Toolhoist: \"{option}\" is not an option."),
            Misfit::Wrong(option) if option.is_empty() => wrong("options"),
            Misfit::Wrong(option) => wrong(&option),
        })
    }
}

/// The message for an option that is not what it must be.
pub(crate) fn wrong(option: &str) -> String {
    let expected = match option {
        "origins" => "a list of exact origins such as https://site.example: no path, no wildcard",
        "reserved" => "a list of tool names, each exact or ending in *",
        "prefix" => "at most 64 letters, digits, _, . or -",
        "timeoutMs" => "a number above 0 and below 2^31",
        "budget.tools" | "budget.bytes" | "budget.changes" => "a whole number from 0, or Infinity",
        "trusted" | "recordPayloads" => "true or false",
        "authorize" => "a function",
        "signal" => "an AbortSignal",
        "map" => "a parsed tool map, with the format toolhoist-map and the version 1",
        "builtins.siteUrl" => "an absolute http or https URL with no query",
        _ => "an object",
    };
    must_be(option, expected)
}

pub(crate) fn must_be(option: &str, expected: &str) -> String {
    format!("Toolhoist: \"{option}\" must be {expected}.")
}
