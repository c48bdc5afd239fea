//! What a call can see of the proxy.

use crate::catalogue::{Catalogue, ListedTool, Tool};
use crate::documents::{Document, Documents};
use crate::elsewhere::{Memory, page_path};
use crate::{Config, Millis, PageValue};

/// It changes nothing, so a tool can only act through the step that it returns.
pub(crate) struct Scene<'a, V> {
    pub config: &'a Config,
    pub catalogue: &'a Catalogue<V>,
    pub documents: &'a Documents<V>,
    pub memory: &'a Memory<V>,
    pub now: Millis,
}

impl<'a, V: PageValue> Scene<'a, V> {
    /// A tool as `proxy.tools` shows it.
    pub fn listed(&self, tool: &Tool<V>) -> ListedTool<V> {
        tool.listed(self.documents.get(tool.document).map(|document| document.url.clone()).unwrap_or_default())
    }

    /// The document in the site's frame, if it is a page of the site.
    pub fn site_page(&self) -> Option<&'a Document<V>> {
        let site = self.config.site.as_ref()?;
        self.documents.in_site_frame().filter(|page| site.path_of(&page.url).is_some())
    }

    /// The path by which that page is remembered.
    pub fn open_page(&self) -> Option<String> {
        Some(page_path(&self.config.site.as_ref()?.path_of(&self.site_page()?.url)?))
    }

    /// What an agent calls `playground_` and this.
    pub fn own_name(&self, name: &str) -> String {
        self.config.names.on_top_page(&format!("playground_{name}"))
    }

    pub fn no_page_note(&self) -> String {
        let request = self.own_name("request");
        format!("No page answered, so this is the path as asked. If it is JSON or a file, get it with {request}.")
    }
}
