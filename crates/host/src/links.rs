//! The ports of connected documents.
//!
//! A lone command is posted at once. Commands that follow before the guest has answered wait for the next task, so a
//! burst of calls travels as a few messages.

use alloc::boxed::Box;
use alloc::rc::Rc;
use alloc::vec::Vec;
use core::cell::{Cell, RefCell};

use js_sys::Array;
use toolhoist_core::wire::Command;
use toolhoist_core::{DocumentId, Input};
use wasm_bindgen::prelude::*;

use crate::driver::Driver;
use crate::listener::Port;
use crate::next_task::NextTask;
use crate::value::Js;

#[wasm_bindgen]
extern "C" {
    /// An array that takes a whole command in one crossing.
    type Outbox;
    #[wasm_bindgen(method)]
    fn push(this: &Outbox, kind: u32, id: u32, registration: u32, body: &JsValue);
}

struct Link {
    document: DocumentId,
    port: Port,
    outbox: Cell<Option<Outbox>>,
    awaits_answer: Rc<Cell<bool>>,
    is_flush_planned: Cell<bool>,
}

impl Link {
    fn flush(&self) {
        if let Some(outbox) = self.outbox.take() {
            self.port.post(&outbox);
            self.awaits_answer.set(true);
        }
    }
}

#[derive(Default)]
pub struct Links(RefCell<Vec<Rc<Link>>>);

impl Links {
    pub fn open(&self, driver: &Rc<Driver>, document: DocumentId, port: Js) {
        let awaits_answer = Rc::new(Cell::new(false));
        let port = Port::new(port.0.unchecked_into(), {
            let (driver, awaits_answer) = (driver.clone(), awaits_answer.clone());
            move |data| {
                awaits_answer.set(false);
                driver.handle(Input::Port { document, data: Js(data) });
            }
        });
        let link = Link { document, port, outbox: Cell::new(None), awaits_answer, is_flush_planned: Cell::new(false) };
        self.0.borrow_mut().push(Rc::new(link));
    }

    pub fn send(&self, document: DocumentId, command: Command<Js>, next_task: &NextTask) {
        let Some(link) = self.find(document) else { return };
        let ([kind, id, registration], body) = command.encode();
        let outbox = link.outbox.take().unwrap_or_else(|| Array::new().unchecked_into());
        outbox.push(kind, id, registration, body.as_ref().map_or(&JsValue::NULL, |body| &body.0));
        link.outbox.set(Some(outbox));
        if !link.awaits_answer.get() {
            link.flush();
        } else if !link.is_flush_planned.replace(true) {
            next_task.run(Box::new(move || {
                link.is_flush_planned.set(false);
                link.flush();
            }));
        }
    }

    pub fn close(&self, document: DocumentId) {
        if let Some(link) = self.find(document) {
            link.flush();
        }
        self.0.borrow_mut().retain(|link| link.document != document);
    }

    fn find(&self, document: DocumentId) -> Option<Rc<Link>> {
        self.0.borrow().iter().find(|link| link.document == document).cloned()
    }
}
