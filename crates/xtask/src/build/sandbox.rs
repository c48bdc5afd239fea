//! WordPress in the browser: the library that a page imports, what runs on the site's origin, and what prepares a site.

use anyhow::Result;
use xshell::Shell;

use super::{bundle, licences};

/// What a sandbox's folder has under fixed names, and under a name that changes with the code.
const ENTRIES: &str = "dist/sandbox/entries";
const SCRIPTS: &str = "dist/sandbox/scripts";

pub fn build(sh: &Shell) -> Result<()> {
    sh.remove_path("dist/sandbox")?;
    bundle_for_top_page(sh, "sandbox/index.ts", "dist/sandbox.js")?;
    bundle_for_top_page(sh, "sandbox/page/page.ts", &format!("{SCRIPTS}/page.js"))?;
    for (entry, folder, format) in [
        ("frame/frame", SCRIPTS, "esm"),
        ("site/worker", SCRIPTS, "esm"),
        ("frame/page-script", SCRIPTS, "iife"),
        ("frame/service-worker", ENTRIES, "iife"),
    ] {
        let name = entry.rsplit('/').next().unwrap_or(entry);
        bundle(sh, &format!("sandbox/{entry}.ts"), &format!("{folder}/{name}.js"))
            .args([&format!("--format={format}"), "--minify", "--loader:.php=text"])
            .run()?;
    }
    bundle(sh, "cli/prepare/worker.ts", "dist/sandbox/prepare.js")
        .args(["--format=esm", "--platform=node", "--packages=external", "--loader:.php=text"])
        .run()?;
    sh.copy_file("sandbox/frame/frame.html", ENTRIES)?;
    sh.copy_file("sandbox/page/index.html", "dist/sandbox")?;
    licences(sh, &["@w3c/webmcp-polyfill", "comlink", "fflate"], "dist/sandbox/LICENSES.txt")
}

/// The result imports the host as it is published, from beside itself, so that a page loads the wasm once.
pub fn bundle_for_top_page(sh: &Shell, entry: &str, output: &str) -> Result<()> {
    bundle(sh, entry, output)
        .args(["--format=esm", "--minify", "--loader:.php=text", "--external:*/toolhoist.js"])
        .run()?;
    // esbuild's command line cannot give an external module another relative path.
    Ok(sh.write_file(
        output,
        sh.read_file(output)?.replace("\"../crates/host/js/toolhoist.js\"", "\"./toolhoist.js\""),
    )?)
}
