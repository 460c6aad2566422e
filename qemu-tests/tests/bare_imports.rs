//! Bare metal shares Linux's Java half. An import without a definition would fail the link of just those programs
//! that reach it.

use std::collections::BTreeSet;
use std::fs;
use std::path::PathBuf;

/// The words that start with `rt_`, in the files of one kind under some folders.
fn names(folders: impl IntoIterator<Item = PathBuf>, extension: &str) -> BTreeSet<String> {
    let files = folders.into_iter().flat_map(|folder| rimage_jdk::files_under(&folder).unwrap());
    let texts =
        files.filter(|file| file.extension() == Some(extension.as_ref())).map(|file| fs::read_to_string(file).unwrap());
    let text: String = texts.collect();
    let words = text.split(|letter: char| !letter.is_ascii_alphanumeric() && letter != '_');
    words.filter(|word| word.starts_with("rt_")).map(str::to_owned).collect()
}

#[test]
fn every_import_is_defined() {
    let root = qemu_tests::own_path("..");
    let imported = names(rimage_jdk::runtime_source_folders(&root, "bare"), "java");
    let defined = names(["rt-bare/src", "rt-core"].map(|folder| root.join(folder)), "rs");
    assert!(imported.contains("rt_open"));
    assert_eq!(imported.difference(&defined).collect::<Vec<_>>(), [""; 0]);
}
