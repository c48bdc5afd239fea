//! Feeds the core and carries out its effects.
//!
//! Page code can call back in from any effect, so no borrow is held while JavaScript runs.

use std::cell::{Cell, Ref, RefCell};
use std::rc::{Rc, Weak};

use gloo_events::EventListener;
use gloo_timers::callback::Timeout;
use toolhoist_core::{Caller, Config, Effect, Input, PageValue, Proxy};
use wasm_bindgen::prelude::*;
use web_sys::{AbortSignal, Performance, Window};

use crate::callers::Callers;
use crate::consent::Consent;
use crate::console;
use crate::context::Context;
use crate::frame::{self, Frame};
use crate::inbox::Inbox;
use crate::links::Links;
use crate::next_task::NextTask;
use crate::playground::Playground;
use crate::top_page::TopPage;
use crate::value::Js;

/// What a proxy tells its owner.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Notice {
    /// Its tools changed.
    Changed,
    /// Its timeline has new records.
    Recorded,
}

/// Where the tools come from.
pub enum Source {
    Frame(Frame, Links),
    Playground(Rc<Playground>),
}

/// Everything that an attached proxy holds in the page. Dropping it frees each listener, timer and port.
struct Attachment {
    source: Source,
    top_page: Rc<TopPage>,
    consent: Consent,
    next_task: NextTask,
    timer: Cell<Option<Timeout>>,
    _on_abort: Option<EventListener>,
    notify: Box<dyn Fn(Notice)>,
}

pub struct Driver {
    pub window: Window,
    /// Tells this proxy from others, to guests and to a Playground.
    pub token: u32,
    pub callers: Callers,
    core: RefCell<Proxy<Js>>,
    /// `None` once detached.
    attachment: RefCell<Option<Rc<Attachment>>>,
    inbox: Inbox,
    clock: Performance,
    is_draining: Cell<bool>,
}

impl Driver {
    pub fn new(config: Config) -> Result<Rc<Self>, JsValue> {
        let no_page = || js_sys::Error::new("Toolhoist: a proxy needs a browser page.");
        let window = web_sys::window().ok_or_else(no_page)?;
        let clock = window.performance().ok_or_else(no_page)?;
        let token = (js_sys::Math::random() * f64::from(u32::MAX)) as u32;
        let context = Context::find(&window).map(|context| context.kind()).unwrap_or_default();
        Ok(Rc::new_cyclic(|driver: &Weak<Self>| {
            let driver = driver.clone();
            let inbox = Inbox::new(move |input| {
                if let Some(driver) = driver.upgrade() {
                    driver.handle(input);
                }
            });
            Self {
                core: RefCell::new(Proxy::new(config.in_context(context), token, clock.now())),
                callers: Callers::new(inbox.clone()),
                attachment: RefCell::new(None),
                is_draining: Cell::new(false),
                window,
                token,
                inbox,
                clock,
            }
        }))
    }

    /// The core's first effects wait for the next input.
    pub fn attach(
        self: &Rc<Self>,
        source: Source,
        options: &JsValue,
        notify: Box<dyn Fn(Notice)>,
    ) -> Result<(), JsValue> {
        let options = Js(options.clone());
        let signal = options.get("signal").map(|signal| signal.0.unchecked_into::<AbortSignal>());
        if let Some(signal) = signal.as_ref().filter(|signal| signal.aborted()) {
            return Err(signal.reason());
        }
        let inbox = self.inbox();
        let on_abort = signal.map(|signal| EventListener::once(&signal, "abort", move |_| inbox.send(Input::Detach)));
        // An agent may keep a tool past `detach`, and must still get an answer.
        let driver = self.clone();
        let execute =
            move |name: String, input, options| driver.callers.call(&name, Js(input), &Js(options), Caller::Agent);
        self.attachment.replace(Some(Rc::new(Attachment {
            source,
            top_page: TopPage::new(&self.window, self.token, execute, self.inbox()),
            consent: Consent::new(options.get("authorize"), self.inbox()),
            next_task: NextTask::new()?,
            timer: Cell::new(None),
            _on_abort: on_abort,
            notify,
        })));
        Ok(())
    }

    pub fn inbox(&self) -> Inbox {
        self.inbox.clone()
    }

    pub fn core(&self) -> Ref<'_, Proxy<Js>> {
        self.core.borrow()
    }

    pub fn handle(&self, input: Input<Js>) {
        self.core.borrow_mut().handle(self.clock.now(), input);
        // An input from inside an effect only adds to the queue, which keeps effects in order.
        if self.is_draining.replace(true) {
            return;
        }
        while let Some(effect) = self.next_effect() {
            match (effect, self.attachment()) {
                (Effect::Settle { call, value }, attachment) => {
                    self.callers.settle(call, &value);
                    attachment.inspect(|attachment| attachment.consent.forget(call));
                }
                (Effect::Settled(wait), _) => self.callers.end_wait(wait),
                (effect, Some(attachment)) => self.apply(effect, &attachment),
                (_, None) => {}
            }
        }
        self.is_draining.set(false);
    }

    /// A change of `src` reaches its observer only in a microtask, too late for a `settled()` on the next line.
    pub fn notice_navigation(&self) {
        if let Some(attachment) = self.attachment()
            && matches!(&attachment.source, Source::Frame(frame, _) if frame.take_src_change())
        {
            self.handle(Input::FrameNavigating);
        }
    }

    pub fn notice_context(&self) {
        if let Some(kind) = self.attachment().and_then(|attachment| attachment.top_page.find_late_context(&self.window))
        {
            self.handle(Input::ContextAppeared(kind));
        }
    }

    fn attachment(&self) -> Option<Rc<Attachment>> {
        self.attachment.borrow().clone()
    }

    fn next_effect(&self) -> Option<Effect<Js>> {
        self.core.borrow_mut().next_effect()
    }

    fn apply(&self, effect: Effect<Js>, page: &Attachment) {
        match (effect, &page.source) {
            (Effect::Probe(message), Source::Frame(frame, _)) => frame.post_to_all(&message),
            (Effect::Post { frame, origin, message }, _) => frame::post(&frame, &message, &origin),
            (Effect::Navigate { mut frame, url }, _) => {
                // In a task of its own, so that the browser does not take the new page for the call's result.
                page.next_task.run(Box::new(move || frame.set("location", Js(url.into()))));
            }
            (Effect::Open { document, port }, Source::Frame(_, links)) => links.open(document, port),
            (Effect::Close(document), Source::Frame(_, links)) => links.close(document),
            (Effect::Send { document, command }, Source::Frame(_, links)) => {
                links.send(document, command, &page.next_task)
            }
            (Effect::Send { document, command }, Source::Playground(playground)) => playground.send(document, command),
            (Effect::Probe(_) | Effect::Open { .. } | Effect::Close(_), Source::Playground(_)) => {}
            (Effect::Publish { slot, name, descriptor }, _) => page.top_page.publish(slot, &name, descriptor),
            (Effect::Withdraw(slot), _) => page.top_page.withdraw(slot),
            (Effect::ReadTopPage, _) => page.top_page.read_names(),
            (Effect::Hold(held), _) => page.top_page.hold(held),
            (Effect::Authorize { call, request }, _) => page.consent.ask(call, request),
            (Effect::Wake(time), _) => {
                let inbox = self.inbox();
                let delay = (time - self.clock.now() + 1.0).min(i32::MAX.into());
                page.timer.set(Some(Timeout::new(delay as u32, move || inbox.send(Input::Wake))));
            }
            (Effect::Changed, _) => {
                self.notice_context();
                (page.notify)(Notice::Changed);
            }
            (Effect::Recorded, _) => (page.notify)(Notice::Recorded),
            (Effect::Warn(warning), _) => console::say("warn", &warning, None),
            (Effect::Finish, _) => drop(self.attachment.take()),
            (Effect::Settle { .. } | Effect::Settled(_), _) => {}
        }
    }
}
