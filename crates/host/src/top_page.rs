//! The top page's `modelContext`, of which only `registerTool` is assumed. It is never patched.

use alloc::boxed::Box;
use alloc::rc::Rc;
use alloc::string::String;
use core::cell::{Cell, RefCell};

use js_sys::{Function, Promise};
use litemap::LiteMap;
use toolhoist_core::{Caller, Input, PageValue, SlotId};
use wasm_bindgen::prelude::*;
use web_sys::{AbortController, AbortSignal, Window};

use crate::callers;
use crate::deferred::{Deferred, deferred};
use crate::driver::Driver;
use crate::value::Js;

struct Registration {
    name: Js,
    controller: AbortController,
    /// Until then the name may be the host's, which `unregisterTool` would remove.
    is_accepted: bool,
}

pub struct TopPage {
    context: RefCell<Option<Js>>,
    registrations: RefCell<LiteMap<SlotId, Box<Registration>>>,
    /// Takes a name, an input and options. The page's collector owns it, since an agent may keep it past `detach`.
    execute: Function,
    hold: Cell<Option<Deferred>>,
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
        let attempt = Attempt { context, slot, name: top_name.clone(), descriptor, signal: controller.signal() };
        let registration = Registration { name: top_name, controller, is_accepted: false };
        self.registrations.borrow_mut().insert(slot, Box::new(registration));
        // Firefox's context, known by its `unregisterTool`, replaces a tool of the same name without a word.
        match attempt.context.get("unregisterTool").and_then(|_| attempt.context.invoke("getTools", &[])) {
            Some(held) => driver.after(
                held,
                Box::new(move |driver, held| attempt.register_unless_held(driver, &Js(held.unwrap_or_default()))),
            ),
            None => attempt.register(driver),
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
        if let Some(resolver) = self.hold.take() {
            resolver.resolve(&JsValue::UNDEFINED);
        }
        if let Some(context) = self.context().filter(|_| held) {
            let resolver = deferred();
            let promise = resolver.promise();
            self.hold.set(Some(resolver));
            context.invoke("waitForToolsUntil", &[&promise]);
        }
    }

    fn context(&self) -> Option<Js> {
        self.context.borrow().clone()
    }

    /// For contexts older than the `signal` option.
    fn unregister_by_name(&self, name: &Js) {
        if let Some(context) = self.context() {
            context.invoke("unregisterTool", &[&name.0]);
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
}

struct Attempt {
    context: Js,
    slot: SlotId,
    name: Js,
    descriptor: Js,
    signal: AbortSignal,
}

impl Attempt {
    fn register_unless_held(self, driver: &Rc<Driver>, held: &Js) {
        if held.items().any(|tool| tool.get("name").as_ref() == Some(&self.name)) {
            driver.handle(Input::PublishFailed {
                slot: self.slot,
                error: Js::object(&[("name", Js::text("InvalidStateError"))]),
            });
        } else if !self.signal.aborted() {
            self.register(driver);
        }
    }

    fn register(self, driver: &Rc<Driver>) {
        let Self { context, slot, name, descriptor, signal } = self;
        let options = Js::object(&[("signal", Js(signal.into()))]);
        match context.invoke("registerTool", &[&descriptor.0, &options.0]).unwrap_or(Err(JsValue::UNDEFINED)) {
            Ok(pending) if Js(pending.clone()).get("then").is_some() => {
                driver.after(Ok(pending), Box::new(move |driver, result| answered(driver, slot, &name, result)));
            }
            // An older context answers at once, and the next effect may already depend on that.
            result => answered(driver, slot, &name, result),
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
