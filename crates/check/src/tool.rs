//! A tool as `proxy.tools` lists it.

use serde::{Deserialize, Serialize};
use serde_json::value::RawValue;
use toolhoist_core::{Reason, Status};

/// Schemas stay text: most are never parsed, and an export keeps their key order.
#[derive(Clone, Debug, Deserialize, Serialize)]
#[serde(rename_all = "camelCase")]
pub struct Tool {
    pub name: String,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub title: Option<Box<RawValue>>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub description: Option<Box<RawValue>>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub input_schema: Option<Box<RawValue>>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub output_schema: Option<Box<RawValue>>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub annotations: Option<Box<RawValue>>,
    pub url: String,
    pub status: Status,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub reason: Option<Reason>,
}

impl Tool {
    /// Whether an agent can call it, directly or through the gateway.
    pub fn is_reachable(&self) -> bool {
        self.status != Status::Dropped
    }

    fn members(&self) -> [&str; 5] {
        let members = [&self.title, &self.description, &self.input_schema, &self.output_schema, &self.annotations];
        members.map(|member| member.as_deref().map_or("", RawValue::get))
    }

    pub fn is_described_as(&self, other: &Self) -> bool {
        self.name == other.name && self.members() == other.members()
    }

    /// The bytes of its name, texts, schemas and hints.
    pub fn size(&self) -> usize {
        self.name.len() + self.members().iter().map(|member| member.len()).sum::<usize>()
    }
}
