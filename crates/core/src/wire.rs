//! The messages between host and guest. The guest's types and constants are generated from these.
//!
//! What a frame sends is read member by member, not through serde, whose errors would copy and walk a value of any
//! size. A test writes each message with serde and reads it back, so the two agree.

use std::rc::Rc;

use serde::Serialize;

use crate::{CallId, Kind, PageValue, RegistrationId, limits};

/// Raised when a message changes its meaning.
pub const VERSION: u32 = 2;

/// How every handshake message begins.
pub const HANDSHAKE_START: &str = "{\"toolhoist\":";

/// Longer than the `type` of any message.
const TYPE_LENGTH: usize = 20;

/// A message between windows. It travels as JSON text, which trips up fewer of a page's own listeners than an object.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[cfg_attr(feature = "types", derive(ts_rs::TS))]
#[serde(tag = "type", rename_all = "snake_case")]
#[allow(missing_docs)]
pub enum Handshake {
    /// A host is here.
    Probe,
    /// A guest is here. Sent to any origin, so it says nothing more.
    Knock,
    /// The host admits this origin. `proxy` tells it from the page's other proxies.
    Invite { proxy: u32 },
    /// The answer to an invitation, with a port. `status` is the HTTP status that the document came with.
    Hello {
        proxy: u32,
        url: String,
        #[cfg_attr(feature = "types", ts(optional))]
        status: Option<u32>,
    },
    /// The answer to an invitation from a host that the guest does not list.
    Unlisted { proxy: u32 },
}

/// Why a window message is no [`Handshake`].
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Unreadable {
    /// It is the page's own business.
    Unrelated,
    /// It comes from another release.
    OtherVersion,
    /// It only looks like one.
    Malformed,
}

impl Handshake {
    /// The text that is posted.
    pub fn encode<V: PageValue>(&self) -> V {
        #[derive(Serialize)]
        struct Versioned<'a> {
            toolhoist: u32,
            #[serde(flatten)]
            message: &'a Handshake,
        }
        let message = V::of(&Versioned { toolhoist: VERSION, message: self });
        message.stringify().unwrap_or(message)
    }

    /// Reads the data of a window message.
    pub fn decode(data: &impl PageValue) -> Result<Self, Unreadable> {
        if data.get("toolhoist").is_some() {
            return Err(Unreadable::OtherVersion);
        }
        if data.excerpt(HANDSHAKE_START.len()).as_deref() != Some(HANDSHAKE_START) {
            return Err(Unreadable::Unrelated);
        }
        let message = (!data.is_longer_than(limits::HANDSHAKE_BYTES)).then(|| data.parse()).flatten();
        let message = message.ok_or(Unreadable::Malformed)?;
        if message.get_u32("toolhoist") != Some(VERSION) {
            return Err(Unreadable::OtherVersion);
        }
        Self::read(&message).ok_or(Unreadable::Malformed)
    }

    fn read(message: &impl PageValue) -> Option<Self> {
        let proxy = message.get_u32("proxy");
        Some(match message.get_text("type", TYPE_LENGTH)?.as_str() {
            "probe" => Self::Probe,
            "knock" => Self::Knock,
            "invite" => Self::Invite { proxy: proxy? },
            "hello" => Self::Hello {
                proxy: proxy?,
                url: message.get_text("url", limits::LONG_TEXT).unwrap_or_default(),
                status: message.get_u32("status").filter(|status| (100..600).contains(status)),
            },
            "unlisted" => Self::Unlisted { proxy: proxy? },
            _ => return None,
        })
    }
}

/// What a guest says on its port. One port message is a list of these.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[cfg_attr(feature = "types", derive(ts_rs::TS), ts(concrete(V = String)))]
#[serde(tag = "type", rename_all = "snake_case")]
#[allow(missing_docs)]
pub enum GuestMessage<V> {
    /// A tool, as JSON text with `name` first. Each registration has a higher number than the last.
    Register { registration: RegistrationId, descriptor: V },
    /// A tool was unregistered.
    Withdraw { registration: RegistrationId },
    /// A call has ended.
    Reply { call: CallId, reply: Reply<V> },
    /// A call began or ended a wait for the person.
    Asking { call: CallId, began: bool },
    /// The answer to a ping.
    Pong { serial: u32 },
    /// Whether more tools are expected: before `load`, and during a `waitForToolsUntil`.
    Loading { loading: bool },
    /// A navigation has begun, or has turned out to stay in the document.
    Leaving { leaving: bool },
    /// The document has another address.
    Moved { url: String },
    /// Something for the timeline only.
    Note { note: Note },
    /// Calls reached the guest late, and it will not start them before it has all that the host has said since.
    Behind,
    /// The site no longer lists this host. The link is over.
    Dismissed,
    /// The document is going.
    Goodbye,
}

/// How a call ended in the frame.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[cfg_attr(feature = "types", derive(ts_rs::TS), ts(concrete(V = String)))]
#[serde(tag = "type", rename_all = "snake_case")]
#[allow(missing_docs)]
pub enum Reply<V> {
    /// With a primitive, as it is.
    Primitive {
        #[cfg_attr(feature = "types", ts(type = "unknown"))]
        value: V,
    },
    /// With an object, as JSON text.
    Json { text: V },
    /// With data that a site has already parsed, and that the host has found to be within the limit. No guest can say this.
    #[serde(skip)]
    Parsed { value: V },
    /// With a throw.
    Threw {
        #[cfg_attr(
            feature = "types",
            ts(type = "Partial<Record<'message' | 'code' | 'status' | 'outcome', string | number>>")
        )]
        error: V,
    },
    /// With a result that JSON cannot carry.
    Unserializable,
    /// With a result past the limit, which was not sent.
    TooLarge,
    /// With a form on its way to another page, which is the result.
    Submitted,
    /// Before it began: the tool or service is not there.
    Missing,
    /// A site that keeps deadlines of its own gave up waiting for the tool.
    TimedOut,
    /// A site that follows its documents itself saw the tool's page leave.
    PageLeft,
}

/// What a guest noticed.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[cfg_attr(feature = "types", derive(ts_rs::TS))]
#[serde(tag = "type", rename_all = "snake_case")]
#[allow(missing_docs)]
pub enum Note {
    /// `registerTool` rejected because of `member`, with the error named `error`.
    Rejected { name: String, member: String, error: String, message: String },
    /// The page used an API that Chromium no longer has.
    Legacy { api: String },
    /// The form with this `toolname` is no tool, because of `attribute`.
    Form { name: String, attribute: String },
    /// A frame within the document uses WebMCP, but has no guest. `frame` is its name, title or address.
    Frame { frame: String },
}

impl<V: PageValue> GuestMessage<V> {
    /// Reads one port message. `None` stands for an item that is no message.
    pub fn decode(data: &V) -> impl Iterator<Item = Option<Self>> {
        let no_list = (data.kind() != Kind::List).then_some(None);
        no_list.into_iter().chain(data.items().map(|item| Self::read(&item)))
    }

    fn read(item: &V) -> Option<Self> {
        let registration = || item.get_u32("registration").map(RegistrationId);
        let call = || item.get_u32("call").map(CallId);
        Some(match item.get_text("type", TYPE_LENGTH)?.as_str() {
            "register" => Self::Register { registration: registration()?, descriptor: item.get("descriptor")? },
            "withdraw" => Self::Withdraw { registration: registration()? },
            "reply" => Self::Reply { call: call()?, reply: Reply::read(&item.get("reply")?)? },
            "asking" => Self::Asking { call: call()?, began: item.get_bool("began")? },
            "pong" => Self::Pong { serial: item.get_u32("serial")? },
            "loading" => Self::Loading { loading: item.get_bool("loading")? },
            "leaving" => Self::Leaving { leaving: item.get_bool("leaving")? },
            "moved" => Self::Moved { url: item.get_text("url", limits::LONG_TEXT)? },
            "note" => Self::Note { note: Note::read(&item.get("note")?)? },
            "behind" => Self::Behind,
            "dismissed" => Self::Dismissed,
            "goodbye" => Self::Goodbye,
            _ => return None,
        })
    }
}

impl<V: PageValue> Reply<V> {
    fn read(reply: &V) -> Option<Self> {
        Some(match reply.get_text("type", TYPE_LENGTH)?.as_str() {
            "primitive" => Self::Primitive { value: reply.get("value").unwrap_or_else(|| V::of(&())) },
            "json" => Self::Json { text: reply.get("text")? },
            "threw" => Self::Threw { error: reply.get("error")? },
            "unserializable" => Self::Unserializable,
            "too_large" => Self::TooLarge,
            "submitted" => Self::Submitted,
            "page_left" => Self::PageLeft,
            "missing" => Self::Missing,
            "timed_out" => Self::TimedOut,
            _ => return None,
        })
    }
}

impl Note {
    fn read(note: &impl PageValue) -> Option<Self> {
        let text = |key| note.get_text(key, limits::EXCERPT);
        Some(match text("type")?.as_str() {
            "rejected" => Self::Rejected {
                name: text("name")?,
                member: text("member")?,
                error: text("error")?,
                message: text("message")?,
            },
            "legacy" => Self::Legacy { api: text("api")? },
            "form" => Self::Form { name: text("name")?, attribute: text("attribute")? },
            "frame" => Self::Frame { frame: text("frame")? },
            _ => return None,
        })
    }
}

/// One port message from the host.
#[derive(Serialize)]
#[cfg_attr(feature = "types", derive(ts_rs::TS), ts(concrete(V = String)))]
#[serde(rename_all = "camelCase")]
pub struct Batch<V> {
    /// As `Date.now()` has it, so that the guest can tell how long this waited for it.
    pub sent_at: f64,
    /// To be obeyed in order.
    pub commands: Vec<Command<V>>,
}

/// What the host says on a port.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[cfg_attr(feature = "types", derive(ts_rs::TS), ts(concrete(V = String)))]
#[serde(tag = "type", rename_all = "snake_case")]
#[allow(missing_docs)]
pub enum Command<V> {
    /// Run a tool with this JSON text as input.
    Run {
        call: CallId,
        registration: RegistrationId,
        /// For sites that know no registrations.
        #[serde(skip)]
        name: Rc<str>,
        input: V,
    },
    /// Run a service of the page with this JSON text as input.
    Serve { call: CallId, service: Service, input: V },
    /// Abort a call's signal.
    Abort { call: CallId },
    /// Answer with a pong.
    Ping { serial: u32 },
    /// The answer to `behind`: every abort so far came before this.
    Proceed,
    /// This link is over.
    Release,
}

/// What a page does for the built-ins.
#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
#[cfg_attr(feature = "types", derive(ts_rs::TS))]
#[serde(rename_all = "camelCase")]
pub enum Service {
    /// Gives the document's address.
    Locate,
    /// Makes an HTTP request.
    Request,
    /// Gives the page's text and links.
    ReadPage,
    /// Gives the tools that the site's other pages have for this user.
    Elsewhere,
    /// Says whether the page lets itself be left, and if so sees to it that no dialog asks.
    MayLeave,
}
