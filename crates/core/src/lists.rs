//! Turns whole tool lists, which is all that a site with no guest sends, into what a guest would have said.

use crate::descriptor::Descriptor;
use crate::wire::GuestMessage;
use crate::{DocumentId, PageValue, RegistrationId, limits};

pub(crate) struct Lists<V> {
    /// The one document that all lists belong to.
    pub document: DocumentId,
    /// The last list, in its order, as JSON texts.
    tools: Vec<(RegistrationId, V)>,
    last_registration: RegistrationId,
}

impl<V: PageValue> Lists<V> {
    pub fn new(document: DocumentId) -> Self {
        Self { document, tools: Vec::new(), last_registration: RegistrationId::default() }
    }

    pub fn changes(&mut self, list: &V) -> Vec<GuestMessage<V>> {
        let mut old: Vec<_> = std::mem::take(&mut self.tools).into_iter().map(Some).collect();
        let mut added = Vec::new();
        let mut next = 0;
        // Twice the limit, so that the catalogue gets to say that it was passed.
        for text in list.items().take(2 * limits::TOOLS).filter_map(|tool| Descriptor::pick(&tool).to_text()) {
            // Lists keep their order, so the search starts where the last match ended.
            let is_same = |at: &usize| old[*at].as_ref().is_some_and(|(_, known)| *known == text);
            let found = (next..old.len()).chain(0..next).find(is_same);
            next = found.map_or(next, |at| at + 1);
            self.tools.push(found.and_then(|at| old[at].take()).unwrap_or_else(|| {
                let registration = self.last_registration.advance();
                added.push(GuestMessage::Register { registration, descriptor: text.clone() });
                (registration, text)
            }));
        }
        let withdrawn = old.into_iter().flatten().map(|(registration, _)| GuestMessage::Withdraw { registration });
        withdrawn.chain(added).chain([GuestMessage::Loading { loading: false }]).collect()
    }
}
