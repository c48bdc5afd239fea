//! What `js/toolhoist.ts` calls.

use js_sys::{Function, Promise};
use toolhoist_core::{PageValue, limits};
use wasm_bindgen::prelude::*;
use web_sys::HtmlIFrameElement;

use crate::console;
use crate::driver::Notice;
use crate::toolhoist::Toolhoist;
use crate::value::Js;

/// Smaller and quicker than the standard allocator.
#[cfg(target_arch = "wasm32")]
#[global_allocator]
static ALLOCATOR: talc::wasm::WasmDynamicTalc = talc::wasm::new_wasm_dynamic_allocator();

#[wasm_bindgen(raw_module = "../small-json.js")]
extern "C" {
    #[wasm_bindgen(catch, js_name = isSmallJson)]
    fn is_small_json(value: &JsValue, limit: usize) -> Result<bool, JsValue>;
}

#[wasm_bindgen(start)]
fn report_panics() {
    std::panic::set_hook(Box::new(|panic| console::say("error", &format!("Toolhoist: {panic}"), None)));
}

#[wasm_bindgen]
pub struct Handle {
    proxy: Toolhoist,
    subscribed: Option<Promise>,
}

fn notifier(notify: Function) -> impl Fn(Notice) {
    move |notice| drop(notify.call1(&JsValue::UNDEFINED, &(notice == Notice::Changed).into()))
}

#[wasm_bindgen]
impl Handle {
    /// `notify` gets true when the tools changed, and false when there are new records.
    pub fn attach(iframe: JsValue, options: JsValue, notify: Function) -> Result<Handle, JsValue> {
        let iframe: HtmlIFrameElement =
            iframe.dyn_into().map_err(|_| js_sys::TypeError::new("Toolhoist: attach needs an <iframe> element."))?;
        Ok(Self { proxy: Toolhoist::attach(iframe, &options, notifier(notify))?, subscribed: None })
    }

    pub fn attach_playground(client: JsValue, options: JsValue, notify: Function) -> Result<Handle, JsValue> {
        let fits = |result: &JsValue| is_small_json(result, limits::PAYLOAD_BYTES).unwrap_or(false);
        let (proxy, subscribed) = Toolhoist::follow_playground(client, fits, &options, notifier(notify))?;
        Ok(Self { proxy, subscribed: Some(subscribed) })
    }

    pub fn subscribed(&self) -> Option<Promise> {
        self.subscribed.clone()
    }

    pub fn tools(&self) -> JsValue {
        self.proxy.tools()
    }

    pub fn revision(&self) -> u32 {
        self.proxy.core().revision()
    }

    pub fn usage(&self) -> JsValue {
        Js::of(&self.proxy.usage()).0
    }

    pub fn site_url(&self) -> Option<String> {
        Some(self.proxy.core().site()?.url().into())
    }

    pub fn resolve_in_site(&self, path: &str) -> Option<String> {
        self.proxy.core().site()?.resolve(path)
    }

    pub fn path_in_site(&self, url: &str) -> Option<String> {
        self.proxy.core().site()?.path_of(&Js::resolve_url(url, url)?)
    }

    pub fn last_seq(&self) -> u32 {
        self.proxy.core().timeline().last_seq()
    }

    pub fn records_since(&self, seq: u32) -> JsValue {
        Js::of(&self.proxy.core().timeline().since(seq).collect::<Vec<_>>()).0
    }

    pub fn call(&self, name: &str, input: JsValue, options: JsValue) -> Promise {
        self.proxy.call(name, input, options)
    }

    pub fn settled(&self) -> Promise {
        self.proxy.settled()
    }

    pub fn forget_pages(&self) {
        self.proxy.forget_pages();
    }

    pub fn detach(&self) {
        self.proxy.detach();
    }
}
