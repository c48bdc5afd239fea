//! Who waits for the site to be quiet: callers of `settled()`, and the top page through `waitForToolsUntil`.

use crate::documents::Documents;
use crate::journal::Journal;
use crate::timers::Timer;
use crate::{Effect, Millis, PageValue, WaitId};

struct Wait {
    id: WaitId,
    /// Each document must have answered this ping, so that all it said before has arrived.
    ping: u32,
}

#[derive(Clone, Copy, PartialEq)]
enum Hold {
    Released,
    Held,
    /// Held for `timeoutMs` already. It is not taken again until the site has been quiet.
    Spent,
}

pub(crate) struct Waits {
    waits: Vec<Wait>,
    hold: Hold,
    timeout: Millis,
}

impl Waits {
    pub fn new(timeout: Millis) -> Self {
        Self { waits: Vec::new(), hold: Hold::Released, timeout }
    }

    pub fn begin<V>(&mut self, id: WaitId, ping: u32, journal: &mut Journal<V>) {
        journal.start_timer(Timer::Wait(id), self.timeout);
        self.waits.push(Wait { id, ping });
    }

    pub fn give_up<V>(&mut self, id: WaitId, journal: &mut Journal<V>) {
        self.end(&|wait| wait.id == id, journal);
    }

    pub fn hold_top_page<V>(&mut self, journal: &mut Journal<V>) {
        if self.hold == Hold::Released {
            self.hold = Hold::Held;
            journal.start_timer(Timer::Hold, self.timeout);
            journal.emit(Effect::Hold(true));
        }
    }

    pub fn give_up_hold<V>(&mut self, journal: &mut Journal<V>) {
        self.end_hold(Hold::Spent, journal);
    }

    pub fn site_is_quiet<V: PageValue>(&mut self, documents: &Documents<V>, journal: &mut Journal<V>) {
        self.end_hold(Hold::Released, journal);
        self.end(&|wait| documents.have_all_ponged(wait.ping), journal);
    }

    pub fn end_all<V>(&mut self, journal: &mut Journal<V>) {
        self.end(&|_| true, journal);
        self.end_hold(Hold::Released, journal);
    }

    fn end<V>(&mut self, is_over: &dyn Fn(&Wait) -> bool, journal: &mut Journal<V>) {
        for wait in self.waits.extract_if(.., |wait| is_over(wait)) {
            journal.timers.stop(Timer::Wait(wait.id));
            journal.emit(Effect::Settled(wait.id));
        }
    }

    fn end_hold<V>(&mut self, next: Hold, journal: &mut Journal<V>) {
        if std::mem::replace(&mut self.hold, next) == Hold::Held {
            journal.timers.stop(Timer::Hold);
            journal.emit(Effect::Hold(false));
        }
    }
}
