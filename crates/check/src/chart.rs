//! Lays a timeline out for drawing: a row of pages, and a lane for each tool name.

use std::collections::HashMap;

use serde::{Deserialize, Serialize};
use toolhoist_core::timeline::{Event, Record};
use toolhoist_core::{DocumentId, Status};
use url::Url;

use crate::site::page_name;
use crate::text::{duration, visible, wire_name};
use crate::visit::{Ending, Visit};

/// Times are the records' own. Whatever is still open ends at `to`.
#[derive(Debug, Serialize)]
#[cfg_attr(feature = "types", derive(ts_rs::TS))]
pub struct Chart {
    pub from: f64,
    pub to: f64,
    pub pages: Vec<PageSpan>,
    pub lanes: Vec<Lane>,
}

/// The life of one document. It is `nested` if it sits inside another page, as the Customizer's preview does.
#[derive(Debug, Serialize)]
#[cfg_attr(feature = "types", derive(ts_rs::TS))]
pub struct PageSpan {
    pub from: f64,
    pub to: f64,
    pub label: String,
    pub path: String,
    pub nested: bool,
    /// What sets it apart from an ordinary page.
    pub note: Option<String>,
    pub failed: bool,
}

#[derive(Debug, Serialize)]
#[cfg_attr(feature = "types", derive(ts_rs::TS))]
pub struct Lane {
    pub tool: String,
    pub spans: Vec<Span>,
    pub marks: Vec<Mark>,
}

#[derive(Debug, Serialize)]
#[cfg_attr(feature = "types", derive(ts_rs::TS))]
pub struct Span {
    pub from: f64,
    pub to: f64,
    pub label: String,
    #[cfg_attr(feature = "types", ts(type = "Status"))]
    pub status: Status,
}

/// A call lasts from `from` to `to`, and the other kinds are instants.
#[derive(Debug, Serialize)]
#[cfg_attr(feature = "types", derive(ts_rs::TS))]
pub struct Mark {
    pub from: f64,
    pub to: f64,
    pub label: String,
    pub kind: MarkKind,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
#[serde(rename_all = "snake_case")]
#[cfg_attr(feature = "types", derive(ts_rs::TS))]
pub enum MarkKind {
    Call,
    FailedCall,
    RunningCall,
    Dropped,
    Rejected,
    Repaired,
    Form,
}

/// A call has no record until it ends.
#[derive(Deserialize)]
#[cfg_attr(feature = "types", derive(ts_rs::TS))]
pub struct RunningCall {
    pub tool: String,
    pub from: f64,
}

/// How deep the site's own frame is. Documents deeper than that are inside a page.
pub(crate) fn outermost_depth(records: &[Record]) -> Option<u32> {
    let depth = |record: &Record| if let Event::Document { depth, .. } = record.event { Some(depth) } else { None };
    records.iter().filter_map(depth).min()
}

pub fn chart(records: &[Record], home: Option<&Url>, now: Option<f64>) -> Chart {
    live_chart(records, &[], &[], home, now)
}

/// With what the records cannot tell: how each page was answered, and the calls that have not ended.
pub fn live_chart(
    records: &[Record],
    visits: &[Visit],
    running: &[RunningCall],
    home: Option<&Url>,
    now: Option<f64>,
) -> Chart {
    let times = || records.iter().map(|record| record.at).chain(visits.iter().map(|visit| visit.at));
    let from = times().reduce(f64::min).unwrap_or(0.0);
    let to = times().chain(now).fold(from, f64::max);
    let mut layout = Layout {
        chart: Chart { from, to, pages: Vec::new(), lanes: Vec::new() },
        outermost: outermost_depth(records),
        pages: HashMap::new(),
        lanes: HashMap::new(),
        open: HashMap::new(),
    };
    for record in records {
        layout.place(record, home);
    }
    for call in running {
        layout.mark(&call.tool, MarkKind::RunningCall, (call.from.max(from), to), "Running");
    }
    layout.chart.add_visits(visits, home);
    layout.chart
}

impl Chart {
    fn add_visits(&mut self, visits: &[Visit], home: Option<&Url>) {
        let connected: Vec<usize> = (0..self.pages.len()).filter(|page| !self.pages[*page].nested).collect();
        for (position, visit) in visits.iter().enumerate() {
            let Some(note) = visit.note() else { continue };
            let next_visit = visits.get(position + 1).map_or(self.to, |next| next.at);
            let path = if visit.url.is_empty() { "A page".into() } else { page_name(&visit.url, home) };
            let path = visible(&path).into_owned();
            let begun = connected.partition_point(|page| self.pages[*page].from <= visit.at);
            let page = if visit.ending == Ending::Guest {
                // Its guest says hello a moment before or after it has loaded, and a script may change its address.
                let near = || connected.iter().skip(begun.saturating_sub(1)).take(2).copied();
                let is_open = |page: &usize| self.pages[*page].to >= visit.at && self.pages[*page].from <= next_visit;
                let has_path = |page: &usize| self.pages[*page].path == path;
                let Some(page) = near().filter(is_open).find(has_path).or(near().find(is_open)) else { continue };
                page
            } else {
                let to = connected.get(begun).map_or(next_visit, |next| self.pages[*next].from.min(next_visit));
                let label = String::new();
                self.pages.push(PageSpan { from: visit.at, to, label, path, nested: false, note: None, failed: false });
                self.pages.len() - 1
            };
            let page = &mut self.pages[page];
            page.label = format!("{} ({note})", page.path);
            (page.note, page.failed) = (Some(note), visit.has_failed());
        }
        self.pages.sort_by(|left, right| left.from.total_cmp(&right.from));
    }
}

struct Layout<'a> {
    chart: Chart,
    outermost: Option<u32>,
    pages: HashMap<DocumentId, usize>,
    lanes: HashMap<&'a str, usize>,
    /// The lane and the position of each span that has not ended.
    open: HashMap<DocumentId, HashMap<&'a str, (usize, usize)>>,
}

impl<'a> Layout<'a> {
    fn place(&mut self, &Record { at, ref event, .. }: &'a Record, home: Option<&Url>) {
        match event {
            Event::Document { document, url, depth } => {
                let path = visible(&page_name(url, home)).into_owned();
                let nested = Some(*depth) != self.outermost;
                let label = if nested { format!("{path}, inside the page") } else { path.clone() };
                self.pages.insert(*document, self.chart.pages.len());
                self.chart.pages.push(PageSpan {
                    from: at,
                    to: self.chart.to,
                    label,
                    path,
                    nested,
                    note: None,
                    failed: false,
                });
            }
            Event::Left { document, .. } => {
                if let Some(page) = self.pages.get(document) {
                    self.chart.pages[*page].to = at;
                }
                for (lane, span) in self.open.remove(document).unwrap_or_default().into_values() {
                    self.chart.lanes[lane].spans[span].to = at;
                }
            }
            Event::Registered { document, tool, status } | Event::Moved { document, tool, status } => {
                self.begin(*document, tool, *status, at);
            }
            Event::Removed { document, tool, .. } => self.end(*document, tool, at),
            Event::Dropped { document, tool, reason, message, .. } => {
                self.begin(*document, tool, Status::Dropped, at);
                self.mark(tool, MarkKind::Dropped, (at, at), &format!("Dropped ({}): {message}", wire_name(reason)));
            }
            Event::Rejected { tool, error, message, .. } => {
                self.mark(tool, MarkKind::Rejected, (at, at), &format!("Rejected with {error}: {message}"));
            }
            Event::Repaired { tool, message, .. } => self.mark(tool, MarkKind::Repaired, (at, at), message),
            Event::Form { tool, .. } => self.mark(tool, MarkKind::Form, (at, at), "A form, which stayed in the frame"),
            Event::Call { tool, duration_ms, error, .. } => {
                let (times, took) = (((at - duration_ms).max(self.chart.from), at), duration(*duration_ms));
                match error.as_ref().map(wire_name) {
                    None => self.mark(tool, MarkKind::Call, times, &format!("Call, {took}")),
                    Some(code) => {
                        self.mark(tool, MarkKind::FailedCall, times, &format!("Call failed ({code}), {took}"))
                    }
                }
            }
            Event::Loaded { .. } | Event::Legacy { .. } | Event::Refused { .. } | Event::Unreached { .. } => {}
        }
    }

    fn lane(&mut self, tool: &'a str) -> usize {
        *self.lanes.entry(tool).or_insert_with(|| {
            let name = if tool.is_empty() { "(no name)".into() } else { visible(tool).into_owned() };
            self.chart.lanes.push(Lane { tool: name, spans: Vec::new(), marks: Vec::new() });
            self.chart.lanes.len() - 1
        })
    }

    fn begin(&mut self, document: DocumentId, tool: &'a str, status: Status, at: f64) {
        self.end(document, tool, at);
        let state = match status {
            Status::Mirrored => "Mirrored",
            Status::Gateway => "Behind the gateway",
            Status::Dropped => "Dropped",
        };
        let label = match self.pages.get(&document) {
            Some(page) => format!("{state} on {}", self.chart.pages[*page].path),
            None => state.into(),
        };
        let lane = self.lane(tool);
        let spans = &mut self.chart.lanes[lane].spans;
        self.open.entry(document).or_default().insert(tool, (lane, spans.len()));
        spans.push(Span { from: at, to: self.chart.to, label, status });
    }

    fn end(&mut self, document: DocumentId, tool: &str, at: f64) {
        if let Some((lane, span)) = self.open.get_mut(&document).and_then(|open| open.remove(tool)) {
            self.chart.lanes[lane].spans[span].to = at;
        }
    }

    fn mark(&mut self, tool: &'a str, kind: MarkKind, (from, to): (f64, f64), label: &str) {
        let lane = self.lane(tool);
        self.chart.lanes[lane].marks.push(Mark { from, to, label: visible(label).into_owned(), kind });
    }
}
