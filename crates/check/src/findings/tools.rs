//! Findings about the tools that are on offer together, and about their results.

use std::collections::{BTreeMap, HashMap};

use serde::Deserialize;
use serde_json::Value;
use serde_json::value::RawValue;
use toolhoist_core::{Reason, Status, fold_name};
use url::Url;

use super::portability::{self, NAME_LIMIT, Objection};
use super::{Code, Findings};
use crate::answer::{decoded, is_failure};
use crate::schema::{Flaw, Schema};
use crate::secrets::Secrets;
use crate::site::page_name;
use crate::text::{count, is_hidden, kibibytes};
use crate::tool::Tool;

pub(super) const OVER_BUDGET: &str =
    "Past the budget, so an agent finds it only by asking playground_list_site_tools, not in its own list of tools.";

const VERDICTS_KEPT: usize = 20_000;
const OBJECTIONS_SHOWN: usize = 10;
const VIOLATIONS_SHOWN: usize = 3;

/// The part of `proxy.usage.budget` that a page's tools can exceed.
#[derive(Deserialize)]
#[cfg_attr(feature = "types", derive(ts_rs::TS))]
pub struct Budget {
    pub tools: Option<f64>,
    pub bytes: Option<f64>,
}

/// Remembers what is wrong with each schema by its text, since the same tools are reviewed on every change and page.
#[derive(Default)]
pub struct SchemaVerdicts {
    inputs: HashMap<String, Vec<Objection>>,
    outputs: HashMap<String, Vec<Objection>>,
}

fn remembered<'a>(
    verdicts: &'a mut HashMap<String, Vec<Objection>>,
    schema: Option<&RawValue>,
    judge: fn(&str) -> Vec<Objection>,
) -> &'a [Objection] {
    let Some(schema) = schema.map(RawValue::get) else { return &[] };
    if !verdicts.contains_key(schema) {
        if verdicts.len() >= VERDICTS_KEPT {
            verdicts.clear();
        }
        let cleaned = judge(schema).into_iter().map(|(code, message)| (code, Secrets::default().clean(&message)));
        verdicts.insert(schema.into(), cleaned.take(OBJECTIONS_SHOWN).collect());
    }
    &verdicts[schema]
}

fn judge_schema(
    member: &str,
    text: &str,
    flaw: Option<Flaw>,
    portability: fn(&Value) -> Vec<Objection>,
) -> Vec<Objection> {
    let unchecked = match flaw {
        Some(Flaw::Invalid(why)) => return vec![(Code::InvalidSchema, format!("The {member} is invalid: {why}."))],
        Some(Flaw::Unsupported(why)) => {
            Some((Code::UncheckedSchema, format!("The {member} {why}. It was not checked.")))
        }
        None => None,
    };
    unchecked.into_iter().chain(portability(&serde_json::from_str(text).unwrap_or_default())).collect()
}

fn judge_output(schema: &str) -> Vec<Objection> {
    judge_schema("outputSchema", schema, Schema::compile(schema).err(), portability::of_output)
}

fn judge_input(schema: &str) -> Vec<Objection> {
    let root: Value = serde_json::from_str(schema).unwrap_or_default();
    let no_object = (root["type"] != "object")
        .then(|| Flaw::Invalid(format!("at /type, want \"object\", but got {}", root["type"])));
    judge_schema("inputSchema", schema, no_object.or_else(|| Schema::compile(schema).err()), portability::of_input)
}

impl Findings {
    pub fn review_tools(
        &mut self,
        tools: &[Tool],
        budget: Option<&Budget>,
        home: Option<&Url>,
        verdicts: &mut SchemaVerdicts,
    ) {
        let mut by_client_name: BTreeMap<String, Vec<&Tool>> = BTreeMap::new();
        for tool in tools.iter().filter(|tool| tool.is_reachable()) {
            let name = fold_name(&tool.name).chars().take(NAME_LIMIT).collect();
            by_client_name.entry(name).or_default().push(tool);
            let mut objections = portability::of_name(&tool.name);
            for (member, text) in [("The title", &tool.title), ("The description", &tool.description)] {
                let text: Option<String> = text.as_ref().and_then(|text| serde_json::from_str(text.get()).ok());
                objections.extend(
                    text.filter(|text| text.contains(is_hidden)).and_then(|text| portability::of_text(member, &text)),
                );
            }
            let input = remembered(&mut verdicts.inputs, tool.input_schema.as_deref(), judge_input);
            let output = remembered(&mut verdicts.outputs, tool.output_schema.as_deref(), judge_output);
            for (code, message) in objections.iter().chain(input).chain(output) {
                self.add(*code, message).tool(&tool.name).page(&page_name(&tool.url, home));
            }
        }
        for (name, tools) in by_client_name.iter().filter(|(_, tools)| tools.len() > 1) {
            let message = format!("A client that normalises names reads each as {name}, and keeps one at most.");
            for tool in tools {
                self.add(Code::NameCollision, &message).tool(&tool.name).page(&page_name(&tool.url, home));
            }
        }
        for dropped in tools.iter().filter(|tool| tool.reason == Some(Reason::NameTaken)) {
            if tools.iter().any(|tool| tool.is_reachable() && tool.is_described_as(dropped)) {
                self.twins.insert(dropped.name.clone());
            }
        }
        self.measure(tools, budget, home);
    }

    fn measure(&mut self, tools: &[Tool], budget: Option<&Budget>, home: Option<&Url>) {
        let Some((budget, late)) = budget.zip(tools.iter().find(|tool| tool.status == Status::Gateway)) else { return };
        let offered: Vec<&Tool> = tools.iter().filter(|tool| tool.is_reachable()).collect();
        let largest = offered.iter().copied().rev().max_by_key(|tool| tool.size()).unwrap_or(late);
        let limits = [budget.tools.map(|tools| format!("{tools} tools")), budget.bytes.map(kibibytes)];
        let figure = format!(
            "{} take {}, the largest being {} with {}. The budget is {}, which the proxy's own tools share.",
            count(offered.len(), "tool"),
            kibibytes(offered.iter().map(|tool| tool.size() as f64).sum()),
            largest.name,
            kibibytes(largest.size() as f64),
            limits.into_iter().flatten().collect::<Vec<_>>().join(" and "),
        );
        self.add(Code::OverBudget, OVER_BUDGET).figure(&page_name(&late.url, home), &figure);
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
