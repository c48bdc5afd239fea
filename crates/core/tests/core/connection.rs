use serde_json::{Value, json};
use toolhoist_core::timeline::{redact_url, strip_url};
use toolhoist_core::wire::{Command, VERSION};
use toolhoist_core::{Effect, Input};

use crate::page::*;

fn invitations(page: &Page) -> usize {
    page.count(|effect| matches!(effect, Effect::Post { .. }))
}

#[test]
fn only_a_listed_origin_of_this_version_is_invited() {
    let cases = [
        (SITE, json!(VERSION), None),
        ("https://site.example:8443", json!(VERSION), Some("origin_not_listed")),
        ("https://site.example.evil.example", json!(VERSION), Some("origin_not_listed")),
        ("null", json!(VERSION), Some("origin_not_listed")),
        (SITE, json!(VERSION + 1), Some("version_mismatch")),
        (SITE, json!(VERSION.to_string()), Some("version_mismatch")),
    ];
    for (origin, version, refusal) in cases {
        let mut page = Page::new(json!({}));
        page.post("site", 0, origin, json!({ "toolhoist": version, "type": "knock" }));
        assert_eq!(invitations(&page), usize::from(refusal.is_none()), "{origin}");
        assert_eq!(page.records("refused").first().map(|record| text(&record["reason"])), refusal);
    }
}

#[test]
fn a_hello_needs_a_listed_origin_and_this_proxys_token() {
    for (origin, token, ports) in [(SITE, TOKEN, 1), ("https://other.example", TOKEN, 0), (SITE, TOKEN + 1, 0)] {
        let mut page = Page::new(json!({}));
        page.post("site", 0, origin, json!({ "toolhoist": VERSION, "type": "hello", "proxy": token }));
        assert_eq!(page.ports.len(), ports, "{origin} {token}");
    }
}

#[test]
fn a_repeated_refusal_is_recorded_and_said_once() {
    let mut page = Page::new(json!({}));
    for _ in 0..3 {
        page.post("site", 0, SITE, json!({ "toolhoist": VERSION, "type": "unlisted", "proxy": TOKEN }));
    }
    let [refusal] = &page.records("refused")[..] else { panic!("not one record") };
    assert!(text(&refusal["remedy"]).contains("data-hosts"));
    assert_eq!(page.count(|effect| matches!(effect, Effect::Warn(_))), 1);
}

#[test]
fn a_document_cannot_claim_an_address_on_another_origin() {
    let mut page = Page::new(json!({}));
    for (frame, url) in [("a", "https://bank.example/"), ("b", "javascript:1"), ("c", "https://site.example/x")] {
        page.post(frame, 1, SITE, json!({ "toolhoist": VERSION, "type": "hello", "proxy": TOKEN, "url": url }));
    }
    let urls: Vec<Value> = page.records("document").iter().map(|record| record["url"].clone()).collect();
    assert_eq!(urls, ["https://site.example/", "https://site.example/", "https://site.example/x"]);
}

#[test]
fn the_65th_document_is_released_but_a_reload_at_the_limit_is_admitted() {
    let mut page = Page::new(json!({}));
    let documents: Vec<_> = (0..65).map(|frame| page.hello(&frame.to_string(), 1, "/")).collect();
    assert_eq!(page.ports.len(), 64);
    assert_eq!(page.sent, [(documents[64], Command::Release)]);
    assert_eq!(page.records("refused")[0]["reason"], "over_limit");
    page.load("3", 1, "/", &["reloaded"]);
    assert_eq!(page.top_names(), ["reloaded"]);
}

#[test]
fn a_malformed_message_is_refused_and_the_document_carries_on() {
    for data in [
        json!("text"),
        json!([{ "type": "unheard_of" }]),
        json!([{ "type": "register", "registration": 5 }]),
        json!([{ "type": "pong", "serial": -1 }]),
        json!([register(1, &tool("again"))]),
        json!([{ "type": "note", "note": {} }]),
    ] {
        let (mut page, document) = Page::offering(json!({}), &["kept"]);
        page.handle(Input::Port { document, data: data.clone() });
        page.register(document, [tool("later")]);
        assert_eq!(page.records("refused")[0]["reason"], "malformed", "{data}");
        assert_eq!(page.top_names(), ["kept", "later"]);
    }
}

#[test]
fn recorded_urls_lose_their_secrets() {
    let cases = [
        ("/wp-login.php?action=rp&key=SECRET&login=ada", "/wp-login.php?action=rp"),
        ("/wp-admin/admin.php?page=shop&_wpnonce=SECRET&tab=2#tab", "/wp-admin/admin.php?page=shop&tab=2"),
        ("/?p=5#access_token=SECRET&page=SECRET", "/?p=5"),
        ("/?a=1&SECRET#/reset/SECRET", "/"),
        ("/?SECRET=1", "/"),
        ("/#SECRET?p=1", "/"),
        ("/?redirect_to=/a?page=SECRET?SECRET&p=1", "/?p=1"),
        ("/?rest_route=/wp/v2/posts?token=SECRET", "/"),
        ("/?rest_route=%2Fa%3FSECRET", "/"),
        ("/?a=?SECRET", "/"),
        ("/a=b/", "/a=b/"),
    ];
    for (url, redacted) in cases {
        assert_eq!(strip_url(url), redacted);
    }
    assert_eq!(redact_url("/?s=SECRET&SECRET&p=1#/reset/SECRET"), "/?s=&p=1");
    for (options, recorded) in [(json!({}), "/"), (json!({ "recordPayloads": true }), "/?key=SECRET")] {
        let mut page = Page::new(options);
        page.hello("site", 0, "/?key=SECRET");
        assert_eq!(page.records("document")[0]["url"], format!("{SITE}{recorded}"));
    }
}

#[test]
fn the_timeline_keeps_its_newest_10000_records() {
    let (mut page, _) = Page::offering(json!({}), &[]);
    for _ in 0..10_050 {
        page.call("missing", json!({}));
    }
    let seqs: Vec<u32> = page.proxy.timeline().since(0).map(|record| record.seq).collect();
    assert_eq!(seqs, (53..=10_052).collect::<Vec<_>>());
    assert_eq!(page.proxy.timeline().since(10_050).count(), 2);
}
