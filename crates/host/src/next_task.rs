//! Runs work in a task of its own, as soon as the browser allows.

use std::cell::RefCell;
use std::rc::Rc;

use js_sys::Array;
use wasm_bindgen::prelude::*;
use web_sys::{MessageChannel, MessagePort};

use crate::port::Port;
use crate::value::Js;

type Jobs = RefCell<Vec<Box<dyn FnOnce()>>>;

#[wasm_bindgen]
extern "C" {
    #[wasm_bindgen(js_name = structuredClone)]
    fn structured_clone(port: &MessagePort, options: &JsValue) -> MessagePort;
}

/// A message to ourselves is the one way to the next task that no browser delays.
pub struct NextTask {
    jobs: Rc<Jobs>,
    sender: MessagePort,
    _receiver: Port,
}

impl NextTask {
    pub fn new() -> Result<Self, JsValue> {
        let channel = MessageChannel::new()?;
        // Chromium traces a navigation back to the tool call behind it, through promises, timers and ports, and then
        // gives a DevTools client the new page in place of the call's result. It loses the trail at a transferred port.
        let transfer = Js::with("transfer", Array::of1(&channel.port1()));
        let receiver = structured_clone(&channel.port1(), &transfer.0);
        let jobs = Rc::new(Jobs::default());
        let due = jobs.clone();
        Ok(Self {
            jobs,
            sender: channel.port2(),
            _receiver: Port::new(receiver, move |_| due.take().into_iter().for_each(|job| job())),
        })
    }

    pub fn run(&self, job: Box<dyn FnOnce()>) {
        let mut jobs = self.jobs.borrow_mut();
        if jobs.is_empty() {
            drop(self.sender.post_message(&JsValue::NULL));
        }
        jobs.push(job);
    }
}

impl Drop for NextTask {
    fn drop(&mut self) {
        self.sender.close();
    }
}
