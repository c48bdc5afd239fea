use serde_json::{Value, json};
use toolhoist_check::findings::{Code, Finding, SchemaVerdicts, of_snapshot};

use crate::support::{SITE, loaded, name_of, page, read, record, registered, tool};

fn findings(timeline: &[Value], tools: &[Value]) -> Vec<Finding> {
    let snapshot = read(&json!({ "timeline": timeline, "tools": tools, "siteUrl": SITE }));
    of_snapshot(snapshot, &mut SchemaVerdicts::default())
}

/// Each finding as `code tool,tool page,page`.
#[track_caller]
fn check(timeline: &[Value], tools: &[Value], expected: &[&str]) {
    let found = findings(timeline, tools);
    assert!(found.iter().all(|finding| !finding.remedy.is_empty() && !finding.message.is_empty()));
    let line = |f: &Finding| format!("{} {} {}", name_of(f.code), f.tools.join(","), f.pages.join(","));
    assert_eq!(found.iter().map(line).collect::<Vec<_>>(), expected);
}

#[test]
fn each_record_of_a_fault_is_a_finding_and_errors_come_first() {
    let dropped =
        |reason| record(1.0, "dropped", 1, json!({ "tool": "a", "reason": reason, "message": "m", "remedy": "r" }));
    let mut timeline = vec![
        page(0.0, 1, "/"),
        record(1.0, "legacy", 1, json!({ "api": "provideContext", "remedy": "r" })),
        record(1.0, "form", 1, json!({ "tool": "f", "remedy": "r" })),
        record(1.0, "unreached", 1, json!({ "frame": "about:srcdoc", "remedy": "r" })),
        record(1.0, "repaired", 1, json!({ "tool": "p", "message": "m" })),
        record(1.0, "moved", 1, json!({ "tool": "g", "status": "gateway" })),
        record(1.0, "rejected", 1, json!({ "tool": "a/b", "error": "TypeError", "message": "m", "remedy": "r" })),
        record(1.0, "refused", 1, json!({ "origin": "http://a", "reason": "host_not_listed", "remedy": "r" })),
    ];
    timeline.extend(
        ["reserved_name", "name_taken", "invalid_tool", "too_large", "over_limit", "host_refused"].map(dropped),
    );
    let expected = [
        "connection_refused  ",
        "rejected_registration a/b /",
        "reserved_name a /",
        "name_taken a /",
        "invalid_tool a /",
        "too_large a /",
        "over_limit a /",
        "host_refused a /",
        "form_tool f /",
        "repaired_schema p /",
        "legacy_api  /",
        "unreached_frame  /",
        "over_budget g /",
    ];
    check(&timeline, &[], &expected);
}

#[test]
fn one_fault_on_many_pages_is_one_finding_even_where_the_page_is_forgotten() {
    let form = |document, name| record(1.0, "form", document, json!({ "tool": name, "remedy": "r" }));
    let timeline =
        [form(9, "c"), page(0.0, 1, "/"), form(1, "a"), page(2.0, 2, "/x?_wpnonce=1"), form(2, "a"), form(2, "b")];
    check(&timeline, &[], &["form_tool c,a,b /,/x?_wpnonce="]);
}

#[test]
fn a_tool_is_late_only_after_the_page_loaded_and_unprompted() {
    let start = [page(0.0, 1, "/"), loaded(3000.0, 1)];
    let call = record(3900.0, "call", 1, json!({ "tool": "b", "route": "api", "durationMs": 500 }));
    let after = |more: &[Value]| [&start, more].concat();
    check(&after(&[registered(3600.0, 1, "a")]), &[], &["late_registration a /"]);
    check(&after(&[registered(3100.0, 1, "a")]), &[], &[]);
    check(&after(&[registered(60_000.0, 1, "a")]), &[], &[]);
    check(&after(&[registered(3600.0, 1, "a"), call]), &[], &[]);
    check(&[page(0.0, 1, "/"), registered(2900.0, 1, "a"), loaded(3000.0, 1)], &[], &[]);
}

#[test]
fn a_tool_flaps_within_one_page_and_unprompted() {
    let again = |times: &[f64]| -> Vec<Value> {
        [page(0.0, 1, "/")].into_iter().chain(times.iter().map(|at| registered(*at, 1, "a"))).collect()
    };
    check(&again(&[1.0, 100.0, 200.0]), &[], &["flapping_registration a /"]);
    check(&again(&[1.0, 100.0]), &[], &[]);
    check(&again(&[1.0, 30_000.0, 60_000.0]), &[], &[]);
    let call = record(150.0, "call", 1, json!({ "tool": "a", "route": "api", "durationMs": 1 }));
    check(&[again(&[1.0, 100.0, 200.0]), vec![call]].concat(), &[], &[]);
    let reloads: Vec<Value> = (1..5).flat_map(|n| [page(n.into(), n, "/"), registered(n.into(), n, "a")]).collect();
    check(&reloads, &[], &[]);
}

#[test]
fn only_a_tool_of_every_front_page_and_no_admin_page_is_front_end_only() {
    let visit = |document, path, tools: &[&str]| -> Vec<Value> {
        let tools = tools.iter().map(|name| registered(0.0, document, name));
        [page(0.0, document, path), loaded(0.0, document)].into_iter().chain(tools).collect()
    };
    let front =
        [visit(1, "/", &["a", "both", "block"]), visit(2, "/post/", &["a", "both"]), visit(3, "/wp-login.php", &[])];
    check(&front.concat(), &[], &[]);
    check(&[front.concat(), visit(4, "/wp-admin/", &["both"])].concat(), &[], &["front_end_only a /,/post/"]);
}

#[test]
fn names_collide_by_case_punctuation_and_length() {
    let tools = |names: &[&str]| names.iter().map(|name| tool(name, json!({}))).collect::<Vec<_>>();
    check(
        &[],
        &tools(&["cart.add", "Cart-add", "cartadd"]),
        &["name_collision cart.add,Cart-add /", "unportable_name cart.add /"],
    );
    let long = |length: usize| [format!("{}1", "a".repeat(length)), format!("{}2", "a".repeat(length))];
    assert_eq!(findings(&[], &tools(&[&long(64)[0], &long(64)[1]]))[0].code, Code::NameCollision);
    check(&[], &tools(&[&long(63)[0], &long(63)[1]]), &[]);
    check(&[], &[tool("a", json!({})), tool("a", json!({ "status": "dropped", "reason": "name_taken" }))], &[]);
}

#[test]
fn a_schema_is_judged_by_its_own_draft() {
    let draft4 = "http://json-schema.org/draft-04/schema#";
    let with = |property: Value| json!({ "type": "object", "properties": { "a": property } });
    let exclusive = json!({ "minimum": 1, "exclusiveMinimum": true });
    for (schema, expected) in [
        (with(json!({ "type": "string", "format": "hex-color", "context": ["view"], "pattern": "^\\d+\\/$" })), None),
        (crate::support::merged(with(exclusive.clone()), json!({ "$schema": draft4 })), None),
        (with(exclusive), Some((Code::InvalidSchema, "/properties/a/exclusiveMinimum"))),
        (with(json!({ "type": "int" })), Some((Code::InvalidSchema, "/properties/a/type, value must be one of"))),
        (with(json!({ "required": true })), Some((Code::InvalidSchema, "want array, but got boolean"))),
        (with(json!({ "$ref": "#/$defs/gone" })), Some((Code::InvalidSchema, "#/$defs/gone"))),
        (json!({ "type": "string" }), Some((Code::InvalidSchema, r#"want "object", but got "string""#))),
        (with(json!({ "pattern": "^(?!a)" })), Some((Code::UncheckedSchema, "look-around"))),
        (with(json!({ "$ref": "file:///schema.json" })), Some((Code::UncheckedSchema, "not fetched"))),
    ] {
        let found = findings(&[], &[tool("a", json!({ "inputSchema": schema }))]);
        assert_eq!(found.first().map(|finding| finding.code), expected.map(|(code, _)| code), "{schema}: {found:?}");
        assert!(expected.is_none_or(|(_, text)| found[0].message.contains(text)), "{found:?}");
    }
    check(&[], &[tool("a", json!({ "outputSchema": { "type": "array" } }))], &["unportable_schema a /"]);
    check(&[], &[tool("a", json!({ "outputSchema": { "type": "list" } }))], &["invalid_schema a /"]);
}

#[test]
fn what_model_apis_refuse_is_a_warning_that_says_who_refuses_it() {
    let input = |more: Value| json!({ "inputSchema": crate::support::merged(json!({ "type": "object" }), more) });
    let property = |schema: Value| input(json!({ "properties": { "a": schema } }));
    for (name, more, expected) in [
        ("cart.add", json!({}), Some("has a dot, which the OpenAI API")),
        (&"a".repeat(65), json!({}), Some("longer than 64 characters, which the OpenAI API")),
        (&"a".repeat(64), json!({}), None),
        ("a", input(json!({ "oneOf": [{}] })), Some("oneOf at its root, which the Anthropic and OpenAI APIs")),
        ("a", property(json!({ "oneOf": [{}] })), None),
        ("a", property(json!({ "anyOf": [{ "type": ["array", "null"] }] })), Some("no items at /properties/a/anyOf/0")),
        ("a", property(json!({ "type": "array", "items": {}, "default": { "type": "array" } })), None),
        ("a", input(json!({ "properties": { "tags[]": {} } })), Some(r#"named "tags[]". The Anthropic API"#)),
        ("a", json!({ "outputSchema": { "type": "integer" } }), Some("MCP's TypeScript SDK")),
        ("a", json!({ "description": "Hi\u{e0041}\u{e0042}" }), Some("U+E0041 at position 3, and 1 more")),
        ("a", json!({ "title": "a\u{200d}b" }), Some("The title has the invisible character U+200D")),
        ("a", property(json!({ "description": "\u{202e}a" })), Some("at /properties/a/description, has")),
        ("a", input(json!({ "properties": { "a": { "properties": { "b\u{200b}": {} } } } })), Some("U+200B")),
        ("a", json!({ "description": "Line\n\t👩\u{200d}💻 ❤\u{fe0f} می\u{200c}خواهم" }), None),
    ] {
        let found = findings(&[], &[tool(name, more.clone())]);
        assert_eq!(found.len(), usize::from(expected.is_some()), "{more}: {found:?}");
        assert!(expected.is_none_or(|text| found[0].message.contains(text)), "{found:?}");
        assert!(found.iter().all(|finding| name_of(finding.severity) == "warning"));
    }
}

#[test]
fn a_name_in_two_documents_is_an_error_only_if_the_agent_lacks_a_tool() {
    let timeline = [
        page(0.0, 1, "/"),
        registered(1.0, 1, "a"),
        record(2.0, "document", 2, json!({ "url": format!("{SITE}inner"), "depth": 2 })),
        record(3.0, "dropped", 2, json!({ "tool": "a", "reason": "name_taken", "message": "m", "remedy": "r" })),
    ];
    let both = |description: &str| {
        [
            tool("a", json!({})),
            tool("a", json!({ "status": "dropped", "reason": "name_taken", "description": description })),
        ]
    };
    check(&timeline, &both("A tool."), &["shadowed a /,/inner"]);
    check(&timeline, &both("Another."), &["name_taken a /,/inner"]);
}

#[test]
fn the_manual_lists_every_finding_with_its_severity() {
    let manual = std::fs::read_to_string(concat!(env!("CARGO_MANIFEST_DIR"), "/../../docs/findings.md")).unwrap();
    let mut severity = "";
    let mut listed = Vec::new();
    for line in manual.lines() {
        severity = line.strip_prefix("## ").unwrap_or(severity);
        listed.extend(
            line.strip_prefix("| `")
                .and_then(|row| row.split('`').next())
                .map(|code| (severity.to_lowercase(), code.to_owned())),
        );
    }
    let expected: Vec<_> = Code::ALL.iter().map(|code| (name_of(code.severity()) + "s", name_of(code))).collect();
    assert_eq!(listed, expected);
}
