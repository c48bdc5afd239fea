//! The messages between host and guest. `guest/wire.ts` is the other half.
//!
//! A port message is a flat list of numbers and bodies, so a batch costs one structured clone and no JSON.

use alloc::rc::Rc;
use alloc::string::String;

use crate::{CallId, Kind, PageValue, RegistrationId, limits};

/// Raised when a message changes its meaning.
pub const VERSION: u32 = 1;

/// Whether a window message is part of the handshake, of this version or another.
pub fn is_handshake(data: &impl PageValue) -> bool {
    data.get("toolhoist").is_some()
}

/// What a guest says to its ancestors' windows.
pub(crate) enum Greeting {
    /// A guest is here. Sent to any origin, so it says nothing more.
    Knock,
    /// The answer to an invitation, with a port.
    Hello {
        url: String,
    },
    /// The answer to an invitation from a host that the guest does not list.
    Unlisted,
    /// Meant for another proxy, or from a proxy in a frame.
    NotForUs,
    OtherVersion,
    Malformed,
}

impl Greeting {
    pub fn decode(data: &impl PageValue, token: u32) -> Self {
        if data.get("toolhoist").and_then(|version| version.as_u32()) != Some(VERSION) {
            return Self::OtherVersion;
        }
        let for_us = data.get("proxy").and_then(|proxy| proxy.as_u32()) == Some(token);
        match data.get_text("type", 16).as_deref() {
            Some("knock") => Self::Knock,
            Some("hello") if for_us => Self::Hello { url: data.get_text("url", limits::LONG_TEXT).unwrap_or_default() },
            Some("unlisted") if for_us => Self::Unlisted,
            Some("hello" | "unlisted" | "probe" | "invite") => Self::NotForUs,
            _ => Self::Malformed,
        }
    }
}

pub(crate) fn probe<V: PageValue>() -> V {
    V::object(&[("toolhoist", V::of(&VERSION)), ("type", V::of("probe"))])
}

pub(crate) fn invitation<V: PageValue>(token: u32) -> V {
    V::object(&[("toolhoist", V::of(&VERSION)), ("type", V::of("invite")), ("proxy", V::of(&token))])
}

/// What a guest says on its port.
#[derive(Clone, Debug, PartialEq)]
#[allow(missing_docs)]
pub enum GuestMessage<V> {
    /// A tool, as JSON text.
    Register {
        registration: RegistrationId,
        descriptor: V,
    },
    Withdraw(RegistrationId),
    /// A call has ended.
    Reply {
        call: CallId,
        reply: Reply<V>,
    },
    /// A call began or ended a `requestUserInteraction`.
    Asking {
        call: CallId,
        began: bool,
    },
    /// The answer to [`Command::Ping`].
    Pong(u32),
    /// Whether more tools are expected: before `load`, and during a `waitForToolsUntil`.
    Loading {
        loading: bool,
        url: V,
    },
    /// A navigation has begun, or has turned out to stay in the document.
    Leaving {
        leaving: bool,
        url: V,
    },
    /// Something for the timeline only.
    Note(V),
    Goodbye,
}

/// How a call ended in the frame.
#[derive(Clone, Debug, PartialEq)]
pub enum Reply<V> {
    /// With a primitive, as it is.
    Primitive(V),
    /// With an object, as JSON text.
    Json(V),
    /// With a throw: an object with `message`, and perhaps `code`, `status` and `outcome`.
    Threw(V),
    /// With a result that JSON cannot carry.
    Unserializable,
    /// Before it began: the tool or service is not there.
    Missing,
}

impl<V: PageValue> GuestMessage<V> {
    /// Reads the `kind, id, body` triples of one port message. `None` stands for what is not one.
    pub fn decode(data: &V) -> impl Iterator<Item = Option<Self>> {
        let mut items = data.items();
        let no_list = (data.kind() != Kind::List).then_some(None);
        no_list.into_iter().chain(core::iter::from_fn(move || {
            let kind = items.next()?;
            Some(items.next().zip(items.next()).and_then(|(id, body)| Self::read(kind.as_u32()?, id.as_u32()?, body)))
        }))
    }

    fn read(kind: u32, id: u32, body: V) -> Option<Self> {
        let reply = |reply| Self::Reply { call: CallId(id), reply };
        Some(match kind {
            0 => Self::Register { registration: RegistrationId(id), descriptor: body },
            1 => Self::Withdraw(RegistrationId(id)),
            2 => reply(Reply::Primitive(body)),
            3 => reply(Reply::Json(body)),
            4 => reply(Reply::Threw(body)),
            5 => reply(Reply::Unserializable),
            6 => reply(Reply::Missing),
            7 => Self::Asking { call: CallId(id), began: body.kind() == Kind::Bool(true) },
            8 => Self::Pong(id),
            9 => Self::Loading { loading: id != 0, url: body },
            10 => Self::Leaving { leaving: id != 0, url: body },
            11 => Self::Note(body),
            12 => Self::Goodbye,
            _ => return None,
        })
    }
}

/// What the host says on a port.
#[derive(Clone, Debug, PartialEq)]
#[allow(missing_docs)]
pub enum Command<V> {
    /// Run a tool with this JSON text as input. `name` is for sites that know no registration ids.
    Run { call: CallId, registration: RegistrationId, name: Rc<str>, input: V },
    /// Abort a call's signal.
    Abort(CallId),
    /// Answer with [`GuestMessage::Pong`] and this number.
    Ping(u32),
    /// This link is over. With `reconnect`, knock again.
    Release { reconnect: bool },
    /// Reply with the document's address.
    Locate(CallId),
    /// Make the HTTP request that this JSON text describes.
    Request { call: CallId, request: V },
}

impl<V: PageValue> Command<V> {
    /// The `kind, id, registration, body` that stand for this command in a port message.
    pub fn encode(self) -> ([u32; 3], Option<V>) {
        match self {
            Self::Run { call, registration, input, .. } => ([0, call.0, registration.0], Some(input)),
            Self::Abort(call) => ([1, call.0, 0], None),
            Self::Ping(serial) => ([2, serial, 0], None),
            Self::Release { reconnect } => ([3, reconnect.into(), 0], None),
            Self::Locate(call) => ([4, call.0, 0], None),
            Self::Request { call, request } => ([5, call.0, 0], Some(request)),
        }
    }
}
