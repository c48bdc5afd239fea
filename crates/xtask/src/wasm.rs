//! Turns a crate into an optimised wasm file and its JavaScript glue.

use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use walrus::{FunctionKind, Module};
use wasm_bindgen_cli_support::Bindgen;
use xshell::{Shell, cmd};

use crate::setup::{self, WASM_TARGET};

/// Where the standard library begins to word a panic. No hook is set, so the words would never be shown.
const PANIC_ENTRIES: [&str; 7] =
    ["::panicking::", "::slice_error_fail", "::unwrap_failed", "::expect_failed", "::slice_index_fail", "::len_mismatch_fail", "::handle_alloc_error"];

/// Writes the glue to `glue_folder` as `wasm.js` and `wasm.d.ts`, and the module to `output`.
pub fn build(sh: &Shell, package: &str, glue_folder: &str, output: &str) -> Result<()> {
    let compiled = compile(sh, &["--package", package], &package.replace('-', "_"))?;
    let (glue, output) = (sh.current_dir().join(glue_folder), sh.current_dir().join(output));
    let modified = |file: &Path| file.metadata().and_then(|data| data.modified()).ok();
    if modified(&glue.join("wasm.js")).min(modified(&output)) > modified(&compiled).max(modified(&std::env::current_exe()?)) {
        return Ok(());
    }
    let mut bindgen = Bindgen::new();
    bindgen.input_path(compiled).out_name("wasm").web(true)?.typescript(true).omit_default_module_path(true);
    let mut bound = bindgen.generate_output()?;
    trap_on_panic(bound.wasm_mut());
    let renamed = shorten_imports(bound.wasm_mut());
    bound.emit(&glue)?;
    let script = renamed.iter().fold(sh.read_file(glue.join("wasm.js"))?, |script, (long, short)| script.replace(long, short));
    sh.write_file(glue.join("wasm.js"), script)?;
    cmd!(sh, "wasm-opt --one-caller-inline-max-function-size=0 -Oz -Oz --reorder-functions-by-name --strip-debug --strip-producers {glue}/wasm_bg.wasm -o {output}").quiet().run()?;
    Ok(())
}

/// Compiles for wasm, and gives the path of `artefact`.
fn compile(sh: &Shell, selection: &[&str], artefact: &str) -> Result<PathBuf> {
    let sh = setup::wasm_shell(sh)?;
    // Panic locations would otherwise carry the builder's folders into the published file.
    let home = std::env::home_dir().context("there is no home folder")?;
    cmd!(sh, "cargo build --quiet --release --target {WASM_TARGET} {selection...}")
        .env("CARGO_ENCODED_RUSTFLAGS", format!("--remap-path-prefix={}=~", home.display()))
        .quiet()
        .run()?;
    Ok(setup::target_folder(&sh).join(WASM_TARGET).join("release").join(artefact).with_extension("wasm"))
}

/// A panic ends in a trap anyway. Going there at once lets the optimiser drop the formatting code.
fn trap_on_panic(module: &mut Module) {
    for function in module.funcs.iter_mut() {
        let is_panic = function.name.as_ref().is_some_and(|name| {
            ["core", "std", "alloc"].iter().any(|library| name.starts_with(library))
                && PANIC_ENTRIES.iter().any(|entry| name.contains(entry))
                && !name.contains("panic_count")
        });
        if let (true, FunctionKind::Local(local)) = (is_panic, &mut function.kind) {
            let mut body = local.builder_mut().func_body();
            body.instrs_mut().clear();
            body.unreachable();
        }
    }
}

/// Each import's name ends in a hash, which stands in both files and does not compress. Gives the old and new names.
fn shorten_imports(module: &mut Module) -> Vec<(String, String)> {
    let hashed = module.imports.iter_mut().filter(|import| import.name.starts_with("__wbg_"));
    let renamed = hashed.enumerate().map(|(index, import)| {
        let short = format!("i{index}");
        (std::mem::replace(&mut import.name, short.clone()), short)
    });
    renamed.collect()
}
