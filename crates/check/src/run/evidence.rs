//! All that a run has seen so far, cleaned of secrets as it comes in.

use std::collections::{HashMap, HashSet};

use toolhoist_core::timeline::{Event, Record, Removal, redact_url};
use toolhoist_core::{DocumentId, Status};
use url::Url;
use wildmatch::WildMatch;

use super::{Observation, User};
use crate::clues::Clues;
use crate::findings::{Code, Findings, SchemaVerdicts};
use crate::report::{Page, Presence};
use crate::secrets::Secrets;
use crate::site::{Site, page_name};
use crate::text::visible;
use crate::tool::Tool;

#[derive(Default)]
pub struct Evidence {
    pub secrets: Secrets,
    pub findings: Findings,
    pub records: Vec<Record>,
    pub clues: Clues,
    pub user: Option<User>,
    pub guessed_pages: Vec<String>,
    pub tools: Vec<Tool>,
    pub pages: Vec<Page>,
    /// The address in the site's frame.
    pub url: String,
    pub timeline_now: f64,
    pub clicks: Vec<f64>,
    pub has_native_webmcp: bool,
    verdicts: SchemaVerdicts,
    /// Each document's position in `pages`.
    page_of: HashMap<DocumentId, usize>,
    /// The depth of the site's own frame.
    outermost: Option<u32>,
    /// The document in the site's own frame.
    document: Option<DocumentId>,
}

impl Evidence {
    /// Whether the observation shows a new document in the site's own frame.
    pub fn is_new_page(&self, seen: &Observation) -> bool {
        let is_outermost = |depth: u32| self.outermost.is_none_or(|outermost| depth <= outermost);
        // A document that was blocked for a while comes back under its old number.
        let is_new = |record: &Record| matches!(record.event, Event::Document { document, depth, .. } if is_outermost(depth) && !self.page_of.contains_key(&document));
        seen.status.is_some() || seen.records.iter().any(is_new)
    }

    /// Whether the proxy is connected to the page that is open.
    pub fn is_connected(&self) -> bool {
        self.document.is_some()
    }

    pub fn saw_any_page(&self) -> bool {
        self.outermost.is_some()
    }

    /// Its records stay in the timeline.
    pub fn forget_open_page(&mut self) {
        self.pages.pop();
        self.page_of.retain(|_, page| *page < self.pages.len());
    }

    pub fn take(&mut self, seen: Observation, site: &Site) {
        let home = Some(&site.home);
        for secret in &seen.secrets {
            self.secrets.add_stored(secret);
        }
        self.url = seen.url;
        self.timeline_now = seen.timeline_now;
        for mut record in seen.records {
            if let Event::Call { input, result, .. } = &mut record.event {
                (*input, *result) = (None, None);
            }
            self.secrets.clean_record(&mut record);
            self.follow(&record.event);
            self.records.push(record);
        }
        if let Some(tools) = seen.tools {
            self.findings.review_tools(&tools, seen.budget.as_ref(), home, &mut self.verdicts);
            if let Some(page) = self.pages.last_mut().filter(|page| page.place.is_some()) {
                for tool in tools.iter().filter(|tool| tool.is_reachable()) {
                    page.offered.entry(tool.name.clone()).or_insert_with(|| tool.clone());
                }
            }
            self.tools = tools;
        }
        if let Some(listed) = seen.listed {
            self.compare_with_browser(&listed, home);
        }
        for clue in seen.clues {
            self.clues.add(clue, home);
        }
    }

    fn follow(&mut self, event: &Event) {
        let (document, tool, presence) = match event {
            Event::Document { document, depth, .. } => {
                if self.outermost.is_none_or(|outermost| *depth <= outermost) {
                    (self.outermost, self.document) = (Some(*depth), Some(*document));
                }
                self.page_of.insert(*document, self.pages.len().saturating_sub(1));
                return;
            }
            Event::Left { document, .. } => {
                self.document.take_if(|open| open == document);
                return;
            }
            Event::Registered { document, tool, status } | Event::Moved { document, tool, status } => {
                (document, tool, if *status == Status::Gateway { Presence::Gateway } else { Presence::Mirrored })
            }
            Event::Dropped { document, tool, .. } => (document, tool, Presence::Dropped),
            Event::Removed { document, tool, reason: Removal::Withdrawn } => (document, tool, Presence::Withdrawn),
            Event::Rejected { document, tool, .. } => (document, tool, Presence::Rejected),
            Event::Form { document, tool, .. } => (document, tool, Presence::Form),
            _ => return,
        };
        let Some(page) = self.page_of.get(document).and_then(|page| self.pages.get_mut(*page)) else { return };
        let known = page.tools.entry(visible(tool).into_owned()).or_insert(presence);
        // A second attempt at a name that fails leaves the first one standing.
        let is_failed_attempt = matches!(presence, Presence::Rejected | Presence::Form);
        if !(is_failed_attempt && matches!(known, Presence::Mirrored | Presence::Gateway)) {
            *known = presence;
        }
    }

    fn compare_with_browser(&mut self, listed: &[String], home: Option<&Url>) {
        self.has_native_webmcp = true;
        let listed: HashSet<&String> = listed.iter().collect();
        let mut page = self.pages.last_mut();
        for tool in self.tools.iter().filter(|tool| tool.status == Status::Mirrored) {
            if !listed.contains(&tool.name) {
                let message = "The proxy mirrored it, but the browser does not list it on the top page.";
                self.findings.add(Code::NotListed, message).tool(&tool.name).page(&page_name(&tool.url, home));
            } else if let Some(presence) = page.as_mut().and_then(|page| page.tools.get_mut(&tool.name)) {
                // Another document's drop of the same name says nothing about this one.
                *presence = Presence::Mirrored;
            }
        }
    }

    /// What became of a name on the page that is open, where it is not on offer.
    pub fn history(&self, name: &WildMatch) -> Option<String> {
        let here = self.records.iter().rev().take_while(|record| match record.event {
            Event::Document { document, .. } => Some(document) != self.document,
            _ => true,
        });
        if !self.is_connected() {
            return Some(format!("{} is not a page that can offer tools.", redact_url(&self.url)));
        }
        here.map(|record| &record.event).find_map(|event| match event {
            Event::Rejected { tool, message, .. } if name.matches(tool) => {
                Some(format!("its registration was rejected ({}).", message.trim_end_matches('.')))
            }
            Event::Removed { tool, reason: Removal::Withdrawn, .. } if name.matches(tool) => {
                Some("the page withdrew it.".into())
            }
            Event::Form { tool, .. } if name.matches(tool) => Some("it is a form that did not become a tool.".into()),
            _ => None,
        })
    }
}
