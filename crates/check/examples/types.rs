//! Prints the TypeScript declarations of all that crosses to JavaScript.

use toolhoist_check::{chart, export, findings, report, run, site};
use ts_rs::{Config, TS};

macro_rules! declare {
    ($($type:ty),* $(,)?) => {
        $(println!("{}export {}", <$type>::docs().unwrap_or_default(), <$type>::decl(&Config::default()));)*
    };
}

fn main() {
    println!("import type {{ Status, TimelineRecord, Tool }} from '../../../host/js/types.js';");
    declare!(chart::Chart, chart::PageSpan, chart::Lane, chart::Span, chart::Mark, chart::MarkKind);
    declare!(export::Snapshot, findings::Finding, findings::Code, findings::Severity, report::Terminal);
    declare!(run::Options, run::Command, run::Observation, run::PageError, site::Survey, site::Location);
}
