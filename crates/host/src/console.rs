//! Words for the developer.

use toolhoist_core::PageValue;
use wasm_bindgen::prelude::*;

use crate::value::Js;

/// `level` is a method of `console`. Some pages make it throw, which must not cut the proxy's work short.
pub fn say(level: &'static str, message: &str, cause: Option<&JsValue>) {
    if let Some(console) = Js(js_sys::global().into()).get("console") {
        // Part of a message can be the site's, so it is never the format.
        let (format, message) = ("%s".into(), message.into());
        console.invoke(level, &[&format, &message].into_iter().chain(cause).collect::<Vec<_>>());
    }
}
