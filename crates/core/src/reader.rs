//! Reads a page value into a Rust type with serde, by the rules of the web's own option objects: an inherited member
//! counts, an `undefined` one does not, and nothing is coerced.
//!
//! A general deserializer would not notice an unknown member, and would word its errors by walking the value.

use std::fmt;

use serde::de::value::{MapDeserializer, SeqDeserializer};
use serde::de::{self, DeserializeOwned, IntoDeserializer, Visitor};

use crate::{Kind, PageValue};

/// Where a value does not fit. Paths are as in `budget.tools`, and empty for the value itself.
#[derive(Debug, PartialEq)]
pub(crate) enum Misfit {
    Wrong(String),
    Unknown(String),
}

pub(crate) fn read<T: DeserializeOwned>(value: &impl PageValue) -> Result<T, Misfit> {
    T::deserialize(Reader { key: None, value: value.clone() })
}

impl Misfit {
    fn within(mut self, key: Option<&str>) -> Self {
        if let (Self::Wrong(path) | Self::Unknown(path), Some(key)) = (&mut self, key) {
            *path = if path.is_empty() { key.into() } else { format!("{key}.{path}") };
        }
        self
    }
}

impl fmt::Display for Misfit {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        let (Self::Wrong(path) | Self::Unknown(path)) = self;
        formatter.write_str(path)
    }
}

impl std::error::Error for Misfit {}

/// Serde's own words are about Rust types. Whoever reads a value knows better what each path should hold.
impl de::Error for Misfit {
    fn custom<Message>(_: Message) -> Self {
        Self::Wrong(String::new())
    }

    fn missing_field(field: &'static str) -> Self {
        Self::Wrong(field.into())
    }
}

struct Reader<V> {
    key: Option<&'static str>,
    value: V,
}

impl<'de, V: PageValue> de::Deserializer<'de> for Reader<V> {
    type Error = Misfit;

    fn deserialize_any<T: Visitor<'de>>(self, visitor: T) -> Result<T::Value, Misfit> {
        let Self { key, value } = self;
        let result = match value.kind() {
            Kind::Bool(flag) => visitor.visit_bool(flag),
            Kind::Number(number) => visitor.visit_f64(number),
            Kind::Text => visitor.visit_string(value.excerpt(usize::MAX).unwrap_or_default()),
            Kind::List => visitor.visit_seq(SeqDeserializer::new(value.items().map(|value| Self { key: None, value }))),
            _ => Err(Misfit::Wrong(String::new())),
        };
        result.map_err(|misfit| misfit.within(key))
    }

    fn deserialize_struct<T: Visitor<'de>>(
        self,
        _name: &'static str,
        fields: &'static [&'static str],
        visitor: T,
    ) -> Result<T::Value, Misfit> {
        let Self { key, value } = self;
        let members =
            fields.iter().filter_map(|&field| Some((field, Self { key: Some(field), value: value.get(field)? })));
        let result = check_members(&value, fields).and_then(|()| visitor.visit_map(MapDeserializer::new(members)));
        result.map_err(|misfit| misfit.within(key))
    }

    fn deserialize_option<T: Visitor<'de>>(self, visitor: T) -> Result<T::Value, Misfit> {
        visitor.visit_some(self)
    }

    fn deserialize_ignored_any<T: Visitor<'de>>(self, visitor: T) -> Result<T::Value, Misfit> {
        visitor.visit_unit()
    }

    serde::forward_to_deserialize_any! {
        <T: Visitor<'de>>
        bool i8 i16 i32 i64 u8 u16 u32 u64 f32 f64 char str string bytes byte_buf
        unit unit_struct newtype_struct seq tuple tuple_struct map enum identifier
    }
}

impl<V: PageValue> IntoDeserializer<'_, Misfit> for Reader<V> {
    type Deserializer = Self;

    fn into_deserializer(self) -> Self {
        self
    }
}

fn check_members(object: &impl PageValue, known: &[&str]) -> Result<(), Misfit> {
    if object.kind() != Kind::Object {
        return Err(Misfit::Wrong(String::new()));
    }
    object.keys().into_iter().find(|key| !known.contains(&key.as_str())).map_or(Ok(()), |key| Err(Misfit::Unknown(key)))
}
