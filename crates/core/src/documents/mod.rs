//! The connected documents: which are live, which are loading, and which should come.

mod arrivals;
mod document;
mod site_frame;

use arrivals::{Arrivals, NAVIGATION_WAIT};
use document::Life;
pub(crate) use document::{Document, Home};
use site_frame::SiteFrame;

use crate::journal::Journal;
use crate::timeline::{Departure, Event, strip_url};
use crate::timers::Timer;
use crate::wire::Command;
use crate::{Config, DocumentId, Effect, Leaf, Millis, PageValue, RegistrationId, limits};

/// How long a replaced document's port is still read, since the next page's hello can overtake a result.
const DRAIN_TIME: Millis = 1_000.0;
/// How long a doubted document has to answer a ping. From outside, a busy page looks like one that has crashed.
const PING_TIME: Millis = 1_750.0;
/// The same while it loads, when long tasks are ordinary.
const LOADING_PING_TIME: Millis = 10_000.0;
/// A timer this late shows that the top page was blocked too, so the answer may be waiting behind it.
const BLOCKED_TIME: Millis = 100.0;
/// A call to a document that has said nothing for this long also asks whether it is still there.
const IDLE_TIME: Millis = 100.0;

pub(crate) struct Documents<V> {
    pub arrivals: Arrivals<V>,
    all: Vec<Document<V>>,
    site_frame: SiteFrame<V>,
    last_id: DocumentId,
    last_ping: u32,
    /// Where a call last sent the site.
    last_asked: Option<String>,
    /// Whether no document has shown since where the site is.
    is_unanswered: bool,
    records_whole_urls: bool,
}

impl<V: PageValue> Documents<V> {
    pub fn new(config: &Config) -> Self {
        Self {
            arrivals: Arrivals::new(),
            all: Vec::new(),
            site_frame: SiteFrame::new(config.site.clone()),
            last_id: DocumentId::default(),
            last_ping: 0,
            last_asked: None,
            is_unanswered: false,
            records_whole_urls: config.records_payloads,
        }
    }

    pub fn get(&self, id: DocumentId) -> Option<&Document<V>> {
        self.all.iter().find(|document| document.id == id)
    }

    pub fn live_in(&self, frame: &V) -> Option<&Document<V>> {
        self.live().find(|document| document.is_in(frame))
    }

    /// The document that a new one in this frame replaces.
    pub fn last_in(&self, frame: &V) -> Option<DocumentId> {
        self.all
            .iter()
            .find(|document| document.life != Life::Draining && document.is_in(frame))
            .map(|document| document.id)
    }

    /// Of the live documents that connected after `id`.
    pub fn outermost_after(&self, id: DocumentId) -> Option<&Document<V>> {
        self.live().filter(|document| document.id > id).min_by_key(|document| document.depth())
    }

    /// A document whose frame has been removed. Its goodbye may come after the next hello, or never.
    pub fn abandoned(&self) -> Option<DocumentId> {
        let is_closed = |home: &Home<V>| home.frame.get_bool("closed") == Some(true);
        let is_abandoned =
            |document: &&Document<V>| document.life != Life::Draining && document.home.as_ref().is_some_and(is_closed);
        self.all.iter().find(is_abandoned).map(|document| document.id)
    }

    pub fn innermost(&self) -> Option<DocumentId> {
        self.all.iter().max_by_key(|document| document.depth()).map(|document| document.id)
    }

    pub fn site_frame(&self) -> Option<&V> {
        self.site_frame.frame()
    }

    pub fn in_site_frame(&self) -> Option<&Document<V>> {
        self.live_in(self.site_frame()?)
    }

    pub fn last_asked(&self) -> Option<&String> {
        self.last_asked.as_ref()
    }

    /// The address that a call sent the site to, if nothing has answered from there or since.
    pub fn dead_end(&self) -> Option<&str> {
        let is_empty = self.last_in(self.site_frame()?).is_none() && !self.is_loading();
        self.last_asked.as_deref().filter(|_| is_empty && self.is_unanswered)
    }

    /// Documents that connect later have higher numbers.
    pub fn last_id(&self) -> DocumentId {
        self.last_id
    }

    /// Whether more tools are on their way.
    pub fn is_loading(&self) -> bool {
        self.arrivals.are_expected() || self.live().any(|document| document.is_loading || document.is_leaving)
    }

    pub fn is_full(&self) -> bool {
        self.all.len() >= limits::DOCUMENTS
    }

    /// A document that can be closed to make room.
    pub fn dispensable(&self) -> Option<DocumentId> {
        self.all.iter().find(|document| !document.is_live()).map(|document| document.id)
    }

    pub fn next_id(&mut self) -> DocumentId {
        self.last_id.advance()
    }

    pub fn open(
        &mut self,
        id: DocumentId,
        home: Option<Home<V>>,
        claimed_url: &str,
        status: Option<u32>,
        journal: &mut Journal<V>,
    ) {
        let url = home.as_ref().map(|home| home.vouch_for(claimed_url)).unwrap_or_default();
        if let Some(home) = &home {
            self.site_frame.hear(home, &url, self.in_site_frame().is_none());
        }
        self.all.push(Document::new(id, home, url, status, self.last_ping, journal.now()));
        self.is_unanswered = false;
        self.record_admission(id, journal);
    }

    /// The embedder sends the iframe somewhere.
    pub fn frame_navigating(&mut self, journal: &mut Journal<V>) {
        self.is_unanswered = false;
        self.arrivals.frame_began_navigating(journal);
    }

    pub fn frame_loaded(&mut self, leaf: Option<Leaf<V>>, journal: &mut Journal<V>) {
        if let Some(Leaf { frame, url }) = leaf {
            self.site_frame.guess(frame, &url);
        }
        let has_documents = self.live().next().is_some();
        self.arrivals.frame_loaded(has_documents, journal);
        for document in self.live() {
            self.ping(document, PING_TIME, journal);
        }
    }

    /// Sends the site's frame to another address.
    pub fn navigate(&mut self, url: String, journal: &mut Journal<V>) {
        let Some(frame) = self.site_frame().cloned() else { return };
        match self.live_in(&frame) {
            Some(document) => self.set_leaving(document.id, true, journal),
            None => self.arrivals.expect_navigated(frame.clone(), journal),
        }
        (self.last_asked, self.is_unanswered) = (Some(url.clone()), true);
        journal.emit(Effect::Navigate { frame, url });
    }

    /// False if the number does not rise, as no guest's would.
    pub fn count_registration(&mut self, id: DocumentId, registration: RegistrationId) -> bool {
        let document = self.get_mut(id).filter(|document| registration > document.last_registration);
        document.map(|document| document.last_registration = registration).is_some()
    }

    /// Returns whether the address is another than before.
    pub fn set_url(&mut self, id: DocumentId, claimed_url: &str) -> bool {
        let Some(Document { home: Some(home), url, .. }) = self.get_mut(id) else { return false };
        std::mem::replace(url, home.vouch_for(claimed_url)) != *url
    }

    pub fn set_loading(&mut self, id: DocumentId, is_loading: bool, journal: &mut Journal<V>) {
        let Some(document) = self.get_mut(id) else { return };
        document.is_loading = is_loading;
        if !is_loading && !std::mem::replace(&mut document.has_loaded, true) {
            journal.record(Event::Loaded { document: id });
        }
    }

    pub fn set_leaving(&mut self, id: DocumentId, is_leaving: bool, journal: &mut Journal<V>) {
        let Some(document) = self.get_mut(id) else { return };
        document.is_leaving = is_leaving;
        if is_leaving {
            journal.start_timer(Timer::Leaving(id), NAVIGATION_WAIT);
        } else {
            journal.timers.stop(Timer::Leaving(id));
        }
    }

    /// Asks every live document for a pong, and gives the number that they will answer with.
    pub fn ping_all(&mut self, journal: &mut Journal<V>) -> u32 {
        self.last_ping = self.last_ping.wrapping_add(1);
        for document in self.live() {
            self.doubt(document.id, journal);
        }
        self.last_ping
    }

    pub fn ponged(&mut self, id: DocumentId, serial: u32) {
        if let Some(document) = self.get_mut(id) {
            document.ponged = serial;
        }
    }

    pub fn have_all_ponged(&self, serial: u32) -> bool {
        self.live().all(|document| document.ponged >= serial)
    }

    /// A goodbye can be lost, as when a frame's process dies. The document must answer or lose its tools.
    pub fn doubt(&self, id: DocumentId, journal: &mut Journal<V>) {
        if let Some(document) = self.get(id).filter(|document| document.is_live()) {
            self.ping(document, if document.has_loaded { PING_TIME } else { LOADING_PING_TIME }, journal);
        }
    }

    pub fn is_idle(&self, id: DocumentId, now: Millis) -> bool {
        self.get(id).is_some_and(|document| now - document.last_heard > IDLE_TIME)
    }

    /// A doubted document's time is up, `late` ago. Returns whether it now counts as silent.
    pub fn fall_silent(&mut self, id: DocumentId, late: Millis, journal: &mut Journal<V>) -> bool {
        let Some(document) = self.get_mut(id).filter(|document| document.is_live()) else { return false };
        if late > BLOCKED_TIME && !std::mem::replace(&mut document.has_had_grace, true) {
            journal.start_timer(Timer::Pong(id), BLOCKED_TIME);
            return false;
        }
        document.life = Life::Silent;
        true
    }

    /// Any word shows that a document is still there. Returns whether it had been silent.
    pub fn heard_from(&mut self, id: DocumentId, journal: &mut Journal<V>) -> bool {
        journal.timers.stop(Timer::Pong(id));
        let Some(document) = self.get_mut(id) else { return false };
        (document.last_heard, document.has_had_grace) = (journal.now(), false);
        let was_silent = document.life == Life::Silent;
        if was_silent {
            document.life = Life::Live;
            self.record_admission(id, journal);
        }
        was_silent
    }

    /// Returns whether the document was live until now.
    pub fn depart(&mut self, id: DocumentId, reason: Departure, journal: &mut Journal<V>) -> bool {
        let Some(document) = self.all.iter_mut().find(|document| document.id == id) else { return false };
        let was_live = std::mem::replace(&mut document.life, Life::Draining) == Life::Live;
        journal.timers.stop(Timer::Pong(id));
        journal.timers.stop(Timer::Leaving(id));
        match (reason, &document.home) {
            (Departure::Replaced, _) => journal.start_timer(Timer::Drain(id), DRAIN_TIME),
            (Departure::Navigated, Some(home)) if was_live => {
                self.arrivals.expect_successor(home.frame.clone(), home.depth, journal);
            }
            _ => {}
        }
        was_live
    }

    /// A document's navigation came to nothing, or stayed within it.
    pub fn stay(&mut self, id: DocumentId, journal: &mut Journal<V>) {
        self.set_leaving(id, false, journal);
        self.is_unanswered = false;
    }

    pub fn close(&mut self, id: DocumentId, journal: &mut Journal<V>) {
        self.all.retain(|document| document.id != id);
        journal.timers.stop(Timer::Drain(id));
        journal.emit(Effect::Close(id));
    }

    fn ping(&self, document: &Document<V>, patience: Millis, journal: &mut Journal<V>) {
        journal.end_timer_within(Timer::Pong(document.id), patience);
        journal.send(document.id, Command::Ping { serial: self.last_ping });
    }

    fn record_admission(&self, id: DocumentId, journal: &mut Journal<V>) {
        let Some(document) = self.get(id) else { return };
        let url = if self.records_whole_urls { document.url.to_string() } else { strip_url(&document.url) };
        journal.record(Event::Document { document: id, url, depth: document.depth() });
        if document.has_loaded {
            journal.record(Event::Loaded { document: id });
        }
    }

    fn live(&self) -> impl Iterator<Item = &Document<V>> {
        self.all.iter().filter(|document| document.is_live())
    }

    fn get_mut(&mut self, id: DocumentId) -> Option<&mut Document<V>> {
        self.all.iter_mut().find(|document| document.id == id)
    }
}
