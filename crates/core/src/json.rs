//! `serde_json` values as page values, for use outside a browser.

use alloc::string::{String, ToString};
use alloc::vec::Vec;

use serde_json::Value;

use crate::{Kind, PageValue};

impl PageValue for Value {
    fn text(text: &str) -> Self {
        text.into()
    }

    fn number(number: f64) -> Self {
        if f64::from(number as u32) == number { (number as u32).into() } else { number.into() }
    }

    fn flag(flag: bool) -> Self {
        flag.into()
    }

    fn list(items: Vec<Self>) -> Self {
        Value::Array(items)
    }

    fn object(members: &[(&'static str, Self)]) -> Self {
        members.iter().cloned().collect()
    }

    fn resolve_url(url: &str, base: &str) -> Option<String> {
        crate::resolve_url(url, base)
    }

    fn kind(&self) -> Kind {
        match self {
            Value::Null => Kind::Null,
            Value::Bool(flag) => Kind::Bool(*flag),
            Value::Number(number) => Kind::Number(number.as_f64().unwrap_or(f64::NAN)),
            Value::String(_) => Kind::Text,
            Value::Array(_) => Kind::List,
            Value::Object(_) => Kind::Object,
        }
    }

    fn excerpt(&self, length: usize) -> Option<String> {
        Some(self.as_str()?.chars().take(length).collect())
    }

    fn mentions(&self, part: &str) -> bool {
        self.as_str().is_some_and(|text| text.to_lowercase().contains(&part.to_lowercase()))
    }

    fn is_longer_than(&self, bytes: usize) -> bool {
        self.as_str().is_some_and(|text| text.len() > bytes)
    }

    fn items(&self) -> impl Iterator<Item = Self> {
        self.as_array().into_iter().flatten().cloned()
    }

    fn entries(&self) -> Vec<(Self, Self)> {
        match self {
            Value::Object(members) => members.iter().map(|(key, value)| (key.as_str().into(), value.clone())).collect(),
            _ => self.items().enumerate().map(|(index, item)| (index.to_string().into(), item)).collect(),
        }
    }

    fn get(&self, key: &'static str) -> Option<Self> {
        self.as_object()?.get(key).cloned()
    }

    fn set(&mut self, key: &'static str, value: Self) {
        self.replace(&key.into(), value);
    }

    fn replace(&mut self, key: &Self, value: Self) {
        let key = key.as_str().unwrap_or_default();
        if let Some(members) = self.as_object_mut() {
            members.insert(key.into(), value);
        } else if let Some(item) = key.parse().ok().and_then(|index: usize| self.get_mut(index)) {
            *item = value;
        }
    }

    fn parse(&self) -> Option<Self> {
        serde_json::from_str(self.as_str()?).ok()
    }

    fn stringify(&self) -> Option<Self> {
        Some(self.to_string().into())
    }
}
