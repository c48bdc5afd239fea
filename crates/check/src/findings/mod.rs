//! Why a tool is missing, or will be for some agent.

mod code;
mod timeline;
mod tools;

use std::collections::{HashMap, HashSet};

use serde::Serialize;

pub use code::{Code, Severity};
pub use tools::SchemaVerdicts;

use crate::export::Snapshot;
use crate::text::visible;

/// One fault, with every tool and page that had it. Every string may hold site text, so show it as text.
#[derive(Clone, Debug, Serialize)]
#[cfg_attr(feature = "types", derive(ts_rs::TS))]
pub struct Finding {
    pub code: Code,
    pub severity: Severity,
    pub tools: Vec<String>,
    pub message: String,
    pub remedy: String,
    pub pages: Vec<String>,
}

/// Gathers faults, and joins those that read the same.
#[derive(Default)]
pub struct Findings {
    found: Vec<Finding>,
    positions: HashMap<(Code, String, String), usize>,
    tools: HashSet<(usize, String)>,
    pages: HashSet<(usize, String)>,
}

/// A finding that is being told where it was seen.
pub struct Sighting<'a> {
    findings: &'a mut Findings,
    position: usize,
}

impl Findings {
    pub fn add(&mut self, code: Code, message: &str) -> Sighting<'_> {
        self.add_with_remedy(code, message, code.remedy())
    }

    /// For the proxy's own records, whose remedies fit the case more closely.
    fn add_with_remedy(&mut self, code: Code, message: &str, remedy: &str) -> Sighting<'_> {
        let position = *self.positions.entry((code, message.into(), remedy.into())).or_insert_with(|| {
            let [message, remedy] = [message, remedy].map(|text| visible(text).into_owned());
            self.found.push(Finding { code, severity: code.severity(), tools: vec![], message, remedy, pages: vec![] });
            self.found.len() - 1
        });
        Sighting { findings: self, position }
    }

    /// The gravest first.
    pub fn sorted(mut self) -> Vec<Finding> {
        self.found.sort_by_key(|finding| (finding.severity, finding.code));
        self.found
    }
}

impl Sighting<'_> {
    pub fn tool(self, name: &str) -> Self {
        if !name.is_empty() && self.findings.tools.insert((self.position, name.into())) {
            self.findings.found[self.position].tools.push(visible(name).into_owned());
        }
        self
    }

    pub fn page(self, path: &str) -> Self {
        if !path.is_empty() && self.findings.pages.insert((self.position, path.into())) {
            self.findings.found[self.position].pages.push(visible(path).into_owned());
        }
        self
    }
}

/// Everything that a timeline and the tools on offer show by themselves.
pub fn of_snapshot(snapshot: &Snapshot, verdicts: &mut SchemaVerdicts) -> Vec<Finding> {
    let mut findings = Findings::default();
    findings.review_timeline(&snapshot.timeline, &[], snapshot.site_url.as_ref());
    findings.review_tools(&snapshot.tools, snapshot.site_url.as_ref(), verdicts);
    findings.sorted()
}
