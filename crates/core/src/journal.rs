//! Where every part of the proxy puts its effects, records and deadlines.

use std::collections::VecDeque;

use crate::timeline::{Event, Timeline};
use crate::timers::{Timer, Timers};
use crate::wire::Command;
use crate::{DocumentId, Effect, Millis};

/// A page that floods registrations must not flood the console.
const MOST_WARNINGS: usize = 100;

pub(crate) struct Journal<V> {
    pub timers: Timers,
    now: Millis,
    started: Millis,
    timeline: Timeline,
    /// The last record that the embedder has been told of.
    announced_seq: u32,
    effects: VecDeque<Effect<V>>,
    warnings: Vec<String>,
}

impl<V> Journal<V> {
    pub fn new(now: Millis) -> Self {
        Self {
            timers: Timers::default(),
            now,
            started: now,
            timeline: Timeline::default(),
            announced_seq: 0,
            effects: VecDeque::new(),
            warnings: Vec::new(),
        }
    }

    pub fn begin_batch(&mut self, now: Millis) {
        self.now = now;
    }

    pub fn end_batch(&mut self) {
        if let Some(time) = self.timers.take_new_wake() {
            self.emit(Effect::Wake(time));
        }
        if self.announced_seq != self.timeline.last_seq() {
            self.announced_seq = self.timeline.last_seq();
            self.emit(Effect::Recorded);
        }
    }

    pub fn now(&self) -> Millis {
        self.now
    }

    pub fn start_timer(&mut self, timer: Timer, delay: Millis) {
        self.timers.set(timer, self.now + delay);
    }

    /// Starts a timer, unless it is running and ends sooner.
    pub fn end_timer_within(&mut self, timer: Timer, delay: Millis) {
        if self.timers.deadline(timer).is_none_or(|deadline| deadline > self.now + delay) {
            self.start_timer(timer, delay);
        }
    }

    pub fn emit(&mut self, effect: Effect<V>) {
        self.effects.push_back(effect);
    }

    pub fn send(&mut self, document: DocumentId, command: Command<V>) {
        self.emit(Effect::Send { document, command });
    }

    pub fn next_effect(&mut self) -> Option<Effect<V>> {
        self.effects.pop_front()
    }

    pub fn record(&mut self, event: Event) {
        self.timeline.push(self.now - self.started, event);
    }

    pub fn timeline(&self) -> &Timeline {
        &self.timeline
    }

    pub fn warn_once(&mut self, warning: String) {
        if self.warnings.len() < MOST_WARNINGS && !self.warnings.contains(&warning) {
            // Part of the text is the site's, and consoles end up in terminals.
            self.emit(Effect::Warn(format!("Toolhoist: {}", warning.replace(char::is_control, " "))));
            self.warnings.push(warning);
        }
    }
}
