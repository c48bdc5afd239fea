//! The state machine: it hands each input to the part that it concerns, and ends with one batch of effects.

use crate::calls::{Calls, Interruption};
use crate::catalogue::{Catalogue, ListedTool, Offer};
use crate::documents::{Documents, Home};
use crate::elsewhere::Memory;
use crate::handshake::{Gate, Visit};
use crate::journal::Journal;
use crate::lists::Lists;
use crate::mirror::Mirror;
use crate::scene::Scene;
use crate::timeline::{Departure, Event, Refusal, Timeline};
use crate::timers::Timer;
use crate::waits::Waits;
use crate::wire::{Command, GuestMessage};
use crate::{Config, DocumentId, Effect, Input, Millis, PageValue, Site, Usage, WindowMessage, notes, own_tools};

/// One proxy for one iframe.
pub struct Proxy<V> {
    config: Config,
    journal: Journal<V>,
    gate: Gate,
    documents: Documents<V>,
    lists: Option<Lists<V>>,
    catalogue: Catalogue<V>,
    memory: Memory<V>,
    mirror: Mirror,
    calls: Calls<V>,
    waits: Waits,
    /// What the site said before the top page's own names were known.
    early_inputs: Vec<Input<V>>,
    is_detached: bool,
    revision: u32,
}

impl<V: PageValue> Proxy<V> {
    /// Starts a proxy, which has effects at once. `token` tells it from other proxies of the page and is no secret.
    pub fn new(config: Config, token: u32, now: Millis) -> Self {
        let mut journal = Journal::new(now);
        let (own, gateway) = own_tools::entries(&config);
        let mut proxy = Self {
            gate: Gate::open(config.origins.clone(), token, &mut journal),
            documents: Documents::new(&config),
            lists: None,
            catalogue: Catalogue::new(&config, own, gateway),
            memory: Memory::new(),
            mirror: Mirror::new(&config, &mut journal),
            calls: Calls::new(&config),
            waits: Waits::new(config.timeout),
            early_inputs: Vec::new(),
            is_detached: false,
            revision: 0,
            journal,
            config,
        };
        proxy.mirror.update(&mut proxy.catalogue, &mut proxy.journal);
        proxy.journal.end_batch();
        proxy
    }

    /// Takes in one input. Its effects then wait in [`next_effect`](Self::next_effect).
    pub fn handle(&mut self, now: Millis, input: Input<V>) {
        self.journal.begin_batch(now);
        let was_attached = !self.is_detached;
        // A call changes nothing that other calls wait for, and there can be thousands of both.
        let is_call = matches!(input, Input::Call(_) | Input::Cancel(_));
        self.dispatch(input);
        if !self.is_detached {
            self.catch_up(is_call);
        }
        self.journal.end_batch();
        if was_attached && self.is_detached {
            self.journal.emit(Effect::Finish);
        }
    }

    /// The oldest effect that has not been carried out.
    pub fn next_effect(&mut self) -> Option<Effect<V>> {
        self.journal.next_effect()
    }

    /// Every offered tool as plain data, in order of registration.
    pub fn tools(&self) -> V {
        let scene = self.scene();
        V::of(&self.catalogue.tools().map(|(_, tool)| scene.listed(tool)).collect::<Vec<ListedTool<V>>>())
    }

    /// A number that changes whenever [`tools`](Self::tools) does.
    pub fn revision(&self) -> u32 {
        self.revision
    }

    /// How much of the budget is in use.
    pub fn usage(&self) -> Usage {
        self.catalogue.usage()
    }

    /// The site that the `builtins` option names.
    pub fn site(&self) -> Option<&Site> {
        self.config.site.as_ref()
    }

    /// What has happened.
    pub fn timeline(&self) -> &Timeline {
        self.journal.timeline()
    }

    fn dispatch(&mut self, input: Input<V>) {
        let journal = &mut self.journal;
        match input {
            Input::Call(request) => self.work_on_calls(|calls, scene, journal| calls.receive(request, scene, journal)),
            Input::Wait(id) if self.is_detached => journal.emit(Effect::Settled(id)),
            _ if self.is_detached => {}
            Input::Port { .. } | Input::List(_) if self.mirror.lookout.knows_nothing() => self.early_inputs.push(input),
            Input::FrameNavigating => self.documents.frame_navigating(journal),
            Input::FrameLoaded(leaf) => self.documents.frame_loaded(leaf, journal),
            Input::Window(message) => self.greet(message),
            Input::Port { document, data } => self.read_port(document, &data),
            Input::Guest { document, message } => self.hear(document, message),
            Input::List(list) => self.read_list(&list),
            Input::Map(tools) => self.memory = Memory::from_hearsay(&tools, &self.config),
            Input::Cancel(call) => self.calls.cancel(call, journal),
            Input::Consent { call, verdict } => {
                self.work_on_calls(|calls, scene, journal| calls.consented(call, verdict, scene, journal));
            }
            Input::Published(slot) => self.mirror.answered(slot),
            Input::PublishFailed { slot, rejection } => {
                self.mirror.rejected(slot, rejection, &mut self.catalogue, journal)
            }
            Input::ContextAppeared(context) => {
                self.catalogue.meet_context(context);
                self.mirror.republish(&self.catalogue, journal);
            }
            Input::TopPageChanged => self.mirror.lookout.top_page_changed(journal),
            Input::TopPageLeaving(is_leaving) => self.mirror.lookout.top_page_leaving(is_leaving, journal),
            Input::TopPageRead(names) => {
                self.catalogue.learn(names, journal);
                self.end_reading();
            }
            Input::Wait(id) => {
                self.mirror.lookout.read(journal);
                self.waits.begin(id, self.documents.ping_all(journal), journal);
            }
            Input::Wake => {
                for (timer, late) in journal.timers.take_due(journal.now()) {
                    self.expire(timer, late);
                }
            }
            Input::Detach => self.detach(),
        }
    }

    /// Brings the top page, and all who wait, up to date with what the input did.
    fn catch_up(&mut self, is_call: bool) {
        // Before the withdrawals, so that an agent told of them already waits for what follows.
        if self.documents.is_loading() {
            self.waits.hold_top_page(&mut self.journal);
        }
        if self.mirror.update(&mut self.catalogue, &mut self.journal) {
            self.announce_change();
        }
        let is_quiet = self.is_quiet();
        if !is_call || is_quiet {
            self.work_on_calls(|calls, scene, journal| calls.resume_parked(is_quiet, scene, journal));
        }
        if self.is_quiet() {
            self.waits.site_is_quiet(&self.documents, &mut self.journal);
        }
    }

    /// Whether the site has loaded and its tools are on the top page.
    fn is_quiet(&self) -> bool {
        !self.documents.is_loading() && self.mirror.is_up_to_date()
    }

    fn scene(&self) -> Scene<'_, V> {
        let Self { config, catalogue, documents, memory, journal, .. } = self;
        Scene { config, catalogue, documents, memory, now: journal.now() }
    }

    fn work_on_calls<T>(&mut self, work: impl FnOnce(&mut Calls<V>, &Scene<V>, &mut Journal<V>) -> T) -> T {
        let Self { config, catalogue, documents, memory, journal, calls, .. } = self;
        let result = work(calls, &Scene { config, catalogue, documents, memory, now: journal.now() }, journal);
        for url in self.calls.take_navigations() {
            self.documents.navigate(url, &mut self.journal);
        }
        result
    }

    fn expire(&mut self, timer: Timer, late: Millis) {
        let journal = &mut self.journal;
        match timer {
            Timer::FrameNavigation => self.documents.arrivals.frame_stopped_navigating(journal),
            Timer::Hello(hello) => self.documents.arrivals.give_up(hello, journal),
            Timer::Leaving(document) => self.documents.stay(document, journal),
            Timer::Pong(document) => {
                if !self.calls.is_asking_person(document) && self.documents.fall_silent(document, late, journal) {
                    self.catalogue.suspend_document(document, journal);
                    journal.record(Event::Left { document, reason: Departure::Unresponsive });
                    self.work_on_calls(|calls, scene, journal| calls.stop_consulting(document, scene, journal));
                }
            }
            Timer::Reading => self.end_reading(),
            Timer::NextReading => self.mirror.lookout.next_reading_is_due(journal),
            Timer::Drain(document) => self.release(document, Departure::Replaced),
            Timer::Wait(wait) => self.waits.give_up(wait, journal),
            Timer::Hold => self.waits.give_up_hold(journal),
            // Waking is all it takes: every parked call gets another look.
            Timer::Retry(_) => {}
            Timer::Call(call) => {
                if let Some(document) = self.work_on_calls(|calls, scene, journal| calls.time_out(call, scene, journal))
                {
                    self.documents.doubt(document, &mut self.journal);
                }
            }
        }
    }

    fn end_reading(&mut self) {
        self.mirror.lookout.reading_ended(&mut self.journal);
        for input in std::mem::take(&mut self.early_inputs) {
            self.dispatch(input);
        }
    }

    fn greet(&mut self, message: WindowMessage<V>) {
        let journal = &mut self.journal;
        match self.gate.greet(message, journal) {
            Some(Visit::Invited(frame)) if self.documents.live_in(&frame).is_none() => {
                self.documents.arrivals.expect_invited(frame, journal);
            }
            Some(Visit::Declined(frame)) => self.documents.arrivals.answered(&frame, journal),
            Some(Visit::Admitted { home, url, status, port }) => self.admit(home, &url, status, port),
            Some(Visit::Invited(_)) | None => {}
        }
    }

    fn admit(&mut self, home: Home<V>, url: &str, status: Option<u32>, port: V) {
        self.documents.arrivals.arrived(&home.frame, home.depth, &mut self.journal);
        while let Some(replaced) = self.documents.last_in(&home.frame).or_else(|| self.documents.abandoned()) {
            self.depart(replaced, Departure::Replaced);
        }
        while let Some(gone) = self.documents.dispensable().filter(|_| self.documents.is_full()) {
            self.release(gone, Departure::Replaced);
        }
        let document = self.documents.next_id();
        self.journal.emit(Effect::Open { document, port });
        if self.documents.is_full() {
            self.release(document, Departure::Detached);
            self.gate.refuse(home.origin, Refusal::OverLimit, &mut self.journal);
        } else {
            self.documents.open(document, Some(home), url, status, &mut self.journal);
        }
    }

    fn read_port(&mut self, document: DocumentId, data: &V) {
        for message in GuestMessage::decode(data) {
            let Some(message) = message else { return self.refuse_message(document) };
            self.hear(document, message);
        }
    }

    fn read_list(&mut self, list: &V) {
        let lists = self.lists.get_or_insert_with(|| {
            let document = self.documents.next_id();
            self.documents.open(document, None, "", None, &mut self.journal);
            Lists::new(document)
        });
        self.documents.arrivals.frame_stopped_navigating(&mut self.journal);
        let document = lists.document;
        for message in lists.changes(list) {
            self.hear(document, message);
        }
    }

    fn hear(&mut self, document: DocumentId, message: GuestMessage<V>) {
        let journal = &mut self.journal;
        if !matches!(message, GuestMessage::Goodbye) && self.documents.heard_from(document, journal) {
            self.catalogue.resume_document(document, journal);
        }
        let Some((is_live, depth)) = self.documents.get(document).map(|from| (from.is_live(), from.depth())) else {
            return;
        };
        match message {
            GuestMessage::Reply { call, reply } => {
                self.work_on_calls(|calls, scene, journal| calls.replied(document, call, reply, scene, journal));
            }
            GuestMessage::Goodbye => self.close(document, Departure::Navigated),
            GuestMessage::Dismissed => self.close(document, Departure::Detached),
            _ if !is_live => {}
            GuestMessage::Register { registration, descriptor } => {
                if !self.documents.count_registration(document, registration) {
                    return self.refuse_message(document);
                }
                self.catalogue.add(Offer { document, depth, registration, descriptor }, journal);
            }
            GuestMessage::Withdraw { registration } => self.catalogue.withdraw(document, registration, journal),
            GuestMessage::Asking { call, began } => self.calls.asking(document, call, began, journal),
            GuestMessage::Pong { serial } => self.documents.ponged(document, serial),
            GuestMessage::Loading { loading } => self.documents.set_loading(document, loading, journal),
            GuestMessage::Leaving { leaving: true } => self.documents.set_leaving(document, true, journal),
            GuestMessage::Leaving { leaving: false } => {
                self.documents.stay(document, journal);
                self.documents.arrivals.frame_stopped_navigating(journal);
            }
            GuestMessage::Moved { url } => {
                // An app may have changed its tools just before its address, so this page is not taken as seen whole.
                self.remember(document, false);
                if self.documents.set_url(document, &url) {
                    self.catalogue.touch_document(document);
                }
            }
            GuestMessage::Behind => journal.send(document, Command::Proceed),
            GuestMessage::Note { note } => match notes::record_of(document, note) {
                Some(event) => journal.record(event),
                None => self.refuse_message(document),
            },
        }
    }

    fn refuse_message(&mut self, document: DocumentId) {
        if let Some(home) = self.documents.get(document).and_then(|document| document.home.as_ref()) {
            self.gate.refuse(home.origin.clone(), Refusal::Malformed, &mut self.journal);
        }
    }

    /// Notes which tools the site's page has, if that is this document.
    fn remember(&mut self, document: DocumentId, is_leaving: bool) {
        let scene = self.scene();
        let Some((page, path)) = scene.site_page().filter(|page| page.id == document).zip(scene.open_page()) else {
            return;
        };
        // An error page is no place to send an agent.
        let is_error = page.status.is_some_and(|status| status >= 400);
        let is_whole = is_leaving && page.has_loaded;
        let callable = self.catalogue.tools().filter(|(_, tool)| tool.is_callable() && !is_error);
        let tools: Vec<_> = callable.filter_map(|(_, tool)| Some((&tool.name, tool.descriptor.as_ref()?))).collect();
        self.memory.visit(path.into(), &tools, is_whole);
    }

    /// Takes a document's tools away. Its running calls stay until it is closed.
    fn depart(&mut self, document: DocumentId, reason: Departure) {
        self.remember(document, true);
        let was_live = self.documents.depart(document, reason, &mut self.journal);
        self.catalogue.remove_document(document, &mut self.journal);
        if was_live {
            self.journal.record(Event::Left { document, reason });
        }
        self.calls.document_left(document, Interruption::from(reason), &mut self.journal);
        self.work_on_calls(|calls, scene, journal| calls.stop_consulting(document, scene, journal));
    }

    fn close(&mut self, document: DocumentId, reason: Departure) {
        self.depart(document, reason);
        self.calls.document_closed(document, Interruption::from(reason), &mut self.journal);
        self.documents.close(document, &mut self.journal);
    }

    /// Ends the link from this side.
    fn release(&mut self, document: DocumentId, reason: Departure) {
        self.journal.send(document, Command::Release);
        self.close(document, reason);
    }

    fn announce_change(&mut self) {
        self.revision = self.revision.wrapping_add(1);
        self.journal.emit(Effect::Changed);
    }

    fn detach(&mut self) {
        self.is_detached = true;
        self.calls.close(&mut self.journal);
        self.mirror.withdraw_all(&mut self.journal);
        // Innermost first, so that no name is handed over on the way out.
        while let Some(document) = self.documents.innermost() {
            self.release(document, Departure::Detached);
        }
        self.catalogue.remove_own();
        if !self.catalogue.take_touched().is_empty() {
            self.announce_change();
        }
        self.waits.end_all(&mut self.journal);
        // What is left of these holds frames and descriptors of the page.
        (self.documents, self.memory) = (Documents::new(&self.config), Memory::new());
        (self.lists, self.early_inputs) = (None, Vec::new());
    }
}
