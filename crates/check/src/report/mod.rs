//! The outcome of a check, and its four renderings.

mod html;
mod junit;
mod table;
mod terminal;

use std::collections::BTreeMap;

use serde::Serialize;
use toolhoist_core::timeline::Record;
use url::Url;

pub use terminal::Terminal;

use crate::clues::Source;
use crate::findings::{Finding, Severity};
use crate::map::{Place, ToolMap};
use crate::run::User;
use crate::text::{count, duration, printable_json, visible};
use crate::tool::Tool;

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
pub struct Report {
    pub target: String,
    /// The files of the scenarios, or none for the tour.
    pub scenario: Option<String>,
    /// Why the check could not run.
    pub error: Option<String>,
    pub duration_ms: f64,
    /// Whether the proxy's list was compared with the browser's own.
    pub native_webmcp: bool,
    pub steps: Vec<StepReport>,
    pub pages: Vec<Page>,
    pub tools: Vec<ToolReport>,
    pub findings: Vec<Finding>,
    pub site_url: Option<Url>,
    pub timeline: Vec<Record>,
    #[serde(skip)]
    pub timeline_end: f64,
    #[serde(skip)]
    pub map: Option<ToolMap>,
}

#[derive(Serialize)]
pub struct ToolReport {
    pub name: String,
    pub sources: Vec<Source>,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum Verdict {
    Passed,
    Failed,
    CouldNotRun,
}

#[derive(Debug, Serialize)]
#[serde(rename_all = "camelCase")]
pub struct StepReport {
    pub title: String,
    pub scenario: Option<String>,
    /// In the scenario's file.
    pub line: Option<usize>,
    pub status: StepStatus,
    pub message: Option<String>,
    pub duration_ms: f64,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum StepStatus {
    Passed,
    Failed,
    Skipped,
}

/// One visit to a page, with the last that was seen of each tool there.
#[derive(Debug, Serialize)]
#[serde(rename_all = "camelCase")]
pub struct Page {
    /// The tour's name for it.
    pub name: Option<String>,
    pub path: String,
    pub logged_in: bool,
    pub user: Option<String>,
    /// The user's first.
    pub role: Option<String>,
    pub tools: BTreeMap<String, Presence>,
    /// Set only for a map, as is `offered`.
    #[serde(skip)]
    pub place: Option<Place>,
    #[serde(skip)]
    pub offered: BTreeMap<String, Tool>,
}

impl Page {
    pub fn new(name: Option<String>, path: String, user: Option<&User>) -> Self {
        let known = |text: Option<&String>| text.filter(|text| !text.is_empty()).map(|text| visible(text).into_owned());
        let (role, user_name) = (known(user.and_then(|user| user.roles.first())), known(user.map(|user| &user.name)));
        Self {
            name,
            path,
            logged_in: user.is_some(),
            user: user_name,
            role,
            tools: BTreeMap::new(),
            place: None,
            offered: BTreeMap::new(),
        }
    }

    /// As a map names it.
    pub fn role(&self) -> &str {
        self.role.as_deref().unwrap_or(if self.logged_in { "logged-in" } else { "visitor" })
    }

    /// Who saw it, for a heading.
    fn viewer(&self) -> String {
        match (&self.user, &self.role) {
            (Some(user), Some(role)) if user != role => format!("{user} ({role})"),
            (Some(name), _) | (_, Some(name)) => name.clone(),
            _ => if self.logged_in { "Logged in" } else { "Visitor" }.into(),
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum Presence {
    Mirrored,
    Gateway,
    Withdrawn,
    Form,
    Dropped,
    Rejected,
}

impl Report {
    pub fn verdict(&self) -> Verdict {
        if self.error.is_some() {
            Verdict::CouldNotRun
        } else if self.steps_with(StepStatus::Failed) + self.findings_with(Severity::Error) > 0 {
            Verdict::Failed
        } else {
            Verdict::Passed
        }
    }

    pub fn exit_code(&self) -> u8 {
        match self.verdict() {
            Verdict::Passed => 0,
            Verdict::Failed => 1,
            Verdict::CouldNotRun => 2,
        }
    }

    pub fn json(&self) -> serde_json::Result<String> {
        #[derive(Serialize)]
        struct File<'a> {
            format: &'static str,
            version: u32,
            verdict: Verdict,
            #[serde(flatten)]
            report: &'a Report,
        }
        let file = File { format: "toolhoist-report", version: 1, verdict: self.verdict(), report: self };
        printable_json(&file)
    }

    /// The text of the map file. A run that missed a page would write a map that has lost tools, and so writes none.
    pub fn map_file(&self) -> Option<serde_json::Result<String>> {
        self.map.as_ref().filter(|_| self.steps_with(StepStatus::Failed) == 0).map(ToolMap::json)
    }

    fn steps_with(&self, status: StepStatus) -> usize {
        self.steps.iter().filter(|step| step.status == status).count()
    }

    fn findings_with(&self, severity: Severity) -> usize {
        self.findings.iter().filter(|finding| finding.severity == severity).count()
    }

    fn headline(&self) -> &'static str {
        match self.verdict() {
            Verdict::Passed => "Passed",
            Verdict::Failed => "Failed",
            Verdict::CouldNotRun => "Could not run",
        }
    }

    /// Such as "1 error, 2 warnings. 7 tools on 9 pages in 12.3 s."
    fn summary(&self, tools: usize) -> String {
        let tallies = [
            (self.steps_with(StepStatus::Failed), "failed step"),
            (self.findings_with(Severity::Error), "error"),
            (self.findings_with(Severity::Warning), "warning"),
            (self.findings_with(Severity::Note), "note"),
            (self.steps_with(StepStatus::Skipped), "skipped step"),
        ];
        let tallies: Vec<String> = tallies.iter().filter(|(n, _)| *n > 0).map(|(n, noun)| count(*n, noun)).collect();
        let tallies = if tallies.is_empty() { "no findings".into() } else { tallies.join(", ") };
        let (tools, pages) = (count(tools, "tool"), count(self.pages.len(), "page"));
        format!("{tallies}. {tools} on {pages} in {}.", duration(self.duration_ms))
    }

    /// Said wherever a reader could take the list for the browser's own.
    fn caveat(&self) -> Option<&'static str> {
        let caveat = "This browser gave the top page no native WebMCP, so statuses are the proxy's own.";
        (!self.native_webmcp && self.error.is_none()).then_some(caveat)
    }
}
