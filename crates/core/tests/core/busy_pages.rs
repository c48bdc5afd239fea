//! A page that does not answer may be busy or may have crashed, and the proxy must be right in both cases.

use serde_json::json;
use toolhoist_core::Input;
use toolhoist_core::wire::Command;

use crate::page::*;

fn pings(page: &Page) -> usize {
    page.sent.iter().filter(|(_, command)| matches!(command, Command::Ping { .. })).count()
}

#[test]
fn a_document_that_is_asked_and_says_nothing_loses_its_tools_within_two_seconds() {
    for asker in ["load", "settled", "call"] {
        for answers in [true, false] {
            let (mut page, document) = Page::offering(json!({}), &["a"]);
            page.pass(5_000.0);
            match asker {
                "load" => page.handle(Input::FrameLoaded(None)),
                "settled" => drop(page.wait()),
                _ => drop(page.call("a", json!({}))),
            }
            page.pass(1_749.0);
            assert_eq!(page.top.len(), 1);
            if answers {
                page.pong(document);
            }
            page.pass(1.0);
            assert_eq!(page.tools().len(), usize::from(answers), "{asker}");
        }
    }
}

#[test]
fn settled_does_not_wait_for_a_silent_document_but_is_patient_with_one_that_loads() {
    for (has_loaded, time) in [(true, 1_750.0), (false, 10_000.0)] {
        let mut page = Page::new(json!({}));
        let document = page.hello("site", 0, "/");
        page.say(document, Message::Loading { loading: !has_loaded });
        let wait = page.wait();
        page.pass(time - 1.0);
        assert!(!page.is_settled(wait));
        page.pass(1.0);
        assert!(page.is_settled(wait));
    }
}

#[test]
fn a_busy_page_keeps_its_running_call_and_its_tools_return_with_its_first_word() {
    let (mut page, document) = Page::offering(json!({}), &["a", "playground_x"]);
    let running = page.call("a", json!({}));
    page.handle(Input::FrameLoaded(None));
    page.pass(30_000.0);
    let meanwhile = page.call("a", json!({}));
    assert_eq!([page.fate(running), page.fate(meanwhile)], ["pending", "unavailable/not_run"]);
    page.reply(document, running, primitive("done"));
    assert_eq!(page.results[&running], "done");
    assert_eq!(page.standings(), ["a", "playground_x:reserved_name"]);
    assert_eq!([page.records("left").len(), page.records("document").len(), page.records("loaded").len()], [1, 2, 2]);
}

#[test]
fn a_call_in_a_silent_document_is_navigated_only_once_another_has_taken_its_frame() {
    let (mut page, _) = Page::offering(json!({}), &["a"]);
    let call = page.call("a", json!({}));
    page.wait();
    page.pass(30_000.0);
    assert_eq!(page.fate(call), "pending");
    page.load("site", 0, "/", &["a"]);
    page.pass(1_000.0);
    assert_eq!((page.fate(call).as_str(), page.ports.len(), page.records("left").len()), ("navigated/unknown", 1, 1));
}

#[test]
fn a_timeout_beside_a_dialog_costs_neither_the_tools_nor_the_call_that_asks() {
    let (mut page, document) = Page::offering(json!({ "timeoutMs": 100 }), &["a"]);
    let [late, asking] = [(); 2].map(|()| page.call("a", json!({})));
    page.say(document, Message::Asking { call: asking, began: true });
    page.pass(30_000.0);
    page.reply(document, asking, primitive(true));
    assert_eq!([page.fate(late), page.fate(asking)], ["timeout/unknown", "ok"]);
    assert!(page.records("left").is_empty());
}

#[test]
fn a_call_pings_only_a_document_that_is_idle_and_runs_nothing() {
    let (mut page, document) = Page::offering(json!({}), &["a"]);
    let first = page.call("a", json!({}));
    page.pass(5_000.0);
    let second = page.call("a", json!({}));
    assert_eq!(pings(&page), 0);
    for call in [first, second] {
        page.reply(document, call, primitive(1));
    }
    page.pass(5_000.0);
    page.call("a", json!({}));
    assert_eq!(pings(&page), 1);
}

#[test]
fn a_top_page_that_was_blocked_itself_gives_the_answer_time_to_arrive() {
    for answers in [true, false] {
        let (mut page, document) = Page::offering(json!({}), &["a"]);
        page.wait();
        page.now += 5_000.0;
        page.pass(0.0);
        if answers {
            page.pong(document);
        }
        page.pass(100.0);
        assert_eq!(page.records("left").len(), usize::from(!answers));
    }
}

#[test]
fn a_guest_that_is_behind_hears_every_abort_before_it_may_proceed() {
    let (mut page, document) = Page::offering(json!({}), &["a"]);
    let call = page.call("a", json!({}));
    page.handle(Input::Cancel(call));
    page.say(document, Message::Behind);
    assert_eq!(page.sent[1..], [(document, Command::Abort { call }), (document, Command::Proceed)]);
}
