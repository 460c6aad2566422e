//! `rimage home`, which sets up a folder with the files that build tools look for in a GraalVM installation.

use std::env;
use std::fs::{self, Permissions};
use std::io::Write;
use std::os::unix::fs::PermissionsExt;
use std::path::{self, Path};

use anyhow::{Context, Result, ensure};
use rimage_jdk::Jdk;

use crate::commands::agent;

const SCHEMA: &str = include_str!("reachability-metadata-schema.json");
/// This subfolder marks a folder as one that this command made, and may overwrite.
const MARK: &str = "lib/rimage";
/// The variable that names where `-agentlib` looks after the JDK's own folder.
const LIBRARY_PATH: &str = if cfg!(target_os = "macos") { "DYLD_LIBRARY_PATH" } else { "LD_LIBRARY_PATH" };

/// Fills the folder, and returns the lines to print. The programs in the folder are scripts that run this `rimage` and
/// the JDK's tools from their present locations.
pub fn set_up(folder: &Path, jdk: Option<&Path>) -> Result<Vec<String>> {
    let (jdk, folder) = (Jdk::find(jdk)?, path::absolute(folder)?);
    ensure!(
        folder.join(MARK).is_dir() || fs::read_dir(&folder).map_or(true, |mut files| files.next().is_none()),
        "{} is not empty\n  fix: name a new folder",
        folder.display()
    );
    let (jdk_home, agent) = (jdk.home().canonicalize()?, agent::library()?);
    let write = |name: &str, bytes: &[u8], mode: u32| {
        let path = folder.join(name);
        replace(&path, bytes, mode).with_context(|| format!("cannot write {}", path.display()))
    };
    let script = |name: &str, line: String| {
        write(&format!("bin/{name}"), format!("#!/bin/sh\n{line} \"$@\"\n").as_bytes(), 0o755)
    };

    write(&format!("{MARK}/{}", agent.file_name().unwrap_or_default().display()), &fs::read(&agent)?, 0o755)?;
    write("lib/svm/schemas/reachability-metadata-schema.json", SCHEMA.as_bytes(), 0o644)?;
    write("release", &fs::read(jdk_home.join("release"))?, 0o644)?;
    let libraries = format!("{LIBRARY_PATH}={}${{{LIBRARY_PATH}:+:${LIBRARY_PATH}}}", quoted(&folder.join(MARK))?);
    for tool in rimage_jdk::files_under(&jdk_home.join("bin"))? {
        let name = tool.file_name().unwrap_or_default().to_string_lossy();
        let setting = if name == "java" { format!("export {libraries}\n") } else { String::new() };
        script(&name, format!("{setting}exec {}", quoted(&tool)?))?;
    }
    let rimage = quoted(&env::current_exe()?)?;
    let default_jdk = format!("[ -n \"$RIMAGE_JDK\" ] || export RIMAGE_JDK={}", quoted(&jdk_home)?);
    script("native-image", format!("{default_jdk}\nexec {rimage} native-image"))?;
    script("native-image-configure", format!("exec {rimage} configure"))?;
    Ok(vec![format!("export GRAALVM_HOME={}", quoted(&folder)?)])
}

/// Replaces a file by renaming, so that a program that has the old file open is not disturbed.
fn replace(path: &Path, bytes: &[u8], mode: u32) -> Result<()> {
    let folder = path.parent().unwrap_or(path);
    fs::create_dir_all(folder)?;
    let mut file = tempfile::NamedTempFile::new_in(folder)?;
    file.write_all(bytes)?;
    file.as_file().set_permissions(Permissions::from_mode(mode))?;
    Ok(file.persist(path).map(drop)?)
}

/// Quotes a path as one word for the shell.
fn quoted(path: &Path) -> Result<String> {
    let text = path.to_str().with_context(|| format!("{} is not UTF-8", path.display()))?;
    Ok(format!("'{}'", text.replace('\'', r"'\''")))
}
