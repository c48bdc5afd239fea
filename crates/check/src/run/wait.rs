//! One expectation about tools, outside any scenario, as a test's matcher has it.

use serde::Serialize;

use super::Observation;
use super::settling::{PATIENCE_MS, Settling};
use crate::expect;
use crate::scenario::Expectation;
use crate::text::visible;

pub struct Wait {
    expectation: Expectation,
    deadline: f64,
    settling: Settling,
}

#[derive(Serialize)]
#[serde(rename_all = "snake_case")]
#[cfg_attr(feature = "types", derive(ts_rs::TS))]
pub enum Waited {
    /// Look again after a change, or after so many milliseconds.
    Again(u32),
    /// What is wrong, if anything.
    Over(Vec<String>),
}

impl Wait {
    pub fn new(expectation: Expectation, timeout_ms: f64, now: f64) -> Self {
        let mut settling = Settling::default();
        settling.restart(now);
        Self { expectation, deadline: now + timeout_ms, settling }
    }

    /// `seen` has the whole list of tools each time.
    pub fn observe(&mut self, seen: &Observation) -> Waited {
        self.settling.observe(seen);
        let tools = seen.tools.as_deref().unwrap_or_default();
        let unmet = expect::unmet(&self.expectation, tools, "");
        let awaits_page = self.settling.is_blocked || unmet.is_empty() && self.expectation.denies();
        let due = match awaits_page {
            true => self.settling.due().map(|due| due.min(self.deadline + PATIENCE_MS)),
            false => (!unmet.is_empty()).then_some(self.deadline),
        };
        match due.filter(|due| *due > seen.now) {
            Some(due) => Waited::Again((due - seen.now).ceil() as u32),
            None => {
                Waited::Over(unmet.iter().map(|unmet| visible(&unmet.explain(tools, |_| None)).into_owned()).collect())
            }
        }
    }
}
