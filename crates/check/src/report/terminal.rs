//! The report for a person at a terminal, or reading a CI log.

use std::collections::BTreeMap;

use anstyle::{AnsiColor, Style};
use serde::Deserialize;
use textwrap::core::display_width;

use super::table::{Column, Table, groups};
use super::{Presence, Report, StepReport, StepStatus, Verdict};
use crate::clues::Source;
use crate::findings::{Finding, Severity};
use crate::text::{count, duration, shorten, some_of, visible, wire_name};

const BOLD: Style = Style::new().bold();
const DIM: Style = Style::new().dimmed();
const RED: Style = AnsiColor::Red.on_default();
const GREEN: Style = AnsiColor::Green.on_default();
const YELLOW: Style = AnsiColor::Yellow.on_default();
const BLUE: Style = AnsiColor::Blue.on_default();

const NAME_WIDTH: usize = 64;
const ROWS_SHOWN: usize = 100;
const FINDINGS_SHOWN_PER_CODE: usize = 10;
const EVERYTHING: &str = "--json and --html have them all.";

#[derive(Clone, Copy, Deserialize)]
#[cfg_attr(feature = "types", derive(ts_rs::TS))]
pub struct Terminal {
    pub columns: usize,
    pub color: bool,
}

impl Terminal {
    fn paint(self, style: Style, text: &str) -> String {
        if self.color { format!("{style}{}{style:#}", visible(text)) } else { visible(text).into_owned() }
    }

    /// `label` starts the first line, and the others line up after it.
    fn paragraph(self, label: &str, text: &str) -> String {
        let indent = " ".repeat(display_width(label));
        let text: Vec<_> = text.lines().map(visible).collect();
        let layout = textwrap::Options::new(self.columns.clamp(40, 120))
            .initial_indent(label)
            .subsequent_indent(&indent)
            .word_splitter(textwrap::WordSplitter::NoHyphenation)
            .break_words(false);
        textwrap::fill(&text.join("\n"), layout) + "\n"
    }

    /// The lines of progress for the steps from `first` on. Several scenarios each come under their name.
    pub fn steps(self, steps: &[StepReport], first: usize, has_several_files: bool) -> String {
        let with_heading = |at: usize| match &steps[at].scenario {
            Some(file) if has_several_files && (at == 0 || steps[at - 1].scenario != steps[at].scenario) => {
                format!("{}{}\n{}", if at == 0 { "" } else { "\n" }, self.paint(BOLD, file), self.step(&steps[at]))
            }
            _ => self.step(&steps[at]),
        };
        (first..steps.len()).map(with_heading).collect()
    }

    pub fn step(self, step: &StepReport) -> String {
        let (mark, note) = match step.status {
            StepStatus::Passed => (self.paint(GREEN, "✓"), duration(step.duration_ms)),
            StepStatus::Failed => {
                let line = step.line.map_or(String::new(), |line| format!("line {line}, "));
                (self.paint(RED, "✗"), line + &duration(step.duration_ms))
            }
            StepStatus::Skipped => (self.paint(DIM, "-"), "skipped".into()),
        };
        let message = step.message.as_ref().map_or(String::new(), |message| self.paragraph("    ", message));
        format!("  {mark} {} {}\n{message}", visible(&step.title), self.paint(DIM, &format!("({note})")))
    }

    /// All that follows the lines of progress.
    pub fn report(self, report: &Report) -> String {
        let table = Table::new(&report.pages);
        let mut sections = Vec::new();
        if !table.rows.is_empty() {
            sections.extend(self.table(&table));
            sections.extend(self.sources(report));
        }
        for findings in report.findings.chunk_by(|left, right| left.code == right.code) {
            sections.extend(findings.iter().take(FINDINGS_SHOWN_PER_CODE).map(|finding| self.finding(finding)));
            if let Some(rest) = findings.get(FINDINGS_SHOWN_PER_CODE..).filter(|rest| !rest.is_empty()) {
                sections.push(format!("And {} more {}. {EVERYTHING}\n", rest.len(), wire_name(&rest[0].code)));
            }
        }
        sections.extend(report.caveat().map(|caveat| self.paragraph("", caveat)));
        let style = if report.verdict() == Verdict::Passed { GREEN } else { RED };
        let headline = self.paint(style.bold(), &format!("{}:", report.headline()));
        sections.push(match &report.error {
            // Not wrapped, so that each `file:line:column` starts a line.
            Some(error) => error.lines().fold(headline, |text, line| format!("{text}\n{}", visible(line))) + "\n",
            None => format!("{headline} {}\n", report.summary(table.rows.len())),
        });
        let gap = if report.steps.is_empty() { "" } else { "\n" };
        format!("{gap}{}", sections.join("\n"))
    }

    fn finding(self, finding: &Finding) -> String {
        let style = match finding.severity {
            Severity::Error => RED,
            Severity::Warning => YELLOW,
            Severity::Note => BLUE,
        };
        let severity = self.paint(style.bold(), &wire_name(&finding.severity));
        let mut text = format!("{severity} {}", self.paint(BOLD, &wire_name(&finding.code)));
        if !finding.tools.is_empty() {
            text += &format!(": {}", visible(&some_of(&finding.tools, 4)));
        }
        text += &format!("\n{}", self.paragraph("  ", &finding.message));
        text.extend(finding.figures.iter().take(3).map(|figure| self.paragraph("  ", figure)));
        if !finding.pages.is_empty() {
            text += &self.paragraph(&format!("  {} ", self.paint(DIM, "On: ")), &some_of(&finding.pages, 4));
        }
        if !finding.sources.is_empty() {
            let sources: Vec<String> = finding.sources.iter().map(ToString::to_string).collect();
            text += &self.paragraph(&format!("  {} ", self.paint(DIM, "In: ")), &some_of(&sources, 4));
        }
        text + &self.paragraph(&format!("  {} ", self.paint(DIM, "Fix:")), &finding.remedy)
    }

    /// Where the tools are written. Those of one line share a row.
    fn sources(self, report: &Report) -> Option<String> {
        let mut by_source: BTreeMap<&Source, Vec<&str>> = BTreeMap::new();
        for (source, tool) in report.tools.iter().flat_map(|tool| tool.sources.iter().map(move |source| (source, tool)))
        {
            by_source.entry(source).or_default().push(&tool.name);
        }
        let width = by_source.keys().take(ROWS_SHOWN).map(|source| display_width(&source.to_string())).max()?;
        let row = |(source, names): (&&Source, &Vec<&str>)| {
            format!("{}  {}\n", self.paint(DIM, &format!("{:width$}", source.to_string())), some_of(names, 3))
        };
        Some(by_source.iter().take(ROWS_SHOWN).map(row).collect())
    }

    fn symbol(self, presence: Presence) -> String {
        let style = match presence {
            Presence::Mirrored => GREEN,
            Presence::Gateway | Presence::Form => YELLOW,
            Presence::Withdrawn => DIM,
            Presence::Dropped | Presence::Rejected => RED,
        };
        self.paint(style, presence.symbol())
    }

    /// One block, or several where the columns do not fit side by side, and the legend.
    fn table(self, table: &Table) -> Vec<String> {
        // What went wrong must not be among the rows that are cut.
        let mut rows: Vec<_> = table.rows.iter().map(|(name, cells)| (shorten(name, NAME_WIDTH), cells)).collect();
        if rows.len() > ROWS_SHOWN {
            rows.sort_by_key(|(_, cells)| cells.iter().max().is_some_and(|worst| *worst <= Some(Presence::Gateway)));
            rows.truncate(ROWS_SHOWN);
        }
        let name_width = rows.iter().map(|(name, _)| display_width(name)).max().unwrap_or(0).max("Tool".len());
        let pad = |text: &str, width: usize| format!("{text}{}", " ".repeat(width.saturating_sub(display_width(text))));
        let mut blocks: Vec<Vec<String>> = Vec::new();
        let mut position = 0;
        let mut width = usize::MAX / 2;
        for (user, group) in groups(&table.columns) {
            for columns in runs_within(group, self.columns.saturating_sub(name_width + 3).max(24)) {
                let headings: Vec<&str> = columns.iter().map(|column| column.heading.as_str()).collect();
                let part_width = display_width(&headings.join("  ")).max(display_width(&user));
                let mut lines = vec![self.paint(BOLD, &user), self.paint(DIM, &headings.join("  "))];
                lines.extend(rows.iter().map(|(_, cells)| {
                    let cell = |(heading, cell): (&&str, &Option<Presence>)| {
                        let symbol = cell.map_or_else(|| self.paint(DIM, "·"), |presence| self.symbol(presence));
                        pad(&(" ".repeat((display_width(heading) - 1) / 2) + &symbol), display_width(heading) + 2)
                    };
                    headings.iter().zip(&cells[position..]).map(cell).collect::<String>().trim_end().to_owned()
                }));
                position += columns.len();
                if width + 3 + part_width > self.columns {
                    let names = rows.iter().map(|(name, _)| visible(name).into_owned());
                    blocks.push([String::new(), self.paint(DIM, "Tool")].into_iter().chain(names).collect());
                    width = name_width;
                }
                for (line, part) in blocks.last_mut().into_iter().flatten().zip(lines) {
                    *line = pad(line, width + 3) + &part;
                }
                width += 3 + part_width;
            }
        }
        let mut sections: Vec<String> = blocks.iter().map(|lines| lines.join("\n") + "\n").collect();
        sections.push(self.legend(table));
        sections
    }

    fn legend(self, table: &Table) -> String {
        let mut legend = String::new();
        if table.rows.len() > ROWS_SHOWN {
            legend += &format!("And {}. {EVERYTHING}\n", count(table.rows.len() - ROWS_SHOWN, "more tool"));
        }
        for column in table.columns.iter().filter(|column| column.page.name.is_none()) {
            legend += &format!("{} {}\n", self.paint(DIM, &column.heading), visible(&column.page.path));
        }
        let states = table.states().into_iter().map(|state| format!("{} {}", self.symbol(state), state.meaning()));
        legend + &states.collect::<Vec<_>>().chunks(3).map(|line| line.join("   ") + "\n").collect::<String>()
    }
}

/// Splits columns into runs whose headings fit side by side.
fn runs_within<'c, 'a>(mut columns: &'c [Column<'a>], room: usize) -> impl Iterator<Item = &'c [Column<'a>]> {
    std::iter::from_fn(move || {
        let mut width = 0;
        let fitting = columns.iter().take_while(|column| {
            width += display_width(&column.heading) + 2;
            width <= room + 2
        });
        columns.split_off(..fitting.count().max(1))
    })
}
