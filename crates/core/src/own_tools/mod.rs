//! The tools that the proxy registers itself. Each is one file, named once in the list below.

mod definition;
mod opening;
mod site_page;

pub use opening::UNSAVED_CHANGES;

use definition::{OwnTool, Purpose};

use crate::catalogue::OwnEntry;
use crate::replies::unknown_tool;
use crate::scene::Scene;
use crate::step::{Call, Progress};
use crate::{Config, PageValue};

mod call_site_tool;
mod current_url;
mod list_site_tools;
mod navigate;
mod read_page;
mod request;

fn all<V: PageValue>() -> impl Iterator<Item = OwnTool<V>> {
    [
        navigate::tool(),
        current_url::tool(),
        request::tool(),
        read_page::tool(),
        list_site_tools::tool(),
        call_site_tool::tool(),
    ]
    .into_iter()
}

/// The tools that are there from the start, and those that wait until the top page has no more room.
pub(crate) fn entries<V: PageValue>(config: &Config) -> (Vec<OwnEntry<V>>, Vec<OwnEntry<V>>) {
    let has_builtins = config.site.is_some();
    let offered = all().filter(|tool| has_builtins || tool.purpose == Purpose::Gateway);
    let entries = offered.filter_map(|tool| tool.entry(has_builtins)).collect();
    if has_builtins { (entries, Vec::new()) } else { (Vec::new(), entries) }
}

pub(crate) fn begin<V: PageValue>(call: &mut Call<V>, scene: &Scene<V>) -> Progress<V> {
    let tool = all().find(|tool| *tool.name == *call.name).ok_or_else(|| unknown_tool(&call.name))?;
    (tool.begin)(call, scene)
}
