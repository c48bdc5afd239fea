//! Names that the top page holds, be they the host's or another proxy's.

use serde_json::json;
use toolhoist_core::{Config, Effect, Input, Proxy, Rejection, TopPageNames};

use crate::page::*;

#[test]
fn the_hosts_names_are_protected_in_any_spelling_and_through_the_gateway() {
    let cases = [
        ("Save-Post", json!({}), true),
        ("save.post", json!({ "budget": { "tools": 0 } }), true),
        ("save_post", json!({ "budget": { "tools": 0 } }), true),
        ("post", json!({ "prefix": "Save." }), true),
        ("save_post", json!({ "prefix": "shop_" }), false),
        ("save_posts", json!({}), false),
    ];
    for (name, options, is_taken) in cases {
        let mut page = Page::new(options);
        page.host_has(&["save_post"]);
        page.load("site", 0, "/", &[name]);
        assert_eq!(page.tools()[0]["reason"] == "name_taken", is_taken, "{name}");
        assert_eq!(page.records("registered").is_empty(), is_taken);
        for call in [page.call(name, json!({})), page.call("playground_call_site_tool", json!({ "tool": name }))] {
            assert!(!is_taken || page.fate(call) == "unknown_tool/not_run");
        }
    }
}

#[test]
fn a_tool_gives_way_to_a_later_name_of_the_hosts_and_comes_back_when_it_frees() {
    let (mut page, _) = Page::offering(json!({}), &["Save-Post", "other"]);
    page.host_has(&["save_post"]);
    assert_eq!(
        (page.standings(), page.top_names()),
        (vec!["Save-Post:name_taken".into(), "other".into()], vec!["other"])
    );
    page.host_has(&[]);
    assert_eq!(page.top_names(), ["other", "Save-Post"]);
}

#[test]
fn another_proxys_names_count_exactly_and_pass_to_the_survivor_with_the_builtins() {
    for can_list in [true, false] {
        let (mut page, _) = Page::offering(json!({ "builtins": { "siteUrl": SITE } }), &["a", "A"]);
        page.foreign = TopPageNames {
            host: can_list.then(Vec::new),
            other_proxies: vec!["a".into(), "playground_request".into()],
        };
        for name in ["a", "playground_request"] {
            page.handle(Input::PublishFailed { slot: page.slot_of(name), rejection: Rejection::HeldByOtherProxy });
        }
        page.pass(10_000.0);
        assert_eq!(page.standings(), ["a:name_taken", "A"]);
        assert!(!page.top_names().contains(&"playground_request"));
        page.other_proxy_has(&[]);
        assert!(page.top_names().ends_with(&["playground_request", "a"]));
    }
}

#[test]
fn a_refused_name_is_tried_again_only_where_the_context_lists_it_as_free_and_not_for_ever() {
    for (host, attempts) in [(Some(vec![]), 3), (Some(vec!["a".to_string()]), 1), (None, 1)] {
        let (mut page, _) = Page::offering(json!({}), &["a"]);
        page.foreign.host = host;
        while let Some(&slot) = page.top.keys().next() {
            page.handle(Input::PublishFailed { slot, rejection: Rejection::NameTaken });
            page.pass(10_000.0);
        }
        assert_eq!(page.count(|effect| matches!(effect, Effect::Publish { .. })), attempts);
    }
}

#[test]
fn no_tool_is_judged_before_the_top_page_has_been_read_or_has_had_a_second() {
    for answers in [true, false] {
        let mut proxy = Proxy::new(Config::read(&json!({}), None).unwrap(), TOKEN, 0.0);
        proxy.handle(1.0, Input::List(json!([tool("a")])));
        assert_eq!(proxy.tools(), json!([]));
        if answers {
            proxy.handle(2.0, Input::TopPageRead(TopPageNames { host: Some(vec!["A".into()]), other_proxies: vec![] }));
        } else {
            proxy.handle(1_000.0, Input::Wake);
        }
        assert_eq!(proxy.tools()[0]["status"], if answers { "dropped" } else { "mirrored" });
    }
}

#[test]
fn the_proxys_own_changes_cost_one_reading() {
    let (mut page, document) = Page::offering(json!({}), &[]);
    page.effects.clear();
    for index in 0..50 {
        page.register(document, [tool(&format!("t{index}"))]);
        page.handle(Input::TopPageChanged);
    }
    page.pass(10_000.0);
    assert_eq!(page.count(|effect| *effect == Effect::ReadTopPage), 1);
}

#[test]
fn a_top_page_that_is_leaving_is_not_read_until_it_is_shown_again_or_has_stayed() {
    for is_shown_again in [true, false] {
        let (mut page, document) = Page::offering(json!({}), &["a"]);
        page.handle(Input::TopPageLeaving(true));
        page.effects.clear();
        page.register(document, [tool("b")]);
        let wait = page.wait();
        page.pong(document);
        page.host_has(&["A"]);
        page.pass(9_000.0);
        assert!(page.is_settled(wait) && !page.effects.contains(&Effect::ReadTopPage));
        if is_shown_again {
            page.handle(Input::TopPageLeaving(false));
        }
        page.pass(if is_shown_again { 100.0 } else { 900.0 });
        assert_eq!(page.top_names(), ["b"]);
    }
}
