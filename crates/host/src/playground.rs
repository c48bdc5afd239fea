//! A stock Playground client in the place of a guest.
//!
//! The client is a Comlink proxy, on which every method seems to exist. So the newer ones are called regardless, and their
//! rejection by an older Playground is expected.

use alloc::boxed::Box;
use alloc::format;
use alloc::rc::Rc;
use core::cell::RefCell;

use js_sys::{Array, Promise, Reflect};
use toolhoist_core::wire::{Command, GuestMessage, Reply};
use toolhoist_core::{CallId, DocumentId, Input, Kind, PageValue};
use wasm_bindgen::prelude::*;

use crate::driver::Driver;
use crate::listener::callback;
use crate::value::Js;

pub struct Playground {
    client: Js,
    subscription: RefCell<JsValue>,
}

impl Playground {
    pub fn subscribe(driver: &Rc<Driver>, client: JsValue) -> Result<Promise, JsValue> {
        let playground = Rc::new(Self { client: Js(client), subscription: RefCell::default() });
        if let Some(attachment) = driver.attachment() {
            attachment.playground.replace(Some(playground.clone()));
        }
        // Older Playgrounds cannot unsubscribe and keep calling, so the page's collector owns this and it holds nothing alive.
        let weak = Rc::downgrade(driver);
        let on_list = callback(move |list| {
            if let Some(driver) = weak.upgrade() {
                driver.handle(Input::List(Js(list)));
            }
        });
        driver.handle(Input::FrameNavigating);
        let not_a_client = || js_sys::TypeError::new("Toolhoist: attachPlayground needs a Playground client.");
        let subscription = playground
            .client
            .invoke("onWebMCPToolsChanged", &[&on_list.into_js_value()])
            .ok_or_else(not_a_client)??;
        let subscribed = Promise::resolve(&subscription);
        playground.subscription.replace(subscription);
        Ok(subscribed)
    }

    pub fn unsubscribe(&self, driver: &Rc<Driver>) {
        // Held until the subscription is known, even if the proxy is dropped meanwhile.
        let held = driver.clone();
        driver.after(
            Ok(self.subscription.take()),
            Box::new(move |_, subscription| {
                if let Some(unsubscribe) = subscription.ok().filter(JsValue::is_function) {
                    ignore(
                        &held,
                        Reflect::apply(
                            unsubscribe.unchecked_ref::<js_sys::Function>(),
                            &JsValue::UNDEFINED,
                            &Array::new(),
                        ),
                    );
                }
            }),
        );
    }

    pub fn send(&self, driver: &Rc<Driver>, document: DocumentId, command: Command<Js>) {
        match command {
            Command::Run { call, name, input, .. } => {
                let input = input.parse().map(|input| input.0).unwrap_or_default();
                let result =
                    self.client.invoke("callWebMCPTool", &[&name.as_ref().into(), &input, &call_id(driver, call)]);
                driver.after(
                    result.unwrap_or(Err(JsValue::UNDEFINED)),
                    Box::new(move |driver, result| {
                        driver.handle(Input::Guest {
                            document,
                            message: GuestMessage::Reply { call, reply: to_reply(result) },
                        });
                    }),
                );
            }
            Command::Abort(call) => {
                if let Some(result) = self.client.invoke("cancelWebMCPTool", &[&call_id(driver, call)]) {
                    ignore(driver, result);
                }
            }
            // Playground follows its documents itself, and empties the list when one is gone.
            Command::Ping(serial) => driver.handle(Input::Guest { document, message: GuestMessage::Pong(serial) }),
            Command::Release { .. } | Command::Locate(_) | Command::Request { .. } => {}
        }
    }
}

/// Other users of the same Playground number their calls too.
fn call_id(driver: &Driver, call: CallId) -> JsValue {
    format!("toolhoist-{}-{}", driver.token, call.0).into()
}

fn ignore(driver: &Rc<Driver>, result: Result<JsValue, JsValue>) {
    driver.after(result, Box::new(|_, _| {}));
}

fn to_reply(result: Result<JsValue, JsValue>) -> Reply<Js> {
    match result.map(Js) {
        Ok(value) if matches!(value.kind(), Kind::Object | Kind::List) => {
            value.stringify().map_or(Reply::Unserializable, Reply::Json)
        }
        Ok(value) => Reply::Primitive(value),
        Err(error) => Reply::Threw(Js(error).describe_throw()),
    }
}
