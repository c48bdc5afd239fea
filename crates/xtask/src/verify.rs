//! Linters, tests and benchmarks.

use anyhow::Result;
use xshell::{Shell, cmd};

use crate::setup::{self, CHROMIUM, FIREFOX, PHP, PHPCS, WASM_TARGET};
use crate::{build, sizes, wasm};

/// Needs a build: the type checker reads the generated glue.
pub fn lint(sh: &Shell) -> Result<()> {
    setup::programs(sh, &[PHP, PHPCS])?;
    cmd!(sh, "cargo fmt --all --check").run()?;
    cmd!(sh, "cargo clippy --quiet --workspace --all-targets -- -D warnings").run()?;
    let wasm_sh = setup::wasm_shell(sh)?;
    cmd!(
        wasm_sh,
        "cargo clippy --quiet --workspace --exclude xtask --lib --examples --target {WASM_TARGET} -- -D warnings"
    )
    .run()?;
    cmd!(sh, "cargo doc --quiet --no-deps -p toolhoist-core -p toolhoist-host")
        .env("RUSTDOCFLAGS", "-D warnings")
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
    build_rust_example(sh)?;
    cmd!(sh, "playwright test").run()?;
    Ok(())
}

/// A browser test runs it, to show that the crates serve an app other than the npm package.
fn build_rust_example(sh: &Shell) -> Result<()> {
    let compiled = wasm::compile(sh, &["--package", "toolhoist-host", "--example", "embed"], "examples/embed")?;
    wasm::bind(sh, &compiled, "crates/host/examples/generated", "crates/host/examples/generated/embed.wasm")
}

pub fn bench(sh: &Shell, filters: &[String]) -> Result<()> {
    build::all(sh)?;
    setup::programs(sh, &[CHROMIUM, PHP])?;
    sizes::enforce(sh)?;
    cmd!(sh, "playwright test --config tests/bench {filters...}").run()?;
    Ok(())
}
