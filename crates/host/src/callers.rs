//! The promises of pending calls and of `settled()`.

use std::cell::{Cell, RefCell};

use gloo_events::EventListener;
use js_sys::Promise;
use litemap::LiteMap;
use toolhoist_core::{CallId, CallRequest, Caller, Input, PageValue, WaitId};
use wasm_bindgen::prelude::*;
use web_sys::AbortSignal;

use crate::inbox::Inbox;
use crate::value::Js;

#[wasm_bindgen]
extern "C" {
    /// A result goes straight from the port to its promise, which keeps it in order with the effects around it.
    type Resolvers;
    #[wasm_bindgen(js_namespace = Promise, js_name = withResolvers)]
    fn with_resolvers() -> Resolvers;
    #[wasm_bindgen(method, getter)]
    fn promise(this: &Resolvers) -> Promise;
    #[wasm_bindgen(method)]
    fn resolve(this: &Resolvers, value: &JsValue);
}

struct Pending {
    resolvers: Resolvers,
    _on_abort: Option<EventListener>,
}

pub struct Callers {
    pending: RefCell<LiteMap<u32, Box<Pending>>>,
    last_id: Cell<u32>,
    inbox: Inbox,
}

impl Callers {
    pub fn new(inbox: Inbox) -> Self {
        Self { pending: RefCell::default(), last_id: Cell::new(0), inbox }
    }

    pub fn call(&self, name: &str, input: Js, options: &Js, caller: Caller) -> Promise {
        // Written here, not in the core: `toJSON` is the caller's code, and may call back in.
        let input = if input.0.is_null_or_undefined() { Some(Js::of("{}")) } else { input.stringify() };
        let signal = options.get("signal").and_then(|signal| signal.0.dyn_into::<AbortSignal>().ok());
        let id = CallId(self.next_id());
        let on_abort = signal.as_ref().map(|signal| {
            let inbox = self.inbox.clone();
            EventListener::once(signal, "abort", move |_| inbox.send(Input::Cancel(id)))
        });
        let promise = self.add(id.0, on_abort);
        let aborted = signal.is_some_and(|signal| signal.aborted());
        self.inbox.send(Input::Call(CallRequest { id, name: name.into(), input, caller, aborted }));
        promise
    }

    pub fn wait(&self) -> Promise {
        let id = WaitId(self.next_id());
        let promise = self.add(id.0, None);
        self.inbox.send(Input::Wait(id));
        promise
    }

    pub fn settle(&self, call: CallId, value: &Js) {
        self.resolve(call.0, &value.0);
    }

    pub fn end_wait(&self, wait: WaitId) {
        self.resolve(wait.0, &JsValue::UNDEFINED);
    }

    fn next_id(&self) -> u32 {
        self.last_id.update(|id| id.wrapping_add(1));
        self.last_id.get()
    }

    fn add(&self, id: u32, on_abort: Option<EventListener>) -> Promise {
        let resolvers = with_resolvers();
        let promise = resolvers.promise();
        self.pending.borrow_mut().insert(id, Box::new(Pending { resolvers, _on_abort: on_abort }));
        promise
    }

    fn resolve(&self, id: u32, value: &JsValue) {
        let pending = self.pending.borrow_mut().remove(&id);
        if let Some(pending) = pending {
            pending.resolvers.resolve(value);
        }
    }
}
