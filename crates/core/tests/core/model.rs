//! Random interleavings, held against a model that knows only who should own each name.

use std::collections::{BTreeMap, BTreeSet};

use proptest::prelude::*;
use proptest::sample::Index;
use serde_json::{Value, json};
use toolhoist_core::timeline::{Departure, Event};
use toolhoist_core::wire::Command;
use toolhoist_core::{
    CallId, ContextKind, DocumentId, Effect, Input, PageValue, Rejection, SlotId, TopPageNames, WaitId,
};

use crate::fuzz::any_json;
use crate::page::*;

const NAMES: [&str; 8] = ["a", "b", "c", "d", "e", "f", "Playground.x", "host_own"];
const FRAMES: [(&str, u32); 3] = [("site", 0), ("left", 1), ("right", 1)];

#[derive(Clone, Debug)]
enum Step {
    Hello(usize),
    /// From any document so far, live or not.
    Goodbye(Index),
    Register(Index, &'static str),
    Abort(Index),
    Call {
        name: &'static str,
        by_gateway: bool,
    },
    Cancel(Index),
    Consent(Index, bool),
    Reply(Index, Index),
    TopPageAnswers(Index, bool),
    Pass(u32),
    FrameLoaded,
    Loaded(Index),
    Wait,
    ContextAppeared,
    /// The host registers or withdraws a tool of its own, in another spelling.
    HostToggles(&'static str),
    /// So does another proxy of the page.
    OtherProxyToggles(&'static str),
    /// A busy page gets a word in.
    Pong(Index),
    Garbage(Index, Value),
}

fn steps() -> impl Strategy<Value = Vec<Step>> {
    let (index, name) = (any::<Index>, || prop::sample::select(&NAMES[..]));
    let step = prop_oneof![
        3 => (0..FRAMES.len()).prop_map(Step::Hello),
        1 => index().prop_map(Step::Goodbye),
        9 => (index(), name()).prop_map(|(document, name)| Step::Register(document, name)),
        3 => index().prop_map(Step::Abort),
        6 => (name(), any::<bool>()).prop_map(|(name, by_gateway)| Step::Call { name, by_gateway }),
        1 => index().prop_map(Step::Cancel),
        3 => (index(), prop::bool::weighted(0.8)).prop_map(|(call, granted)| Step::Consent(call, granted)),
        3 => (index(), index()).prop_map(|(document, call)| Step::Reply(document, call)),
        4 => (index(), prop::bool::weighted(0.8)).prop_map(|(slot, accepts)| Step::TopPageAnswers(slot, accepts)),
        2 => (0..2_500_u32).prop_map(Step::Pass),
        1 => Just(Step::FrameLoaded),
        1 => index().prop_map(Step::Loaded),
        1 => Just(Step::Wait),
        1 => Just(Step::ContextAppeared),
        2 => name().prop_map(Step::HostToggles),
        2 => name().prop_map(Step::OtherProxyToggles),
        3 => index().prop_map(Step::Pong),
        1 => (index(), any_json()).prop_map(|(document, data)| Step::Garbage(document, data)),
    ];
    prop::collection::vec(step, 0..120)
}

struct Offer {
    document: DocumentId,
    depth: u32,
    registration: u32,
    /// The order in which the proxy took it in, which starts anew after a silence.
    arrival: u32,
    name: &'static str,
}

#[derive(Clone, Copy)]
struct Call {
    id: CallId,
    /// The registration that held the name when the call came.
    holder: Option<(DocumentId, u32)>,
    by_gateway: bool,
}

#[derive(Default)]
struct Model {
    documents: Vec<(DocumentId, usize)>,
    live: BTreeMap<usize, DocumentId>,
    /// Live documents that the proxy has found unresponsive, and has not heard from since.
    silent: BTreeSet<DocumentId>,
    /// By the host and by another proxy.
    taken: [BTreeSet<&'static str>; 2],
    offers: Vec<Offer>,
    last_arrival: u32,
    seen_seq: u32,
    calls: Vec<Call>,
    waits: Vec<WaitId>,
}

impl Model {
    fn holder(&self, name: &str) -> Option<&Offer> {
        let is_reserved = NAMES[6..].contains(&name) || self.taken.iter().any(|names| names.contains(name));
        self.offers
            .iter()
            .filter(|offer| offer.name == name && !is_reserved && !self.silent.contains(&offer.document))
            .min_by_key(|offer| (offer.depth, offer.arrival))
    }

    fn leave(&mut self, document: DocumentId) {
        self.live.retain(|_, live| *live != document);
        self.offers.retain(|offer| offer.document != document);
    }

    /// Any message ends a silence.
    fn hear(&mut self, document: DocumentId) {
        if self.silent.remove(&document) {
            for offer in self.offers.iter_mut().filter(|offer| offer.document == document) {
                self.last_arrival += 1;
                offer.arrival = self.last_arrival;
            }
        }
    }

    fn notice_silences(&mut self, page: &Page) {
        for record in page.proxy.timeline().since(self.seen_seq) {
            if let Event::Left { document, reason: Departure::Unresponsive } = record.event {
                self.silent.insert(document);
            }
        }
        self.seen_seq = page.proxy.timeline().last_seq();
    }

    fn toggle(&mut self, page: &mut Page, holder: usize, name: &'static str) {
        if !self.taken[holder].remove(name) {
            self.taken[holder].insert(name);
        }
        page.foreign = TopPageNames {
            host: Some(self.taken[0].iter().map(|name| name.to_uppercase()).collect()),
            other_proxies: self.taken[1].iter().map(|name| name.to_string()).collect(),
        };
        page.handle(Input::TopPageChanged);
        page.pass(100.0);
    }

    fn take(&mut self, page: &mut Page, step: Step) {
        let pick = |index: Index, length: usize| (length > 0).then(|| index.index(length));
        // Among the newest, since most older ones have left.
        let document = |index: Index| {
            pick(index, self.documents.len().min(4)).map(|back| self.documents[self.documents.len() - 1 - back])
        };
        let call =
            |index: Index| pick(index, self.calls.len().min(4)).map(|back| self.calls[self.calls.len() - 1 - back].id);
        match step {
            Step::Hello(frame) => {
                if let Some(&old) = self.live.get(&frame) {
                    self.leave(old);
                }
                let new = page.hello(FRAMES[frame].0, FRAMES[frame].1, "/");
                self.live.insert(frame, new);
                self.documents.push((new, frame));
            }
            Step::Goodbye(index) if let Some((document, _)) = document(index) => {
                page.say(document, GOODBYE);
                self.leave(document);
            }
            Step::Register(index, name) if let Some((document, frame)) = document(index) => {
                self.hear(document);
                let registration = page.register(document, [tool(name)]);
                self.last_arrival += 1;
                if self.live.get(&frame) == Some(&document) {
                    self.offers.push(Offer {
                        document,
                        depth: FRAMES[frame].1,
                        registration,
                        arrival: self.last_arrival,
                        name,
                    });
                }
            }
            Step::Abort(index) if let Some(at) = pick(index, self.offers.len()) => {
                let offer = self.offers.remove(at);
                self.hear(offer.document);
                page.say(offer.document, withdraw(offer.registration));
            }
            Step::Call { name, by_gateway } => {
                let holder = self.holder(name).map(|offer| (offer.document, offer.registration));
                let id =
                    page.call(if by_gateway { "playground_call_site_tool" } else { name }, json!({ "tool": name }));
                self.calls.push(Call { id, holder, by_gateway });
            }
            Step::Cancel(index) if let Some(call) = call(index) => page.handle(Input::Cancel(call)),
            Step::Consent(index, granted) if let Some(call) = call(index) => page.handle(consent(call, granted)),
            Step::Reply(from, to) if let (Some((document, _)), Some(call)) = (document(from), call(to)) => {
                self.hear(document);
                page.reply(document, call, primitive(json!(document)));
            }
            Step::TopPageAnswers(index, accepts) if let Some(at) = pick(index, page.unanswered.len()) => {
                let slot = page.unanswered.remove(at);
                self.answer(page, slot, accepts);
            }
            Step::Pass(time) => page.pass(time.into()),
            Step::HostToggles(name) => self.toggle(page, 0, name),
            Step::OtherProxyToggles(name) => self.toggle(page, 1, name),
            Step::Pong(index) if let Some((document, _)) = document(index) => {
                self.hear(document);
                page.say(document, Message::Pong { serial: u32::MAX });
            }
            Step::FrameLoaded => page.handle(Input::FrameLoaded(None)),
            Step::Loaded(index) if let Some((document, _)) = document(index) => {
                self.hear(document);
                page.say(document, LOADED);
            }
            Step::Wait => self.waits.push(page.wait()),
            Step::ContextAppeared => page.handle(Input::ContextAppeared(ContextKind::Ordinary)),
            Step::Garbage(index, data) if let Some((document, _)) = document(index) => {
                page.handle(Input::Port { document, data: json!([data.to_string(), data]) });
            }
            _ => {}
        }
    }

    fn answer(&mut self, page: &mut Page, slot: SlotId, accepts: bool) {
        if accepts {
            return page.handle(Input::Published(slot));
        }
        let refused = page.top.get(&slot).and_then(|descriptor| self.holder(text(&descriptor["name"])));
        // Only a site's tool is refused, so that the gateway stays.
        let Some(refused) = refused.map(|offer| (offer.document, offer.registration)) else {
            return page.handle(Input::Published(slot));
        };
        self.offers.retain(|offer| (offer.document, offer.registration) != refused);
        page.handle(Input::PublishFailed { slot, rejection: Rejection::Other(None) });
        // A refused tool is tried again after a silence, which this model does not follow.
        page.say(refused.0, withdraw(refused.1));
    }

    fn check_list(&self, page: &Page, budget: usize) {
        let expected: BTreeSet<&str> = NAMES.into_iter().filter(|name| self.holder(name).is_some()).collect();
        let tools = page.tools();
        let with_status =
            |status| tools.iter().filter(move |tool| tool["status"] == status).map(|tool| text(&tool["name"]));
        assert_eq!(with_status("mirrored").chain(with_status("gateway")).collect::<BTreeSet<_>>(), expected);
        let (own, site): (BTreeSet<&str>, BTreeSet<&str>) =
            page.top_names().into_iter().partition(|name| name.starts_with("playground_"));
        assert_eq!(site, with_status("mirrored").collect());
        assert!(page.peak.0 <= budget);
        if with_status("gateway").next().is_some() {
            assert_eq!((own.len(), page.top.len()), (2, budget), "room is going unused");
        }
    }

    /// However long a page is busy, only one that has left fails a call as `navigated`.
    fn check_navigated(&self, page: &Page) {
        for call in self.calls.iter().filter(|call| page.fate(call.id) == "navigated/unknown") {
            assert!(!self.live.values().any(|live| page.runs(call.id).contains(live)));
        }
    }

    fn check_calls(&self, page: &Page) {
        for &Call { id, holder, by_gateway } in &self.calls {
            let runs = page.sent.iter().filter_map(|(document, command)| match command {
                Command::Run { call, registration, .. } if *call == id => Some((*document, registration.0)),
                _ => None,
            });
            let (runs, fate) = (runs.collect::<Vec<_>>(), page.fate(id));
            assert_ne!(fate, "pending");
            assert_eq!(runs.len(), usize::from(!fate.ends_with("not_run")), "{fate}");
            // Only the gateway may wait for a tool that was not there yet.
            if let Some(run) = runs.first().filter(|_| holder.is_some() || !by_gateway) {
                assert_eq!(Some(*run), holder);
            }
            if fate == "ok" {
                assert_eq!(page.results[&id], json!(runs[0].0), "another document answered");
            }
        }
    }
}

proptest! {
    #![proptest_config(seeded(400))]

    #[test]
    fn the_proxy_agrees_with_the_model(steps in steps(), budget in prop::sample::select(&[2, 3, 4, 80][..]), asks: bool, waits_out: bool) {
        let options = json!({ "budget": { "tools": budget }, "reserved": ["host_*"], "timeoutMs": 2_000, "recordPayloads": asks });
        let mut page = if asks { Page::asking(options) } else { Page::new(options) };
        page.is_slow = true;
        let mut model = Model::default();
        for step in steps {
            model.take(&mut page, step);
            model.notice_silences(&page);
            model.check_list(&page, budget);
            model.check_navigated(&page);
        }
        if waits_out {
            // Every deadline must have asked for its own wake-up.
            page.pass(302_000.0);
            model.check_calls(&page);
            prop_assert!(model.waits.iter().all(|wait| page.is_settled(*wait)));
        }
        page.handle(Input::Detach);
        model.check_calls(&page);
        prop_assert!(model.waits.iter().all(|wait| page.is_settled(*wait)));
        prop_assert!(page.top.is_empty() && page.ports.is_empty() && page.tools().is_empty() && page.wake.is_none());
        prop_assert_eq!((page.proxy.usage().used.tools, page.proxy.usage().used.bytes), (0.0, 0.0));
        prop_assert_eq!(page.count(|effect| *effect == Effect::Hold(true)), page.count(|effect| *effect == Effect::Hold(false)));
        for record in page.proxy.timeline().since(0) {
            prop_assert_eq!(&serde_json::from_value::<toolhoist_core::timeline::Record>(Value::of(record)).unwrap(), record);
        }
    }
}
