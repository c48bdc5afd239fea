//! The judge that the CLI and the inspector share, and the schema of its scenario files.

use anyhow::Result;
use xshell::Shell;

use crate::wasm;

pub fn build(sh: &Shell) -> Result<()> {
    wasm::build(sh, "toolhoist-check", "crates/check/js/generated", "dist/check.wasm")?;
    Ok(sh.copy_file("crates/check/scenario.schema.json", "dist/scenario.schema.json")?)
}
