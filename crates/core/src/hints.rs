//! Tells an agent where the tools are that the open page does not have.

use std::cmp::Reverse;
use std::collections::BinaryHeap;
use std::rc::Rc;

use serde::Serialize;

use crate::PageValue;
use crate::elsewhere::{Hint, Memory};
use crate::scene::Scene;

/// An entry with its schema is what an agent calls from. One without only says that the tool exists.
const MOST_WITH_SCHEMAS: usize = 10;
const MOST_WITHOUT: usize = 50;
const MOST_BYTES: usize = 32 * 1024;
const BRIEF_DESCRIPTION: usize = 160;
const PAGES_SHOWN: usize = 3;

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
pub(crate) struct Entry<V> {
    name: String,
    description: V,
    #[serde(skip_serializing_if = "Option::is_none")]
    input_schema: Option<V>,
    pages: Vec<Rc<str>>,
}

/// What the proxy remembers, with what the site says now.
pub(crate) struct Hints<'a, V> {
    scene: &'a Scene<'a, V>,
    from_site: Option<&'a Memory<V>>,
    open_page: Option<String>,
}

impl<'a, V: PageValue> Hints<'a, V> {
    pub fn new(scene: &'a Scene<'a, V>, from_site: Option<&'a Memory<V>>) -> Self {
        Self { scene, from_site, open_page: scene.open_page() }
    }

    /// The best pages to find a tool on.
    pub fn pages(&self, name: &str) -> Vec<Rc<str>> {
        let mut pages = Vec::new();
        for page in self.sources(name).flat_map(|hint| &hint.pages) {
            if pages.len() < PAGES_SHOWN && !pages.contains(page) && self.open_page.as_deref() != Some(page) {
                pages.push(page.clone());
            }
        }
        pages
    }

    /// The best matches, and how many there are in all. A match in the name comes first, then a tool of few pages,
    /// which is that page's own, then the one seen last.
    pub fn search(&self, query: &str) -> (Vec<Entry<V>>, usize) {
        let only_from_site =
            self.from_site.into_iter().flat_map(Memory::iter).filter(|(name, _)| self.scene.memory.get(name).is_none());
        let known: Vec<(&str, &Hint<V>)> = self.scene.memory.iter().chain(only_from_site).collect();
        let mut ranked = BinaryHeap::new();
        for (index, (name, hint)) in known.iter().enumerate().filter(|(_, (name, _))| self.is_elsewhere(name)) {
            if let Some(score) = if query.is_empty() { Some(0) } else { hint.descriptor.open().score(query) } {
                ranked.push((score, Reverse(self.pages(name).len()), hint.seen, Reverse(index)));
            }
        }
        let (total, most) = (ranked.len(), if query.is_empty() { MOST_WITHOUT } else { MOST_WITH_SCHEMAS });
        let (mut entries, mut bytes) = (Vec::new(), 0);
        while let Some((.., Reverse(index))) = ranked.pop().filter(|_| entries.len() < most) {
            let (name, hint) = known[index];
            bytes += if query.is_empty() { 0 } else { hint.descriptor.bytes };
            if bytes > MOST_BYTES && !entries.is_empty() {
                break;
            }
            entries.push(self.entry(name, hint, !query.is_empty()));
        }
        (entries, total)
    }

    fn sources(&self, name: &str) -> impl Iterator<Item = &'a Hint<V>> {
        [Some(self.scene.memory), self.from_site].into_iter().flatten().filter_map(move |memory| memory.get(name))
    }

    fn is_elsewhere(&self, name: &str) -> bool {
        let catalogue = self.scene.catalogue;
        catalogue.holder(name).is_none() && !catalogue.is_taken(name) && !self.pages(name).is_empty()
    }

    fn entry(&self, name: &str, hint: &Hint<V>, is_whole: bool) -> Entry<V> {
        let (description, input_schema) = hint.descriptor.open().into_summary();
        Entry {
            name: self.scene.config.names.on_top_page(name),
            description: if is_whole { description } else { description.cut(BRIEF_DESCRIPTION) },
            input_schema: input_schema.filter(|_| is_whole),
            pages: self.pages(name),
        }
    }
}
