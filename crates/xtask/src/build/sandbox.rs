//! WordPress in the browser: the library that a page imports, and what runs on the site's origin.

use anyhow::Result;
use xshell::Shell;

use super::{bundle, licences};

const SITE: &str = "dist/sandbox/site";

pub fn build(sh: &Shell) -> Result<()> {
    sh.remove_path("dist/sandbox")?;
    bundle_for_top_page(sh, "sandbox/index.ts", "dist/sandbox.js")?;
    let module = |entry: &str, output: &str| bundle(sh, entry, output).args(["--format=esm", "--minify"]);
    module("sandbox/frame/frame.ts", &format!("{SITE}/frame.js")).run()?;
    // php-wasm is GPL, so it stays out: the CLI fetches it and puts it beside the worker.
    let worker = format!("{SITE}/worker.js");
    module("sandbox/site/worker.ts", &worker).args(["--loader:.php=text", "--external:@php-wasm/*"]).run()?;
    redirect_import(sh, &worker, "@php-wasm/universal", "./php/universal.js")?;
    for script in ["service-worker", "admin"] {
        bundle(sh, &format!("sandbox/frame/{script}.ts"), &format!("{SITE}/{script}.js"))
            .args(["--format=iife", "--minify"])
            .run()?;
    }
    sh.copy_file("sandbox/frame/frame.html", SITE)?;
    licences(sh, &["comlink", "fflate"], "dist/sandbox/LICENSES.txt")
}

/// The result imports the host as it is published, from beside itself, so that a page loads the wasm once.
pub fn bundle_for_top_page(sh: &Shell, entry: &str, output: &str) -> Result<()> {
    bundle(sh, entry, output).args(["--format=esm", "--minify", "--external:*/toolhoist.js"]).run()?;
    redirect_import(sh, output, "../crates/host/js/toolhoist.js", "./toolhoist.js")
}

/// esbuild's command line cannot give an external module another relative path.
fn redirect_import(sh: &Shell, file: &str, from: &str, to: &str) -> Result<()> {
    Ok(sh.write_file(file, sh.read_file(file)?.replace(&format!("\"{from}\""), &format!("\"{to}\"")))?)
}
