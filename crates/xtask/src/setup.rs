//! Fetches what a fresh machine lacks, into ignored folders or through apt when already root.

use std::path::{Path, PathBuf};
use std::time::SystemTime;

use anyhow::{Context, Result, bail, ensure};
use xshell::{Cmd, Shell, cmd};

pub const WASM_TARGET: &str = "wasm32-unknown-unknown";
const CONDA_RUST: &str = "1.96.0";
/// Where the tests look for servers that are not installed.
const SERVERS: &str = ".cache/servers";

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
        "exit(array_diff(['pdo_sqlite', 'mysqli', 'mbstring', 'dom', 'zip'], get_loaded_extensions()) ? 1 : 0);",
    ]],
    apt: "php-cli php-sqlite3 php-mysql php-mbstring php-xml php-zip",
    brew: "php",
};
pub const PHPCS: Program =
    Program { probes: &[&["phpcs", "--version"]], apt: "php-codesniffer", brew: "php-code-sniffer" };
/// Debian's `-core` package has the server and no service.
pub const MARIADB: Program = Program {
    probes: &[&["mariadbd", "--version"], &["/usr/sbin/mariadbd", "--version"]],
    apt: "mariadb-server-core",
    brew: "mariadb",
};
pub const OPENSSL: Program = Program { probes: &[&["openssl", "version"]], apt: "openssl", brew: "openssl" };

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
    apt_install(sh, &missing.iter().flat_map(|program| program.apt.split(' ')).collect::<Vec<_>>())
}

fn is_root(sh: &Shell) -> Result<bool> {
    Ok(cmd!(sh, "id -u").read()? == "0")
}

fn apt_install(sh: &Shell, packages: &[&str]) -> Result<()> {
    if which::which("apt-get").is_err() || !is_root(sh)? {
        bail!("some programs are missing. Run as root: apt-get install {}", packages.join(" "));
    }
    cmd!(sh, "apt-get update -qq").run()?;
    cmd!(sh, "apt-get install -y -qq --no-install-recommends {packages...}")
        .env("DEBIAN_FRONTEND", "noninteractive")
        .ignore_stdout()
        .run()?;
    Ok(())
}

/// nginx and PHP-FPM. Installing Debian's packages would start two services, now and at every boot, so they are only
/// unpacked into the checkout. Needs PHP.
pub fn web_servers(sh: &Shell) -> Result<()> {
    let php = sh.cmd("php").args(["-r", "echo PHP_MAJOR_VERSION, '.', PHP_MINOR_VERSION;"]).read()?;
    let unpacked = sh.current_dir().join(SERVERS);
    let runs = |command: &str| {
        let places = [PathBuf::new(), "/usr/sbin".into(), unpacked.join("usr/sbin")];
        places.iter().any(|place| sh.cmd(place.join(command)).arg("-v").quiet().output().is_ok())
    };
    let mut missing = Vec::new();
    if !runs("nginx") {
        missing.push("nginx".to_owned());
    }
    if !runs(&format!("php-fpm{php}")) && !runs("php-fpm") {
        missing.push(format!("php{php}-fpm"));
    }
    if missing.is_empty() {
        return Ok(());
    }
    ensure!(which::which("apt-get").is_ok(), "some programs are missing. Install: {}", missing.join(" "));
    if is_root(sh)? {
        // PHP-FPM links to these, which only the smallest systems lack.
        apt_install(sh, &["libacl1", "libapparmor1", "libsystemd0"])?;
    }
    let downloads = sh.create_temp_dir()?;
    let _inside = sh.push_dir(downloads.path());
    cmd!(sh, "apt-get download -qq -o APT::Sandbox::User=root {missing...}").run()?;
    sh.create_dir(&unpacked)?;
    for package in sh.read_dir(".")? {
        cmd!(sh, "dpkg --extract {package} {unpacked}").quiet().run()?;
    }
    Ok(())
}

/// A command for npm or for a tool that it installed. On Windows these are `.cmd` files, which start only by full name.
pub fn node_tool<'a>(sh: &'a Shell, name: &str) -> Cmd<'a> {
    let found = which::which_in(name, sh.var_os("PATH"), sh.current_dir());
    sh.cmd(found.unwrap_or_else(|_| name.into()))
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
        _ => node_tool(sh, "npm")
            .args(["ci", "--ignore-scripts", "--loglevel=error"])
            .run()
            .context("Node.js and npm are needed"),
    }
}

/// A shell whose `cargo` can build for wasm.
pub fn wasm_shell(sh: &Shell) -> Result<Shell> {
    let sh = sh.clone();
    let library = cmd!(sh, "rustc --print target-libdir --target {WASM_TARGET}").read()?;
    if sh.path_exists(&library) {
        return Ok(sh);
    }
    let prefix = sh.var_os("TOOLHOIST_RUST").map_or_else(|| sh.current_dir().join(".cache/rust"), PathBuf::from);
    if !prefix.join("lib/rustlib").join(WASM_TARGET).exists() {
        let has_conda = which::which("micromamba").is_ok();
        let mut rustup = cmd!(sh, "rustup target add {WASM_TARGET}");
        if has_conda {
            // There is another way, so a rustup that is cut off from its server should say so at once.
            rustup = rustup.env("RUSTUP_MAX_RETRIES", "0").env("RUSTUP_DOWNLOAD_TIMEOUT", "10");
        }
        // The `rustc` in use need not be rustup's.
        if rustup.run().is_ok() && sh.path_exists(&library) {
            return Ok(sh);
        }
        ensure!(has_conda, "Rust has no wasm target. Run: rustup target add {WASM_TARGET}");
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
