//! Serde writes each message as the generated TypeScript describes it, and the core's bounded reader must agree.

use serde_json::{Value, json};
use toolhoist_core::CallId;
use toolhoist_core::wire::{Handshake, Note, Reply, Unreadable};
use ts_rs::TS;

use crate::page::*;

/// Fails when a variant is added without a sample here.
fn assert_covers<T: TS>(samples: &Value) {
    let variants = T::decl(&ts_rs::Config::new()).matches("\"type\":").count();
    assert_eq!(samples.as_array().unwrap().len(), variants, "{}", T::ident(&ts_rs::Config::new()));
}

#[test]
fn every_guest_message_is_read_as_it_is_written() {
    let (call, text) = (CallId(3), String::from);
    let replies = [
        primitive(1),
        json_text("{}"),
        threw(json!({ "message": "No." })),
        Reply::Unserializable,
        Reply::Missing,
        Reply::TimedOut,
        Reply::TooLarge,
        Reply::Submitted,
        Reply::PageLeft,
    ];
    let notes = [
        Note::Rejected { name: text("a"), member: text("b"), error: text("c"), message: text("d") },
        Note::Legacy { api: text("a") },
        Note::Form { name: text("a"), attribute: text("b") },
        Note::Frame { frame: text("a") },
    ];
    let messages = [
        register(1, &tool("a")),
        withdraw(1),
        Message::Reply { call, reply: Reply::Missing },
        Message::Asking { call, began: true },
        Message::Pong { serial: 2 },
        LOADED,
        Message::Leaving { leaving: true },
        Message::Moved { url: text(SITE) },
        Message::Note { note: notes[0].clone() },
        Message::Behind,
        Message::Dismissed,
        GOODBYE,
    ];
    assert_covers::<Reply<String>>(&json!(replies));
    assert_covers::<Note>(&json!(notes));
    assert_covers::<toolhoist_core::wire::GuestMessage<String>>(&json!(messages));
    let replies = replies.map(|reply| Message::Reply { call, reply });
    for message in messages.into_iter().chain(replies).chain(notes.map(|note| Message::Note { note })) {
        assert_eq!(Message::decode(&json!([message])).collect::<Vec<_>>(), [Some(message)]);
    }
}

#[test]
fn every_handshake_is_read_as_it_is_written() {
    let messages = [
        Handshake::Probe,
        Handshake::Knock,
        Handshake::Invite { proxy: 1 },
        Handshake::Hello { proxy: 2, url: SITE.into(), status: Some(404) },
        Handshake::Unlisted { proxy: 3 },
    ];
    assert_covers::<Handshake>(&json!(messages));
    for message in messages {
        assert_eq!(Handshake::decode(&message.encode::<Value>()), Ok(message));
    }
}

#[test]
fn a_window_message_that_is_no_handshake_is_told_apart() {
    let cases = [
        (json!("resize:100"), Unreadable::Unrelated),
        (json!({ "type": "knock" }), Unreadable::Unrelated),
        (json!({ "toolhoist": 1, "type": "knock" }), Unreadable::OtherVersion),
        (json!(r#"{"toolhoist":2,"type":"hello"}"#), Unreadable::Malformed),
        (json!(r#"{"toolhoist":2,"#), Unreadable::Malformed),
        (json!(format!(r#"{{"toolhoist":2,"type":"knock"}}{}"#, " ".repeat(70_000))), Unreadable::Malformed),
    ];
    for (data, verdict) in cases {
        assert_eq!(Handshake::decode(&data), Err(verdict));
    }
}
