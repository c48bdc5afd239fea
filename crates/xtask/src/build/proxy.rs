//! What embedders load: the host, its element and the guest.

use anyhow::Result;
use xshell::{Shell, cmd};

use super::bundle;
use crate::wasm;

pub fn build(sh: &Shell) -> Result<()> {
    cmd!(
        sh,
        "cargo run --quiet --package toolhoist-core --features types --example typescript crates/core/js/generated"
    )
    .quiet()
    .run()?;
    let selection = ["--package", "toolhoist-host", "--features", "exports"];
    wasm::bind(
        sh,
        &wasm::compile(sh, &selection, "toolhoist_host")?,
        "crates/host/js/generated",
        "dist/toolhoist.wasm",
        wasm::Size::Smallest,
    )?;
    bundle(sh, "crates/host/js/toolhoist.ts", "dist/toolhoist.js").args(["--format=esm", "--minify"]).run()?;
    // The element imports the host as it is published, so a page that uses both loads the wasm once.
    let element = bundle(sh, "crates/host/js/element.ts", "dist/element.js").args(["--format=esm", "--minify"]);
    element.arg("--external:./toolhoist.js").run()?;
    bundle(sh, "guest/index.ts", "dist/guest.js").args(["--format=iife", "--minify"]).run()?;
    Ok(())
}
