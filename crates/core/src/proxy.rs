//! The state machine: one input at a time, each ending in one batch of effects.

use alloc::string::String;
use alloc::vec::Vec;

use crate::builtins::SiteFrame;
use crate::calls::Calls;
use crate::catalogue::Catalogue;
use crate::documents::Documents;
use crate::journal::Journal;
use crate::lists::Listed;
use crate::mirror::Mirror;
use crate::readiness::Readiness;
use crate::timeline::{Departure, Refusal, Timeline};
use crate::{Config, Effect, FailureCode, Input, Millis, PageValue, Usage, wire};

/// One proxy for one iframe.
pub struct Proxy<V> {
    pub(crate) config: Config,
    pub(crate) token: u32,
    pub(crate) journal: Journal<V>,
    pub(crate) documents: Documents<V>,
    pub(crate) catalogue: Catalogue<V>,
    pub(crate) mirror: Mirror,
    pub(crate) calls: Calls<V>,
    pub(crate) readiness: Readiness<V>,
    pub(crate) site_frame: Option<SiteFrame<V>>,
    pub(crate) listed: Option<Listed<V>>,
    pub(crate) refusals: Vec<(String, Refusal)>,
    pub(crate) detached: bool,
    revision: u32,
}

impl<V: PageValue> Proxy<V> {
    /// Starts a proxy, which has effects at once. `token` tells it from other proxies of the page and is no secret.
    pub fn new(config: Config, token: u32, now: Millis) -> Self {
        let mut journal = Journal::new(now);
        journal.emit(Effect::Probe(wire::probe()));
        let mut proxy = Self {
            catalogue: Catalogue::new(&config, &mut journal),
            config,
            token,
            journal,
            documents: Documents::new(),
            mirror: Mirror::default(),
            calls: Calls::new(),
            readiness: Readiness::new(),
            site_frame: None,
            listed: None,
            refusals: Vec::new(),
            detached: false,
            revision: 0,
        };
        proxy.update_top_page();
        proxy
    }

    /// Takes in one input. Its effects then wait in [`next_effect`](Self::next_effect).
    pub fn handle(&mut self, now: Millis, input: Input<V>) {
        self.journal.now = now;
        let last_record = self.journal.timeline.last_seq();
        // A call changes nothing that other calls wait for, and there can be thousands of both.
        let is_call = matches!(input, Input::Call(_) | Input::Cancel(_));
        self.dispatch(input);
        if !self.detached {
            self.hold_while_loading();
            if self.update_top_page() {
                self.announce_change();
            }
            if !is_call || self.is_quiet() {
                self.resume_parked_calls();
            }
            self.end_waits_if_quiet();
        }
        if self.journal.timeline.last_seq() != last_record {
            self.journal.emit(Effect::Recorded);
        }
    }

    /// The oldest effect that has not been carried out.
    pub fn next_effect(&mut self) -> Option<Effect<V>> {
        self.journal.next_effect()
    }

    /// Every offered tool as plain data, in order of registration.
    pub fn tools(&self) -> V {
        V::list(self.catalogue.tools.values().map(|tool| tool.to_value()).collect())
    }

    /// A number that changes whenever [`tools`](Self::tools) does.
    pub fn revision(&self) -> u32 {
        self.revision
    }

    /// How much of the budget is in use.
    pub fn usage(&self) -> Usage {
        self.catalogue.room.usage
    }

    /// The site that the `builtins` option names.
    pub fn site(&self) -> Option<&crate::Site> {
        self.config.site.as_ref()
    }

    /// What has happened.
    pub fn timeline(&self) -> &Timeline {
        &self.journal.timeline
    }

    fn dispatch(&mut self, input: Input<V>) {
        match input {
            Input::Call(request) => self.receive_call(request),
            Input::Wait(id) if self.detached => self.journal.emit(Effect::Settled(id)),
            _ if self.detached => {}
            Input::FrameNavigating => self.readiness.frame_navigating(&mut self.journal),
            Input::FrameLoaded(leaf) => {
                if let Some(leaf) = leaf {
                    self.notice_leaf(&leaf);
                }
                self.readiness.frame_loaded(self.documents.live().next().is_some(), &mut self.journal);
                for document in self.documents.ids() {
                    self.doubt(document);
                }
            }
            Input::Window(message) => self.greet(message),
            Input::Port { document, data } => self.read_port(document, &data),
            Input::Guest { document, message } => self.hear(document, message),
            Input::List(list) => self.read_list(&list),
            Input::Cancel(call) => self.interrupt(call, FailureCode::Cancelled),
            Input::Consent { call, granted } => self.consented(call, granted),
            Input::Published(slot) => self.mirror.answered(slot),
            Input::PublishFailed { slot, error } => self.publish_failed(slot, &error),
            Input::ContextAppeared => self.republish(),
            Input::Wait(id) => self.begin_wait(id),
            Input::Wake => {
                self.journal.woke();
                self.expire_calls();
                self.expire_documents();
                self.readiness.expire(&mut self.journal);
            }
            Input::Detach => self.detach(),
        }
    }

    fn announce_change(&mut self) {
        self.revision = self.revision.wrapping_add(1);
        self.journal.emit(Effect::Changed);
    }

    fn detach(&mut self) {
        self.interrupt_where(&|_| true, FailureCode::Detached);
        self.withdraw_all();
        // Innermost first, so that no name is handed over on the way out.
        while let Some(document) = self.documents.all.iter().max_by_key(|document| document.depth) {
            self.release(document.id, Departure::Detached);
        }
        if !core::mem::take(&mut self.catalogue.touched).is_empty() {
            self.announce_change();
        }
        for tool in core::mem::take(&mut self.catalogue.own) {
            self.catalogue.room.free(tool.descriptor::<V>().bytes);
        }
        self.readiness.finish(&mut self.journal);
        (self.site_frame, self.listed, self.detached) = (None, None, true);
        self.journal.emit(Effect::Recorded);
        self.journal.emit(Effect::Finish);
    }
}
