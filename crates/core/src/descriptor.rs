//! Reads what a page says about a tool.

use std::rc::Rc;

use serde::Serialize;

use crate::names::{self, NamePolicy};
use crate::schema::{self, Repairs};
use crate::{Kind, PageValue, Reason, limits};

/// A tool as its page described it, after any schema repair. Nothing else is handed on to the top page.
#[derive(Serialize)]
#[cfg_attr(feature = "types", derive(ts_rs::TS), ts(concrete(V = String)))]
#[serde(rename_all = "camelCase")]
pub struct Descriptor<V> {
    name: V,
    #[serde(skip_serializing_if = "Option::is_none")]
    #[cfg_attr(feature = "types", ts(optional, type = "string"))]
    title: Option<V>,
    description: V,
    #[serde(skip_serializing_if = "Option::is_none")]
    #[cfg_attr(feature = "types", ts(optional, type = "Record<string, unknown>"))]
    input_schema: Option<V>,
    #[serde(skip_serializing_if = "Option::is_none")]
    #[cfg_attr(feature = "types", ts(optional, type = "Record<string, unknown>"))]
    output_schema: Option<V>,
    #[serde(skip_serializing_if = "Option::is_none")]
    #[cfg_attr(feature = "types", ts(optional, type = "Record<string, unknown>"))]
    annotations: Option<V>,
}

impl<V: PageValue> Descriptor<V> {
    pub(crate) fn pick(object: &V) -> Self {
        let text = |key| object.get(key).unwrap_or_else(|| V::of(""));
        Self {
            name: text("name"),
            title: object.get("title"),
            description: text("description"),
            input_schema: object.get("inputSchema"),
            output_schema: object.get("outputSchema"),
            annotations: object.get("annotations"),
        }
    }

    /// All that is known of a tool whose descriptor was not kept.
    pub(crate) fn named(name: &str) -> Self {
        Self::pick(&V::empty_object()).renamed(name)
    }

    pub(crate) fn renamed(self, name: &str) -> Self {
        Self { name: V::of(name), ..self }
    }

    /// The description and the input's schema.
    pub(crate) fn into_summary(self) -> (V, Option<V>) {
        (self.description, self.input_schema)
    }

    pub(crate) fn to_text(&self) -> Option<V> {
        V::of(self).stringify()
    }

    /// The descriptor as agents get it.
    pub(crate) fn for_agents(mut self, name: &str, policy: &NamePolicy, trusted: bool) -> Self {
        if !policy.prefix.is_empty() {
            self.name = V::of(&policy.on_top_page(name));
        }
        if !trusted {
            let given = self.annotations.take().filter(|annotations| annotations.kind() == Kind::Object);
            self.annotations.insert(given.unwrap_or_else(V::empty_object)).set("untrustedContentHint", V::of(&true));
        }
        self
    }

    /// How well this matches, if each word of `query` is in the name, the title or the description, which count in that order.
    pub(crate) fn score(&self, query: &str) -> Option<usize> {
        let texts = [Some(&self.description), self.title.as_ref(), Some(&self.name)];
        let weight = |word| texts.iter().rposition(|text| text.is_some_and(|text| text.mentions(word)));
        query.split_ascii_whitespace().map(weight).sum()
    }

    fn flaw(&self, name: &str, policy: &NamePolicy) -> Option<&'static str> {
        let kind = |member: &Option<V>| member.as_ref().map(V::kind);
        if !names::is_valid(name) {
            Some("Its name is not 1 to 128 letters, digits, _, . or -.")
        } else if policy.prefix.len() + name.len() > limits::NAME_LENGTH {
            Some("With the prefix, its name is past 128 characters.")
        } else if !self.description.is_longer_than(0) {
            Some("It has no description.")
        } else if !matches!(kind(&self.title), None | Some(Kind::Text)) {
            Some("Its title is not text.")
        } else if !matches!(kind(&self.input_schema), None | Some(Kind::Object | Kind::List)) {
            Some("Its inputSchema is not an object.")
        } else if !matches!(kind(&self.annotations), None | Some(Kind::Object | Kind::List | Kind::Null)) {
            Some("Its annotations are not an object.")
        } else {
            None
        }
    }

    fn repair_roots(&mut self, repairs: &mut Repairs) {
        // Chromium 156 ignores `outputSchema`, so a `null` there must not cost the tool in a newer context.
        if self.output_schema.take_if(|schema| !matches!(schema.kind(), Kind::Object | Kind::List)).is_some() {
            repairs.add(|| "outputSchema".into(), "left out, since it is not an object");
        }
        // An input is always an object. A result need not be, so there the schema has to show it.
        let of_object = self.output_schema.as_mut().filter(|schema| schema.get("properties").is_some());
        for (key, schema) in [("inputSchema", self.input_schema.as_mut()), ("outputSchema", of_object)] {
            if let Some(schema) = schema.filter(|schema| schema.kind() == Kind::Object && schema.get("type").is_none())
            {
                schema.set("type", V::of("object"));
                repairs.add(|| key.into(), "added \"type\": \"object\"");
            }
        }
    }
}

/// A sound descriptor, kept as JSON text so that each reader gets a copy of its own.
#[derive(Clone)]
pub(crate) struct StoredDescriptor<V> {
    text: V,
    pub bytes: usize,
}

impl<V: PageValue> StoredDescriptor<V> {
    pub fn new(text: V) -> Self {
        Self { bytes: text.utf8_length(), text }
    }

    pub fn open(&self) -> Descriptor<V> {
        Descriptor::pick(&self.text.parse().unwrap_or_else(V::empty_object))
    }
}

/// Why a tool is dropped, and the same in words.
pub(crate) type Fault = (Reason, String);

/// What became of one offer: a descriptor or why there is none, and what was mended on the way.
pub(crate) struct Review<V> {
    pub name: Rc<str>,
    pub descriptor: Option<StoredDescriptor<V>>,
    pub fault: Option<Fault>,
    pub repairs: Option<String>,
}

impl<V: PageValue> Review<V> {
    /// Refuses an offer without parsing it. Guests write the name first, so it can still be told.
    pub fn unread(text: &V, reason: Reason, message: &str) -> Self {
        let start = text.excerpt(limits::NAME_LENGTH + 16).unwrap_or_default();
        let name = start.strip_prefix("{\"name\":\"").and_then(|rest| rest.split('"').next());
        Self::refused(name.unwrap_or_default(), reason, message)
    }

    /// `room` is how many more bytes of descriptors the proxy can keep.
    pub fn of(text: &V, policy: &NamePolicy, room: usize) -> Self {
        if let Some(refusal) = Self::of_size(text, room) {
            return refusal;
        }
        let mut repairs = Repairs::default();
        let json = text.excerpt(limits::DESCRIPTOR_BYTES).unwrap_or_default();
        let Ok(repaired) = schema::repair_empties(&json, &mut repairs) else {
            return Self::unread(text, Reason::TooLarge, "Its descriptor is past the limit of 64 levels.");
        };
        let Some(parsed) = repaired.map_or_else(|| text.parse(), |json| V::of(&json).parse()) else {
            return Self::unread(text, Reason::InvalidTool, "Its descriptor is not JSON.");
        };
        let mut descriptor = Descriptor::pick(&parsed);
        let name = descriptor.name.excerpt(limits::EXCERPT).unwrap_or_default();
        if let Some(message) = descriptor.flaw(&name, policy) {
            return Self::refused(&name, Reason::InvalidTool, message);
        }
        descriptor.repair_roots(&mut repairs);
        // Written again, since a number such as 1e20 is longer as it is delivered than as it came.
        let delivered = descriptor.to_text().unwrap_or_else(|| text.clone());
        if let Some(refusal) = Self::of_size(&delivered, room) {
            return refusal;
        }
        let fault =
            policy.reserved_by(&name).map(|pattern| (Reason::ReservedName, format!("The host reserves {pattern}.")));
        Self {
            name: name.into(),
            descriptor: Some(StoredDescriptor::new(delivered)),
            fault,
            repairs: repairs.summary(),
        }
    }

    fn of_size(text: &V, room: usize) -> Option<Self> {
        let (reason, message) = if !text.is_longer_than(room.min(limits::DESCRIPTOR_BYTES)) {
            return None;
        } else if text.is_longer_than(limits::DESCRIPTOR_CUT - 1) {
            (Reason::TooLarge, "Its descriptor has 1 MiB or more, past the limit of 256 KiB.".into())
        } else if text.is_longer_than(limits::DESCRIPTOR_BYTES) {
            let size = text.utf8_length().div_ceil(1024);
            (Reason::TooLarge, format!("Its descriptor has {size} KiB, past the limit of 256 KiB."))
        } else {
            (Reason::OverLimit, "The proxy is at its limit of 16 MiB of descriptors.".into())
        };
        Some(Self::unread(text, reason, &message))
    }

    fn refused(name: &str, reason: Reason, message: &str) -> Self {
        Self { name: name.into(), descriptor: None, fault: Some((reason, message.into())), repairs: None }
    }
}
