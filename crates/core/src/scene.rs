//! What a call can see of the proxy.

use crate::catalogue::{Catalogue, ListedTool, Tool};
use crate::documents::Documents;
use crate::mirror::Mirror;
use crate::{Config, PageValue};

/// It changes nothing, so a tool can only act through the step that it returns.
pub(crate) struct Scene<'a, V> {
    pub config: &'a Config,
    pub catalogue: &'a Catalogue<V>,
    pub documents: &'a Documents<V>,
    /// Whether the site has loaded and its tools are on the top page.
    pub is_quiet: bool,
}

impl<'a, V: PageValue> Scene<'a, V> {
    pub fn new(config: &'a Config, catalogue: &'a Catalogue<V>, documents: &'a Documents<V>, mirror: &Mirror) -> Self {
        Self { config, catalogue, documents, is_quiet: !documents.is_loading() && mirror.is_up_to_date() }
    }

    /// A tool as `proxy.tools` shows it.
    pub fn listed(&self, tool: &Tool<V>) -> ListedTool<V> {
        tool.listed(self.documents.get(tool.document).map(|document| document.url.clone()).unwrap_or_default())
    }
}
