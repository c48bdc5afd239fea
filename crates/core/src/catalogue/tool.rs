//! One offered tool, and what the proxy decided about it.

use std::rc::Rc;

use serde::Serialize;

use crate::descriptor::{Descriptor, Fault, StoredDescriptor};
use crate::{DocumentId, PageValue, Reason, RegistrationId, Status};

#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Standing {
    /// Only while it is being added or removed.
    Undecided,
    Mirrored,
    Gateway,
    /// Another document holds the name. This tool takes over when it is free.
    Shadowed,
    /// The top page holds the name. Likewise.
    HeldByTopPage,
    Dropped(Reason),
}

pub(crate) struct Tool<V> {
    pub document: DocumentId,
    pub registration: RegistrationId,
    pub name: Rc<str>,
    pub descriptor: Option<StoredDescriptor<V>>,
    pub(super) depth: u32,
    /// What is wrong with the tool itself.
    pub(super) fault: Option<Fault>,
    pub(super) standing: Standing,
    /// How often the top page has refused it.
    pub(super) refusals: u8,
}

/// An offered tool, and what the proxy decided about it.
#[derive(Serialize)]
#[cfg_attr(feature = "types", derive(ts_rs::TS), ts(rename = "Tool", concrete(V = String), optional_fields))]
pub struct ListedTool<V> {
    #[serde(flatten)]
    descriptor: Descriptor<V>,
    /// The address of the document that registered it.
    url: Rc<str>,
    status: Status,
    /// Present unless the tool is mirrored.
    #[serde(skip_serializing_if = "Option::is_none")]
    reason: Option<Reason>,
    /// What to do about `reason`.
    #[serde(skip_serializing_if = "Option::is_none")]
    remedy: Option<&'static str>,
}

impl<V> ListedTool<V> {
    pub(crate) fn new(descriptor: Descriptor<V>, url: Rc<str>, standing: Standing) -> Self {
        let (status, reason) = match standing {
            Standing::Undecided | Standing::Mirrored => (Status::Mirrored, None),
            Standing::Gateway => (Status::Gateway, Some(Reason::OverBudget)),
            Standing::Shadowed | Standing::HeldByTopPage => (Status::Dropped, Some(Reason::NameTaken)),
            Standing::Dropped(reason) => (Status::Dropped, Some(reason)),
        };
        Self { descriptor, url, status, reason, remedy: reason.map(Reason::remedy) }
    }
}

impl<V: PageValue> Tool<V> {
    pub fn is_mirrored(&self) -> bool {
        self.standing == Standing::Mirrored
    }

    pub fn is_callable(&self) -> bool {
        matches!(self.standing, Standing::Mirrored | Standing::Gateway)
    }

    pub fn bytes(&self) -> usize {
        self.descriptor.as_ref().map_or(0, |descriptor| descriptor.bytes)
    }

    pub fn describe(&self) -> Descriptor<V> {
        self.descriptor.as_ref().map_or_else(|| Descriptor::named(&self.name), StoredDescriptor::open)
    }

    pub fn listed(&self, url: Rc<str>) -> ListedTool<V> {
        ListedTool::new(self.describe(), url, self.standing)
    }
}
