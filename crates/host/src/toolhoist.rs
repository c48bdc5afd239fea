//! The proxy as a Rust app holds it.

use std::cell::Ref;
use std::rc::Rc;

use js_sys::Promise;
use toolhoist_core::timeline::Record;
use toolhoist_core::{Caller, Config, Input, PageValue, Proxy, Usage};
use wasm_bindgen::prelude::*;
use web_sys::{HtmlIFrameElement, Window};

use crate::driver::{Driver, Notice, Source};
use crate::frame::{self, Frame};
use crate::inbox::Inbox;
use crate::links::Links;
use crate::playground::{IsSmallJson, Playground};
use crate::value::Js;

/// A running proxy. Dropping it detaches it.
pub struct Toolhoist {
    driver: Rc<Driver>,
    /// The `tools` of the `map` option, or `undefined`.
    mapped_tools: Js,
}

impl Toolhoist {
    /// Follows the documents under `iframe`. `options` is the options object of the JavaScript API, or `undefined`.
    pub fn attach(
        iframe: HtmlIFrameElement,
        options: &JsValue,
        notify: impl Fn(Notice) + 'static,
    ) -> Result<Self, JsValue> {
        let origin = frame::default_origin(&iframe);
        let (proxy, window, inbox) = Self::new(options, Some(&origin))?;
        let frame = Frame::watch(&window, iframe, &inbox)?;
        let state = frame.state();
        proxy.driver.attach(Source::Frame(frame, Links::new(inbox)), options, Box::new(notify))?;
        proxy.forget_pages();
        proxy.driver.handle(state);
        Ok(proxy)
    }

    /// Follows a stock `@wp-playground/client`. The promise settles as the subscription to it does.
    pub fn attach_playground(
        client: JsValue,
        options: &JsValue,
        notify: impl Fn(Notice) + 'static,
    ) -> Result<(Self, Promise), JsValue> {
        Self::follow_playground(client, |_| false, options, notify)
    }

    pub(crate) fn follow_playground(
        client: JsValue,
        is_small_json: IsSmallJson,
        options: &JsValue,
        notify: impl Fn(Notice) + 'static,
    ) -> Result<(Self, Promise), JsValue> {
        let (proxy, _, inbox) = Self::new(options, None)?;
        let playground = Rc::new(Playground::new(client, is_small_json, proxy.driver.token, inbox));
        proxy.driver.attach(Source::Playground(playground.clone()), options, Box::new(notify))?;
        proxy.driver.handle(Input::FrameNavigating);
        Ok((proxy, playground.subscribe()?))
    }

    fn new(options: &JsValue, origin: Option<&str>) -> Result<(Self, Window, Inbox), JsValue> {
        let config = Config::read(&Js(options.clone()), origin).map_err(|message| js_sys::TypeError::new(&message))?;
        let driver = Driver::new(config)?;
        let (window, inbox) = (driver.window.clone(), driver.inbox());
        // A copy, since the embedder's own objects may have getters that call back in.
        let mapped_tools = Js(options.clone()).get("map").and_then(|map| map.get("tools")?.stringify()?.parse());
        Ok((Self { driver, mapped_tools: mapped_tools.unwrap_or(Js(JsValue::UNDEFINED)) }, window, inbox))
    }

    /// Every offered tool, as an array of plain objects.
    pub fn tools(&self) -> JsValue {
        self.core().tools().0
    }

    /// How much of the budget is in use.
    pub fn usage(&self) -> Usage {
        self.core().usage()
    }

    /// The timeline's records that came after `seq`. With 0, all that are kept.
    pub fn records_since(&self, seq: u32) -> Vec<Record> {
        self.core().timeline().since(seq).cloned().collect()
    }

    /// Calls a tool. `options` may hold a `signal`. The promise resolves with the value or a failure, and never rejects.
    pub fn call(&self, name: &str, input: JsValue, options: JsValue) -> Promise {
        self.driver.notice_navigation();
        self.driver.callers.call(name, Js(input), &Js(options), Caller::Api)
    }

    /// Resolves when each document has loaded and its tools are on the top page.
    pub fn settled(&self) -> Promise {
        self.driver.notice_navigation();
        self.driver.notice_context();
        self.driver.callers.wait()
    }

    /// Forgets the tools of the pages that the frame has left, as after a reset of the site. Those of the map stay.
    pub fn forget_pages(&self) {
        self.driver.handle(Input::Map(self.mapped_tools.clone()));
    }

    /// Withdraws every tool, ends pending calls, and frees every listener, timer and port.
    pub fn detach(&self) {
        self.driver.handle(Input::Detach);
    }

    pub(crate) fn core(&self) -> Ref<'_, Proxy<Js>> {
        self.driver.core()
    }
}

impl Drop for Toolhoist {
    fn drop(&mut self) {
        self.detach();
    }
}
