//! The timeline file. Later versions of the format may add keys and record types, and change none.

use serde::{Deserialize, Serialize};
use toolhoist_core::timeline::{Record, redact_url};
use url::Url;

use crate::secrets::Secrets;
use crate::text::printable_json;
use crate::tool::Tool;

/// What a proxy holds at one moment.
#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Snapshot {
    pub timeline: Vec<Record>,
    #[serde(default)]
    pub tools: Vec<Tool>,
    pub site_url: Option<Url>,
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
}

pub fn timeline_file(Snapshot { mut timeline, mut tools, site_url }: Snapshot) -> serde_json::Result<String> {
    let secrets = Secrets::default();
    for record in &mut timeline {
        secrets.clean_record(record);
    }
    for tool in &mut tools {
        tool.url = redact_url(&tool.url);
    }
    printable_json(&TimelineFile { format: "toolhoist-timeline", version: 1, site_url, tools, timeline })
}
