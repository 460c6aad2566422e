//! The options that jars bring along, in `META-INF/native-image/**/native-image.properties`.

use std::collections::HashMap;
use std::env;
use std::ffi::OsString;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use anyhow::{Context, Result, bail, ensure};
use rimage_classpath::{ClassPath, Roots};
use rimage_metadata::Pattern;

use crate::options::arguments::{self, Argument, Embedding, bad};
use crate::options::cli::BuildOptions;

const FOLDER: &str = "META-INF/native-image/";
const FILE: &str = "/native-image.properties";
const GRAALVM_INTERNALS: &str = "com.oracle.svm.";

/// The options that a jar may not give, because they decide which files the build reads and writes, and which secrets
/// the image may hold.
const RESERVED: &[&str] = &[
    arguments::INPUTS,
    "class_path",
    "jar",
    "module_path",
    "module",
    "limit_modules",
    "jdk",
    "link",
    "runtime_classes",
    "target",
    "emit",
    "oci_tag",
    "oci_label",
    "oci_user",
    "image_folder",
    "statistics",
    "allow_in_image_heap",
    "dry_run",
    "help",
];

/// Resolves the modules, and returns the options with those of each jar inserted after the argument that names the jar.
///
/// A jar's options may exclude another jar's options, move the jar to the module path, or add a module that has options
/// of its own. So this repeats until nothing changes. It terminates because no such change is ever undone.
pub fn complete(options: &BuildOptions, mut roots: Roots, class_path: &mut ClassPath) -> Result<BuildOptions> {
    loop {
        class_path.resolve(&roots)?;
        let listings = class_path.list()?;
        exclude(&options.program.given, &listings, class_path)?;
        let mut files = read(options, &listings, class_path);
        let embedded: Vec<Argument> = files.iter().flat_map(|file| file.1.iter().flatten().cloned()).collect();
        if exclude(&embedded, &listings, class_path)? {
            files = read(options, &listings, class_path);
        }
        let withheld = withhold(&mut files, &listings, class_path);
        let mut complete = arguments::parse(splice(&options.program.given, files, class_path)?)?;
        complete.program.withheld = withheld;
        let mut added = crate::options::modules::added(&complete.program);
        let mut has_moved = false;
        for argument in complete.program.given.iter().filter(|argument| argument.is("force_on_module_path")) {
            let embedding = argument.embedding.as_ref();
            let embedding =
                embedding.ok_or_else(|| bad("only a jar can ask to be a module\n  fix: name it with -p"))?;
            if class_path.remove(&embedding.entry) {
                roots.module_path.push(embedding.entry.clone());
                has_moved = true;
            }
            added.push(argument.value());
        }
        added.retain(|module| !roots.added.contains(module));
        if added.is_empty() && !has_moved {
            return Ok(complete);
        }
        roots.added.extend(added);
    }
}

/// Takes out all options of each jar that has code and an option that rimage cannot follow, such as one for Truffle.
/// Returns those jars with their errors.
fn withhold(files: &mut Files, listings: &[Vec<String>], class_path: &ClassPath) -> Vec<(PathBuf, String)> {
    let paths: Vec<&Path> = class_path.paths().collect();
    let is_library = |index: usize| paths[index].is_file() && listings[index].iter().any(|it| it.ends_with(".class"));
    let failures = files.iter().filter_map(|(index, found)| Some((*index, found.as_ref().err()?.to_string())));
    let failures = Vec::from_iter(failures.filter(|failure| is_library(failure.0)));
    files.retain(|file| failures.iter().all(|failure| failure.0 != file.0));
    failures.into_iter().map(|(index, error)| (paths[index].into(), error)).collect()
}

/// Applies `--exclude-config`, and returns whether that has excluded any further file.
fn exclude(given: &[Argument], listings: &[Vec<String>], class_path: &mut ClassPath) -> Result<bool> {
    // A pattern may match anywhere, as with `Matcher.find`. Maven's plugin puts quotes around a pattern, which are
    // still there unless they came through an argument file.
    let search = |regex: &OsString| {
        let regex = regex.to_string_lossy();
        let regex = regex.strip_prefix('"').and_then(|rest| rest.strip_suffix('"')).unwrap_or(&regex);
        Pattern::java_regex(regex).and_then(|_| Pattern::java_regex(&format!(".*(?:{regex}).*"))).map_err(bad)
    };
    let paths: Vec<PathBuf> = class_path.paths().map(std::path::absolute).collect::<Result<_, _>>()?;
    let mut has_changed = false;
    for argument in given.iter().filter(|argument| argument.is("exclude_config")) {
        let [jars, files] = &argument.values[..] else { continue };
        let (jars, files) = (search(jars)?, search(files)?);
        for index in (0..paths.len()).filter(|&index| jars.matches(&paths[index].to_string_lossy())) {
            let names = listings[index].iter().filter(|name| name.ends_with(".json") || name.ends_with(FILE));
            for name in names.filter(|name| files.matches(&format!("/{name}"))) {
                has_changed |= class_path.exclude_configuration(index, name);
            }
        }
    }
    Ok(has_changed)
}

/// For each properties file, the index of its jar or folder and its arguments. An error is kept until it is known that
/// the file is not excluded.
type Files = Vec<(usize, Result<Vec<Argument>>)>;

fn read(options: &BuildOptions, listings: &[Vec<String>], class_path: &ClassPath) -> Files {
    let mut files = Vec::new();
    for (index, (names, path)) in listings.iter().zip(class_path.paths()).enumerate() {
        let names = names.iter().filter(|name| name.starts_with(FOLDER) && name.ends_with(FILE));
        for name in names.filter(|name| !class_path.is_excluded_configuration(index, name)) {
            let file = format!("{}{}/{name}", path.display(), if path.is_dir() { "" } else { "!" });
            let embedding = Arc::new(Embedding { file, entry: path.into() });
            let mut placeholders: HashMap<_, _> = options.program.placeholders.iter().cloned().collect();
            placeholders.insert("java.home".into(), class_path.jdk().home().display().to_string());
            placeholders.insert(".".into(), name[..name.len() - FILE.len()].into());
            let bytes = class_path.read_at(index, name).map_err(anyhow::Error::from);
            let found = bytes.and_then(|bytes| parse(&bytes.unwrap_or_default(), &placeholders, &embedding));
            let explain = |cause: anyhow::Error| {
                let (jar, file) = (path.file_name().unwrap_or_default().display(), &embedding.file);
                bad(format!("in {file}: {cause:#}\n  to ignore that file, add --exclude-config '{jar}' '{name}'"))
            };
            files.push((index, found.map_err(explain)));
        }
    }
    files
}

fn parse(bytes: &[u8], placeholders: &HashMap<String, String>, embedding: &Arc<Embedding>) -> Result<Vec<Argument>> {
    let properties = java_properties::read(&*rimage_input::as_utf8(bytes))?;
    let words = |key: &str| properties.get(key).into_iter().flat_map(|value| value.split_whitespace());
    let name = properties.get("ImageName").map(|name| name.trim()).filter(|name| !name.is_empty());
    let words = (name.into_iter().map(|name| format!("-H:Name={name}")))
        .chain(words("ForceOnModulePath").map(|module| format!("--force-on-module-path={module}")))
        .chain(words("JavaArgs").map(|word| format!("-J{word}")))
        .chain(words("Args").map(str::to_owned));
    let words = words.map(|word| fill(&word, placeholders)).collect::<Result<Vec<String>>>()?;
    let mut found = arguments::group(join_builder_options(words))?;
    for argument in &mut found {
        let (spelled, value) = (&argument.spelled, argument.value());
        ensure!(!argument.id.is_empty() || argument.words.is_empty(), "there is no option {spelled}");
        ensure!(!RESERVED.contains(&&*argument.id), "{spelled} can only be given on the command line");
        ensure!(
            !argument.is("output") && !argument.is("image_name")
                || Path::new(&value).file_name() == Some(value.as_ref()),
            "{spelled} names a folder, which only the command line can"
        );
        ensure!(
            !argument.is("variables") || value.contains('='),
            "{spelled} would let the image hold a variable of the builder, which only the command line can"
        );
        ensure!(
            !argument.is("features") || !value.split(',').any(|name| name.starts_with(GRAALVM_INTERNALS)),
            "{spelled} names a part of GraalVM that rimage lacks"
        );
        argument.embedding = Some(embedding.clone());
    }
    Ok(arguments::parse(found)?.program.given)
}

/// Joins an option of the module system with its value, since `JavaArgs` may give them as two words.
fn join_builder_options(words: Vec<String>) -> Vec<OsString> {
    let (mut words, mut joined) = (words.into_iter(), Vec::new());
    while let Some(word) = words.next() {
        let value = (word.starts_with("-J--add-") && !word.contains('=')).then(|| words.next()).flatten();
        joined.push(value.map_or(word.clone(), |value| format!("{word}={}", value.trim_start_matches("-J"))).into());
    }
    joined
}

fn fill(mut word: &str, placeholders: &HashMap<String, String>) -> Result<String> {
    let mut filled = String::new();
    while let Some((before, rest)) = word.split_once("${") {
        let (key, after) = rest.split_once('}').with_context(|| format!("{word} has a ${{ without an end"))?;
        let Some(value) = placeholders.get(key) else { bail!("${{{key}}} has no value\n  fix: add -V{key}=VALUE") };
        filled.extend([before, value]);
        word = after;
    }
    Ok(filled + word)
}

/// Inserts each jar's arguments after the argument that names the jar. A jar that no argument names, such as one from a
/// manifest's `Class-Path`, goes with the jar before it.
fn splice(given: &[Argument], files: Files, class_path: &ClassPath) -> Result<Vec<Argument>> {
    let mut positions: HashMap<PathBuf, usize> = HashMap::new();
    for (index, argument) in given.iter().enumerate().rev() {
        if [arguments::INPUTS, "jar", "class_path", "module_path"].contains(&&*argument.id) {
            let paths = argument.values.iter().flat_map(env::split_paths).map(|path| Path::new(".").join(path));
            let paths = paths.map(|path| if path.ends_with("*") { path.with_file_name("") } else { path });
            positions.extend(paths.filter_map(|path| Some((path.canonicalize().ok()?, index + 1))));
        }
    }
    let position_of = |path: &Path| positions.get(&Path::new(".").join(path).canonicalize().ok()?).copied();
    let mut last = 0;
    let of_entry = |path: &Path| {
        last = position_of(path).or_else(|| position_of(path.parent()?)).unwrap_or(last);
        last
    };
    let entries: Vec<usize> = class_path.paths().map(of_entry).collect();

    let mut ordered: Vec<(usize, Vec<Argument>)> = (1..).zip(given.iter().map(|it| vec![it.clone()])).collect();
    for (index, arguments) in files {
        ordered.push((entries[index], arguments?));
    }
    ordered.sort_by_key(|(position, _)| *position);
    Ok(ordered.into_iter().flat_map(|(_, arguments)| arguments).collect())
}
