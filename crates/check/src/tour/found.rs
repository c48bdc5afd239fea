//! The pages that plugins added: which of them to visit, and which to leave alone.

use std::collections::{HashMap, HashSet};
use std::sync::LazyLock;

use regex::Regex;
use serde::{Deserialize, Serialize};
use url::Url;

use super::{Area, Stop};
use crate::map::Place;
use crate::site::{Site, page_name, within};
use crate::text::{pattern, shorten, visible};

/// Query keys that say which page this is, and cannot tell it to do anything.
const NAMING_KEYS: [&str; 10] = ["page", "post_type", "taxonomy", "tab", "path", "p", "page_id", "cat", "s", "paged"];
const CORE_TYPES: [&str; 3] = ["post", "page", "attachment"];
const CORE_TAXONOMIES: [&str; 3] = ["category", "post_tag", "link_category"];
/// Some plugins make a menu item of a command.
static COMMAND: LazyLock<Regex> = LazyLock::new(|| {
    let verbs =
        "log-?out|log-?off|sign-?out|delete|remove|trash|purge|flush|clear|empty|reset|disconnect|deactivate|uninstall";
    pattern(&format!("(?i-u:(?:^|[-_./])(?:{verbs})(?:$|[-_./]))"))
});

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
#[cfg_attr(feature = "types", derive(ts_rs::TS))]
pub struct Found {
    pub kind: Kind,
    /// The slug of the admin page, post type or taxonomy, or the name of the shortcode or block.
    pub subject: String,
    /// None where the site has no such page yet, and a sample must be made.
    pub url: Option<Url>,
    /// Whether a plugin that is being checked added it, and not one that was only installed beside it.
    pub is_checked: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
#[cfg_attr(feature = "types", derive(ts_rs::TS))]
pub enum Kind {
    /// A link of a running site's admin menu, which may be anything.
    MenuLink,
    Admin,
    List,
    Editor,
    Single,
    Archive,
    Terms,
    TermEditor,
    TermArchive,
    /// One that a plugin or a Blueprint published.
    Page,
    Shortcode,
    Block,
    /// A block whose markup only the editor can write.
    StaticBlock,
}

#[derive(Default)]
pub struct Choice {
    pub chosen: Vec<Found>,
    pub past_the_bound: Vec<String>,
    pub may_act: Vec<String>,
}

/// Whether opening an address only shows a page, as far as the address can tell.
pub fn is_harmless(url: &Url) -> bool {
    url.query_pairs().all(|(key, value)| NAMING_KEYS.contains(&&*key) && !(key == "page" && COMMAND.is_match(&value)))
}

/// What a menu link leads to, unless it is one of WordPress's own screens or another site.
fn classify(link: Found, site: &Site) -> Option<Found> {
    let url = link.url.as_ref()?;
    let screen =
        url.as_str().strip_prefix(within(site.wordpress.as_ref()?, "wp-admin/").as_str())?.split('?').next()?;
    let query: HashMap<_, _> = url.query_pairs().collect();
    let added = |key: &str, core: &[&str]| {
        query.get(key).filter(|value| !core.contains(&&***value)).map(|value| value.to_string())
    };
    let (kind, subject) = match screen {
        _ if query.contains_key("page") => (Kind::Admin, added("page", &["toolhoist"])?),
        "edit.php" => (Kind::List, added("post_type", &CORE_TYPES)?),
        "post-new.php" => (Kind::Editor, added("post_type", &CORE_TYPES)?),
        "edit-tags.php" => (Kind::Terms, added("taxonomy", &CORE_TAXONOMIES)?),
        _ => return None,
    };
    Some(Found { kind, subject, ..link })
}

/// At most `bound` pages. The checked plugins come first, and the kinds take turns, so that none crowds out another.
pub fn choose(found: Vec<Found>, site: &Site, bound: usize) -> Choice {
    let mut choice = Choice::default();
    let (mut addresses, mut turns) = (HashSet::new(), HashMap::new());
    let mut ranked = Vec::new();
    for page in
        found.into_iter().filter_map(|page| if page.kind == Kind::MenuLink { classify(page, site) } else { Some(page) })
    {
        match &page.url {
            Some(url) if site.is_left_for(url.as_str()) || !addresses.insert(url.clone()) => {}
            Some(url) if !site.is_fresh && Area::of(url.path()) == Area::Admin && !is_harmless(url) => {
                choice.may_act.push(page.place(site).name().into())
            }
            _ => {
                let turn = turns.entry((page.is_checked, page.kind)).and_modify(|turn| *turn += 1).or_insert(0);
                ranked.push(((!page.is_checked, *turn), ranked.len(), page));
            }
        }
    }
    ranked.sort_by_key(|(rank, ..)| *rank);
    choice.past_the_bound =
        ranked.drain(bound.min(ranked.len())..).map(|(.., page)| page.place(site).name().into()).collect();
    // The usual pages end with an editor, whose process still has its scripts if the other editors follow at once.
    ranked.sort_by_key(|(_, position, page)| (page.kind != Kind::Editor, *position));
    choice.chosen = ranked.into_iter().map(|(.., page)| page).collect();
    choice
}

impl Found {
    fn label(&self) -> String {
        let subject = &self.subject;
        match self.kind {
            Kind::MenuLink | Kind::Admin | Kind::Page => subject.clone(),
            Kind::List | Kind::Terms => format!("{subject} list"),
            Kind::Editor | Kind::TermEditor => format!("{subject} editor"),
            Kind::Single => format!("single {subject}"),
            Kind::Archive | Kind::TermArchive => format!("{subject} archive"),
            Kind::Shortcode => format!("[{subject}]"),
            Kind::Block | Kind::StaticBlock => format!("{subject} block"),
        }
    }

    fn place(&self, site: &Site) -> Place {
        // A running site's newest post is another one tomorrow, and a term's number depends on what came before it.
        let will_last = self.kind != Kind::TermEditor && (site.is_fresh || self.kind != Kind::Single);
        match self.url.as_ref().filter(|_| will_last) {
            Some(url) => Place::Path(page_name(url.as_str(), Some(&site.home))),
            None => Place::Sample(self.label()),
        }
    }

    /// `sample` is the address of the page that was made for it.
    pub fn stop(&self, sample: Option<Url>, site: &Site) -> Stop {
        let place = self.place(site);
        let name = if self.kind == Kind::Page { place.name().into() } else { self.label() };
        Stop {
            name: visible(&shorten(&name, 32)).into_owned(),
            is_guessed: self.kind == Kind::StaticBlock && sample.is_some(),
            url: self.url.clone().or(sample).ok_or("WordPress would not save a sample of it."),
            place,
        }
    }
}
