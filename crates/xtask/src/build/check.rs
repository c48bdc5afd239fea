//! The judge that the CLI and the inspector share, the script that gathers its clues, and the schema of its scenario files.

use anyhow::Result;
use xshell::{Shell, cmd};

use super::bundle;
use crate::wasm;

pub fn build(sh: &Shell) -> Result<()> {
    let compiled = wasm::compile(sh, &["--package", "toolhoist-check"], "toolhoist_check")?;
    wasm::bind(sh, &compiled, "crates/check/js/generated", "dist/check.wasm", wasm::Size::AsCompiled)?;
    let types = cmd!(sh, "cargo run --quiet --package toolhoist-check --features types --example types").read()?;
    sh.write_file("crates/check/js/generated/types.ts", types)?;
    bundle(sh, "crates/check/js/diagnostics/index.ts", "dist/diagnostics.js").arg("--format=iife").run()?;
    Ok(sh.copy_file("crates/check/scenario.schema.json", "dist/scenario.schema.json")?)
}
