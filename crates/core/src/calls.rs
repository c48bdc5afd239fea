//! A call, from its arrival to its one settlement.
//!
//! A call is taken out of the table while it is worked on, and is then either put back or consumed by `settle`. So it
//! cannot settle twice.

use alloc::boxed::Box;
use alloc::format;
use alloc::rc::Rc;
use alloc::vec::Vec;

use litemap::LiteMap;

use crate::deadline::Deadline;
use crate::failure::Failure;
use crate::ids::ToolId;
use crate::own_tools::OwnTool;
use crate::timeline::{Event, Route, tidy};
use crate::wire::Command;
use crate::{
    CallId, CallRequest, Caller, DocumentId, Effect, FailureCode, Millis, Outcome, PageValue, Proxy, Status, limits,
};

#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Target {
    /// A site's tool, known only by name so far.
    Unbound,
    Site(ToolId),
    Own(OwnTool),
}

#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Stage {
    /// Its tool or its page is not there yet.
    Unbound,
    AwaitingConsent,
    /// Sent to its document.
    Running,
    /// A tool of the proxy's own that answers once the site is quiet.
    AwaitingQuiet,
}

pub(crate) struct Call<V> {
    pub id: CallId,
    pub name: Rc<str>,
    /// JSON text.
    pub input: V,
    pub caller: Caller,
    pub route: Route,
    pub target: Target,
    pub stage: Stage,
    /// The only document in which it may run. For a navigation, `None`.
    pub document: Option<DocumentId>,
    /// For a navigation, the last document that had connected before it.
    pub navigated_after: DocumentId,
    pub deadline: Deadline,
    began: Millis,
}

impl<V> Call<V> {
    pub fn has_started(&self) -> bool {
        self.stage == Stage::Running
            || (self.stage, self.target) == (Stage::AwaitingQuiet, Target::Own(OwnTool::Navigate))
    }
}

pub(crate) struct Calls<V> {
    pub pending: LiteMap<CallId, Box<Call<V>>>,
    /// Calls that wait for the site, oldest first. Some may have ended since.
    parked: Vec<CallId>,
}

impl<V> Calls<V> {
    pub fn new() -> Self {
        Self { pending: LiteMap::new(), parked: Vec::new() }
    }
}

/// A call's value if it has one now, `None` if it goes on, or its failure.
pub(crate) type Step<V> = Result<Option<V>, Failure<V>>;

impl<V: PageValue> Proxy<V> {
    pub(crate) fn receive_call(&mut self, request: CallRequest<V>) {
        let CallRequest { id, name, input, caller, aborted } = request;
        let now = self.journal.now;
        let is_container =
            input.as_ref().and_then(|text| text.excerpt(1)).is_some_and(|first| first == "{" || first == "[");
        let mut call = Box::new(Call {
            id,
            name,
            input: input.unwrap_or_else(|| V::of("")),
            caller,
            route: if caller == Caller::Agent { Route::Agent } else { Route::Api },
            target: Target::Unbound,
            stage: Stage::Unbound,
            document: None,
            navigated_after: DocumentId::default(),
            deadline: Deadline::new(now + self.config.timeout),
            began: now,
        });
        let step = if self.detached {
            Err(Failure::not_run(FailureCode::Detached, cause(FailureCode::Detached)))
        } else if aborted {
            Err(Failure::not_run(FailureCode::Cancelled, cause(FailureCode::Cancelled)))
        } else if self.calls.pending.len() >= limits::PENDING_CALLS {
            Err(Failure::not_run(FailureCode::Busy, "The proxy is at its limit of 10,000 pending calls."))
        } else if !is_container {
            Err(Failure::not_run(FailureCode::Unserializable, "The input is not an object that JSON can carry."))
        } else if call.input.is_longer_than(limits::PAYLOAD_BYTES) {
            Err(Failure::not_run(FailureCode::TooLarge, "The input is past the limit of 16 MiB."))
        } else {
            self.aim(&mut call).and_then(|()| self.bind(&mut call))
        };
        self.proceed(call, step);
    }

    /// Tells the proxy's own tools from the site's.
    fn aim(&self, call: &mut Call<V>) -> Result<(), Failure<V>> {
        let own = |name: &str| self.catalogue.own.iter().copied().find(|tool| tool.name() == name);
        // `proxy.call` takes a name as `proxy.tools` has it, or else as the top page has it.
        if call.caller == Caller::Api
            && self.catalogue.holder(&call.name).is_none()
            && let Some(bare) = call.name.strip_prefix(self.config.names.prefix.as_str())
            && (own(bare).is_some() || self.catalogue.holder(bare).is_some())
        {
            call.name = bare.into();
        }
        match own(&call.name) {
            Some(OwnTool::CallSiteTool) => return self.unwrap_gateway_call(call),
            Some(tool) => call.target = Target::Own(tool),
            None => {}
        }
        Ok(())
    }

    /// Ties a call to the registration and document that it may run in, then asks for consent or starts it.
    fn bind(&mut self, call: &mut Call<V>) -> Step<V> {
        let is_bound = match call.target {
            Target::Own(tool) => self.bind_own(call, tool)?,
            _ => self.bind_to_site_tool(call)?,
        };
        if !is_bound {
            return Ok(None);
        }
        if !self.config.asks_consent {
            return self.start(call);
        }
        call.stage = Stage::AwaitingConsent;
        call.deadline.pause(self.journal.now);
        let mut request = V::object(&[("tool", self.describe_target(call))]);
        request.set_some("input", call.input.parse());
        self.journal.emit(Effect::Authorize { call: call.id, request });
        Ok(None)
    }

    fn bind_to_site_tool(&self, call: &mut Call<V>) -> Result<bool, Failure<V>> {
        let is_gateway = call.route == Route::Gateway;
        // The gateway lists names with the prefix, as agents see them everywhere else.
        let listed = call.name.strip_prefix(self.config.names.prefix.as_str()).filter(|_| is_gateway);
        let id = listed.and_then(|name| self.catalogue.holder(name)).or_else(|| self.catalogue.holder(&call.name));
        match id.and_then(|id| Some((id, self.catalogue.tools.get(&id)?))) {
            Some((id, tool)) => {
                (call.target, call.document, call.name) = (Target::Site(id), Some(tool.document), tool.name.clone());
                Ok(true)
            }
            None if is_gateway && self.is_loading() => Ok(false),
            None => Err(unknown_tool(&call.name)),
        }
    }

    fn describe_target(&self, call: &Call<V>) -> V {
        match call.target {
            Target::Site(id) if let Some(tool) = self.catalogue.tools.get(&id) => tool.to_value(),
            Target::Own(tool) => {
                let mut value: V = tool.descriptor().to_object();
                value.set("url", V::of(self.config.site.as_ref().map_or("", |site| site.url())));
                value.set("status", V::of(&Status::Mirrored));
                value
            }
            _ => V::object(&[]),
        }
    }

    pub(crate) fn consented(&mut self, id: CallId, granted: bool) {
        let Some(mut call) = self.take_call(id, &|call| call.stage == Stage::AwaitingConsent) else { return };
        call.deadline.resume(self.journal.now);
        let step = if granted {
            self.start(&mut call)
        } else {
            Err(Failure::not_run(FailureCode::Denied, "The host denied the call."))
        };
        self.proceed(call, step);
    }

    fn start(&mut self, call: &mut Call<V>) -> Step<V> {
        let tool = match call.target {
            Target::Own(tool) => return self.start_own(call, tool),
            Target::Site(id) => self.catalogue.tools.get(&id).filter(|tool| tool.is_callable()),
            Target::Unbound => None,
        };
        let registration = tool.ok_or_else(|| unknown_tool(&call.name))?.registration;
        self.run(call, Command::Run { call: call.id, registration, name: call.name.clone(), input: call.input.clone() })
    }

    pub(crate) fn run(&mut self, call: &mut Call<V>, command: Command<V>) -> Step<V> {
        self.send(call.document.ok_or_else(|| unknown_tool(&call.name))?, command);
        call.stage = Stage::Running;
        Ok(None)
    }

    /// Gives the calls that wait for the site another try.
    pub(crate) fn resume_parked_calls(&mut self) {
        for id in core::mem::take(&mut self.calls.parked) {
            let Some(mut call) = self.calls.pending.remove(&id) else { continue };
            let step = match call.stage {
                Stage::Unbound => self.bind(&mut call),
                Stage::AwaitingQuiet if self.is_quiet() => self.answer_own(&call).map(Some),
                _ => Ok(None),
            };
            self.proceed(call, step);
        }
    }

    pub(crate) fn take_call(&mut self, id: CallId, wanted: &dyn Fn(&Call<V>) -> bool) -> Option<Box<Call<V>>> {
        self.calls.pending.get(&id).filter(|call| wanted(call))?;
        self.calls.pending.remove(&id)
    }

    fn proceed(&mut self, call: Box<Call<V>>, step: Step<V>) {
        if let Some(result) = step.transpose() {
            return self.settle(*call, result);
        }
        if matches!(call.stage, Stage::Unbound | Stage::AwaitingQuiet) {
            self.calls.parked.push(call.id);
        }
        self.journal.wake_by(call.deadline.time());
        self.calls.pending.insert(call.id, call);
    }

    pub(crate) fn interrupt_where(&mut self, wanted: &dyn Fn(&Call<V>) -> bool, code: FailureCode) {
        let ids: Vec<CallId> = self.calls.pending.values().filter(|call| wanted(call)).map(|call| call.id).collect();
        for id in ids {
            self.interrupt(id, code);
        }
    }

    /// Ends a call from outside its tool.
    pub(crate) fn interrupt(&mut self, id: CallId, code: FailureCode) {
        let Some(call) = self.calls.pending.remove(&id) else { return };
        if code == FailureCode::Timeout && call.stage == Stage::AwaitingQuiet {
            // One image that never loads must not hide the tools that are there.
            let result = self.answer_own(&call);
            return self.settle(*call, result);
        }
        if let Some(document) = call.document.filter(|_| call.stage == Stage::Running && code != FailureCode::Navigated)
        {
            self.send(document, Command::Abort(id));
            if code == FailureCode::Timeout {
                self.doubt(document);
            }
        }
        let outcome = if call.has_started() { Outcome::Unknown } else { Outcome::NotRun };
        self.settle(*call, Err(Failure::new(code, outcome, cause(code))));
    }

    pub(crate) fn expire_calls(&mut self) {
        let now = self.journal.now;
        self.interrupt_where(&|call| call.deadline.time() <= now, FailureCode::Timeout);
        if let Some(next) = self.calls.pending.values().map(|call| call.deadline.time()).reduce(Millis::min) {
            self.journal.wake_by(next);
        }
    }

    pub(crate) fn settle(&mut self, call: Call<V>, result: Result<V, Failure<V>>) {
        let keeps_payloads = self.config.records_payloads;
        let failure = result.as_ref().err();
        let preview = || match &result {
            Ok(value) => value.excerpt(limits::EXCERPT).or_else(|| value.stringify()?.excerpt(limits::EXCERPT)),
            Err(failure) => Some(failure.message.chars().take(limits::EXCERPT).collect()),
        };
        self.journal.record(Event::Call {
            document: call.document,
            tool: call.name,
            route: call.route,
            duration_ms: tidy(self.journal.now - call.began),
            error: failure.map(|failure| failure.code),
            outcome: failure.map(|failure| failure.outcome),
            input: keeps_payloads.then(|| call.input.excerpt(limits::EXCERPT)).flatten(),
            result: keeps_payloads.then(preview).flatten(),
        });
        self.journal.emit(Effect::Settle { call: call.id, value: result.unwrap_or_else(Failure::into_value) });
    }
}

fn cause(code: FailureCode) -> &'static str {
    match code {
        FailureCode::Navigated => "The tool's page left before it answered.",
        FailureCode::Timeout => "The call timed out.",
        FailureCode::Cancelled => "The call was cancelled.",
        _ => "The site was disconnected from this page.",
    }
}

pub(crate) fn unknown_tool<V: PageValue>(name: &str) -> Failure<V> {
    Failure::not_run(FailureCode::UnknownTool, &format!("The site's current page has no tool \"{name}\"."))
}
