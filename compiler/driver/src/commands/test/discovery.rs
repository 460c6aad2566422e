//! Finds the test classes on a class path, and the launcher for the JUnit that is there.

use std::collections::HashMap;
use std::path::PathBuf;

use anyhow::{Result, bail, ensure};
use memchr::memmem;
use regex::Regex;
use rimage_classpath::{ClassBytes, ClassPath, Source};
use rimage_universe::TopLevelClass;

use crate::commands::targets;
use crate::options::cli::ProgramOptions;
use crate::options::inputs;
use crate::progress::Progress;

const PLATFORM: (&str, &str) = ("PlatformLauncher.java", include_str!("PlatformLauncher.java"));
const JUNIT_4: (&str, &str) = ("JUnit4Launcher.java", include_str!("JUnit4Launcher.java"));
/// A class may have tests if its file, or that of a supertype, mentions one of these packages.
const MARKS: [&str; 2] = ["org/junit/", "junit/framework/"];
const OWN_PACKAGES: [&str; 3] = ["junit/", "org/junit/", "META-INF/"];

pub struct Suite {
    /// The binary names of the concrete top-level classes that may have tests. JUnit passes over those without any.
    pub classes: Vec<String>,
    /// The jars and folders that hold them.
    pub roots: Vec<PathBuf>,
    /// The name and the text of the launcher's source.
    pub launcher: (&'static str, &'static str),
}

/// Searches the inputs, or all of the class path if there are none.
pub fn find(options: &ProgramOptions, filter: Option<&Regex>) -> Result<Suite> {
    let mut class_path = inputs::library(options, &targets::chosen(options)?[0])?;
    options.inputs.iter().try_for_each(|input| class_path.add(input.as_ref()).map(drop))?;
    for path in &options.class_path {
        inputs::expand(path, &Progress::silent())?.iter().try_for_each(|path| class_path.add(path).map(drop))?;
    }
    let has = |name: &str| class_path.entry_of(name).is_some();
    let launcher = if has("org/junit/platform/launcher/Launcher") {
        PLATFORM
    } else if has("org/junit/platform/engine/TestEngine") || has("org/junit/jupiter/api/Test") {
        bail!(
            "the class path lacks JUnit's launcher\n  fix: add the jar of org.junit.platform:junit-platform-launcher"
        );
    } else if has("org/junit/runner/JUnitCore") {
        JUNIT_4
    } else {
        bail!("the class path has no JUnit\n  fix: name its jars with -cp");
    };

    let (mut suite, mut known) = (Suite { classes: Vec::new(), roots: Vec::new(), launcher }, HashMap::new());
    let is_searched = |path: &std::path::Path| options.inputs.is_empty() || options.inputs.iter().any(|it| it == path);
    for (names, path) in class_path.list()?.iter().zip(class_path.paths()).filter(|entry| is_searched(entry.1)) {
        let before = suite.classes.len();
        for name in names.iter().filter_map(|file| file.strip_suffix(".class")) {
            let is_wanted = filter.is_none_or(|filter| filter.is_match(&name.replace('/', ".")))
                && !OWN_PACKAGES.iter().any(|package| name.starts_with(package));
            if is_wanted
                && mentions_junit(&class_path, name, &mut known)?
                && let Some(file) = class_path.class(name)?
                && let Some(class) = TopLevelClass::read(&file.bytes, || format!("{name} in {}", path.display()))?
                && class.is_concrete
            {
                suite.classes.push(class.binary_name);
            }
        }
        suite.roots.extend((suite.classes.len() > before).then(|| path.into()));
    }
    suite.classes.sort();
    suite.classes.dedup();
    ensure!(!suite.classes.is_empty(), "there is no test class\n  fix: name the jars or folders of the compiled tests");
    Ok(suite)
}

fn mentions_junit(class_path: &ClassPath, name: &str, known: &mut HashMap<String, bool>) -> Result<bool> {
    if let Some(&answer) = known.get(name) {
        return Ok(answer);
    }
    known.insert(name.into(), false);
    let Some(ClassBytes { bytes, source: Source::Application(_) }) = class_path.class(name)? else { return Ok(false) };
    let mut answer = MARKS.iter().any(|mark| memmem::find(&bytes, mark.as_bytes()).is_some());
    for supertype in rimage_classfile::layout::supertypes(&bytes).unwrap_or_default() {
        answer = answer || mentions_junit(class_path, supertype, known)?;
    }
    known.insert(name.into(), answer);
    Ok(answer)
}
