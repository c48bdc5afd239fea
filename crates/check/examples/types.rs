//! Prints the TypeScript declarations of all that crosses to JavaScript.

use toolhoist_check::{chart, clues, export, findings, links, report, run, scenario, site, tour, visit};
use ts_rs::{Config, TS};

macro_rules! declare {
    ($($type:ty),* $(,)?) => {
        $(println!("{}export {}", <$type>::docs().unwrap_or_default(), <$type>::decl(&Config::default()));)*
    };
}

fn main() {
    println!("import type {{ Status, TimelineRecord, Tool }} from '../../../host/js/types.js';");
    declare!(chart::Chart, chart::PageSpan, chart::Lane, chart::Span, chart::Mark, chart::MarkKind);
    declare!(chart::RunningCall, visit::Visit, visit::Ending, links::Link, clues::Origin);
    declare!(export::Snapshot, findings::Finding, findings::Code, findings::Severity, report::Terminal);
    declare!(run::Options, run::Command, run::Observation, run::User, site::Survey, site::Location);
    declare!(clues::Clue, clues::Fact, clues::Excerpt, clues::Level, clues::FileLine, clues::Source, findings::Budget);
    declare!(clues::Account, clues::Ability, clues::Offer, clues::Problem, clues::Mention);
    declare!(scenario::Who, scenario::Filling, tour::Found, tour::Kind, run::Waited);
}
