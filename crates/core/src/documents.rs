//! The life of a connected document.

use alloc::rc::Rc;
use alloc::string::String;
use alloc::vec::Vec;

use crate::handshake::vouched_url;
use crate::readiness::NAVIGATION_WAIT;
use crate::timeline::{Departure, Event, Refusal, redact_url};
use crate::wire::{Command, GuestMessage};
use crate::{DocumentId, Effect, FailureCode, Millis, PageValue, Proxy, RegistrationId, limits, notes};

/// How long a replaced document's port is still read, since the next page's hello can overtake a result.
const DRAIN_TIME: Millis = 1_000.0;
/// How long a doubted document has to answer a ping.
const PING_TIME: Millis = 1_000.0;

pub(crate) struct Document<V> {
    pub id: DocumentId,
    /// `None` for a site that only sends lists.
    pub frame: Option<V>,
    pub depth: u32,
    /// Its address when it connected.
    pub url: Rc<str>,
    /// The address it last reported.
    pub current_url: String,
    pub loading: bool,
    pub leaving_until: Option<Millis>,
    /// The newest ping that it has answered.
    pub ponged: u32,
    pub last_registration: RegistrationId,
    origin: String,
    has_loaded: bool,
    doubted_until: Option<Millis>,
    draining_until: Option<Millis>,
}

impl<V> Document<V> {
    pub fn is_live(&self) -> bool {
        self.draining_until.is_none()
    }
}

pub(crate) struct Documents<V> {
    pub all: Vec<Document<V>>,
    pub last_id: DocumentId,
    last_ping: u32,
}

impl<V: PageValue> Documents<V> {
    pub fn new() -> Self {
        Self { all: Vec::new(), last_id: DocumentId::default(), last_ping: 0 }
    }

    pub fn get_mut(&mut self, id: DocumentId) -> Option<&mut Document<V>> {
        self.all.iter_mut().find(|document| document.id == id)
    }

    pub fn live(&self) -> impl Iterator<Item = &Document<V>> {
        self.all.iter().filter(|document| document.is_live())
    }

    pub fn live_in(&self, frame: &V) -> Option<&Document<V>> {
        self.live().find(|document| document.frame.as_ref() == Some(frame))
    }

    pub fn ids(&self) -> Vec<DocumentId> {
        self.all.iter().map(|document| document.id).collect()
    }
}

impl<V: PageValue> Proxy<V> {
    pub(crate) fn open_document(&mut self, id: DocumentId, frame: Option<V>, depth: u32, origin: String, url: String) {
        let recorded = if self.config.records_payloads { url.clone() } else { redact_url(&url) };
        self.journal.record(Event::Document { document: id, url: recorded, depth });
        self.documents.all.push(Document {
            id,
            frame,
            depth,
            url: url.as_str().into(),
            current_url: url,
            loading: true,
            leaving_until: None,
            ponged: self.documents.last_ping,
            last_registration: RegistrationId::default(),
            origin,
            has_loaded: false,
            doubted_until: None,
            draining_until: None,
        });
    }

    pub(crate) fn send(&mut self, document: DocumentId, command: Command<V>) {
        self.journal.emit(Effect::Send { document, command });
    }

    pub(crate) fn read_port(&mut self, id: DocumentId, data: &V) {
        for message in GuestMessage::decode(data) {
            let Some(message) = message else { return self.refuse_message(id) };
            self.hear(id, message);
        }
    }

    pub(crate) fn hear(&mut self, id: DocumentId, message: GuestMessage<V>) {
        let Some(document) = self.documents.get_mut(id) else { return };
        // Any word shows that it is still there.
        document.doubted_until = None;
        if let GuestMessage::Loading { url, .. } | GuestMessage::Leaving { url, .. } = &message
            && let Some(url) = url.excerpt(limits::LONG_TEXT).filter(|url| *url != document.current_url)
        {
            document.current_url = vouched_url::<V>(&url, &document.origin);
        }
        match message {
            GuestMessage::Reply { call, reply } => self.replied(id, call, reply),
            GuestMessage::Goodbye => {
                self.depart(id, Departure::Navigated);
                self.close_document(id);
            }
            _ if !document.is_live() => {}
            GuestMessage::Register { registration, .. } if registration <= document.last_registration => {
                self.refuse_message(id)
            }
            GuestMessage::Register { registration, descriptor } => {
                document.last_registration = registration;
                self.catalogue.add(document, registration, descriptor, &self.config, &mut self.journal);
            }
            GuestMessage::Withdraw(registration) => self.catalogue.withdraw(id, registration, &mut self.journal),
            GuestMessage::Asking { call, began } => self.asking(id, call, began),
            GuestMessage::Pong(serial) => document.ponged = serial,
            GuestMessage::Loading { loading, .. } => {
                document.loading = loading;
                if !loading && !core::mem::replace(&mut document.has_loaded, true) {
                    self.journal.record(Event::Loaded { document: id });
                }
            }
            GuestMessage::Leaving { leaving: true, .. } => {
                document.leaving_until = Some(self.journal.after(NAVIGATION_WAIT))
            }
            GuestMessage::Leaving { leaving: false, .. } => {
                document.leaving_until = None;
                self.readiness.stayed();
            }
            GuestMessage::Note(note) => match notes::read(id, &note) {
                Some(event) => self.journal.record(event),
                None => self.refuse_message(id),
            },
        }
    }

    fn refuse_message(&mut self, id: DocumentId) {
        if let Some(origin) = self.documents.get_mut(id).map(|document| document.origin.clone()) {
            self.refuse(origin, Refusal::Malformed);
        }
    }

    /// Asks every live document for a pong, and gives the number that they will answer with.
    pub(crate) fn ping_all(&mut self) -> u32 {
        self.documents.last_ping = self.documents.last_ping.wrapping_add(1);
        for document in self.documents.live() {
            self.journal.emit(Effect::Send { document: document.id, command: Command::Ping(self.documents.last_ping) });
        }
        self.documents.last_ping
    }

    /// A goodbye can be lost, as when a frame's process dies. The document must answer or be dropped.
    pub(crate) fn doubt(&mut self, id: DocumentId) {
        let serial = self.documents.last_ping;
        if let Some(document) =
            self.documents.get_mut(id).filter(|document| document.is_live() && document.doubted_until.is_none())
        {
            document.doubted_until = Some(self.journal.after(PING_TIME));
            self.send(id, Command::Ping(serial));
        }
    }

    /// Takes a live document's tools away. Its running calls stay until it is closed.
    pub(crate) fn depart(&mut self, id: DocumentId, reason: Departure) {
        let Some(document) = self.documents.get_mut(id).filter(|document| document.is_live()) else { return };
        let is_replaced = reason == Departure::Replaced;
        document.draining_until = Some(if is_replaced { self.journal.after(DRAIN_TIME) } else { self.journal.now });
        if let Some(frame) = document.frame.clone().filter(|_| !is_replaced && reason != Departure::Detached) {
            self.readiness.expect_successor(frame, document.depth, &mut self.journal);
        }
        self.catalogue.remove_document(id, &mut self.journal);
        self.journal.record(Event::Left { document: id, reason });
        self.interrupt_where(&|call| call.document == Some(id) && !call.has_started(), FailureCode::Navigated);
    }

    pub(crate) fn close_document(&mut self, id: DocumentId) {
        self.interrupt_where(&|call| call.document == Some(id), FailureCode::Navigated);
        self.documents.all.retain(|document| document.id != id);
        self.journal.emit(Effect::Close(id));
    }

    /// Ends the link from this side.
    pub(crate) fn release(&mut self, id: DocumentId, reason: Departure) {
        self.depart(id, reason);
        self.send(id, Command::Release { reconnect: reason == Departure::Unresponsive });
        self.close_document(id);
    }

    pub(crate) fn expire_documents(&mut self) {
        for id in self.documents.ids() {
            let Some(document) = self.documents.get_mut(id) else { continue };
            self.journal.expire(&mut document.leaving_until);
            match document.draining_until {
                Some(time) if self.journal.is_due(time) => self.release(id, Departure::Replaced),
                None if self.journal.expire(&mut document.doubted_until) => self.release(id, Departure::Unresponsive),
                _ => {}
            }
        }
    }
}
