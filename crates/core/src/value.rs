//! The proxy's view of values that live in the page.

use alloc::string::String;
use alloc::vec::Vec;

use crate::Plain;

/// What a [`PageValue`] is.
#[derive(Clone, Copy, Debug, PartialEq)]
#[allow(missing_docs)]
pub enum Kind {
    Undefined,
    Null,
    Bool(bool),
    Number(f64),
    BigInt,
    Text,
    List,
    Object,
    Function,
    Symbol,
}

/// A value of the page: JSON-like data, or an opaque frame or port.
///
/// In a browser this is a handle, so payloads never enter wasm memory, the engine's own JSON and URL parsers do the
/// parsing, and numbers and lone surrogates pass unchanged. Equality is `===`. No method may call back into the proxy.
pub trait PageValue: Clone + PartialEq {
    /// Makes a text.
    fn text(text: &str) -> Self;
    /// Makes a number.
    fn number(number: f64) -> Self;
    /// Makes a boolean.
    fn flag(flag: bool) -> Self;
    /// Makes a list.
    fn list(items: Vec<Self>) -> Self;
    /// Makes an object.
    fn object(members: &[(&'static str, Self)]) -> Self;
    /// Resolves and normalises a URL as browsers do.
    fn resolve_url(url: &str, base: &str) -> Option<String>;

    /// What this is.
    fn kind(&self) -> Kind;
    /// The first `length` characters or so of a text; `None` for anything else.
    fn excerpt(&self, length: usize) -> Option<String>;
    /// Whether this is a text that has `part` in it, ignoring case.
    fn mentions(&self, part: &str) -> bool;
    /// Whether this is a text of more than `bytes` in UTF-8.
    fn is_longer_than(&self, bytes: usize) -> bool;
    /// The items of a list; none for anything else.
    fn items(&self) -> impl Iterator<Item = Self>;
    /// The keys and values of an object or a list; none for anything else.
    fn entries(&self) -> Vec<(Self, Self)>;
    /// A member of an object.
    fn get(&self, key: &'static str) -> Option<Self>;
    /// Sets a member of an object.
    fn set(&mut self, key: &'static str, value: Self);
    /// Replaces what [`entries`](Self::entries) gave for `key`.
    fn replace(&mut self, key: &Self, value: Self);
    /// Reads a text as JSON.
    fn parse(&self) -> Option<Self>;
    /// Writes this as JSON text.
    fn stringify(&self) -> Option<Self>;

    /// Makes a value from data of the proxy's own.
    fn of(data: &(impl Plain + ?Sized)) -> Self {
        data.to_value()
    }

    /// Sets a member of an object, if there is a value for it.
    fn set_some(&mut self, key: &'static str, value: Option<Self>) {
        if let Some(value) = value {
            self.set(key, value);
        }
    }

    /// A new object with those of these members that this one has.
    fn pick(&self, keys: &[&'static str]) -> Self {
        let mut picked = Self::object(&[]);
        for key in keys {
            picked.set_some(key, self.get(key));
        }
        picked
    }

    /// A member that is a text, cut to about `length` characters.
    fn get_text(&self, key: &'static str, length: usize) -> Option<String> {
        self.get(key)?.excerpt(length)
    }

    /// This as a whole number that can be an id.
    fn as_u32(&self) -> Option<u32> {
        match self.kind() {
            Kind::Number(number) if f64::from(number as u32) == number => Some(number as u32),
            _ => None,
        }
    }
}
