//! Callbacks that end when their owner is dropped. gloo has the same, but needs `std`.

use alloc::boxed::Box;

use wasm_bindgen::prelude::*;
use web_sys::{EventTarget, MessageEvent, MessagePort, Window};

use crate::value::interned;

/// One closure type serves every callback, since each further type costs glue. `Fn`, because a callback may re-enter.
pub type Callback = Closure<dyn Fn(JsValue)>;

pub fn callback(run: impl Fn(JsValue) + 'static) -> Callback {
    Closure::wrap(Box::new(run))
}

#[wasm_bindgen]
extern "C" {
    // web-sys would make the event's name anew each time, and a call adds and removes a listener.
    type Target;
    #[wasm_bindgen(method, js_name = addEventListener)]
    fn add(this: &Target, event: &JsValue, listener: &JsValue);
    #[wasm_bindgen(method, js_name = removeEventListener)]
    fn remove(this: &Target, event: &JsValue, listener: &JsValue);
}

pub struct Listener<Function: AsRef<JsValue> = Callback> {
    target: Target,
    event: JsValue,
    function: Function,
}

impl<Function: AsRef<JsValue>> Listener<Function> {
    pub fn new(target: &EventTarget, event: &'static str, function: Function) -> Self {
        let listener = Self { target: target.clone().unchecked_into(), event: interned(event), function };
        listener.target.add(&listener.event, listener.function.as_ref());
        listener
    }
}

impl<Function: AsRef<JsValue>> Drop for Listener<Function> {
    fn drop(&mut self) {
        self.target.remove(&self.event, self.function.as_ref());
    }
}

/// A port that is read until it is dropped.
pub struct Port {
    port: MessagePort,
    _on_message: Listener,
}

impl Port {
    pub fn new(port: MessagePort, on_data: impl Fn(JsValue) + 'static) -> Self {
        let on_message = callback(move |event| on_data(event.unchecked_ref::<MessageEvent>().data()));
        let listener = Listener::new(&port, "message", on_message);
        port.start();
        Self { port, _on_message: listener }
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

pub struct Timer {
    window: Window,
    handle: i32,
    _callback: Callback,
}

impl Timer {
    pub fn new(window: &Window, delay: i32, callback: Callback) -> Option<Self> {
        let handle =
            window.set_timeout_with_callback_and_timeout_and_arguments_0(callback.as_ref().unchecked_ref(), delay);
        Some(Self { window: window.clone(), handle: handle.ok()?, _callback: callback })
    }
}

impl Drop for Timer {
    fn drop(&mut self) {
        self.window.clear_timeout_with_handle(self.handle);
    }
}
