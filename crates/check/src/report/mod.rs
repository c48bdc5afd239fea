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

use crate::findings::{Finding, Severity};
use crate::text::{count, duration, printable_json};

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
pub struct Report {
    pub target: String,
    /// The scenario's file, or none for the tour.
    pub scenario: Option<String>,
    /// Why the check could not run.
    pub error: Option<String>,
    pub duration_ms: f64,
    /// Whether the proxy's list was compared with the browser's own.
    pub native_webmcp: bool,
    pub steps: Vec<StepReport>,
    pub pages: Vec<Page>,
    pub findings: Vec<Finding>,
    pub site_url: Option<Url>,
    pub timeline: Vec<Record>,
    #[serde(skip)]
    pub timeline_end: f64,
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
    pub tools: BTreeMap<String, Presence>,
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
