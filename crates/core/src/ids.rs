//! Numbers that must not be mistaken for one another.

use serde::{Deserialize, Serialize};

macro_rules! ids {
    ($($(#[$doc:meta])* $name:ident,)*) => {$(
        $(#[$doc])*
        #[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
        #[cfg_attr(feature = "types", derive(ts_rs::TS))]
        #[serde(transparent)]
        pub struct $name(pub u32);

        impl $name {
            /// Counts on, and gives the new value.
            pub fn advance(&mut self) -> Self {
                self.0 = self.0.wrapping_add(1);
                *self
            }
        }
    )*};
}

ids! {
    /// A connected document, counted from 1.
    DocumentId,
    /// A guest's own number for one `registerTool`. It rises within a document.
    RegistrationId,
    /// An offered tool. Its order is the order of registration.
    ToolId,
    /// One registration on the top page.
    SlotId,
    /// One call, numbered by the embedder.
    CallId,
    /// One `settled()`, numbered by the embedder.
    WaitId,
    /// One hello that should come soon.
    HelloId,
}

impl DocumentId {
    /// In records, the owner of the proxy's own tools.
    pub const PROXY: Self = Self(0);
}
