//! Plain records of what happened, for people and for `toolhoist check`.

use std::collections::VecDeque;
use std::rc::Rc;

use serde::{Deserialize, Serialize};

pub use crate::redact::{redact_url, strip_url};
use crate::{DocumentId, FailureCode, Millis, Outcome, Reason, Status, limits};

/// One entry of the timeline.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "types", derive(ts_rs::TS), ts(rename = "TimelineRecord"))]
pub struct Record {
    /// Counts from 1 without gaps.
    pub seq: u32,
    /// Milliseconds since the proxy was made.
    pub at: Millis,
    /// What happened.
    #[serde(flatten)]
    pub event: Event,
}

/// What a record says. `tool` is a name without the prefix.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "types", derive(ts_rs::TS), ts(rename = "TimelineEvent"))]
#[serde(tag = "type", rename_all = "snake_case", rename_all_fields = "camelCase")]
#[allow(missing_docs)]
pub enum Event {
    /// A document was admitted, `depth` frames below the iframe's own.
    Document { document: DocumentId, url: String, depth: u32 },
    /// A document finished loading, and its `waitForToolsUntil` promises are done.
    Loaded { document: DocumentId },
    /// A document is gone.
    Left { document: DocumentId, reason: Departure },
    /// A new tool can be called.
    Registered {
        document: DocumentId,
        tool: Rc<str>,
        #[cfg_attr(feature = "types", ts(type = "Exclude<Status, 'dropped'>"))]
        status: Status,
    },
    /// A known tool has a new status, and can be called.
    Moved {
        document: DocumentId,
        tool: Rc<str>,
        #[cfg_attr(feature = "types", ts(type = "Exclude<Status, 'dropped'>"))]
        status: Status,
    },
    /// A tool cannot be called.
    Dropped {
        document: DocumentId,
        tool: Rc<str>,
        #[cfg_attr(feature = "types", ts(type = "Exclude<Reason, 'over_budget'>"))]
        reason: Reason,
        message: String,
        remedy: String,
    },
    /// A tool is no longer offered.
    Removed { document: DocumentId, tool: Rc<str>, reason: Removal },
    /// A tool's schema was mended.
    Repaired { document: DocumentId, tool: Rc<str>, message: String },
    /// `registerTool` rejected in the frame with the error named `error`.
    Rejected { document: DocumentId, tool: Rc<str>, error: String, message: String, remedy: String },
    /// The page used an API that Chromium no longer has.
    Legacy { document: DocumentId, api: String, remedy: String },
    /// A `<form toolname>` is no tool.
    Form { document: DocumentId, tool: Rc<str>, remedy: String },
    /// A frame within the document uses WebMCP, but has no guest.
    Unreached { document: DocumentId, frame: String, remedy: String },
    /// A connection or a message was turned down.
    Refused { origin: String, reason: Refusal, remedy: String },
    /// A call settled. `input` and `result` are previews, kept only with `recordPayloads`.
    Call {
        #[serde(default, skip_serializing_if = "Option::is_none")]
        #[cfg_attr(feature = "types", ts(optional))]
        document: Option<DocumentId>,
        tool: Rc<str>,
        route: Route,
        duration_ms: Millis,
        #[serde(default, skip_serializing_if = "Option::is_none")]
        #[cfg_attr(feature = "types", ts(optional))]
        error: Option<FailureCode>,
        #[serde(default, skip_serializing_if = "Option::is_none")]
        #[cfg_attr(feature = "types", ts(optional))]
        outcome: Option<Outcome>,
        #[serde(default, skip_serializing_if = "Option::is_none")]
        #[cfg_attr(feature = "types", ts(optional))]
        input: Option<String>,
        #[serde(default, skip_serializing_if = "Option::is_none")]
        #[cfg_attr(feature = "types", ts(optional))]
        result: Option<String>,
    },
}

/// How a document left.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[cfg_attr(feature = "types", derive(ts_rs::TS))]
#[serde(rename_all = "snake_case")]
pub enum Departure {
    /// It said goodbye: it navigated, or its frame was removed.
    Navigated,
    /// Another document said hello first, in its frame or after its frame was removed.
    Replaced,
    /// It answered no ping. If it was only busy, it is admitted again under the same number.
    Unresponsive,
    /// The proxy was detached, or the site stopped listing the host.
    Detached,
}

/// Why a tool went.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[cfg_attr(feature = "types", derive(ts_rs::TS))]
#[serde(rename_all = "snake_case")]
pub enum Removal {
    /// Its page unregistered it.
    Withdrawn,
    /// Its page left.
    DocumentLeft,
}

/// Why a connection or a message was turned down.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[cfg_attr(feature = "types", derive(ts_rs::TS), ts(rename = "RefusalReason"))]
#[serde(rename_all = "snake_case")]
pub enum Refusal {
    /// The host does not list the document's origin.
    OriginNotListed,
    /// The guest does not list the host's origin.
    HostNotListed,
    /// The two sides speak different wire versions.
    VersionMismatch,
    /// Too many documents are connected.
    OverLimit,
    /// The message is not in the wire format.
    Malformed,
}

/// How a call came in.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[cfg_attr(feature = "types", derive(ts_rs::TS))]
#[serde(rename_all = "snake_case")]
pub enum Route {
    /// Through the top page's `modelContext`.
    Agent,
    /// Through `proxy.call`.
    Api,
    /// Through `playground_call_site_tool`.
    Gateway,
}

/// The newest records.
#[derive(Default)]
pub struct Timeline {
    records: VecDeque<Record>,
}

impl Timeline {
    pub(crate) fn push(&mut self, at: Millis, event: Event) {
        let seq = self.last_seq().wrapping_add(1);
        if self.records.len() == limits::RECORDS {
            self.records.pop_front();
        }
        self.records.push_back(Record { seq, at: tidy(at), event });
    }

    /// The `seq` of the newest record, or 0.
    pub fn last_seq(&self) -> u32 {
        self.records.back().map_or(0, |record| record.seq)
    }

    /// The records that came after `seq`, oldest first.
    pub fn since(&self, seq: u32) -> impl Iterator<Item = &Record> {
        let wanted = self.last_seq().wrapping_sub(seq) as usize;
        self.records.iter().skip(self.records.len().saturating_sub(wanted))
    }
}

/// Rounds to microseconds, since subtracting two clock readings leaves noise in the last digits.
pub(crate) fn tidy(time: Millis) -> Millis {
    (time * 1000.0).round() / 1000.0
}
