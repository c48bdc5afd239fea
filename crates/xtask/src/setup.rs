//! Fetches what a fresh machine lacks, into ignored folders or through apt when already root.

use std::path::{Path, PathBuf};
use std::time::SystemTime;

use anyhow::{Context, Result, bail};
use xshell::{Shell, cmd};

pub const WASM_TARGET: &str = "wasm32-unknown-unknown";
const CONDA_RUST: &str = "1.96.0";

/// A program that the tests need, with the packages that provide it.
pub struct Program {
    /// Commands of which one succeeds when the program is usable.
    probes: &'static [&'static [&'static str]],
    apt: &'static str,
    brew: &'static str,
}

pub const CHROMIUM: Program =
    Program { probes: &[&["node", "dist/cli.js", "--which-browser"]], apt: "chromium", brew: "--cask google-chrome" };
pub const FIREFOX: Program = Program {
    probes: &[&["firefox-esr", "--version"], &["firefox", "--version"]],
    apt: "firefox-esr",
    brew: "--cask firefox",
};
pub const PHP: Program = Program {
    probes: &[&[
        "php",
        "-r",
        "exit(array_diff(['pdo_sqlite', 'mbstring', 'dom', 'zip'], get_loaded_extensions()) ? 1 : 0);",
    ]],
    apt: "php-cli php-sqlite3 php-mbstring php-xml php-zip",
    brew: "php",
};
pub const PHPCS: Program =
    Program { probes: &[&["phpcs", "--version"]], apt: "php-codesniffer", brew: "php-code-sniffer" };

pub fn programs(sh: &Shell, wanted: &[Program]) -> Result<()> {
    let works = |probe: &&[&str]| sh.cmd(probe[0]).args(&probe[1..]).quiet().output().is_ok();
    let missing: Vec<&Program> = wanted.iter().filter(|program| !program.probes.iter().any(works)).collect();
    if missing.is_empty() {
        return Ok(());
    }
    if cfg!(target_os = "macos") {
        let installs: Vec<String> = missing.iter().map(|program| format!("brew install {}", program.brew)).collect();
        bail!("some programs are missing. Run: {}", installs.join(" && "));
    }
    let packages: Vec<&str> = missing.iter().flat_map(|program| program.apt.split(' ')).collect();
    if which::which("apt-get").is_err() || cmd!(sh, "id -u").read()? != "0" {
        bail!("some programs are missing. Run as root: apt-get install {}", packages.join(" "));
    }
    cmd!(sh, "apt-get update -qq").run()?;
    cmd!(sh, "apt-get install -y -qq --no-install-recommends {packages...}")
        .env("DEBIAN_FRONTEND", "noninteractive")
        .ignore_stdout()
        .run()?;
    Ok(())
}

/// When a file was last written, if it is there.
pub fn modified(sh: &Shell, file: impl AsRef<Path>) -> Option<SystemTime> {
    sh.current_dir().join(file).metadata().and_then(|data| data.modified()).ok()
}

/// Installs the npm packages, unless the lock file is the one last installed.
pub fn npm_packages(sh: &Shell) -> Result<()> {
    match (modified(sh, "package-lock.json"), modified(sh, "node_modules/.package-lock.json")) {
        (Some(locked), Some(installed)) if locked <= installed => Ok(()),
        // No scripts: `prepare` would come back here, and no dependency needs its own.
        _ => cmd!(sh, "npm ci --ignore-scripts --loglevel=error").run().context("Node.js and npm are needed"),
    }
}

/// A shell whose `cargo` can build for wasm.
pub fn wasm_shell(sh: &Shell) -> Result<Shell> {
    let sh = sh.clone();
    let library = cmd!(sh, "rustc --print target-libdir --target {WASM_TARGET}").read()?;
    if sh.path_exists(library) {
        return Ok(sh);
    }
    let prefix = sh.var_os("TOOLHOIST_RUST").map_or_else(|| sh.current_dir().join(".cache/rust"), PathBuf::from);
    if !prefix.join("lib/rustlib").join(WASM_TARGET).exists() {
        if which::which("micromamba").is_err() {
            cmd!(sh, "rustup target add {WASM_TARGET}")
                .run()
                .with_context(|| format!("Rust has no wasm target. Run: rustup target add {WASM_TARGET}"))?;
            return Ok(sh);
        }
        cmd!(
            sh,
            "micromamba create -y -q -p {prefix} -c conda-forge rust={CONDA_RUST} rust-std-{WASM_TARGET}={CONDA_RUST}"
        )
        .run()?;
    }
    prepend_to_path(&sh, prefix.join("bin"))?;
    // Two compilers in one folder would rebuild each other's macros on every run.
    sh.set_var("CARGO_TARGET_DIR", target_folder(&sh).join("conda"));
    sh.set_var("CARGO", prefix.join("bin/cargo"));
    Ok(sh)
}

pub fn target_folder(sh: &Shell) -> PathBuf {
    sh.current_dir().join(sh.var_os("CARGO_TARGET_DIR").unwrap_or("target".into()))
}

pub fn prepend_to_path(sh: &Shell, folder: PathBuf) -> Result<()> {
    let path = sh.var_os("PATH").unwrap_or_default();
    sh.set_var("PATH", std::env::join_paths([folder].into_iter().chain(std::env::split_paths(&path)))?);
    Ok(())
}
