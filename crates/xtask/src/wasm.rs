//! Turns a crate into a wasm file and its JavaScript glue.

use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use wasm_bindgen_cli_support::Bindgen;
use xshell::{Shell, cmd};

use crate::setup::{self, WASM_TARGET, modified};

/// Inlining every function that has one caller saves bytes, but gzip then finds fewer repeats.
const OPTIMISE: [&str; 6] = [
    "--one-caller-inline-max-function-size=20",
    "-Oz",
    "-Oz",
    "--reorder-functions-by-name",
    "--strip-debug",
    "--strip-producers",
];

/// Shrinking is slow, so it is only for the file that visitors download.
#[derive(PartialEq)]
pub enum Size {
    Smallest,
    AsCompiled,
}

/// Writes the glue to `glue_folder` as `wasm.js` and `wasm.d.ts`, and the module to `output`.
pub fn bind(sh: &Shell, compiled: &Path, glue_folder: &str, output: &str, size: Size) -> Result<()> {
    let (glue, output) = (sh.current_dir().join(glue_folder), sh.current_dir().join(output));
    let oldest_output = modified(sh, glue.join("wasm.js")).min(modified(sh, &output));
    if oldest_output > modified(sh, compiled).max(modified(sh, std::env::current_exe()?)) {
        return Ok(());
    }
    Bindgen::new()
        .input_path(compiled)
        .out_name("wasm")
        .web(true)?
        .typescript(true)
        .omit_default_module_path(true)
        .remove_name_section(size == Size::AsCompiled)
        .generate(&glue)?;
    if size == Size::AsCompiled {
        return Ok(sh.copy_file(glue.join("wasm_bg.wasm"), output)?);
    }
    setup::node_tool(sh, "wasm-opt")
        .args(OPTIMISE)
        .arg(glue.join("wasm_bg.wasm"))
        .arg("-o")
        .arg(output)
        .quiet()
        .run()?;
    Ok(())
}

/// Compiles for wasm, and gives the path of `artefact`.
pub fn compile(sh: &Shell, selection: &[&str], artefact: &str) -> Result<PathBuf> {
    let sh = setup::wasm_shell(sh)?;
    // Panic locations would otherwise carry the builder's folders into the published file.
    let home = std::env::home_dir().context("there is no home folder")?;
    // Only a build of one crate type gets link-time optimisation.
    cmd!(sh, "cargo rustc --quiet --release --target {WASM_TARGET} --crate-type cdylib {selection...}")
        .env("CARGO_ENCODED_RUSTFLAGS", format!("--remap-path-prefix={}=~", home.display()))
        .quiet()
        .run()?;
    Ok(setup::target_folder(&sh).join(WASM_TARGET).join("release").join(artefact).with_extension("wasm"))
}
