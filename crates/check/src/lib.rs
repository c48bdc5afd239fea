//! Judges what a Toolhoist proxy saw. No browser and no clock: observations go in, commands and reports come out.
//!
//! [`findings`] and [`chart`] serve the inspector as well as `toolhoist check`, which drives a [`run::Run`].

mod bindings;
pub mod chart;
mod expect;
pub mod export;
pub mod findings;
pub mod report;
pub mod run;
pub mod scenario;
mod schema;
mod secrets;
pub mod site;
mod text;
pub mod tool;
mod tour;
