use serde_json::json;
use toolhoist_core::{Effect, Input};

use crate::page::*;

#[test]
fn changes_travel_as_deltas_with_one_event_a_batch() {
    let (mut page, document) = Page::offering(json!({}), &["a", "b"]);
    page.effects.clear();
    let last = page.register(document, [tool("c"), tool("d")]);
    page.say(document, withdraw(last));
    assert_eq!(page.top_names(), ["a", "b", "c"]);
    assert_eq!(page.count(|effect| matches!(effect, Effect::Publish { .. })), 2);
    assert_eq!(page.count(|effect| matches!(effect, Effect::Changed)), 2);
}

#[test]
fn a_tool_that_comes_and_goes_within_a_batch_never_reaches_the_top_page() {
    let (mut page, document) = Page::offering(json!({}), &[]);
    page.handle(Input::Port { document, data: json!([register(9, &tool("a")), withdraw(9)]) });
    assert_eq!(page.peak.0, 0);
    assert_eq!((page.records("registered").len(), page.records("removed").len()), (1, 1));
}

#[test]
fn a_replaced_document_loses_its_tools_and_can_offer_no_more() {
    let (mut page, old) = Page::offering(json!({}), &["shared", "old"]);
    let new = page.load("site", 0, "/next", &["shared"]);
    page.register(old, [tool("late")]);
    page.say(old, GOODBYE);
    assert_eq!(page.standings(), ["shared"]);
    let call = page.call("shared", json!({}));
    assert_eq!(page.runs(call), [new]);
    assert_eq!(page.records("left").len(), 1);
}

#[test]
fn on_a_clash_the_outermost_wins_then_the_earliest_and_the_other_takes_over() {
    let mut page = Page::new(json!({}));
    let [deep, first, second, outer] = [("deep", 2), ("first", 1), ("second", 1), ("outer", 0)]
        .map(|(frame, depth)| page.load(frame, depth, "/", &["a"]));
    for holder in [outer, first, second, deep] {
        assert_eq!(page.top_names(), ["a"]);
        assert_eq!(page.standings().iter().filter(|standing| *standing != "a:name_taken").count(), 1);
        let call = page.call("a", json!({}));
        assert_eq!(page.runs(call), [holder]);
        page.say(holder, GOODBYE);
    }
    assert!(page.top.is_empty());
}

#[test]
fn settled_needs_a_pong_the_load_and_the_top_pages_answer() {
    for missing in ["nothing", "pong", "load", "top page"] {
        let mut page = Page::new(json!({ "timeoutMs": 9_000 }));
        page.is_slow = missing == "top page";
        let document = page.hello("site", 0, "/");
        let wait = page.wait();
        page.register(document, [tool("a")]);
        page.say(document, Message::Loading { loading: missing == "load" });
        if missing != "pong" {
            page.pong(document);
        }
        page.pass(8_999.0);
        assert_eq!(page.is_settled(wait), missing == "nothing", "{missing}");
        page.pass(1.0);
        assert!(page.is_settled(wait));
    }
}

#[test]
fn settled_waits_five_seconds_for_a_navigation_and_one_for_a_hello() {
    for (message, time) in [(Message::Leaving { leaving: true }, 5_000.0), (GOODBYE, 1_000.0)] {
        let (mut page, document) = Page::offering(json!({}), &["a"]);
        let wait = page.wait();
        page.say(document, message);
        page.pong(document);
        page.pass(time - 1.0);
        assert!(!page.is_settled(wait));
        page.pass(1.0);
        assert!(page.is_settled(wait));
    }
}

#[test]
fn settled_does_not_wait_for_the_frames_of_a_page_that_left() {
    let (mut page, outer) = Page::offering(json!({}), &[]);
    let preview = page.load("preview", 1, "/", &[]);
    page.say(outer, GOODBYE);
    page.say(preview, GOODBYE);
    let wait = page.wait();
    page.load("site", 0, "/next", &[]);
    assert!(page.is_settled(wait));
}

#[test]
fn a_removed_frames_late_goodbye_holds_up_neither_the_next_pages_names_nor_settled() {
    let mut page = Page::new(json!({}));
    let old = page.load("removed", 1, "/", &["a"]);
    let new = page.load("site", 1, "/next", &["a"]);
    assert_eq!(page.standings(), ["a"]);
    page.say(old, GOODBYE);
    let wait = page.wait();
    page.pong(new);
    assert!(page.is_settled(wait));
}

#[test]
fn the_top_page_is_held_from_before_the_old_tools_go_until_the_new_are_there() {
    let (mut page, old) = Page::offering(json!({}), &["old"]);
    page.effects.clear();
    page.say(old, GOODBYE);
    page.load("site", 0, "/next", &["new"]);
    let story = page.effects.iter().filter_map(|effect| match effect {
        Effect::Hold(held) => Some(if *held { "hold" } else { "release" }),
        Effect::Withdraw(_) => Some("withdraw"),
        Effect::Publish { .. } => Some("publish"),
        _ => None,
    });
    assert_eq!(story.collect::<Vec<_>>(), ["hold", "withdraw", "publish", "release"]);
}

#[test]
fn a_page_that_never_loads_holds_the_top_page_for_the_timeout_only() {
    let mut page = Page::new(json!({ "timeoutMs": 500 }));
    let document = page.hello("site", 0, "/");
    page.pass(500.0);
    page.register(document, [tool("a")]);
    let holds: Vec<_> = page.effects.iter().filter(|effect| matches!(effect, Effect::Hold(_))).collect();
    assert_eq!(holds, [&Effect::Hold(true), &Effect::Hold(false)]);
}

#[test]
fn whole_lists_become_deltas() {
    let mut page = Page::new(json!({}));
    page.handle(Input::List(json!([tool("a"), tool("b"), tool("c"), tool("playground_x")])));
    page.effects.clear();
    page.handle(Input::List(json!([tool("c"), { "name": "a", "description": "Changed." }, tool("d"), 5])));
    assert_eq!(page.standings(), ["c", "a", "d", ":invalid_tool"]);
    assert_eq!(page.count(|effect| matches!(effect, Effect::Publish { .. })), 2);
    assert_eq!(page.count(|effect| matches!(effect, Effect::Changed)), 1);
}
