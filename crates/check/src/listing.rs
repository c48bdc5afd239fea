//! Which of a page's tools an MCP server lists, and under what names. Model APIs refuse a whole request over one tool.

use std::collections::HashSet;

use serde_json::Value;
use toolhoist_core::{Status, fold_name};

use crate::findings::Code;
use crate::findings::portability::{NAME_LIMIT, of_input};
use crate::tool::Tool;

/// The server's own tools begin so, and no plugin may pass for one.
const OWN_PREFIX: &str = "toolhoist_";

/// The index and name of each tool to list. The others can still be called through the gateway.
pub fn portable_names(tools: &[Tool]) -> Vec<(usize, String)> {
    let listed =
        tools.iter().enumerate().filter(|(_, tool)| tool.status == Status::Mirrored && has_portable_schema(tool));
    // A name that needs no change is never given to another tool.
    let mut taken: HashSet<String> = tools.iter().map(|tool| tool.name.clone()).collect();
    listed.map(|(index, tool)| (index, portable_name(&tool.name, &mut taken))).collect()
}

fn has_portable_schema(tool: &Tool) -> bool {
    let Some(schema) = &tool.input_schema else { return true };
    let is_portable = |schema: Value| {
        schema.get("type").is_none_or(|kind| kind == "object")
            && schema["properties"]
                .as_object()
                .map_or(schema.get("properties").is_none(), |members| members.values().all(Value::is_object))
            && schema["required"]
                .as_array()
                .map_or(schema.get("required").is_none(), |names| names.iter().all(Value::is_string))
            && of_input(&schema).iter().all(|(code, _)| *code != Code::UnportableSchema)
    };
    serde_json::from_str(schema.get()).is_ok_and(is_portable)
}

fn portable_name(name: &str, taken: &mut HashSet<String>) -> String {
    let mut wanted = name.replace('.', "_");
    if fold_name(name).starts_with(OWN_PREFIX) {
        wanted.insert_str(0, "site_");
    }
    wanted.truncate(NAME_LIMIT);
    if wanted == name {
        return wanted;
    }
    let numbered = (2..).map(|number| {
        let suffix = format!("_{number}");
        format!("{}{suffix}", &wanted[..wanted.len().min(NAME_LIMIT - suffix.len())])
    });
    std::iter::once(wanted.clone())
        .chain(numbered)
        .find(|candidate| taken.insert(candidate.clone()))
        .unwrap_or_default()
}
