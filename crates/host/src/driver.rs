//! Feeds the core and carries out its effects.
//!
//! Page code can call back in from any effect, so no borrow is held while JavaScript runs.

use alloc::boxed::Box;
use alloc::rc::{Rc, Weak};
use core::cell::{Cell, Ref, RefCell};

use js_sys::{Function, Promise};
use toolhoist_core::{CallId, Config, Effect, Input, Millis, PageValue, Proxy};
use wasm_bindgen::prelude::*;
use wasm_bindgen_futures::{JsFuture, spawn_local};
use web_sys::{Performance, Window};

use crate::Notice;
use crate::callers::{self, Callers};
use crate::frame::{self, Frame};
use crate::links::Links;
use crate::listener::{Callback, Timer, callback};
use crate::next_task::NextTask;
use crate::playground::Playground;
use crate::top_page::TopPage;
use crate::value::Js;

/// Everything that an attached proxy holds in the page. Dropping it frees each listener, timer and port.
pub struct Attachment {
    pub frame: RefCell<Option<Frame>>,
    pub playground: RefCell<Option<Rc<Playground>>>,
    pub links: Links,
    pub top_page: TopPage,
    pub cancel: Callback,
    next_task: NextTask,
    timer: Cell<Option<Timer>>,
    authorize: Option<Function>,
    notify: Box<dyn Fn(Notice)>,
}

pub struct Driver {
    pub window: Window,
    /// Tells this proxy from others, to guests and to a Playground.
    pub token: u32,
    pub callers: Callers,
    core: RefCell<Proxy<Js>>,
    attachment: RefCell<Option<Rc<Attachment>>>,
    clock: Performance,
    is_draining: Cell<bool>,
}

impl Driver {
    pub fn new(config: Config, options: &Js, notify: Box<dyn Fn(Notice)>) -> Result<Rc<Self>, JsValue> {
        let no_page = || js_sys::Error::new("Toolhoist: a proxy needs a browser page.");
        let window = web_sys::window().ok_or_else(no_page)?;
        let clock = window.performance().ok_or_else(no_page)?;
        let token = (js_sys::Math::random() * f64::from(u32::MAX)) as u32;
        let driver = Rc::new(Self {
            core: RefCell::new(Proxy::new(config, token, clock.now())),
            callers: Callers::default(),
            attachment: RefCell::new(None),
            is_draining: Cell::new(false),
            window,
            token,
            clock,
        });
        driver.attachment.replace(Some(Rc::new(Attachment {
            frame: RefCell::new(None),
            playground: RefCell::new(None),
            links: Links::default(),
            next_task: NextTask::new()?,
            top_page: TopPage::new(&driver),
            cancel: callers::canceller(&driver),
            timer: Cell::new(None),
            authorize: options.get("authorize").map(|authorize| authorize.0.unchecked_into()),
            notify,
        })));
        Ok(driver)
    }

    pub fn core(&self) -> Ref<'_, Proxy<Js>> {
        self.core.borrow()
    }

    /// `None` once detached.
    pub fn attachment(&self) -> Option<Rc<Attachment>> {
        self.attachment.borrow().clone()
    }

    pub fn handle(self: &Rc<Self>, input: Input<Js>) {
        self.core.borrow_mut().handle(self.clock.now(), input);
        // An input from inside an effect only adds to the queue, which keeps effects in order.
        if self.is_draining.replace(true) {
            return;
        }
        while let Some(effect) = self.next_effect() {
            self.apply(effect);
        }
        self.is_draining.set(false);
    }

    /// Runs `then` when `result`, which may be a promise or a throw, has settled, unless the proxy is gone.
    pub fn after(self: &Rc<Self>, result: Result<JsValue, JsValue>, then: Continuation) {
        let driver: Weak<Self> = Rc::downgrade(self);
        let settled = JsFuture::from(match result {
            Ok(value) => Promise::resolve(&value),
            Err(error) => Promise::reject(&error),
        });
        spawn_local(async move {
            let result = settled.await;
            if let Some(driver) = driver.upgrade() {
                then(&driver, result);
            }
        });
    }

    /// A change of `src` reaches its observer only in a microtask, too late for a `settled()` on the next line.
    pub fn notice_navigation(self: &Rc<Self>) {
        if self
            .attachment()
            .is_some_and(|attachment| attachment.frame.borrow().as_ref().is_some_and(Frame::take_src_change))
        {
            self.handle(Input::FrameNavigating);
        }
    }

    pub fn notice_context(self: &Rc<Self>) {
        if self.attachment().is_some_and(|attachment| attachment.top_page.find_late_context(&self.window)) {
            self.handle(Input::ContextAppeared);
        }
    }

    fn next_effect(&self) -> Option<Effect<Js>> {
        self.core.borrow_mut().next_effect()
    }

    fn apply(self: &Rc<Self>, effect: Effect<Js>) {
        match (effect, self.attachment()) {
            (Effect::Settle { call, value }, _) => self.callers.settle(call, &value),
            (Effect::Settled(wait), _) => self.callers.end_wait(wait),
            (_, None) => {}
            (Effect::Probe(message), Some(page)) => {
                if let Some(window) = page.frame.borrow().as_ref().and_then(Frame::window) {
                    frame::post_to_all(&window, &message);
                }
            }
            (Effect::Post { frame, origin, message }, _) => frame::post(&frame, &message, &origin),
            (Effect::Navigate { mut frame, url }, Some(page)) => {
                // In a task of its own, so that the browser does not take the new page for the call's result.
                page.next_task.run(Box::new(move || frame.set("location", Js(url.into()))));
            }
            (Effect::Open { document, port }, Some(page)) => page.links.open(self, document, port),
            (Effect::Send { document, command }, Some(page)) => {
                let playground = page.playground.borrow().clone();
                match playground {
                    Some(playground) => playground.send(self, document, command),
                    None => page.links.send(document, command, &page.next_task),
                }
            }
            (Effect::Close(document), Some(page)) => page.links.close(document),
            (Effect::Publish { slot, name, descriptor }, Some(page)) => {
                page.top_page.publish(self, slot, &name, descriptor)
            }
            (Effect::Withdraw(slot), Some(page)) => page.top_page.withdraw(slot),
            (Effect::Hold(held), Some(page)) => page.top_page.hold(held),
            (Effect::Authorize { call, request }, Some(page)) => self.ask(page.authorize.as_ref(), call, &request),
            (Effect::Wake(time), Some(page)) => page.timer.set(self.timer_for(time)),
            (Effect::Changed, Some(page)) => {
                self.notice_context();
                (page.notify)(Notice::Changed);
            }
            (Effect::Recorded, Some(page)) => (page.notify)(Notice::Recorded),
            (Effect::Warn(warning), _) => self.warn("%s", &warning.into()),
            (Effect::Finish, Some(page)) => {
                self.attachment.take();
                if let Some(playground) = page.playground.take() {
                    playground.unsubscribe(self);
                }
            }
        }
    }

    fn ask(self: &Rc<Self>, authorize: Option<&Function>, call: CallId, request: &Js) {
        let answer = authorize.map_or(Ok(JsValue::FALSE), |authorize| authorize.call1(&JsValue::UNDEFINED, &request.0));
        self.after(
            answer,
            Box::new(move |driver, answer| {
                if let Err(error) = &answer {
                    driver.warn("Toolhoist: authorize threw, so the call is denied.", error);
                }
                driver.handle(Input::Consent { call, granted: answer == Ok(JsValue::TRUE) });
            }),
        );
    }

    fn warn(&self, format: &str, value: &JsValue) {
        // Some pages make the console throw, which must not cut the queue of effects short.
        if let Some(console) = Js(self.window.clone().into()).get("console") {
            console.invoke("warn", &[&format.into(), value]);
        }
    }

    fn timer_for(self: &Rc<Self>, time: Millis) -> Option<Timer> {
        let driver = self.clone();
        Timer::new(&self.window, (time - self.clock.now() + 1.0) as i32, callback(move |_| driver.handle(Input::Wake)))
    }
}

pub type Continuation = Box<dyn FnOnce(&Rc<Driver>, Result<JsValue, JsValue>)>;
