//! Files of pinned npm packages. npm fetches each package once, into `target/npm`, and runs none of its scripts.

use std::fs;
use std::path::PathBuf;
use std::process::Command;

use crate::{run, target_folder};

pub fn lodash() -> PathBuf {
    file("lodash@4.17.21", "lodash.js")
}

/// `package` is a name and a version, joined by `@`.
pub fn file(package: &str, name: &str) -> PathBuf {
    let packages = target_folder().join("npm");
    let folder = packages.join(package);
    if !folder.is_dir() {
        fs::create_dir_all(&packages).unwrap();
        let download = tempfile::tempdir_in(&packages).unwrap();
        let packed = run(Command::new("npm").current_dir(&download).args(["pack", "--ignore-scripts", package]));
        run(Command::new("tar").current_dir(&download).args(["-xzf", packed.succeeded().text().trim()])).succeeded();
        // Another test may have been quicker.
        let moved = fs::rename(download.path().join("package"), &folder);
        assert!(folder.is_dir(), "cannot unpack {package}: {moved:?}");
    }
    folder.join(name)
}
