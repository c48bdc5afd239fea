//! The iframe and the windows under it. These may be of another origin, so only what any origin may use is touched.

use gloo_events::EventListener;
use js_sys::{Array, Reflect};
use toolhoist_core::{Input, Leaf, PageValue, WindowMessage};
use wasm_bindgen::prelude::*;
use web_sys::{HtmlIFrameElement, MessageEvent, MutationObserver, MutationObserverInit, Url, Window};

use crate::inbox::Inbox;
use crate::value::Js;

/// A page of the host's own origin can redefine its `parent`, so the walk up needs an end.
const DEEPEST_FRAME: u32 = 256;

pub struct Frame {
    iframe: HtmlIFrameElement,
    src_observer: MutationObserver,
    _on_src_change: Closure<dyn FnMut()>,
    _listeners: [EventListener; 2],
}

impl Frame {
    pub fn watch(window: &Window, iframe: HtmlIFrameElement, inbox: &Inbox) -> Result<Self, JsValue> {
        let on_src_change = Closure::<dyn FnMut()>::new({
            let inbox = inbox.clone();
            move || inbox.send(Input::FrameNavigating)
        });
        let src_observer = MutationObserver::new(on_src_change.as_ref().unchecked_ref())?;
        let watched = MutationObserverInit::new();
        watched.set_attribute_filter(&Array::of2(&"src".into(), &"srcdoc".into()));
        src_observer.observe_with_options(&iframe, &watched)?;

        let on_load = inbox.on(&iframe, "load", {
            let iframe = iframe.clone();
            move || Input::FrameLoaded(as_leaf(&iframe))
        });
        let on_message = EventListener::new(window, "message", {
            let (inbox, iframe) = (inbox.clone(), iframe.clone());
            move |event| {
                if let Some(message) = read_message(event.unchecked_ref(), &iframe) {
                    inbox.send(Input::Window(message));
                }
            }
        });
        Ok(Self { iframe, src_observer, _on_src_change: on_src_change, _listeners: [on_load, on_message] })
    }

    /// What the iframe is doing as the proxy comes.
    pub fn state(&self) -> Input<Js> {
        if awaits_first_page(&self.iframe) { Input::FrameNavigating } else { Input::FrameLoaded(as_leaf(&self.iframe)) }
    }

    pub fn post_to_all(&self, message: &Js) {
        if let Some(window) = window_of(&self.iframe) {
            post_down_from(&window, message);
        }
    }

    pub fn take_src_change(&self) -> bool {
        self.src_observer.take_records().length() > 0
    }
}

impl Drop for Frame {
    fn drop(&mut self) {
        self.src_observer.disconnect();
    }
}

pub fn default_origin(iframe: &HtmlIFrameElement) -> String {
    match source_url(iframe) {
        Some(url) => url.origin(),
        None => web_sys::window().map(|window| window.origin()).unwrap_or_default(),
    }
}

/// The address that the iframe loads, unless its content inherits this page's origin.
fn source_url(iframe: &HtmlIFrameElement) -> Option<Url> {
    Url::new(&iframe.src()).ok().filter(|url| url.protocol() != "about:" && !iframe.has_attribute("srcdoc"))
}

/// Read anew each time, since moving an iframe gives it a new window.
fn window_of(iframe: &HtmlIFrameElement) -> Option<Js> {
    iframe.content_window().map(|window| Js(window.into()))
}

/// Until its first page arrives, an iframe holds a blank document that is this page's own.
fn awaits_first_page(iframe: &HtmlIFrameElement) -> bool {
    let is_blank =
        iframe.content_document().is_some_and(|document| document.url().is_ok_and(|url| url == "about:blank"));
    is_blank && source_url(iframe).is_some()
}

fn as_leaf(iframe: &HtmlIFrameElement) -> Option<Leaf<Js>> {
    let frame = window_of(iframe).filter(|window| children(window).next().is_none())?;
    Some(Leaf { frame, url: source_url(iframe)?.href() })
}

fn children(window: &Js) -> impl Iterator<Item = Js> {
    // By index, since a page's `var length` replaces the count. Past the end, another origin's window throws.
    (0..).map_while(|index| Reflect::get_u32(&window.0, index).ok().filter(JsValue::is_object).map(Js))
}

fn read_message(event: &MessageEvent, iframe: &HtmlIFrameElement) -> Option<WindowMessage<Js>> {
    let (top, frame) = (window_of(iframe)?, Js(event.source()?.into()));
    let depth = depth_by_parents(&frame, &top).or_else(|| depth_by_children(&frame, &top))?;
    let port = Js(event.ports().into()).items().next();
    Some(WindowMessage { frame, depth, origin: event.origin(), data: Js(event.data()), port })
}

/// This way finds a frame in a shadow root, which its parent does not list.
fn depth_by_parents(frame: &Js, top: &Js) -> Option<u32> {
    let ancestry =
        std::iter::successors(Some(frame.clone()), |window| window.get("parent").filter(|parent| parent != window));
    (0..DEEPEST_FRAME).zip(ancestry).find(|(_, window)| window == top).map(|(depth, _)| depth)
}

/// This way gets past a page of the host's origin that has a `var parent`.
fn depth_by_children(frame: &Js, top: &Js) -> Option<u32> {
    children(top)
        .find_map(|child| if child == *frame { Some(0) } else { depth_by_children(frame, &child) })
        .map(|depth| depth + 1)
}

pub fn post(window: &Js, message: &Js, origin: &str) {
    // A frame that has gone cannot be told, and needs no telling.
    window.invoke("postMessage", &[&message.0, &origin.into()]);
}

fn post_down_from(window: &Js, message: &Js) {
    post(window, message, "*");
    for child in children(window) {
        post_down_from(&child, message);
    }
}
