//! The ports of connected documents.
//!
//! A lone command is posted at once. Commands that follow before the guest has answered wait for the next task, so a
//! burst of calls travels as a few messages.

use alloc::rc::Rc;
use alloc::vec::Vec;
use core::cell::{Cell, RefCell};

use js_sys::Array;
use toolhoist_core::wire::Command;
use toolhoist_core::{DocumentId, Input};
use wasm_bindgen::prelude::*;
use web_sys::{MessageChannel, MessageEvent, MessagePort};

use crate::driver::Driver;
use crate::listener::{Listener, callback};
use crate::value::Js;

/// A port that is read until it is dropped.
struct Port {
    port: MessagePort,
    _on_message: Listener,
}

impl Port {
    fn new(port: MessagePort, on_message: impl Fn(&MessageEvent) + 'static) -> Self {
        let listener = Listener::new(&port, "message", callback(move |event| on_message(event.unchecked_ref())));
        port.start();
        Self { port, _on_message: listener }
    }
}

impl Drop for Port {
    fn drop(&mut self) {
        self.port.close();
    }
}

struct Link {
    document: DocumentId,
    port: Port,
    outbox: Option<Array>,
    awaits_answer: bool,
}

impl Link {
    fn flush(&mut self) {
        if let Some(outbox) = self.outbox.take() {
            // Numbers and strings always clone.
            drop(self.port.port.post_message(&outbox));
            self.awaits_answer = true;
        }
    }
}

pub struct Links {
    links: RefCell<Vec<Link>>,
    /// A message to ourselves is the one way to the next task that no browser delays.
    next_task: MessagePort,
    _on_next_task: Port,
    has_asked_for_task: Cell<bool>,
}

impl Links {
    pub fn new(driver: &Rc<Driver>) -> Result<Self, JsValue> {
        let channel = MessageChannel::new()?;
        let driver = driver.clone();
        let on_next_task = Port::new(channel.port1(), move |_| {
            if let Some(attachment) = driver.attachment() {
                attachment.links.has_asked_for_task.set(false);
                attachment.links.links.borrow_mut().iter_mut().for_each(Link::flush);
            }
        });
        Ok(Self {
            links: RefCell::default(),
            next_task: channel.port2(),
            _on_next_task: on_next_task,
            has_asked_for_task: Cell::new(false),
        })
    }

    pub fn open(&self, driver: &Rc<Driver>, document: DocumentId, port: Js) {
        let driver = driver.clone();
        let port = Port::new(port.0.unchecked_into(), move |event| {
            if let Some(attachment) = driver.attachment() {
                attachment.links.with(document, &mut |link| link.awaits_answer = false);
            }
            driver.handle(Input::Port { document, data: Js(event.data()) });
        });
        self.links.borrow_mut().push(Link { document, port, outbox: None, awaits_answer: false });
    }

    pub fn send(&self, document: DocumentId, command: Command<Js>) {
        let (numbers, body) = command.encode();
        self.with(document, &mut |link| {
            let outbox = link.outbox.get_or_insert_with(Array::new);
            for number in numbers {
                outbox.push(&number.into());
            }
            outbox.push(body.as_ref().map_or(&JsValue::NULL, |body| &body.0));
        });
    }

    pub fn close(&self, document: DocumentId) {
        self.with(document, &mut Link::flush);
        self.links.borrow_mut().retain(|link| link.document != document);
    }

    /// Ends a batch of effects.
    pub fn flush_idle(&self) {
        for link in self.links.borrow_mut().iter_mut().filter(|link| link.outbox.is_some()) {
            if !link.awaits_answer {
                link.flush();
            } else if !self.has_asked_for_task.replace(true) {
                drop(self.next_task.post_message(&JsValue::NULL));
            }
        }
    }

    fn with(&self, document: DocumentId, action: &mut dyn FnMut(&mut Link)) {
        if let Some(link) = self.links.borrow_mut().iter_mut().find(|link| link.document == document) {
            action(link);
        }
    }
}

impl Drop for Links {
    fn drop(&mut self) {
        self.next_task.close();
    }
}
