//! Whatever a frame sends, the proxy does not panic and goes on working.

use proptest::prelude::*;
use serde_json::{Value, json};
use toolhoist_core::timeline::{Record, strip_url};
use toolhoist_core::wire::VERSION;
use toolhoist_core::{Config, Input, PageValue};

use crate::page::*;

/// Words that mean something somewhere, so that random data gets past the first check.
const WORDS: &str = "name description title inputSchema outputSchema annotations type properties items required enum anyOf \
    dependencies toolhoist proxy url hello knock unlisted rejected legacy form member error message code status outcome tool \
    arguments query cursor path text provideContext playground_x / .. %2f ? # = & https://site.example/ é 𝄞 origins budget \
    builtins siteUrl prefix reserved page pages discard maxLength";

fn any_text() -> impl Strategy<Value = String> {
    let word = || prop::sample::select(WORDS.split(' ').collect::<Vec<_>>());
    prop_oneof![
        4 => word().prop_map(String::from),
        2 => prop::collection::vec(word(), 0..6).prop_map(|words| words.concat()),
        1 => prop::collection::vec(any::<char>(), 0..200).prop_map(String::from_iter),
    ]
}

pub fn any_json() -> impl Strategy<Value = Value> {
    let leaf = prop_oneof![
        Just(Value::Null),
        any::<bool>().prop_map(Value::from),
        (0..13).prop_map(Value::from),
        any::<f64>().prop_map(Value::from),
        any_text().prop_map(Value::from),
    ];
    leaf.prop_recursive(4, 24, 5, |inner| {
        prop_oneof![
            prop::collection::vec(inner.clone(), 0..5).prop_map(Value::from),
            prop::collection::vec((any_text(), inner), 0..5).prop_map(Value::from_iter),
        ]
    })
}

fn any_body() -> impl Strategy<Value = Value> {
    let descriptor = (any_text(), any_json(), any_json()).prop_map(|(name, input, output)| {
        json!(json!({ "name": name, "description": "d", "inputSchema": input, "outputSchema": output }).to_string())
    });
    let note = (prop::sample::select(&["rejected", "legacy", "form", "frame"][..]), any_text(), any_text())
        .prop_map(|(kind, name, member)| json!({ "type": kind, "name": name, "api": name, "frame": name, "attribute": member, "member": member, "error": member, "message": name }));
    prop_oneof![any_json(), any_json().prop_map(|value| json!(value.to_string())), descriptor, note]
}

/// A message of any type whose members have the right names, and now and then the right kind of value.
fn any_message() -> impl Strategy<Value = Value> {
    let types = "register withdraw reply asking pong loading leaving moved note behind dismissed goodbye other";
    let replies = "primitive json threw unserializable too_large submitted missing timed_out page_left other";
    let one_of = |words: &'static str| prop::sample::select(words.split(' ').collect::<Vec<_>>());
    (one_of(types), one_of(replies), 0..16_u32, any::<bool>(), any_body()).prop_map(|(kind, reply, id, flag, body)| {
        json!({
            "type": kind, "registration": id, "call": id, "serial": id, "began": flag, "loading": flag, "leaving": flag,
            "descriptor": body, "url": body, "note": body,
            "reply": { "type": reply, "value": body, "text": body, "error": body },
        })
    })
}

proptest! {
    #![proptest_config(seeded(600))]

    #[test]
    fn no_message_harms_the_proxy(
        messages in prop::collection::vec(any_message(), 0..12),
        loose in any_json(),
        members in any_json(),
        inputs in prop::collection::vec(any_json(), 6), elsewhere in any_json(),
    ) {
        let options = json!({ "budget": { "tools": 0 }, "builtins": { "siteUrl": SITE }, "recordPayloads": true, "prefix": "p" });
        let (mut page, _) = Page::offering(options, &["bystander"]);
        page.elsewhere = json!([elsewhere, { "name": "a", "description": "d", "pages": elsewhere }]);
        let hostile = page.load("site", 0, "/", &["victim"]);
        let tools = ["navigate", "request", "get_current_url", "read_page", "list_site_tools", "call_site_tool"];
        for (name, input) in tools.iter().zip(inputs) {
            page.call(&format!("playground_{name}"), input);
        }
        page.call("playground_request", json!({ "url": "/" }));
        page.call("victim", json!({}));
        for message in messages {
            page.handle(Input::Port { document: hostile, data: json!([message]) });
        }
        page.handle(Input::Port { document: hostile, data: loose });
        let mut greeting = json!({ "toolhoist": VERSION, "proxy": TOKEN });
        greeting.as_object_mut().unwrap().extend(members.as_object().cloned().unwrap_or_default());
        page.post("other", 1, SITE, greeting);
        page.pass(400_000.0);

        let fresh = page.load("site", 0, "/", &["fresh"]);
        let call = page.call("fresh", json!({}));
        page.reply(fresh, call, primitive(json!("works")));
        prop_assert_eq!(&page.results[&call], "works");
        prop_assert_eq!(page.results.len(), 9);
        for record in page.proxy.timeline().since(0) {
            prop_assert_eq!(&serde_json::from_value::<Record>(Value::of(record)).unwrap(), record);
        }
    }

    #[test]
    fn any_options_give_a_config_or_a_message(options in any_json()) {
        prop_assert!(Config::read(&options, Some(SITE)).err().is_none_or(|message| message.starts_with("Toolhoist: \"")));
    }

    #[test]
    fn a_secret_value_never_survives_redaction(before in any_text(), mark in prop::sample::select(&["&nonce=", "&", "#", "#/reset/"][..]), after in any_text()) {
        let url = format!("/?{before}{mark}SECRET{after}");
        prop_assert!(!strip_url(&url).contains("SECRET"));
    }
}
