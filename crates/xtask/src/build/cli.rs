//! The `toolhoist` command, and the Playwright fixture.

use anyhow::Result;
use xshell::Shell;

use super::bundle;

pub fn build(sh: &Shell) -> Result<()> {
    for (entry, output) in [("cli/main.ts", "dist/cli.js"), ("cli/playwright/index.ts", "dist/playwright.js")] {
        bundle(sh, entry, output)
            .args(["--format=esm", "--platform=node", "--packages=external", "--loader:.php=text"])
            .run()?;
    }
    Ok(())
}
