//! The timeline file. Later versions of the format may add keys and record types, and change none.

use serde::de::DeserializeOwned;
use serde::{Deserialize, Deserializer, Serialize};
use serde_json::value::RawValue;
use toolhoist_core::timeline::{Record, redact_url};
use url::Url;

use crate::chart::RunningCall;
use crate::clues::{Account, Clue, Clues};
use crate::findings::Budget;
use crate::secrets::Secrets;
use crate::text::printable_json;
use crate::tool::Tool;
use crate::visit::Visit;

/// What a proxy holds at one moment.
#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
#[cfg_attr(feature = "types", derive(ts_rs::TS), ts(optional_fields))]
pub struct Snapshot {
    #[cfg_attr(feature = "types", ts(type = "TimelineRecord[]"))]
    pub timeline: Vec<Record>,
    #[serde(default)]
    #[cfg_attr(feature = "types", ts(type = "Tool[]"))]
    pub tools: Vec<Tool>,
    /// Pages are named by their path within this address. Default: by their whole path.
    pub site_url: Option<Url>,
    /// `proxy.usage.budget`, for the figures of `over_budget`.
    pub budget: Option<Budget>,
    /// What the diagnostics script and PHP's log have told. They are judged, and never exported.
    #[serde(default, deserialize_with = "readable_items")]
    pub clues: Option<Vec<Clue>>,
    #[serde(default, deserialize_with = "if_readable")]
    pub account: Option<Account>,
    /// Oldest first.
    #[serde(default, deserialize_with = "readable_items")]
    pub visits: Option<Vec<Visit>>,
    pub running: Option<Vec<RunningCall>>,
}

/// A site can say anything, and nonsense from it must not cost the rest of a snapshot.
fn if_readable<'de, D: Deserializer<'de>, T: DeserializeOwned>(from: D) -> Result<Option<T>, D::Error> {
    Ok(serde_json::from_str(<&RawValue>::deserialize(from)?.get()).ok())
}

fn readable_items<'de, D: Deserializer<'de>, T: DeserializeOwned>(from: D) -> Result<Option<Vec<T>>, D::Error> {
    let items = Option::<Vec<&RawValue>>::deserialize(from)?;
    Ok(items.map(|items| items.iter().filter_map(|item| serde_json::from_str(item.get()).ok()).collect()))
}

impl Snapshot {
    pub fn take_clues(&mut self) -> Clues {
        let mut clues = Clues::default();
        for clue in self.clues.take().unwrap_or_default() {
            clues.add(clue, self.site_url.as_ref());
        }
        clues.add_account(self.account.take().unwrap_or_default());
        clues
    }
}

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
struct TimelineFile {
    format: &'static str,
    version: u32,
    #[serde(skip_serializing_if = "Option::is_none")]
    site_url: Option<Url>,
    tools: Vec<Tool>,
    timeline: Vec<Record>,
    #[serde(skip_serializing_if = "Option::is_none")]
    visits: Option<Vec<Visit>>,
}

pub fn timeline_file(snapshot: Snapshot) -> serde_json::Result<String> {
    let Snapshot { mut timeline, mut tools, site_url, mut visits, .. } = snapshot;
    let mut secrets = Secrets::default();
    for record in &mut timeline {
        secrets.clean_record(record);
    }
    for tool in &mut tools {
        tool.url = redact_url(&tool.url);
    }
    for visit in visits.iter_mut().flatten() {
        visit.url = redact_url(&visit.url);
    }
    printable_json(&TimelineFile { format: "toolhoist-timeline", version: 1, site_url, tools, timeline, visits })
}
