//! Every offered tool, who holds each name, and which tools have room on the top page.

mod claims;
mod own;
mod table;
mod tool;

use std::rc::Rc;

use claims::{Claim, Claims};
pub(crate) use own::{OwnEntry, OwnStanding};
use table::{Table, report_drop};
pub use tool::ListedTool;
pub(crate) use tool::{Standing, Tool};

use crate::budget::Room;
use crate::descriptor::{Fault, Review};
use crate::ids::ToolId;
use crate::journal::Journal;
use crate::names::NamePolicy;
use crate::timeline::{Event, Removal};
use crate::top_names::TakenNames;
use crate::{
    Config, ContextKind, DocumentId, PageValue, Reason, RegistrationId, Rejection, Status, TopPageNames, Usage, limits,
};

/// Tools past the limit are listed by name so that people see why, but only so many.
const LISTED_PAST_LIMIT: usize = 100;
/// A context that calls a name taken, yet never lists it, would otherwise be asked for ever.
const MOST_REFUSALS: u8 = 3;

/// A tool as a document offers it.
pub(crate) struct Offer<V> {
    pub document: DocumentId,
    pub depth: u32,
    pub registration: RegistrationId,
    /// JSON text.
    pub descriptor: V,
}

pub(crate) struct Catalogue<V> {
    table: Table<V>,
    /// The tools of documents that are not answering, which come back with their next word.
    suspended: Vec<Tool<V>>,
    /// Of the descriptors in both.
    stored_bytes: usize,
    claims: Claims,
    taken: TakenNames,
    own: Vec<OwnEntry<V>>,
    /// The gateway's tools, until a tool needs them.
    unopened_gateway: Vec<OwnEntry<V>>,
    names: NamePolicy,
}

impl<V: PageValue> Catalogue<V> {
    pub fn new(config: &Config, own: Vec<OwnEntry<V>>, gateway: Vec<OwnEntry<V>>) -> Self {
        let mut catalogue = Self {
            table: Table::new(Room::new(config)),
            suspended: Vec::new(),
            stored_bytes: 0,
            claims: Claims::default(),
            taken: TakenNames::default(),
            own: Vec::new(),
            unopened_gateway: gateway,
            names: config.names.clone(),
        };
        catalogue.add_own(own);
        if config.budget.tools == 0.0 {
            catalogue.open_gateway();
        }
        catalogue
    }

    pub fn get(&self, id: ToolId) -> Option<&Tool<V>> {
        self.table.get(id)
    }

    /// In order of registration.
    pub fn tools(&self) -> impl Iterator<Item = (ToolId, &Tool<V>)> {
        self.table.iter()
    }

    pub fn own(&self) -> &[OwnEntry<V>] {
        &self.own
    }

    /// The site's tool that a call of this name goes to.
    pub fn holder(&self, name: &str) -> Option<(ToolId, &Tool<V>)> {
        let id = self.claims.best(name)?;
        Some((id, self.get(id).filter(|tool| tool.is_callable())?))
    }

    pub fn is_suspended(&self, name: &str) -> bool {
        self.suspended.iter().any(|tool| *tool.name == *name)
    }

    pub fn usage(&self) -> Usage {
        self.table.room.usage()
    }

    pub fn touched(&self) -> &[ToolId] {
        &self.table.touched
    }

    pub fn take_touched(&mut self) -> Vec<ToolId> {
        std::mem::take(&mut self.table.touched)
    }

    /// A document has another address, which its tools show.
    pub fn touch_document(&mut self, document: DocumentId) {
        let first = self.tools().find(|(_, tool)| tool.document == document).map(|(id, _)| id);
        self.table.touched.extend(first);
    }

    pub fn add(&mut self, offer: Offer<V>, journal: &mut Journal<V>) {
        let Offer { document, depth, registration, descriptor } = offer;
        let count = self.table.len() + self.suspended.len();
        if count >= limits::TOOLS + LISTED_PAST_LIMIT {
            // Not even recorded: a flood would push everything else out of the timeline.
            return;
        }
        let Review { name, descriptor, fault, repairs } = if count < limits::TOOLS {
            Review::of(&descriptor, &self.names, limits::ALL_DESCRIPTOR_BYTES - self.stored_bytes)
        } else {
            Review::unread(&descriptor, Reason::OverLimit, "The proxy is at its limit of 5,000 tools.")
        };
        if let Some(message) = repairs {
            journal.record(Event::Repaired { document, tool: name.clone(), message });
        }
        let tool =
            Tool { document, depth, registration, name, descriptor, fault, standing: Standing::Undecided, refusals: 0 };
        self.stored_bytes += tool.bytes();
        self.enter(tool, journal);
    }

    pub fn withdraw(&mut self, document: DocumentId, registration: RegistrationId, journal: &mut Journal<V>) {
        let ids = Vec::from_iter(self.table.find(document, registration));
        self.stored_bytes -= self.remove(ids, Removal::Withdrawn, journal).iter().map(Tool::bytes).sum::<usize>();
    }

    pub fn remove_document(&mut self, document: DocumentId, journal: &mut Journal<V>) {
        self.suspend_document(document, journal);
        self.stored_bytes -= self.take_suspended(document).iter().map(Tool::bytes).sum::<usize>();
    }

    pub fn suspend_document(&mut self, document: DocumentId, journal: &mut Journal<V>) {
        let removed = self.remove(self.table.ids(&|tool| tool.document == document), Removal::DocumentLeft, journal);
        self.suspended.extend(removed);
    }

    pub fn resume_document(&mut self, document: DocumentId, journal: &mut Journal<V>) {
        for tool in self.take_suspended(document) {
            self.enter(tool, journal);
        }
    }

    /// The top page would not register a tool of the site.
    pub fn refuse(&mut self, id: ToolId, rejection: Rejection, journal: &mut Journal<V>) {
        let Some(name) = self.get(id).map(|tool| tool.name.clone()) else { return };
        if rejection == Rejection::HeldByOtherProxy {
            self.taken.add_other_proxys(self.names.on_top_page(&name));
        } else {
            let fault = fault_of(rejection);
            self.table.count_refusal(id);
            self.table.drop_tool(id, Standing::Dropped(fault.0), fault, journal);
            self.claims.remove(&name, id);
        }
        self.award(&name, journal);
    }

    /// The top page would not register a tool of the proxy's own.
    pub fn refuse_own(&mut self, index: usize, rejection: Rejection, journal: &mut Journal<V>) {
        let Some(entry) = self.own.get_mut(index) else { return };
        match rejection {
            Rejection::HeldByOtherProxy => self.taken.add_other_proxys(self.names.on_top_page(entry.name)),
            _ => entry.refusals += 1,
        }
        entry.standing =
            if matches!(rejection, Rejection::Other(_)) { OwnStanding::Refused } else { OwnStanding::NameTaken };
        report_drop(DocumentId::PROXY, entry.name.into(), fault_of(rejection), journal);
    }

    /// Takes names from the tools that the top page now holds, and gives back those that it has freed.
    pub fn learn(&mut self, names: TopPageNames, journal: &mut Journal<V>) {
        // Only a context that lists its tools can say that it no longer has one.
        let knows_host = names.host.is_some();
        let may_retry = |refusals| refusals == 0 || (knows_host && refusals < MOST_REFUSALS);
        let taken = TakenNames::new(names);
        let has_changed = taken != self.taken;
        self.taken = taken;
        for entry in self.own.iter_mut().filter(|entry| entry.standing == OwnStanding::NameTaken) {
            if may_retry(entry.refusals) && !self.taken.has(&self.names.on_top_page(entry.name)) {
                entry.standing = OwnStanding::Offered;
                journal.record(Event::Moved {
                    document: DocumentId::PROXY,
                    tool: entry.name.into(),
                    status: Status::Mirrored,
                });
            }
        }
        let was_refused =
            |tool: &Tool<V>| tool.standing == Standing::Dropped(Reason::NameTaken) && may_retry(tool.refusals);
        for id in self.table.ids(&|tool| was_refused(tool) && !self.is_taken(&tool.name)) {
            self.claim(id, journal);
        }
        if has_changed {
            for name in self.tools().map(|(_, tool)| tool.name.clone()).collect::<Vec<_>>() {
                self.award(&name, journal);
            }
        }
    }

    pub fn fill_room(&mut self, journal: &mut Journal<V>) {
        // Until the gateway has opened, no tool waits for room.
        if self.unopened_gateway.is_empty() {
            self.table.fill_room(journal);
        }
    }

    /// Counts a batch that alters the top page's list. Past the budget, every tool moves behind the gateway.
    pub fn spend_change(&mut self, journal: &mut Journal<V>) {
        if self.table.room.spend_change() {
            self.open_gateway();
            self.table.shed_excess(journal);
        }
    }

    pub fn meet_context(&mut self, context: ContextKind) {
        self.table.room.meet(context);
    }

    pub fn remove_own(&mut self) {
        for entry in self.own.drain(..) {
            self.table.room.free(entry.descriptor.bytes);
        }
    }

    fn add_own(&mut self, entries: Vec<OwnEntry<V>>) {
        for entry in entries {
            self.table.room.take(entry.descriptor.bytes);
            self.own.push(entry);
        }
    }

    fn open_gateway(&mut self) {
        let entries = std::mem::take(&mut self.unopened_gateway);
        self.add_own(entries);
    }

    fn take_suspended(&mut self, document: DocumentId) -> Vec<Tool<V>> {
        self.suspended.extract_if(.., |tool| tool.document == document).collect()
    }

    fn enter(&mut self, tool: Tool<V>, journal: &mut Journal<V>) {
        let fault = tool.fault.clone();
        let id = self.table.insert(Box::new(tool));
        match fault {
            Some(fault) => self.table.drop_tool(id, Standing::Dropped(fault.0), fault, journal),
            None => self.claim(id, journal),
        }
    }

    /// Names are handed on only once all are out, so that none goes to a tool that is about to follow.
    fn remove(&mut self, ids: Vec<ToolId>, reason: Removal, journal: &mut Journal<V>) -> Vec<Tool<V>> {
        let mut removed = Vec::new();
        for id in ids {
            if let Some(tool) = self.table.remove(id, reason, journal) {
                self.claims.remove(&tool.name, id);
                removed.push(*tool);
            }
        }
        for tool in &removed {
            self.award(&tool.name, journal);
        }
        removed
    }

    fn claim(&mut self, id: ToolId, journal: &mut Journal<V>) {
        let Some((name, depth)) = self.get(id).map(|tool| (Rc::clone(&tool.name), tool.depth)) else { return };
        let rival = self.claims.best(&name);
        self.claims.add(name.clone(), Claim { depth, tool: id });
        if let Some(rival) = rival {
            self.table.shadow(if self.claims.best(&name) == Some(rival) { id } else { rival }, journal);
        }
        self.award(&name, journal);
    }

    /// Gives a name to the tool with the best claim, unless the top page holds it.
    fn award(&mut self, name: &str, journal: &mut Journal<V>) {
        let Some((id, tool)) = self.claims.best(name).and_then(|id| Some((id, self.get(id)?))) else { return };
        let bytes = tool.bytes();
        if self.is_taken(name) {
            if tool.standing != Standing::HeldByTopPage {
                self.table.drop_tool(id, Standing::HeldByTopPage, fault_of(Rejection::NameTaken), journal);
            }
        } else if !tool.is_callable() {
            self.fill_room(journal);
            if self.table.room.fits(bytes) {
                return self.table.place(id, Status::Mirrored, journal);
            }
            self.table.place(id, Status::Gateway, journal);
            self.open_gateway();
            self.table.shed_excess(journal);
        }
    }

    pub fn is_taken(&self, name: &str) -> bool {
        self.taken.has(&self.names.on_top_page(name))
    }
}

fn fault_of(rejection: Rejection) -> Fault {
    match rejection {
        Rejection::NameTaken | Rejection::HeldByOtherProxy => {
            (Reason::NameTaken, "The top page holds this name.".into())
        }
        Rejection::Other(said) => (
            Reason::HostRefused,
            format!("The top page refused it ({}).", said.as_deref().unwrap_or("no reason given")),
        ),
    }
}
