//! The Toolhoist proxy in the browser: it carries out the effects of [`toolhoist_core`] with ports, one timer and the top
//! page's `modelContext`.
//!
//! ```no_run
//! use toolhoist_host::{Notice, Toolhoist};
//! use wasm_bindgen::JsValue;
//!
//! fn embed(iframe: web_sys::HtmlIFrameElement, redraw: fn()) -> Result<Toolhoist, JsValue> {
//!     Toolhoist::attach(iframe, &JsValue::UNDEFINED, move |notice| {
//!         if notice == Notice::Changed {
//!             redraw();
//!         }
//!     })
//! }
//! ```
#![no_std]
#![warn(missing_docs)]

extern crate alloc;
#[cfg(feature = "std")]
extern crate std;

mod callers;
mod deferred;
mod driver;
#[cfg(feature = "exports")]
mod exports;
mod frame;
mod links;
mod listener;
mod next_task;
mod playground;
mod top_page;
mod value;

use alloc::boxed::Box;
use alloc::rc::Rc;
use alloc::vec::Vec;

use js_sys::Promise;
use toolhoist_core::timeline::Record;
use toolhoist_core::{Caller, Config, Input, Usage};
use wasm_bindgen::prelude::*;
use web_sys::HtmlIFrameElement;

use crate::driver::Driver;
use crate::frame::Frame;
use crate::playground::Playground;
use crate::value::Js;

/// What a proxy tells its owner.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Notice {
    /// [`Toolhoist::tools`] changed.
    Changed,
    /// [`Toolhoist::records_since`] has more to give.
    Recorded,
}

/// A running proxy. Dropping it detaches it.
pub struct Toolhoist(Rc<Driver>);

impl Toolhoist {
    /// Follows the documents under `iframe`. `options` is the options object of the JavaScript API, or `undefined`.
    pub fn attach(
        iframe: HtmlIFrameElement,
        options: &JsValue,
        notify: impl Fn(Notice) + 'static,
    ) -> Result<Self, JsValue> {
        let proxy = Self::start(options, Some(&frame::default_origin(&iframe)), Box::new(notify))?;
        Frame::watch(&proxy.0, iframe)?;
        Ok(proxy)
    }

    /// Follows a stock `@wp-playground/client`. The promise settles as the subscription to it does.
    pub fn attach_playground(
        client: JsValue,
        options: &JsValue,
        notify: impl Fn(Notice) + 'static,
    ) -> Result<(Self, Promise), JsValue> {
        let proxy = Self::start(options, None, Box::new(notify))?;
        let subscribed = Playground::subscribe(&proxy.0, client)?;
        Ok((proxy, subscribed))
    }

    fn start(options: &JsValue, origin: Option<&str>, notify: Box<dyn Fn(Notice)>) -> Result<Self, JsValue> {
        let options = Js(options.clone());
        let config = Config::read(&options, origin).map_err(|message| js_sys::TypeError::new(&message))?;
        Ok(Self(Driver::new(config, &options, notify)?))
    }

    /// Every offered tool, as an array of plain objects.
    pub fn tools(&self) -> JsValue {
        self.0.core().tools().0
    }

    /// How much of the budget is in use.
    pub fn usage(&self) -> Usage {
        self.0.core().usage()
    }

    /// The timeline's records that came after `seq`. With 0, all that are kept.
    pub fn records_since(&self, seq: u32) -> Vec<Record> {
        self.0.core().timeline().since(seq).cloned().collect()
    }

    /// Calls a tool. `options` may hold a `signal`. The promise resolves with the value or a failure, and never rejects.
    pub fn call(&self, name: &str, input: JsValue, options: JsValue) -> Promise {
        self.0.notice_navigation();
        callers::call(&self.0, name, Js(input), &Js(options), Caller::Api)
    }

    /// Resolves when each document has loaded and its tools are on the top page.
    pub fn settled(&self) -> Promise {
        self.0.notice_navigation();
        self.0.notice_context();
        callers::wait(&self.0)
    }

    /// Withdraws every tool, ends pending calls, and frees every listener, timer and port.
    pub fn detach(&self) {
        self.0.handle(Input::Detach);
    }
}

impl Drop for Toolhoist {
    fn drop(&mut self) {
        self.detach();
    }
}
