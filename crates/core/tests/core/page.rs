//! A page that carries out effects in memory, and panics at any that a real page must never get.

use std::collections::{BTreeMap, BTreeSet};

use proptest::test_runner::{Config as ProptestConfig, RngSeed};
use serde_json::{Value, json};
use toolhoist_core::wire::{Command, GuestMessage, Reply, Service, VERSION};
use toolhoist_core::{
    CallId, CallRequest, Caller, Config, DocumentId, Effect, Input, Millis, Proxy, RegistrationId, SlotId,
    TopPageNames, Verdict, WaitId, WindowMessage,
};

pub const SITE: &str = "https://site.example";
pub const TOKEN: u32 = 7;

pub type Message = GuestMessage<Value>;

pub const GOODBYE: Message = Message::Goodbye;
pub const LOADED: Message = Message::Loading { loading: false };

pub fn primitive(value: impl Into<Value>) -> Reply<Value> {
    Reply::Primitive { value: value.into() }
}

pub fn json_text(text: impl Into<Value>) -> Reply<Value> {
    Reply::Json { text: text.into() }
}

pub fn threw(error: Value) -> Reply<Value> {
    Reply::Threw { error }
}

pub fn register(registration: u32, tool: &Value) -> Message {
    Message::Register { registration: RegistrationId(registration), descriptor: tool.to_string().into() }
}

pub fn consent(call: CallId, granted: bool) -> Input<Value> {
    Input::Consent { call, verdict: if granted { Verdict::Granted } else { Verdict::Denied(None) } }
}

pub fn withdraw(registration: u32) -> Message {
    Message::Withdraw { registration: RegistrationId(registration) }
}

/// Quick and the same on every run. `TOOLHOIST_LONG` runs a hundred times as many cases.
pub fn seeded(cases: u32) -> ProptestConfig {
    let factor = if std::env::var_os("TOOLHOIST_LONG").is_some() { 100 } else { 1 };
    ProptestConfig {
        cases: cases * factor,
        rng_seed: RngSeed::Fixed(1),
        failure_persistence: None,
        ..ProptestConfig::default()
    }
}

pub fn tool(name: &str) -> Value {
    json!({ "name": name, "description": "A tool." })
}

pub struct Page {
    pub proxy: Proxy<Value>,
    pub now: Millis,
    pub top: BTreeMap<SlotId, Value>,
    /// Registrations that the top page has not answered. It answers at once unless `is_slow`.
    pub unanswered: Vec<SlotId>,
    pub is_slow: bool,
    /// The names on the top page that are not this proxy's.
    pub foreign: TopPageNames,
    is_being_read: bool,
    /// What a document says when it is consulted. With `is_mute` it says nothing.
    pub has_unsaved_changes: bool,
    pub elsewhere: Value,
    pub is_mute: bool,
    consultations: Vec<(DocumentId, CallId, Reply<Value>)>,
    /// The most tools and bytes that the top page ever held.
    pub peak: (usize, usize),
    pub ports: BTreeSet<DocumentId>,
    pub results: BTreeMap<CallId, Value>,
    pub sent: Vec<(DocumentId, Command<Value>)>,
    pub effects: Vec<Effect<Value>>,
    pub wake: Option<Millis>,
    last_id: u32,
}

impl Page {
    pub fn new(options: Value) -> Self {
        Self::with(Config::read(&options, Some(SITE)).unwrap())
    }

    pub fn asking(options: Value) -> Self {
        Self::with(Config::read(&options, Some(SITE)).unwrap().asking_consent())
    }

    /// With one loaded document that offers these tools.
    pub fn offering(options: Value, names: &[&str]) -> (Self, DocumentId) {
        let mut page = Self::new(options);
        let document = page.load("site", 0, "/", names);
        (page, document)
    }

    pub fn with(config: Config) -> Self {
        let mut page = Self {
            proxy: Proxy::new(config, TOKEN, 0.0),
            now: 0.0,
            top: BTreeMap::new(),
            unanswered: Vec::new(),
            is_slow: false,
            foreign: TopPageNames { host: Some(Vec::new()), other_proxies: Vec::new() },
            is_being_read: false,
            has_unsaved_changes: false,
            elsewhere: json!([]),
            is_mute: false,
            consultations: Vec::new(),
            peak: (0, 0),
            ports: BTreeSet::new(),
            results: BTreeMap::new(),
            sent: Vec::new(),
            effects: Vec::new(),
            wake: None,
            last_id: 0,
        };
        page.drain();
        page
    }

    pub fn handle(&mut self, input: Input<Value>) {
        self.proxy.handle(self.now, input);
        self.drain();
    }

    fn drain(&mut self) {
        while let Some(effect) = self.proxy.next_effect() {
            self.apply(effect.clone());
            self.effects.push(effect);
        }
        for (document, call, reply) in std::mem::take(&mut self.consultations) {
            if !self.is_mute {
                self.reply(document, call, reply);
            }
        }
        if std::mem::take(&mut self.is_being_read) {
            self.handle(Input::TopPageRead(self.foreign.clone()));
        }
        if !self.is_slow && !self.unanswered.is_empty() {
            for slot in std::mem::take(&mut self.unanswered) {
                self.handle(Input::Published(slot));
            }
        }
    }

    fn apply(&mut self, effect: Effect<Value>) {
        match effect {
            Effect::Publish { slot, descriptor, .. } => {
                assert!(
                    self.top.values().all(|held| held["name"] != descriptor["name"]),
                    "{descriptor} is there twice"
                );
                self.top.insert(slot, descriptor);
                self.unanswered.push(slot);
                let bytes = self.top.values().map(|descriptor| descriptor.to_string().len()).sum();
                self.peak = (self.peak.0.max(self.top.len()), self.peak.1.max(bytes));
            }
            Effect::Withdraw(slot) => assert!(self.top.remove(&slot).is_some(), "{slot:?} was not there"),
            Effect::Open { document, .. } => assert!(self.ports.insert(document)),
            Effect::Close(document) => drop(self.ports.remove(&document)),
            Effect::Send { document, command: Command::Serve { call, service: Service::MayLeave, input } } => {
                let may_leave = !self.has_unsaved_changes || input == r#"{"discard":true}"#;
                self.consultations.push((document, call, primitive(may_leave)));
            }
            Effect::Send { document, command: Command::Serve { call, service: Service::Elsewhere, .. } } => {
                self.consultations.push((document, call, json_text(self.elsewhere.to_string())));
            }
            Effect::Send { document, command } => self.sent.push((document, command)),
            Effect::Settle { call, value } => {
                assert!(self.results.insert(call, value).is_none(), "{call:?} settled twice")
            }
            Effect::ReadTopPage => self.is_being_read = true,
            Effect::Wake(time) => self.wake = Some(time),
            Effect::Finish => self.wake = None,
            _ => {}
        }
    }

    /// The host's own tools are now these.
    pub fn host_has(&mut self, names: &[&str]) {
        self.foreign.host = Some(names.iter().map(|name| name.to_string()).collect());
        self.top_page_changes();
    }

    pub fn other_proxy_has(&mut self, names: &[&str]) {
        self.foreign.other_proxies = names.iter().map(|name| name.to_string()).collect();
        self.top_page_changes();
    }

    fn top_page_changes(&mut self) {
        self.handle(Input::TopPageChanged);
        self.pass(100.0);
    }

    /// Lets time pass, waking the proxy only when it asked to be.
    pub fn pass(&mut self, time: Millis) {
        let end = self.now + time;
        while let Some(wake) = self.wake.take_if(|wake| *wake <= end) {
            self.now = self.now.max(wake);
            self.handle(Input::Wake);
        }
        self.now = end;
    }

    pub fn post(&mut self, frame: &str, depth: u32, origin: &str, data: Value) {
        let port = (data["type"] == "hello").then(|| json!("port"));
        let data = data.to_string().into();
        let frame = if frame == "removed" { json!({ "closed": true }) } else { json!(frame) };
        self.handle(Input::Window(WindowMessage { frame, depth, origin: origin.into(), data, port }));
    }

    pub fn hello(&mut self, frame: &str, depth: u32, path: &str) -> DocumentId {
        self.post(
            frame,
            depth,
            SITE,
            json!({ "toolhoist": VERSION, "type": "hello", "proxy": TOKEN, "url": format!("{SITE}{path}") }),
        );
        let opened = self.effects.iter().rev().find_map(|effect| match effect {
            Effect::Open { document, .. } => Some(*document),
            _ => None,
        });
        opened.expect("the hello was refused")
    }

    pub fn load(&mut self, frame: &str, depth: u32, path: &str, names: &[&str]) -> DocumentId {
        let document = self.hello(frame, depth, path);
        self.register(document, names.iter().map(|name| tool(name)));
        self.say(document, LOADED);
        document
    }

    pub fn say(&mut self, document: DocumentId, message: Message) {
        self.handle(Input::Port { document, data: json!([message]) });
    }

    pub fn reply(&mut self, document: DocumentId, call: CallId, reply: Reply<Value>) {
        self.say(document, Message::Reply { call, reply });
    }

    /// Registers in one batch, and gives the last registration's id.
    pub fn register(&mut self, document: DocumentId, tools: impl IntoIterator<Item = Value>) -> u32 {
        let data = tools.into_iter().map(|tool| json!(register(self.next_id(), &tool))).collect();
        self.handle(Input::Port { document, data });
        self.last_id
    }

    pub fn call_with_text(&mut self, name: &str, input: Option<String>) -> CallId {
        let id = CallId(self.next_id());
        let input = input.map(Value::from);
        self.handle(Input::Call(CallRequest { id, name: name.into(), input, caller: Caller::Agent, aborted: false }));
        id
    }

    pub fn call(&mut self, name: &str, input: Value) -> CallId {
        self.call_with_text(name, Some(input.to_string()))
    }

    /// The result of a call that needs no answer from the frame.
    pub fn ask(&mut self, name: &str, input: Value) -> Value {
        let call = self.call(name, input);
        self.results[&call].clone()
    }

    pub fn wait(&mut self) -> WaitId {
        let id = WaitId(self.next_id());
        self.handle(Input::Wait(id));
        id
    }

    pub fn is_settled(&self, wait: WaitId) -> bool {
        self.effects.contains(&Effect::Settled(wait))
    }

    pub fn pong(&mut self, document: DocumentId) {
        let ping = self.sent.iter().rev().find_map(|sent| match sent {
            (to, Command::Ping { serial }) if *to == document => Some(*serial),
            _ => None,
        });
        self.say(document, Message::Pong { serial: ping.expect("it was not pinged") });
    }

    /// `code/outcome`, `ok` or `pending`.
    pub fn fate(&self, call: CallId) -> String {
        match self.results.get(&call).map(|result| &result["error"]) {
            None => "pending".into(),
            Some(Value::Null) => "ok".into(),
            Some(error) => format!("{}/{}", text(&error["code"]), text(&error["outcome"])),
        }
    }

    /// Each frame that was sent somewhere, with the address less its origin.
    pub fn navigations(&self) -> Vec<(&str, &str)> {
        let navigations = self.effects.iter().filter_map(|effect| match effect {
            Effect::Navigate { frame, url } => Some((text(frame), url.strip_prefix(SITE).unwrap())),
            _ => None,
        });
        navigations.collect()
    }

    /// What `authorize` was asked about a call.
    pub fn asked(&self, wanted: CallId) -> &Value {
        let asked = self.effects.iter().rev().find_map(|effect| match effect {
            Effect::Authorize { call, request } if *call == wanted => Some(request),
            _ => None,
        });
        asked.expect("authorize was not asked")
    }

    /// The slot in which a name is on the top page.
    pub fn slot_of(&self, name: &str) -> SlotId {
        *self.top.iter().find(|(_, descriptor)| descriptor["name"] == name).expect("it is not on the top page").0
    }

    /// The documents that were told to run a call.
    pub fn runs(&self, wanted: CallId) -> Vec<DocumentId> {
        let is_run = |command: &Command<Value>| matches!(command, Command::Run { call, .. } if *call == wanted);
        self.sent.iter().filter(|(_, command)| is_run(command)).map(|(document, _)| *document).collect()
    }

    pub fn top_names(&self) -> Vec<&str> {
        self.top.values().map(|descriptor| text(&descriptor["name"])).collect()
    }

    pub fn tools(&self) -> Vec<Value> {
        serde_json::from_value(self.proxy.tools()).unwrap()
    }

    /// `name:reason`, or `name` alone for a mirrored tool.
    pub fn standings(&self) -> Vec<String> {
        let describe = |tool: &Value| {
            [&tool["name"], &tool["reason"]].map(Value::as_str).into_iter().flatten().collect::<Vec<_>>().join(":")
        };
        self.tools().iter().map(describe).collect()
    }

    pub fn records(&self, kind: &str) -> Vec<Value> {
        self.proxy.timeline().since(0).map(|record| json!(record)).filter(|record| record["type"] == kind).collect()
    }

    pub fn count(&self, wanted: fn(&Effect<Value>) -> bool) -> usize {
        self.effects.iter().filter(|effect| wanted(effect)).count()
    }

    fn next_id(&mut self) -> u32 {
        self.last_id += 1;
        self.last_id
    }
}

pub fn text(value: &Value) -> &str {
    value.as_str().unwrap_or_else(|| panic!("{value} is no text"))
}
