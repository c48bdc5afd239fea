//! The check part of `dist/`.

use anyhow::Result;
use xshell::Shell;

pub fn build(_sh: &Shell) -> Result<()> {
    Ok(())
}
