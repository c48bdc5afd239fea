//! A promise that is resolved from outside.

use js_sys::Promise;
use wasm_bindgen::prelude::*;

#[wasm_bindgen]
extern "C" {
    pub type Deferred;

    #[wasm_bindgen(js_namespace = Promise, js_name = withResolvers)]
    pub fn deferred() -> Deferred;

    #[wasm_bindgen(method, getter)]
    pub fn promise(this: &Deferred) -> Promise;

    #[wasm_bindgen(method)]
    pub fn resolve(this: &Deferred, value: &JsValue);
}
