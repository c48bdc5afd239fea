//! When the site has stopped changing: for `settled()`, `waitForToolsUntil` and calls that wait for a page.

use alloc::vec::Vec;

use crate::journal::Journal;
use crate::{Effect, Millis, PageValue, Proxy, WaitId, limits};

/// A download or a 204 begins like any navigation and never ends, so the wait for one is bounded.
pub(crate) const NAVIGATION_WAIT: Millis = 5_000.0;
/// The next page may have no guest.
const HELLO_WAIT: Millis = 1_000.0;

/// A hello that should come soon.
struct Expected<V> {
    frame: Option<V>,
    /// A hello from this depth or above ends the wait too, since the frame went with its parent.
    superseded_from: Option<u32>,
    until: Millis,
}

struct Wait {
    id: WaitId,
    ping: u32,
    until: Millis,
}

enum Hold {
    Released,
    Until(Millis),
    /// Held for `timeoutMs` already. It is not taken again until the site has been quiet.
    Spent,
}

pub(crate) struct Readiness<V> {
    frame_navigating_until: Option<Millis>,
    expected: Vec<Expected<V>>,
    waits: Vec<Wait>,
    hold: Hold,
}

impl<V: PageValue> Readiness<V> {
    pub fn new() -> Self {
        Self { frame_navigating_until: None, expected: Vec::new(), waits: Vec::new(), hold: Hold::Released }
    }

    pub fn frame_navigating(&mut self, journal: &mut Journal<V>) {
        self.frame_navigating_until = Some(journal.after(NAVIGATION_WAIT));
    }

    /// A navigation turned out to stay in its document.
    pub fn stayed(&mut self) {
        self.frame_navigating_until = None;
    }

    pub fn frame_loaded(&mut self, has_documents: bool, journal: &mut Journal<V>) {
        self.frame_navigating_until = None;
        let soon = journal.after(HELLO_WAIT);
        for expected in &mut self.expected {
            expected.until = expected.until.min(soon);
        }
        if !has_documents && self.expected.is_empty() {
            self.expect(None, Some(u32::MAX), soon);
        }
    }

    pub fn expect_invited(&mut self, frame: V, journal: &mut Journal<V>) {
        self.expect(Some(frame), None, journal.after(HELLO_WAIT));
    }

    pub fn expect_successor(&mut self, frame: V, depth: u32, journal: &mut Journal<V>) {
        self.expect(Some(frame), Some(depth), journal.after(HELLO_WAIT));
    }

    /// A frame with no guest to report its departure was sent elsewhere.
    pub fn expect_navigated(&mut self, frame: V, journal: &mut Journal<V>) {
        self.expect(Some(frame), None, journal.after(NAVIGATION_WAIT));
    }

    fn expect(&mut self, frame: Option<V>, superseded_from: Option<u32>, until: Millis) {
        self.expected.retain(|expected| expected.frame != frame);
        if self.expected.len() < limits::DOCUMENTS {
            self.expected.push(Expected { frame, superseded_from, until });
        }
    }

    pub fn arrived(&mut self, frame: &V, depth: u32) {
        self.frame_navigating_until = None;
        self.expected.retain(|expected| {
            expected.frame.as_ref() != Some(frame) && expected.superseded_from.is_none_or(|from| depth > from)
        });
    }

    pub fn expire(&mut self, journal: &mut Journal<V>) {
        journal.expire(&mut self.frame_navigating_until);
        self.expected.retain(|expected| !journal.is_due(expected.until));
        self.end_waits(journal, &mut |wait, journal| journal.is_due(wait.until));
        if matches!(self.hold, Hold::Until(time) if journal.is_due(time)) {
            self.hold = Hold::Spent;
            journal.emit(Effect::Hold(false));
        }
    }

    /// Ends every wait and the hold.
    pub fn finish(&mut self, journal: &mut Journal<V>) {
        self.expected.clear();
        self.end_waits(journal, &mut |_, _| true);
        self.release_hold(journal);
    }

    fn end_waits(&mut self, journal: &mut Journal<V>, is_over: &mut dyn FnMut(&Wait, &mut Journal<V>) -> bool) {
        self.waits.retain(|wait| {
            let over = is_over(wait, journal);
            if over {
                journal.emit(Effect::Settled(wait.id));
            }
            !over
        });
    }

    fn release_hold(&mut self, journal: &mut Journal<V>) {
        if let Hold::Until(_) = core::mem::replace(&mut self.hold, Hold::Released) {
            journal.emit(Effect::Hold(false));
        }
    }
}

impl<V: PageValue> Proxy<V> {
    pub(crate) fn begin_wait(&mut self, id: WaitId) {
        let ping = self.ping_all();
        self.readiness.waits.push(Wait { id, ping, until: self.journal.after(self.config.timeout) });
    }

    /// Whether more tools are on their way.
    pub(crate) fn is_loading(&self) -> bool {
        self.readiness.frame_navigating_until.is_some()
            || !self.readiness.expected.is_empty()
            || self.documents.live().any(|document| document.loading || document.leaving_until.is_some())
    }

    pub(crate) fn is_quiet(&self) -> bool {
        !self.is_loading() && self.mirror.is_up_to_date()
    }

    /// Comes before the batch's withdrawals, so that an agent told of them already waits for what follows.
    pub(crate) fn hold_while_loading(&mut self) {
        if matches!(self.readiness.hold, Hold::Released) && self.is_loading() {
            self.readiness.hold = Hold::Until(self.journal.after(self.config.timeout));
            self.journal.emit(Effect::Hold(true));
        }
    }

    pub(crate) fn end_waits_if_quiet(&mut self) {
        if self.is_quiet() {
            self.readiness.release_hold(&mut self.journal);
            let documents = &self.documents;
            self.readiness.end_waits(&mut self.journal, &mut |wait, _| {
                documents.live().all(|document| document.ponged >= wait.ping)
            });
        }
    }
}
