//! Linters, tests and benchmarks.

use anyhow::Result;
use xshell::{Shell, cmd};

use crate::setup::{self, CHROMIUM, FIREFOX, PHP, PHPCS, WASM_TARGET};
use crate::{build, sizes};

/// Needs a build: the type checker reads the generated glue.
pub fn lint(sh: &Shell) -> Result<()> {
    setup::programs(sh, &[PHP, PHPCS])?;
    cmd!(sh, "cargo fmt --all --check").run()?;
    cmd!(sh, "cargo clippy --quiet --workspace --all-targets -- -D warnings").run()?;
    let wasm = setup::wasm_shell(sh)?;
    cmd!(
        wasm,
        "cargo clippy --quiet --workspace --exclude xtask --lib --examples --target {WASM_TARGET} -- -D warnings"
    )
    .run()?;
    cmd!(sh, "tsc --strict --noEmit").run()?;
    cmd!(sh, "biome ci --error-on-warnings").run()?;
    cmd!(sh, "phpcs -q").run()?;
    Ok(())
}

pub fn test(sh: &Shell) -> Result<()> {
    build::all(sh)?;
    setup::programs(sh, &[CHROMIUM, FIREFOX, PHP, PHPCS])?;
    lint(sh)?;
    sizes::enforce(sh)?;
    cmd!(sh, "cargo test --quiet --workspace --exclude xtask").run()?;
    cmd!(sh, "playwright test").run()?;
    Ok(())
}

pub fn bench(sh: &Shell, suites: &[String]) -> Result<()> {
    build::all(sh)?;
    setup::programs(sh, &[CHROMIUM, PHP])?;
    sizes::enforce(sh)?;
    cmd!(sh, "playwright test --config tests/bench {suites...}").run()?;
    Ok(())
}
