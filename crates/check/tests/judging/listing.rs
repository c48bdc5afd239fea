use serde_json::{Value, from_str, json};
use toolhoist_check::listing::portable_names;

use crate::support::tool;

fn listed(tools: &[Value]) -> Vec<(usize, String)> {
    portable_names(&from_str::<Vec<_>>(&json!(tools).to_string()).unwrap())
}

fn names(given: &[&str]) -> Vec<String> {
    let tools: Vec<Value> = given.iter().map(|name| tool(name, json!({}))).collect();
    listed(&tools).into_iter().map(|(_, name)| name).collect()
}

#[test]
fn a_name_that_model_apis_refuse_is_changed_and_never_to_another_tools() {
    assert_eq!(names(&["shop.find", "plain"]), ["shop_find", "plain"]);
    assert_eq!(
        names(&["shop.find.all", "shop_find.all", "shop_find_all"]),
        ["shop_find_all_2", "shop_find_all_3", "shop_find_all"]
    );
    let long = "a".repeat(64);
    assert_eq!(names(&[&format!("{long}x"), &format!("{long}y")]), [long.clone(), format!("{}_2", &long[..62])]);
}

#[test]
fn no_plugin_passes_for_one_of_the_servers_tools() {
    assert_eq!(names(&["toolhoist_login", "Toolhoist.Login"]), ["site_toolhoist_login", "site_Toolhoist_Login"]);
}

#[test]
fn a_tool_that_would_fail_the_whole_request_is_left_to_the_gateway() {
    let with = |schema: Value| tool("tool", json!({ "inputSchema": schema }));
    let tools = [
        with(json!({ "type": "object", "oneOf": [] })),
        with(json!({ "type": "object", "properties": { "ids": { "type": "array" } } })),
        with(json!({ "type": "object", "properties": { "id": true } })),
        with(json!({ "type": "object", "required": true })),
        with(json!({ "type": "string" })),
        tool("held_back", json!({ "status": "gateway" })),
        with(json!({ "type": "object", "properties": { "id": { "type": "integer" } }, "required": ["id"] })),
        with(json!({ "properties": { "id": { "type": "integer" } } })),
    ];
    assert_eq!(listed(&tools), [(6, "tool".into()), (7, "tool".into())]);
}
