//! Which tools the site's pages had when they were last seen, or are said to have.

use std::rc::Rc;

use litemap::LiteMap;

use crate::descriptor::{Descriptor, Review, StoredDescriptor};
use crate::elsewhere::page_path::page_path;
use crate::{Config, PageValue, limits};

/// A tool that is on every page needs no more than this to be found.
const PAGES_PER_TOOL: usize = 20;

pub(crate) struct Hint<V> {
    pub descriptor: StoredDescriptor<V>,
    /// The most recently seen first.
    pub pages: Vec<Rc<str>>,
    /// Higher for a later visit.
    pub seen: u32,
}

pub(crate) struct Memory<V> {
    hints: LiteMap<Rc<str>, Box<Hint<V>>>,
    bytes: usize,
    visits: u32,
}

impl<V: PageValue> Memory<V> {
    pub fn new() -> Self {
        Self { hints: LiteMap::new(), bytes: 0, visits: 0 }
    }

    /// Takes in a list of descriptors with `pages`, as a tool map and the site's plugin give it.
    pub fn from_hearsay(tools: &V, config: &Config) -> Self {
        let mut memory = Self::new();
        let Some(site) = &config.site else { return memory };
        for tool in tools.items().take(limits::TOOLS) {
            // In a map, `*` stands for a component's number.
            let name = tool.get_text("name", limits::EXCERPT).unwrap_or_default().replace('*', "1");
            let Some(text) = Descriptor::pick(&tool).renamed(&name).to_text() else { continue };
            let room = limits::REMEMBERED_BYTES.saturating_sub(memory.bytes);
            let Review { name, descriptor: Some(descriptor), fault: None, .. } = Review::of(&text, &config.names, room)
            else {
                continue;
            };
            let Some(pages) = tool.get("pages") else { continue };
            let addresses = pages
                .items()
                .take(PAGES_PER_TOOL)
                .filter_map(|page| page.get("path").unwrap_or(page).excerpt(limits::LONG_TEXT));
            let paths: Vec<String> = addresses.filter_map(|address| site.path_of(&site.resolve(&address)?)).collect();
            for path in paths.iter().rev() {
                memory.note(&name, &descriptor, page_path(path).into());
            }
        }
        memory
    }

    pub fn get(&self, name: &str) -> Option<&Hint<V>> {
        self.hints.get(name).map(Box::as_ref)
    }

    pub fn iter(&self) -> impl Iterator<Item = (&str, &Hint<V>)> {
        self.hints.iter().map(|(name, hint)| (&**name, &**hint))
    }

    /// A page had these tools. If it was seen whole, it had no others.
    pub fn visit(&mut self, page: Rc<str>, tools: &[(&Rc<str>, &StoredDescriptor<V>)], is_whole: bool) {
        self.visits += 1;
        if is_whole {
            self.hints.iter_mut().for_each(|(_, hint)| hint.pages.retain(|known| *known != page));
        }
        for (name, descriptor) in tools {
            self.note(name, descriptor, page.clone());
        }
        self.forget(&|hint| hint.pages.is_empty());
        while self.hints.len() > limits::TOOLS || self.bytes > limits::REMEMBERED_BYTES {
            let oldest = self.hints.values().map(|hint| hint.seen).min();
            self.forget(&|hint| Some(hint.seen) == oldest);
        }
    }

    fn note(&mut self, name: &Rc<str>, descriptor: &StoredDescriptor<V>, page: Rc<str>) {
        let mut hint = Box::new(Hint { descriptor: descriptor.clone(), pages: vec![page], seen: self.visits });
        if let Some(known) = self.hints.get_mut(name) {
            self.bytes -= known.descriptor.bytes;
            known.pages.retain(|other| !hint.pages.contains(other));
            hint.pages.append(&mut known.pages);
            hint.pages.truncate(PAGES_PER_TOOL);
        }
        self.bytes += descriptor.bytes;
        self.hints.insert(name.clone(), hint);
    }

    fn forget(&mut self, is_forgotten: &dyn Fn(&Hint<V>) -> bool) {
        self.hints.retain(|_, hint| !is_forgotten(hint));
        self.bytes = self.hints.values().map(|hint| hint.descriptor.bytes).sum();
    }
}
