//! Gets OpenJDK's tests from Debian's source package, once, into `target/openjdk`.

use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

use qemu_tests::{run, target_folder, write};

const PACKAGE: &str = "openjdk-17";

/// A folder that holds these folders of OpenJDK's sources.
pub fn fetch(folders: &[&str]) -> Result<PathBuf, String> {
    let sources = target_folder().join("openjdk/sources");
    if sources.is_dir() {
        return Ok(sources);
    }
    fs::create_dir_all(sources.parent().unwrap()).unwrap();
    let work = tempfile::tempdir_in(sources.parent().unwrap()).unwrap();
    let archive = download(work.path()).map_err(|cause| {
        format!(
            "cannot get Debian's source package {PACKAGE}: {cause}\n  fix: name a checkout of OpenJDK with --sources"
        )
    })?;
    let unpacked = work.path().join("unpacked");
    fs::create_dir(&unpacked).unwrap();
    let mut tar = Command::new("tar");
    tar.arg("-xf").arg(archive).arg("-C").arg(&unpacked).args(["--strip-components=1", "--wildcards"]);
    run(tar.args(folders.iter().map(|folder| format!("*/{folder}")))).succeeded();
    fs::rename(unpacked, &sources).unwrap();
    Ok(sources)
}

/// Uses the machine's own mirror, with lists of its own, so that it needs no root and changes no setting of apt.
fn download(folder: &Path) -> Result<PathBuf, String> {
    let apt_get = |arguments: &[&str]| {
        let output =
            Command::new("apt-get").current_dir(folder).args(arguments).output().map_err(|cause| cause.to_string())?;
        let [text, errors] = [output.stdout, output.stderr].map(|bytes| String::from_utf8_lossy(&bytes).into_owned());
        if output.status.success() { Ok(text) } else { Err(errors) }
    };
    let mirrors =
        ["indextargets", "--format", "deb-src $(REPO_URI) $(RELEASE) main", "Origin: Debian", "Component: main"];
    write(&folder.join("sources.list"), apt_get(&mirrors)?);
    fs::create_dir_all(folder.join("lists/partial")).unwrap();
    let places = [
        ("Etc::SourceList", "sources.list"),
        ("Etc::SourceParts", "none"),
        ("State::Lists", "lists"),
        ("Cache", "cache"),
    ];
    let options = places.map(|(key, name)| format!("-oDir::{key}={}", folder.join(name).display()));
    for command in [&["update"][..], &["source", "--download-only", PACKAGE]] {
        apt_get(&[&options.each_ref().map(String::as_str)[..], command].concat())?;
    }
    let files = rimage_jdk::files_under(folder).unwrap();
    files.into_iter().find(|file| file.to_string_lossy().ends_with(".orig.tar.xz")).ok_or("it has no tarball".into())
}
