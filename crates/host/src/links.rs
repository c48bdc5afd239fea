//! The ports of connected documents.
//!
//! A lone command is posted in a microtask, with any abort that followed it. Commands that come before the guest has
//! answered wait for the next task, so a burst of calls travels as a few messages.

use std::cell::{Cell, RefCell};
use std::rc::Rc;

use toolhoist_core::wire::{Batch, Command};
use toolhoist_core::{DocumentId, Input, PageValue};
use wasm_bindgen::prelude::*;
use wasm_bindgen_futures::spawn_local;

use crate::inbox::Inbox;
use crate::next_task::NextTask;
use crate::port::Port;
use crate::value::Js;

/// A full batch is posted at once, so that the frame works on it while the top page makes the next.
const BATCH_COMMANDS: usize = 64;

struct Link {
    document: DocumentId,
    port: Port,
    outbox: RefCell<Vec<Command<Js>>>,
    awaits_answer: Rc<Cell<bool>>,
}

impl Link {
    fn flush(&self) {
        let commands = self.outbox.take();
        if !commands.is_empty() {
            self.port.post(&Js::of(&Batch { sent_at: js_sys::Date::now(), commands }).0);
            self.awaits_answer.set(true);
        }
    }
}

pub struct Links {
    links: RefCell<Vec<Rc<Link>>>,
    inbox: Inbox,
}

impl Links {
    pub fn new(inbox: Inbox) -> Self {
        Self { links: RefCell::default(), inbox }
    }

    pub fn open(&self, document: DocumentId, port: Js) {
        let awaits_answer = Rc::new(Cell::new(false));
        let port = Port::new(port.0.unchecked_into(), {
            let (inbox, awaits_answer) = (self.inbox.clone(), awaits_answer.clone());
            move |data| {
                awaits_answer.set(false);
                inbox.send(Input::Port { document, data: Js(data) });
            }
        });
        let link = Link { document, port, outbox: RefCell::default(), awaits_answer };
        self.links.borrow_mut().push(Rc::new(link));
    }

    pub fn send(&self, document: DocumentId, command: Command<Js>, next_task: &NextTask) {
        let Some(link) = self.find(document) else { return };
        link.outbox.borrow_mut().push(command);
        let waiting = link.outbox.borrow().len();
        match waiting {
            1 if link.awaits_answer.get() => next_task.run(Box::new(move || link.flush())),
            1 => spawn_local(async move { link.flush() }),
            BATCH_COMMANDS => link.flush(),
            // The first of these has planned the flush.
            _ => {}
        }
    }

    pub fn close(&self, document: DocumentId) {
        if let Some(link) = self.find(document) {
            link.flush();
        }
        self.links.borrow_mut().retain(|link| link.document != document);
    }

    fn find(&self, document: DocumentId) -> Option<Rc<Link>> {
        self.links.borrow().iter().find(|link| link.document == document).cloned()
    }
}
