//! JUnit XML, as CI services read it: a suite of steps for each scenario, and a suite of findings.

use std::io;

use quick_xml::Writer;
use quick_xml::events::{BytesDecl, BytesText, Event};

use super::{Report, StepReport, StepStatus};
use crate::findings::{Finding, Severity};
use crate::text::{some_of, visible, wire_name};

struct Case {
    name: String,
    ms: f64,
    line: Option<usize>,
    /// The element that gives the outcome, with its text. A plain pass has none.
    outcome: Option<(&'static str, String)>,
}

impl Report {
    pub fn junit(&self) -> io::Result<String> {
        let step_case = |(position, step): (usize, &StepReport)| Case {
            // CI services merge cases that have one name.
            name: format!("{}. {}", position + 1, step.title),
            ms: step.duration_ms,
            line: step.line,
            outcome: match step.status {
                StepStatus::Passed => None,
                StepStatus::Failed => Some(("failure", step.message.clone().unwrap_or_default())),
                StepStatus::Skipped => Some(("skipped", step.message.clone().unwrap_or_default())),
            },
        };
        let could_not_run = self.error.clone().map(|error| Case {
            name: "The check runs".into(),
            ms: 0.0,
            line: None,
            outcome: Some(("error", error)),
        });
        let files = self.steps.chunk_by(|left, right| left.scenario == right.scenario);
        let mut suites: Vec<(&str, Vec<Case>)> = files
            .map(|steps| {
                (steps[0].scenario.as_deref().unwrap_or("tour"), steps.iter().enumerate().map(step_case).collect())
            })
            .collect();
        match suites.last_mut() {
            Some((_, cases)) => cases.extend(could_not_run),
            None => suites.push((self.scenario.as_deref().unwrap_or("tour"), could_not_run.into_iter().collect())),
        }
        suites.push(("findings", self.findings.iter().map(finding_case).collect()));
        let mut writer = Writer::new_with_indent(Vec::new(), ' ', 2);
        writer.write_event(Event::Decl(BytesDecl::new("1.0", Some("UTF-8"), None)))?;
        let all: Vec<&Case> = suites.iter().flat_map(|(_, cases)| cases).collect();
        let totals = totals(&format!("toolhoist check {}", self.target), &all, self.duration_ms);
        writer.create_element("testsuites").with_attributes(borrowed(&totals)).write_inner_content(|writer| {
            let mut filled = suites.iter().filter(|(_, cases)| !cases.is_empty());
            filled.try_for_each(|(name, cases)| write_suite(writer, name, cases))
        })?;
        Ok(String::from_utf8_lossy(&writer.into_inner()).into_owned() + "\n")
    }
}

fn finding_case(finding: &Finding) -> Case {
    let Finding { code, severity, tools, message, remedy, pages, sources, figures } = finding;
    let sources = &sources.iter().map(ToString::to_string).collect();
    let subject = if tools.is_empty() { message.clone() } else { some_of(tools, 4) };
    let lists = [("Figures", figures), ("Tools", tools), ("On", pages), ("In", sources)]
        .into_iter()
        .filter(|(_, items): &(_, &Vec<String>)| !items.is_empty());
    let lists: String = lists.map(|(label, items)| format!("{label}: {}\n", items.join(", "))).collect();
    let element = if *severity == Severity::Error { "failure" } else { "system-out" };
    Case {
        name: format!("{} {}: {subject}", wire_name(severity), wire_name(code)),
        ms: 0.0,
        line: None,
        outcome: Some((element, format!("{message}\n{lists}Fix: {remedy}"))),
    }
}

type Attributes = Vec<(&'static str, String)>;

fn borrowed(attributes: &Attributes) -> impl Iterator<Item = (&str, &str)> {
    attributes.iter().map(|(key, value)| (*key, value.as_str()))
}

fn named(name: &str, ms: f64) -> Attributes {
    vec![("name", visible(name).into_owned()), ("time", format!("{:.3}", ms / 1000.0))]
}

fn totals(name: &str, cases: &[&Case], ms: f64) -> Attributes {
    let with = |element| cases.iter().filter(|case| case.outcome.as_ref().is_some_and(|o| o.0 == element)).count();
    let counts = [
        ("tests", cases.len()),
        ("failures", with("failure")),
        ("errors", with("error")),
        ("skipped", with("skipped")),
    ];
    named(name, ms).into_iter().chain(counts.map(|(key, count)| (key, count.to_string()))).collect()
}

fn write_suite(writer: &mut Writer<Vec<u8>>, name: &str, cases: &[Case]) -> io::Result<()> {
    let totals = totals(name, &cases.iter().collect::<Vec<_>>(), cases.iter().map(|case| case.ms).sum());
    let suite = writer.create_element("testsuite").with_attributes(borrowed(&totals));
    suite.write_inner_content(|writer| cases.iter().try_for_each(|case| write_case(writer, name, case)))?;
    Ok(())
}

fn write_case(writer: &mut Writer<Vec<u8>>, suite: &str, case: &Case) -> io::Result<()> {
    let mut attributes = named(&case.name, case.ms);
    attributes.push(("classname", suite.into()));
    attributes.extend(case.line.into_iter().flat_map(|line| [("file", suite.into()), ("line", line.to_string())]));
    let element = writer.create_element("testcase").with_attributes(borrowed(&attributes));
    let Some((outcome, text)) = &case.outcome else { return element.write_empty().map(drop) };
    let lines: Vec<_> = text.lines().map(visible).collect();
    let message = lines.first().filter(|_| *outcome != "system-out").map(|line| ("message", &**line));
    element.write_inner_content(|writer| {
        let outcome = writer.create_element(*outcome).with_attributes(message);
        outcome.write_text_content(BytesText::new(&lines.join("\n"))).map(drop)
    })?;
    Ok(())
}
