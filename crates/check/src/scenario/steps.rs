//! Reads each kind of step.

use std::sync::LazyLock;

use jsonc_parser::ast::{Object, Value as Node};
use jsonc_parser::common::Ranged;
use regex::Regex;
use serde_json::json;

use super::parse::Reader;
use super::saved::REFERENCE;
use super::{Action, Call, Expectation, FAILURE_CODES, Filling, Step, Wanted, Who};
use crate::text::{nearest, pattern, shorten};

const ACTIONS: [&str; 10] =
    ["goto", "login", "click", "fill", "back", "reload", "expect", "call", "activate", "deactivate"];
/// Keys that go with one kind of step.
const DETAILS: [(&str, &str); 5] =
    [("input", "call"), ("result", "call"), ("error", "call"), ("save", "call"), ("value", "fill")];
pub(super) const EXPECTATIONS: [&str; 6] = ["present", "absent", "dropped", "exactly", "text", "noText"];

static RESULT_PATH: LazyLock<Regex> = LazyLock::new(|| pattern(r"^result(\.[^.\[\]]+|\[[0-9]+\])*$"));

impl Reader<'_> {
    pub(super) fn step(&mut self, node: &Node) -> Option<Step> {
        let Some(step) = node.as_object() else {
            return self.refuse(node.start(), r#"A step is an object, such as { "goto": "/" }."#);
        };
        if !self.known_keys(step, &[&ACTIONS[..], &DETAILS.map(|(key, _)| key), &["name"]].concat()) {
            return None;
        }
        let Some(property) = step.properties.iter().find(|property| ACTIONS.contains(&property.name.as_str())) else {
            return self.refuse(step.start(), format!("A step needs one of: {}.", ACTIONS.join(", ")));
        };
        let (name, value) = (property.name.as_str(), &property.value);
        for other in &step.properties {
            let message = match other.name.as_str() {
                key if key == name || key == "name" => continue,
                key if ACTIONS.contains(&key) => format!(r#"A step does one thing: give "{key}" a step of its own."#),
                key => match DETAILS.iter().find(|(detail, owner)| *detail == key && *owner != name) {
                    Some((_, owner)) => format!(r#""{key}" belongs to a "{owner}" step."#),
                    None => continue,
                },
            };
            self.refuse::<()>(other.start(), message);
        }
        let title = step.get("name").and_then(|title| self.text_of("name", &title.value));
        let action = match (name, value.as_boolean_lit().map(|flag| flag.value)) {
            ("goto", _) => Action::Goto(self.path(value)?),
            ("click", _) => Action::Click(self.text_of(name, value)?),
            ("expect", _) => Action::Expect(self.expectation(value)?),
            ("call", _) => Action::Call(self.call(step, value)?),
            ("fill", _) => Action::Fill(self.text_of(name, value)?, self.filling(step)?),
            ("activate" | "deactivate", _) => {
                Action::Plugin { slug: self.text_of(name, value)?, active: name == "activate" }
            }
            ("login", Some(logged_in)) => Action::Login(Who::LoggedIn(logged_in)),
            ("login", None) => Action::Login(self.who(value)?),
            ("back", Some(true)) => Action::Back,
            ("reload", Some(true)) => Action::Reload,
            _ => return self.refuse(value.start(), format!(r#""{name}" takes true, without quotes."#)),
        };
        Some(Step { line: self.line(property.start()), name: title, action })
    }

    /// Refuses each `${name}` that no earlier step saves.
    pub(super) fn references(&mut self, node: &Node) {
        match node {
            Node::Array(list) => list.elements.iter().for_each(|item| self.references(item)),
            Node::Object(object) => object.properties.iter().for_each(|member| self.references(&member.value)),
            Node::StringLit(text) => {
                for (_, [name]) in REFERENCE.captures_iter(&text.value).map(|found| found.extract()) {
                    if !self.saved.iter().any(|saved| saved == name) {
                        let near = nearest(name, self.saved.iter().map(String::as_str));
                        let advice = near.map_or(String::new(), |near| format!(r#" Did you mean "{near}"?"#));
                        self.refuse::<()>(
                            node.start(),
                            format!(r#"No earlier step saves "{}".{advice}"#, shorten(name, 60)),
                        );
                    }
                }
            }
            _ => {}
        }
    }

    fn who(&mut self, node: &Node) -> Option<Who> {
        match node.as_string_lit().map(|text| text.value.trim()) {
            None | Some("" | "true" | "false") => {
                self.refuse(node.start(), r#""login" takes a role, a user's name, or true or false without quotes."#)
            }
            Some(name) => Some(Who::named(name)),
        }
    }

    fn filling(&mut self, step: &Object) -> Option<Filling> {
        match step.get("value").map(|value| &value.value) {
            Some(Node::StringLit(text)) => Some(Filling::Text(text.value.to_string())),
            Some(Node::NumberLit(number)) => Some(Filling::Text(number.value.into())),
            Some(Node::BooleanLit(flag)) => Some(Filling::Checked(flag.value)),
            other => self.refuse(
                other.map_or(step.start(), Node::start),
                r#""fill" needs a "value": text, or true or false for a checkbox."#,
            ),
        }
    }

    fn path(&mut self, node: &Node) -> Option<String> {
        let path = self.text_of("goto", node)?;
        if path.starts_with('/') && !path.starts_with("//") || path.starts_with("${") && !self.saved.is_empty() {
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
        self.known_keys(lists, &EXPECTATIONS);
        let [present, absent, dropped, exactly, text, no_text] = EXPECTATIONS.map(|key| {
            let is_text = matches!(key, "text" | "noText");
            let mut read = |item| if is_text { self.text_of(key, item) } else { self.name(key, item, "*") };
            match &lists.get(key)?.value {
                Node::Array(items) => Some(items.elements.iter().filter_map(read).collect()),
                one if is_text => read(one).map(|text| vec![text]),
                other => self.refuse(other.start(), format!(r#""{key}" takes a list, such as ["my_tool"]."#)),
            }
        });
        let [present, absent, dropped, text, no_text] =
            [present, absent, dropped, text, no_text].map(Option::unwrap_or_default);
        let expectation = Expectation { present, absent, dropped, exactly, text, no_text };
        if expectation == Expectation::default() && self.mistakes.len() == before {
            return self.refuse(node.start(), shape);
        }
        Some(expectation)
    }

    fn call(&mut self, step: &Object, name: &Node) -> Option<Call> {
        let save = step.get("save").map_or(Some(Vec::new()), |save| self.save(&save.value));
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
        Some(Call { tool: tool?, input: input?, wanted, save: save? })
    }

    fn save(&mut self, node: &Node) -> Option<Vec<(String, String)>> {
        let shape =
            r#""save" takes names of letters, digits and "_", each with a path, as in { "id": "result.items[0].id" }."#;
        let Some(names) = node.as_object() else { return self.refuse(node.start(), shape) };
        self.saved.extend(names.properties.iter().map(|property| property.name.as_str().to_owned()));
        let pairs = names.properties.iter().map(|property| {
            let (name, path) = (property.name.as_str(), property.value.as_string_lit().map(|path| &path.value));
            let is_name = !name.is_empty() && name.chars().all(|c| c.is_ascii_alphanumeric() || c == '_');
            match path.filter(|path| is_name && RESULT_PATH.is_match(path)) {
                Some(path) => Some((name.to_owned(), path.to_string())),
                None => self.refuse(property.start(), shape),
            }
        });
        pairs.collect()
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
