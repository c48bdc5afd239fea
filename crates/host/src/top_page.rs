//! The top page's `modelContext`, of which only `registerTool` is assumed. It is never patched.

use std::cell::{Cell, RefCell};
use std::rc::Rc;

use futures::FutureExt;
use futures::channel::oneshot;
use js_sys::{Function, Promise};
use litemap::LiteMap;
use toolhoist_core::{Input, PageValue, Rejection, SlotId, limits};
use wasm_bindgen::prelude::*;
use wasm_bindgen_futures::{future_to_promise, spawn_local};
use web_sys::{AbortController, AbortSignal, Window};

use crate::inbox::Inbox;
use crate::task::outcome_of;
use crate::value::Js;

struct Registration {
    name: Js,
    controller: AbortController,
    /// Until then the name may be the host's, which `unregisterTool` would remove.
    is_accepted: bool,
}

struct Attempt {
    context: Js,
    slot: SlotId,
    name: Js,
    descriptor: Js,
    signal: AbortSignal,
}

pub struct TopPage {
    context: RefCell<Option<Js>>,
    registrations: RefCell<LiteMap<SlotId, Box<Registration>>>,
    /// Takes a name, an input and options. The page's collector owns it, since an agent may keep it past `detach`.
    execute: Function,
    /// Dropping it ends the top page's wait for tools.
    hold: Cell<Option<oneshot::Sender<()>>>,
    inbox: Inbox,
}

fn find_context(window: &Window) -> Option<Js> {
    let in_member = |member| Js(window.into()).get(member)?.get("modelContext");
    let can_register = |context: &Js| context.get("registerTool").is_some_and(|method| method.0.is_function());
    ["document", "navigator"].into_iter().filter_map(in_member).find(can_register)
}

impl TopPage {
    pub fn new(
        window: &Window,
        execute: impl Fn(String, JsValue, JsValue) -> Promise + 'static,
        inbox: Inbox,
    ) -> Rc<Self> {
        let execute = Closure::<dyn Fn(String, JsValue, JsValue) -> Promise>::new(execute);
        Rc::new(Self {
            context: RefCell::new(find_context(window)),
            registrations: RefCell::default(),
            execute: execute.into_js_value().unchecked_into(),
            hold: Cell::new(None),
            inbox,
        })
    }

    /// Whether there is a context now where there was none.
    pub fn find_late_context(&self, window: &Window) -> bool {
        self.context().is_none()
            && find_context(window).is_some_and(|found| self.context.replace(Some(found)).is_none())
    }

    pub fn publish(self: &Rc<Self>, slot: SlotId, name: &str, mut descriptor: Js) {
        let (Some(context), Some(top_name), Ok(controller)) =
            (self.context(), descriptor.get("name"), AbortController::new())
        else {
            return self.inbox.send(Input::Published(slot));
        };
        descriptor.set("execute", Js(self.execute.bind1(&JsValue::UNDEFINED, &name.into()).into()));
        let attempt = Attempt { context, slot, name: top_name.clone(), descriptor, signal: controller.signal() };
        let registration = Registration { name: top_name, controller, is_accepted: false };
        self.registrations.borrow_mut().insert(slot, Box::new(registration));
        // Firefox's context, known by its `unregisterTool`, replaces a tool of the same name without a word.
        match attempt.context.get("unregisterTool").and_then(|_| attempt.context.invoke("getTools", &[])) {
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
    }

    pub fn hold(&self, held: bool) {
        self.hold.take();
        if let Some(context) = self.context().filter(|context| held && context.get("waitForToolsUntil").is_some()) {
            let (hold, released) = oneshot::channel();
            self.hold.set(Some(hold));
            context.invoke("waitForToolsUntil", &[&future_to_promise(released.map(|_| Ok(JsValue::UNDEFINED)))]);
        }
    }

    fn context(&self) -> Option<Js> {
        self.context.borrow().clone()
    }

    async fn register_unless_held(self: Rc<Self>, attempt: Attempt, held: Result<JsValue, JsValue>) {
        let held = Js(outcome_of(held).await.unwrap_or_default());
        if held.items().any(|tool| tool.get("name").as_ref() == Some(&attempt.name)) {
            self.inbox.send(Input::PublishFailed { slot: attempt.slot, rejection: Rejection::NameTaken });
        } else if !attempt.signal.aborted() {
            self.register(attempt);
        }
    }

    fn register(self: &Rc<Self>, attempt: Attempt) {
        let Attempt { context, slot, name, descriptor, signal } = attempt;
        let options = Js::with("signal", signal);
        match context.invoke("registerTool", &[&descriptor.0, &options.0]).unwrap_or(Err(JsValue::UNDEFINED)) {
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
            context.invoke("unregisterTool", &[&name.0]);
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
