//! Mends what PHP's `json_encode` does to a JSON Schema: it cannot tell an empty object from an empty list.
//!
//! This is one pass over the descriptor's text, which also finds its depth. A walk of the parsed value would cross into
//! the page for each node, and a Rust parser would lose lone surrogates.

use crate::limits;

/// What belongs at a place in a descriptor.
#[derive(Clone, Copy, PartialEq)]
enum Position {
    Descriptor,
    Schema,
    /// A schema, or in older drafts a list of them.
    Items,
    SchemaList,
    SchemaMap,
    /// A list of names or values, which are data.
    DataList,
    DataListMap,
    /// A map of schemas and lists of names, where an empty list is right as it stands.
    Dependencies,
}

fn position_of(keyword: &str) -> Option<Position> {
    Some(match keyword {
        "additionalProperties"
        | "additionalItems"
        | "unevaluatedProperties"
        | "unevaluatedItems"
        | "contains"
        | "propertyNames"
        | "contentSchema"
        | "not"
        | "if"
        | "then"
        | "else" => Position::Schema,
        "items" => Position::Items,
        "allOf" | "anyOf" | "oneOf" | "prefixItems" => Position::SchemaList,
        "properties" | "patternProperties" | "dependentSchemas" | "$defs" | "definitions" => Position::SchemaMap,
        "required" | "enum" | "examples" => Position::DataList,
        "dependentRequired" => Position::DataListMap,
        "dependencies" => Position::Dependencies,
        _ => return None,
    })
}

/// The repairs made to one descriptor.
#[derive(Default)]
pub(crate) struct Repairs {
    named: String,
    count: usize,
}

impl Repairs {
    const MOST_NAMED: usize = 5;

    pub fn add(&mut self, path: impl FnOnce() -> String, repair: &str) {
        self.count += 1;
        if self.count <= Self::MOST_NAMED {
            self.named += &format!("{}{}: {repair}", if self.count > 1 { "; " } else { "" }, path());
        }
    }

    pub fn summary(self) -> Option<String> {
        let named = self.named;
        match self.count {
            0 => None,
            1..=Self::MOST_NAMED => Some(named),
            count => Some(format!("{named}; and {} more", count - Self::MOST_NAMED)),
        }
    }
}

/// A list or object that has been opened and not yet closed.
struct Open<'a> {
    start: usize,
    is_list: bool,
    /// `None` in data, which is never touched.
    position: Option<Position>,
    /// The member or item that is being read.
    key: &'a str,
    index: usize,
}

impl Open<'_> {
    fn position_within(&self, is_list: bool) -> Option<Position> {
        use Position::*;
        match (self.position?, self.is_list) {
            (Descriptor, false) => matches!(self.key, "inputSchema" | "outputSchema").then_some(Schema),
            (Schema | Items, false) => position_of(self.key),
            (Items | SchemaList, true) | (SchemaMap, false) => Some(Schema),
            (DataListMap, false) => Some(DataList),
            (Dependencies, false) if !is_list => Some(Schema),
            _ => None,
        }
    }

    /// What this should have been, were it empty.
    fn empty_in_its_place(&self) -> Option<(&'static str, &'static str)> {
        match (self.position?, self.is_list) {
            (Position::Descriptor, _) | (Position::SchemaList | Position::DataList, true) => None,
            (Position::SchemaList | Position::DataList, false) => Some(("[]", "{} became []")),
            (_, true) => Some(("{}", "[] became {}")),
            (_, false) => None,
        }
    }

    fn step(&self) -> String {
        if self.is_list { self.index.to_string() } else { self.key.chars().take(40).collect() }
    }
}

pub(crate) struct TooDeep;

/// The descriptor's JSON with `{}` and `[]` put right, or `None` if they were. Text that is no JSON does no harm.
pub(crate) fn repair_empties(json: &str, repairs: &mut Repairs) -> Result<Option<String>, TooDeep> {
    let (mut repaired, mut copied) = (String::new(), 0);
    let mut open: Vec<Open> = Vec::new();
    let mut last_text = "";
    let mut at = 0;
    while let Some(byte) = json.as_bytes().get(at) {
        match (byte, open.last_mut()) {
            (b'"', _) => {
                let end = end_of_text(json.as_bytes(), at + 1);
                (last_text, at) = (json.get(at + 1..end).unwrap_or_default(), end);
            }
            (b':', Some(parent)) => parent.key = last_text,
            (b',', Some(parent)) => parent.index += 1,
            (b'[' | b'{', parent) => {
                let is_list = *byte == b'[';
                let position = parent.map_or(Some(Position::Descriptor), |parent| parent.position_within(is_list));
                if open.len() == limits::DESCRIPTOR_DEPTH {
                    return Err(TooDeep);
                }
                open.push(Open { start: at, is_list, position, key: "", index: 0 });
            }
            (b']' | b'}', _) => {
                let empty = open.pop().filter(|closed| closed.start + 1 == at);
                if let Some((right, repair)) = empty.and_then(|empty| empty.empty_in_its_place()) {
                    repaired.extend([&json[copied..at - 1], right]);
                    copied = at + 1;
                    repairs.add(|| open.iter().map(Open::step).collect::<Vec<_>>().join("/"), repair);
                }
            }
            _ => {}
        }
        at += 1;
    }
    Ok((copied > 0).then(|| repaired + &json[copied..]))
}

/// Where the quote is that ends the text which begins at `at`.
fn end_of_text(json: &[u8], mut at: usize) -> usize {
    while let Some(byte) = json.get(at).filter(|byte| **byte != b'"') {
        at += if *byte == b'\\' { 2 } else { 1 };
    }
    at
}
