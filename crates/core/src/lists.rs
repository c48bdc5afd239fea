//! Turns whole tool lists, which is all that a stock Playground sends, into deltas.

use alloc::string::String;
use alloc::vec::Vec;

use crate::descriptor::MEMBERS;
use crate::wire::GuestMessage;
use crate::{DocumentId, PageValue, Proxy, RegistrationId, limits};

/// The last list, in its order, as registration ids and JSON texts.
pub(crate) struct Listed<V> {
    document: DocumentId,
    tools: Vec<(RegistrationId, V)>,
    last_registration: RegistrationId,
}

impl<V: PageValue> Proxy<V> {
    pub(crate) fn read_list(&mut self, list: &V) {
        let mut listed = self.listed.take().unwrap_or_else(|| {
            let document = self.documents.last_id.advance();
            self.open_document(document, None, 0, String::new(), String::new());
            Listed { document, tools: Vec::new(), last_registration: RegistrationId::default() }
        });
        self.readiness.stayed();
        let document = listed.document;
        let mut old: Vec<_> = core::mem::take(&mut listed.tools).into_iter().map(Some).collect();
        let mut added = Vec::new();
        let mut next = 0;
        // Twice the limit, so that the catalogue gets to say that it was passed.
        for text in list.items().take(2 * limits::TOOLS).filter_map(|tool| tool.pick(&MEMBERS).stringify()) {
            // Lists keep their order, so the search starts where the last match ended.
            let is_same = |at: &usize| old[*at].as_ref().is_some_and(|(_, known)| *known == text);
            let found = (next..old.len()).chain(0..next).find(is_same);
            next = found.map_or(next, |at| at + 1);
            listed.tools.push(found.and_then(|at| old[at].take()).unwrap_or_else(|| {
                let registration = listed.last_registration.advance();
                added.push(GuestMessage::Register { registration, descriptor: text.clone() });
                (registration, text)
            }));
        }
        self.listed = Some(listed);
        for (registration, _) in old.into_iter().flatten() {
            self.hear(document, GuestMessage::Withdraw(registration));
        }
        for message in added {
            self.hear(document, message);
        }
        self.hear(document, GuestMessage::Loading { loading: false, url: V::of(&false) });
    }
}
