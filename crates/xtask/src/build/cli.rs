//! The `toolhoist` command, and the Playwright fixture.

use anyhow::Result;
use xshell::Shell;

use super::bundler;

pub fn build(sh: &Shell) -> Result<()> {
    sh.remove_path("dist/cli")?;
    Ok(bundler(sh)
        .args(["cli=cli/main.ts", "playwright=cli/playwright/index.ts", "--outdir=dist"])
        // In one file, every command would wait for the packages of all the others.
        .args(["--splitting", "--chunk-names=cli/[name]-[hash]"])
        .args(["--format=esm", "--platform=node", "--packages=external", "--loader:.php=text"])
        .run()?)
}
