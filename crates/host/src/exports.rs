//! What `js/toolhoist.ts` calls.

use alloc::string::String;

use js_sys::{Function, Promise};
use toolhoist_core::PageValue;
use wasm_bindgen::prelude::*;
use web_sys::HtmlIFrameElement;

use crate::value::Js;
use crate::{Notice, Toolhoist};

/// Smaller and quicker than the standard allocator.
#[cfg(target_arch = "wasm32")]
#[global_allocator]
static ALLOCATOR: talc::wasm::WasmDynamicTalc = talc::wasm::new_wasm_dynamic_allocator();

/// With no message to word, the linker drops all formatting of panics: a tenth of the download.
#[cfg(all(target_arch = "wasm32", not(feature = "std")))]
#[panic_handler]
fn trap(_: &core::panic::PanicInfo) -> ! {
    core::arch::wasm32::unreachable()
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
        let (proxy, subscribed) = Toolhoist::attach_playground(client, &options, notifier(notify))?;
        Ok(Self { proxy, subscribed: Some(subscribed) })
    }

    pub fn subscribed(&self) -> Option<Promise> {
        self.subscribed.clone()
    }

    pub fn tools(&self) -> JsValue {
        self.proxy.tools()
    }

    pub fn revision(&self) -> u32 {
        self.proxy.0.core().revision()
    }

    pub fn usage(&self) -> JsValue {
        Js::of(&self.proxy.usage()).0
    }

    pub fn site_url(&self) -> Option<String> {
        Some(self.proxy.0.core().site()?.url().into())
    }

    pub fn resolve_in_site(&self, path: &str) -> Option<String> {
        self.proxy.0.core().site()?.resolve(path)
    }

    pub fn path_in_site(&self, url: &str) -> Option<String> {
        self.proxy.0.core().site()?.path_of(&Js::resolve_url(url, url)?)
    }

    pub fn last_seq(&self) -> u32 {
        self.proxy.0.core().timeline().last_seq()
    }

    pub fn records_since(&self, seq: u32) -> JsValue {
        Js::list(self.proxy.0.core().timeline().since(seq).map(Js::of).collect()).0
    }

    pub fn call(&self, name: &str, input: JsValue, options: JsValue) -> Promise {
        self.proxy.call(name, input, options)
    }

    pub fn settled(&self) -> Promise {
        self.proxy.settled()
    }

    pub fn detach(&self) {
        self.proxy.detach();
    }
}
