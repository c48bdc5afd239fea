//! Reads a scenario, and gathers every mistake in it rather than the first.

use std::collections::HashSet;

use jsonc_parser::ast::{Object, Value as Node};
use jsonc_parser::common::Ranged;
use jsonc_parser::{CollectOptions, ParseOptions, parse_to_ast};

use super::steps::EXPECTATIONS;
use super::{Mistake, Step};
use crate::text::{nearest, shorten};

const SHAPE: &str = r#"A scenario looks like { "steps": [{ "goto": "/" }] }."#;
pub const MAX_BYTES: usize = 1 << 20;

pub fn parse(text: &str) -> Result<Vec<Step>, Vec<Mistake>> {
    let line_starts = std::iter::once(0).chain(text.match_indices('\n').map(|(index, _)| index + 1)).collect();
    let mut reader = Reader { text, line_starts, mistakes: Vec::new(), saved: Vec::new() };
    match reader.scenario() {
        Some(steps) if reader.mistakes.is_empty() => Ok(steps),
        _ => {
            reader.mistakes.sort_by_key(|mistake| (mistake.line, mistake.column));
            Err(reader.mistakes)
        }
    }
}

pub(super) struct Reader<'a> {
    pub text: &'a str,
    line_starts: Vec<usize>,
    pub mistakes: Vec<Mistake>,
    /// The names that the steps so far save.
    pub saved: Vec<String>,
}

impl Reader<'_> {
    pub(super) fn line(&self, offset: usize) -> usize {
        self.line_starts.partition_point(|start| *start <= offset)
    }

    pub(super) fn refuse<T>(&mut self, offset: usize, message: impl Into<String>) -> Option<T> {
        let line = self.line(offset);
        let column = self.text.get(self.line_starts[line - 1]..offset).map_or(0, |before| before.chars().count()) + 1;
        self.mistakes.push(Mistake { line, column, message: message.into() });
        None
    }

    fn scenario(&mut self) -> Option<Vec<Step>> {
        if self.text.len() > MAX_BYTES {
            return self.refuse(0, "The file is over 1 MiB. Split it into several scenarios.");
        }
        // Comments and trailing commas have one meaning. A missing comma or a `NaN` is more likely a slip.
        let syntax =
            ParseOptions { allow_missing_commas: false, allow_non_finite_numbers: false, ..Default::default() };
        let root = match parse_to_ast(self.text, &CollectOptions::default(), &syntax).map(|parsed| parsed.value) {
            Ok(Some(Node::Object(root))) => root,
            Ok(Some(other)) => return self.refuse(other.start(), format!("This is not an object. {SHAPE}")),
            Ok(None) => return self.refuse(0, format!("The file is empty. {SHAPE}")),
            Err(error) => return self.refuse(error.range().start, format!("This is not JSON: {}.", error.kind())),
        };
        let keys_known = self.known_keys(&root, &["steps", "$schema"]);
        if let Some(schema) = root.get("$schema") {
            self.text_of("$schema", &schema.value);
        }
        match root.get("steps").map(|steps| &steps.value) {
            Some(Node::Array(steps)) if !steps.elements.is_empty() => {
                // In a file that saves nothing, `${name}` is plain text.
                let saves = steps.elements.iter().filter_map(Node::as_object).any(|step| step.get("save").is_some());
                let read = |step| {
                    if saves {
                        self.references(step);
                    }
                    self.step(step)
                };
                Some(steps.elements.iter().filter_map(read).collect())
            }
            Some(other) => self.refuse(other.start(), r#""steps" takes a list of one step or more."#),
            None if keys_known => self.refuse(root.start(), format!(r#""steps" is missing. {SHAPE}"#)),
            None => None,
        }
    }

    /// Refuses unknown and repeated keys. A repeated key would silently replace the first.
    pub(super) fn known_keys(&mut self, object: &Object, valid: &[&str]) -> bool {
        let before = self.mistakes.len();
        let mut seen = HashSet::new();
        for property in &object.properties {
            let key = property.name.as_str();
            let message = if !valid.contains(&key) {
                let advice = match nearest(key, valid.iter().copied()) {
                    Some(near) => format!(r#"Did you mean "{near}"?"#),
                    None if EXPECTATIONS.contains(&key) => {
                        format!(r#"It belongs in {{ "expect": {{ "{key}": [...] }} }}."#)
                    }
                    None => format!("The keys here are: {}.", valid.join(", ")),
                };
                format!(r#"Unknown key "{}". {advice}"#, shorten(key, 60))
            } else if !seen.insert(key) {
                format!(r#""{key}" is given twice."#)
            } else {
                continue;
            };
            self.refuse::<()>(property.start(), message);
        }
        self.mistakes.len() == before
    }

    pub(super) fn text_of(&mut self, key: &str, node: &Node) -> Option<String> {
        match node.as_string_lit() {
            Some(text) if !text.value.trim().is_empty() => Some(text.value.to_string()),
            _ => self.refuse(node.start(), format!(r#""{key}" takes text that is not empty."#)),
        }
    }
}
