//! What goes into the proxy, and what comes out.

use std::rc::Rc;

use crate::wire::{Command, GuestMessage};
use crate::{CallId, DocumentId, Millis, SlotId, WaitId};

/// Something that happened in the page.
#[derive(Clone, Debug)]
#[allow(missing_docs)]
pub enum Input<V> {
    /// The iframe has begun to load another document.
    FrameNavigating,
    /// The iframe fired `load`, or had loaded when the proxy came.
    FrameLoaded(Option<Leaf<V>>),
    /// A window under the iframe posted a message.
    Window(WindowMessage<V>),
    /// A document's port delivered this data.
    Port { document: DocumentId, data: V },
    /// A document with no port said this.
    Guest { document: DocumentId, message: GuestMessage<V> },
    /// The whole tool list of a site that has no guest, as plain data. It belongs to one document, opened on first use.
    List(V),
    /// The `tools` of the `map` option, as plain data. They replace all that is remembered of other pages.
    Map(V),
    /// A caller asks for a tool.
    Call(CallRequest<V>),
    /// The caller aborted.
    Cancel(CallId),
    /// The answer to [`Effect::Authorize`].
    Consent { call: CallId, verdict: Verdict },
    /// The top page accepted an [`Effect::Publish`].
    Published(SlotId),
    /// The top page turned an [`Effect::Publish`] down.
    PublishFailed { slot: SlotId, rejection: Rejection },
    /// The top page has a `modelContext` that it did not have before.
    ContextAppeared(ContextKind),
    /// The top page's tools may have changed, by anyone's doing.
    TopPageChanged,
    /// The top page has begun to navigate away, or is being shown again.
    TopPageLeaving(bool),
    /// The answer to [`Effect::ReadTopPage`].
    TopPageRead(TopPageNames),
    /// Someone called `settled()`.
    Wait(WaitId),
    /// The time of an [`Effect::Wake`] has come.
    Wake,
    /// The proxy is to end.
    Detach,
}

/// What `authorize` said.
#[derive(Clone, Debug, PartialEq)]
pub enum Verdict {
    /// The call may run.
    Granted,
    /// It may not, perhaps with a reason for the agent.
    Denied(Option<String>),
}

/// What kind of `modelContext` the top page has.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub enum ContextKind {
    /// None, or one that follows the draft.
    #[default]
    Ordinary,
    /// It is frozen or cannot list its tools, like those whose agents switch off a page that changes too often.
    Minimal,
}

/// The names on the top page that are not this proxy's.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct TopPageNames {
    /// The page's own, where its context can list them.
    pub host: Option<Vec<String>>,
    /// Those that other proxies have registered.
    pub other_proxies: Vec<String>,
}

/// Why the top page did not register a tool.
#[derive(Clone, Debug, PartialEq)]
pub enum Rejection {
    /// It has a tool of that name.
    NameTaken,
    /// Another proxy of the page has registered that name.
    HeldByOtherProxy,
    /// Anything else, with what it said.
    Other(Option<String>),
}

/// An iframe with no frames inside it, which therefore is no middle frame.
#[derive(Clone, Debug)]
pub struct Leaf<V> {
    /// Its window.
    pub frame: V,
    /// Its `src`.
    pub url: String,
}

/// A `message` event whose source is the iframe's window or lies under it.
#[derive(Clone, Debug)]
pub struct WindowMessage<V> {
    /// The event's source.
    pub frame: V,
    /// 0 for the iframe's own window.
    pub depth: u32,
    /// The sender's origin, as the browser gave it.
    pub origin: String,
    /// The event's data.
    pub data: V,
    /// The first port that came with it.
    pub port: Option<V>,
}

/// A call as it arrives.
#[derive(Clone, Debug)]
pub struct CallRequest<V> {
    /// A number that no other call has had.
    pub id: CallId,
    /// The tool's name.
    pub name: Rc<str>,
    /// JSON text, or `None` if the input could not be written as JSON.
    pub input: Option<V>,
    /// Who asks.
    pub caller: Caller,
    /// Whether the caller's signal has fired already.
    pub aborted: bool,
}

/// Who made a call.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Caller {
    /// The top page's `modelContext`, which serialises the result itself.
    Agent,
    /// `proxy.call`, which gets the result as JSON would carry it.
    Api,
}

/// Something for the embedder to do, in the order given.
#[derive(Clone, Debug, PartialEq)]
#[allow(missing_docs)]
pub enum Effect<V> {
    /// Post this to the iframe's window and every window under it, whatever their origin.
    Probe(V),
    /// Post `message` to `frame`, if its origin is still `origin`.
    Post { frame: V, origin: String, message: V },
    /// Start feeding this port's messages back as [`Input::Port`].
    Open { document: DocumentId, port: V },
    /// Send a command to a document.
    Send { document: DocumentId, command: Command<V> },
    /// Close a document's port, after what was sent to it.
    Close(DocumentId),
    /// Register `descriptor` on the top page, with an `execute` that calls `name`, and report how it went.
    Publish { slot: SlotId, name: Rc<str>, descriptor: V },
    /// Take a registration off the top page.
    Withdraw(SlotId),
    /// Answer with [`Input::TopPageRead`].
    ReadTopPage,
    /// Pass `request` to the `authorize` option, and answer with [`Input::Consent`].
    Authorize { call: CallId, request: V },
    /// Resolve a call.
    Settle { call: CallId, value: V },
    /// Resolve a `settled()`.
    Settled(WaitId),
    /// Send a frame to another address.
    Navigate { frame: V, url: String },
    /// Begin or end a `waitForToolsUntil` on the top page.
    Hold(bool),
    /// Send [`Input::Wake`] at this time, instead of at any time asked for before.
    Wake(Millis),
    /// The tool list changed.
    Changed,
    /// The timeline has new records.
    Recorded,
    /// Tell the developer on the console.
    Warn(String),
    /// The last effect of a detach: free everything.
    Finish,
}
