//! What makes a tool of the proxy's own.

use serde::{Serialize, Serializer};

use crate::PageValue;
use crate::catalogue::OwnEntry;
use crate::descriptor::StoredDescriptor;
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
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Impact {
    Reads,
    Moves,
    Acts,
}

#[derive(Clone, Copy)]
pub(super) enum Type {
    Text,
    Flag,
    Count,
    Object,
    TextMap,
    TextOrObject,
}

#[derive(Clone, Copy, PartialEq)]
enum Need {
    Required,
    Optional,
    /// Optional, and offered only with the `builtins` option.
    WithBuiltins,
}

pub(super) struct Parameter {
    name: &'static str,
    kind: Type,
    description: &'static str,
    need: Need,
}

impl Parameter {
    pub const fn required(name: &'static str, kind: Type, description: &'static str) -> Self {
        Self { name, kind, description, need: Need::Required }
    }

    pub const fn optional(name: &'static str, kind: Type, description: &'static str) -> Self {
        Self { name, kind, description, need: Need::Optional }
    }

    pub const fn with_builtins(name: &'static str, kind: Type, description: &'static str) -> Self {
        Self { name, kind, description, need: Need::WithBuiltins }
    }

    fn schema(&self) -> Schema {
        let shape = match self.kind {
            Type::Text => Schema::of("string"),
            Type::Flag => Schema::of("boolean"),
            Type::Count => Schema::of("integer"),
            Type::Object => Schema::of("object"),
            Type::TextMap => {
                Schema { additional_properties: Some(Schema::of("string").into()), ..Schema::of("object") }
            }
            Type::TextOrObject => {
                Schema { any_of: vec![Schema::of("string"), Schema::of("object")], ..Schema::default() }
            }
        };
        Schema { description: Some(self.description), ..shape }
    }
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
    pub fn entry(&self, has_builtins: bool) -> Option<OwnEntry<V>> {
        let offered = self.parameters.iter().filter(|parameter| has_builtins || parameter.need != Need::WithBuiltins);
        let required = self.parameters.iter().filter(|parameter| parameter.need == Need::Required);
        let descriptor = Descriptor {
            name: self.name,
            description: self.description,
            input_schema: InputSchema {
                r#type: "object",
                properties: offered.collect(),
                required: required.map(|parameter| parameter.name).collect(),
            },
            annotations: Hints {
                read_only_hint: self.impact == Impact::Reads,
                consequential_hint: self.impact == Impact::Acts,
                // Each returns text that the site wrote, whatever the `trusted` option says.
                untrusted_content_hint: true,
            },
        };
        Some(OwnEntry::new(self.name, StoredDescriptor::new(V::of(&descriptor).stringify()?)))
    }
}

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
struct Descriptor {
    name: &'static str,
    description: &'static str,
    input_schema: InputSchema,
    annotations: Hints,
}

#[derive(Serialize)]
struct InputSchema {
    r#type: &'static str,
    #[serde(serialize_with = "by_name")]
    properties: Vec<&'static Parameter>,
    required: Vec<&'static str>,
}

fn by_name<S: Serializer>(parameters: &[&Parameter], serializer: S) -> Result<S::Ok, S::Error> {
    serializer.collect_map(parameters.iter().map(|parameter| (parameter.name, parameter.schema())))
}

#[derive(Default, Serialize)]
#[serde(rename_all = "camelCase")]
struct Schema {
    #[serde(skip_serializing_if = "Option::is_none")]
    r#type: Option<&'static str>,
    #[serde(skip_serializing_if = "Option::is_none")]
    additional_properties: Option<Box<Schema>>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    any_of: Vec<Schema>,
    #[serde(skip_serializing_if = "Option::is_none")]
    description: Option<&'static str>,
}

impl Schema {
    fn of(name: &'static str) -> Self {
        Self { r#type: Some(name), ..Self::default() }
    }
}

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
struct Hints {
    read_only_hint: bool,
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    consequential_hint: bool,
    untrusted_content_hint: bool,
}
