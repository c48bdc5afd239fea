use serde_json::{Value, json};
use toolhoist_check::report::Report;

use crate::support::{Browser, SITE, merged, name_of, thrown};

const PLUGINS: &str = "http://localhost/blog/wp-content/plugins";

fn clue(kind: &str, more: Value) -> Value {
    merged(json!({ "page": SITE, "type": kind }), more)
}

fn stack(files: &[&str]) -> String {
    files.iter().fold("Error".into(), |stack, file| format!("{stack}\n    at async f ({PLUGINS}/{file}?ver=1:12:3)"))
}

fn registration(tool: &str, files: &[&str]) -> Value {
    clue("registration", json!({ "tools": [tool], "stack": stack(files) }))
}

fn tour(clues: Value, account: Value) -> Report {
    Browser::with(&["a"])
        .answering("open", json!({ "clues": clues }))
        .answering("read_account", json!({ "result": account }))
        .tour()
}

/// Each finding as `code tools source`.
#[track_caller]
fn check(clues: Value, account: Value, expected: &[&str]) {
    let found = tour(clues, account).findings.into_iter().map(|finding| {
        let sources = finding.sources.iter().map(ToString::to_string);
        [name_of(finding.code)].into_iter().chain(finding.tools).chain(sources).collect::<Vec<_>>().join(" ")
    });
    assert_eq!(found.collect::<Vec<_>>(), expected);
}

#[test]
fn a_tool_comes_from_the_first_frame_that_is_a_plugins_or_else_from_the_file_that_names_it() {
    let source = |clues: Value, account: Value| json!(tour(clues, account).tools[0].sources);
    let through_kit = registration("a", &["toolhoist/assets/site-kit.js", "caf%C3%A9/a.js", "other/b.js"]);
    let expected = json!([{ "plugin": "café", "file": "wp-content/plugins/café/a.js", "line": 12, "inline": false }]);
    assert_eq!(source(json!([through_kit]), json!({})), expected);

    let at = json!({ "file": "/wordpress/wp-content/plugins/shop.php", "line": 3 });
    let expected = json!([{ "plugin": "shop", "file": "wp-content/plugins/shop.php", "line": 3, "inline": false }]);
    let inline = clue("registration", json!({ "tools": ["a"], "stack": format!("Error\n    at {SITE}:90:1") }));
    assert_eq!(
        source(json!([inline]), json!({ "mentions": [{ "at": at, "text": "registerTool({ name: 'a'" }] })),
        expected
    );
    let client = registration("a", &["toolhoist/assets/client.js"]);
    assert_eq!(source(json!([client]), json!({ "abilities": [{ "name": "a", "tool": "a", "origin": at }] })), expected);
}

#[test]
fn a_script_that_never_ran_is_an_error_and_one_that_threw_a_warning() {
    let url = format!("{PLUGINS}/shop/a.js");
    let threw = thrown("SyntaxError: Unexpected token '<'", &url);
    check(json!([threw]), json!({}), &["page_error shop/a.js:7"]);
    check(json!([merged(threw, json!({ "stack": "SyntaxError" }))]), json!({}), &["script_failed shop/a.js:7"]);
    check(json!([clue("missing_script", json!({ "url": url }))]), json!({}), &["script_failed shop/a.js"]);
    check(
        json!([clue("missing_script", json!({ "url": "https://cdn.example/a.js" }))]),
        json!({}),
        &["page_error https://cdn.example/a.js"],
    );
}

#[test]
fn only_a_stranger_removes_a_tool() {
    let removal = |api: &str, file: &str, by_other_script: bool| {
        let more = json!({ "tool": "a", "api": api, "stack": stack(&[file]), "byOtherScript": by_other_script });
        json!([registration("a", &["shop/a.js"]), clue("removal", more)])
    };
    check(removal("provideContext", "other/b.js", false), json!({}), &["tool_removed a shop/a.js:12"]);
    check(removal("provideContext", "shop/b.js", true), json!({}), &["tool_removed a shop/a.js:12"]);
    check(removal("provideContext", "shop/a.js", false), json!({}), &[]);
    check(removal("unregisterTool", "shop/b.js", true), json!({}), &[]);
}

#[test]
fn a_test_for_frames_is_blamed_only_beside_a_tool_that_never_came() {
    let script = |text: &str| {
        let more = json!({ "url": format!("{PLUGINS}/shop/a.js"), "excerpts": [{ "line": 4, "text": text }] });
        json!([registration("a", &["shop/a.js"]), clue("script", more)])
    };
    for test in ["top === self", "window.self !== window.top", "window==parent", "!window.frameElement"] {
        check(
            script(&format!("\nif ({test}) c.registerTool({{ name: 'b' }});")),
            json!({}),
            &["top_level_only b shop/a.js:5"],
        );
    }
    check(script("if (top === self) x(); c.registerTool({ name: 'a' });"), json!({}), &[]);
    check(
        script("const b = { name: 'b', description: 'B' }; if (top === self) c.registerTool(b);"),
        json!({}),
        &["top_level_only b shop/a.js:4"],
    );
    check(script("if (top !== self) polyfill.registerTool = (tool) => native.registerTool(tool);"), json!({}), &[]);
    check(script("if (stop === selfish) c.registerTool({ name: 'b' });"), json!({}), &["not_registered b shop/a.js"]);
}

#[test]
fn a_tool_that_a_loaded_script_held_back_is_named() {
    let tour = |text: &str| {
        let more = json!({ "url": format!("{PLUGINS}/shop/a.js"), "excerpts": [{ "line": 1, "text": text }] });
        let clues = json!({ "clues": [clue("script", more)] });
        let findings = Browser::with(&["shop_find"]).answering("open", clues).tour().findings;
        findings.into_iter().flat_map(|finding| finding.tools).collect::<Vec<_>>()
    };
    assert_eq!(
        tour("c.registerTool({ name: 'shop_find' }); onclick = () => c.registerTool({ name: 'pay' });"),
        ["pay"]
    );
    assert_eq!(tour("[{ name: 'find', description: 'D' }].map(withPrefix).map(registerTool);"), [""; 0]);
    assert_eq!(tour("registerComponent('cart', { tools: [{ name: 'pay', description: 'D' }] });"), [""; 0]);
}

#[test]
fn php_is_heard_where_a_plugin_caused_it() {
    let (core, shop) = (
        json!({ "file": "wp-includes/functions.php", "line": 9 }),
        json!({ "file": "wp-content/plugins/shop/shop.php", "line": 3 }),
    );
    let php = |level: &str, at: &Value, caller: &Value| {
        json!([clue("php", json!({ "level": level, "message": "m", "at": at, "caller": caller }))])
    };
    check(php("warning", &shop, &Value::Null), json!({}), &["php_warning shop/shop.php:3"]);
    check(php("deprecated", &core, &shop), json!({}), &["php_warning shop/shop.php:3"]);
    check(php("warning", &core, &Value::Null), json!({}), &[]);
    check(php("unsupported", &Value::Null, &Value::Null), json!({}), &["sandbox_limit"]);
    let refused = json!({ "name": "s/b", "tool": "s__b", "origin": shop, "problem": { "code": "wrong_hook", "cause": "c", "remedy": "r" } });
    check(php("notice", &core, &shop), json!({ "abilities": [refused] }), &["ability_missing s__b shop/shop.php:3"]);
}

#[test]
fn what_a_plugin_holds_and_no_page_showed_is_named() {
    let ability = |tool: &str, places: Value| json!({ "name": tool, "tool": tool, "offer": { "where": places, "capability": "typo" } });
    let abilities = [ability("a", json!(["front"])), ability("b", json!(["front"])), ability("c", json!([]))];
    check(json!([]), json!({ "abilities": abilities }), &["ability_not_offered b"]);

    let mention =
        |file: &str| json!({ "at": { "file": format!("wp-content/plugins/shop/{file}"), "line": 1 }, "text": "" });
    let loaded =
        clue("script", json!({ "url": format!("{PLUGINS}/shop/a.min.js"), "excerpts": [{ "line": 1, "text": "" }] }));
    let mentions = ["a.js", "a.min.js", "src/c.js", "form.php", "b.js", "b.js"].map(mention);
    check(json!([loaded]), json!({ "mentions": mentions }), &["not_seen shop/b.js:1"]);
}
