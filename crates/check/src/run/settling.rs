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
    active: f64,
    pub is_settled: bool,
}

impl Settling {
    pub fn restart(&mut self, now: f64) {
        *self = Self { began: now, active: now, is_settled: false };
    }

    pub fn observe(&mut self, seen: &Observation) {
        let age = seen.now - self.began;
        let awaits_timer = seen.next_timer.is_some_and(|delay| age + delay <= TIMER_HORIZON_MS);
        if awaits_timer || seen.requests > 0 || !seen.records.is_empty() {
            self.active = seen.now;
        }
        self.is_settled = seen.now - self.active >= QUIET_MS || age >= LONGEST_MS;
    }
}
