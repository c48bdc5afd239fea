//! Findings that a timeline shows.

use std::collections::{BTreeMap, BTreeSet};

use toolhoist_core::timeline::{Event, Record};
use toolhoist_core::{DocumentId, Reason, Status};

use super::{Code, Context, Findings};
use crate::chart::outermost_depth;
use crate::site::page_name;
use crate::text::wire_name;
use crate::tour::Area;

/// Time for the handlers of `load`, and the work that they queue, to register.
const GRACE_MS: f64 = 250.0;
/// Later than this, a new tool is more likely the answer to something that a person did.
const LATE_UNTIL_MS: f64 = 5000.0;
const FLAPS: usize = 3;
const FLAP_WINDOW_MS: f64 = 5000.0;

struct Document<'a> {
    path: String,
    is_outermost: bool,
    began: f64,
    loaded: Option<f64>,
    left: Option<f64>,
    registrations: BTreeMap<&'a str, Vec<f64>>,
}

impl Findings {
    pub(super) fn review_timeline(&mut self, records: &[Record], context: &Context) {
        let &Context { home, clicks, .. } = context;
        let outermost = outermost_depth(records);
        let mut documents: BTreeMap<DocumentId, Document> = BTreeMap::new();
        let mut actions = clicks.to_vec();
        for &Record { at, ref event, .. } in records {
            match event {
                Event::Document { document, url, depth } => {
                    let (path, is_outermost) = (page_name(url, home), Some(*depth) == outermost);
                    let registrations = BTreeMap::new();
                    documents.insert(
                        *document,
                        Document { path, is_outermost, began: at, loaded: None, left: None, registrations },
                    );
                }
                Event::Loaded { document } => {
                    documents.entry(*document).and_modify(|page| page.loaded = page.loaded.or(Some(at)));
                }
                Event::Registered { document, tool, .. } => {
                    documents.entry(*document).and_modify(|page| page.registrations.entry(tool).or_default().push(at));
                }
                Event::Left { document, .. } => _ = documents.entry(*document).and_modify(|page| page.left = Some(at)),
                Event::Call { duration_ms, .. } => actions.push(at - duration_ms),
                _ => {}
            }
        }
        for record in records {
            if !self.review_clash(record, &documents, context) {
                // A full timeline has lost its oldest records, so a document may be unknown.
                self.review_event(&record.event, |document| documents.get(document).map_or("", |page| &page.path));
            }
        }
        actions.sort_by(f64::total_cmp);
        for document in documents.values() {
            self.review_timing(document, &actions);
        }
        self.review_reach(documents.values(), context);
    }

    /// Whether the record is of a name that another document holds, which this then judges.
    fn review_clash(&mut self, record: &Record, documents: &BTreeMap<DocumentId, Document>, context: &Context) -> bool {
        let Event::Dropped { document, tool, reason: Reason::NameTaken, .. } = &record.event else { return false };
        let is_open = |page: &Document| page.began <= record.at && page.left.is_none_or(|left| left >= record.at);
        let holder = documents
            .iter()
            .find(|(id, page)| *id != document && is_open(page) && page.registrations.contains_key(&**tool));
        let (Some((_, holder)), Some(loser)) = (holder, documents.get(document)) else { return false };
        let (holder, loser) = (&holder.path, &loser.path);
        let scripts = |page| context.clues.registrars(tool, page).filter(|source| !source.inline);
        let sighting = if self.twins.contains(&**tool)
            || scripts(holder).any(|source| scripts(loser).any(|other| other == source))
        {
            self.add(
                Code::Shadowed,
                &format!("Both {holder} and {loser}, framed in it, register it. The agent has that of {holder}."),
            )
        } else {
            let message =
                format!("{holder} holds the name, so the different tool of {loser}, framed in it, is dropped.");
            self.add_with_remedy(Code::NameTaken, &message, "Rename one of the two.")
        };
        sighting.tool(tool).page(holder).page(loser);
        true
    }

    fn review_event<'a>(&mut self, event: &Event, path: impl Fn(&DocumentId) -> &'a str) {
        let (sighting, document, tool) = match event {
            Event::Rejected { document, tool, error, message, remedy } => {
                let message = format!("registerTool() was rejected with {error}: {message}");
                (self.add_with_remedy(Code::RejectedRegistration, &message, remedy), document, &**tool)
            }
            Event::Dropped { document, tool, reason, message, remedy } => {
                (self.add_with_remedy(drop_code(*reason), message, remedy), document, &**tool)
            }
            Event::Repaired { document, tool, message } => (self.add(Code::RepairedSchema, message), document, &**tool),
            Event::Legacy { document, api, remedy } => {
                (self.add_with_remedy(Code::LegacyApi, &legacy_message(api), remedy), document, "")
            }
            Event::Form { document, tool, remedy } => {
                let message = "A <form toolname> did not become a tool.";
                (self.add_with_remedy(Code::FormTool, message, remedy), document, &**tool)
            }
            Event::Unreached { document, frame, remedy } => {
                let message = format!("The frame {frame} uses WebMCP, but has no guest, so its tools reach no agent.");
                (self.add_with_remedy(Code::UnreachedFrame, &message, remedy), document, "")
            }
            Event::Registered { document, tool, status: Status::Gateway }
            | Event::Moved { document, tool, status: Status::Gateway } => {
                (self.add(Code::OverBudget, super::tools::OVER_BUDGET), document, &**tool)
            }
            Event::Refused { origin, reason, remedy } => {
                let message = format!("A page from {origin} could not connect ({}).", wire_name(reason));
                self.add_with_remedy(Code::ConnectionRefused, &message, remedy);
                return;
            }
            _ => return,
        };
        sighting.tool(tool).page(path(document));
    }

    fn review_timing(&mut self, document: &Document, actions: &[f64]) {
        let acted =
            |from: f64, to: f64| actions.get(actions.partition_point(|at| *at < from)).is_some_and(|at| *at <= to);
        for (tool, times) in &document.registrations {
            let delay = document.loaded.map_or(0.0, |loaded| times[0] - loaded);
            if (GRACE_MS..LATE_UNTIL_MS).contains(&delay) && !acted(document.began, times[0]) {
                let message = "Registered after the page had loaded, so an agent that lists tools at once misses it.";
                self.add(Code::LateRegistration, message).tool(tool).page(&document.path);
            }
            let flaps = |run: &[f64]| run[FLAPS - 1] - run[0] < FLAP_WINDOW_MS && !acted(run[0], run[FLAPS - 1]);
            if times.windows(FLAPS).any(flaps) {
                let message = "Withdrawn and registered again and again, so calls miss it and agents may give up.";
                self.add(Code::FlappingRegistration, message).tool(tool).page(&document.path);
            }
        }
    }

    /// A tool of one page belongs to that page's content. One on every front-end page was meant for the whole site.
    fn review_reach<'a>(&mut self, documents: impl Iterator<Item = &'a Document<'a>>, context: &Context) {
        let mut front_pages = BTreeSet::new();
        let mut pages_of: BTreeMap<&str, BTreeSet<&str>> = BTreeMap::new();
        let mut in_admin: Option<BTreeSet<&str>> = None;
        for document in documents.filter(|document| document.is_outermost && document.loaded.is_some()) {
            let tools = document.registrations.keys().copied();
            match Area::of(&document.path) {
                Area::Admin => in_admin.get_or_insert_default().extend(tools),
                Area::Front => {
                    front_pages.insert(&document.path);
                    tools.for_each(|tool| _ = pages_of.entry(tool).or_default().insert(&document.path));
                }
                Area::Login => {}
            }
        }
        let Some(in_admin) = in_admin.filter(|_| front_pages.len() > 1) else { return };
        for (tool, pages) in pages_of {
            // An Ability says where it belongs.
            let is_ability = context.clues.account.abilities.iter().any(|ability| ability.tool == tool);
            if pages.len() == front_pages.len() && !in_admin.contains(tool) && !is_ability {
                let sighting = self.add(Code::FrontEndOnly, "On every front-end page, but not in wp-admin.").tool(tool);
                pages.into_iter().fold(sighting, |sighting, path| sighting.page(path));
            }
        }
    }
}

pub(super) fn legacy_message(api: &str) -> String {
    format!("The page uses {api}, which Chromium no longer has. It works here only.")
}

fn drop_code(reason: Reason) -> Code {
    match reason {
        Reason::ReservedName => Code::ReservedName,
        Reason::NameTaken => Code::NameTaken,
        Reason::InvalidTool => Code::InvalidTool,
        Reason::TooLarge => Code::TooLarge,
        Reason::OverLimit => Code::OverLimit,
        Reason::HostRefused => Code::HostRefused,
        Reason::OverBudget => Code::OverBudget,
    }
}
