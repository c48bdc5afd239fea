//! The proxy's registrations on the top page.

use std::cell::{Cell, RefCell};
use std::rc::Rc;

use futures::FutureExt;
use futures::channel::oneshot;
use gloo_events::EventListener;
use js_sys::{Function, Promise};
use litemap::LiteMap;
use toolhoist_core::{ContextKind, Input, PageValue, Rejection, SlotId, TopPageNames, limits};
use wasm_bindgen::prelude::*;
use wasm_bindgen_futures::{future_to_promise, spawn_local};
use web_sys::{AbortController, AbortSignal, Window};

use crate::context::Context;
use crate::inbox::Inbox;
use crate::ledger::Ledger;
use crate::task::outcome_of;
use crate::value::Js;

struct Registration {
    name: Js,
    controller: AbortController,
    /// Until then the name may be the host's, which `unregisterTool` would remove.
    is_accepted: bool,
}

struct Attempt {
    context: Context,
    slot: SlotId,
    name: Js,
    descriptor: Js,
    signal: AbortSignal,
}

pub struct TopPage {
    context: RefCell<Option<Context>>,
    registrations: RefCell<LiteMap<SlotId, Box<Registration>>>,
    /// Takes a name, an input and options. The page's collector owns it, since an agent may keep it past `detach`.
    execute: Function,
    /// Dropping it ends the top page's wait for tools.
    hold: Cell<Option<oneshot::Sender<()>>>,
    ledger: Ledger,
    on_leaving: Cell<Vec<EventListener>>,
    on_change: Cell<Option<EventListener>>,
    inbox: Inbox,
}

impl TopPage {
    pub fn new(
        window: &Window,
        token: u32,
        execute: impl Fn(String, JsValue, JsValue) -> Promise + 'static,
        inbox: Inbox,
    ) -> Rc<Self> {
        let execute = Closure::<dyn Fn(String, JsValue, JsValue) -> Promise>::new(execute);
        let page = Rc::new(Self {
            context: RefCell::new(None),
            registrations: RefCell::default(),
            execute: execute.into_js_value().unchecked_into(),
            hold: Cell::new(None),
            ledger: Ledger::join(window, token, &inbox),
            on_leaving: Cell::default(),
            on_change: Cell::default(),
            inbox,
        });
        page.find_late_context(window);
        page
    }

    /// The kind of context that there is now, if there was none before.
    pub fn find_late_context(&self, window: &Window) -> Option<ContextKind> {
        let context = self.context().is_none().then(|| Context::find(window))??;
        self.on_leaving.set(context.watch_leaving(window, &self.inbox));
        self.context.replace(Some(context.clone()));
        Some(context.kind())
    }

    pub fn read_names(self: &Rc<Self>) {
        self.on_change.set(self.context().and_then(|context| context.watch_next_change(&self.inbox)));
        let Some(listing) = self.context().and_then(|context| context.list_names()) else {
            return self
                .inbox
                .send(Input::TopPageRead(TopPageNames { host: None, other_proxies: self.ledger.of_others() }));
        };
        // A name that a proxy held at either end of the reading is not the host's.
        let (page, held_before) = (Rc::downgrade(self), self.ledger.snapshot());
        spawn_local(async move {
            let listed = listing.await;
            let Some(page) = page.upgrade() else { return };
            let is_hosts = |name: &&Js| !held_before.has(&name.0) && !page.ledger.has(name);
            let host = listed.map(|names| {
                names.iter().filter(is_hosts).filter_map(|name| name.excerpt(limits::NAME_LENGTH)).collect()
            });
            page.inbox.send(Input::TopPageRead(TopPageNames { host, other_proxies: page.ledger.of_others() }));
        });
    }

    pub fn publish(self: &Rc<Self>, slot: SlotId, name: &str, mut descriptor: Js) {
        let (Some(context), Some(top_name), Ok(controller)) =
            (self.context(), descriptor.get("name"), AbortController::new())
        else {
            return self.inbox.send(Input::Published(slot));
        };
        if !self.ledger.enter(&top_name) {
            return self.inbox.send(Input::PublishFailed { slot, rejection: Rejection::HeldByOtherProxy });
        }
        descriptor.set("execute", Js(self.execute.bind1(&JsValue::UNDEFINED, &name.into()).into()));
        let attempt = Attempt { context, slot, name: top_name.clone(), descriptor, signal: controller.signal() };
        let registration = Registration { name: top_name, controller, is_accepted: false };
        self.registrations.borrow_mut().insert(slot, Box::new(registration));
        match attempt.context.replaces_in_silence().then(|| attempt.context.list_names()).flatten() {
            Some(held) => spawn_local(self.clone().register_unless_held(attempt, held)),
            None => self.register(attempt),
        }
    }

    pub fn withdraw(&self, slot: SlotId) {
        let registration = self.registrations.borrow_mut().remove(&slot);
        let Some(registration) = registration else { return };
        if registration.is_accepted {
            self.unregister_by_name(&registration.name);
        }
        registration.controller.abort();
        self.ledger.strike(&registration.name);
    }

    pub fn hold(&self, held: bool) {
        self.hold.take();
        if let Some(context) = self.context().filter(|context| held && context.0.get("waitForToolsUntil").is_some()) {
            let (hold, released) = oneshot::channel();
            self.hold.set(Some(hold));
            context.0.invoke("waitForToolsUntil", &[&future_to_promise(released.map(|_| Ok(JsValue::UNDEFINED)))]);
        }
    }

    fn context(&self) -> Option<Context> {
        self.context.borrow().clone()
    }

    async fn register_unless_held(self: Rc<Self>, attempt: Attempt, held: impl Future<Output = Option<Vec<Js>>>) {
        if held.await.is_some_and(|held| held.contains(&attempt.name)) {
            self.inbox.send(Input::PublishFailed { slot: attempt.slot, rejection: Rejection::NameTaken });
        } else if !attempt.signal.aborted() {
            self.register(attempt);
        }
    }

    fn register(self: &Rc<Self>, attempt: Attempt) {
        let Attempt { context, slot, name, descriptor, signal } = attempt;
        let options = Js::with("signal", signal);
        match context.0.invoke("registerTool", &[&descriptor.0, &options.0]).unwrap_or(Err(JsValue::UNDEFINED)) {
            Ok(pending) if Js(pending.clone()).get("then").is_some() => {
                let (page, answer) = (self.clone(), outcome_of(Ok(pending)));
                spawn_local(async move { page.answered(slot, &name, answer.await) });
            }
            // An older context answers at once, and the next effect may already depend on that.
            answer => self.answered(slot, &name, answer),
        }
    }

    fn answered(&self, slot: SlotId, name: &Js, answer: Result<JsValue, JsValue>) {
        match answer {
            Ok(_) => {
                self.accept(slot, name);
                self.inbox.send(Input::Published(slot));
            }
            Err(thrown) => self.inbox.send(Input::PublishFailed { slot, rejection: rejection(thrown) }),
        }
    }

    fn accept(&self, slot: SlotId, name: &Js) {
        if let Some(registration) = self.registrations.borrow_mut().get_mut(&slot) {
            registration.is_accepted = true;
            return;
        }
        // It was withdrawn meanwhile, which a context that ignores the signal has not noticed.
        if !self.registrations.borrow().values().any(|registration| registration.name == *name) {
            self.unregister_by_name(name);
        }
    }

    /// For contexts older than the `signal` option.
    fn unregister_by_name(&self, name: &Js) {
        if let Some(context) = self.context() {
            context.0.invoke("unregisterTool", &[&name.0]);
        }
    }
}

fn rejection(thrown: JsValue) -> Rejection {
    let error = Js::describe_throw(thrown);
    // The name and description were checked, which leaves a duplicate as the only cause of this error.
    match error.get_text("name", limits::EXCERPT).as_deref() {
        Some("InvalidStateError") => Rejection::NameTaken,
        _ => Rejection::Other(error.get_text("message", limits::EXCERPT)),
    }
}
