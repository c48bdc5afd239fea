//! All that a run has seen so far, cleaned of secrets as it comes in.

use std::collections::{HashMap, HashSet};

use toolhoist_core::timeline::{Event, Record, Removal, redact_url};
use toolhoist_core::{DocumentId, Status};
use url::Url;
use wildmatch::WildMatch;

use super::{Observation, PageError};
use crate::findings::{Code, Findings, SchemaVerdicts};
use crate::report::{Page, Presence};
use crate::secrets::Secrets;
use crate::site::{Site, page_name};
use crate::text::visible;
use crate::tool::Tool;

const NOT_THE_PAGES_FAULT: [&str; 3] = [
    // A navigation cut short one of wp-admin's own view transitions.
    "Transition was aborted",
    "Transition was skipped",
    // Another site's frame, which has no guest, met the `allow="tools 'none'"` of the top page.
    r#"the feature "tools" is disallowed by permissions policy"#,
];

#[derive(Default)]
pub struct Evidence {
    pub secrets: Secrets,
    pub findings: Findings,
    pub records: Vec<Record>,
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
    rejections: HashSet<String>,
}

impl Evidence {
    /// Whether the observation shows a new document in the site's own frame.
    pub fn is_new_page(&self, seen: &Observation) -> bool {
        let is_outermost = |depth: u32| self.outermost.is_none_or(|outermost| depth <= outermost);
        seen.status.is_some()
            || seen.records.iter().any(|r| matches!(r.event, Event::Document { depth, .. } if is_outermost(depth)))
    }

    /// Whether the proxy is connected to the page that is open.
    pub fn is_connected(&self) -> bool {
        self.document.is_some()
    }

    pub fn saw_any_page(&self) -> bool {
        self.outermost.is_some()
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
            self.findings.review_tools(&tools, home, &mut self.verdicts);
            self.tools = tools;
        }
        if let Some(listed) = seen.listed {
            self.compare_with_browser(&listed, home);
        }
        for error in &seen.errors {
            self.note_error(error, home);
        }
        for fatal in &seen.fatals {
            let message = format!("PHP fatal error: {}", self.secrets.clean(fatal.lines().next().unwrap_or_default()));
            self.findings.add(Code::PageFailed, &message).page(&page_name(&self.url, home));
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
            Event::Rejected { document, tool, message, .. } => {
                self.rejections.insert(message.clone());
                (document, tool, Presence::Rejected)
            }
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

    fn note_error(&mut self, error: &PageError, home: Option<&Url>) {
        // A rejection that nobody catches is also an uncaught error, and already has its finding.
        if error.message.split_once(": ").is_some_and(|(_, text)| self.rejections.contains(&self.secrets.clean(text))) {
            return;
        }
        if NOT_THE_PAGES_FAULT.iter().any(|noise| error.message.contains(noise)) {
            return;
        }
        let (page, source) = (page_name(&self.url, home), page_name(&error.url, home));
        let place = match source.split('?').next() {
            _ if error.url.is_empty() => String::new(),
            // Its line differs from page to page.
            _ if source == page => " (in an inline script)".into(),
            file => format!(" ({}:{})", file.unwrap_or_default(), error.line),
        };
        self.findings
            .add(Code::PageError, &format!("Uncaught {}{place}", self.secrets.clean(&error.message)))
            .page(&page);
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
            Event::Form { tool, .. } if name.matches(tool) => Some("it is a form, which stays in the frame.".into()),
            _ => None,
        })
    }
}
