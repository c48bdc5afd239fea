//! The WordPress plugin as a folder and as a zip, the site kit, and the example plugins.

use std::io::{Cursor, Write};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use xshell::Shell;
use zip::{ZipWriter, write::SimpleFileOptions};

use super::bundle;

const OUTPUT: &str = "dist/wordpress";
const PLUGIN: &str = "dist/wordpress/toolhoist";
const FOR_DIRECTORY: &str = "target/wordpress-org/toolhoist";

/// Each script's entry, its name in the plugin and its format.
const SCRIPTS: [(&str, &str, &str); 4] = [
    ("loader/index", "loader", "iife"),
    ("client/index", "client", "iife"),
    ("editor/index", "editor", "iife"),
    ("site-kit", "site-kit", "esm"),
];

pub fn build(sh: &Shell) -> Result<()> {
    sh.remove_path(OUTPUT)?;
    copy_folder(sh, "wordpress/plugin", PLUGIN)?;
    copy_folder(sh, "fixtures/plugins", &format!("{OUTPUT}/examples"))?;
    sh.copy_file("LICENSE", PLUGIN)?;

    let assets = format!("{PLUGIN}/assets");
    for (entry, output, format) in SCRIPTS {
        bundle(sh, &format!("wordpress/src/{entry}.ts"), &format!("{assets}/{output}.js"))
            .args([&format!("--format={format}"), "--minify"])
            .run()?;
    }
    sh.copy_file(format!("{assets}/site-kit.js"), "dist")?;
    sh.copy_file("dist/guest.js", &assets).context("the plugin embeds the guest. Run: cargo xtask build proxy")?;
    write_zip(sh, PLUGIN, "dist/toolhoist-wordpress.zip")?;
    build_for_directory(sh)
}

/// The plugin as wordpress.org wants it: with the source of its scripts, and without `Update URI`. Everywhere else that
/// header stays, since it keeps a stranger's plugin of the same name from being offered as an update.
fn build_for_directory(sh: &Shell) -> Result<()> {
    sh.remove_path(FOR_DIRECTORY)?;
    copy_folder(sh, PLUGIN, FOR_DIRECTORY)?;
    for source in ["wordpress/src", "guest"] {
        copy_folder(sh, source, &format!("{FOR_DIRECTORY}/source/{source}"))?;
    }
    let main = format!("{FOR_DIRECTORY}/toolhoist.php");
    let text = sh.read_file(&main)?;
    sh.write_file(main, text.split_inclusive('\n').filter(|line| !line.contains("Update URI:")).collect::<String>())?;
    write_zip(sh, FOR_DIRECTORY, &format!("{FOR_DIRECTORY}.zip"))
}

/// Entries are sorted and undated, so the same sources give the same zip.
fn write_zip(sh: &Shell, folder: &str, output: &str) -> Result<()> {
    let mut zip = ZipWriter::new(Cursor::new(Vec::new()));
    for file in files_in(sh, folder)? {
        zip.start_file_from_path(Path::new("toolhoist").join(&file), SimpleFileOptions::default())?;
        zip.write_all(&sh.read_binary_file(Path::new(folder).join(file))?)?;
    }
    Ok(sh.write_file(output, zip.finish()?.into_inner())?)
}

fn copy_folder(sh: &Shell, from: &str, to: &str) -> Result<()> {
    for file in files_in(sh, from)? {
        sh.write_file(Path::new(to).join(&file), sh.read_binary_file(Path::new(from).join(&file))?)?;
    }
    Ok(())
}

/// Every file under `folder`, relative to it.
fn files_in(sh: &Shell, folder: &str) -> Result<Vec<PathBuf>> {
    let root = sh.current_dir().join(folder);
    let mut files = Vec::new();
    for entry in walkdir::WalkDir::new(&root).sort_by_file_name() {
        let entry = entry?;
        if entry.file_type().is_file() {
            files.push(entry.path().strip_prefix(&root)?.to_owned());
        }
    }
    Ok(files)
}
