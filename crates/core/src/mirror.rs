//! Keeps the top page's registrations equal to the catalogue's decisions, by delta.

use std::rc::Rc;

use litemap::LiteMap;

use crate::catalogue::{Catalogue, OwnStanding, Tool};
use crate::descriptor::Descriptor;
use crate::ids::ToolId;
use crate::journal::Journal;
use crate::names::NamePolicy;
use crate::top_names::Lookout;
use crate::{Config, Effect, PageValue, Rejection, SlotId};

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Listing {
    /// By its place among the catalogue's own tools.
    Own(usize),
    Site(ToolId),
}

pub(crate) struct Mirror {
    pub lookout: Lookout,
    published: LiteMap<Listing, SlotId>,
    /// Registrations that the top page has neither accepted nor refused yet, oldest first.
    unanswered: Vec<SlotId>,
    last_slot: SlotId,
    names: NamePolicy,
    trusts_site: bool,
}

impl Mirror {
    pub fn new<V>(config: &Config, journal: &mut Journal<V>) -> Self {
        Self {
            lookout: Lookout::new(journal),
            published: LiteMap::new(),
            unanswered: Vec::new(),
            last_slot: SlotId::default(),
            names: config.names.clone(),
            trusts_site: config.trusted,
        }
    }

    pub fn is_up_to_date(&self) -> bool {
        self.unanswered.is_empty() && !self.lookout.is_reading()
    }

    /// Ends a batch. Returns whether the tool list changed.
    pub fn update<V: PageValue>(&mut self, catalogue: &mut Catalogue<V>, journal: &mut Journal<V>) -> bool {
        catalogue.fill_room(journal);
        if !self.out_of_step(catalogue).is_empty() {
            catalogue.spend_change(journal);
            self.alter(&self.out_of_step(catalogue), catalogue, journal);
        }
        !catalogue.take_touched().is_empty()
    }

    /// Registers everything again, for a context that has seen none of it.
    pub fn republish<V: PageValue>(&mut self, catalogue: &Catalogue<V>, journal: &mut Journal<V>) {
        let listings: Vec<Listing> = self.published.keys().copied().collect();
        self.withdraw_all(journal);
        self.lookout.read(journal);
        self.alter(&listings, catalogue, journal);
    }

    pub fn withdraw_all<V>(&mut self, journal: &mut Journal<V>) {
        self.unanswered.clear();
        for slot in self.published.values() {
            journal.emit(Effect::Withdraw(*slot));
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
        // A slot that is no longer known was withdrawn while pending, which is what made it fail.
        let Some((&listing, _)) = self.published.iter().find(|(_, held)| **held == slot) else { return };
        self.unpublish(listing, journal);
        self.lookout.read_later(journal);
        match listing {
            Listing::Own(index) => catalogue.refuse_own(index, rejection, journal),
            Listing::Site(id) => catalogue.refuse(id, rejection, journal),
        }
    }

    /// What is on the top page and should not be, or the reverse. It may have repeats.
    fn out_of_step<V: PageValue>(&self, catalogue: &Catalogue<V>) -> Vec<Listing> {
        let own = (0..catalogue.own().len()).map(Listing::Own);
        let listings = own.chain(catalogue.touched().iter().copied().map(Listing::Site));
        listings.filter(|listing| is_wanted(*listing, catalogue) != self.published.contains_key(listing)).collect()
    }

    fn alter<V: PageValue>(&mut self, listings: &[Listing], catalogue: &Catalogue<V>, journal: &mut Journal<V>) {
        // Withdrawals go first: they free names, and the top page is never past its budget.
        for &listing in listings.iter().filter(|listing| !is_wanted(**listing, catalogue)) {
            self.unpublish(listing, journal);
        }
        for &listing in listings.iter().filter(|listing| is_wanted(**listing, catalogue)) {
            self.publish(listing, catalogue, journal);
        }
        self.lookout.read_later(journal);
    }

    fn unpublish<V>(&mut self, listing: Listing, journal: &mut Journal<V>) {
        if let Some(slot) = self.published.remove(&listing) {
            self.answered(slot);
            journal.emit(Effect::Withdraw(slot));
        }
    }

    fn publish<V: PageValue>(&mut self, listing: Listing, catalogue: &Catalogue<V>, journal: &mut Journal<V>) {
        if self.published.contains_key(&listing) {
            return;
        }
        let Some((name, descriptor)) = describe(listing, catalogue) else { return };
        let slot = self.last_slot.advance();
        self.published.insert(listing, slot);
        self.unanswered.push(slot);
        let descriptor = V::of(&descriptor.for_agents(&name, &self.names, self.trusts_site));
        journal.emit(Effect::Publish { slot, name, descriptor });
    }
}

fn is_wanted<V: PageValue>(listing: Listing, catalogue: &Catalogue<V>) -> bool {
    match listing {
        Listing::Own(index) => catalogue.own().get(index).is_some_and(|entry| entry.standing == OwnStanding::Offered),
        Listing::Site(id) => catalogue.get(id).is_some_and(Tool::is_mirrored),
    }
}

fn describe<V: PageValue>(listing: Listing, catalogue: &Catalogue<V>) -> Option<(Rc<str>, Descriptor<V>)> {
    match listing {
        Listing::Own(index) => catalogue.own().get(index).map(|entry| (entry.name.into(), entry.descriptor.open())),
        Listing::Site(id) => catalogue.get(id).map(|tool| (tool.name.clone(), tool.describe())),
    }
}
