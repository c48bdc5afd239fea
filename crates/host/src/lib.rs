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
#![warn(missing_docs)]

mod callers;
mod consent;
mod console;
mod context;
mod driver;
#[cfg(feature = "exports")]
mod exports;
mod frame;
mod inbox;
mod ledger;
mod links;
mod next_task;
mod playground;
mod port;
mod task;
mod toolhoist;
mod top_page;
mod value;

pub use driver::Notice;
pub use toolhoist::Toolhoist;
