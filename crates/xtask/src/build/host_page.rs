//! The sandbox, as one folder for each of its two origins.

use anyhow::Result;
use xshell::Shell;

use super::bundle;

const HOST: &str = "dist/host-page/host";
const SITE: &str = "dist/host-page/site";
const BUNDLED_PACKAGES: [&str; 4] = ["@w3c/webmcp-polyfill", "comlink", "fflate", "preact"];

pub fn build(sh: &Shell) -> Result<()> {
    let module = |entry: &str, output: &str| bundle(sh, entry, output).args(["--format=esm", "--minify"]);
    module("host-page/main.ts", &format!("{HOST}/main.js")).run()?;
    module("host-page/main.css", &format!("{HOST}/main.css")).run()?;
    module("host-page/inspector/checker.ts", &format!("{HOST}/checker.js")).run()?;
    module("host-page/site/frame.ts", &format!("{SITE}/frame.js")).run()?;
    // php-wasm is GPL, so it stays out: the CLI fetches it and serves it at this path.
    module("host-page/site/worker.ts", &format!("{SITE}/worker.js"))
        .args(["--loader:.php=text", "--alias:@php-wasm/universal=/php/universal.js", "--external:/php/*"])
        .run()?;
    for script in ["service-worker", "admin"] {
        bundle(sh, &format!("host-page/site/{script}.ts"), &format!("{SITE}/{script}.js"))
            .args(["--format=iife", "--minify"])
            .run()?;
    }
    for (file, folder) in [("index.html", HOST), ("icon.svg", HOST), ("site/frame.html", SITE)] {
        sh.copy_file(format!("host-page/{file}"), folder)?;
    }

    let mut licences = String::new();
    for package in BUNDLED_PACKAGES {
        licences += &format!("{package}\n\n{}\n\n", sh.read_file(format!("node_modules/{package}/LICENSE"))?);
    }
    Ok(sh.write_file("dist/host-page/LICENSES.txt", licences)?)
}
