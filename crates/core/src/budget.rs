//! How much the proxy may put on the top page.

use serde::Serialize;

use crate::{Config, ContextKind};

/// Amounts of what an agent counts. A limit may be infinite.
#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
#[cfg_attr(feature = "types", derive(ts_rs::TS))]
pub struct Budget {
    /// Registered tools.
    pub tools: f64,
    /// UTF-8 bytes of their descriptors.
    pub bytes: f64,
    /// Batches that altered the list.
    pub changes: f64,
}

impl Default for Budget {
    fn default() -> Self {
        Self { tools: 80.0, bytes: 49_152.0, changes: f64::INFINITY }
    }
}

/// What the proxy holds on the top page, its own tools included, beside the budget in force.
#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
#[cfg_attr(feature = "types", derive(ts_rs::TS))]
#[allow(missing_docs)]
pub struct Usage {
    pub used: Budget,
    pub budget: Budget,
}

/// What a browser adds to each descriptor that it lists: an empty title and every hint.
const LISTING_BYTES: usize = 128;

/// Agents behind such a context are known to allow ten, and the switch to the gateway takes one more.
const CHANGES_IN_MINIMAL_CONTEXT: f64 = 8.0;

/// The room on the top page. Sizes are those of descriptors as their pages gave them.
pub(crate) struct Room {
    usage: Usage,
    overhead: usize,
    /// Whether the embedder chose the limit on changes.
    has_own_changes: bool,
}

impl Room {
    pub fn new(config: &Config) -> Self {
        let used = Budget { tools: 0.0, bytes: 0.0, changes: 0.0 };
        let mut room = Self {
            usage: Usage { used, budget: config.budget },
            overhead: LISTING_BYTES + config.names.prefix.len(),
            has_own_changes: config.has_own_changes,
        };
        room.meet(config.context);
        room
    }

    /// A new context has seen one change at most: the list as it stands.
    pub fn meet(&mut self, context: ContextKind) {
        self.usage.used.changes = self.usage.used.changes.min(1.0);
        if context == ContextKind::Minimal && !self.has_own_changes {
            self.usage.budget.changes = CHANGES_IN_MINIMAL_CONTEXT;
        }
    }

    pub fn usage(&self) -> Usage {
        self.usage
    }

    pub fn fits(&self, bytes: usize) -> bool {
        let Usage { used, budget } = &self.usage;
        used.tools < budget.tools && used.bytes + self.cost(bytes) <= budget.bytes
    }

    pub fn is_exceeded(&self) -> bool {
        let Usage { used, budget } = &self.usage;
        used.tools > budget.tools || used.bytes > budget.bytes
    }

    pub fn take(&mut self, bytes: usize) {
        self.usage.used.tools += 1.0;
        self.usage.used.bytes += self.cost(bytes);
    }

    pub fn free(&mut self, bytes: usize) {
        self.usage.used.tools -= 1.0;
        self.usage.used.bytes -= self.cost(bytes);
    }

    /// Counts a change. If none was left, the budget becomes no tools for good, and this returns true.
    pub fn spend_change(&mut self) -> bool {
        let Usage { used, budget } = &mut self.usage;
        used.changes += 1.0;
        let closes = used.changes > budget.changes && budget.tools > 0.0;
        if closes {
            budget.tools = 0.0;
        }
        closes
    }

    fn cost(&self, bytes: usize) -> f64 {
        (bytes + self.overhead) as f64
    }
}
