//! The result of a call that opens another page.

use serde::Serialize;

use crate::PageValue;
use crate::documents::Document;
use crate::scene::Scene;

#[derive(Serialize)]
pub(crate) struct Arrival {
    #[serde(skip_serializing_if = "Option::is_none")]
    url: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    status: Option<u32>,
    tools: Vec<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    note: Option<String>,
}

impl Arrival {
    /// `page` is the document that came, if one did.
    pub fn new<V: PageValue>(
        url: Option<String>,
        page: Option<&Document<V>>,
        note: Option<String>,
        scene: &Scene<V>,
    ) -> Self {
        let callable = scene.catalogue.tools().filter(|(_, tool)| tool.is_callable());
        let tools = callable.map(|(_, tool)| scene.config.names.on_top_page(&tool.name)).collect();
        Self { url, status: page.and_then(|page| page.status), tools, note }
    }
}
