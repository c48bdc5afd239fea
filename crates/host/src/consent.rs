//! Asks the `authorize` option about calls.

use std::cell::RefCell;

use js_sys::Function;
use litemap::LiteMap;
use toolhoist_core::{CallId, Input};
use wasm_bindgen::prelude::*;

use crate::console;
use crate::inbox::Inbox;
use crate::task::{Task, outcome_of};
use crate::value::Js;

pub struct Consent {
    authorize: Option<Function>,
    questions: RefCell<LiteMap<CallId, Task>>,
    inbox: Inbox,
}

impl Consent {
    pub fn new(authorize: Option<Js>, inbox: Inbox) -> Self {
        Self {
            authorize: authorize.map(|authorize| authorize.0.unchecked_into()),
            questions: RefCell::default(),
            inbox,
        }
    }

    pub fn ask(&self, call: CallId, request: &Js) {
        let Some(authorize) = &self.authorize else { return };
        let (answer, inbox) = (outcome_of(authorize.call1(&JsValue::UNDEFINED, &request.0)), self.inbox.clone());
        let question = Task::spawn(async move {
            let answer = answer.await;
            if let Err(error) = &answer {
                console::say("warn", "Toolhoist: authorize threw, so the call is denied.", Some(error));
            }
            inbox.send(Input::Consent { call, granted: answer == Ok(JsValue::TRUE) });
        });
        self.questions.borrow_mut().insert(call, question);
    }

    /// The call has ended, so nobody waits for an answer.
    pub fn forget(&self, call: CallId) {
        self.questions.borrow_mut().remove(&call);
    }
}
