//! The proxy's view of values that live in the page.

use serde::Serialize;

/// What a [`PageValue`] is.
#[derive(Clone, Copy, Debug, PartialEq)]
#[allow(missing_docs)]
pub enum Kind {
    Undefined,
    Null,
    Bool(bool),
    Number(f64),
    BigInt,
    /// Past [`BIGINT_BITS`](crate::limits::BIGINT_BITS).
    HugeBigInt,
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
pub trait PageValue: Clone + PartialEq + Serialize + 'static {
    /// Makes a value from the proxy's own data. Page values within it are kept as they are.
    fn of(data: &(impl Serialize + ?Sized)) -> Self;
    /// Resolves and normalises a URL as browsers do.
    fn resolve_url(url: &str, base: &str) -> Option<String>;

    /// What this is.
    fn kind(&self) -> Kind;
    /// The first `length` characters or so of a text; `None` for anything else.
    fn excerpt(&self, length: usize) -> Option<String>;
    /// The same as a page value, which splits no character; an empty text for anything else.
    fn cut(&self, length: usize) -> Self;
    /// The length of a text, as [`cut`](Self::cut) counts it; 0 for anything else.
    fn length(&self) -> usize;
    /// Whether this is a text that has `part` in it, ignoring case.
    fn mentions(&self, part: &str) -> bool;
    /// Whether this is a text of more than `bytes` in UTF-8.
    fn is_longer_than(&self, bytes: usize) -> bool;
    /// The bytes of a text in UTF-8, which takes a pass over it; 0 for anything else.
    fn utf8_length(&self) -> usize;
    /// The items of a list; none for anything else.
    fn items(&self) -> impl Iterator<Item = Self>;
    /// The keys of an object; none for anything else.
    fn keys(&self) -> Vec<String>;
    /// A member of an object.
    fn get(&self, key: &'static str) -> Option<Self>;
    /// Sets a member of an object.
    fn set(&mut self, key: &'static str, value: Self);
    /// Reads a text as JSON.
    fn parse(&self) -> Option<Self>;
    /// Writes this as JSON text.
    fn stringify(&self) -> Option<Self>;

    /// Makes an object with no members.
    fn empty_object() -> Self {
        #[derive(Serialize)]
        struct Empty {}
        Self::of(&Empty {})
    }

    /// A new object with those of these members that this one has.
    fn pick(&self, keys: &[&'static str]) -> Self {
        let mut picked = Self::empty_object();
        for key in keys {
            if let Some(member) = self.get(key) {
                picked.set(key, member);
            }
        }
        picked
    }

    /// A member that is a text, cut to about `length` characters.
    fn get_text(&self, key: &'static str, length: usize) -> Option<String> {
        self.get(key)?.excerpt(length)
    }

    /// This as a whole number that can be an id or a count.
    fn as_u32(&self) -> Option<u32> {
        match self.kind() {
            Kind::Number(number) if f64::from(number as u32) == number => Some(number as u32),
            _ => None,
        }
    }

    /// A member that is such a number.
    fn get_u32(&self, key: &'static str) -> Option<u32> {
        self.get(key)?.as_u32()
    }

    /// A member that is a boolean.
    fn get_bool(&self, key: &'static str) -> Option<bool> {
        match self.get(key)?.kind() {
            Kind::Bool(flag) => Some(flag),
            _ => None,
        }
    }
}
