//! Every call, from its arrival to its one settlement. This runs steps, and knows no tool.

mod deadline;
mod pending;
mod routing;

use deadline::Deadline;
use litemap::LiteMap;
pub(crate) use pending::Interruption;
use pending::{Pending, Stage};

use crate::journal::Journal;
use crate::scene::Scene;
use crate::step::{Call, Progress, Step, Then};
use crate::timeline::Route;
use crate::timers::Timer;
use crate::wire::{Command, Reply};
use crate::{
    CallError, CallId, CallRequest, Caller, Config, DocumentId, Effect, FailureCode, Outcome, PageValue, Verdict,
    limits,
};

type Entry<V> = (Pending<V>, Stage<V>);

pub(crate) struct Calls<V> {
    /// A call is taken out while it is worked on, and is then either put back or settled.
    table: LiteMap<CallId, Box<Entry<V>>>,
    /// Calls that wait for the site, oldest first. Some may have ended since.
    parked: Vec<CallId>,
    /// Where calls have asked the site's frame to go.
    navigations: Vec<String>,
    is_closed: bool,
    records_payloads: bool,
}

impl<V: PageValue> Calls<V> {
    pub fn new(config: &Config) -> Self {
        Self {
            table: LiteMap::new(),
            parked: Vec::new(),
            navigations: Vec::new(),
            is_closed: false,
            records_payloads: config.records_payloads,
        }
    }

    pub fn receive(&mut self, request: CallRequest<V>, scene: &Scene<V>, journal: &mut Journal<V>) {
        let CallRequest { id, name, input, caller, aborted } = request;
        let route = if caller == Caller::Agent { Route::Agent } else { Route::Api };
        let mut call = Call {
            id,
            name,
            input: input.unwrap_or_else(|| V::of("")),
            caller,
            route,
            document: None,
            is_preparing: false,
        };
        let progress = if self.is_closed {
            Err(Interruption::Detached.error(Outcome::NotRun))
        } else if aborted {
            Err(Interruption::Cancelled.error(Outcome::NotRun))
        } else if self.table.len() >= limits::PENDING_CALLS {
            Err(CallError::not_run(
                FailureCode::Busy,
                "The proxy is at its limit of 10,000 pending calls. Wait for some to end.",
            ))
        } else {
            routing::begin(&mut call, scene)
        };
        let deadline = Deadline::start(id, scene.config.timeout, journal);
        self.advance(Pending { call, deadline, began: journal.now() }, progress, scene, journal);
    }

    pub fn consented(&mut self, id: CallId, verdict: Verdict, scene: &Scene<V>, journal: &mut Journal<V>) {
        let awaits_consent = |stage: &Stage<V>| matches!(stage, Stage::AwaitingConsent(_));
        let Some((mut pending, Stage::AwaitingConsent(then))) = self.take(id, &awaits_consent) else { return };
        pending.deadline.resume(journal);
        match verdict {
            Verdict::Granted => self.go_on(pending, then, scene, journal),
            Verdict::Denied(reason) => {
                let reason = reason.filter(|reason| !reason.is_empty());
                let error =
                    CallError::not_run(FailureCode::Denied, reason.as_deref().unwrap_or("The host denied the call."));
                pending.settle(Err(error), self.records_payloads, journal);
            }
        }
    }

    /// Only the document that a call went to can answer it. A late answer finds no call.
    pub fn replied(
        &mut self,
        from: DocumentId,
        id: CallId,
        reply: Reply<V>,
        scene: &Scene<V>,
        journal: &mut Journal<V>,
    ) {
        if let Some((mut pending, Stage::Running(_, on_reply) | Stage::Consulting(_, on_reply))) =
            self.take(id, &|stage| stage.runs_in(from))
        {
            let progress = on_reply(reply, &mut pending.call, scene);
            self.advance(pending, progress, scene, journal);
        }
    }

    /// Has the calls that only consult a document go on without its answer.
    pub fn stop_consulting(&mut self, document: DocumentId, scene: &Scene<V>, journal: &mut Journal<V>) {
        for id in self.ids(&|(_, stage)| matches!(stage, Stage::Consulting(consulted, _) if *consulted == document)) {
            journal.send(document, Command::Abort { call: id });
            self.replied(document, id, Reply::Missing, scene, journal);
        }
    }

    pub fn asking(&mut self, from: DocumentId, id: CallId, began: bool, journal: &mut Journal<V>) {
        if let Some((pending, _)) = self.table.get_mut(&id).map(Box::as_mut).filter(|(_, stage)| stage.runs_in(from)) {
            if began { pending.deadline.pause(journal) } else { pending.deadline.resume(journal) }
        }
    }

    /// Whether a call in this document waits for the person, whose dialog may be what blocks it.
    pub fn is_asking_person(&self, document: DocumentId) -> bool {
        self.table
            .values()
            .map(Box::as_ref)
            .any(|(pending, stage)| stage.runs_in(document) && pending.deadline.is_paused())
    }

    /// Gives the calls that wait for the site another look.
    pub fn resume_parked(&mut self, is_quiet: bool, scene: &Scene<V>, journal: &mut Journal<V>) {
        for id in std::mem::take(&mut self.parked) {
            let is_quiet = is_quiet && self.navigations.is_empty();
            match self.take(id, &|_| true) {
                Some((pending, Stage::Retrying(then))) => self.go_on(pending, then, scene, journal),
                Some((pending, Stage::Navigating(then) | Stage::AwaitingQuiet(then))) if is_quiet => {
                    self.go_on(pending, then, scene, journal);
                }
                Some((pending, stage)) => self.keep(pending, stage),
                None => {}
            }
        }
    }

    pub fn take_navigations(&mut self) -> Vec<String> {
        std::mem::take(&mut self.navigations)
    }

    /// Gives the document that did not answer in time, if that was the cause.
    pub fn time_out(&mut self, id: CallId, scene: &Scene<V>, journal: &mut Journal<V>) -> Option<DocumentId> {
        let (mut pending, stage) = self.take(id, &|_| true)?;
        let outcome = stage.outcome_if_interrupted(&pending.call);
        let progress = match stage {
            // One image that never loads must not hide the tools that are there.
            Stage::Navigating(then) | Stage::AwaitingQuiet(then) => then(&mut pending.call, scene),
            Stage::Running(document, _) | Stage::Consulting(document, _) => {
                self.end((pending, stage), Interruption::Timeout, journal);
                return Some(document);
            }
            Stage::Retrying(_) | Stage::AwaitingConsent(_) => Err(Interruption::Timeout.error(outcome)),
        };
        let progress = match progress {
            Ok(Step::Consult(_, _, on_reply)) => on_reply(Reply::Missing, &mut pending.call, scene),
            progress => progress,
        };
        let result = progress.and_then(|step| match step {
            Step::Answer(value) => Ok(value),
            _ => Err(Interruption::Timeout.error(outcome)),
        });
        pending.settle(result, self.records_payloads, journal);
        None
    }

    pub fn cancel(&mut self, id: CallId, journal: &mut Journal<V>) {
        if let Some(entry) = self.take(id, &|_| true) {
            self.end(entry, Interruption::Cancelled, journal);
        }
    }

    /// Ends the calls that were meant for a document. Those that it has been sent may still get their results.
    pub fn document_left(&mut self, document: DocumentId, cause: Interruption, journal: &mut Journal<V>) {
        let is_unsent = |(pending, stage): &Entry<V>| {
            pending.call.document == Some(document) && matches!(stage, Stage::AwaitingConsent(_))
        };
        self.end_all(&is_unsent, cause, journal);
    }

    pub fn document_closed(&mut self, document: DocumentId, cause: Interruption, journal: &mut Journal<V>) {
        self.end_all(&|(_, stage)| stage.runs_in(document), cause, journal);
    }

    /// Ends every call, and each later one as it comes.
    pub fn close(&mut self, journal: &mut Journal<V>) {
        self.is_closed = true;
        self.end_all(&|_| true, Interruption::Detached, journal);
    }

    fn go_on(&mut self, mut pending: Pending<V>, then: Then<V>, scene: &Scene<V>, journal: &mut Journal<V>) {
        let progress = then(&mut pending.call, scene);
        self.advance(pending, progress, scene, journal);
    }

    fn advance(&mut self, mut pending: Pending<V>, progress: Progress<V>, scene: &Scene<V>, journal: &mut Journal<V>) {
        let stage = match progress {
            Err(error) => return pending.settle(Err(error), self.records_payloads, journal),
            Ok(Step::Answer(value)) => return pending.settle(Ok(value), self.records_payloads, journal),
            Ok(Step::Consent(then)) if !scene.config.asks_consent => return self.go_on(pending, then, scene, journal),
            Ok(Step::Consent(then)) => {
                pending.deadline.pause(journal);
                let request = routing::consent_request(&pending.call, scene);
                journal.emit(Effect::Authorize { call: pending.call.id, request });
                Stage::AwaitingConsent(then)
            }
            Ok(Step::Send(document, command, on_reply)) => {
                self.send(document, command, scene, journal);
                Stage::Running(document, on_reply)
            }
            Ok(Step::Consult(document, command, on_reply)) => {
                self.send(document, command, scene, journal);
                Stage::Consulting(document, on_reply)
            }
            Ok(Step::Navigate(url, then)) => {
                self.navigations.extend(url);
                Stage::Navigating(then)
            }
            Ok(Step::Retry(then)) => Stage::Retrying(then),
            Ok(Step::RetryBy(time, then)) => {
                journal.timers.set(Timer::Retry(pending.call.id), time);
                Stage::Retrying(then)
            }
            Ok(Step::AwaitQuiet(then)) => Stage::AwaitingQuiet(then),
        };
        self.keep(pending, stage);
    }

    fn send(&self, document: DocumentId, command: Command<V>, scene: &Scene<V>, journal: &mut Journal<V>) {
        // A tool that is running may block its page for good reason, so then silence shows nothing.
        if scene.documents.is_idle(document, scene.now) && !self.table.values().any(|entry| entry.1.runs_in(document)) {
            scene.documents.doubt(document, journal);
        }
        journal.send(document, command);
    }

    fn keep(&mut self, pending: Pending<V>, stage: Stage<V>) {
        if matches!(stage, Stage::Retrying(_) | Stage::Navigating(_) | Stage::AwaitingQuiet(_)) {
            self.parked.push(pending.call.id);
        }
        self.table.insert(pending.call.id, Box::new((pending, stage)));
    }

    fn take(&mut self, id: CallId, is_wanted: &dyn Fn(&Stage<V>) -> bool) -> Option<Entry<V>> {
        self.table.get(&id).filter(|entry| is_wanted(&entry.1))?;
        self.table.remove(&id).map(|entry| *entry)
    }

    fn ids(&self, is_wanted: &dyn Fn(&Entry<V>) -> bool) -> Vec<CallId> {
        self.table.iter().filter(|(_, entry)| is_wanted(entry)).map(|(id, _)| *id).collect()
    }

    fn end_all(&mut self, is_wanted: &dyn Fn(&Entry<V>) -> bool, cause: Interruption, journal: &mut Journal<V>) {
        for id in self.ids(is_wanted) {
            if let Some(entry) = self.take(id, &|_| true) {
                self.end(entry, cause, journal);
            }
        }
    }

    fn end(&self, (pending, stage): Entry<V>, cause: Interruption, journal: &mut Journal<V>) {
        if let Stage::Running(document, _) | Stage::Consulting(document, _) = stage
            && cause != Interruption::PageLeft
        {
            journal.send(document, Command::Abort { call: pending.call.id });
        }
        let error = cause.error(stage.outcome_if_interrupted(&pending.call));
        pending.settle(Err(error), self.records_payloads, journal);
    }
}
