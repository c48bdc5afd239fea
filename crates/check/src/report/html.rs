//! One self-contained page with no script. `maud` escapes every value.

use std::fmt::Display;

use maud::{DOCTYPE, Markup, PreEscaped, html};

use super::table::{Table, groups};
use super::{Report, StepStatus};
use crate::chart::{Chart, chart};
use crate::findings::Finding;
use crate::text::{duration, wire_name};

const POLICY: &str = "default-src 'none'; style-src 'unsafe-inline'";
const TICKS: u8 = 5;
/// More names than this are folded away, so that one finding does not bury the next.
const NAMES_SHOWN: usize = 6;

impl Report {
    pub fn html(&self) -> String {
        let table = Table::new(&self.pages);
        let chart = chart(&self.timeline, self.site_url.as_ref(), Some(self.timeline_end));
        let page = html! {
            (DOCTYPE)
            html lang="en" {
                head {
                    meta charset="utf-8";
                    meta http-equiv="Content-Security-Policy" content=(POLICY);
                    meta name="viewport" content="width=device-width, initial-scale=1";
                    title { (self.headline()) ": toolhoist check " (self.target) }
                    style { (PreEscaped(include_str!("report.css"))) }
                }
                body { main {
                    (self.header(table.rows.len()))
                    @if !self.findings.is_empty() {
                        section { h2 { "Findings" } @for item in &self.findings { (finding(item)) } }
                    }
                    @if !self.steps.is_empty() { section { h2 { "Steps" } (self.step_list()) } }
                    @if !table.rows.is_empty() { section { h2 { "Tools by page" } (tool_table(&table)) } }
                    @if self.tools.iter().any(|tool| !tool.sources.is_empty()) { section { h2 { "Sources" } (self.source_list()) } }
                    @if !chart.pages.is_empty() { section { h2 { "Timeline" } (timeline(&chart)) } }
                } }
            }
        };
        page.into_string()
    }

    fn header(&self, tools: usize) -> Markup {
        html! {
            header class=(wire_name(&self.verdict())) {
                p.quiet { "toolhoist check · " (self.scenario.as_deref().unwrap_or("the tour")) " · " (self.target) }
                h1 { (self.headline()) }
                @if let Some(error) = &self.error { pre { (error) } } @else { p.summary { (self.summary(tools)) } }
                @if let Some(caveat) = self.caveat() { p.quiet { (caveat) } }
            }
        }
    }

    fn step_list(&self) -> Markup {
        html! {
            @for steps in self.steps.chunk_by(|left, right| left.scenario == right.scenario) {
              @if steps.len() < self.steps.len() { h3.file { (steps[0].scenario.as_deref().unwrap_or_default()) } }
              ol.steps {
                @for step in steps {
                    li class=(wire_name(&step.status)) {
                        span.sign role="img" aria-label=(wire_name(&step.status)) {
                            @match step.status {
                                StepStatus::Passed => "✓",
                                StepStatus::Failed => "✗",
                                StepStatus::Skipped => "–",
                            }
                        }
                        span { (step.title) }
                        span.quiet {
                            @if let Some(line) = step.line { "line " (line) " · " }
                            @if step.status == StepStatus::Skipped { "skipped" } @else { (duration(step.duration_ms)) }
                        }
                        @if let Some(message) = &step.message { pre { (message) } }
                    }
                }
              }
            }
        }
    }

    fn source_list(&self) -> Markup {
        html! {
            dl.sources { @for tool in self.tools.iter().filter(|tool| !tool.sources.is_empty()) {
                dt { code { (tool.name) } }
                dd { @for source in &tool.sources { code { (source) } " " } }
            } }
        }
    }
}

fn names(items: &[impl Display]) -> Markup {
    let (shown, rest) = items.split_at(items.len().min(NAMES_SHOWN));
    html! {
        @for item in shown { code { (item) } " " }
        @if !rest.is_empty() {
            details { summary { (rest.len()) " more" } @for item in rest { code { (item) } " " } }
        }
    }
}

fn finding(finding: &Finding) -> Markup {
    html! {
        article class=(wire_name(&finding.severity)) {
            h3 { span.badge { (wire_name(&finding.severity)) } " " (wire_name(&finding.code)) }
            p { (finding.message) }
            @for figure in &finding.figures { p.quiet { (figure) } }
            dl {
                @if !finding.tools.is_empty() { dt { "Tools" } dd { (names(&finding.tools)) } }
                @if !finding.pages.is_empty() { dt { "On" } dd { (names(&finding.pages)) } }
                @if !finding.sources.is_empty() { dt { "In" } dd { (names(&finding.sources)) } }
                dt { "Fix" } dd { (finding.remedy) }
            }
        }
    }
}

fn tool_table(table: &Table) -> Markup {
    html! {
        div.scroll tabindex="0" role="group" aria-label="Tools by page" { table {
            thead {
                tr {
                    th scope="col" rowspan="2" { "Tool" }
                    @for (user, columns) in groups(&table.columns) { th scope="colgroup" colspan=(columns.len()) { span { (user) } } }
                }
                tr { @for column in &table.columns {
                    th scope="col" {
                        @if let Some(name) = column.page.name.as_ref().filter(|name| **name != column.page.path) { (name) }
                        code.quiet { (column.page.path) }
                    }
                } }
            }
            tbody { @for (tool, cells) in &table.rows { tr {
                th scope="row" { code { (if tool.is_empty() { "(no name)" } else { tool }) } }
                @for cell in cells {
                    @if let Some(state) = cell {
                        td class=(wire_name(state)) aria-label=(state.meaning()) { (state.symbol()) }
                    } @else { td {} }
                }
            } } }
        } }
        p.legend { @for state in table.states() {
            span { span class=(wire_name(&state)) { (state.symbol()) } " " (state.meaning()) }
        } }
    }
}

fn timeline(chart: &Chart) -> Markup {
    let length = (chart.to - chart.from).max(1.0);
    let place = |from: f64, to: f64| {
        format!("left:{:.2}%;width:{:.2}%", (from - chart.from) / length * 100.0, (to - from) / length * 100.0)
    };
    let pages = || chart.pages.iter().filter(|page| !page.nested);
    html! {
        div.scroll tabindex="0" role="group" aria-label="Timeline" { div.chart style=(format!("--pages:{}", pages().count())) {
            div.navigations { @for page in pages() { i style=(place(page.from, page.from)) {} } }
            div.lane { span.quiet { "Time" } div { @for tick in 0..TICKS {
                @let offset = length * f64::from(tick) / f64::from(TICKS);
                i.tick style=(place(chart.from + offset, chart.from + offset)) { (duration(offset)) }
            } } }
            div.lane.pages { span.quiet { "Page" } div {
                @for page in pages() { i.page style=(place(page.from, page.to)) title=(page.label) { span { (page.path) } } }
            } }
            @for lane in &chart.lanes {
                div.lane { code title=(lane.tool) { (lane.tool) } div {
                    @for span in &lane.spans {
                        i class={ "bar " (wire_name(&span.status)) } style=(place(span.from, span.to)) title=(span.label) {}
                    }
                    @for mark in &lane.marks {
                        i class={ "mark " (wire_name(&mark.kind)) } style=(place(mark.from, mark.to)) title=(mark.label) {}
                    }
                } }
            }
        } }
        p.legend {
            @for (class, meaning) in [
                ("bar mirrored", "on the top page"),
                ("bar gateway", "behind the gateway"),
                ("bar dropped", "dropped"),
                ("mark call", "call"),
                ("mark failed_call", "failed call, drop or rejection"),
                ("mark repaired", "repair or form"),
            ] { span { i class=(class) {} " " (meaning) } }
        }
    }
}
