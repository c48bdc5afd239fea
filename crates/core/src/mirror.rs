//! Keeps the top page's registrations equal to the catalogue's decisions, by delta.

use alloc::format;
use alloc::vec::Vec;

use litemap::LiteMap;

use crate::catalogue::{Standing, report_drop};
use crate::ids::ToolId;
use crate::{DocumentId, Effect, PageValue, Proxy, Reason, SlotId, limits};

#[derive(Default)]
pub(crate) struct Mirror {
    published: LiteMap<ToolId, SlotId>,
    /// The slots of the catalogue's own tools, in its order.
    own: Vec<SlotId>,
    /// Registrations that the top page has neither accepted nor refused yet.
    unanswered: Vec<SlotId>,
    last_slot: SlotId,
}

impl Mirror {
    pub fn is_up_to_date(&self) -> bool {
        self.unanswered.is_empty()
    }

    pub fn answered(&mut self, slot: SlotId) {
        if let Some(index) = self.unanswered.iter().position(|&waiting| waiting == slot) {
            self.unanswered.remove(index);
        }
    }

    fn new_slot(&mut self) -> SlotId {
        self.unanswered.push(self.last_slot.advance());
        self.last_slot
    }
}

impl<V: PageValue> Proxy<V> {
    /// Ends a batch. Returns whether the tool list changed.
    pub(crate) fn update_top_page(&mut self) -> bool {
        self.catalogue.fill_room(&mut self.journal);
        let alters_list = self.mirror.own.len() < self.catalogue.own.len()
            || self.catalogue.touched.iter().any(|&id| self.is_mirrored(id) != self.mirror.published.contains_key(&id));
        if alters_list && self.catalogue.room.spend_change() {
            self.catalogue.open_gateway(&mut self.journal);
        }
        let touched = core::mem::take(&mut self.catalogue.touched);
        // Withdrawals go first: they free names, and the top page is never past its budget.
        for &id in &touched {
            if !self.is_mirrored(id) {
                self.unpublish(id);
            }
        }
        self.publish_missing(&touched);
        !touched.is_empty()
    }

    /// Registers everything again, for a context that has seen none of it.
    pub(crate) fn republish(&mut self) {
        let tools = self.withdraw_all();
        self.publish_missing(&tools);
    }

    /// Empties the top page, and gives the site's tools that were there.
    pub(crate) fn withdraw_all(&mut self) -> Vec<ToolId> {
        while let Some(slot) = self.mirror.own.pop() {
            self.withdraw(slot);
        }
        let tools = self.catalogue.ids(&|tool| tool.standing == Standing::Mirrored);
        for &id in &tools {
            self.unpublish(id);
        }
        tools
    }

    pub(crate) fn publish_failed(&mut self, slot: SlotId, error: &V) {
        self.mirror.answered(slot);
        let said = error.get_text("message", limits::EXCERPT).unwrap_or_else(|| "no reason given".into());
        // The name and description were checked, which leaves a duplicate as the only cause of this error.
        let (reason, message) = if error.get_text("name", 32).as_deref() == Some("InvalidStateError") {
            (Reason::NameTaken, "The top page holds this name.".into())
        } else {
            (Reason::HostRefused, format!("The top page refused it ({said})."))
        };
        // A slot that is no longer known was withdrawn while pending, which is what made it fail.
        if let Some((&id, _)) = self.mirror.published.iter().find(|(_, held)| **held == slot) {
            self.unpublish(id);
            self.catalogue.refuse(id, reason, message, &mut self.journal);
        } else if let Some((_, tool)) = self.mirror.own.iter().zip(&self.catalogue.own).find(|(held, _)| **held == slot)
        {
            report_drop(DocumentId(0), tool.name().into(), reason, message, &mut self.journal);
        }
    }

    fn is_mirrored(&self, id: ToolId) -> bool {
        self.catalogue.tools.get(&id).is_some_and(|tool| tool.standing == Standing::Mirrored)
    }

    fn unpublish(&mut self, id: ToolId) {
        if let Some(slot) = self.mirror.published.remove(&id) {
            self.withdraw(slot);
        }
    }

    fn withdraw(&mut self, slot: SlotId) {
        self.mirror.answered(slot);
        self.journal.emit(Effect::Withdraw(slot));
    }

    fn publish_missing(&mut self, tools: &[ToolId]) {
        let names = &self.config.names;
        while let Some(tool) = self.catalogue.own.get(self.mirror.own.len()) {
            let slot = self.mirror.new_slot();
            self.mirror.own.push(slot);
            let descriptor = tool.descriptor().for_agents(tool.name(), names, true);
            self.journal.emit(Effect::Publish { slot, name: tool.name().into(), descriptor });
        }
        for id in tools {
            if let Some(tool) = self.catalogue.tools.get(id).filter(|tool| tool.standing == Standing::Mirrored)
                && let Some(descriptor) = tool.descriptor.as_ref().filter(|_| !self.mirror.published.contains_key(id))
            {
                let slot = self.mirror.new_slot();
                self.mirror.published.insert(*id, slot);
                let descriptor = descriptor.for_agents(&tool.name, names, self.config.trusted);
                self.journal.emit(Effect::Publish { slot, name: tool.name.clone(), descriptor });
            }
        }
    }
}
