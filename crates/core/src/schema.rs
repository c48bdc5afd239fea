//! Mends what PHP's `json_encode` does to a JSON Schema: it cannot tell an empty object from an empty list.

use alloc::format;
use alloc::string::String;
use alloc::vec::Vec;

use crate::{Kind, PageValue};

/// What belongs at a place in a schema.
#[derive(Clone, Copy, PartialEq)]
enum Position {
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

    pub fn add(&mut self, path: &str, repair: &str) {
        self.count += 1;
        if self.count <= Self::MOST_NAMED {
            self.named += &format!("{}{path}: {repair}", if self.count > 1 { "; " } else { "" });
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

/// Puts `{}` and `[]` right throughout a schema whose depth has been checked.
pub(crate) fn repair_empties<V: PageValue>(schema: &mut V, path: &str, repairs: &mut Repairs) {
    repair(schema, Position::Schema, path, repairs);
}

fn repair<V: PageValue>(node: &mut V, position: Position, path: &str, repairs: &mut Repairs) {
    use Position::*;
    let is_list = match node.kind() {
        Kind::List => true,
        Kind::Object => false,
        _ => return,
    };
    let wants_list = matches!(position, SchemaList | DataList);
    if position == DataList && is_list {
        return;
    }
    let entries = node.entries();
    if entries.is_empty() && is_list != wants_list {
        *node = if wants_list { V::list(Vec::new()) } else { V::object(&[]) };
        return repairs.add(path, if wants_list { "{} became []" } else { "[] became {}" });
    }
    for (key, mut child) in entries {
        let name = key.excerpt(40).unwrap_or_default();
        let inner = match (position, is_list) {
            (Schema | Items, false) => position_of(&name),
            (Items | SchemaList, true) | (SchemaMap, false) => Some(Schema),
            (DataListMap, false) => Some(DataList),
            (Dependencies, false) if child.kind() == Kind::Object => Some(Schema),
            _ => None,
        };
        let Some(inner) = inner else { continue };
        let before = repairs.count;
        repair(&mut child, inner, &format!("{path}/{name}"), repairs);
        if repairs.count > before {
            node.replace(&key, child);
        }
    }
}
