//! Keeps the top page's registrations equal to the catalogue's decisions, by delta.

use std::rc::Rc;

use litemap::LiteMap;

use crate::catalogue::{Catalogue, Tool, dropped, warn_of_drop};
use crate::descriptor::Descriptor;
use crate::ids::ToolId;
use crate::journal::Journal;
use crate::names::NamePolicy;
use crate::{Config, DocumentId, Effect, PageValue, Reason, Rejection, SlotId};

pub(crate) struct Mirror {
    published: LiteMap<ToolId, SlotId>,
    /// The slots of the catalogue's own tools, in its order.
    own: Vec<SlotId>,
    /// Registrations that the top page has neither accepted nor refused yet.
    unanswered: Vec<SlotId>,
    last_slot: SlotId,
    names: NamePolicy,
    trusts_site: bool,
}

impl Mirror {
    pub fn new(config: &Config) -> Self {
        Self {
            published: LiteMap::new(),
            own: Vec::new(),
            unanswered: Vec::new(),
            last_slot: SlotId::default(),
            names: config.names.clone(),
            trusts_site: config.trusted,
        }
    }

    pub fn is_up_to_date(&self) -> bool {
        self.unanswered.is_empty()
    }

    /// Ends a batch. Returns whether the tool list changed.
    pub fn update<V: PageValue>(&mut self, catalogue: &mut Catalogue<V>, journal: &mut Journal<V>) -> bool {
        let is_mirrored = |catalogue: &Catalogue<V>, id| catalogue.get(id).is_some_and(Tool::is_mirrored);
        catalogue.fill_room(journal);
        let alters_list = self.own.len() < catalogue.own().len()
            || catalogue.touched().iter().any(|&id| is_mirrored(catalogue, id) != self.published.contains_key(&id));
        if alters_list {
            catalogue.spend_change(journal);
        }
        let touched = catalogue.take_touched();
        // Withdrawals go first: they free names, and the top page is never past its budget.
        for &id in touched.iter().filter(|&&id| !is_mirrored(catalogue, id)) {
            self.unpublish(id, journal);
        }
        self.publish_missing(&touched, catalogue, journal);
        !touched.is_empty()
    }

    /// Registers everything again, for a context that has seen none of it.
    pub fn republish<V: PageValue>(&mut self, catalogue: &Catalogue<V>, journal: &mut Journal<V>) {
        let tools: Vec<ToolId> = self.published.keys().copied().collect();
        self.withdraw_all(journal);
        self.publish_missing(&tools, catalogue, journal);
    }

    pub fn withdraw_all<V>(&mut self, journal: &mut Journal<V>) {
        self.unanswered.clear();
        for slot in self.own.drain(..).chain(self.published.values().copied()) {
            journal.emit(Effect::Withdraw(slot));
        }
        self.published.clear();
    }

    pub fn answered(&mut self, slot: SlotId) {
        if let Ok(index) = self.unanswered.binary_search(&slot) {
            self.unanswered.remove(index);
        }
    }

    pub fn rejected<V: PageValue>(
        &mut self,
        slot: SlotId,
        rejection: Rejection,
        catalogue: &mut Catalogue<V>,
        journal: &mut Journal<V>,
    ) {
        self.answered(slot);
        let fault = match rejection {
            Rejection::NameTaken => (Reason::NameTaken, "The top page holds this name.".into()),
            Rejection::Other(said) => (
                Reason::HostRefused,
                format!("The top page refused it ({}).", said.as_deref().unwrap_or("no reason given")),
            ),
        };
        // A slot that is no longer known was withdrawn while pending, which is what made it fail.
        if let Some((&id, _)) = self.published.iter().find(|(_, held)| **held == slot) {
            self.unpublish(id, journal);
            catalogue.refuse(id, fault, journal);
        } else if let Some((_, entry)) = self.own.iter().zip(catalogue.own()).find(|(held, _)| **held == slot) {
            warn_of_drop(entry.name, &fault, journal);
            journal.record(dropped(DocumentId::PROXY, entry.name.into(), fault));
        }
    }

    fn unpublish<V>(&mut self, id: ToolId, journal: &mut Journal<V>) {
        if let Some(slot) = self.published.remove(&id) {
            self.answered(slot);
            journal.emit(Effect::Withdraw(slot));
        }
    }

    fn publish_missing<V: PageValue>(&mut self, tools: &[ToolId], catalogue: &Catalogue<V>, journal: &mut Journal<V>) {
        for entry in catalogue.own().iter().skip(self.own.len()) {
            let slot = self.publish(entry.name.into(), entry.descriptor.open(), journal);
            self.own.push(slot);
        }
        for &id in tools {
            if let Some(tool) = catalogue.get(id).filter(|tool| tool.is_mirrored() && !self.published.contains_key(&id))
            {
                let slot = self.publish(tool.name.clone(), tool.describe(), journal);
                self.published.insert(id, slot);
            }
        }
    }

    fn publish<V: PageValue>(&mut self, name: Rc<str>, descriptor: Descriptor<V>, journal: &mut Journal<V>) -> SlotId {
        let slot = self.last_slot.advance();
        self.unanswered.push(slot);
        let descriptor = V::of(&descriptor.for_agents(&name, &self.names, self.trusts_site));
        journal.emit(Effect::Publish { slot, name, descriptor });
        slot
    }
}
