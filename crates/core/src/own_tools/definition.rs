//! What makes a tool of the proxy's own.

use serde_json::{Value, json};

use crate::PageValue;
use crate::catalogue::OwnEntry;
use crate::descriptor::{Descriptor, StoredDescriptor};
use crate::scene::Scene;
use crate::step::{Call, Progress};

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Purpose {
    /// It drives the site that the `builtins` option names.
    Builtin,
    /// It reaches the site's tools.
    Gateway,
}

/// What a tool can do to the site, which decides its hints.
#[derive(Clone, Copy)]
pub(super) enum Impact {
    Reads,
    Moves,
    Acts,
}

pub(super) struct Parameter {
    pub name: &'static str,
    pub is_required: bool,
    pub schema: fn() -> Value,
}

pub(super) struct OwnTool<V> {
    pub name: &'static str,
    pub description: &'static str,
    pub parameters: &'static [Parameter],
    pub purpose: Purpose,
    pub impact: Impact,
    /// Checks the input before it asks for consent, so that nobody is asked to allow what would be refused.
    pub begin: fn(&mut Call<V>, &Scene<V>) -> Progress<V>,
}

impl<V: PageValue> OwnTool<V> {
    pub fn entry(&self) -> Option<OwnEntry<V>> {
        let properties = self.parameters.iter().map(|parameter| (parameter.name, (parameter.schema)()));
        let required = self.parameters.iter().filter(|parameter| parameter.is_required).map(|parameter| parameter.name);
        // Each returns text that the site wrote, so each is marked untrusted whatever the `trusted` option says.
        let annotations = match self.impact {
            Impact::Reads => json!({ "readOnlyHint": true, "untrustedContentHint": true }),
            Impact::Moves => json!({ "readOnlyHint": false, "untrustedContentHint": true }),
            Impact::Acts => json!({ "readOnlyHint": false, "consequentialHint": true, "untrustedContentHint": true }),
        };
        let descriptor = V::of(&Value::from_iter([
            ("name", self.name.into()),
            ("description", self.description.into()),
            (
                "inputSchema",
                Value::from_iter([
                    ("type", "object".into()),
                    ("properties", Value::from_iter(properties)),
                    ("required", Value::from_iter(required)),
                ]),
            ),
            ("annotations", annotations),
        ]));
        Some(OwnEntry::new(self.name, StoredDescriptor::new(Descriptor::pick(&descriptor).to_text()?)))
    }
}

/// The schema of a parameter that is text.
pub(super) fn text(description: &str) -> Value {
    Value::from_iter([("type", "string"), ("description", description)])
}
