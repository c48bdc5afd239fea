//! A call's deadline, which stands still while a person is being asked.

use crate::Millis;

/// How long the clock may stand still in one call, all questions together.
const LONGEST_PAUSE: Millis = 300_000.0;

pub(crate) struct Deadline {
    at: Millis,
    pause_left: Millis,
    paused_at: Millis,
    open_questions: u32,
}

impl Deadline {
    pub fn new(at: Millis) -> Self {
        Self { at, pause_left: LONGEST_PAUSE, paused_at: 0.0, open_questions: 0 }
    }

    /// When the call ends if nothing else happens.
    pub fn time(&self) -> Millis {
        if self.open_questions > 0 { self.at + self.pause_left } else { self.at }
    }

    pub fn pause(&mut self, now: Millis) {
        if self.open_questions == 0 {
            self.paused_at = now;
        }
        self.open_questions = self.open_questions.saturating_add(1);
    }

    pub fn resume(&mut self, now: Millis) {
        if self.open_questions == 1 {
            let paused = (now - self.paused_at).min(self.pause_left);
            self.at += paused;
            self.pause_left -= paused;
        }
        self.open_questions = self.open_questions.saturating_sub(1);
    }
}
