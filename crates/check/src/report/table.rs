//! The page-by-tool table, before it is drawn.

use std::collections::{BTreeMap, BTreeSet};

use super::{Page, Presence};
use crate::text::natural;

pub struct Table<'a> {
    pub columns: Vec<Column<'a>>,
    /// By name, with a cell for each column.
    pub rows: Vec<(&'a str, Vec<Option<Presence>>)>,
}

pub struct Column<'a> {
    /// The tour's name for the page, or else its number.
    pub heading: String,
    pub page: &'a Page,
}

impl<'a> Table<'a> {
    /// A visitor's pages come first. A page that a scenario comes back to, and finds the same, has one column.
    pub fn new(pages: &'a [Page]) -> Self {
        let mut seen = BTreeSet::new();
        let mut distinct: Vec<&Page> =
            pages.iter().filter(|page| seen.insert((&page.name, &page.path, page.viewer(), &page.tools))).collect();
        distinct.sort_by_cached_key(|page| (page.logged_in, pages.iter().position(|first| first.user == page.user)));
        let mut rows = BTreeMap::new();
        for (position, page) in distinct.iter().enumerate() {
            for (tool, presence) in &page.tools {
                rows.entry(tool.as_str()).or_insert_with(|| vec![None; distinct.len()])[position] = Some(*presence);
            }
        }
        let mut rows: Vec<_> = rows.into_iter().collect();
        rows.sort_by(|left, right| natural(left.0, right.0));
        let column = |(position, page): (usize, &'a Page)| Column {
            heading: page.name.clone().unwrap_or_else(|| (position + 1).to_string()),
            page,
        };
        Self { columns: distinct.into_iter().enumerate().map(column).collect(), rows }
    }

    /// The states that the table shows, for its legend.
    pub fn states(&self) -> BTreeSet<Presence> {
        self.rows.iter().flat_map(|(_, cells)| cells).flatten().copied().collect()
    }
}

/// Runs of columns that were seen as the same user, each with that user.
pub fn groups<'c, 'a>(columns: &'c [Column<'a>]) -> impl Iterator<Item = (String, &'c [Column<'a>])> {
    let runs = columns.chunk_by(|left, right| left.page.viewer() == right.page.viewer());
    runs.map(|run| (run[0].page.viewer(), run))
}

impl Presence {
    /// Each state has its own shape, so that colour is never the only sign.
    pub(super) fn symbol(self) -> &'static str {
        match self {
            Self::Mirrored => "●",
            Self::Gateway => "◐",
            Self::Withdrawn => "○",
            Self::Form => "□",
            Self::Dropped => "✗",
            Self::Rejected => "!",
        }
    }

    pub(super) fn meaning(self) -> &'static str {
        match self {
            Self::Mirrored => "reached the agent",
            Self::Gateway => "behind the gateway",
            Self::Withdrawn => "withdrawn",
            Self::Form => "form that is no tool",
            Self::Dropped => "dropped",
            Self::Rejected => "rejected",
        }
    }
}
