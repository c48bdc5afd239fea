//! Where every part of the proxy puts its effects and records.

use alloc::collections::VecDeque;
use alloc::string::String;
use alloc::vec::Vec;

use crate::timeline::{Event, Timeline};
use crate::{Effect, Millis};

/// A page that floods registrations must not flood the console.
const MOST_WARNINGS: usize = 100;

pub(crate) struct Journal<V> {
    pub now: Millis,
    pub timeline: Timeline,
    effects: VecDeque<Effect<V>>,
    started: Millis,
    wake_at: Option<Millis>,
    warnings: Vec<String>,
}

impl<V> Journal<V> {
    pub fn new(now: Millis) -> Self {
        Self {
            now,
            timeline: Timeline::default(),
            effects: VecDeque::new(),
            started: now,
            wake_at: None,
            warnings: Vec::new(),
        }
    }

    pub fn emit(&mut self, effect: Effect<V>) {
        self.effects.push_back(effect);
    }

    pub fn next_effect(&mut self) -> Option<Effect<V>> {
        self.effects.pop_front()
    }

    pub fn record(&mut self, event: Event) {
        self.timeline.push(self.now - self.started, event);
    }

    pub fn warn_once(&mut self, warning: String) {
        if self.warnings.len() < MOST_WARNINGS && !self.warnings.contains(&warning) {
            // Part of the text is the site's, and consoles end up in terminals.
            let printable = warning.chars().map(|letter| if letter.is_control() { ' ' } else { letter });
            self.emit(Effect::Warn("Toolhoist: ".chars().chain(printable).collect()));
            self.warnings.push(warning);
        }
    }

    /// The time that is `delay` from now, at which the proxy will be woken.
    pub fn after(&mut self, delay: Millis) -> Millis {
        let time = self.now + delay;
        self.wake_by(time);
        time
    }

    /// One timer serves all deadlines. It is only ever brought forward, so a call that ends in time costs no timer work.
    pub fn wake_by(&mut self, time: Millis) {
        if self.wake_at.is_none_or(|planned| time < planned) {
            self.wake_at = Some(time);
            self.emit(Effect::Wake(time));
        }
    }

    /// Forgets the timer that fired. Each deadline must then be put to [`Self::is_due`].
    pub fn woke(&mut self) {
        self.wake_at = None;
    }

    /// Whether `time` has come. If not, the proxy will be woken when it does.
    pub fn is_due(&mut self, time: Millis) -> bool {
        if time > self.now {
            self.wake_by(time);
        }
        time <= self.now
    }

    /// Clears a deadline that has come, and says so.
    pub fn expire(&mut self, deadline: &mut Option<Millis>) -> bool {
        deadline.take_if(|time| self.is_due(*time)).is_some()
    }
}
