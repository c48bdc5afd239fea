//! The top page's `modelContext`, of which only `registerTool` is assumed. It is never patched.

use gloo_events::EventListener;
use js_sys::Object;
use toolhoist_core::{ContextKind, Input, PageValue};
use wasm_bindgen::prelude::*;
use web_sys::{EventTarget, Window};

use crate::inbox::Inbox;
use crate::task::outcome_of;
use crate::value::Js;

#[derive(Clone)]
pub struct Context(pub Js);

impl Context {
    pub fn find(window: &Window) -> Option<Self> {
        let in_member = |member| Js(window.into()).get(member)?.get("modelContext").map(Self);
        ["document", "navigator"].into_iter().filter_map(in_member).find(|context| context.can("registerTool"))
    }

    pub fn kind(&self) -> ContextKind {
        let is_frozen = Object::is_frozen(self.0.0.unchecked_ref::<Object>());
        if is_frozen || !self.can("getTools") { ContextKind::Minimal } else { ContextKind::Ordinary }
    }

    /// Firefox's context, known by its `unregisterTool`, replaces a tool of the same name without a word.
    pub fn replaces_in_silence(&self) -> bool {
        self.can("unregisterTool")
    }

    /// Reports when this page's tools must not be listed.
    pub fn watch_leaving(&self, window: &Window, inbox: &Inbox) -> Vec<EventListener> {
        if !self.0.0.has_type::<EventTarget>() {
            return Vec::new();
        }
        vec![
            inbox.on(window, "beforeunload", || Input::TopPageLeaving(true)),
            inbox.on(window, "pageshow", || Input::TopPageLeaving(false)),
        ]
    }

    /// Reports the next change of this page's tools. A new reading follows it, so later ones would tell nothing more.
    pub fn watch_next_change(&self, inbox: &Inbox) -> Option<EventListener> {
        let inbox = inbox.clone();
        Some(EventListener::once(self.0.0.dyn_ref()?, "toolchange", move |_| inbox.send_soon(Input::TopPageChanged)))
    }

    /// The names of this page's tools, not those of its frames. `None` where the context cannot list them.
    pub fn list_names(&self) -> Option<impl Future<Output = Option<Vec<Js>>> + use<>> {
        let tools = outcome_of(self.0.invoke("getTools", &[])?);
        Some(async {
            let (tools, this_page) = (Js(tools.await.ok()?), Js(js_sys::global().into()));
            let is_this_pages =
                |tool: &Js| tool.get("window").or_else(|| tool.get("source")).is_none_or(|page| page == this_page);
            Some(tools.items().filter(is_this_pages).filter_map(|tool| tool.get("name")).collect())
        })
    }

    fn can(&self, method: &'static str) -> bool {
        self.0.get(method).is_some_and(|method| method.0.is_function())
    }
}
