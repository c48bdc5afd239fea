//! The tool map: each tool's descriptor, with the pages and roles that offer it. Readers ignore keys they do not know.

mod compare;
mod narrowing;

use std::collections::{BTreeMap, BTreeSet};

use serde::{Deserialize, Serialize};
use serde_json::Value;
use serde_json::value::RawValue;
use toolhoist_core::MAP_FORMAT;
use url::Url;

use crate::clues::Clues;
use crate::report::Page;
use crate::text::{natural, printable_json};
use crate::tool::Tool;

const VERSION: u32 = 1;

#[derive(Serialize, Deserialize)]
pub struct ToolMap {
    format: String,
    version: u32,
    tools: Vec<Entry>,
}

/// A name has several entries where its schemas or hints differ between pages.
#[derive(Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
struct Entry {
    name: String,
    #[serde(default, skip_serializing_if = "Value::is_null")]
    title: Value,
    #[serde(default)]
    description: Value,
    #[serde(default, skip_serializing_if = "Value::is_null")]
    input_schema: Value,
    #[serde(default, skip_serializing_if = "Value::is_null")]
    output_schema: Value,
    #[serde(default, skip_serializing_if = "Value::is_null")]
    annotations: Value,
    pages: Vec<Offer>,
}

#[derive(Serialize, Deserialize)]
struct Offer {
    #[serde(flatten)]
    place: Place,
    roles: BTreeSet<String>,
}

/// A page, named so that the next run names it the same.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Place {
    Path(String),
    /// One page of a kind, whose address will not last: a scratch page, or the newest post.
    Sample(String),
}

impl Place {
    pub fn name(&self) -> &str {
        let (Self::Path(name) | Self::Sample(name)) = self;
        name
    }
}

impl Entry {
    fn of(tool: &Tool, name: String, home: Option<&Url>) -> Self {
        // A sandbox has a new address on each run.
        let home = home.map_or("\0", |home| home.as_str().trim_end_matches('/'));
        let read = |raw: &Option<Box<RawValue>>| {
            raw.as_ref().and_then(|raw| serde_json::from_str(&raw.get().replace(home, "")).ok()).unwrap_or_default()
        };
        Self {
            name,
            title: read(&tool.title),
            description: read(&tool.description),
            input_schema: read(&tool.input_schema),
            output_schema: read(&tool.output_schema),
            annotations: read(&tool.annotations),
            pages: Vec::new(),
        }
    }

    fn contract(&self) -> [&Value; 3] {
        [&self.input_schema, &self.output_schema, &self.annotations]
    }

    fn offers(&self) -> impl Iterator<Item = (&Place, &str)> {
        self.pages.iter().flat_map(|offer| offer.roles.iter().map(|role| (&offer.place, role.as_str())))
    }
}

impl ToolMap {
    pub fn read(text: &str) -> Result<Self, String> {
        #[derive(Deserialize)]
        struct Label {
            format: Option<String>,
            version: Option<u32>,
        }
        let unreadable = |error| format!("is not a tool map: {error}.");
        match serde_json::from_str(text).map_err(unreadable)? {
            Label { format, .. } if format.as_deref() != Some(MAP_FORMAT) => {
                Err(format!(r#"is not a tool map: its "format" is not "{MAP_FORMAT}"."#))
            }
            Label { version: Some(version), .. } if version > VERSION => {
                Err(format!("has version {version}, which needs a newer Toolhoist."))
            }
            _ => serde_json::from_str(text).map_err(unreadable),
        }
    }

    /// Nothing in it depends on the order of the visits, or of the registrations.
    pub fn of(pages: &[Page], clues: &Clues, home: Option<&Url>) -> Self {
        let mut sightings: Vec<(&Place, &str, &Tool)> = pages
            .iter()
            .filter_map(|page| Some((page.place.as_ref()?, page)))
            .flat_map(|(place, page)| page.offered.values().map(move |tool| (place, page.role(), tool)))
            .collect();
        sightings.sort_by(|left, right| {
            (left.0, left.1).cmp(&(right.0, right.1)).then_with(|| natural(&left.2.name, &right.2.name))
        });
        let mut by_name: BTreeMap<String, Vec<Entry>> = BTreeMap::new();
        for (place, role, tool) in sightings {
            let entry = Entry::of(tool, clues.stable_name(&tool.name), home);
            let variants = by_name.entry(entry.name.clone()).or_default();
            let position =
                variants.iter().position(|known| known.contract() == entry.contract()).unwrap_or_else(|| {
                    variants.push(entry);
                    variants.len() - 1
                });
            let pages = &mut variants[position].pages;
            match pages.last_mut().filter(|offer| offer.place == *place) {
                Some(offer) => _ = offer.roles.insert(role.into()),
                None => pages.push(Offer { place: place.clone(), roles: [role.into()].into() }),
            }
        }
        let mut tools: Vec<Entry> = by_name.into_values().flatten().collect();
        tools.sort_by(|left, right| natural(&left.name, &right.name));
        Self { format: MAP_FORMAT.into(), version: VERSION, tools }
    }

    pub fn json(&self) -> serde_json::Result<String> {
        printable_json(self)
    }

    /// Each page that offers anything, with each role that it is offered to.
    pub fn offers(&self) -> BTreeSet<(&Place, &str)> {
        self.tools.iter().flat_map(Entry::offers).collect()
    }
}
