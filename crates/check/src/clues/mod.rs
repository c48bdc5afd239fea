//! What the proxy cannot see: the calls and faults of a page's scripts, PHP's log, and WordPress's own account.

mod source;

use std::collections::{BTreeMap, BTreeSet, HashSet};
use std::rc::Rc;

use serde::{Deserialize, Serialize};
use url::Url;

pub use source::{FileLine, Source};

use crate::site::page_name;

/// A site that fails without end must not fill the memory.
const MOST_FAULTS: usize = 5000;

#[derive(Deserialize)]
#[cfg_attr(feature = "types", derive(ts_rs::TS))]
pub struct Clue {
    /// The address of the document, or of PHP's request. Empty for PHP that ran outside a request.
    pub page: String,
    #[serde(flatten)]
    pub fact: Fact,
}

#[derive(Clone, PartialEq, Eq, Hash, Deserialize)]
#[serde(tag = "type", rename_all = "snake_case", rename_all_fields = "camelCase")]
#[cfg_attr(feature = "types", derive(ts_rs::TS))]
pub enum Fact {
    /// A script asked to register these.
    Registration { tools: Vec<String>, stack: String },
    /// A call of `api` took a tool away. `by_other_script` is set if one script element gave it, and another took it.
    Removal { tool: String, api: String, stack: String, by_other_script: bool },
    /// A script called a method that Chromium no longer has.
    Legacy { api: String, stack: String },
    /// These were registered before the page's own guest had run.
    LateGuest { tools: Vec<String> },
    /// The plugin's script passed over an Ability. One that was registered in the browser is in no account.
    AbilityLeftOut { name: String, cause: String },
    /// The site kit mounted a component, whose tools' names start with this `type_N`.
    Component { id: String },
    /// A script was loaded. The excerpts are where it speaks of tools.
    Script { url: String, excerpts: Vec<Excerpt> },
    /// A script, or a module that it imports, did not load.
    MissingScript { url: String },
    /// Nothing caught it. `stack` has no frames if the script never began to run.
    Error { message: String, url: String, line: u32, stack: String },
    /// `caller` is the plugin's code that led there, where `at` is in WordPress.
    Php {
        level: Level,
        message: String,
        #[cfg_attr(feature = "types", ts(optional))]
        at: Option<FileLine>,
        #[cfg_attr(feature = "types", ts(optional))]
        caller: Option<FileLine>,
    },
}

#[derive(Clone, PartialEq, Eq, Hash, Deserialize)]
#[cfg_attr(feature = "types", derive(ts_rs::TS))]
pub struct Excerpt {
    /// The line that the text starts on.
    pub line: u32,
    pub text: String,
}

#[derive(Clone, Copy, PartialEq, Eq, Hash, Deserialize)]
#[serde(rename_all = "snake_case")]
#[cfg_attr(feature = "types", derive(ts_rs::TS))]
pub enum Level {
    Fatal,
    Warning,
    Notice,
    Deprecated,
    /// The sandbox cannot do what a server would.
    Unsupported,
}

/// What WordPress says tried to be a tool.
#[derive(Default, Deserialize)]
#[serde(default)]
#[cfg_attr(feature = "types", derive(ts_rs::TS))]
pub struct Account {
    /// The plugin's Ability report.
    pub abilities: Vec<Ability>,
    /// The places where the files of the checked plugins speak of tools.
    pub mentions: Vec<Mention>,
}

#[derive(Deserialize)]
#[cfg_attr(feature = "types", derive(ts_rs::TS))]
pub struct Ability {
    pub name: String,
    pub tool: String,
    pub origin: Option<FileLine>,
    pub offer: Option<Offer>,
    pub problem: Option<Problem>,
}

#[derive(Deserialize)]
#[cfg_attr(feature = "types", derive(ts_rs::TS))]
pub struct Offer {
    #[serde(rename = "where")]
    pub places: Vec<String>,
    pub capability: Option<String>,
}

#[derive(Deserialize)]
#[cfg_attr(feature = "types", derive(ts_rs::TS))]
pub struct Problem {
    pub code: String,
    pub cause: String,
    pub remedy: String,
}

#[derive(Deserialize)]
#[cfg_attr(feature = "types", derive(ts_rs::TS))]
pub struct Mention {
    pub at: FileLine,
    pub text: String,
}

/// Where a tool comes from.
#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
#[cfg_attr(feature = "types", derive(ts_rs::TS))]
pub struct Origin {
    pub sources: Vec<Source>,
    pub is_form: bool,
}

/// Every clue so far. A fact that comes again on the same page is kept once.
#[derive(Default)]
pub struct Clues {
    /// For each name, where it was registered from, and on which pages.
    registrations: BTreeMap<String, BTreeMap<Source, BTreeSet<Rc<str>>>>,
    components: BTreeSet<String>,
    /// The other facts in order, each with the address of its page.
    pub(crate) facts: Vec<Rc<(String, Fact)>>,
    known: HashSet<Rc<(String, Fact)>>,
    pub(crate) account: Account,
}

impl Clues {
    pub fn add(&mut self, Clue { page, fact }: Clue, home: Option<&Url>) {
        match fact {
            Fact::Registration { tools, stack } => {
                let Some(source) = Source::of_stack(&stack, &page, home) else { return };
                let path: Rc<str> = page_name(&page, home).into();
                for tool in tools {
                    self.registrations.entry(tool).or_default().entry(source.clone()).or_default().insert(path.clone());
                }
            }
            Fact::Component { id } => _ = self.components.insert(id),
            // Most of a site's scripts have nothing to do with tools, and each is on many pages.
            Fact::Script { ref excerpts, .. } if excerpts.is_empty() => {}
            fact => {
                let entry = Rc::new((page, fact));
                if self.facts.len() < MOST_FAULTS && self.known.insert(entry.clone()) {
                    self.facts.push(entry);
                }
            }
        }
    }

    pub fn add_account(&mut self, account: Account) {
        self.account.abilities.extend(account.abilities);
        self.account.mentions.extend(account.mentions);
    }

    /// The scripts that registered a name on a page.
    pub(crate) fn registrars<'a>(&'a self, tool: &str, page: &'a str) -> impl Iterator<Item = &'a Source> + use<'a> {
        let all = self.registrations.get(tool).into_iter().flatten();
        all.filter(move |(_, pages)| pages.contains(page)).map(|(source, _)| source)
    }

    /// The names that scripts asked to register on a page.
    pub(crate) fn registered_on<'a>(&'a self, page: &'a str) -> impl Iterator<Item = &'a str> {
        self.registrations.keys().map(String::as_str).filter(|tool| self.registrars(tool, page).next().is_some())
    }

    pub(crate) fn was_registered(&self, tool: &str) -> bool {
        self.registrations.contains_key(tool)
    }

    pub(crate) fn has_registered(&self, file: &str) -> bool {
        self.registrations.values().flat_map(BTreeMap::keys).any(|source| source.file == file)
    }

    /// Where a tool is written: its Ability, the scripts that registered it, or the markup that names it.
    pub fn sources_of(&self, tool: &str) -> Vec<Source> {
        let abilities =
            self.account.abilities.iter().filter(|ability| ability.tool == tool && ability.problem.is_none());
        let mut found: BTreeSet<Source> =
            abilities.filter_map(|ability| ability.origin.as_ref()).map(FileLine::source).collect();
        let scripts = || self.registrations.get(tool).into_iter().flat_map(BTreeMap::keys);
        found.extend(scripts().filter(|source| !source.inline && !source.is_platform()).cloned());
        if !found.is_empty() {
            return found.into_iter().collect();
        }
        // A form, or a script that PHP prints. Its line in the page differs from page to page, so one is enough.
        let mention = self.mention_of(tool);
        mention.map(|mention| mention.at.source()).or_else(|| scripts().next().cloned()).into_iter().collect()
    }

    pub fn origin_of(&self, tool: &str) -> Origin {
        let is_form = !self.was_registered(tool)
            && self.mention_of(tool).is_some_and(|mention| mention.text.starts_with("toolname"));
        Origin { sources: self.sources_of(tool), is_form }
    }

    fn mention_of(&self, tool: &str) -> Option<&Mention> {
        let quoted = ['"', '\''].map(|quote| format!("{quote}{tool}{quote}"));
        self.account.mentions.iter().rev().find(|mention| quoted.iter().any(|name| mention.text.contains(name)))
    }

    /// The name with `*` for its component's number, which depends on what else is on the page.
    pub fn stable_name(&self, tool: &str) -> String {
        let ends = tool.rmatch_indices('_').map(|(end, _)| end);
        let id = ends.map(|end| &tool[..end]).find(|id| self.components.contains(*id));
        id.map_or_else(
            || tool.into(),
            |id| format!("{}*{}", id.trim_end_matches(|c: char| c.is_ascii_digit()), &tool[id.len()..]),
        )
    }
}
