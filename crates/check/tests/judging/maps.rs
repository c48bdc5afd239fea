use serde_json::{Value, json};
use toolhoist_check::map::ToolMap;

use crate::support::{Browser, SITE, merged, name_of, tool};
use crate::tours::found;

fn offering(tools: &[Value]) -> Browser {
    Browser { tools: tools.iter().map(|tool| (0.0, tool.clone())).collect(), ..Browser::default() }
}

fn map_of(browser: Browser) -> String {
    let settings = merged(browser.settings.clone().unwrap_or(json!({})), json!({ "writesMap": true }));
    Browser { settings: Some(settings), ..browser }.tour().map_file().unwrap().unwrap()
}

/// Each finding of a tour of `after`, held to the map of `before`, as `code: message`.
fn changes(before: Browser, after: Browser) -> Vec<String> {
    let report = Browser { map: Some(map_of(before)), ..after }.tour();
    let of_map = report.findings.iter().filter(|finding| name_of(finding.code).starts_with("map_"));
    of_map.map(|finding| format!("{}: {}", name_of(finding.code), finding.message)).collect()
}

#[test]
fn a_map_depends_on_neither_order_nor_address_nor_the_numbers_of_components() {
    let map = |numbers: &[u8]| {
        let mut tools: Vec<Value> = numbers.iter().map(|n| tool(&format!("counter_{n}_add"), json!({}))).collect();
        tools.insert(tools.len() - 1, tool("top_10_posts", json!({ "description": format!("See {SITE}top/.") })));
        let clues: Vec<Value> = numbers
            .iter()
            .map(|n| json!({ "page": SITE, "type": "component", "id": format!("counter_{n}") }))
            .collect();
        map_of(offering(&tools).answering("open", json!({ "clues": clues })))
    };
    assert_eq!(map(&[1, 2]), map(&[13]));
    let file: Value = serde_json::from_str(&map(&[1])).unwrap();
    assert_eq!((&file["format"], &file["version"]), (&json!("toolhoist-map"), &json!(1)));
    assert_eq!([&file["tools"][0]["name"], &file["tools"][1]["name"]], ["counter_*_add", "top_10_posts"]);
    assert_eq!(file["tools"][0]["pages"][0], json!({ "path": "/", "roles": ["administrator", "visitor"] }));
    assert_eq!(file["tools"][1]["description"], "See /top/.");
}

#[test]
fn an_input_that_is_newly_required_or_narrowed_breaks_the_map_and_a_wider_one_does_not() {
    let text = json!({ "type": "string" });
    for (before, after, cause) in [
        (json!({}), json!({ "required": ["b"] }), Some("input.a.b is now required.")),
        (json!({ "required": ["b"] }), json!({}), None),
        (json!({ "type": "number" }), json!({ "type": "integer" }), Some("input.a must now be of type integer.")),
        (json!({ "type": "integer" }), json!({ "type": ["number", "null"] }), None),
        (json!({ "enum": [1, 2] }), json!({ "enum": [2, 3] }), Some("input.a no longer takes 1.")),
        (json!({ "const": 1 }), json!({ "enum": [1, 2] }), None),
        (json!({}), json!({ "const": 1 }), Some("input.a now takes only listed values.")),
        (json!({ "maximum": 9 }), json!({ "maximum": 8 }), Some("input.a now has maximum 8.")),
        (json!({ "maximum": 9 }), json!({ "maximum": 10, "minLength": 0 }), None),
        (json!({}), json!({ "minimum": 0 }), Some("input.a now has minimum 0.")),
        (json!({ "multipleOf": 4 }), json!({ "multipleOf": 2 }), None),
        (json!({}), json!({ "pattern": "a" }), Some("input.a has a new or different pattern.")),
        (json!({ "items": {} }), json!({ "items": text }), Some("input.a[] must now be of type string.")),
        (json!({ "properties": { "b": {} } }), json!({}), Some("input.a.b is gone.")),
        (json!({}), json!({ "properties": { "b": text } }), None),
        (json!({}), json!({ "additionalProperties": false }), Some("Any other key of input.a is no longer allowed.")),
        (text.clone(), json!({ "anyOf": [text, { "type": "null" }] }), None),
        (json!({ "anyOf": [text, { "type": "null" }] }), json!({ "type": ["string", "null"] }), None),
        (
            json!({ "anyOf": [text, { "type": "null" }] }),
            json!({ "anyOf": [text] }),
            Some("input.a has lost or narrowed one of its alternatives."),
        ),
    ] {
        let with = |a: &Value| {
            offering(&[tool("t", json!({ "inputSchema": { "type": "object", "properties": { "a": a } } }))])
        };
        let expected =
            cause.map_or("map_changed: Its inputSchema changed.".into(), |cause| format!("map_broken: {cause}"));
        assert_eq!(changes(with(&before), with(&after)), [expected], "{before} to {after}");
    }
}

#[test]
fn a_tool_that_is_gone_or_has_lost_a_hint_breaks_the_map_and_the_rest_is_noted() {
    let one = |more: Value| offering(&[tool("t", more)]);
    let reads = || one(json!({ "annotations": { "readOnlyHint": true } }));
    assert_eq!(changes(reads(), reads()), [""; 0]);
    assert_eq!(changes(reads(), one(json!({}))), ["map_broken: It no longer has readOnlyHint."]);
    assert_eq!(changes(one(json!({})), reads()), ["map_changed: Its annotations changed."]);
    assert_eq!(
        changes(reads(), Browser::with(&["u"])),
        ["map_broken: No page offers it any more.", "map_changed: It is new."]
    );
    let not_in_editor = || {
        reads()
            .answering("post-new.php", json!({ "tools": [], "nextTimer": null }))
            .answering("watch", json!({ "tools": null }))
            .answering("read_account", json!({ "tools": null }))
    };
    assert_eq!(changes(reads(), not_in_editor()), ["map_broken: It is no longer offered here to administrator."]);
    assert_eq!(changes(not_in_editor(), reads()), ["map_changed: It is now also offered here to administrator."]);
}

#[test]
fn a_tour_goes_wherever_its_map_went_and_a_scenario_is_held_only_to_what_it_saw() {
    let pages = json!({ "result": [found("page", "a", Some("/a/")), found("shortcode", "b", None)] });
    let wide = || {
        let browser = Browser { settings: Some(json!({ "roles": ["editor"] })), ..Browser::with(&["t"]) };
        browser
            .answering("find_pages", pages.clone())
            .answering("make_samples", json!({ "result": [format!("{SITE}b/")] }))
    };
    let report = Browser { map: Some(map_of(wide())), ..Browser::with(&["t"]) }.tour();
    assert!(report.pages.iter().any(|page| page.path == "/a/" && page.role() == "editor"));
    assert!(report.exit_code() == 1 && report.findings.iter().all(|finding| finding.pages == ["[b]"]));

    let report = Browser { map: Some(map_of(wide())), ..Browser::with(&["t"]) }.scenario(json!([{ "goto": "/a/" }]));
    assert!(
        !report.findings.is_empty() && report.findings.iter().all(|finding| name_of(finding.code) == "map_unchecked")
    );
}

#[test]
fn a_run_that_missed_a_page_writes_no_map_and_a_file_that_is_no_map_is_refused() {
    let browser = Browser { settings: Some(json!({ "writesMap": true })), ..Browser::with(&["t"]) };
    assert!(browser.answering("post-new.php", json!({ "status": 500 })).tour().map_file().is_none());
    for (text, cause) in [
        (r#"{ "steps": [] }"#, r#""format" is not "toolhoist-map""#),
        (r#"{ "format": "toolhoist-map", "version": 2 }"#, "needs a newer Toolhoist"),
        ("<<<<<<< HEAD", "line 1 column 1"),
    ] {
        assert!(ToolMap::read(text).err().unwrap().contains(cause), "{text}");
    }
}
