//! Who may connect.
//!
//! A handshake must let either side load first, reach a guest at any depth, let each side check the other's origin, and
//! give tool data to nobody else. So a guest knocks on its ancestors, or is probed to; a host invites only listed
//! origins; and a guest answers only listed hosts, with a port that belongs to its document alone.

use alloc::format;
use alloc::string::String;

use crate::site::origin_of;
use crate::timeline::{Departure, Event, Refusal};
use crate::wire::{self, Command, Greeting};
use crate::{Effect, PageValue, Proxy, WindowMessage, limits};

/// How many different refusals are remembered, so that a repeat is not recorded again.
const REMEMBERED_REFUSALS: usize = 64;

impl<V: PageValue> Proxy<V> {
    pub(crate) fn greet(&mut self, message: WindowMessage<V>) {
        let WindowMessage { frame, depth, origin, data, port } = message;
        match (Greeting::decode(&data, self.token), port) {
            (Greeting::NotForUs, _) => {}
            _ if !self.config.origins.contains(&origin) || origin == "null" => {
                self.refuse(origin, Refusal::OriginNotListed)
            }
            (Greeting::OtherVersion, _) => self.refuse(origin, Refusal::VersionMismatch),
            (Greeting::Unlisted, _) => {
                self.readiness.arrived(&frame, u32::MAX);
                self.refuse(origin, Refusal::HostNotListed);
            }
            (Greeting::Knock, _) => {
                if self.documents.live_in(&frame).is_none() {
                    self.readiness.expect_invited(frame.clone(), &mut self.journal);
                }
                self.journal.emit(Effect::Post { frame, origin, message: wire::invitation(self.token) });
            }
            (Greeting::Hello { url }, Some(port)) => self.admit(frame, depth, origin, &url, port),
            (Greeting::Hello { .. } | Greeting::Malformed, _) => self.refuse(origin, Refusal::Malformed),
        }
    }

    fn admit(&mut self, frame: V, depth: u32, origin: String, claimed_url: &str, port: V) {
        self.readiness.arrived(&frame, depth);
        if let Some(replaced) = self.documents.live_in(&frame).map(|document| document.id) {
            self.depart(replaced, Departure::Replaced);
        }
        let document = self.documents.last_id.advance();
        self.journal.emit(Effect::Open { document, port });
        if !self.make_room_for_document() {
            self.send(document, Command::Release { reconnect: false });
            self.journal.emit(Effect::Close(document));
            return self.refuse(origin, Refusal::OverLimit);
        }
        let url = vouched_url::<V>(claimed_url, &origin);
        self.notice_site_frame(&frame, depth, &url);
        self.open_document(document, Some(frame), depth, origin, url);
    }

    pub(crate) fn refuse(&mut self, origin: String, reason: Refusal) {
        if self.refusals.iter().any(|(from, why)| (from, *why) == (&origin, reason)) {
            return;
        }
        let remedy = match reason {
            Refusal::OriginNotListed if origin == "null" => {
                "Give a sandboxed frame allow-same-origin: an opaque origin is never admitted."
            }
            Refusal::OriginNotListed => "If it is your site, add it to the origins option.",
            Refusal::HostNotListed => {
                "Add this page's origin to the guest's data-hosts, or to the WordPress plugin's allowed hosts."
            }
            Refusal::VersionMismatch => {
                "Its guest speaks another wire version. Use the guest and the host of one release."
            }
            Refusal::OverLimit => "The proxy is at its limit of 64 documents. Load the guest in fewer frames.",
            Refusal::Malformed => "It sent a message that is not in the wire format. Use an unchanged guest.",
        };
        self.journal.warn_once(format!("refused {origin}. {remedy}"));
        self.journal.record(Event::Refused { origin: origin.clone(), reason, remedy: remedy.into() });
        if self.refusals.len() == REMEMBERED_REFUSALS {
            self.refusals.clear();
        }
        self.refusals.push((origin, reason));
    }

    fn make_room_for_document(&mut self) -> bool {
        if self.documents.all.len() >= limits::DOCUMENTS
            && let Some(draining) = self.documents.all.iter().find(|document| !document.is_live())
        {
            self.close_document(draining.id);
        }
        self.documents.all.len() < limits::DOCUMENTS
    }
}

/// A document's own word for its address counts only within the origin that the browser vouched for.
pub(crate) fn vouched_url<V: PageValue>(claimed: &str, origin: &str) -> String {
    let believable = |url: &String| origin_of(url) == origin || matches!(url.as_str(), "about:blank" | "about:srcdoc");
    V::resolve_url(claimed, claimed).filter(believable).unwrap_or_else(|| format!("{origin}/"))
}
