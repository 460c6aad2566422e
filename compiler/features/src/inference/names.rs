//! Finds the classes that texts name, whole or in part.

use rimage_classpath::starting_with;

use crate::files::Files;

/// The words of a text that could be names of classes or members, with their dots.
pub fn words(text: &str) -> impl Iterator<Item = &str> {
    text.split(|c: char| !c.is_alphanumeric() && !"_$.".contains(c))
        .map(|word| word.trim_matches('.'))
        .filter(|word| !word.is_empty())
}

/// The internal name of the application's class that a word names. Dots may also stand between nested classes.
pub fn class_named(files: &Files, word: &str) -> Option<String> {
    let mut name = word.replace('.', "/");
    for _ in 0..3 {
        if files.names.contains(&format!("{name}.class")) {
            return Some(name);
        }
        let (outer, inner) = name.rsplit_once('/').filter(|(_, inner)| inner.starts_with(char::is_uppercase))?;
        name = format!("{outer}${inner}");
    }
    None
}

/// The classes whose names can start with a text: those in the package that it names, or nested in the class that it
/// names. The text ends at a format's first conversion.
pub fn classes_with_prefix(files: &Files, text: &str) -> Vec<String> {
    let (prefix, format) = text.split_once('%').unwrap_or((text, ""));
    let suffix = format.rsplit('%').next().and_then(|last| last.get(1..)).unwrap_or_default().replace('.', "/");
    let mut prefix = prefix.replace('.', "/");
    if !prefix.contains('/') {
        return Vec::new();
    }
    let with_prefix = |prefix: &str| -> Vec<String> {
        let files = files.application.iter().flat_map(|(_, names)| starting_with(names, prefix));
        let classes = files.filter_map(|file| file.strip_suffix(".class")).filter(|name| name.ends_with(&suffix));
        let is_direct =
            |name: &&str| !name[prefix.len()..].strip_suffix(&suffix).unwrap_or_default().contains(['/', '$', '-']);
        classes.filter(is_direct).map(str::to_owned).collect()
    };
    // A package's name may get its dot from another piece.
    if !prefix.ends_with(['/', '$'])
        && files.application.iter().any(|(_, names)| starting_with(names, &format!("{prefix}/")).next().is_some())
    {
        prefix.push('/');
    }
    with_prefix(&prefix)
}
