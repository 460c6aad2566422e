//! Runs `javac`, on users' sources and on the Java half of the runtime.

use std::ffi::OsStr;
use std::fs;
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
        // A short run is over before the JVM's optimizing compiler and parallel collector pay off.
        javac.args(["-J-XX:TieredStopAtLevel=1", "-J-XX:+UseSerialGC", "-g", "-encoding", "UTF-8", "-d"]).arg(output);
        // Under the C locale, Java cannot open a file whose name is not ASCII.
        javac.env("LC_ALL", "C.UTF-8").args(options);
        // These are meant for the user's programs, and may name another collector or too small a heap.
        javac.env_remove("JAVA_TOOL_OPTIONS").env_remove("_JAVA_OPTIONS");
        for source in sources {
            // javac would take a leading `-` for an option, and a leading `@` for a file of options.
            let is_plain = !matches!(source.as_os_str().as_encoded_bytes().first(), Some(b'-' | b'@'));
            javac.arg(if is_plain { source.clone() } else { Path::new(".").join(source) });
        }
        let run = javac.output().map_err(|cause| Error::Io { path: javac.get_program().into(), cause })?;
        let mut messages = String::from_utf8_lossy(&run.stderr).trim_end().to_owned();
        if messages.contains(r"illegal character: '\ufeff'") || messages.contains("unmappable character") {
            messages += "\n  fix: save the source as UTF-8, without a byte order mark";
        }
        if run.status.success() { Ok(messages) } else { Err(Error::Javac(messages)) }
    }
}

/// Each platform, with the folders that it adds to the Java half of the runtime. They are compiled apart, since each has
/// classes of the same names, whose constants `javac` copies into their users.
pub const PLATFORMS: &[(&str, &[&str])] = &[
    // Linux
    ("posix", &["rt-posix/java"]),
    // Linux's, with what differs substituted
    ("bare", &["rt-posix/java", "rt-bare/java"]),
    ("darwin", &["rt-posix/java/rimage", "rt-darwin/java"]),
];

/// The folders of the source tree at `root` that hold a platform's Java half of the runtime.
pub fn runtime_source_folders(root: &Path, platform: &str) -> Vec<PathBuf> {
    let own = PLATFORMS.iter().filter(|(name, _)| *name == platform).flat_map(|(_, folders)| *folders);
    ["rt-core/java"].iter().chain(own).map(|folder| root.join(folder)).collect()
}

/// Compiles a platform's Java half of the runtime into the folder `output`.
pub fn compile_runtime(jdk: &Jdk, root: &Path, platform: &str, output: &Path) -> Result<(), Error> {
    let mut sources = Vec::new();
    for folder in runtime_source_folders(root, platform) {
        sources.extend(files_under(&folder)?.into_iter().filter(|file| file.extension() == Some("java".as_ref())));
    }
    let path = root.join("rt-core/java/javac.args");
    let options = fs::read_to_string(&path).map_err(|cause| Error::Io { path, cause })?;
    let options = options.lines().filter(|line| !line.starts_with('#')).flat_map(str::split_whitespace);
    jdk.compile(&sources, ["-Xlint:all", "-Werror"].into_iter().chain(options), output).map(drop)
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
