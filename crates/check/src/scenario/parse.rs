//! Reads a scenario, and gathers every mistake in it rather than the first.

use std::collections::HashSet;

use jsonc_parser::ast::{Object, Value as Node};
use jsonc_parser::common::Ranged;
use jsonc_parser::{CollectOptions, ParseOptions, parse_to_ast};
use serde_json::json;

use super::{Action, Call, Expectation, FAILURE_CODES, Mistake, Step, Wanted};
use crate::text::{nearest, shorten};

const ACTIONS: [&str; 7] = ["goto", "login", "click", "back", "reload", "expect", "call"];
const CALL_KEYS: [&str; 3] = ["input", "result", "error"];
const LISTS: [&str; 3] = ["present", "absent", "dropped"];
const SHAPE: &str = r#"A scenario looks like { "steps": [{ "goto": "/" }] }."#;
const MAX_BYTES: usize = 1 << 20;

pub fn parse(text: &str) -> Result<Vec<Step>, Vec<Mistake>> {
    let line_starts = std::iter::once(0).chain(text.match_indices('\n').map(|(index, _)| index + 1)).collect();
    let mut reader = Reader { text, line_starts, mistakes: Vec::new() };
    match reader.scenario() {
        Some(steps) if reader.mistakes.is_empty() => Ok(steps),
        _ => {
            reader.mistakes.sort_by_key(|mistake| (mistake.line, mistake.column));
            Err(reader.mistakes)
        }
    }
}

struct Reader<'a> {
    text: &'a str,
    line_starts: Vec<usize>,
    mistakes: Vec<Mistake>,
}

impl Reader<'_> {
    fn line(&self, offset: usize) -> usize {
        self.line_starts.partition_point(|start| *start <= offset)
    }

    fn refuse<T>(&mut self, offset: usize, message: impl Into<String>) -> Option<T> {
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
                Some(steps.elements.iter().filter_map(|step| self.step(step)).collect())
            }
            Some(other) => self.refuse(other.start(), r#""steps" takes a list of one step or more."#),
            None if keys_known => self.refuse(root.start(), format!(r#""steps" is missing. {SHAPE}"#)),
            None => None,
        }
    }

    /// Refuses unknown and repeated keys. A repeated key would silently replace the first.
    fn known_keys(&mut self, object: &Object, valid: &[&str]) -> bool {
        let before = self.mistakes.len();
        let mut seen = HashSet::new();
        for property in &object.properties {
            let key = property.name.as_str();
            let message = if !valid.contains(&key) {
                let advice = match nearest(key, valid.iter().copied()) {
                    Some(near) => format!(r#"Did you mean "{near}"?"#),
                    None if LISTS.contains(&key) => format!(r#"It belongs in {{ "expect": {{ "{key}": [...] }} }}."#),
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

    fn step(&mut self, node: &Node) -> Option<Step> {
        let Some(step) = node.as_object() else {
            return self.refuse(node.start(), r#"A step is an object, such as { "goto": "/" }."#);
        };
        if !self.known_keys(step, &[&ACTIONS[..], &CALL_KEYS].concat()) {
            return None;
        }
        let Some(property) = step.properties.iter().find(|property| ACTIONS.contains(&property.name.as_str())) else {
            return self.refuse(step.start(), format!("A step needs one of: {}.", ACTIONS.join(", ")));
        };
        let (name, value) = (property.name.as_str(), &property.value);
        for other in &step.properties {
            let message = match other.name.as_str() {
                key if key == name => continue,
                key if ACTIONS.contains(&key) => format!(r#"A step does one thing: give "{key}" a step of its own."#),
                key if name != "call" => format!(r#""{key}" belongs to a "call" step."#),
                _ => continue,
            };
            self.refuse::<()>(other.start(), message);
        }
        let action = match (name, value.as_boolean_lit().map(|flag| flag.value)) {
            ("goto", _) => Action::Goto(self.path(value)?),
            ("click", _) => Action::Click(self.text_of(name, value)?),
            ("expect", _) => Action::Expect(self.expectation(value)?),
            ("call", _) => Action::Call(self.call(step, value)?),
            ("login", Some(logged_in)) => Action::Login(logged_in),
            ("login", None) => return self.refuse(value.start(), r#""login" takes true or false, without quotes."#),
            ("back", Some(true)) => Action::Back,
            ("reload", Some(true)) => Action::Reload,
            _ => return self.refuse(value.start(), format!(r#""{name}" takes true, without quotes."#)),
        };
        Some(Step { line: self.line(property.start()), action })
    }

    fn text_of(&mut self, key: &str, node: &Node) -> Option<String> {
        match node.as_string_lit() {
            Some(text) if !text.value.trim().is_empty() => Some(text.value.to_string()),
            _ => self.refuse(node.start(), format!(r#""{key}" takes text that is not empty."#)),
        }
    }

    fn path(&mut self, node: &Node) -> Option<String> {
        let path = self.text_of("goto", node)?;
        if path.starts_with('/') && !path.starts_with("//") {
            return Some(path);
        }
        self.refuse(node.start(), r#""goto" takes a path within the site that starts with "/", such as "/wp-admin/"."#)
    }

    /// A name that no tool can have would make `absent` pass for nothing.
    fn name(&mut self, key: &str, node: &Node, also_allowed: &str) -> Option<String> {
        let name = self.text_of(key, node)?;
        let allowed = |c: char| c.is_ascii_alphanumeric() || "_.-".contains(c) || also_allowed.contains(c);
        let advice = match name.chars().find(|c| !allowed(*c)) {
            None => return Some(name),
            Some('/') => r#"The Ability "ns/name" is the tool "ns__name"."#.into(),
            Some('*') => "A call needs the exact name.".into(),
            Some(other) => format!(r#"A name has letters, digits, "_", "." and "-", and no {other:?}."#),
        };
        self.refuse(node.start(), format!(r#"No tool can be named "{}". {advice}"#, shorten(&name, 60)))
    }

    fn expectation(&mut self, node: &Node) -> Option<Expectation> {
        let shape = r#""expect" takes at least one name, as in { "present": ["my_tool"] }."#;
        let Some(lists) = node.as_object() else { return self.refuse(node.start(), shape) };
        let before = self.mistakes.len();
        self.known_keys(lists, &LISTS);
        let [present, absent, dropped] = LISTS.map(|key| match lists.get(key).map(|list| &list.value) {
            None => Vec::new(),
            Some(Node::Array(names)) => names.elements.iter().filter_map(|name| self.name(key, name, "*")).collect(),
            Some(other) => {
                self.refuse(other.start(), format!(r#""{key}" takes a list, such as ["my_tool"]."#)).unwrap_or_default()
            }
        });
        let expectation = Expectation { present, absent, dropped };
        if expectation == Expectation::default() && self.mistakes.len() == before {
            return self.refuse(node.start(), shape);
        }
        Some(expectation)
    }

    fn call(&mut self, step: &Object, name: &Node) -> Option<Call> {
        let tool = self.name("call", name, "");
        let input = match step.get("input").map(|input| &input.value) {
            None => Some(json!({})),
            Some(input @ Node::Object(_)) => Some(input.clone().into()),
            Some(other) => self.refuse(other.start(), r#""input" takes an object."#),
        };
        let wanted = match (step.get("result"), step.get("error")) {
            (None, None) => Wanted::Success,
            (Some(result), None) => Wanted::Result(result.value.clone().into()),
            (None, Some(error)) => Wanted::Error(self.error_code(&error.value)?),
            (Some(_), Some(error)) => return self.refuse(error.start(), r#"Give "result" or "error", not both."#),
        };
        Some(Call { tool: tool?, input: input?, wanted })
    }

    /// Any code may be a tool's own, but one that is a letter away from the proxy's is a slip.
    fn error_code(&mut self, node: &Node) -> Option<String> {
        let code = self.text_of("error", node)?;
        match FAILURE_CODES.iter().find(|known| strsim::osa_distance(known, &shorten(&code, 20)) == 1) {
            Some(near) => self.refuse(node.start(), format!(r#"Unknown code "{code}". Did you mean "{near}"?"#)),
            None => Some(code),
        }
    }
}
