use serde_json::{Value, json};
use toolhoist_core::wire::Command;
use toolhoist_core::{Config, ContextKind, Effect, Input};

use crate::page::*;

const LIST: &str = "playground_list_site_tools";
const CALL: &str = "playground_call_site_tool";

fn numbered(count: usize) -> impl Iterator<Item = Value> {
    (0..count).map(|index| tool(&format!("t{index}")))
}

#[test]
fn the_gateway_opens_with_the_first_tool_past_the_budget_and_stays() {
    let (mut page, document) = Page::offering(json!({ "budget": { "tools": 4 } }), &["a", "b", "c", "d"]);
    assert_eq!(page.top_names(), ["a", "b", "c", "d"]);
    page.register(document, [tool("e")]);
    assert_eq!(page.top_names(), ["a", "b", LIST, CALL]);
    assert_eq!(page.standings(), ["a", "b", "c:over_budget", "d:over_budget", "e:over_budget"]);
    page.say(document, withdraw(1));
    assert_eq!(page.top_names(), ["b", LIST, CALL, "c"]);
    page.say(document, GOODBYE);
    assert_eq!(page.top_names(), [LIST, CALL]);
    assert_eq!(page.peak.0, 4);
}

#[test]
fn one_large_tool_does_not_push_small_ones_out() {
    let (mut page, document) = Page::offering(json!({}), &[]);
    page.register(document, [json!({ "name": "large", "description": "x".repeat(60_000) }), tool("small")]);
    assert_eq!(page.standings(), ["large:over_budget", "small"]);
}

#[test]
fn many_tools_and_large_tools_stay_in_the_default_budget_and_are_all_listed() {
    let large = (0..20).map(|index| json!({ "name": format!("t{index}"), "description": "é".repeat(2_048) }));
    for tools in [numbered(296).collect::<Vec<_>>(), large.collect()] {
        let (mut page, document) = Page::offering(json!({ "builtins": { "siteUrl": SITE } }), &[]);
        for tool in &tools {
            page.register(document, [tool.clone()]);
        }
        assert!(page.peak.0 <= 80 && page.peak.1 <= 48 * 1024, "{:?}", page.peak);
        let (mut listed, mut cursor) = (Vec::new(), json!(""));
        while !cursor.is_null() {
            let result = page.ask(LIST, json!({ "cursor": cursor }));
            assert_eq!(result["total"], tools.len());
            assert!(result.to_string().len() < 36 * 1024);
            listed.extend(result["tools"].as_array().unwrap().iter().map(|tool| tool["name"].clone()));
            cursor = result["nextCursor"].clone();
        }
        assert_eq!(listed, tools.iter().map(|tool| tool["name"].clone()).collect::<Vec<_>>());
    }
}

#[test]
fn the_list_tool_searches_and_leaves_out_dropped_tools() {
    let (mut page, document) =
        Page::offering(json!({ "budget": { "tools": 0 }, "prefix": "p_" }), &["playground_post"]);
    let described = [("a", "Create a post"), ("delete_post", "Gone for good"), ("c", "Ändern a page")];
    page.register(document, described.map(|(name, description)| json!({ "name": name, "description": description })));
    for (query, names) in [
        ("POST", json!(["p_a", "p_delete_post"])),
        ("post  create", json!(["p_a"])),
        ("ändern", json!(["p_c"])),
        ("none", json!([])),
    ] {
        let result = page.ask(LIST, json!({ "query": query, "cursor": null }));
        assert_eq!(
            result["tools"].as_array().unwrap().iter().map(|tool| tool["name"].clone()).collect::<Value>(),
            names
        );
    }
    assert_eq!(page.ask(LIST, json!({ "cursor": "x" }))["error"]["code"], "tool_error");
}

#[test]
fn the_call_tool_reaches_every_tool_that_is_not_dropped() {
    let (mut page, _) = Page::offering(json!({ "budget": { "tools": 0 } }), &["a", "playground_x"]);
    let cases = [
        (json!({ "tool": "a", "arguments": { "n": 1 } }), "pending"),
        (json!({ "tool": "playground_x" }), "unknown_tool/not_run"),
        (json!({ "tool": CALL, "arguments": { "tool": "a" } }), "unknown_tool/not_run"),
        (json!({ "tool": "a", "arguments": "{}" }), "tool_error/failed"),
        (json!({}), "tool_error/failed"),
    ];
    for (input, fate) in cases {
        let call = page.call(CALL, input);
        assert_eq!(page.fate(call), fate);
    }
    assert!(matches!(&page.sent[..], [(_, Command::Run { input, .. })] if input == r#"{"n":1}"#));
}

#[test]
fn the_gateway_waits_for_a_page_that_is_loading() {
    let (mut page, old) = Page::offering(json!({ "budget": { "tools": 0 } }), &["old"]);
    page.say(old, GOODBYE);
    let [list, call, miss] =
        [(LIST, ""), (CALL, "new"), (CALL, "old")].map(|(name, tool)| page.call(name, json!({ "tool": tool })));
    assert!(page.results.is_empty());
    let new = page.load("site", 0, "/next", &["new"]);
    assert_eq!(page.results[&list]["tools"][0]["name"], "new");
    assert_eq!((page.runs(call), page.fate(miss)), (vec![new], "unknown_tool/not_run".into()));
}

#[test]
fn the_list_tool_answers_at_the_deadline_if_the_page_never_loads() {
    let mut page = Page::new(json!({ "budget": { "tools": 0 }, "timeoutMs": 100 }));
    let document = page.hello("site", 0, "/");
    page.register(document, [tool("a")]);
    let list = page.call(LIST, json!({}));
    page.pass(100.0);
    assert_eq!(page.results[&list]["total"], 1);
}

#[test]
fn both_gateway_tools_pass_consent_and_mark_their_text() {
    let mut page = Page::asking(json!({ "budget": { "tools": 0 }, "trusted": true }));
    page.load("site", 0, "/", &["a"]);
    for name in [LIST, CALL] {
        let call = page.call(name, json!({ "tool": "a" }));
        page.handle(consent(call, false));
        assert_eq!(page.fate(call), "denied/not_run");
    }
    let hints: Vec<&Value> = page.top.values().map(|descriptor| &descriptor["annotations"]).collect();
    assert_eq!(hints[0], &json!({ "readOnlyHint": true, "untrustedContentHint": true }));
    assert_eq!(hints[1], &json!({ "readOnlyHint": false, "consequentialHint": true, "untrustedContentHint": true }));
}

#[test]
fn after_its_changes_the_proxy_switches_to_the_gateway_for_good() {
    let (mut page, document) = Page::offering(json!({ "budget": { "changes": 2 } }), &["a", "b"]);
    page.register(document, [tool("playground_changes_nothing")]);
    page.register(document, [tool("c")]);
    assert_eq!(page.top_names(), ["a", "b", "c"]);
    page.register(document, [tool("d")]);
    assert_eq!(page.top_names(), [LIST, CALL]);
    page.effects.clear();
    page.load("site", 0, "/next", &["e"]);
    assert_eq!(page.count(|effect| matches!(effect, Effect::Publish { .. } | Effect::Withdraw(_))), 0);
    assert_eq!(page.standings(), ["e:over_budget"]);
    assert_eq!(page.proxy.usage().used.changes, 3.0);
}

#[test]
fn only_a_minimal_context_has_a_limit_on_changes_by_default() {
    let cases = [
        (json!({}), ContextKind::Ordinary, f64::INFINITY),
        (json!({}), ContextKind::Minimal, 8.0),
        (json!({ "budget": { "tools": 5 } }), ContextKind::Minimal, 8.0),
        (json!({ "budget": { "changes": 50 } }), ContextKind::Minimal, 50.0),
    ];
    for (options, context, changes) in cases {
        let from_start = Page::with(Config::read(&options, Some(SITE)).unwrap().in_context(context));
        let mut late = Page::new(options);
        late.handle(Input::ContextAppeared(context));
        assert_eq!([from_start.proxy.usage().budget.changes, late.proxy.usage().budget.changes], [changes; 2]);
    }
}
