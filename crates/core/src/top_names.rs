//! The names that the top page holds besides this proxy's, and when to look at them again.

use crate::journal::Journal;
use crate::names::fold;
use crate::timers::Timer;
use crate::{Effect, Millis, TopPageNames};

/// The top page reports the proxy's own changes like anyone's, so after one it is read once, this much later.
const QUIET_TIME: Millis = 100.0;
/// A context that never answers must not keep the site's tools waiting.
const READING_WAIT: Millis = 1_000.0;
/// A navigation of the top page that has not ended by now was probably a download, or was cancelled.
const LEAVING_TIME: Millis = 10_000.0;

/// The names that a site's tool cannot have.
#[derive(Default, PartialEq)]
pub(crate) struct TakenNames {
    /// Folded, since a plugin must not pass for the host in another spelling.
    host: Vec<String>,
    /// Exact: if two proxies each gave way to the other's spelling, neither would keep its tool.
    other_proxies: Vec<String>,
}

impl TakenNames {
    pub fn new(names: TopPageNames) -> Self {
        let host = names.host.unwrap_or_default().iter().map(|name| fold(name)).collect();
        Self { host, other_proxies: names.other_proxies }
    }

    pub fn add_other_proxys(&mut self, name_on_top_page: String) {
        self.other_proxies.push(name_on_top_page);
    }

    pub fn has(&self, name_on_top_page: &str) -> bool {
        (!self.host.is_empty() && self.host.contains(&fold(name_on_top_page)))
            || self.other_proxies.iter().any(|name| name == name_on_top_page)
    }
}

#[derive(Clone, Copy, PartialEq)]
enum Reading {
    /// Nothing is known yet, so no tool of the site may be judged.
    First,
    Idle,
    UnderWay,
    /// The top page changed again during the reading.
    Outdated,
}

pub(crate) struct Lookout {
    reading: Reading,
    /// Chromium 156 crashes if a page that is entering the back/forward cache lists its tools.
    is_top_page_leaving: bool,
}

impl Lookout {
    pub fn new<V>(journal: &mut Journal<V>) -> Self {
        ask(journal);
        Self { reading: Reading::First, is_top_page_leaving: false }
    }

    pub fn knows_nothing(&self) -> bool {
        self.reading == Reading::First
    }

    pub fn is_reading(&self) -> bool {
        self.reading != Reading::Idle
    }

    pub fn read<V>(&mut self, journal: &mut Journal<V>) {
        match self.reading {
            Reading::Idle if self.is_top_page_leaving => {}
            Reading::Idle => {
                self.reading = Reading::UnderWay;
                ask(journal);
            }
            Reading::UnderWay | Reading::Outdated => self.reading = Reading::Outdated,
            Reading::First => self.read_later(journal),
        }
    }

    pub fn read_later<V>(&self, journal: &mut Journal<V>) {
        if !self.is_top_page_leaving {
            journal.end_timer_within(Timer::NextReading, QUIET_TIME);
        }
    }

    pub fn next_reading_is_due<V>(&mut self, journal: &mut Journal<V>) {
        self.is_top_page_leaving = false;
        self.read(journal);
    }

    pub fn top_page_changed<V>(&mut self, journal: &mut Journal<V>) {
        if journal.timers.deadline(Timer::NextReading).is_none() {
            self.read(journal);
        }
    }

    pub fn top_page_leaving<V>(&mut self, is_leaving: bool, journal: &mut Journal<V>) {
        self.is_top_page_leaving = is_leaving;
        journal.start_timer(Timer::NextReading, if is_leaving { LEAVING_TIME } else { QUIET_TIME });
    }

    pub fn reading_ended<V>(&mut self, journal: &mut Journal<V>) {
        journal.timers.stop(Timer::Reading);
        if std::mem::replace(&mut self.reading, Reading::Idle) == Reading::Outdated {
            self.read(journal);
        }
    }
}

fn ask<V>(journal: &mut Journal<V>) {
    journal.start_timer(Timer::Reading, READING_WAIT);
    journal.emit(Effect::ReadTopPage);
}
