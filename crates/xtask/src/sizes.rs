//! Holds what visitors download to its gzipped size.

use std::io::Write;

use anyhow::{Result, ensure};
use flate2::{Compression, write::GzEncoder};
use xshell::Shell;

const LIMITS_KIB: [(&[&str], usize); 3] =
    [(&["dist/toolhoist.js", "dist/toolhoist.wasm"], 108), (&["dist/guest.js"], 11), (&["dist/site-kit.js"], 5)];

pub fn enforce(sh: &Shell) -> Result<()> {
    for (files, kib) in LIMITS_KIB {
        let mut size = 0;
        for file in files {
            let mut gzip = GzEncoder::new(Vec::new(), Compression::best());
            gzip.write_all(&sh.read_binary_file(file)?)?;
            size += gzip.finish()?.len();
        }
        let (names, limit) = (files.join(" + "), kib * 1024);
        println!("{names}: {size} of {limit} bytes gzipped");
        ensure!(size <= limit, "{names} is past its limit of {kib} KiB gzipped");
    }
    Ok(())
}
