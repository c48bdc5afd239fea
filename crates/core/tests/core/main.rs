//! The core's rules, on a fake clock.

mod budget;
mod builtins;
mod calls;
mod connection;
mod descriptors;
mod fuzz;
mod lifecycle;
mod model;
mod options;
mod page;
mod shared_cases;
mod wire;
