//! Chooses the tests that need nothing of jtreg: a plain `main`, whose return means success.

use std::fs;
use std::path::{Path, PathBuf};

use qemu_tests::Dice;

/// The tags of a test description that ask for jtreg's services.
const SERVICES: [&str; 8] =
    ["@library", "@requires", "@modules", "@build", "@compile", "@ignore", "@key", "@enablePreview"];
/// A test that has any of these in its source needs the JDK's internals, native code, another process or a network.
const OUTSIDE: [&str; 8] = [
    "import sun.",
    "jdk.internal.",
    "loadLibrary",
    "ProcessBuilder",
    ".exec(",
    "java.net",
    "Socket",
    "DatagramChannel",
];

pub struct Candidate {
    pub source: PathBuf,
    pub main_class: String,
}

/// In a shuffled order that depends only on the files' names.
pub fn in_folder(folder: &Path) -> Vec<Candidate> {
    let files = rimage_jdk::files_under(folder).unwrap();
    let mut candidates: Vec<Candidate> = files.into_iter().filter_map(candidate).collect();
    let mut dice = Dice::new(0);
    for last in (1..candidates.len()).rev() {
        candidates.swap(last, dice.below(last + 1));
    }
    candidates
}

fn candidate(source: PathBuf) -> Option<Candidate> {
    let name = source.file_name()?.to_str()?.strip_suffix(".java")?;
    let text = fs::read_to_string(&source).ok()?;
    let package = text.lines().find_map(|line| line.strip_prefix("package ")?.split(';').next());
    let main_class = package.map_or(name.to_owned(), |package| format!("{package}.{name}"));
    let mut actions =
        text.lines().filter_map(|line| Some(line.split_once("@run ")?.1.split_whitespace().collect::<Vec<_>>()));
    let is_plain = text.matches("@test").count() == 1
        && text.contains(" main(")
        && actions.all(|words| matches!(words[..], ["main" | "main/othervm", class] if class == main_class))
        && !SERVICES.iter().chain(&OUTSIDE).any(|word| text.contains(word));
    is_plain.then_some(Candidate { source, main_class })
}
