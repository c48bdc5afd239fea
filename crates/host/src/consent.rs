//! Asks the `authorize` option about calls.

use std::cell::{Cell, RefCell};
use std::rc::Rc;

use js_sys::Function;
use litemap::LiteMap;
use toolhoist_core::{CallId, Input, PageValue, Verdict, limits};
use wasm_bindgen::prelude::*;
use web_sys::AbortController;

use crate::console;
use crate::inbox::Inbox;
use crate::task::{Task, outcome_of};
use crate::value::Js;

struct Question {
    controller: AbortController,
    is_answered: Rc<Cell<bool>>,
    _task: Task,
}

pub struct Consent {
    authorize: Option<Function>,
    questions: RefCell<LiteMap<CallId, Question>>,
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

    pub fn ask(&self, call: CallId, mut request: Js) {
        let (Some(authorize), Ok(controller)) = (&self.authorize, AbortController::new()) else { return };
        request.set("signal", Js(controller.signal().into()));
        let answer = outcome_of(authorize.call1(&JsValue::UNDEFINED, &request.0));
        let is_answered = Rc::new(Cell::new(false));
        let task = Task::spawn({
            let (is_answered, inbox) = (is_answered.clone(), self.inbox.clone());
            async move {
                let verdict = verdict(answer.await);
                is_answered.set(true);
                inbox.send(Input::Consent { call, verdict });
            }
        });
        self.questions.borrow_mut().insert(call, Question { controller, is_answered, _task: task });
    }

    /// The call has ended, so a dialog that still asks about it can close.
    pub fn forget(&self, call: CallId) {
        let question = self.questions.borrow_mut().remove(&call);
        if let Some(question) = question.filter(|question| !question.is_answered.get()) {
            question.controller.abort();
        }
    }
}

fn verdict(answer: Result<JsValue, JsValue>) -> Verdict {
    match answer {
        Ok(answer) if answer == JsValue::TRUE => Verdict::Granted,
        Ok(answer) => Verdict::Denied(Js(answer).excerpt(limits::LONG_TEXT)),
        Err(error) => {
            console::say("warn", "Toolhoist: authorize threw, so the call is denied.", Some(&error));
            Verdict::Denied(None)
        }
    }
}
