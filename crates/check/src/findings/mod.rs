//! Why a tool is missing, or will be for some agent.

mod account;
mod code;
pub(crate) mod portability;
mod scripts;
mod timeline;
mod tools;
mod visits;

use std::collections::{HashMap, HashSet};

use serde::Serialize;
use toolhoist_core::timeline::Record;
use url::Url;

pub use code::{Code, Severity};
pub use tools::{Budget, SchemaVerdicts};

use crate::clues::{Clues, Source};
use crate::export::Snapshot;
use crate::secrets::Secrets;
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
    /// Where the fault is written, or else where its tools are.
    pub sources: Vec<Source>,
    /// The measurements behind it.
    pub figures: Vec<String>,
}

/// What findings are read against.
pub struct Context<'a> {
    pub home: Option<&'a Url>,
    pub secrets: &'a Secrets,
    pub clues: &'a Clues,
    /// Times on the timeline. Like calls, they excuse the registrations that follow on the same page.
    pub clicks: &'a [f64],
    /// Pages whose markup the check guessed, which their scripts may rightly stumble over.
    pub guessed_pages: &'a [String],
}

/// Gathers faults, and joins those that read the same.
#[derive(Default)]
pub struct Findings {
    found: Vec<Finding>,
    positions: HashMap<(Code, String, String), usize>,
    tools: HashSet<(usize, String)>,
    pages: HashSet<(usize, String)>,
    /// Names that two documents registered at once with one descriptor.
    twins: HashSet<String>,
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
    pub(crate) fn add_with_remedy(&mut self, code: Code, message: &str, remedy: &str) -> Sighting<'_> {
        let position = *self.positions.entry((code, message.into(), remedy.into())).or_insert_with(|| {
            let [message, remedy] = [message, remedy].map(|text| visible(text).into_owned());
            let (tools, pages, sources, figures) = Default::default();
            self.found.push(Finding {
                code,
                severity: code.severity(),
                tools,
                message,
                remedy,
                pages,
                sources,
                figures,
            });
            self.found.len() - 1
        });
        Sighting { findings: self, position }
    }

    /// Judges what needs the whole story. The tools are reviewed first, as they come.
    pub fn review(&mut self, records: &[Record], context: &Context) {
        self.review_timeline(records, context);
        self.review_clues(records, context);
        self.review_abilities(context);
    }

    /// Whether some finding already says why a tool never came.
    pub fn explain_absence(&self) -> bool {
        let causes =
            [Code::AbilityMissing, Code::AbilityNotOffered, Code::ScriptFailed, Code::LateGuest, Code::TopLevelOnly];
        self.found.iter().any(|finding| causes.contains(&finding.code))
    }

    /// The gravest first, each with its sources.
    pub fn sorted(mut self, clues: &Clues) -> Vec<Finding> {
        for finding in self.found.iter_mut().filter(|finding| finding.sources.is_empty()) {
            let mut seen = HashSet::new();
            let sources = finding.tools.iter().flat_map(|tool| clues.sources_of(tool));
            finding.sources = sources.filter(|source| seen.insert(source.clone())).collect();
        }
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

    pub fn source(self, source: Option<Source>) -> Self {
        let known = &mut self.findings.found[self.position].sources;
        // The line of an inline script differs from page to page.
        known.extend(
            source.filter(|source| !known.iter().any(|known| known == source || known.inline && source.inline)),
        );
        self
    }

    /// Takes the place of an earlier figure about the same subject.
    fn figure(self, subject: &str, figure: &str) -> Self {
        let (figures, label) = (&mut self.findings.found[self.position].figures, format!("{}: ", visible(subject)));
        figures.retain(|known| !known.starts_with(&label));
        figures.push(label + &visible(figure));
        self
    }

    pub fn page(self, path: &str) -> Self {
        if !path.is_empty() && self.findings.pages.insert((self.position, path.into())) {
            self.findings.found[self.position].pages.push(visible(path).into_owned());
        }
        self
    }
}

/// Everything that a snapshot shows by itself.
pub fn of_snapshot(mut snapshot: Snapshot, verdicts: &mut SchemaVerdicts) -> Vec<Finding> {
    let clues = &snapshot.take_clues();
    let home = snapshot.site_url.as_ref();
    let mut findings = Findings::default();
    findings.review_tools(&snapshot.tools, snapshot.budget.as_ref(), home, verdicts);
    findings.review(
        &snapshot.timeline,
        &Context { home, secrets: &Secrets::default(), clues, clicks: &[], guessed_pages: &[] },
    );
    findings.review_visits(&snapshot.visits.unwrap_or_default(), home);
    findings.sorted(clues)
}
