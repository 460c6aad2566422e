//! Embeds the rules and the metadata of each area of `library/`.

use std::path::Path;
use std::{env, fs};

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let root = Path::new(&env::var("CARGO_MANIFEST_DIR")?).join("../..");
    println!("cargo::rerun-if-changed={}", root.join("library").display());
    let files = rimage_jdk::files_under(&root.join("library"))?;
    for (name, product) in [("rules.toml", "rules.rs"), ("reachability-metadata.json", "metadata.rs")] {
        let mut list = String::new();
        for file in files.iter().filter(|file| file.ends_with(name)) {
            list += &format!("({:?}, include_str!({file:?})),\n", file.strip_prefix(&root)?);
        }
        fs::write(Path::new(&env::var("OUT_DIR")?).join(product), format!("&[{list}]"))?;
    }
    Ok(())
}
