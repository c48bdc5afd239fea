//! Every deadline of the proxy, in one table that one browser timer serves.

use litemap::LiteMap;

use crate::ids::HelloId;
use crate::{CallId, DocumentId, Millis, WaitId};

/// What is waited for. Calls come last, so that a new one joins the table at its end.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Timer {
    /// The end of a navigation of the iframe.
    FrameNavigation,
    Hello(HelloId),
    /// The end of a navigation that a document began.
    Leaving(DocumentId),
    /// Any word from a doubted document.
    Pong(DocumentId),
    /// The last results of a replaced document.
    Drain(DocumentId),
    /// The answer to [`Effect::ReadTopPage`](crate::Effect::ReadTopPage).
    Reading,
    NextReading,
    Wait(WaitId),
    /// A quiet site, while the top page is asked to wait for tools.
    Hold,
    Retry(CallId),
    Call(CallId),
}

#[derive(Default)]
pub(crate) struct Timers {
    deadlines: LiteMap<Timer, Millis>,
    /// It only ever comes forward, so a call that ends in time costs the browser no timer work.
    wake_at: Option<Millis>,
    is_wake_new: bool,
}

impl Timers {
    pub fn set(&mut self, timer: Timer, deadline: Millis) {
        self.deadlines.insert(timer, deadline);
        self.wake_by(deadline);
    }

    pub fn stop(&mut self, timer: Timer) {
        self.deadlines.remove(&timer);
    }

    pub fn deadline(&self, timer: Timer) -> Option<Millis> {
        self.deadlines.get(&timer).copied()
    }

    /// Takes out the timers whose time has come, each with how late it is, and plans the wake-up for the rest.
    pub fn take_due(&mut self, now: Millis) -> Vec<(Timer, Millis)> {
        let due = self
            .deadlines
            .iter()
            .map(|(timer, deadline)| (*timer, now - deadline))
            .filter(|(_, late)| *late >= 0.0)
            .collect();
        self.deadlines.retain(|_, deadline| *deadline > now);
        self.wake_at = None;
        if let Some(next) = self.deadlines.values().copied().reduce(Millis::min) {
            self.wake_by(next);
        }
        due
    }

    /// The time to be woken at, if that has changed since this was last asked.
    pub fn take_new_wake(&mut self) -> Option<Millis> {
        self.wake_at.filter(|_| std::mem::take(&mut self.is_wake_new))
    }

    fn wake_by(&mut self, time: Millis) {
        if self.wake_at.is_none_or(|planned| time < planned) {
            (self.wake_at, self.is_wake_new) = (Some(time), true);
        }
    }
}
