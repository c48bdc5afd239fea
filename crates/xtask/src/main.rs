//! Set-up, build, start, test and bench. Each command first fetches what it needs.

mod build;
mod setup;
mod sizes;
mod verify;
mod wasm;

use std::path::Path;
use std::process::ExitCode;

use anyhow::{Result, bail};
use xshell::{Shell, cmd};

const USAGE: &str = "\
cargo xtask start [SERVE OPTIONS]   build, then serve the sandbox on loopback
cargo xtask test [--long]           lint, build and run every test; --long adds the soak and long property runs
cargo xtask build [PART]...         write dist/; parts: proxy, wordpress, check, sandbox, host-page, cli, types
cargo xtask setup                   build, and fetch the programs that the tests need, to run some of them alone
cargo xtask lint                    formatters, linters and the type checker
cargo xtask bench [FILTER]...       benchmarks whose file name matches, such as proxy or features";

fn main() -> ExitCode {
    let arguments: Vec<String> = std::env::args().skip(1).collect();
    match run(&arguments) {
        Ok(()) => ExitCode::SUCCESS,
        Err(error) => {
            eprintln!("error: {error:#}");
            ExitCode::FAILURE
        }
    }
}

fn run(arguments: &[String]) -> Result<()> {
    let sh = workspace_shell()?;
    let Some((command, rest)) = arguments.split_first() else {
        bail!("name a command:\n{USAGE}");
    };
    match (command.as_str(), rest) {
        ("build", parts) => build::parts(&sh, parts),
        ("start", options) => {
            build::all(&sh)?;
            Ok(cmd!(sh, "node dist/cli.js serve {options...}").run()?)
        }
        ("lint", []) => {
            build::all(&sh)?;
            verify::lint(&sh)
        }
        ("setup", []) => verify::prepare(&sh),
        ("test", []) => verify::test(&sh),
        ("test", [flag]) if flag == "--long" => {
            sh.set_var("TOOLHOIST_LONG", "1");
            verify::test(&sh)
        }
        ("bench", suites) => verify::bench(&sh, suites),
        _ => bail!("cannot run `{}`:\n{USAGE}", arguments.join(" ")),
    }
}

/// A shell at the workspace root, with the npm tools on its path and downloads kept in the checkout.
fn workspace_shell() -> Result<Shell> {
    let sh = Shell::new()?;
    // Read at run time: checkouts that share a target folder share this binary too.
    let manifest = sh.var("CARGO_MANIFEST_DIR")?;
    sh.change_dir(Path::new(&manifest).ancestors().nth(2).unwrap_or(Path::new(".")));
    setup::prepend_to_path(&sh, sh.current_dir().join("node_modules/.bin"))?;
    if sh.var_os("TOOLHOIST_CACHE").is_none() {
        sh.set_var("TOOLHOIST_CACHE", sh.current_dir().join(".cache/downloads"));
    }
    Ok(sh)
}
