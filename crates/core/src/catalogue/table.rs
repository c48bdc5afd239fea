//! The site's tools, each with its standing, and the room that the mirrored ones take.

use std::rc::Rc;

use litemap::LiteMap;

use crate::budget::Room;
use crate::catalogue::tool::{Standing, Tool};
use crate::descriptor::Fault;
use crate::ids::ToolId;
use crate::journal::Journal;
use crate::timeline::{Event, Removal};
use crate::{DocumentId, PageValue, Reason, RegistrationId, Status};

pub(super) struct Table<V> {
    pub room: Room,
    /// Tools that came, went or moved since the top page was last brought up to date.
    pub touched: Vec<ToolId>,
    tools: LiteMap<ToolId, Box<Tool<V>>>,
    registrations: LiteMap<(DocumentId, RegistrationId), ToolId>,
    has_freed_room: bool,
    last_id: ToolId,
}

impl<V: PageValue> Table<V> {
    pub fn new(room: Room) -> Self {
        Self {
            room,
            touched: Vec::new(),
            tools: LiteMap::new(),
            registrations: LiteMap::new(),
            has_freed_room: false,
            last_id: ToolId::default(),
        }
    }

    pub fn len(&self) -> usize {
        self.tools.len()
    }

    pub fn get(&self, id: ToolId) -> Option<&Tool<V>> {
        self.tools.get(&id).map(Box::as_ref)
    }

    pub fn find(&self, document: DocumentId, registration: RegistrationId) -> Option<ToolId> {
        self.registrations.get(&(document, registration)).copied()
    }

    pub fn iter(&self) -> impl Iterator<Item = (ToolId, &Tool<V>)> {
        self.tools.iter().map(|(id, tool)| (*id, &**tool))
    }

    pub fn ids(&self, is_wanted: &dyn Fn(&Tool<V>) -> bool) -> Vec<ToolId> {
        self.iter().filter(|(_, tool)| is_wanted(tool)).map(|(id, _)| id).collect()
    }

    pub fn insert(&mut self, tool: Box<Tool<V>>) -> ToolId {
        let id = self.last_id.advance();
        self.registrations.insert((tool.document, tool.registration), id);
        self.tools.insert(id, tool);
        id
    }

    pub fn remove(&mut self, id: ToolId, reason: Removal, journal: &mut Journal<V>) -> Option<Box<Tool<V>>> {
        self.change(id, Standing::Undecided)?;
        let tool = self.tools.remove(&id)?;
        self.registrations.remove(&(tool.document, tool.registration));
        journal.record(Event::Removed { document: tool.document, tool: tool.name.clone(), reason });
        Some(tool)
    }

    pub fn place(&mut self, id: ToolId, status: Status, journal: &mut Journal<V>) {
        let standing = if status == Status::Mirrored { Standing::Mirrored } else { Standing::Gateway };
        journal.record(match self.change(id, standing) {
            Some((Standing::Undecided, document, tool)) => Event::Registered { document, tool, status },
            Some((_, document, tool)) => Event::Moved { document, tool, status },
            None => return,
        });
    }

    /// Has a tool wait for a name that another document holds. That is common and harmless, so the console is spared.
    pub fn shadow(&mut self, id: ToolId, journal: &mut Journal<V>) {
        if let Some((old, document, tool)) = self.change(id, Standing::Shadowed)
            && old != Standing::Shadowed
        {
            journal.record(dropped(document, tool, (Reason::NameTaken, "Another document holds this name.".into())));
        }
    }

    pub fn drop_tool(&mut self, id: ToolId, standing: Standing, fault: Fault, journal: &mut Journal<V>) {
        if let Some((_, document, tool)) = self.change(id, standing) {
            report_drop(document, tool, fault, journal);
        }
    }

    /// Counts a refusal by the top page.
    pub fn count_refusal(&mut self, id: ToolId) {
        if let Some(tool) = self.tools.get_mut(&id) {
            tool.refusals += 1;
        }
    }

    /// Moves waiting tools up into freed room, earliest first.
    pub fn fill_room(&mut self, journal: &mut Journal<V>) {
        if !std::mem::take(&mut self.has_freed_room) {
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

    /// Moves the latest tools behind the gateway until everything fits.
    pub fn shed_excess(&mut self, journal: &mut Journal<V>) {
        if self.room.is_exceeded() {
            let mut mirrored = self.ids(&Tool::is_mirrored);
            while let Some(id) = mirrored.pop().filter(|_| self.room.is_exceeded()) {
                self.place(id, Status::Gateway, journal);
            }
        }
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

fn dropped(document: DocumentId, tool: Rc<str>, (reason, message): Fault) -> Event {
    Event::Dropped { document, tool, reason, message, remedy: reason.remedy().into() }
}

/// Records a drop, and says it on the console: in the frame, `registerTool` resolved as if all were well.
pub(super) fn report_drop<V>(document: DocumentId, tool: Rc<str>, fault: Fault, journal: &mut Journal<V>) {
    let (reason, message) = &fault;
    let subject = if *reason == Reason::OverLimit { "further tools".into() } else { format!("the tool \"{tool}\"") };
    journal.warn_once(format!("dropped {subject}. {message} {}", reason.remedy()));
    journal.record(dropped(document, tool, fault));
}
