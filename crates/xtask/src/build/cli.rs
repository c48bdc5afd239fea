//! The `toolhoist` command.

use anyhow::Result;
use xshell::Shell;

use super::bundle;

pub fn build(sh: &Shell) -> Result<()> {
    Ok(bundle(sh, "cli/main.ts", "dist/cli.js")
        .args(["--format=esm", "--platform=node", "--packages=external"])
        .run()?)
}
