//! Tools of other pages: remembered, ranked, and called in one step.

use serde_json::{Value, json};
use toolhoist_core::{DocumentId, Input};

use crate::page::*;

const LIST: &str = "playground_list_site_tools";
const CALL: &str = "playground_call_site_tool";

fn options() -> Value {
    json!({ "builtins": { "siteUrl": SITE } })
}

/// Visits each page in turn, and stays on the last.
fn after_visiting(mut page: Page, visits: &[(&str, &[&str])]) -> (Page, DocumentId) {
    let last = visits.iter().map(|(path, names)| page.load("site", 0, path, names)).collect::<Vec<_>>().pop().unwrap();
    (page, last)
}

/// `name page page…` for each entry.
fn elsewhere(page: &mut Page, query: &str) -> Vec<String> {
    let listed = page.ask(LIST, json!({ "query": query }));
    let describe = |entry: &Value| {
        let pages = entry["pages"].as_array().unwrap().iter();
        [&entry["name"]].into_iter().chain(pages).map(text).collect::<Vec<_>>().join(" ")
    };
    listed["elsewhere"].as_array().unwrap().iter().map(describe).collect()
}

#[test]
fn tools_of_pages_seen_are_listed_unless_the_open_page_has_them() {
    let visits: [(&str, &[&str]); 3] =
        [("/a", &["both", "only_a", "here", "playground_x"]), ("/b", &["both"]), ("/c", &["here"])];
    let (mut page, _) = after_visiting(Page::new(options()), &visits);
    assert_eq!(elsewhere(&mut page, ""), ["only_a /a", "both /b /a"]);
    assert!(page.navigations().is_empty());
}

#[test]
fn a_visit_corrects_a_hint_and_an_unfinished_one_takes_none_away() {
    let (mut page, _) = after_visiting(Page::new(options()), &[("/a", &["old", "kept"]), ("/", &[])]);
    page.hello("site", 0, "/a");
    page.load("site", 0, "/", &[]);
    assert_eq!(elsewhere(&mut page, ""), ["kept /a", "old /a"]);
    page.load("site", 0, "/a", &["kept"]);
    assert_eq!(elsewhere(&mut page, ""), [""; 0]);
    page.load("site", 0, "/", &[]);
    assert_eq!(elsewhere(&mut page, ""), ["kept /a"]);
}

#[test]
fn a_remembered_path_leads_back_and_repeats_no_action() {
    let cases = [
        ("/wp-admin/post.php?post=5&action=edit&message=1", "/wp-admin/post.php?post=5&action=edit"),
        (
            "/wp-admin/admin.php?page=shop&screen=orders&_wpnonce=0a1b2c3d4e",
            "/wp-admin/admin.php?page=shop&screen=orders",
        ),
        ("/wp-admin/admin.php?page=shop&action=delete&id=5&n=0a1b2c3d4e", "/wp-admin/admin.php?page=shop&id=5"),
        ("/wp-admin/admin.php?page=app#/orders/5", "/wp-admin/admin.php?page=app#/orders/5"),
        ("/wp-admin/admin.php?page=app#/reset/SECRET", "/wp-admin/admin.php?page=app"),
        ("/wp-login.php?action=rp&key=SECRET&login=ada", "/wp-login.php"),
        ("/shop/?add-to-cart=5&s=tea#/reset/SECRET", "/shop/?s=tea"),
    ];
    for (visited, remembered) in cases {
        let (mut page, _) = after_visiting(Page::new(options()), &[(visited, &["a"]), ("/", &[])]);
        assert_eq!(elsewhere(&mut page, ""), [format!("a {remembered}")]);
    }
}

#[test]
fn a_map_and_the_site_add_hints_under_the_same_rules_as_tools() {
    let mut page = Page::new(json!({ "builtins": { "siteUrl": SITE }, "prefix": "p_" }));
    let with_pages = |name, pages| json!({ "name": name, "description": "A tool.", "pages": pages });
    page.handle(Input::Map(json!([
        with_pages("mapped", json!([{ "sample": "shortcode" }, { "path": "/m", "roles": ["editor"] }])),
        with_pages("counter_*_add", json!([{ "path": "/c" }])),
        with_pages("sample_only", json!([{ "sample": "shortcode" }])),
    ])));
    page.elsewhere = json!([
        with_pages("ability", json!([format!("{SITE}/wp-admin/?_wpnonce=0a1b2c3d4e"), "https://other.example/"])),
        with_pages("mapped", json!([format!("{SITE}/n")])),
        with_pages("playground_impostor", json!(["/"])),
        with_pages("hosts", json!(["/h"])),
    ]);
    page.host_has(&["P_Hosts"]);
    page.load("site", 0, "/", &[]);
    assert_eq!(elsewhere(&mut page, ""), ["p_counter_1_add /c", "p_ability /wp-admin/", "p_mapped /m /n"]);
}

#[test]
fn a_query_filters_ranks_and_adds_schemas() {
    let mut page = Page::new(options());
    let document = page.load("site", 0, "/a", &[]);
    let long = "Lists each order. ".repeat(20);
    page.register(
        document,
        [
            json!({ "name": "a", "description": long, "inputSchema": { "type": "object" } }),
            json!({ "name": "b", "title": "Orders", "description": "d" }),
            json!({ "name": "find_order", "description": "d" }),
            tool("other"),
        ],
    );
    page.load("site", 0, "/", &[]);
    assert_eq!(elsewhere(&mut page, "ORDER"), ["find_order /a", "b /a", "a /a"]);
    let [brief, whole] =
        ["", "lists order"].map(|query| page.ask(LIST, json!({ "query": query }))["elsewhere"][0].clone());
    assert_eq!(brief, json!({ "name": "a", "description": long[..160], "pages": ["/a"] }));
    assert_eq!(
        whole,
        json!({ "name": "a", "description": long, "inputSchema": { "type": "object" }, "pages": ["/a"] })
    );
}

#[test]
fn the_memory_and_the_list_are_bounded_and_keep_the_newest() {
    let mut page = Page::new(json!({ "builtins": { "siteUrl": SITE }, "budget": { "tools": 0 } }));
    for visit in 0..7 {
        let document = page.load("site", 0, &format!("/{visit}"), &[]);
        page.register(document, (0..1_000).map(|index| tool(&format!("t{visit}_{index}"))));
    }
    page.load("site", 0, "/", &[]);
    for (query, count) in [("", 50), ("tool", 10)] {
        let listed = page.ask(LIST, json!({ "query": query }));
        assert_eq!((listed["elsewhere"].as_array().unwrap().len(), &listed["elsewhereTotal"]), (count, &json!(5_000)));
        assert_eq!(listed["elsewhere"][0]["pages"], json!(["/6"]));
    }
    assert_eq!([elsewhere(&mut page, "t1_999").len(), elsewhere(&mut page, "t2_999").len()], [0, 1]);
}

#[test]
fn without_a_page_nothing_navigates_and_the_failure_names_the_pages() {
    let (mut page, _) = after_visiting(Page::new(options()), &[("/a", &["seen"]), ("/", &[])]);
    page.elsewhere = json!([{ "name": "ability", "description": "d", "pages": ["/wp-admin/"] }]);
    for (name, input, path) in [
        ("seen", json!({}), "/a"),
        (CALL, json!({ "tool": "seen" }), "/a"),
        (CALL, json!({ "tool": "ability" }), "/wp-admin/"),
    ] {
        let error = page.ask(name, input)["error"].clone();
        assert!(
            error["code"] == "unknown_tool" && text(&error["message"]).contains(&format!("is on {path}:")),
            "{error}"
        );
    }
    assert!(page.navigations().is_empty());
}

#[test]
fn with_a_page_the_tool_is_called_there_once_it_has_come_or_three_seconds_have_passed() {
    for (delay, fate) in [(0.0, "pending"), (2_999.0, "pending"), (3_000.0, "unknown_tool/not_run")] {
        let (mut page, _) = after_visiting(Page::new(options()), &[("/", &["a"])]);
        let call = page.call(CALL, json!({ "tool": "a", "page": "/other" }));
        assert_eq!((page.navigations(), page.runs(call)), (vec![("site", "/other")], vec![]));
        let other = page.load("site", 0, "/other", &[]);
        page.pass(delay);
        page.register(other, [tool("a")]);
        assert_eq!(
            (page.fate(call).as_str(), page.runs(call)),
            (fate, Vec::from_iter((fate == "pending").then_some(other)))
        );
    }
}

#[test]
fn a_page_that_is_open_is_not_opened_again() {
    for path in ["/wp-admin/admin.php?page=x", "/wp-admin/admin.php?page=x&updated=1"] {
        let (mut page, open) =
            after_visiting(Page::new(options()), &[("/wp-admin/admin.php?page=x&updated=1", &["a"])]);
        let call = page.call(CALL, json!({ "tool": "a", "page": path }));
        assert_eq!((page.navigations(), page.runs(call)), (vec![], vec![open]));
    }
}

#[test]
fn a_tool_never_runs_on_another_page_than_the_one_asked_for() {
    let cases = [
        ("stays", "unavailable/not_run"),
        ("has unsaved changes", "unsaved_changes/not_run"),
        ("is sent elsewhere", "navigated/not_run"),
        ("is cancelled", "cancelled/not_run"),
    ];
    for (what, fate) in cases {
        let (mut page, _) = after_visiting(Page::new(options()), &[("/", &["a"])]);
        page.has_unsaved_changes = what == "has unsaved changes";
        let call = page.call(CALL, json!({ "tool": "a", "page": "/other" }));
        match what {
            "is sent elsewhere" => {
                page.call("playground_navigate", json!({ "path": "/third" }));
                page.load("site", 0, "/third", &["a"]);
            }
            "is cancelled" => page.handle(Input::Cancel(call)),
            _ => page.pass(5_000.0),
        }
        assert_eq!((page.fate(call).as_str(), page.runs(call)), (fate, vec![]), "{what}");
    }
}

#[test]
fn authorize_is_asked_for_both_steps() {
    for (answers, navigations, runs) in [([false, false], 0, 0), ([true, false], 1, 0), ([true, true], 1, 1)] {
        let (mut page, _) = after_visiting(Page::asking(options()), &[("/", &[])]);
        let call = page.call(CALL, json!({ "tool": "a", "arguments": { "n": 1 }, "page": "/x/../other" }));
        let asked = |page: &Page| json!([page.asked(call)["tool"]["name"], page.asked(call)["input"]]);
        assert_eq!(asked(&page), json!(["playground_navigate", { "path": "/other" }]));
        page.handle(consent(call, answers[0]));
        if answers[0] {
            page.load("site", 0, "/other", &["a"]);
            assert_eq!(asked(&page), json!(["a", { "n": 1 }]));
            page.handle(consent(call, answers[1]));
        }
        assert_eq!([page.navigations().len(), page.runs(call).len()], [navigations, runs]);
    }
}

#[test]
fn without_builtins_the_gateway_knows_of_no_other_page() {
    let (mut page, _) = after_visiting(Page::new(json!({ "budget": { "tools": 0 } })), &[("/a", &["a"]), ("/", &[])]);
    assert_eq!(page.ask(LIST, json!({})), json!({ "tools": [], "total": 0 }));
    assert_eq!(page.ask(CALL, json!({ "tool": "a", "page": "/a" }))["error"]["code"], "tool_error");
    assert!(page.navigations().is_empty() && !json!(page.top).to_string().contains("discard"));
}

#[test]
fn a_page_that_led_elsewhere_is_named_with_the_missing_tool() {
    for (lands_on, begins) in [("/wp-login.php", "/a led to /wp-login.php. The open page"), ("/a", "The site's")] {
        let (mut page, _) = after_visiting(Page::new(options()), &[("/a", &["only_a"]), ("/", &[])]);
        let call = page.call(CALL, json!({ "tool": "only_a", "page": "/a" }));
        page.load("site", 0, lands_on, &[]);
        page.pass(3_000.0);
        let message = text(&page.results[&call]["error"]["message"]);
        assert!(message.starts_with(begins), "{message}");
    }
}
