//! Linters, tests and benchmarks.

use anyhow::Result;
use xshell::{Shell, cmd};

use crate::setup::{self, CHROMIUM, FIREFOX, MARIADB, OPENSSL, PHP, PHPCS, WASM_TARGET, node_tool};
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
    node_tool(sh, "tsc").args(["--strict", "--noEmit"]).run()?;
    node_tool(sh, "biome").args(["ci", "--error-on-warnings"]).run()?;
    cmd!(sh, "phpcs -q").run()?;
    Ok(())
}

/// Builds, and fetches every program that a test needs.
pub fn prepare(sh: &Shell) -> Result<()> {
    build::all(sh)?;
    build_rust_example(sh)?;
    setup::programs(sh, &[CHROMIUM, FIREFOX, PHP, PHPCS, MARIADB, OPENSSL])?;
    setup::web_servers(sh)
}

pub fn test(sh: &Shell) -> Result<()> {
    prepare(sh)?;
    lint(sh)?;
    sizes::enforce(sh)?;
    cmd!(sh, "cargo test --quiet --workspace --exclude xtask").run()?;
    node_tool(sh, "playwright").arg("test").run()?;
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
    node_tool(sh, "playwright").args(["test", "--config", "tests/bench"]).args(filters).run()?;
    Ok(())
}
