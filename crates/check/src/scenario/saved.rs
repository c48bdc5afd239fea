//! Values that one call saves for later steps, where they are written `${name}`.

use std::collections::BTreeMap;
use std::sync::LazyLock;

use regex::{Captures, Regex};
use serde_json::Value;

use super::{Action, Filling, Wanted};
use crate::text::pattern;

pub static REFERENCE: LazyLock<Regex> = LazyLock::new(|| pattern(r"\$\{([A-Za-z0-9_]+)\}"));

/// A name that was never saved stays as it is written.
#[derive(Default)]
pub struct Saved(pub BTreeMap<String, Value>);

impl Saved {
    pub fn put_into(&self, action: &Action) -> Action {
        let mut action = action.clone();
        match &mut action {
            Action::Goto(text) | Action::Click(text) | Action::Fill(text, Filling::Checked(_)) => {
                self.put_in_text(text)
            }
            Action::Fill(selector, Filling::Text(text)) => {
                [selector, text].into_iter().for_each(|text| self.put_in_text(text))
            }
            Action::Expect(expectation) => {
                expectation.text.iter_mut().chain(&mut expectation.no_text).for_each(|text| self.put_in_text(text))
            }
            Action::Call(call) => {
                self.put_in_value(&mut call.input);
                if let Wanted::Result(result) = &mut call.wanted {
                    self.put_in_value(result);
                }
            }
            Action::Login(_) | Action::Back | Action::Reload | Action::Plugin { .. } => {}
        }
        action
    }

    fn put_in_text(&self, text: &mut String) {
        let spelled = |found: &Captures| match self.0.get(&found[1]) {
            Some(Value::String(text)) => text.clone(),
            Some(other) => other.to_string(),
            None => found[0].to_owned(),
        };
        *text = REFERENCE.replace_all(text, spelled).into_owned();
    }

    /// A text that is one reference and nothing else takes the value's own type.
    fn put_in_value(&self, value: &mut Value) {
        match value {
            Value::String(text) => match text.strip_prefix("${").and_then(|rest| self.0.get(rest.strip_suffix('}')?)) {
                Some(saved) => *value = saved.clone(),
                None => self.put_in_text(text),
            },
            Value::Array(items) => items.iter_mut().for_each(|item| self.put_in_value(item)),
            Value::Object(members) => members.values_mut().for_each(|member| self.put_in_value(member)),
            _ => {}
        }
    }
}
