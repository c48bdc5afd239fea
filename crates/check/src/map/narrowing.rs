//! Whether a new input schema may refuse an input that the old one took. Where that cannot be told, it may.

use serde_json::Value;

const LOWER_BOUNDS: [&str; 5] = ["minimum", "exclusiveMinimum", "minLength", "minItems", "minProperties"];
const UPPER_BOUNDS: [&str; 5] = ["maximum", "exclusiveMaximum", "maxLength", "maxItems", "maxProperties"];
/// Any new or changed value of these counts.
const OPAQUE: [&str; 15] = [
    "pattern",
    "format",
    "$ref",
    "not",
    "if",
    "then",
    "else",
    "contains",
    "prefixItems",
    "propertyNames",
    "patternProperties",
    "dependentRequired",
    "dependentSchemas",
    "dependencies",
    "unevaluatedProperties",
];

/// A sentence for each.
pub fn narrowings(old: &Value, new: &Value) -> Vec<String> {
    let mut found = Vec::new();
    // Every input is an object, whether or not there was a schema to say so.
    let any_object = serde_json::json!({ "type": "object" });
    compare("input", if old.is_null() { &any_object } else { old }, new, &mut found);
    found
}

fn takes_all(old: &Value, new: &Value) -> bool {
    let mut found = Vec::new();
    compare("", old, new, &mut found);
    found.is_empty()
}

fn list(value: &Value) -> &[Value] {
    value.as_array().map_or(&[], Vec::as_slice)
}

fn alternatives(schema: &Value) -> Option<&Vec<Value>> {
    schema["anyOf"].as_array().or(schema["oneOf"].as_array())
}

/// The only values that a schema takes, if it lists them.
fn choices(schema: &Value) -> Option<&[Value]> {
    schema.get("const").map(std::slice::from_ref).or(schema["enum"].as_array().map(Vec::as_slice))
}

fn types(schema: &Value) -> Option<Vec<&str>> {
    let given = schema.get("type")?;
    Some(given.as_str().map_or_else(|| list(given).iter().filter_map(Value::as_str).collect(), |only| vec![only]))
}

fn compare(place: &str, old: &Value, new: &Value, found: &mut Vec<String>) {
    if old == new || *old == false {
        return;
    }
    if *new == false {
        return found.push(format!("{place} is no longer allowed."));
    }
    if let (Some(before), None) = (alternatives(old), alternatives(new))
        && before.iter().all(|before| takes_all(before, new))
    {
        return;
    }
    if let Some(now) = alternatives(new) {
        let before = alternatives(old).map_or(std::slice::from_ref(old), Vec::as_slice);
        if !before.iter().all(|before| now.iter().any(|now| takes_all(before, now))) {
            found.push(format!("{place} has lost or narrowed one of its alternatives."));
        }
    }
    for part in list(&new["allOf"]) {
        if !list(&old["allOf"]).iter().chain([old]).any(|before| takes_all(before, part)) {
            found.push(format!("{place} has a new or narrower part in allOf."));
        }
    }
    compare_values(place, old, new, found);
    compare_members(place, old, new, found);
}

fn compare_values(place: &str, old: &Value, new: &Value, found: &mut Vec<String>) {
    if let Some(now) = types(new) {
        let is_kept = |kind: &&str| now.contains(kind) || *kind == "integer" && now.contains(&"number");
        if !types(old).is_some_and(|before| before.iter().all(is_kept)) {
            found.push(format!("{place} must now be of type {}.", now.join(" or ")));
        }
    }
    match (choices(old), choices(new)) {
        (None, Some(_)) => found.push(format!("{place} now takes only listed values.")),
        (Some(before), Some(now)) => {
            found.extend(
                before
                    .iter()
                    .filter(|value| !now.contains(value))
                    .map(|value| format!("{place} no longer takes {value}.")),
            );
        }
        _ => {}
    }
    for (keywords, sign) in [(LOWER_BOUNDS, 1.0), (UPPER_BOUNDS, -1.0)] {
        for keyword in keywords {
            // No length or count is below zero.
            let unbounded = if sign > 0.0 && !keyword.ends_with("mum") { 0.0 } else { f64::NEG_INFINITY };
            let bound = |schema: &Value| schema[keyword].as_f64().map_or(unbounded, |bound| bound * sign);
            if bound(new) > bound(old) {
                found.push(format!("{place} now has {keyword} {}.", new[keyword]));
            }
        }
    }
    if new["multipleOf"]
        .as_f64()
        .is_some_and(|step| old["multipleOf"].as_f64().is_none_or(|before| before % step != 0.0))
    {
        found.push(format!("{place} must now be a multiple of {}.", new["multipleOf"]));
    }
    if new["uniqueItems"] == true && old["uniqueItems"] != true {
        found.push(format!("{place} must now have unique items."));
    }
    let changed = OPAQUE.iter().filter(|keyword| !new[keyword].is_null() && new[keyword] != old[keyword]);
    found.extend(changed.map(|keyword| format!("{place} has a new or different {keyword}.")));
}

fn compare_members(place: &str, old: &Value, new: &Value, found: &mut Vec<String>) {
    let required = list(&new["required"]).iter().filter(|name| !list(&old["required"]).contains(name));
    found.extend(required.filter_map(Value::as_str).map(|name| format!("{place}.{name} is now required.")));
    for (name, before) in old["properties"].as_object().into_iter().flatten() {
        match new["properties"].get(name) {
            Some(now) => compare(&format!("{place}.{name}"), before, now, found),
            // Even where it is not refused, it no longer does what the agent meant.
            None if alternatives(new).is_none() => found.push(format!("{place}.{name} is gone.")),
            None => {}
        }
    }
    for key in ["$defs", "definitions"] {
        for (name, before) in old[key].as_object().into_iter().flatten() {
            compare(&format!("{place}.{key}.{name}"), before, &new[key][name], found);
        }
    }
    compare(&format!("{place}[]"), &old["items"], &new["items"], found);
    compare(&format!("Any other key of {place}"), &old["additionalProperties"], &new["additionalProperties"], found);
}
