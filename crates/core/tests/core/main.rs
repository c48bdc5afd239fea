//! The core's rules, on a fake clock.

mod budget;
mod builtins;
mod busy_pages;
mod calls;
mod connection;
mod descriptors;
mod elsewhere;
mod fuzz;
mod lifecycle;
mod model;
mod names;
mod options;
mod page;
mod shared_cases;
mod wire;
