//! Toolhoist core.
