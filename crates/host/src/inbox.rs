//! How the parts of the host reach the core without knowing who drives it.

use std::rc::Rc;

use gloo_events::EventListener;
use toolhoist_core::Input;
use wasm_bindgen_futures::spawn_local;
use web_sys::EventTarget;

use crate::value::Js;

#[derive(Clone)]
pub struct Inbox(Rc<dyn Fn(Input<Js>)>);

impl Inbox {
    pub fn new(handle: impl Fn(Input<Js>) + 'static) -> Self {
        Self(Rc::new(handle))
    }

    /// The input's effects may run before this returns, so the sender must hold no borrow.
    pub fn send(&self, input: Input<Js>) {
        (self.0)(input);
    }

    /// Sends an input for each event. It goes in a microtask, since an effect can fire the same event at once, and a
    /// listener must not run inside itself.
    pub fn on(
        &self,
        target: &EventTarget,
        event: &'static str,
        input: impl Fn() -> Input<Js> + 'static,
    ) -> EventListener {
        let inbox = self.clone();
        EventListener::new(target, event, move |_| inbox.send_soon(input()))
    }

    pub fn send_soon(&self, input: Input<Js>) {
        let inbox = self.clone();
        spawn_local(async move { inbox.send(input) });
    }
}
