//! A page as the browser met it. The proxy knows only the pages that have a guest, and not how they were answered.

use serde::{Deserialize, Serialize};

use crate::text::{shorten, visible};

#[derive(Clone, Debug, Deserialize, Serialize)]
#[serde(rename_all = "camelCase")]
#[cfg_attr(feature = "types", derive(ts_rs::TS), ts(optional_fields))]
pub struct Visit {
    /// On the clock of the records.
    pub at: f64,
    /// Empty where the browser does not tell.
    pub url: String,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub status: Option<u16>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub content_type: Option<String>,
    pub ending: Ending,
}

#[derive(Clone, Copy, Debug, PartialEq, Deserialize, Serialize)]
#[serde(rename_all = "snake_case")]
#[cfg_attr(feature = "types", derive(ts_rs::TS))]
pub enum Ending {
    Guest,
    NoGuest,
    /// The person stopped PHP, which had not answered.
    Stopped,
}

impl Visit {
    pub fn has_failed(&self) -> bool {
        self.ending == Ending::Stopped || self.status >= Some(500)
    }

    pub fn is_html(&self) -> bool {
        self.content_type.as_deref() == Some("text/html")
    }

    /// What sets it apart from an ordinary page, in a word or two.
    pub fn note(&self) -> Option<String> {
        match (self.ending, self.status, &self.content_type) {
            (Ending::Stopped, ..) => Some("PHP stopped".into()),
            (_, Some(status @ 400..), _) => Some(format!("HTTP {status}")),
            (Ending::Guest, ..) => None,
            (_, _, Some(media)) if media.ends_with("json") => Some("JSON".into()),
            (_, _, Some(media)) if !self.is_html() => Some(visible(&shorten(media, 40)).into_owned()),
            _ => Some("not connected".into()),
        }
    }
}
