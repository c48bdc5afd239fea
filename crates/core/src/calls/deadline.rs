//! A call's deadline, which stands still while a person is being asked.

use crate::journal::Journal;
use crate::timers::Timer;
use crate::{CallId, Millis};

/// How long the clock may stand still in one call, all questions together.
const LONGEST_PAUSE: Millis = 300_000.0;

enum Clock {
    Running,
    Paused { since: Millis, open_questions: u32 },
}

pub(super) struct Deadline {
    timer: Timer,
    clock: Clock,
    pause_left: Millis,
}

impl Deadline {
    pub fn start<V>(call: CallId, timeout: Millis, journal: &mut Journal<V>) -> Self {
        journal.start_timer(Timer::Call(call), timeout);
        Self { timer: Timer::Call(call), clock: Clock::Running, pause_left: LONGEST_PAUSE }
    }

    pub fn is_paused(&self) -> bool {
        matches!(self.clock, Clock::Paused { .. })
    }

    /// All the pause that is left is granted now, and what was not used is taken back at the end.
    pub fn pause<V>(&mut self, journal: &mut Journal<V>) {
        match &mut self.clock {
            Clock::Paused { open_questions, .. } => *open_questions = open_questions.saturating_add(1),
            Clock::Running => {
                self.clock = Clock::Paused { since: journal.now(), open_questions: 1 };
                self.shift(self.pause_left, journal);
            }
        }
    }

    pub fn resume<V>(&mut self, journal: &mut Journal<V>) {
        match &mut self.clock {
            Clock::Running => {}
            Clock::Paused { since, open_questions: 1 } => {
                self.pause_left = (self.pause_left - (journal.now() - *since)).max(0.0);
                self.clock = Clock::Running;
                self.shift(-self.pause_left, journal);
            }
            Clock::Paused { open_questions, .. } => *open_questions -= 1,
        }
    }

    fn shift<V>(&self, by: Millis, journal: &mut Journal<V>) {
        if let Some(deadline) = journal.timers.deadline(self.timer) {
            journal.timers.set(self.timer, deadline + by);
        }
    }
}
