//! Turns a crate into an optimised wasm file and its JavaScript glue.

use anyhow::Result;
use wasm_bindgen_cli_support::Bindgen;
use xshell::{Shell, cmd};

use crate::setup::{self, WASM_TARGET};

/// Writes the glue to `glue_folder` as `wasm.js` and `wasm.d.ts`, and the module to `output`.
pub fn build(sh: &Shell, package: &str, glue_folder: &str, output: &str) -> Result<()> {
    let sh = setup::wasm_shell(sh)?;
    // Panic locations would otherwise carry the builder's folders into the published file.
    let home = sh.var("HOME").unwrap_or_default();
    cmd!(sh, "cargo build --quiet --release --target {WASM_TARGET} --package {package}")
        .env("CARGO_ENCODED_RUSTFLAGS", format!("--remap-path-prefix={home}=~"))
        .run()?;
    let compiled = setup::target_folder(&sh)
        .join(WASM_TARGET)
        .join("release")
        .join(package.replace('-', "_"))
        .with_extension("wasm");
    let modified = |file: &std::path::Path| file.metadata().and_then(|data| data.modified()).ok();
    let glue = sh.current_dir().join(glue_folder);
    if glue.exists() && modified(&sh.current_dir().join(output)) > modified(&compiled) {
        return Ok(());
    }
    Bindgen::new()
        .input_path(compiled)
        .out_name("wasm")
        .web(true)?
        .typescript(true)
        .omit_default_module_path(true)
        .generate(&glue)?;
    let bound = glue.join("wasm_bg.wasm");
    cmd!(sh, "wasm-opt -Oz --strip-debug --strip-producers {bound} -o {output}").run()?;
    Ok(())
}
