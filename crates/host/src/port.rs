//! A `MessagePort` that is read until it is dropped.

use gloo_events::EventListener;
use wasm_bindgen::prelude::*;
use web_sys::{MessageEvent, MessagePort};

pub struct Port {
    port: MessagePort,
    _on_message: EventListener,
}

impl Port {
    pub fn new(port: MessagePort, on_data: impl Fn(JsValue) + 'static) -> Self {
        let on_message =
            EventListener::new(&port, "message", move |event| on_data(event.unchecked_ref::<MessageEvent>().data()));
        port.start();
        Self { port, _on_message: on_message }
    }

    /// `data` must be what can be cloned.
    pub fn post(&self, data: &JsValue) {
        drop(self.port.post_message(data));
    }
}

impl Drop for Port {
    fn drop(&mut self) {
        self.port.close();
    }
}
