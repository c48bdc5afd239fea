//! Writes `dist/`, one part after another.

mod check;
mod cli;
mod host_page;
mod proxy;
mod sandbox;
mod wordpress;

use anyhow::{Result, bail};
use xshell::{Cmd, Shell};

use crate::setup;

type Step = fn(&Shell) -> Result<()>;

/// In order: a part may use what an earlier one wrote.
const PARTS: [(&str, Step); 7] = [
    ("proxy", proxy::build),
    ("wordpress", wordpress::build),
    ("check", check::build),
    ("sandbox", sandbox::build),
    ("host-page", host_page::build),
    ("cli", cli::build),
    ("types", types),
];

pub fn all(sh: &Shell) -> Result<()> {
    parts(sh, &[])
}

/// Builds the named parts, or all of them when none is named.
pub fn parts(sh: &Shell, names: &[String]) -> Result<()> {
    let known = PARTS.map(|(name, _)| name);
    if let Some(name) = names.iter().find(|name| !known.contains(&name.as_str())) {
        bail!("there is no part `{name}`. The parts are: {}", known.join(", "));
    }
    setup::npm_packages(sh)?;
    sh.create_dir("dist")?;
    for (name, build) in PARTS {
        if names.is_empty() || names.iter().any(|wanted| wanted == name) {
            eprintln!("Building {name}");
            build(sh)?;
        }
    }
    Ok(())
}

fn types(sh: &Shell) -> Result<()> {
    sh.remove_path("dist/types")?;
    Ok(setup::node_tool(sh, "tsc").args(["--project", "tsconfig.package.json"]).quiet().run()?)
}

/// Writes the licences of the npm packages that a bundle holds.
fn licences(sh: &Shell, packages: &[&str], output: &str) -> Result<()> {
    let mut text = String::new();
    for package in packages {
        text += &format!("{package}\n\n{}\n\n", sh.read_file(format!("node_modules/{package}/LICENSE"))?);
    }
    Ok(sh.write_file(output, text)?)
}

fn bundler(sh: &Shell) -> Cmd<'_> {
    setup::node_tool(sh, "esbuild").args(["--bundle", "--target=es2022", "--log-level=warning"]).quiet()
}

/// An esbuild command that bundles `entry` into `output`; add the format and any other flags.
fn bundle<'a>(sh: &'a Shell, entry: &str, output: &str) -> Cmd<'a> {
    bundler(sh).arg(entry).arg(format!("--outfile={output}"))
}
