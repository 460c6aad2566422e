//! Copies the sources of the `libc` crate with their conditions turned to macOS, and holds the runtime's constants
//! against them.

use std::error::Error;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::{env, fs};

const CONDITIONS: [(&str, &str); 6] = [
    ("target_os = \"macos\"", "all()"),
    ("target_vendor = \"apple\"", "all()"),
    ("target_os = \"linux\"", "any()"),
    ("target_env = \"musl\"", "any()"),
    // It must not ask for macOS's libraries.
    ("link(name = \"iconv\")", "allow(unused)"),
    ("#[link(name = \"m\")]", ""),
];
/// The runtime's files and folders that hold constants of macOS.
const RUNTIME: [&str; 5] =
    ["rt-darwin/src", "rt-darwin/java", "rt-posix/java/Errno.java", "rt-posix/java/Posix.java", "rt-posix/java/net"];

fn main() -> Result<(), Box<dyn Error>> {
    let out = PathBuf::from(env::var("OUT_DIR")?);
    let mut cargo = Command::new(env::var("CARGO")?);
    cargo.args(["metadata", "--format-version=1", "--manifest-path=../Cargo.toml", "--filter-platform"]);
    let metadata = String::from_utf8(cargo.arg(env::var("TARGET")?).output()?.stdout)?;
    let mut manifests = metadata.split('"').filter_map(|text| text.strip_suffix("/Cargo.toml"));
    let libc = manifests.find(|folder| folder.rsplit('/').next().is_some_and(|name| name.starts_with("libc-0.")));
    let mut declarations = String::new();
    copy(&Path::new(libc.ok_or("cargo metadata names no libc")?).join("src"), &out.join("libc"), &mut declarations)?;

    let mut checks = String::new();
    for path in RUNTIME.map(|path| Path::new("../../..").join(path)) {
        println!("cargo::rerun-if-changed={}", path.display());
        for (name, value) in read_all(&path)?.lines().filter_map(constant) {
            if declarations.contains(&format!("pub const {name}:")) {
                let message = format!("the runtime has a wrong {name} for macOS");
                checks += &format!("const _: () = assert!({name} as i64 == {value}, {message:?});\n");
            }
        }
    }
    Ok(fs::write(out.join("checks.rs"), checks)?)
}

/// The text of a file, or of all files beneath a folder.
fn read_all(path: &Path) -> std::io::Result<String> {
    if path.is_dir() {
        fs::read_dir(path)?.map(|entry| read_all(&entry?.path())).collect()
    } else {
        fs::read_to_string(path)
    }
}

/// The name and value in a line of Rust or Java that declares a plain number.
fn constant(line: &str) -> Option<(&str, &str)> {
    let (declaration, value) = line.strip_suffix(';')?.split_once(" = ")?;
    let is_constant = declaration.contains("const ") || declaration.contains("static final ");
    let is_number = value.starts_with(|c: char| c.is_ascii_digit() || c == '-') && !value.contains(' ');
    (is_constant && is_number).then_some((declaration.split(':').next()?.rsplit(' ').next()?, value))
}

/// `declarations` gets the text of the files that apply to macOS.
fn copy(from: &Path, to: &Path, declarations: &mut String) -> std::io::Result<()> {
    if from.is_dir() {
        fs::create_dir_all(to)?;
        let mut names = fs::read_dir(from)?.map(|entry| entry.map(|entry| entry.file_name()));
        return names.try_for_each(|name| name.and_then(|name| copy(&from.join(&name), &to.join(name), declarations)));
    }
    let mut text = CONDITIONS.iter().fold(fs::read_to_string(from)?, |text, (old, new)| text.replace(old, new));
    if to.ends_with("libc/lib.rs") {
        // An included file can have no inner attributes.
        text.drain(..text.find("#[macro_use]").unwrap_or(0));
    }
    if to.iter().any(|name| name == "apple") || to.ends_with("unix/bsd/mod.rs") || to.ends_with("unix/mod.rs") {
        declarations.push_str(&text);
    }
    fs::write(to, text)
}
