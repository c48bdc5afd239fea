//! Which proxy has registered each name on this page, shared by every copy of this library.
//!
//! With it a proxy tells the host's tools from those of another proxy, and takes over when that one lets go, even in a
//! context that neither lists its tools nor refuses a duplicate.

use std::cell::Cell;
use std::rc::Rc;

use gloo_events::EventListener;
use js_sys::{Map, Reflect, Symbol};
use toolhoist_core::Input;
use wasm_bindgen::prelude::*;
use wasm_bindgen_futures::spawn_local;
use web_sys::{Event, Window};

use crate::inbox::Inbox;
use crate::value::Js;

const KEY: &str = "toolhoist.names";
const FREED: &str = "toolhoistnamesfreed";

#[wasm_bindgen]
extern "C" {
    #[wasm_bindgen(extends = Map, js_name = Map)]
    type MapCopy;
    #[wasm_bindgen(constructor, js_class = "Map")]
    fn new(entries: &Map) -> MapCopy;
}

pub struct Ledger {
    /// From each name to its proxy's token.
    names: Map,
    token: JsValue,
    window: Window,
    is_announcing: Rc<Cell<bool>>,
    _on_freed: EventListener,
}

impl Ledger {
    pub fn join(window: &Window, token: u32, inbox: &Inbox) -> Self {
        let key = Symbol::for_(KEY);
        let names = Reflect::get(window, &key).and_then(JsValue::dyn_into).unwrap_or_else(|_| Map::new());
        drop(Reflect::set(window, &key, &names));
        let on_freed = inbox.on(window, FREED, || Input::TopPageChanged);
        Self { names, token: token.into(), window: window.clone(), is_announcing: Rc::default(), _on_freed: on_freed }
    }

    pub fn has(&self, name: &Js) -> bool {
        self.names.has(&name.0)
    }

    pub fn snapshot(&self) -> Map {
        MapCopy::new(&self.names).into()
    }

    pub fn of_others(&self) -> Vec<String> {
        let mut names = Vec::new();
        self.names.for_each(&mut |token, name| names.extend((token != self.token).then(|| name.as_string()).flatten()));
        names
    }

    /// False if another proxy has the name.
    pub fn enter(&self, name: &Js) -> bool {
        let is_free = !self.has(name);
        if is_free {
            self.names.set(&name.0, &self.token);
        }
        is_free
    }

    pub fn strike(&self, name: &Js) {
        self.names.delete(&name.0);
        if !self.is_announcing.replace(true) {
            let (window, is_announcing) = (self.window.clone(), self.is_announcing.clone());
            // Once for a whole batch.
            spawn_local(async move {
                is_announcing.set(false);
                drop(Event::new(FREED).and_then(|freed| window.dispatch_event(&freed)));
            });
        }
    }
}
