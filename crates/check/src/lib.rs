//! Judges what a Toolhoist proxy saw. No browser and no clock: observations go in, commands and reports come out.
//!
//! [`findings`] and [`chart`] serve the inspector as well as `toolhoist check`, which drives a [`run::Run`].

mod answer;
mod bindings;
pub mod chart;
pub mod clues;
mod expect;
pub mod export;
pub mod findings;
pub mod links;
pub mod listing;
pub mod map;
pub mod report;
pub mod run;
pub mod scenario;
mod schema;
pub mod secrets;
pub mod site;
mod text;
pub mod tool;
pub mod tour;
pub mod visit;
