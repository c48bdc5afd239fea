//! Findings about the tools that are on offer together, and about their results.

use std::collections::{BTreeMap, HashMap};

use serde_json::Value;
use serde_json::value::RawValue;
use toolhoist_core::fold_name;
use url::Url;

use super::{Code, Findings};
use crate::expect::{decoded, is_failure};
use crate::schema::{Flaw, Schema};
use crate::secrets::Secrets;
use crate::site::page_name;
use crate::tool::Tool;

pub(super) const OVER_BUDGET: &str =
    "Past the budget, so an agent finds it only by asking playground_list_site_tools, not in its own list of tools.";

/// The longest function name that the strictest model APIs take.
const NAME_LIMIT: usize = 64;
const VERDICTS_KEPT: usize = 20_000;
const VIOLATIONS_SHOWN: usize = 3;

/// Remembers each schema's flaw by its text, since the same tools are reviewed on every change and page.
#[derive(Default)]
pub struct SchemaVerdicts {
    inputs: HashMap<String, Option<Flaw>>,
    outputs: HashMap<String, Option<Flaw>>,
}

fn remembered<'a>(
    verdicts: &'a mut HashMap<String, Option<Flaw>>,
    schema: &RawValue,
    judge: fn(&str) -> Option<Flaw>,
) -> Option<&'a Flaw> {
    if !verdicts.contains_key(schema.get()) {
        if verdicts.len() >= VERDICTS_KEPT {
            verdicts.clear();
        }
        verdicts.insert(schema.get().into(), judge(schema.get()));
    }
    verdicts[schema.get()].as_ref()
}

fn output_flaw(schema: &str) -> Option<Flaw> {
    Schema::compile(schema).err()
}

fn input_flaw(schema: &str) -> Option<Flaw> {
    let root: Value = serde_json::from_str(schema).unwrap_or_default();
    if root["type"] != "object" {
        return Some(Flaw::Invalid(format!("at /type, want \"object\", but got {}", root["type"])));
    }
    output_flaw(schema)
}

impl Findings {
    pub fn review_tools(&mut self, tools: &[Tool], home: Option<&Url>, verdicts: &mut SchemaVerdicts) {
        let mut by_client_name: BTreeMap<String, Vec<&Tool>> = BTreeMap::new();
        for tool in tools.iter().filter(|tool| tool.is_reachable()) {
            let name = fold_name(&tool.name).chars().take(NAME_LIMIT).collect();
            by_client_name.entry(name).or_default().push(tool);
            let input = tool.input_schema.as_ref().and_then(|text| remembered(&mut verdicts.inputs, text, input_flaw));
            let output =
                tool.output_schema.as_ref().and_then(|text| remembered(&mut verdicts.outputs, text, output_flaw));
            for (key, flaw) in [("inputSchema", input), ("outputSchema", output)] {
                let (code, message) = match flaw {
                    None => continue,
                    Some(Flaw::Invalid(why)) => (Code::InvalidSchema, format!("The {key} is invalid: {why}.")),
                    Some(Flaw::Unsupported(why)) => {
                        (Code::UncheckedSchema, format!("The {key} {why}. It was not checked."))
                    }
                };
                self.add(code, &Secrets::default().clean(&message)).tool(&tool.name).page(&page_name(&tool.url, home));
            }
        }
        for (name, tools) in by_client_name.iter().filter(|(_, tools)| tools.len() > 1) {
            let message = format!("A client that normalises names reads each as {name}, and keeps one at most.");
            for tool in tools {
                self.add(Code::NameCollision, &message).tool(&tool.name).page(&page_name(&tool.url, home));
            }
        }
    }

    pub(crate) fn review_result(&mut self, tool: &Tool, result: &Value, home: Option<&Url>, secrets: &Secrets) {
        let Some(Ok(schema)) = tool.output_schema.as_ref().map(|text| Schema::compile(text.get())) else { return };
        if is_failure(result) || schema.violations(result).is_empty() {
            return;
        }
        // In MCP's form of a result, the schema describes the structured part.
        let inner = result.get("structuredContent").cloned().or_else(|| decoded(result));
        let violations = schema.violations(inner.as_ref().unwrap_or(result));
        if !violations.is_empty() {
            let shown = violations[..violations.len().min(VIOLATIONS_SHOWN)].join("; ");
            let message = secrets.clean(&format!("The result breaks the outputSchema: {shown}."));
            self.add(Code::ResultMismatch, &message).tool(&tool.name).page(&page_name(&tool.url, home));
        }
    }
}
