//! Toolhoist check.
