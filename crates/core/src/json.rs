//! `serde_json` values as page values, for use outside a browser.

use serde::Serialize;
use serde_json::Value;

use crate::{Kind, PageValue};

impl PageValue for Value {
    fn of(data: &(impl Serialize + ?Sized)) -> Self {
        serde_json::to_value(data).unwrap_or_default()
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

    fn cut(&self, length: usize) -> Self {
        self.excerpt(length).unwrap_or_default().into()
    }

    fn length(&self) -> usize {
        self.as_str().map_or(0, |text| text.chars().count())
    }

    fn mentions(&self, part: &str) -> bool {
        self.as_str().is_some_and(|text| text.to_lowercase().contains(&part.to_lowercase()))
    }

    fn is_longer_than(&self, bytes: usize) -> bool {
        self.as_str().is_some_and(|text| text.len() > bytes)
    }

    fn utf8_length(&self) -> usize {
        self.as_str().map_or(0, str::len)
    }

    fn items(&self) -> impl Iterator<Item = Self> {
        self.as_array().into_iter().flatten().cloned()
    }

    fn keys(&self) -> Vec<String> {
        self.as_object().into_iter().flat_map(|members| members.keys().cloned()).collect()
    }

    fn get(&self, key: &'static str) -> Option<Self> {
        self.as_object()?.get(key).cloned()
    }

    fn set(&mut self, key: &'static str, value: Self) {
        if let Some(members) = self.as_object_mut() {
            members.insert(key.into(), value);
        }
    }

    fn parse(&self) -> Option<Self> {
        serde_json::from_str(self.as_str()?).ok()
    }

    fn stringify(&self) -> Option<Self> {
        Some(self.to_string().into())
    }
}
