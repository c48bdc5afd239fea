//! Every offered tool, who holds each name, and which tools have room on the top page.

use alloc::boxed::Box;
use alloc::format;
use alloc::rc::Rc;
use alloc::string::String;
use alloc::vec::Vec;

use litemap::LiteMap;

use crate::budget::Room;
use crate::descriptor::{Descriptor, Review};
use crate::documents::Document;
use crate::ids::ToolId;
use crate::journal::Journal;
use crate::own_tools::OwnTool;
use crate::timeline::{Event, Removal};
use crate::{Config, DocumentId, PageValue, Reason, RegistrationId, Status, limits};

/// Tools past the limit are listed by name so that people see why, but only so many.
const LISTED_PAST_LIMIT: usize = 100;

#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Standing {
    /// Only while it is being added.
    New,
    Mirrored,
    Gateway,
    /// Another document holds the name. This tool takes over when it is free.
    Shadowed,
    Dropped(Reason),
}

pub(crate) struct Tool<V> {
    pub document: DocumentId,
    pub registration: RegistrationId,
    pub name: Rc<str>,
    pub descriptor: Option<Descriptor<V>>,
    pub standing: Standing,
    depth: u32,
    url: Rc<str>,
}

impl<V: PageValue> Tool<V> {
    pub fn is_callable(&self) -> bool {
        matches!(self.standing, Standing::Mirrored | Standing::Gateway)
    }

    fn bytes(&self) -> usize {
        self.descriptor.as_ref().map_or(0, |descriptor| descriptor.bytes)
    }

    /// The tool as `proxy.tools` shows it.
    pub fn to_value(&self) -> V {
        let mut value = match &self.descriptor {
            Some(descriptor) => descriptor.to_object(),
            None => V::object(&[("name", V::of(&*self.name)), ("description", V::of(""))]),
        };
        let (status, reason) = match self.standing {
            Standing::New | Standing::Mirrored => (Status::Mirrored, None),
            Standing::Gateway => (Status::Gateway, Some(Reason::OverBudget)),
            Standing::Shadowed => (Status::Dropped, Some(Reason::NameTaken)),
            Standing::Dropped(reason) => (Status::Dropped, Some(reason)),
        };
        value.set("url", V::of(&*self.url));
        value.set("status", V::of(&status));
        if let Some(reason) = reason {
            value.set("reason", V::of(&reason));
            value.set("remedy", V::of(reason.remedy()));
        }
        value
    }
}

pub(crate) struct Catalogue<V> {
    pub tools: LiteMap<ToolId, Box<Tool<V>>>,
    pub own: Vec<OwnTool>,
    pub room: Room,
    /// Tools that came, went or moved since the top page was last brought up to date.
    pub touched: Vec<ToolId>,
    holders: LiteMap<Rc<str>, ToolId>,
    last_id: ToolId,
    shadowed: usize,
    room_freed: bool,
}

impl<V: PageValue> Catalogue<V> {
    pub fn new(config: &Config, journal: &mut Journal<V>) -> Self {
        let mut catalogue = Self {
            tools: LiteMap::new(),
            own: Vec::new(),
            room: Room::new(config.budget, &config.names.prefix),
            touched: Vec::new(),
            holders: LiteMap::new(),
            last_id: ToolId::default(),
            shadowed: 0,
            room_freed: false,
        };
        if config.site.is_some() {
            catalogue.add_own(&OwnTool::BUILTINS);
        }
        if config.budget.tools == 0.0 {
            catalogue.open_gateway(journal);
        }
        catalogue
    }

    pub fn holder(&self, name: &str) -> Option<ToolId> {
        self.holders.get(name).copied()
    }

    pub fn add(
        &mut self,
        from: &Document<V>,
        registration: RegistrationId,
        text: V,
        config: &Config,
        journal: &mut Journal<V>,
    ) {
        let Review { name, descriptor, fault, repairs } = if self.tools.len() < limits::TOOLS {
            Review::of(text, &config.names)
        } else {
            Review::unread(&text, Reason::OverLimit, "The proxy is at its limit of 5,000 tools.")
        };
        let document = from.id;
        if self.tools.len() >= limits::TOOLS + LISTED_PAST_LIMIT {
            // Not even recorded: a flood would push everything else out of the timeline.
            return;
        }
        if let Some(message) = repairs {
            journal.record(Event::Repaired { document, tool: name.clone(), message });
        }
        let id = self.last_id.advance();
        let (depth, url) = (from.depth, from.url.clone());
        self.tools.insert(
            id,
            Box::new(Tool { document, registration, name, descriptor, standing: Standing::New, depth, url }),
        );
        match fault {
            Some((reason, message)) => self.drop_tool(id, reason, message, journal),
            None => self.claim_name(id, journal),
        }
    }

    pub fn withdraw(&mut self, document: DocumentId, registration: RegistrationId, journal: &mut Journal<V>) {
        let found = self.tools.iter().find(|(_, tool)| (tool.document, tool.registration) == (document, registration));
        if let Some((&id, _)) = found {
            self.remove(id, Removal::Withdrawn, journal);
            self.hand_over_names(journal);
        }
    }

    pub fn remove_document(&mut self, document: DocumentId, journal: &mut Journal<V>) {
        for id in self.ids(&|tool| tool.document == document) {
            self.remove(id, Removal::DocumentLeft, journal);
        }
        self.hand_over_names(journal);
    }

    /// The top page would not register a tool.
    pub fn refuse(&mut self, id: ToolId, reason: Reason, message: String, journal: &mut Journal<V>) {
        self.drop_tool(id, reason, message, journal);
        self.hand_over_names(journal);
    }

    /// Moves waiting tools up into freed room, earliest first.
    pub fn fill_room(&mut self, journal: &mut Journal<V>) {
        if !core::mem::take(&mut self.room_freed) || !self.has_gateway() {
            return;
        }
        for id in self.ids(&|tool| tool.standing == Standing::Gateway && self.room.fits(tool.bytes())) {
            if self.tools.get(&id).is_some_and(|tool| self.room.fits(tool.bytes())) {
                self.place(id, Status::Mirrored, journal);
            }
        }
    }

    /// Adds the gateway tools, and moves the latest tools down until everything fits.
    pub fn open_gateway(&mut self, journal: &mut Journal<V>) {
        if !self.has_gateway() {
            self.add_own(&OwnTool::GATEWAY);
        }
        if self.room.is_exceeded() {
            let mut mirrored = self.ids(&|tool| tool.standing == Standing::Mirrored);
            while let Some(id) = mirrored.pop().filter(|_| self.room.is_exceeded()) {
                self.place(id, Status::Gateway, journal);
            }
        }
    }

    fn has_gateway(&self) -> bool {
        self.own.contains(&OwnTool::CallSiteTool)
    }

    fn add_own(&mut self, tools: &[OwnTool]) {
        for &tool in tools {
            self.room.take(tool.descriptor::<V>().bytes);
            self.own.push(tool);
        }
    }

    pub fn ids(&self, wanted: &dyn Fn(&Tool<V>) -> bool) -> Vec<ToolId> {
        self.tools.iter().filter(|(_, tool)| wanted(tool)).map(|(&id, _)| id).collect()
    }

    /// The outermost document wins a name, then the earliest registration.
    fn outranks(&self, id: ToolId, other: ToolId) -> bool {
        let rank = |id| self.tools.get(&id).map(|tool| (tool.depth, id));
        rank(id) < rank(other)
    }

    fn claim_name(&mut self, id: ToolId, journal: &mut Journal<V>) {
        let Some(tool) = self.tools.get(&id) else { return };
        let bytes = tool.bytes();
        match self.holder(&tool.name) {
            Some(holder) if self.outranks(holder, id) => return self.shadow(id, journal),
            Some(holder) => self.shadow(holder, journal),
            None => {}
        }
        self.fill_room(journal);
        if self.room.fits(bytes) {
            self.place(id, Status::Mirrored, journal);
        } else {
            self.place(id, Status::Gateway, journal);
            self.open_gateway(journal);
        }
    }

    fn hand_over_names(&mut self, journal: &mut Journal<V>) {
        if self.shadowed == 0 {
            return;
        }
        let mut heirs = self.ids(&|tool| tool.standing == Standing::Shadowed && self.holder(&tool.name).is_none());
        // Level by level, so that no heir takes a name only to lose it to the next.
        while let Some(depth) = heirs.iter().filter_map(|id| self.tools.get(id)).map(|tool| tool.depth).min() {
            for id in core::mem::take(&mut heirs) {
                match self.tools.get(&id) {
                    Some(tool) if tool.depth > depth => heirs.push(id),
                    Some(tool) if self.holder(&tool.name).is_none() => self.claim_name(id, journal),
                    _ => {}
                }
            }
        }
    }

    fn place(&mut self, id: ToolId, status: Status, journal: &mut Journal<V>) {
        let standing = if status == Status::Mirrored { Standing::Mirrored } else { Standing::Gateway };
        journal.record(match self.change(id, standing) {
            Some((Standing::New, document, tool)) => Event::Registered { document, tool, status },
            Some((_, document, tool)) => Event::Moved { document, tool, status },
            None => return,
        });
    }

    fn shadow(&mut self, id: ToolId, journal: &mut Journal<V>) {
        if let Some((_, document, tool)) = self.change(id, Standing::Shadowed) {
            journal.record(dropped(document, tool, Reason::NameTaken, "Another document holds this name.".into()));
        }
    }

    fn drop_tool(&mut self, id: ToolId, reason: Reason, message: String, journal: &mut Journal<V>) {
        if let Some((_, document, tool)) = self.change(id, Standing::Dropped(reason)) {
            report_drop(document, tool, reason, message, journal);
        }
    }

    fn remove(&mut self, id: ToolId, reason: Removal, journal: &mut Journal<V>) {
        if let Some((_, document, tool)) = self.change(id, Standing::New) {
            self.tools.remove(&id);
            journal.record(Event::Removed { document, tool, reason });
        }
    }

    /// The one place where a standing changes, so that names, room and counts always follow it. Gives the old one.
    fn change(&mut self, id: ToolId, standing: Standing) -> Option<(Standing, DocumentId, Rc<str>)> {
        let tool = self.tools.get_mut(&id)?;
        let was_callable = tool.is_callable();
        let old = core::mem::replace(&mut tool.standing, standing);
        match old {
            Standing::Mirrored => {
                self.room.free(tool.bytes());
                self.room_freed = true;
            }
            Standing::Shadowed => self.shadowed -= 1,
            _ => {}
        }
        match standing {
            Standing::Mirrored => self.room.take(tool.bytes()),
            Standing::Shadowed => self.shadowed += 1,
            _ => {}
        }
        if tool.is_callable() {
            self.holders.insert(tool.name.clone(), id);
        } else if was_callable {
            self.holders.remove(&tool.name);
        }
        self.touched.push(id);
        Some((old, tool.document, tool.name.clone()))
    }
}

fn dropped(document: DocumentId, tool: Rc<str>, reason: Reason, message: String) -> Event {
    Event::Dropped { document, tool, reason, message, remedy: reason.remedy().into() }
}

/// Records a drop, and says it on the console: in the frame, `registerTool` resolved as if all were well.
pub(crate) fn report_drop<V>(
    document: DocumentId,
    tool: Rc<str>,
    reason: Reason,
    message: String,
    journal: &mut Journal<V>,
) {
    let subject = if reason == Reason::OverLimit { "further tools".into() } else { format!("the tool \"{tool}\"") };
    journal.warn_once(format!("dropped {subject}. {message} {}", reason.remedy()));
    journal.record(dropped(document, tool, reason, message));
}
