//! Who may connect.
//!
//! A handshake must let either side load first, reach a guest at any depth, let each side check the other's origin, and
//! give tool data to nobody else. So a guest knocks on its ancestors, or is probed to; a host invites only listed
//! origins; and a guest answers only listed hosts, with a port that belongs to its document alone.

use crate::documents::Home;
use crate::journal::Journal;
use crate::timeline::{Event, Refusal};
use crate::wire::{Handshake, Unreadable};
use crate::{Effect, PageValue, WindowMessage};

/// How many different refusals are remembered, so that a repeat is not recorded again.
const REMEMBERED_REFUSALS: usize = 64;

/// What came of a window message from a listed origin.
pub(crate) enum Visit<V> {
    /// This frame knocked, and has been invited.
    Invited(V),
    /// This frame's guest does not list the host.
    Declined(V),
    Admitted {
        home: Home<V>,
        url: String,
        status: Option<u32>,
        port: V,
    },
}

pub(crate) struct Gate {
    origins: Vec<String>,
    token: u32,
    refusals: Vec<(String, Refusal)>,
}

impl Gate {
    pub fn open<V: PageValue>(origins: Vec<String>, token: u32, journal: &mut Journal<V>) -> Self {
        journal.emit(Effect::Probe(Handshake::Probe.encode()));
        Self { origins, token, refusals: Vec::new() }
    }

    /// The one place where a document is let in.
    pub fn greet<V: PageValue>(&mut self, message: WindowMessage<V>, journal: &mut Journal<V>) -> Option<Visit<V>> {
        let WindowMessage { frame, depth, origin, data, port } = message;
        let refusal = match (Handshake::decode(&data), port) {
            // A page under the iframe may have a proxy of its own.
            (Err(Unreadable::Unrelated) | Ok(Handshake::Probe | Handshake::Invite { .. }), _) => return None,
            (Ok(Handshake::Hello { proxy, .. } | Handshake::Unlisted { proxy }), _) if proxy != self.token => {
                return None;
            }
            _ if !self.origins.contains(&origin) || origin == "null" => Refusal::OriginNotListed,
            (Ok(Handshake::Knock), _) => {
                let message = Handshake::Invite { proxy: self.token }.encode();
                journal.emit(Effect::Post { frame: frame.clone(), origin, message });
                return Some(Visit::Invited(frame));
            }
            (Ok(Handshake::Hello { url, status, .. }), Some(port)) => {
                return Some(Visit::Admitted { home: Home { frame, depth, origin }, url, status, port });
            }
            (Ok(Handshake::Unlisted { .. }), _) => {
                self.refuse(origin, Refusal::HostNotListed, journal);
                return Some(Visit::Declined(frame));
            }
            (Err(Unreadable::OtherVersion), _) => Refusal::VersionMismatch,
            (Err(Unreadable::Malformed) | Ok(Handshake::Hello { .. }), _) => Refusal::Malformed,
        };
        self.refuse(origin, refusal, journal);
        None
    }

    pub fn refuse<V>(&mut self, origin: String, reason: Refusal, journal: &mut Journal<V>) {
        if self.refusals.iter().any(|(from, why)| (from, *why) == (&origin, reason)) {
            return;
        }
        let remedy = remedy(reason, &origin);
        journal.warn_once(format!("refused {origin}. {remedy}"));
        journal.record(Event::Refused { origin: origin.clone(), reason, remedy: remedy.into() });
        if self.refusals.len() == REMEMBERED_REFUSALS {
            self.refusals.clear();
        }
        self.refusals.push((origin, reason));
    }
}

fn remedy(reason: Refusal, origin: &str) -> &'static str {
    match reason {
        Refusal::OriginNotListed if origin == "null" => {
            "Give a sandboxed frame allow-same-origin: an opaque origin is never admitted."
        }
        Refusal::OriginNotListed => "If it is your site, add it to the origins option.",
        Refusal::HostNotListed => {
            "Add this page's origin to the guest's data-hosts, or to the WordPress plugin's allowed hosts."
        }
        Refusal::VersionMismatch => "Its guest speaks another wire version. Use the guest and the host of one release.",
        Refusal::OverLimit => "The proxy is at its limit of 64 documents. Load the guest in fewer frames.",
        Refusal::Malformed => "It sent a message that is not in the wire format. Use an unchanged guest.",
    }
}
