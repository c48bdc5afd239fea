//! A stock Playground client in the place of a guest.
//!
//! The client is a Comlink proxy, on which every method seems to exist. So the newer ones are called regardless, and their
//! rejection by an older Playground is expected.

use std::cell::Cell;

use js_sys::{Array, Function, Promise, Reflect};
use toolhoist_core::wire::{Command, GuestMessage, Reply};
use toolhoist_core::{CallId, DocumentId, Input, Kind, PageValue, limits};
use wasm_bindgen::prelude::*;
use wasm_bindgen_futures::spawn_local;

use crate::inbox::Inbox;
use crate::task::outcome_of;
use crate::value::Js;

/// Whether a result is known to be plain data within the limit. Any other is written as JSON to find out.
pub type IsSmallJson = fn(&JsValue) -> bool;

pub struct Playground {
    client: Js,
    is_small_json: IsSmallJson,
    /// Resolves with a function that ends the subscription, in newer Playgrounds.
    subscription: Cell<JsValue>,
    token: u32,
    inbox: Inbox,
}

impl Playground {
    pub fn new(client: JsValue, is_small_json: IsSmallJson, token: u32, inbox: Inbox) -> Self {
        Self { client: Js(client), is_small_json, subscription: Cell::default(), token, inbox }
    }

    pub fn subscribe(&self) -> Result<Promise, JsValue> {
        // Older Playgrounds cannot unsubscribe and keep calling, so the page's collector owns this.
        let inbox = self.inbox.clone();
        let on_list = Closure::<dyn Fn(JsValue)>::new(move |list| inbox.send(Input::List(Js(list)))).into_js_value();
        let not_a_client = || js_sys::TypeError::new("Toolhoist: attachPlayground needs a Playground client.");
        let subscription = self.client.invoke("onWebMCPToolsChanged", &[&on_list]).ok_or_else(not_a_client)??;
        let subscribed = Promise::resolve(&subscription);
        self.subscription.set(subscription);
        Ok(subscribed)
    }

    pub fn send(&self, document: DocumentId, command: Command<Js>) {
        let inbox = self.inbox.clone();
        let say = move |message| inbox.send(Input::Guest { document, message });
        match command {
            Command::Run { call, name, input, .. } => {
                let input = input.parse().map(|input| input.0).unwrap_or_default();
                let result =
                    self.client.invoke("callWebMCPTool", &[&name.as_ref().into(), &input, &self.call_id(call)]);
                let result = outcome_of(result.unwrap_or(Err(JsValue::UNDEFINED)));
                let is_small_json = self.is_small_json;
                spawn_local(async move {
                    let reply = match result.await {
                        Ok(value) if is_small_json(&value) => Reply::Parsed { value: Js(value) },
                        result => to_reply(result, &name),
                    };
                    say(GuestMessage::Reply { call, reply });
                });
            }
            Command::Abort { call } => {
                if let Some(result) = self.client.invoke("cancelWebMCPTool", &[&self.call_id(call)]) {
                    spawn_local(async { drop(outcome_of(result).await) });
                }
            }
            // Playground follows its documents itself, and empties the list when one is gone.
            Command::Ping { serial } => say(GuestMessage::Pong { serial }),
            Command::Proceed | Command::Release | Command::Serve { .. } => {}
        }
    }

    /// Other users of the same Playground number their calls too.
    fn call_id(&self, call: CallId) -> JsValue {
        format!("toolhoist-{}-{}", self.token, call.0).into()
    }
}

impl Drop for Playground {
    fn drop(&mut self) {
        let subscription = outcome_of(Ok(self.subscription.take()));
        spawn_local(async {
            if let Some(unsubscribe) = subscription.await.ok().filter(JsValue::is_function) {
                let result =
                    Reflect::apply(unsubscribe.unchecked_ref::<Function>(), &JsValue::UNDEFINED, &Array::new());
                drop(outcome_of(result).await);
            }
        });
    }
}

fn to_reply(result: Result<JsValue, JsValue>, tool: &str) -> Reply<Js> {
    match result.map(Js) {
        Ok(value) if matches!(value.kind(), Kind::Object | Kind::List) => {
            value.stringify().map_or(Reply::Unserializable, |text| Reply::Json { text })
        }
        Ok(value) => Reply::Primitive { value },
        Err(thrown) => {
            let error = Js::describe_throw(thrown);
            own_failure(&error.get_text("message", limits::EXCERPT).unwrap_or_default(), tool)
                .unwrap_or(Reply::Threw { error })
        }
    }
}

/// Playground rejects alike when a tool throws and when it fails itself, so only its wording tells the two apart.
fn own_failure(message: &str, tool: &str) -> Option<Reply<Js>> {
    if message.starts_with(&format!("The WebMCP tool \"{tool}\" did not respond within ")) {
        Some(Reply::TimedOut)
    } else if message.starts_with("The WordPress page changed before the WebMCP tool responded") {
        Some(Reply::PageLeft)
    } else if message.starts_with("The tool returned a value that cannot be serialized")
        || message == "The WebMCP tool returned an unparsable result."
    {
        Some(Reply::Unserializable)
    } else if message == format!("Unknown WebMCP tool: {tool}") || message == "The WordPress frame is not loaded." {
        Some(Reply::Missing)
    } else {
        None
    }
}
