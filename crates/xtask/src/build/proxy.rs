//! What embedders load: the host, its element and the guest.

use anyhow::Result;
use xshell::Shell;

use super::bundle;
use crate::wasm;

pub fn build(sh: &Shell) -> Result<()> {
    wasm::build(sh, "toolhoist-host", "crates/host/js/generated", "dist/toolhoist.wasm")?;
    bundle(sh, "crates/host/js/index.ts", "dist/toolhoist.js").args(["--format=esm", "--minify"]).run()?;
    bundle(sh, "guest/index.ts", "dist/guest.js").args(["--format=iife", "--minify"]).run()?;
    Ok(())
}
