//! One test binary, since each one costs a link.

mod chart;
mod findings;
mod reports;
mod runs;
mod scenarios;
mod sites;
mod support;
