use serde_json::{Value, json};
use toolhoist_core::wire::{Command, Reply};
use toolhoist_core::{Effect, Input, Verdict};

use crate::page::*;

const MIB: usize = 1024 * 1024;

#[test]
fn each_reply_has_its_fate() {
    let cases = [
        (primitive(json!("text")), "ok"),
        (json_text(json!("{}")), "ok"),
        (primitive(json!("é".repeat(8 * MIB))), "ok"),
        (primitive(json!("é".repeat(8 * MIB) + "x")), "too_large/unknown"),
        (json_text(json!("{")), "unserializable/unknown"),
        (primitive(json!({ "an": "object" })), "unserializable/unknown"),
        (threw(Value::Null), "tool_error/failed"),
        (threw(json!({ "outcome": "unknown" })), "tool_error/unknown"),
        (threw(json!({ "outcome": "not_run" })), "tool_error/failed"),
        (Reply::Missing, "unknown_tool/not_run"),
        (Reply::TimedOut, "timeout/unknown"),
    ];
    for (index, (reply, fate)) in cases.into_iter().enumerate() {
        let (mut page, document) = Page::offering(json!({}), &["a"]);
        let call = page.call("a", json!({}));
        page.reply(document, call, reply);
        assert_eq!(page.fate(call), fate, "case {index}");
    }
}

#[test]
fn a_result_that_calls_itself_an_error_passes_unchanged_and_is_recorded_as_failed() {
    let (mut page, document) = Page::offering(json!({}), &["a"]);
    for (is_error, error) in [(json!(true), json!("tool_error")), (json!(false), Value::Null), (json!(1), Value::Null)]
    {
        let (call, result) = (page.call("a", json!({})), json!({ "isError": is_error }));
        page.reply(document, call, json_text(result.to_string()));
        assert_eq!((&page.results[&call], &page.records("call").pop().unwrap()["error"]), (&result, &error));
    }
}

#[test]
fn bad_input_is_refused_before_anything_runs() {
    let (mut page, _) = Page::offering(json!({}), &["a"]);
    let sized = |bytes: usize| Some(format!("[\"{}\"]", "x".repeat(bytes - 4)));
    let cases = [
        (None, "unserializable/not_run"),
        (Some("5".into()), "unserializable/not_run"),
        (sized(16 * MIB + 1), "too_large/not_run"),
    ];
    for (input, fate) in cases {
        let call = page.call_with_text("a", input);
        assert_eq!((page.fate(call).as_str(), page.runs(call).len()), (fate, 0));
    }
    let largest = page.call_with_text("a", sized(16 * MIB));
    assert_eq!(page.runs(largest).len(), 1);
}

#[test]
fn the_call_after_10000_pending_is_busy_until_one_ends() {
    let (mut page, document) = Page::offering(json!({}), &["a"]);
    let wakes = page.count(|effect| matches!(effect, Effect::Wake(_)));
    let calls: Vec<_> = (0..10_001).map(|_| page.call("a", json!({}))).collect();
    assert_eq!([page.fate(calls[9_999]), page.fate(calls[10_000])], ["pending", "busy/not_run"]);
    assert_eq!(page.count(|effect| matches!(effect, Effect::Wake(_))), wakes);
    page.reply(document, calls[0], primitive(Value::Null));
    let next = page.call("a", json!({}));
    assert_eq!(page.fate(next), "pending");
}

#[test]
fn only_the_document_that_runs_a_call_can_answer_it() {
    let (mut page, document) = Page::offering(json!({}), &["a"]);
    let other = page.load("preview", 1, "/", &[]);
    let call = page.call("a", json!({}));
    page.reply(other, call, primitive(json!("forged")));
    page.reply(document, call, primitive(json!("real")));
    assert_eq!(page.results[&call], "real");
}

#[test]
fn a_result_that_the_next_hello_overtook_is_delivered_for_a_second() {
    let (mut page, old) = Page::offering(json!({}), &["a"]);
    let [answered, lost] = [(); 2].map(|()| page.call("a", json!({})));
    page.load("site", 0, "/next", &["a"]);
    page.pass(999.0);
    page.reply(old, answered, primitive(json!("done")));
    assert_eq!([page.fate(answered), page.fate(lost)], ["ok", "pending"]);
    page.pass(1.0);
    assert_eq!(page.fate(lost), "navigated/unknown");
    assert!(text(&page.results[&lost]["content"][0]["text"]).contains("may have completed"));
    assert_eq!(page.runs(lost), [old]);
}

#[test]
fn cancellation_timeout_and_detach_abort_the_tool() {
    for code in ["cancelled", "timeout", "detached"] {
        let (mut page, document) = Page::offering(json!({ "timeoutMs": 100 }), &["a"]);
        let call = page.call("a", json!({}));
        match code {
            "cancelled" => page.handle(Input::Cancel(call)),
            "timeout" => page.pass(100.0),
            _ => page.handle(Input::Detach),
        }
        page.reply(document, call, primitive(json!("late")));
        assert_eq!(page.fate(call), format!("{code}/unknown"));
        assert!(page.sent.contains(&(document, Command::Abort { call })));
    }
}

#[test]
fn a_timeout_in_a_dead_document_drops_its_tools() {
    let (mut page, _) = Page::offering(json!({ "timeoutMs": 100 }), &["a"]);
    page.call("a", json!({}));
    page.pass(1_850.0);
    assert_eq!(page.records("left")[0]["reason"], "unresponsive");
    assert!(page.top.is_empty());
}

#[test]
fn the_deadline_pauses_while_a_person_is_asked_for_five_minutes_in_all() {
    for (pauses, lifetime) in [(vec![200_000.0], 200_100.0), (vec![200_000.0, 100_050.0], 300_100.0)] {
        let (mut page, document) = Page::offering(json!({ "timeoutMs": 100 }), &["a"]);
        let call = page.call("a", json!({}));
        for pause in pauses {
            page.say(document, Message::Asking { call, began: true });
            page.pass(pause);
            page.say(document, Message::Asking { call, began: false });
        }
        page.pass(lifetime - page.now - 1.0);
        assert_eq!(page.fate(call), "pending");
        page.pass(1.0);
        assert_eq!(page.fate(call), "timeout/unknown");
    }
}

#[test]
fn a_call_runs_only_with_consent_and_only_in_the_registration_that_was_asked_about() {
    let cases = [
        ("nothing", true, "pending"),
        ("nothing", false, "denied/not_run"),
        ("navigation", true, "navigated/not_run"),
        ("new registration", true, "unknown_tool/not_run"),
        ("cancellation", true, "cancelled/not_run"),
        ("six minutes", true, "timeout/not_run"),
    ];
    for (meanwhile, granted, fate) in cases {
        let mut page = Page::asking(json!({}));
        let document = page.load("site", 0, "/", &[]);
        let registration = page.register(document, [tool("a")]);
        let call = page.call("a", json!({ "n": 1 }));
        assert_eq!(page.count(|effect| matches!(effect, Effect::Authorize { request, .. } if request["tool"]["name"] == "a" && request["input"]["n"] == 1)), 1);
        match meanwhile {
            "navigation" => drop(page.load("site", 0, "/next", &["a"])),
            "new registration" => {
                page.say(document, withdraw(registration));
                page.register(document, [tool("a")]);
            }
            "cancellation" => page.handle(Input::Cancel(call)),
            "six minutes" => page.pass(360_000.0),
            _ => page.pass(200_000.0),
        }
        page.handle(consent(call, granted));
        page.handle(consent(call, granted));
        assert_eq!(
            (page.fate(call).as_str(), page.runs(call).len()),
            (fate, usize::from(fate == "pending")),
            "{meanwhile}"
        );
    }
}

#[test]
fn payloads_and_error_messages_are_recorded_only_on_request() {
    for is_on in [false, true] {
        let (mut page, document) = Page::offering(json!({ "recordPayloads": is_on }), &["a"]);
        for reply in [json_text(r#"["SECRET"]"#), threw(json!({ "message": "SECRET".repeat(100) }))] {
            let call = page.call("a", json!({ "password": "SECRET" }));
            page.reply(document, call, reply);
        }
        let recorded = json!(page.records("call")).to_string();
        assert_eq!(recorded.matches("SECRET").count(), if is_on { 53 } else { 0 });
    }
}

#[test]
fn authorize_sees_the_address_now_and_its_words_reach_the_agent() {
    let mut page = Page::asking(json!({}));
    let document = page.load("site", 0, "/first", &["a"]);
    let revision = page.proxy.revision();
    page.say(document, Message::Moved { url: format!("{SITE}/pushed") });
    assert_ne!(page.proxy.revision(), revision);
    let call = page.call("a", json!({}));
    assert_eq!(page.asked(call)["tool"]["url"], format!("{SITE}/pushed"));
    page.handle(Input::Consent { call, verdict: Verdict::Denied(Some("Ask Ada first.".into())) });
    assert_eq!(
        (page.fate(call).as_str(), text(&page.results[&call]["error"]["message"])),
        ("denied/not_run", "Ask Ada first.")
    );
}

#[test]
fn a_form_that_navigates_resolves_with_the_next_page() {
    for has_next_page in [true, false] {
        let (mut page, old) = Page::offering(json!({}), &["search"]);
        let call = page.call("search", json!({}));
        page.say(old, Message::Leaving { leaving: true });
        page.reply(old, call, Reply::Submitted);
        page.say(old, GOODBYE);
        assert_eq!(page.fate(call), "pending");
        if has_next_page {
            page.load("site", 0, "/?s=a", &["next"]);
            assert_eq!(page.results[&call], json!({ "url": format!("{SITE}/?s=a"), "tools": ["next"] }));
        } else {
            page.pass(1_000.0);
            assert!(text(&page.results[&call]["note"]).contains("no new page"));
        }
    }
}

#[test]
fn a_result_is_measured_as_the_top_page_will_write_it() {
    // serde_json writes `1e9` with 12 characters, as a browser writes `1e20` with 21.
    for (count, fate) in [(MIB, "ok"), (2 * MIB, "too_large/unknown")] {
        let (mut page, document) = Page::offering(json!({}), &["a"]);
        let call = page.call("a", json!({}));
        page.reply(document, call, json_text(format!("[{}0]", "1e9,".repeat(count))));
        assert_eq!(page.fate(call), fate);
    }
}

#[test]
fn a_host_that_the_site_dismisses_has_its_calls_end_as_detached() {
    let (mut page, document) = Page::offering(json!({}), &["a"]);
    let call = page.call("a", json!({}));
    page.say(document, Message::Dismissed);
    assert_eq!((page.fate(call).as_str(), text(&page.records("left")[0]["reason"])), ("detached/unknown", "detached"));
    assert!(page.top.is_empty() && page.ports.is_empty());
}
