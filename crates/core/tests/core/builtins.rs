use proptest::prelude::*;
use serde_json::{Value, json};
use toolhoist_core::wire::{Command, VERSION};
use toolhoist_core::{CallId, CallRequest, Caller, DocumentId, Input, Leaf, PageValue, Site, resolve_url};

use crate::page::*;

const NAVIGATE: &str = "playground_navigate";
const REQUEST: &str = "playground_request";
const CURRENT_URL: &str = "playground_get_current_url";

fn options() -> Value {
    json!({ "builtins": { "siteUrl": "https://site.example/scope:x" } })
}

/// A middle frame, the site, and a preview inside it, each with a guest.
fn nested_site() -> (Page, DocumentId) {
    let mut page = Page::new(options());
    page.load("middle", 0, "/remote.html", &[]);
    let site = page.load("site", 1, "/scope:x/", &["old"]);
    page.load("preview", 2, "/scope:x/?preview", &[]);
    (page, site)
}

#[test]
fn urls_are_judged_after_normalising() {
    let cases = [
        ("/wp-admin/", Some("/scope:x/wp-admin/")),
        ("wp-admin/?a=../..#b", Some("/scope:x/wp-admin/?a=../..#b")),
        ("/scope:x/a/../b", Some("/scope:x/b")),
        ("/scope:x", Some("/scope:x/")),
        ("/", Some("/scope:x/")),
        ("HTTPS://SITE.example:443/scope:x/a", Some("/scope:x/a")),
        ("/wp-json/wp/v2/plugins/a%2Fb", Some("/scope:x/wp-json/wp/v2/plugins/a%2Fb")),
        ("/../scope:y/", None),
        ("/%2e%2e/scope:y/", None),
        ("..\\scope:y/", None),
        ("/a/..%2f..%2Fscope:y/", None),
        ("https://site.example/scope:xy/", None),
        ("https://site.example/", None),
        ("https://site.example@evil.example/scope:x/", None),
        ("//evil.example/scope:x/", None),
        ("/\\evil.example/", None),
        ("http://site.example/scope:x/", None),
        ("javascript:alert(1)", None),
    ];
    for (given, resolved) in cases {
        let (mut page, _) = nested_site();
        let calls = [page.call(NAVIGATE, json!({ "path": given })), page.call(REQUEST, json!({ "url": given }))];
        assert_eq!(page.navigations(), Vec::from_iter(resolved.map(|url| ("site", url))), "{given}");
        for call in calls {
            assert_eq!(page.fate(call), if resolved.is_some() { "pending" } else { "denied/not_run" }, "{given}");
        }
    }
}

#[test]
fn navigate_answers_once_the_new_page_has_loaded() {
    let (mut page, old) = nested_site();
    let call = page.call(NAVIGATE, json!({ "path": "/wp-admin" }));
    page.say(old, GOODBYE);
    let new = page.hello("site", 1, "/scope:x/wp-admin/");
    page.register(new, [tool("new"), tool("playground_x")]);
    assert_eq!(page.fate(call), "pending");
    page.say(new, LOADED);
    assert_eq!(page.results[&call], json!({ "url": "/wp-admin/", "tools": ["new"] }));
}

#[test]
fn navigate_says_so_when_the_page_stayed() {
    let (mut page, _) = nested_site();
    let call = page.call(NAVIGATE, json!({ "path": "/export.zip" }));
    page.pass(5_000.0);
    assert_eq!(page.results[&call]["url"], "/");
    assert!(text(&page.results[&call]["note"]).contains("has not changed"));
}

#[test]
fn on_a_page_with_no_guest_only_navigate_works() {
    let (mut page, site) = nested_site();
    page.say(site, GOODBYE);
    page.pass(1_000.0);
    for name in [CURRENT_URL, REQUEST] {
        assert_eq!(page.ask(name, json!({ "url": "/" }))["error"]["code"], "unavailable");
    }
    page.call(NAVIGATE, json!({ "path": "/" }));
    assert_eq!(page.navigations(), [("site", "/scope:x/")]);
}

#[test]
fn an_iframe_that_starts_on_a_page_with_no_guest_is_navigated_only_if_its_src_is_in_the_site() {
    for (path, count) in [("/scope:x/wp-json/", 1), ("/remote.html", 0)] {
        let mut page = Page::new(options());
        page.handle(Input::FrameLoaded(Some(Leaf { frame: json!("iframe"), url: format!("{SITE}{path}") })));
        page.call(NAVIGATE, json!({ "path": "/" }));
        assert_eq!(page.navigations().len(), count);
    }
}

#[test]
fn a_response_from_outside_the_site_is_withheld() {
    for (landed, fate) in [("/scope:x/b", "ok"), ("/scope:y/b", "tool_error/unknown")] {
        let (mut page, site) = nested_site();
        let call = page.call(REQUEST, json!({ "url": "/a", "siteUrl": "https://site.example/", "method": "POST" }));
        let [(to, Command::Serve { input: request, .. })] = &page.sent[..] else { panic!("no request") };
        let expected =
            json!({ "url": format!("{SITE}/scope:x/a"), "method": "POST", "siteUrl": format!("{SITE}/scope:x/") });
        assert_eq!((*to, text(request)), (site, expected.to_string().as_str()));
        let response =
            json!({ "url": format!("{SITE}{landed}"), "text": "BODY", "httpStatusCode": 200, "headers": {} });
        page.reply(site, call, json_text(json!(response.to_string())));
        assert_eq!(page.fate(call), fate);
        assert_eq!(
            page.results[&call] == json!({ "text": "BODY", "httpStatusCode": 200, "headers": {} }),
            fate == "ok"
        );
    }
}

#[test]
fn every_builtin_passes_consent() {
    for name in [NAVIGATE, REQUEST, CURRENT_URL, "playground_read_page"] {
        let mut page = Page::asking(options());
        page.load("site", 0, "/scope:x/", &[]);
        let call = page.call(name, json!({ "path": "/", "url": "/" }));
        assert!(page.sent.is_empty() && page.navigations().is_empty());
        page.handle(consent(call, true));
        assert_eq!(page.sent.len() + page.navigations().len(), 1);
    }
}

#[test]
fn authorize_is_asked_about_exactly_what_will_run() {
    let cases = [
        ("/wp-json/wp/v2/posts/%2e%2e/users/1", "/wp-json/wp/v2/users/1"),
        ("/wp-json/wp/v2/posts/..\\users/1", "/wp-json/wp/v2/users/1"),
        ("/wp-json/wp/v2/%75sers/1?a=%75", "/wp-json/wp/v2/users/1?a=%75"),
        ("/wp-json/wp/v2/us\ters/a%2Fb%20c", "/wp-json/wp/v2/users/a%2Fb%20c"),
        ("wp-json/./wp/v2/users/1", "/wp-json/wp/v2/users/1"),
        ("https://site.example/scope:x/wp-json/wp/v2/users/1", "/wp-json/wp/v2/users/1"),
    ];
    for (given, path) in cases {
        let mut page = Page::asking(options());
        page.load("site", 0, "/scope:x/", &[]);
        let request = page.call(REQUEST, json!({ "url": given, "method": "delete", "siteUrl": SITE, "body": null }));
        let navigation = page.call(NAVIGATE, json!({ "path": given, "other": 1 }));
        assert_eq!(page.asked(request)["input"], json!({ "url": path, "method": "DELETE" }));
        assert_eq!(page.asked(navigation)["input"], json!({ "path": path }));
        page.handle(consent(request, true));
        page.handle(consent(navigation, true));
        let [(_, Command::Serve { input, .. })] = &page.sent[..] else { panic!("no request") };
        assert_eq!(input.parse().unwrap()["url"], format!("{SITE}/scope:x{path}"));
        assert_eq!(page.navigations(), [("site", format!("/scope:x{path}").as_str())]);
    }
}

#[test]
fn an_escape_that_decoding_would_make_is_refused() {
    let (mut page, _) = nested_site();
    assert_eq!(page.ask(REQUEST, json!({ "url": "/a/%%32%65%%32%65/b" }))["error"]["code"], "denied");
}

proptest! {
    #![proptest_config(seeded(500))]

    #[test]
    fn a_reported_path_leads_back_to_its_page(
        home in prop::sample::select(&["/", "/blog/", "/blog/x/"][..]),
        rest in prop::collection::vec(prop::sample::select(&["blog", "x", "/", "/", "?", "#", "é", ":"][..]), 0..7),
    ) {
        let site = Site::new(&format!("{SITE}{home}"), resolve_url).unwrap();
        let url = resolve_url(&format!("{SITE}{home}{}", rest.concat()), SITE).unwrap();
        prop_assert_eq!(site.resolve(&site.path_of(&url).unwrap()), Some(url));
    }
}

#[test]
fn navigate_gives_the_status_and_says_what_to_do_on_an_error_page() {
    for (status, has_note) in [(200, false), (403, true)] {
        let (mut page, _) = nested_site();
        let call = page.call(NAVIGATE, json!({ "path": "/next" }));
        let url = format!("{SITE}/scope:x/next");
        page.post(
            "site",
            1,
            SITE,
            json!({ "toolhoist": VERSION, "type": "hello", "proxy": TOKEN, "url": url, "status": status }),
        );
        page.say(*page.ports.last().unwrap(), LOADED);
        let result = &page.results[&call];
        assert_eq!((&result["status"], result.get("note").is_some()), (&json!(status), has_note));
    }
}

#[test]
fn unsaved_changes_stop_a_navigation_unless_it_discards_them_or_stays_in_the_document() {
    let cases = [
        (json!({ "path": "/next" }), "unsaved_changes/not_run"),
        (json!({ "path": "/" }), "unsaved_changes/not_run"),
        (json!({ "path": "/next", "discard": "yes" }), "tool_error/failed"),
        (json!({ "path": "/next", "discard": true }), "pending"),
        (json!({ "path": "/#section" }), "pending"),
    ];
    for (input, fate) in cases {
        let (mut page, _) = nested_site();
        page.has_unsaved_changes = true;
        let call = page.call(NAVIGATE, input);
        assert_eq!((page.fate(call).as_str(), page.navigations().len()), (fate, usize::from(fate == "pending")));
    }
}

#[test]
fn a_page_that_is_stuck_or_going_does_not_hold_a_navigation_up() {
    for is_going in [false, true] {
        let (mut page, site) = nested_site();
        page.is_mute = true;
        page.pass(1_000.0);
        page.call(NAVIGATE, json!({ "path": "/next" }));
        assert!(page.navigations().is_empty());
        if is_going {
            page.say(site, GOODBYE)
        } else {
            page.pass(1_750.0)
        }
        assert_eq!(page.navigations(), [("site", "/scope:x/next")]);
    }
}

#[test]
fn the_builtins_go_on_working_after_a_call_opened_an_address_that_is_no_page() {
    let (mut page, site) = nested_site();
    page.call(NAVIGATE, json!({ "path": "/wp-json/" }));
    page.say(site, GOODBYE);
    page.pass(1_000.0);
    for name in [CURRENT_URL, "playground_read_page"] {
        let result = page.ask(name, json!({}));
        assert!(result["url"] == "/wp-json/" && text(&result["note"]).contains(REQUEST), "{result}");
    }
    let request = page.call(REQUEST, json!({ "url": "/wp-json/" }));
    assert_eq!(page.navigations()[1], ("site", "/scope:x/"));
    let home = page.load("site", 1, "/scope:x/", &[]);
    page.reply(
        home,
        request,
        json_text(json!({ "url": format!("{SITE}/scope:x/wp-json/"), "text": "{}" }).to_string()),
    );
    assert_eq!(page.results[&request], json!({ "text": "{}" }));
    assert_eq!(page.records("call").last().unwrap()["tool"], REQUEST);
}

#[test]
fn a_response_is_cut_for_an_agent_and_whole_for_the_api() {
    let cases = [
        (Caller::Agent, json!(null), "text", Some(50_000)),
        (Caller::Agent, json!(10), "text", Some(10)),
        (Caller::Agent, json!(60_000), "text", None),
        (Caller::Api, json!(null), "text", None),
        (Caller::Api, json!(10), "text", Some(10)),
        (Caller::Agent, json!(null), "base64", Some(0)),
        (Caller::Agent, json!(60_000), "base64", None),
    ];
    for (caller, max_length, key, cut_to) in cases {
        let (mut page, site) = nested_site();
        let (id, input) = (CallId(900), Some(json!({ "url": "/", "maxLength": max_length }).to_string().into()));
        page.handle(Input::Call(CallRequest { id, name: REQUEST.into(), input, caller, aborted: false }));
        page.reply(
            site,
            id,
            json_text(json!({ "url": format!("{SITE}/scope:x/"), key: "x".repeat(60_000) }).to_string()),
        );
        let result = &page.results[&id];
        assert_eq!(result[key].as_str().map_or(0, str::len), cut_to.unwrap_or(60_000));
        assert_eq!(
            [result["truncated"] == true, result["length"] == 60_000, result["note"].is_string()],
            [cut_to.is_some(); 3]
        );
    }
}

#[test]
fn a_page_is_read_with_paths_for_links_and_none_that_leave_the_site() {
    let (mut page, site) = nested_site();
    let call = page.call("playground_read_page", json!({}));
    let links = json!([{ "text": "Posts", "url": format!("{SITE}/scope:x/wp-admin/edit.php") }, { "text": "Out", "url": SITE }, 5]);
    let read = json!({ "url": format!("{SITE}/scope:x/"), "status": 200, "title": "Home", "text": "Hi", "links": links, "cookie": "x" });
    page.reply(site, call, json_text(read.to_string()));
    let links = json!([{ "text": "Posts", "url": "/wp-admin/edit.php" }]);
    assert_eq!(
        page.results[&call],
        json!({ "url": "/", "status": 200, "title": "Home", "text": "Hi", "links": links, "truncated": false })
    );
}
