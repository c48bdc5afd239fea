//! What browsers take and model APIs or MCP clients refuse. docs/findings.md gives the source of each rule.

use serde_json::Value;

use super::Code;
use crate::text::is_hidden;

/// The longest function name, and input name, that the strictest model APIs take.
pub const NAME_LIMIT: usize = 64;
const ROOT_KEYWORDS: [(&str, &str); 5] = [
    ("oneOf", "the Anthropic and OpenAI APIs refuse"),
    ("anyOf", "the Anthropic and OpenAI APIs refuse"),
    ("allOf", "the Anthropic and OpenAI APIs refuse"),
    ("enum", "the OpenAI API refuses"),
    ("not", "the OpenAI API refuses"),
];
const MAPS_OF_SCHEMAS: [&str; 4] = ["properties", "patternProperties", "$defs", "definitions"];
const SCHEMAS: [&str; 6] = ["items", "prefixItems", "additionalProperties", "anyOf", "oneOf", "allOf"];

pub type Objection = (Code, String);

pub fn of_name(name: &str) -> Vec<Objection> {
    let faults = [(name.contains('.'), "has a dot"), (name.len() > NAME_LIMIT, "is longer than 64 characters")];
    let found = faults.into_iter().filter(|(has, _)| *has);
    found.map(|(_, fault)| (Code::UnportableName, format!("The name {fault}, which the OpenAI API refuses."))).collect()
}

/// Text that a model reads and a person does not see.
pub fn of_text(member: &str, text: &str) -> Option<Objection> {
    let letters: Vec<char> = text.chars().collect();
    // Joiners and direction marks shape emoji and the letters of many scripts.
    let shapes_neighbour = |at: usize| {
        let neighbours = [at.checked_sub(1), Some(at + 1)].into_iter().filter_map(|at| letters.get(at?));
        matches!(letters[at], '\u{200c}'..='\u{200f}' | '\u{61c}' | '\u{fe0e}' | '\u{fe0f}')
            && neighbours.copied().any(|c| !c.is_ascii() && !is_hidden(c))
    };
    let hidden: Vec<usize> =
        (0..letters.len()).filter(|at| is_hidden(letters[*at]) && !shapes_neighbour(*at)).collect();
    let (&first, more) = hidden.split_first()?;
    let more = if more.is_empty() { String::new() } else { format!(", and {} more", more.len()) };
    let code = u32::from(letters[first]);
    Some((
        Code::HiddenCharacters,
        format!("{member} has the invisible character U+{code:04X} at position {}{more}.", first + 1),
    ))
}

pub fn of_input(schema: &Value) -> Vec<Objection> {
    let refused = |text: String| (Code::UnportableSchema, text);
    let at_root = ROOT_KEYWORDS.iter().filter(|(keyword, _)| schema.get(keyword).is_some());
    let mut found: Vec<Objection> = at_root
        .map(|(keyword, who)| refused(format!("The inputSchema has {keyword} at its root, which {who}.")))
        .collect();
    for name in schema["properties"].as_object().into_iter().flat_map(|properties| properties.keys()) {
        if !(1..=NAME_LIMIT).contains(&name.len())
            || !name.chars().all(|c| c.is_ascii_alphanumeric() || "_.-".contains(c))
        {
            let rule = r#"The Anthropic API takes 1 to 64 letters, digits, "_", "." and "-"."#;
            found.push(refused(format!("The inputSchema has an input named {name:?}. {rule}")));
        }
    }
    walk("", schema, &mut |place, schema| {
        let is_array = schema["type"] == "array"
            || schema["type"].as_array().is_some_and(|types| types.iter().any(|t| t == "array"));
        if is_array && schema.get("items").is_none() {
            found.push(refused(format!(
                "The inputSchema has an array with no items at {place}, which the OpenAI API and VS Code refuse."
            )));
        }
        found.extend(hidden_in("inputSchema", place, schema));
    });
    found
}

pub fn of_output(schema: &Value) -> Vec<Objection> {
    let message = "The outputSchema is not of type object, which clients on version 1 of MCP's TypeScript SDK refuse.";
    let mut found: Vec<Objection> =
        (schema["type"] != "object").then(|| (Code::UnportableSchema, message.into())).into_iter().collect();
    walk("", schema, &mut |place, schema| found.extend(hidden_in("outputSchema", place, schema)));
    found
}

fn hidden_in(member: &str, place: &str, schema: &Value) -> Vec<Objection> {
    let texts = ["title", "description"].into_iter().filter_map(|key| Some((key, schema[key].as_str()?)));
    let names = schema["properties"].as_object().into_iter().flat_map(|properties| properties.keys());
    let texts =
        texts.chain(names.map(|name| ("properties", name.as_str()))).filter(|(_, text)| text.contains(is_hidden));
    texts.filter_map(|(key, text)| of_text(&format!("The {member}, at {place}/{key},"), text)).collect()
}

/// Visits a schema and those within it, but no data such as a `default`.
fn walk(place: &str, schema: &Value, visit: &mut impl FnMut(&str, &Value)) {
    visit(place, schema);
    for (key, value) in schema.as_object().into_iter().flatten() {
        let inner: Vec<(String, &Value)> = match value {
            Value::Object(map) if MAPS_OF_SCHEMAS.contains(&&**key) => {
                map.iter().map(|(name, inner)| (format!("/{name}"), inner)).collect()
            }
            Value::Array(list) if SCHEMAS.contains(&&**key) => {
                list.iter().enumerate().map(|(at, inner)| (format!("/{at}"), inner)).collect()
            }
            Value::Object(_) if SCHEMAS.contains(&&**key) => vec![(String::new(), value)],
            _ => continue,
        };
        for (step, inner) in inner {
            walk(&format!("{place}/{key}{step}"), inner, visit);
        }
    }
}
