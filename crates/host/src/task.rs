//! Waiting for the page's promises.

use futures::future::{AbortHandle, FutureExt, abortable};
use js_sys::Promise;
use wasm_bindgen::prelude::*;
use wasm_bindgen_futures::{JsFuture, spawn_local};

/// Work that runs until it ends or its owner drops this.
pub struct Task(AbortHandle);

impl Task {
    pub fn spawn(work: impl Future<Output = ()> + 'static) -> Self {
        let (work, handle) = abortable(work.boxed_local());
        spawn_local(work.map(drop));
        Self(handle)
    }
}

impl Drop for Task {
    fn drop(&mut self) {
        self.0.abort();
    }
}

/// Awaits what a function of the page gave, be it a value, a promise or a throw.
pub fn outcome_of(result: Result<JsValue, JsValue>) -> JsFuture {
    JsFuture::from(match result {
        Ok(value) => Promise::resolve(&value),
        Err(error) => Promise::reject(&error),
    })
}
