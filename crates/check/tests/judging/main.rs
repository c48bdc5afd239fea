//! One test binary, since each one costs a link.

mod chart;
mod clues;
mod findings;
mod listing;
mod maps;
mod reports;
mod runs;
mod scenarios;
mod secrets;
mod sites;
mod steps;
mod support;
mod tours;
mod visits;
