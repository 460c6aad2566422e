//! Finds the program in a project's folder, for a build that names no input.

use std::fs;
use std::path::{Path, PathBuf};
use std::sync::LazyLock;

use anyhow::{Context, Result, bail};
use regex::bytes::Regex;
use rimage_classpath::Manifest;

/// The folders where Maven and Gradle put jars. The working directory is searched too.
const JAR_FOLDERS: [&str; 2] = ["target", "build/libs"];
/// The folders where Maven and Gradle keep sources. These are searched recursively.
const SOURCE_FOLDERS: [&str; 2] = ["src/main/java", "src"];

/// Matches Java's comments and literals, which are removed before a source is searched for declarations.
static NOT_CODE: LazyLock<Regex> =
    LazyLock::new(|| regex(r#"(?s-u)//[^\n]*|/\*.*?\*/|"""(?:\\.|.)*?"""|"(?:\\.|[^"\\])*"|'(?:\\.|[^'\\])*'"#));
static MAIN: LazyLock<Regex> = LazyLock::new(|| regex(r"(?-u)\bvoid\s+main\s*\(\s*(\)|[^,)]*\bString\b[^,)]*\))"));

static MODULE: LazyLock<Regex> = LazyLock::new(|| regex(r"(?-u)\bmodule\s+([^{};()]+)\{"));

fn regex(pattern: &str) -> Regex {
    Regex::new(pattern).expect("the pattern is valid")
}

/// Returns the working directory's only runnable jar or, if it has none, its only source with a `main` method.
pub fn only_program() -> Result<PathBuf> {
    let mut jars = files_in(Path::new("."), "jar")?;
    for folder in JAR_FOLDERS.iter().map(Path::new).filter(|folder| folder.is_dir()) {
        jars.extend(files_in(folder, "jar")?);
    }
    let (mut runnable, mut plain) = (Vec::new(), Vec::new());
    for jar in jars {
        if Manifest::of_jar(&jar)?.main_class().is_some() { &mut runnable } else { &mut plain }.push(jar);
    }
    // Maven's shade plugin keeps the jar that it replaces under this prefix.
    let is_replaced = |jar: &PathBuf| {
        let name = jar.file_name().and_then(|name| name.to_str()?.strip_prefix("original-"));
        name.is_some_and(|name| jar.with_file_name(name).is_file())
    };
    runnable.retain(|jar| !is_replaced(jar));
    let (kind, found) =
        if runnable.is_empty() { ("sources with a main method", main_sources()?) } else { ("runnable jars", runnable) };
    match &found[..] {
        [only] => Ok(only.clone()),
        [] if plain.is_empty() => bail!(
            "there is no program to build: no jar here, in target or in build/libs, and no Java source with a main \
             method\n  fix: name a jar, a .java file, a folder of classes, or -cp PATH and a main class"
        ),
        [] => bail!(
            "there is no program to build: no Java source has a main method, and these jars have no Main-Class:{}\n  \
             fix: name a jar, and the main class after it",
            listed(&plain)
        ),
        _ => bail!("there are several {kind}:{}\n  fix: name the one to build", listed(&found)),
    }
}

fn main_sources() -> Result<Vec<PathBuf>> {
    let mut sources = files_in(Path::new("."), "java")?;
    if let Some(folder) = SOURCE_FOLDERS.iter().map(Path::new).find(|folder| folder.is_dir()) {
        sources.extend(rimage_jdk::files_under(folder)?.into_iter().filter(|file| has_extension(file, "java")));
    }
    let mut found = Vec::new();
    for source in sources {
        let text = fs::read(&source).with_context(|| format!("cannot read {}", source.display()))?;
        if MAIN.is_match(&NOT_CODE.replace_all(&text, b" ")) {
            found.push(source);
        }
    }
    Ok(found)
}

/// Returns the name of the module that a source tree declares, if it declares one.
pub fn module_name(root: &Path) -> Result<Option<String>> {
    let Ok(text) = fs::read(root.join("module-info.java")) else { return Ok(None) };
    let code = NOT_CODE.replace_all(&text, b" ");
    let found =
        MODULE.captures(&code).with_context(|| format!("{}/module-info.java names no module", root.display()))?;
    Ok(Some(String::from_utf8_lossy(&found[1]).split_whitespace().collect()))
}

pub fn has_extension(path: &Path, extension: &str) -> bool {
    path.extension().is_some_and(|own| own.eq_ignore_ascii_case(extension))
}

/// Lists a folder's files with the given extension, in name order. Subfolders are not searched.
pub fn files_in(folder: &Path, extension: &str) -> Result<Vec<PathBuf>> {
    let listing = fs::read_dir(folder).with_context(|| format!("cannot read {}", folder.display()))?;
    let mut files: Vec<_> = listing.flatten().map(|file| file.path()).collect();
    files.retain(|file| has_extension(file, extension) && file.is_file());
    files.sort();
    Ok(files)
}

fn listed(paths: &[PathBuf]) -> String {
    paths.iter().map(|path| format!("\n    {}", path.strip_prefix(".").unwrap_or(path).display())).collect()
}
