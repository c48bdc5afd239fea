//! Reads what a page says about a tool.

use alloc::format;
use alloc::rc::Rc;
use alloc::string::String;

use crate::names::{self, NamePolicy};
use crate::schema::{self, Repairs};
use crate::{Kind, PageValue, Reason, limits};

/// All that is handed on, so a page cannot slip the top page's context anything else.
pub(crate) const MEMBERS: [&str; 6] = ["name", "title", "description", "inputSchema", "outputSchema", "annotations"];

/// A sound descriptor, kept as JSON text so that each reader gets a copy of its own.
#[derive(Clone)]
pub(crate) struct Descriptor<V> {
    text: V,
    pub bytes: usize,
}

/// What became of one offer: a descriptor or why there is none, and what was mended on the way.
pub(crate) struct Review<V> {
    pub name: Rc<str>,
    pub descriptor: Option<Descriptor<V>>,
    pub fault: Option<(Reason, String)>,
    pub repairs: Option<String>,
}

impl<V: PageValue> Descriptor<V> {
    pub fn of_own_tool(text: &str) -> Self {
        Self { text: V::of(text), bytes: text.len() }
    }

    pub fn to_object(&self) -> V {
        self.text.parse().map_or_else(|| V::object(&[]), |parsed| parsed.pick(&MEMBERS))
    }

    /// The descriptor as agents get it.
    pub fn for_agents(&self, name: &str, policy: &NamePolicy, trusted: bool) -> V {
        let mut object = self.to_object();
        if !policy.prefix.is_empty() {
            object.set("name", V::of(&policy.on_top_page(name)));
        }
        if !trusted {
            let given = object.get("annotations").filter(|annotations| annotations.kind() == Kind::Object);
            let mut annotations = given.unwrap_or_else(|| V::object(&[]));
            annotations.set("untrustedContentHint", V::of(&true));
            object.set("annotations", annotations);
        }
        object
    }
}

impl<V: PageValue> Review<V> {
    /// Refuses an offer without parsing it. Guests write the name first, so it can still be told.
    pub fn unread(text: &V, reason: Reason, message: &str) -> Self {
        let start = text.excerpt(limits::NAME_LENGTH + 16).unwrap_or_default();
        let name = start.strip_prefix("{\"name\":\"").and_then(|rest| rest.split('"').next());
        Self {
            name: name.unwrap_or_default().into(),
            descriptor: None,
            fault: Some((reason, message.into())),
            repairs: None,
        }
    }

    pub fn of(text: V, policy: &NamePolicy) -> Self {
        if text.is_longer_than(limits::DESCRIPTOR_BYTES) {
            return Self::unread(&text, Reason::TooLarge, "Its descriptor is past the limit of 256 KiB.");
        }
        let (Some(source), Some(mut parsed)) = (text.excerpt(limits::DESCRIPTOR_BYTES), text.parse()) else {
            return Self::unread(&text, Reason::InvalidTool, "Its descriptor is not JSON.");
        };
        // Each step of a walk crosses into the page, so a look at the text rules most walks out.
        let brackets = source.bytes().filter(|byte| matches!(byte, b'{' | b'[')).count();
        if brackets > limits::DESCRIPTOR_DEPTH && is_deeper_than(&parsed, limits::DESCRIPTOR_DEPTH) {
            return Self::unread(&text, Reason::TooLarge, "Its descriptor is past the limit of 64 levels.");
        }
        let name = parsed.get_text("name", limits::EXCERPT).unwrap_or_default();
        if let Some(message) = flaw(&parsed, &name, policy) {
            return Self { name: name.into(), ..Self::unread(&text, Reason::InvalidTool, message) };
        }
        let has_empties = source.as_bytes().windows(2).any(|pair| matches!(pair, b"[]" | b"{}"));
        let repairs = repair_schemas(&mut parsed, has_empties).summary();
        let mut descriptor = Descriptor { text, bytes: source.len() };
        if let Some(text) = repairs.as_ref().and_then(|_| parsed.stringify()) {
            descriptor = Descriptor { bytes: text.excerpt(usize::MAX).map_or(0, |source| source.len()), text };
        }
        let fault =
            policy.reserved_by(&name).map(|pattern| (Reason::ReservedName, format!("The host reserves {pattern}.")));
        Self { name: name.into(), descriptor: Some(descriptor), fault, repairs }
    }
}

fn is_deeper_than<V: PageValue>(value: &V, levels: usize) -> bool {
    matches!(value.kind(), Kind::List | Kind::Object)
        && (levels == 0 || value.entries().iter().any(|(_, child)| is_deeper_than(child, levels - 1)))
}

fn flaw<V: PageValue>(descriptor: &V, name: &str, policy: &NamePolicy) -> Option<&'static str> {
    let kind = |key| descriptor.get(key).map(|member| member.kind());
    if !names::is_valid(name) {
        Some("Its name is not 1 to 128 letters, digits, _, . or -.")
    } else if policy.prefix.len() + name.len() > limits::NAME_LENGTH {
        Some("With the prefix, its name is past 128 characters.")
    } else if !descriptor.get("description").is_some_and(|description| description.is_longer_than(0)) {
        Some("It has no description.")
    } else if !matches!(kind("title"), None | Some(Kind::Text)) {
        Some("Its title is not text.")
    } else if !matches!(kind("inputSchema"), None | Some(Kind::Object | Kind::List)) {
        Some("Its inputSchema is not an object.")
    } else if !matches!(kind("annotations"), None | Some(Kind::Object | Kind::List | Kind::Null)) {
        Some("Its annotations are not an object.")
    } else {
        None
    }
}

fn repair_schemas<V: PageValue>(descriptor: &mut V, has_empties: bool) -> Repairs {
    let mut repairs = Repairs::default();
    for key in ["inputSchema", "outputSchema"] {
        let Some(mut schema) = descriptor.get(key) else { continue };
        if !matches!(schema.kind(), Kind::Object | Kind::List) {
            // Chromium 156 ignores `outputSchema`, so a `null` there must not cost the tool in a newer context.
            *descriptor = descriptor.pick(&["name", "title", "description", "inputSchema", "annotations"]);
            repairs.add(key, "left out, since it is not an object");
            continue;
        }
        if has_empties {
            schema::repair_empties(&mut schema, key, &mut repairs);
        }
        // An input is always an object. A result need not be, so there the schema has to show it.
        let describes_object = key == "inputSchema" || schema.get("properties").is_some();
        if describes_object && schema.kind() == Kind::Object && schema.get("type").is_none() {
            schema.set("type", V::of("object"));
            repairs.add(key, "added \"type\": \"object\"");
        }
        descriptor.set(key, schema);
    }
    repairs
}
