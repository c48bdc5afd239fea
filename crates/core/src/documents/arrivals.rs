//! The documents that should connect soon, which is why a site with no tools may still be loading.

use crate::ids::HelloId;
use crate::journal::Journal;
use crate::timers::Timer;
use crate::{Millis, limits};

/// A download or a 204 begins like any navigation and never ends, so the wait for one is bounded.
pub(super) const NAVIGATION_WAIT: Millis = 5_000.0;
/// The next page may have no guest.
const HELLO_WAIT: Millis = 1_000.0;

/// Whose hello is expected.
enum Sender<V> {
    /// The iframe has loaded, and no document has connected.
    Anyone,
    Frame(V),
    /// A document left this frame. A hello from its depth or above does too, since the frame went with its parent.
    Successor {
        frame: V,
        depth: u32,
    },
}

impl<V> Sender<V> {
    fn frame(&self) -> Option<&V> {
        match self {
            Self::Anyone => None,
            Self::Frame(frame) | Self::Successor { frame, .. } => Some(frame),
        }
    }
}

pub(crate) struct Arrivals<V> {
    is_frame_navigating: bool,
    expected: Vec<(HelloId, Sender<V>)>,
    last_id: HelloId,
}

impl<V: PartialEq> Arrivals<V> {
    pub fn new() -> Self {
        Self { is_frame_navigating: false, expected: Vec::new(), last_id: HelloId::default() }
    }

    pub fn are_expected(&self) -> bool {
        self.is_frame_navigating || !self.expected.is_empty()
    }

    pub fn frame_began_navigating(&mut self, journal: &mut Journal<V>) {
        self.is_frame_navigating = true;
        journal.start_timer(Timer::FrameNavigation, NAVIGATION_WAIT);
    }

    pub fn frame_stopped_navigating(&mut self, journal: &mut Journal<V>) {
        self.is_frame_navigating = false;
        journal.timers.stop(Timer::FrameNavigation);
    }

    /// Whoever is coming has little time left.
    pub fn frame_loaded(&mut self, has_documents: bool, journal: &mut Journal<V>) {
        self.frame_stopped_navigating(journal);
        for (id, _) in &self.expected {
            journal.end_timer_within(Timer::Hello(*id), HELLO_WAIT);
        }
        if !has_documents && self.expected.is_empty() {
            self.expect(Sender::Anyone, HELLO_WAIT, journal);
        }
    }

    pub fn expect_invited(&mut self, frame: V, journal: &mut Journal<V>) {
        self.expect(Sender::Frame(frame), HELLO_WAIT, journal);
    }

    pub fn expect_successor(&mut self, frame: V, depth: u32, journal: &mut Journal<V>) {
        self.expect(Sender::Successor { frame, depth }, HELLO_WAIT, journal);
    }

    /// A frame with no guest to report its departure was sent elsewhere.
    pub fn expect_navigated(&mut self, frame: V, journal: &mut Journal<V>) {
        self.expect(Sender::Frame(frame), NAVIGATION_WAIT, journal);
    }

    /// A frame has answered its invitation, one way or the other.
    pub fn answered(&mut self, frame: &V, journal: &mut Journal<V>) {
        self.frame_stopped_navigating(journal);
        self.forget(&|_, sender| sender.frame().is_none_or(|expected| expected == frame), journal);
    }

    pub fn arrived(&mut self, frame: &V, at_depth: u32, journal: &mut Journal<V>) {
        self.answered(frame, journal);
        self.forget(&|_, sender| matches!(sender, Sender::Successor { depth, .. } if at_depth <= *depth), journal);
    }

    pub fn give_up(&mut self, hello: HelloId, journal: &mut Journal<V>) {
        self.forget(&|id, _| id == hello, journal);
    }

    fn expect(&mut self, sender: Sender<V>, wait: Millis, journal: &mut Journal<V>) {
        self.forget(&|_, known| known.frame() == sender.frame(), journal);
        if self.expected.len() < limits::DOCUMENTS {
            let id = self.last_id.advance();
            journal.start_timer(Timer::Hello(id), wait);
            self.expected.push((id, sender));
        }
    }

    fn forget(&mut self, is_over: &dyn Fn(HelloId, &Sender<V>) -> bool, journal: &mut Journal<V>) {
        for (id, _) in self.expected.extract_if(.., |(id, sender)| is_over(*id, sender)) {
            journal.timers.stop(Timer::Hello(id));
        }
    }
}
