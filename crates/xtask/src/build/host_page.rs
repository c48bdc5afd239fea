//! The inspector.

use anyhow::Result;
use xshell::Shell;

use super::{bundle, licences, sandbox};

const FOLDER: &str = "dist/host-page";

pub fn build(sh: &Shell) -> Result<()> {
    sh.remove_path(FOLDER)?;
    sandbox::bundle_for_top_page(sh, "host-page/main.ts", &format!("{FOLDER}/main.js"))?;
    for (entry, output) in [("main.css", "main.css"), ("inspector/checker.ts", "checker.js")] {
        bundle(sh, &format!("host-page/{entry}"), &format!("{FOLDER}/{output}"))
            .args(["--format=esm", "--minify"])
            .run()?;
    }
    // One line, so that the lines of a page's inline scripts keep their numbers. The name marks its stack frames as ours.
    let diagnostics = format!("{FOLDER}/diagnostics.js");
    bundle(sh, "crates/check/js/diagnostics/index.ts", &diagnostics)
        .args(["--format=iife", "--minify", "--supported:template-literal=false"])
        .run()?;
    let script = sh.read_file(&diagnostics)?;
    let tagged = format!("document.currentScript.remove();{}//# sourceURL=toolhoist-diagnostics", script.trim_end());
    sh.write_file(diagnostics, tagged)?;
    for file in ["index.html", "icon.svg"] {
        sh.copy_file(format!("host-page/{file}"), FOLDER)?;
    }
    licences(sh, &["@w3c/webmcp-polyfill", "comlink", "fflate", "preact"], &format!("{FOLDER}/LICENSES.txt"))
}
