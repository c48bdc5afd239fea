//! Linters, tests and benchmarks.

use anyhow::{Result, anyhow};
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
    // Installing mostly waits for the network and the disk, so it goes on beside the build.
    let installer = sh.clone();
    let installing = std::thread::spawn(move || {
        setup::programs(&installer, &[FIREFOX, PHP, PHPCS, MARIADB, OPENSSL])?;
        setup::web_servers(&installer)
    });
    let built = build::all(sh).and_then(|()| build_rust_example(sh));
    installing.join().map_err(|_| anyhow!("installing the tests' programs panicked"))?.and(built)?;
    // It is the built command that finds a browser.
    setup::programs(sh, &[CHROMIUM])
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
    let folder = "crates/host/examples/generated";
    wasm::bind(sh, &compiled, folder, &format!("{folder}/embed.wasm"), wasm::Size::AsCompiled)
}

pub fn bench(sh: &Shell, filters: &[String]) -> Result<()> {
    build::all(sh)?;
    setup::programs(sh, &[CHROMIUM, PHP])?;
    sizes::enforce(sh)?;
    node_tool(sh, "playwright").args(["test", "--config", "tests/bench"]).args(filters).run()?;
    Ok(())
}
