//! The proxy's own tools, which always have room.

use crate::descriptor::StoredDescriptor;

#[derive(Clone, Copy, PartialEq)]
pub(crate) enum OwnStanding {
    Offered,
    /// The top page holds the name. It is offered again when that is free.
    NameTaken,
    Refused,
}

pub(crate) struct OwnEntry<V> {
    pub name: &'static str,
    pub descriptor: StoredDescriptor<V>,
    pub standing: OwnStanding,
    pub(super) refusals: u8,
}

impl<V> OwnEntry<V> {
    pub fn new(name: &'static str, descriptor: StoredDescriptor<V>) -> Self {
        Self { name, descriptor, standing: OwnStanding::Offered, refusals: 0 }
    }
}
