use serde_json::{Value, json};
use toolhoist_core::{Effect, Input, RegistrationId, Rejection};

use crate::page::*;

fn offer(options: Value, descriptor: Value) -> Page {
    let (mut page, document) = Page::offering(options, &[]);
    page.register(document, [descriptor, tool("bystander")]);
    assert!(page.top_names().last().unwrap().ends_with("bystander"));
    page
}

fn with(key: &str, value: Value) -> Value {
    let mut descriptor = tool("subject");
    descriptor[key] = value;
    descriptor
}

#[test]
fn reserved_names_are_dropped_however_they_are_spelt() {
    let cases = [
        ("playground_execute_php", json!({}), true),
        ("PlayGround.execute-php", json!({}), true),
        ("playground-", json!({}), true),
        ("playground", json!({}), false),
        ("my_playground_tool", json!({}), false),
        ("playground_x", json!({ "prefix": "site_" }), true),
        ("Site-Playground_request", json!({ "prefix": "site_" }), true),
        ("site_play", json!({ "prefix": "site_" }), false),
        ("ground_x", json!({ "prefix": "play" }), true),
        ("Host.Save", json!({ "reserved": ["host_save"] }), true),
        ("host_saved", json!({ "reserved": ["host_save"] }), false),
        ("host_saved", json!({ "reserved": ["HOST.*"] }), true),
    ];
    for (name, options, is_reserved) in cases {
        let page = offer(options, tool(name));
        assert_eq!(page.tools()[0]["reason"] == "reserved_name", is_reserved, "{name}");
        assert_eq!(page.top.len(), if is_reserved { 1 } else { 2 });
    }
}

#[test]
fn the_console_says_once_why_a_tool_was_dropped() {
    let (mut page, _) = Page::offering(json!({}), &["playground_x"]);
    page.load("site", 0, "/again", &["playground_x"]);
    assert_eq!(page.records("dropped").len(), 2);
    assert_eq!(page.count(|effect| matches!(effect, Effect::Warn(text) if text.contains("playground_x"))), 1);
}

#[test]
fn a_bad_descriptor_is_dropped_with_its_reason() {
    let nested = |depth: usize| {
        (2..depth).fold(json!({ "type": "object" }), |inner, _| json!({ "type": "object", "not": inner }))
    };
    let sized =
        |bytes: usize| with("description", json!("x".repeat(bytes - r#"{"name":"subject","description":""}"#.len())));
    let lifted = json!({ "budget": { "bytes": 1_000_000 } });
    let cases = [
        (tool("core/get-site-info"), Some("invalid_tool")),
        (tool(&"n".repeat(128)), None),
        (tool(&"n".repeat(129)), Some("invalid_tool")),
        (with("description", json!("")), Some("invalid_tool")),
        (with("title", json!(5)), Some("invalid_tool")),
        (with("inputSchema", json!("text")), Some("invalid_tool")),
        (with("annotations", json!(true)), Some("invalid_tool")),
        (json!([1]), Some("invalid_tool")),
        (with("inputSchema", nested(64)), None),
        (with("inputSchema", nested(65)), Some("too_large")),
        (sized(256 * 1024), None),
        (sized(256 * 1024 + 1), Some("too_large")),
    ];
    for (index, (descriptor, reason)) in cases.into_iter().enumerate() {
        let page = offer(lifted.clone(), descriptor);
        assert_eq!(page.tools()[0]["reason"].as_str(), reason, "case {index}");
    }
    assert_eq!(offer(json!({ "prefix": "p" }), tool(&"n".repeat(128))).tools()[0]["reason"], "invalid_tool");
    assert_eq!(offer(lifted, sized(300_000)).standings()[0], "subject:too_large");
}

#[test]
fn a_descriptor_is_handed_over_as_given_and_nothing_else_is() {
    let given = r#"{"name":"a","title":"T","description":"d","inputSchema":{"z":1,"type":"object","a":0.1},"outputSchema":{"type":"string"},"annotations":{"x":[1],"untrustedContentHint":false}}"#;
    let mut descriptor: Value = serde_json::from_str(given).unwrap();
    descriptor["exposedTo"] = json!(["https://other.example"]);
    let published = |options| offer(options, descriptor.clone()).top.values().next().unwrap().to_string();
    assert_eq!(published(json!({ "trusted": true })), given);
    assert_eq!(published(json!({})), given.replace("false", "true"));
}

#[test]
fn schemas_are_repaired_at_schema_positions_only() {
    let cases = [
        ("{}", r#"{"type":"object"}"#),
        ("[]", r#"{"type":"object"}"#),
        (r#"{"properties":[],"required":{}}"#, r#"{"properties":{},"required":[],"type":"object"}"#),
        (
            r#"{"type":"object","properties":{"a":{"items":{"anyOf":[[],{"properties":[],"enum":{}}]}},"b":[]}}"#,
            r#"{"type":"object","properties":{"a":{"items":{"anyOf":[{},{"properties":{},"enum":[]}]}},"b":{}}}"#,
        ),
        (
            r#"{"type":"object","items":[],"$defs":{"a":{"items":[[]]}}}"#,
            r#"{"type":"object","items":{},"$defs":{"a":{"items":[{}]}}}"#,
        ),
        (
            r#"{"type":"object","dependencies":{"a":[],"b":{"not":[]}},"dependentRequired":{"a":{}}}"#,
            r#"{"type":"object","dependencies":{"a":[],"b":{"not":{}}},"dependentRequired":{"a":[]}}"#,
        ),
        // A property may be named like a keyword.
        (
            r#"{"type":"object","properties":{"default":{"not":[]},"required":{}}}"#,
            r#"{"type":"object","properties":{"default":{"not":{}},"required":{}}}"#,
        ),
        (
            r#"{"type":"object","default":{"properties":[]},"const":[],"enum":[{"required":{}},[]],"examples":[{}],"x-y":{"items":[]}}"#,
            "",
        ),
        (r#"{"type":"object","properties":{"a":{}},"required":[],"additionalProperties":false}"#, ""),
    ];
    for (given, repaired) in cases {
        let page = offer(json!({}), with("inputSchema", serde_json::from_str(given).unwrap()));
        let published = page.top.values().next().unwrap()["inputSchema"].to_string();
        assert_eq!(published, if repaired.is_empty() { given } else { repaired });
        assert_eq!(page.records("repaired").len(), usize::from(!repaired.is_empty()), "{given}");
    }
}

#[test]
fn an_output_schema_becomes_an_object_schema_only_if_it_describes_one() {
    let cases = [
        (json!({ "properties": [] }), json!({ "properties": {}, "type": "object" })),
        (json!({ "enum": ["a"] }), json!({ "enum": ["a"] })),
        (json!([]), json!({})),
        (Value::Null, Value::Null),
    ];
    for (given, repaired) in cases {
        assert_eq!(offer(json!({}), with("outputSchema", given)).tools()[0]["outputSchema"], repaired);
    }
}

#[test]
fn a_repair_record_says_where() {
    let page = offer(json!({}), with("inputSchema", json!({ "properties": { "a": { "required": {} } } })));
    let message = "inputSchema/properties/a/required: {} became []; inputSchema: added \"type\": \"object\"";
    assert_eq!(page.records("repaired")[0]["message"], message);
}

#[test]
fn a_refusal_by_the_top_page_drops_that_tool_alone() {
    for (rejection, standing) in [(Rejection::NameTaken, "a:name_taken"), (Rejection::Other(None), "a:host_refused")] {
        let (mut page, _) = Page::offering(json!({}), &["a", "b"]);
        let slot = *page.top.keys().next().unwrap();
        page.handle(Input::PublishFailed { slot, rejection });
        assert_eq!(page.standings(), [standing, "b"]);
        let call = page.call("a", json!({}));
        assert_eq!(page.fate(call), "unknown_tool/not_run");
    }
}

#[test]
fn the_rejection_of_a_superseded_registration_does_not_hit_its_successor() {
    let (mut page, document) = Page::offering(json!({}), &[]);
    let first = page.register(document, [tool("a")]);
    let slot = *page.top.keys().next().unwrap();
    page.say(document, withdraw(first));
    page.register(document, [tool("a")]);
    page.handle(Input::PublishFailed { slot, rejection: Rejection::Other(Some("aborted".into())) });
    assert_eq!(page.standings(), ["a"]);
}

#[test]
fn tools_past_the_limit_are_refused_by_name_and_not_kept() {
    let (mut page, document) = Page::offering(json!({}), &[]);
    page.register(document, (0..6_000).map(|index| tool(&format!("t{index}"))));
    let standings = page.standings();
    assert_eq!(standings[4_999..5_001], ["t4999:over_budget", "t5000:over_limit"]);
    assert_eq!(standings.len(), 5_100);
    assert!(text(&page.records("dropped")[0]["message"]).contains("5,000"));
}

#[test]
fn descriptors_past_16_mib_in_all_are_refused_until_some_go() {
    let large = |index: usize| json!({ "name": format!("t{index}"), "description": "x".repeat(250 * 1024) });
    let (mut page, document) = Page::offering(json!({}), &[]);
    page.register(document, (0..70).map(large));
    assert_eq!(page.standings()[64..66], ["t64:over_budget", "t65:over_limit"]);
    assert!(text(&page.records("dropped")[0]["message"]).contains("16 MiB"));
    page.say(document, withdraw(1));
    page.register(document, [large(70)]);
    assert_eq!(page.standings().last().unwrap(), "t70:over_budget");
}

#[test]
fn a_descriptor_is_measured_as_it_is_delivered_and_the_record_gives_its_size() {
    for (count, standing) in [(1_000, "a"), (10_000, "a:over_budget"), (30_000, "a:too_large")] {
        let (mut page, document) = Page::offering(json!({}), &[]);
        let numbers = "1e9,".repeat(count);
        let descriptor =
            format!(r#"{{"name":"a","description":"d","inputSchema":{{"type":"object","enum":[{numbers}0]}}}}"#);
        page.say(document, Message::Register { registration: RegistrationId(1), descriptor: descriptor.into() });
        assert_eq!(page.standings(), [standing]);
        assert!(page.records("dropped").iter().all(|record| text(&record["message"]).contains("has 381 KiB")));
    }
}

#[test]
fn brackets_in_text_are_neither_depth_nor_emptiness() {
    let text = format!(r#"{}\"items":[]\\"#, "[{".repeat(100));
    let schema = json!({ "type": "object", "title": text, "properties": { text.clone(): [] } });
    let page = offer(json!({}), with("inputSchema", schema));
    assert_eq!(
        page.tools()[0]["inputSchema"],
        json!({ "type": "object", "title": text, "properties": { text.clone(): {} } })
    );
}
