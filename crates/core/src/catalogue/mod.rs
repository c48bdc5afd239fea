//! Every offered tool, who holds each name, and which tools have room on the top page.

mod claims;
mod tool;

use std::rc::Rc;

use claims::{Claim, Claims};
use litemap::LiteMap;
pub use tool::ListedTool;
pub(crate) use tool::{Standing, Tool};

use crate::budget::Room;
use crate::descriptor::{Fault, Review, StoredDescriptor};
use crate::ids::ToolId;
use crate::journal::Journal;
use crate::names::NamePolicy;
use crate::timeline::{Event, Removal};
use crate::{Config, DocumentId, PageValue, Reason, RegistrationId, Status, Usage, limits};

/// Tools past the limit are listed by name so that people see why, but only so many.
const LISTED_PAST_LIMIT: usize = 100;

/// A tool as a document offers it.
pub(crate) struct Offer<V> {
    pub document: DocumentId,
    pub depth: u32,
    pub registration: RegistrationId,
    /// JSON text.
    pub descriptor: V,
}

/// A tool of the proxy's own, which always has room.
pub(crate) struct OwnEntry<V> {
    pub name: &'static str,
    pub descriptor: StoredDescriptor<V>,
}

pub(crate) struct Catalogue<V> {
    tools: LiteMap<ToolId, Box<Tool<V>>>,
    registrations: LiteMap<(DocumentId, RegistrationId), ToolId>,
    claims: Claims,
    own: Vec<OwnEntry<V>>,
    /// The gateway's tools, until a tool needs them.
    unopened_gateway: Vec<OwnEntry<V>>,
    room: Room,
    has_freed_room: bool,
    /// Tools that came, went or moved since the top page was last brought up to date.
    touched: Vec<ToolId>,
    names: NamePolicy,
    last_id: ToolId,
}

impl<V: PageValue> Catalogue<V> {
    pub fn new(config: &Config, own: Vec<OwnEntry<V>>, gateway: Vec<OwnEntry<V>>) -> Self {
        let mut catalogue = Self {
            tools: LiteMap::new(),
            registrations: LiteMap::new(),
            claims: Claims::default(),
            own: Vec::new(),
            unopened_gateway: gateway,
            room: Room::new(config.budget, &config.names.prefix),
            has_freed_room: false,
            touched: Vec::new(),
            names: config.names.clone(),
            last_id: ToolId::default(),
        };
        catalogue.add_own(own);
        if config.budget.tools == 0.0 {
            catalogue.open_gateway();
        }
        catalogue
    }

    pub fn get(&self, id: ToolId) -> Option<&Tool<V>> {
        self.tools.get(&id).map(Box::as_ref)
    }

    /// In order of registration.
    pub fn tools(&self) -> impl DoubleEndedIterator<Item = (ToolId, &Tool<V>)> {
        self.tools.iter().map(|(id, tool)| (*id, &**tool))
    }

    pub fn own(&self) -> &[OwnEntry<V>] {
        &self.own
    }

    /// The site's tool that a call of this name goes to.
    pub fn holder(&self, name: &str) -> Option<(ToolId, &Tool<V>)> {
        let id = self.claims.best(name)?;
        Some((id, self.get(id).filter(|tool| tool.is_callable())?))
    }

    pub fn usage(&self) -> Usage {
        self.room.usage()
    }

    pub fn touched(&self) -> &[ToolId] {
        &self.touched
    }

    pub fn take_touched(&mut self) -> Vec<ToolId> {
        std::mem::take(&mut self.touched)
    }

    pub fn add(&mut self, offer: Offer<V>, journal: &mut Journal<V>) {
        let Offer { document, depth, registration, descriptor } = offer;
        if self.tools.len() >= limits::TOOLS + LISTED_PAST_LIMIT {
            // Not even recorded: a flood would push everything else out of the timeline.
            return;
        }
        let Review { name, descriptor, fault, repairs } = if self.tools.len() < limits::TOOLS {
            Review::of(&descriptor, &self.names)
        } else {
            Review::unread(&descriptor, Reason::OverLimit, "The proxy is at its limit of 5,000 tools.")
        };
        if let Some(message) = repairs {
            journal.record(Event::Repaired { document, tool: name.clone(), message });
        }
        let id = self.last_id.advance();
        let tool = Tool { document, registration, name: name.clone(), descriptor, standing: Standing::Undecided };
        self.tools.insert(id, Box::new(tool));
        self.registrations.insert((document, registration), id);
        match fault {
            Some(fault) => self.drop_tool(id, Standing::Dropped(fault.0), fault, journal),
            None => self.claim(name, Claim { depth, tool: id }, journal),
        }
    }

    pub fn withdraw(&mut self, document: DocumentId, registration: RegistrationId, journal: &mut Journal<V>) {
        let id = self.registrations.get(&(document, registration)).copied();
        if let Some(name) = id.and_then(|id| self.remove(id, Removal::Withdrawn, journal)) {
            self.hand_over(&name, journal);
        }
    }

    pub fn remove_document(&mut self, document: DocumentId, journal: &mut Journal<V>) {
        let ids = self.ids(&|tool| tool.document == document);
        let freed: Vec<_> = ids.into_iter().filter_map(|id| self.remove(id, Removal::DocumentLeft, journal)).collect();
        for name in freed {
            self.hand_over(&name, journal);
        }
    }

    /// The top page would not register a tool.
    pub fn refuse(&mut self, id: ToolId, fault: Fault, journal: &mut Journal<V>) {
        let Some(name) = self.get(id).map(|tool| tool.name.clone()) else { return };
        self.drop_tool(id, Standing::Dropped(fault.0), fault, journal);
        self.claims.remove(&name, id);
        self.hand_over(&name, journal);
    }

    /// Moves waiting tools up into freed room, earliest first.
    pub fn fill_room(&mut self, journal: &mut Journal<V>) {
        if !std::mem::take(&mut self.has_freed_room) || !self.unopened_gateway.is_empty() {
            return;
        }
        let mut next = 0;
        while let Some((&id, tool)) = self.tools.get_indexed(next).filter(|_| self.room.fits(0)) {
            if tool.standing == Standing::Gateway && self.room.fits(tool.bytes()) {
                self.place(id, Status::Mirrored, journal);
            }
            next += 1;
        }
    }

    /// Counts a batch that alters the top page's list. Past the budget, every tool moves behind the gateway.
    pub fn spend_change(&mut self, journal: &mut Journal<V>) {
        if self.room.spend_change() {
            self.make_room_for_gateway(journal);
        }
    }

    pub fn remove_own(&mut self) {
        for entry in self.own.drain(..) {
            self.room.free(entry.descriptor.bytes);
        }
    }

    fn add_own(&mut self, entries: Vec<OwnEntry<V>>) {
        for entry in entries {
            self.room.take(entry.descriptor.bytes);
            self.own.push(entry);
        }
    }

    fn open_gateway(&mut self) {
        let entries = std::mem::take(&mut self.unopened_gateway);
        self.add_own(entries);
    }

    /// Opens the gateway, and moves the latest tools behind it until everything fits.
    fn make_room_for_gateway(&mut self, journal: &mut Journal<V>) {
        self.open_gateway();
        if self.room.is_exceeded() {
            let mut mirrored = self.ids(&Tool::is_mirrored);
            while let Some(id) = mirrored.pop().filter(|_| self.room.is_exceeded()) {
                self.place(id, Status::Gateway, journal);
            }
        }
    }

    fn ids(&self, is_wanted: &dyn Fn(&Tool<V>) -> bool) -> Vec<ToolId> {
        self.tools().filter(|(_, tool)| is_wanted(tool)).map(|(id, _)| id).collect()
    }

    fn claim(&mut self, name: Rc<str>, claim: Claim, journal: &mut Journal<V>) {
        let rival = self.claims.best(&name);
        self.claims.add(name.clone(), claim);
        if let Some(rival) = rival {
            let loser = if self.claims.best(&name) == Some(rival) { claim.tool } else { rival };
            let fault = (Reason::NameTaken, "Another document holds this name.".into());
            self.drop_tool(loser, Standing::Shadowed, fault, journal);
        }
        self.hand_over(&name, journal);
    }

    /// Gives a name to the tool with the best claim, unless that one has it.
    fn hand_over(&mut self, name: &str, journal: &mut Journal<V>) {
        let Some(id) = self.claims.best(name) else { return };
        let Some(bytes) = self.get(id).filter(|tool| !tool.is_callable()).map(Tool::bytes) else { return };
        self.fill_room(journal);
        if self.room.fits(bytes) {
            self.place(id, Status::Mirrored, journal);
        } else {
            self.place(id, Status::Gateway, journal);
            self.make_room_for_gateway(journal);
        }
    }

    fn place(&mut self, id: ToolId, status: Status, journal: &mut Journal<V>) {
        let standing = if status == Status::Mirrored { Standing::Mirrored } else { Standing::Gateway };
        journal.record(match self.change(id, standing) {
            Some((Standing::Undecided, document, tool)) => Event::Registered { document, tool, status },
            Some((_, document, tool)) => Event::Moved { document, tool, status },
            None => return,
        });
    }

    fn drop_tool(&mut self, id: ToolId, standing: Standing, fault: Fault, journal: &mut Journal<V>) {
        let Some((_, document, tool)) = self.change(id, standing) else { return };
        // Two documents with one tool are common and harmless, so that alone is kept off the console.
        if standing != Standing::Shadowed {
            warn_of_drop(&tool, &fault, journal);
        }
        journal.record(dropped(document, tool, fault));
    }

    /// Gives the name that the tool had.
    fn remove(&mut self, id: ToolId, reason: Removal, journal: &mut Journal<V>) -> Option<Rc<str>> {
        self.change(id, Standing::Undecided)?;
        let Tool { document, registration, name, .. } = *self.tools.remove(&id)?;
        self.registrations.remove(&(document, registration));
        self.claims.remove(&name, id);
        journal.record(Event::Removed { document, tool: name.clone(), reason });
        Some(name)
    }

    /// The one place where a standing changes, so that the room always follows it. Gives the old one.
    fn change(&mut self, id: ToolId, standing: Standing) -> Option<(Standing, DocumentId, Rc<str>)> {
        let tool = self.tools.get_mut(&id)?;
        let old = std::mem::replace(&mut tool.standing, standing);
        if old == Standing::Mirrored {
            self.room.free(tool.bytes());
            self.has_freed_room = true;
        }
        if standing == Standing::Mirrored {
            self.room.take(tool.bytes());
        }
        self.touched.push(id);
        Some((old, tool.document, tool.name.clone()))
    }
}

pub(crate) fn dropped(document: DocumentId, tool: Rc<str>, (reason, message): Fault) -> Event {
    Event::Dropped { document, tool, reason, message, remedy: reason.remedy().into() }
}

/// In the frame, `registerTool` resolved as if all were well.
pub(crate) fn warn_of_drop<V>(tool: &str, (reason, message): &Fault, journal: &mut Journal<V>) {
    let subject = if *reason == Reason::OverLimit { "further tools".into() } else { format!("the tool \"{tool}\"") };
    journal.warn_once(format!("dropped {subject}. {message} {}", reason.remedy()));
}
