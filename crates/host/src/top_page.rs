//! The top page's `modelContext`, of which only `registerTool` is assumed. It is never patched.

use std::cell::{Cell, RefCell};
use std::collections::VecDeque;
use std::rc::Rc;

use js_sys::{Function, Promise};
use toolhoist_core::{Caller, Input, PageValue, SlotId};
use wasm_bindgen::prelude::*;
use web_sys::{AbortController, Window};

use crate::callers;
use crate::driver::{Driver, Resolver, deferred};
use crate::value::Js;

struct Registration {
    slot: SlotId,
    name: Js,
    controller: AbortController,
    /// Until then the name may be the host's, which `unregisterTool` would remove.
    is_accepted: bool,
}

pub struct TopPage {
    context: RefCell<Option<Js>>,
    /// In order of slot.
    registrations: RefCell<VecDeque<Registration>>,
    /// Takes a name, an input and options. The page's collector owns it, since an agent may keep it past `detach`.
    execute: Function,
    hold: Cell<Option<Resolver>>,
}

fn find_context(window: &Window) -> Option<Js> {
    let in_member = |member| Js(window.into()).get(member)?.get("modelContext");
    let can_register = |context: &Js| context.get("registerTool").is_some_and(|method| method.0.is_function());
    ["document", "navigator"].into_iter().filter_map(in_member).find(can_register)
}

impl TopPage {
    pub fn new(driver: &Rc<Driver>) -> Self {
        let context = RefCell::new(find_context(&driver.window));
        let driver = driver.clone();
        let execute =
            Closure::<dyn Fn(String, JsValue, JsValue) -> Promise>::new(move |name: String, input, options| {
                callers::call(&driver, &name, Js(input), &Js(options), Caller::Agent)
            });
        Self {
            context,
            registrations: RefCell::default(),
            execute: execute.into_js_value().unchecked_into(),
            hold: Cell::new(None),
        }
    }

    /// Whether there is a context now where there was none.
    pub fn find_late_context(&self, window: &Window) -> bool {
        self.context().is_none()
            && find_context(window).is_some_and(|found| self.context.replace(Some(found)).is_none())
    }

    pub fn publish(&self, driver: &Rc<Driver>, slot: SlotId, name: &str, mut descriptor: Js) {
        let (Some(context), Some(top_name), Ok(controller)) =
            (self.context(), descriptor.get("name"), AbortController::new())
        else {
            return driver.handle(Input::Published(slot));
        };
        descriptor.set("execute", Js(self.execute.bind1(&JsValue::UNDEFINED, &name.into()).into()));
        let options = Js::object(&[("signal", Js(controller.signal().into()))]);
        self.registrations.borrow_mut().push_back(Registration {
            slot,
            name: top_name.clone(),
            controller,
            is_accepted: false,
        });
        match context.invoke("registerTool", &[&descriptor.0, &options.0]).unwrap_or(Err(JsValue::UNDEFINED)) {
            Ok(pending) if Js(pending.clone()).get("then").is_some() => {
                driver.after(Ok(pending), Box::new(move |driver, result| answered(driver, slot, &top_name, result)));
            }
            // An older context answers at once, and the next effect may already depend on that.
            result => answered(driver, slot, &top_name, result),
        }
    }

    pub fn withdraw(&self, slot: SlotId) {
        let registration = self.position(slot).and_then(|index| self.registrations.borrow_mut().remove(index));
        let Some(registration) = registration else { return };
        if registration.is_accepted {
            self.unregister_by_name(&registration.name);
        }
        registration.controller.abort();
    }

    pub fn hold(&self, held: bool) {
        if let Some(resolver) = self.hold.take() {
            resolver.resolve(&JsValue::UNDEFINED);
        }
        if let Some(context) = self.context().filter(|_| held) {
            let (promise, resolver) = deferred();
            self.hold.set(Some(resolver));
            context.invoke("waitForToolsUntil", &[&promise]);
        }
    }

    fn context(&self) -> Option<Js> {
        self.context.borrow().clone()
    }

    fn position(&self, slot: SlotId) -> Option<usize> {
        self.registrations.borrow().binary_search_by_key(&slot, |registration| registration.slot).ok()
    }

    /// For contexts older than the `signal` option.
    fn unregister_by_name(&self, name: &Js) {
        if let Some(context) = self.context() {
            context.invoke("unregisterTool", &[&name.0]);
        }
    }

    fn accept(&self, slot: SlotId, name: &Js) {
        if let Some(index) = self.position(slot) {
            self.registrations.borrow_mut()[index].is_accepted = true;
        } else if !self.registrations.borrow().iter().any(|registration| registration.name == *name) {
            self.unregister_by_name(name);
        }
    }
}

fn answered(driver: &Rc<Driver>, slot: SlotId, name: &Js, result: Result<JsValue, JsValue>) {
    match (result, driver.attachment()) {
        (Ok(_), Some(attachment)) => {
            attachment.top_page.accept(slot, name);
            driver.handle(Input::Published(slot));
        }
        (Err(error), Some(_)) => driver.handle(Input::PublishFailed { slot, error: Js(error).describe_throw() }),
        (_, None) => {}
    }
}
