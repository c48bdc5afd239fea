//! JavaScript values as the core sees them.

use std::cell::RefCell;

use js_sys::{Array, BigInt, JSON, JsString, Object, Reflect, Uint8Array};
use serde::Serialize;
use serde_wasm_bindgen::Serializer;
use toolhoist_core::{Kind, PageValue, limits};
use wasm_bindgen::prelude::*;
use web_sys::Url;

#[wasm_bindgen]
extern "C" {
    // web-sys would copy the text into wasm memory and back.
    type TextEncoder;
    #[wasm_bindgen(constructor)]
    fn new() -> TextEncoder;
    #[wasm_bindgen(method)]
    fn encode(this: &TextEncoder, text: &JsString) -> Uint8Array;
}

#[derive(Clone, PartialEq, Serialize)]
#[serde(transparent)]
pub struct Js(#[serde(with = "serde_wasm_bindgen::preserve")] pub JsValue);

/// Making a JavaScript string costs more than the lookup that it is for, so each key is made once.
fn interned(key: &'static str) -> JsValue {
    thread_local!(static KEYS: RefCell<Vec<(&'static str, JsValue)>> = const { RefCell::new(Vec::new()) });
    KEYS.with_borrow_mut(|keys| {
        if let Some((_, known)) = keys.iter().find(|(known, _)| std::ptr::eq(*known, key)) {
            return known.clone();
        }
        let made = JsValue::from_str(key);
        keys.push((key, made.clone()));
        made
    })
}

impl Js {
    fn as_text(&self) -> Option<&JsString> {
        self.0.is_string().then(|| self.0.unchecked_ref())
    }

    /// An object with one member.
    pub fn with(key: &'static str, member: impl Into<JsValue>) -> Self {
        let mut object = Self(Object::new().into());
        object.set(key, Self(member.into()));
        object
    }

    /// A thrown value as plain data, read here because its getters are the page's code and may call back in.
    pub fn describe_throw(thrown: JsValue) -> Self {
        if thrown.is_string() {
            return Self::with("message", thrown);
        }
        Self(thrown).pick(&["name", "message", "code", "status"])
    }

    /// Calls a method that may be missing or may throw. The result is `None` if it is missing.
    pub fn invoke(&self, method: &'static str, arguments: &[&JsValue]) -> Option<Result<JsValue, JsValue>> {
        let function = self.get(method).filter(|function| function.0.is_function())?;
        // Not `function.call`: on a Comlink proxy that would name a remote method.
        Some(Reflect::apply(function.0.unchecked_ref::<js_sys::Function>(), &self.0, &arguments.iter().collect()))
    }
}

impl PageValue for Js {
    fn of(data: &(impl Serialize + ?Sized)) -> Self {
        // It fails only on a key that is no text or an integer past 2^53, and the proxy's data has neither.
        Self(data.serialize(&Serializer::new().serialize_maps_as_objects(true)).unwrap_or_default())
    }

    fn resolve_url(url: &str, base: &str) -> Option<String> {
        Some(Url::new_with_base(url, base).ok()?.href())
    }

    fn kind(&self) -> Kind {
        let value = &self.0;
        if let Some(number) = value.as_f64() {
            Kind::Number(number)
        } else if value.is_string() {
            Kind::Text
        } else if value.is_object() {
            if Array::is_array(value) { Kind::List } else { Kind::Object }
        } else if let Some(flag) = value.as_bool() {
            Kind::Bool(flag)
        } else if value.is_undefined() {
            Kind::Undefined
        } else if value.is_null() {
            Kind::Null
        } else if value.is_function() {
            Kind::Function
        } else if value.is_bigint() {
            let cut = BigInt::as_int_n(limits::BIGINT_BITS.into(), value.unchecked_ref());
            if JsValue::from(cut) == *value { Kind::BigInt } else { Kind::HugeBigInt }
        } else {
            Kind::Symbol
        }
    }

    fn excerpt(&self, length: usize) -> Option<String> {
        self.as_text()?.slice(0, length.min(i32::MAX as usize) as u32).as_string()
    }

    fn cut(&self, length: usize) -> Self {
        let Some(text) = self.as_text() else { return Self::of("") };
        let end = length.min(self.length()) as u32;
        let splits_pair = (0xDC00..0xE000).contains(&(text.char_code_at(end) as u32));
        Self(text.slice(0, end.saturating_sub(splits_pair.into())).into())
    }

    fn length(&self) -> usize {
        self.as_text().map_or(0, |text| text.length() as usize)
    }

    fn mentions(&self, part: &str) -> bool {
        self.as_text()
            .is_some_and(|text| text.to_lower_case().includes(&String::from(JsString::from(part).to_lower_case()), 0))
    }

    fn is_longer_than(&self, bytes: usize) -> bool {
        // One UTF-16 unit is one to three bytes, so the length alone nearly always tells.
        let units = self.length();
        units > bytes || (units * 3 > bytes && self.utf8_length() > bytes)
    }

    fn utf8_length(&self) -> usize {
        thread_local!(static ENCODER: TextEncoder = TextEncoder::new());
        self.as_text().map_or(0, |text| ENCODER.with(|encoder| encoder.encode(text).length() as usize))
    }

    fn items(&self) -> impl Iterator<Item = Self> {
        let list: &Array = self.0.unchecked_ref();
        let length = if Array::is_array(list) { list.length() } else { 0 };
        (0..length).map(|index| Self(list.get(index)))
    }

    fn keys(&self) -> Vec<String> {
        if !self.0.is_object() {
            return Vec::new();
        }
        Object::keys(self.0.unchecked_ref::<Object>()).iter().filter_map(|key| key.as_string()).collect()
    }

    fn get(&self, key: &'static str) -> Option<Self> {
        if !self.0.is_object() && !self.0.is_function() {
            return None;
        }
        Reflect::get(&self.0, &interned(key)).ok().filter(|member| !member.is_undefined()).map(Self)
    }

    fn set(&mut self, key: &'static str, value: Self) {
        // It fails only on a primitive, which has no members to lose.
        drop(Reflect::set(&self.0, &interned(key), &value.0));
    }

    fn parse(&self) -> Option<Self> {
        #[wasm_bindgen]
        extern "C" {
            #[wasm_bindgen(catch, js_namespace = JSON)]
            fn parse(text: &JsString) -> Result<JsValue, JsValue>;
        }
        parse(self.as_text()?).ok().map(Self)
    }

    fn stringify(&self) -> Option<Self> {
        JSON::stringify(&self.0).ok().filter(|text| text.is_string()).map(|text| Self(text.into()))
    }
}
