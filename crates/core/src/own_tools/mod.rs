//! The tools that the proxy registers itself. Each is one file, named once in the list below.

mod definition;
mod site_page;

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
mod request;

fn all<V: PageValue>() -> impl Iterator<Item = OwnTool<V>> {
    [navigate::tool(), current_url::tool(), request::tool(), list_site_tools::tool(), call_site_tool::tool()]
        .into_iter()
}

/// The tools that are there from the start.
pub(crate) fn builtins<V: PageValue>(config: &Config) -> Vec<OwnEntry<V>> {
    if config.site.is_some() { entries(Purpose::Builtin) } else { Vec::new() }
}

/// The tools through which an agent reaches those that have no room on the top page.
pub(crate) fn gateway<V: PageValue>() -> Vec<OwnEntry<V>> {
    entries(Purpose::Gateway)
}

pub(crate) fn begin<V: PageValue>(call: &mut Call<V>, scene: &Scene<V>) -> Progress<V> {
    let tool = all().find(|tool| *tool.name == *call.name).ok_or_else(|| unknown_tool(&call.name))?;
    (tool.begin)(call, scene)
}

fn entries<V: PageValue>(purpose: Purpose) -> Vec<OwnEntry<V>> {
    all().filter(|tool| tool.purpose == purpose).filter_map(|tool| tool.entry()).collect()
}
