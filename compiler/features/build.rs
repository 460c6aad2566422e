//! Embeds the metadata that the runtime has for the JDK's own reflective paths.

use std::path::Path;
use std::{env, fs};

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let folder = Path::new(&env::var("CARGO_MANIFEST_DIR")?).join("../../library");
    println!("cargo::rerun-if-changed={}", folder.display());
    let mut list = String::new();
    for file in rimage_jdk::files_under(&folder)?.iter().filter(|file| file.ends_with("reachability-metadata.json")) {
        list += &format!("({:?}, include_bytes!({file:?})),\n", file.strip_prefix(&folder)?);
    }
    Ok(fs::write(Path::new(&env::var("OUT_DIR")?).join("metadata.rs"), format!("&[{list}]"))?)
}
