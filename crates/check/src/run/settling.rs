//! When a page has had its chance to register tools. `load` says too little: scripts wait for timers and requests.

use super::Observation;

/// A timer due later than this after the page opened is not waited for.
const TIMER_HORIZON_MS: f64 = 3000.0;
/// Pages that poll, stream or flap are never quiet.
const LONGEST_MS: f64 = 5000.0;
/// Time for a finished request or timer to become a registration.
const QUIET_MS: f64 = 100.0;

#[derive(Default)]
pub struct Settling {
    began: f64,
    /// Counted from an observation, so that one slow look between a request and its timer is not taken for quiet.
    quiet_since: Option<f64>,
    pub is_settled: bool,
}

impl Settling {
    pub fn restart(&mut self, now: f64) {
        *self = Self { began: now, quiet_since: None, is_settled: false };
    }

    pub fn observe(&mut self, seen: &Observation) {
        let age = seen.now - self.began;
        let awaits_timer = seen.next_timer.is_some_and(|delay| age + delay <= TIMER_HORIZON_MS);
        let is_quiet = !awaits_timer && seen.requests == 0 && seen.records.is_empty();
        self.quiet_since = is_quiet.then(|| self.quiet_since.unwrap_or(seen.now));
        self.is_settled = self.quiet_since.is_some_and(|since| seen.now - since >= QUIET_MS) || age >= LONGEST_MS;
    }
}
