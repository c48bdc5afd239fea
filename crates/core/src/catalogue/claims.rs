//! Which tools want each name.

use std::rc::Rc;

use litemap::LiteMap;

use crate::ids::ToolId;

/// The outermost document wins a name, then the earliest registration.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Claim {
    pub depth: u32,
    pub tool: ToolId,
}

#[derive(Default)]
pub(super) struct Claims(LiteMap<Rc<str>, Vec<Claim>>);

impl Claims {
    pub fn best(&self, name: &str) -> Option<ToolId> {
        Some(self.0.get(name)?.first()?.tool)
    }

    pub fn add(&mut self, name: Rc<str>, claim: Claim) {
        let claims = self.0.entry(name).or_default();
        claims.insert(claims.partition_point(|better| *better < claim), claim);
    }

    pub fn remove(&mut self, name: &str, tool: ToolId) {
        let Some(claims) = self.0.get_mut(name) else { return };
        claims.retain(|claim| claim.tool != tool);
        if claims.is_empty() {
            self.0.remove(name);
        }
    }
}
