//! The promises of pending calls and of `settled()`.

use alloc::boxed::Box;
use alloc::rc::Rc;
use core::cell::{Cell, RefCell};

use js_sys::{Function, Promise};
use litemap::LiteMap;
use toolhoist_core::{CallId, CallRequest, Caller, Input, PageValue, WaitId};
use wasm_bindgen::prelude::*;
use web_sys::AbortSignal;

use crate::deferred::{Deferred, deferred};
use crate::driver::Driver;
use crate::listener::{Callback, Listener, callback};
use crate::value::Js;

struct Pending {
    resolver: Deferred,
    _on_abort: Option<Listener<Function>>,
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

    fn add(&self, id: u32, on_abort: Option<Listener<Function>>) -> Promise {
        let resolver = deferred();
        let promise = resolver.promise();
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
    let on_abort = signal.zip(driver.attachment()).map(|(signal, attachment)| {
        let cancel: &Function = attachment.cancel.as_ref().unchecked_ref();
        Listener::new(&signal, "abort", cancel.bind1(&JsValue::UNDEFINED, &id.0.into()).unchecked_into())
    });
    let promise = driver.callers.add(id.0, on_abort);
    driver.handle(Input::Call(CallRequest { id, name: name.into(), input, caller, aborted }));
    promise
}

/// Cancels the call whose id it is bound to. One callback serves all calls, which is cheaper than one each.
pub fn canceller(driver: &Rc<Driver>) -> Callback {
    let driver = driver.clone();
    callback(move |id| driver.handle(Input::Cancel(CallId(Js(id).as_u32().unwrap_or_default()))))
}

pub fn wait(driver: &Rc<Driver>) -> Promise {
    let id = WaitId(driver.callers.next_id());
    let promise = driver.callers.add(id.0, None);
    driver.handle(Input::Wait(id));
    promise
}
