//! The promises of pending calls and of `settled()`.

use alloc::boxed::Box;
use alloc::rc::Rc;
use core::cell::{Cell, RefCell};

use js_sys::Promise;
use litemap::LiteMap;
use toolhoist_core::{CallId, CallRequest, Caller, Input, PageValue, WaitId};
use wasm_bindgen::prelude::*;
use web_sys::AbortSignal;

use crate::driver::{Driver, Resolver, deferred};
use crate::listener::{Listener, callback};
use crate::value::Js;

struct Pending {
    resolver: Resolver,
    _on_abort: Option<Listener>,
}

#[derive(Default)]
pub struct Callers {
    pending: RefCell<LiteMap<u32, Box<Pending>>>,
    last_id: Cell<u32>,
}

impl Callers {
    fn next_id(&self) -> u32 {
        self.last_id.update(|id| id.wrapping_add(1));
        self.last_id.get()
    }

    fn add(&self, id: u32, on_abort: Option<Listener>) -> Promise {
        let (promise, resolver) = deferred();
        self.pending.borrow_mut().insert(id, Box::new(Pending { resolver, _on_abort: on_abort }));
        promise
    }

    fn resolve(&self, id: u32, value: &JsValue) {
        let pending = self.pending.borrow_mut().remove(&id);
        if let Some(pending) = pending {
            pending.resolver.resolve(value);
        }
    }

    pub fn settle(&self, call: CallId, value: &Js) {
        self.resolve(call.0, &value.0);
    }

    pub fn end_wait(&self, wait: WaitId) {
        self.resolve(wait.0, &JsValue::UNDEFINED);
    }
}

pub fn call(driver: &Rc<Driver>, name: &str, input: Js, options: &Js, caller: Caller) -> Promise {
    let id = CallId(driver.callers.next_id());
    // Written here, not in the core: `toJSON` is the caller's code, and may call back in.
    let input = if input.0.is_null_or_undefined() { Some(Js("{}".into())) } else { input.stringify() };
    let signal = options.get("signal").and_then(|signal| signal.0.dyn_into::<AbortSignal>().ok());
    let aborted = signal.as_ref().is_some_and(AbortSignal::aborted);
    let on_abort = signal.map(|signal| {
        let driver = driver.clone();
        Listener::new(&signal, "abort", callback(move |_| driver.handle(Input::Cancel(id))))
    });
    let promise = driver.callers.add(id.0, on_abort);
    driver.handle(Input::Call(CallRequest { id, name: name.into(), input, caller, aborted }));
    promise
}

pub fn wait(driver: &Rc<Driver>) -> Promise {
    let id = WaitId(driver.callers.next_id());
    let promise = driver.callers.add(id.0, None);
    driver.handle(Input::Wait(id));
    promise
}
