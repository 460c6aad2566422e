//! Runs `javac`.

use std::ffi::OsStr;
use std::path::{Path, PathBuf};

use crate::{Error, Jdk};

impl Jdk {
    /// Compiles `sources` into the folder `output`, with debug information. Returns the compiler's warnings.
    pub fn compile(
        &self,
        sources: &[PathBuf],
        options: impl IntoIterator<Item: AsRef<OsStr>>,
        output: &Path,
    ) -> Result<String, Error> {
        let mut javac = self.tool("javac");
        // A short run of javac ends before the JVM's optimizing compiler and parallel collector pay off.
        javac.args(["-J-XX:TieredStopAtLevel=1", "-J-XX:+UseSerialGC", "-g", "-encoding", "UTF-8", "-d"]).arg(output);
        // Under the C locale, Java cannot open a file whose name is not ASCII.
        javac.env("LC_ALL", "C.UTF-8").args(options);
        // These variables are meant for the user's programs, and may name another collector or too small a heap.
        javac.env_remove("JAVA_TOOL_OPTIONS").env_remove("_JAVA_OPTIONS");
        for source in sources {
            // javac would take a leading `-` for an option, and a leading `@` for a file of options.
            let is_plain = !matches!(source.as_os_str().as_encoded_bytes().first(), Some(b'-' | b'@'));
            javac.arg(if is_plain { source.clone() } else { Path::new(".").join(source) });
        }
        let run = javac.output().map_err(|cause| Error::Io { path: javac.get_program().into(), cause })?;
        let mut messages = String::from_utf8_lossy(&run.stderr).trim_end().to_owned();
        let is_plain_utf8 = |bytes: Vec<u8>| str::from_utf8(&bytes).is_ok_and(|text| !text.starts_with('\u{feff}'));
        // A diagnostic starts with its file's path. That file may be one that javac has found on the source path.
        let blamed = messages.lines().filter_map(|line| Some(format!("{}.java", line.split_once(".java:")?.0)));
        if !blamed.flat_map(std::fs::read).all(is_plain_utf8) {
            messages += "\n  fix: save the source as UTF-8, without a byte order mark";
        }
        if run.status.success() { Ok(messages) } else { Err(Error::Javac(messages)) }
    }
}

/// Every file beneath `folder`, in name order.
pub fn files_under(folder: &Path) -> Result<Vec<PathBuf>, Error> {
    let mut files = Vec::new();
    for entry in walkdir::WalkDir::new(folder).follow_links(true).sort_by_file_name() {
        let entry = entry.map_err(|cause| Error::Io { path: folder.into(), cause: cause.into() })?;
        if entry.file_type().is_file() {
            files.push(entry.into_path());
        }
    }
    Ok(files)
}
