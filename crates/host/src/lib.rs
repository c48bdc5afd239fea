//! Toolhoist host.
