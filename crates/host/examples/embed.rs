//! A Rust wasm app that embeds a site and calls one of its tools.

use std::cell::RefCell;

use toolhoist_host::Toolhoist;
use wasm_bindgen::prelude::*;
use web_sys::HtmlIFrameElement;

thread_local!(static PROXY: RefCell<Option<Toolhoist>> = const { RefCell::new(None) });

/// Puts the tools of `iframe` on this page, and resolves with the result of the one named `tool`.
#[wasm_bindgen]
pub async fn embed(iframe: HtmlIFrameElement, tool: String) -> Result<JsValue, JsValue> {
    let proxy = Toolhoist::attach(iframe, &JsValue::UNDEFINED, |_| {})?;
    proxy.settled().await?;
    let result = proxy.call(&tool, JsValue::UNDEFINED, JsValue::UNDEFINED).await;
    // Dropping the proxy would take its tools off the page.
    PROXY.set(Some(proxy));
    result
}
