//! When a page has had its chance to register tools. `load` says too little: scripts wait for timers and requests.

use super::Observation;

/// A timer due later than this after the page opened is not waited for.
const TIMER_HORIZON_MS: f64 = 3000.0;
/// Pages that poll, stream or flap are never quiet.
const LONGEST_MS: f64 = 5000.0;
/// Time for a finished request or timer to become a registration.
const QUIET_MS: f64 = 100.0;
/// Past its own timeout, the longest that anything waits for a page that keeps reloading or is blocked.
pub const PATIENCE_MS: f64 = 10_000.0;

#[derive(Default)]
pub struct Settling {
    began: f64,
    /// Counted from an observation, so that one slow look between a request and its timer is not taken for quiet.
    quiet_since: Option<f64>,
    awaited_timer: Option<f64>,
    pub is_blocked: bool,
    pub is_settled: bool,
}

impl Settling {
    pub fn restart(&mut self, now: f64) {
        *self = Self { began: now, ..Self::default() };
    }

    /// When the page may have settled, if nothing changes meanwhile.
    pub fn due(&self) -> Option<f64> {
        let next = self.quiet_since.map(|since| since + QUIET_MS).or(self.awaited_timer);
        (!self.is_settled).then(|| next.unwrap_or(f64::MAX).min(self.began + LONGEST_MS))
    }

    /// Whether the page is waiting for nothing, and only has to stay so.
    pub fn is_quiet(&self) -> bool {
        self.quiet_since.is_some()
    }

    pub fn observe(&mut self, seen: &Observation) {
        if seen.is_blocked {
            self.restart(seen.now);
        }
        self.is_blocked = seen.is_blocked;
        let age = seen.now - self.began;
        let timer = seen.next_timer.filter(|delay| age + delay <= TIMER_HORIZON_MS);
        // A timer that is cleared wakes nobody, so a long one is looked at again on the way.
        self.awaited_timer = timer.map(|delay| seen.now + delay.clamp(10.0, QUIET_MS));
        let is_idle = timer.is_none() && seen.requests == 0;
        self.quiet_since = is_idle.then(|| self.quiet_since.filter(|_| seen.records.is_empty()).unwrap_or(seen.now));
        self.is_settled = self.quiet_since.is_some_and(|since| seen.now - since >= QUIET_MS) || age >= LONGEST_MS;
    }
}
