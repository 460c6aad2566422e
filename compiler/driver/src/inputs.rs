//! From the command line's jars, folders, sources and names to a universe with a main class.

use std::ffi::OsString;
use std::path::{Path, PathBuf};
use std::{env, fs};

use anyhow::{Context, Result, bail, ensure};
use rimage_classpath::{ClassPath, Jdk, Manifest, RuntimeClasses};
use rimage_target::Target;
use rimage_universe::{TopLevelClass, Universe};
use tempfile::TempDir;

use crate::cli::ProgramOptions;
use crate::discover::{self, has_extension};
use crate::progress::Progress;
use crate::{runtime, target_jdk};

pub struct Application {
    pub universe: Universe,
    /// The executable's default name.
    pub name: String,
    /// The sources, jars and folders that the build reads.
    pub paths: Vec<PathBuf>,
    /// Holds the classes of `.java` inputs, which are read as the analysis reaches them.
    _compiled: TempDir,
}

/// The positional inputs, by what they are.
#[derive(Default)]
struct Inputs {
    sources: Vec<PathBuf>,
    paths: Vec<PathBuf>,
    main_class: Option<String>,
}

impl Inputs {
    fn sort(options: &ProgramOptions) -> Result<Inputs> {
        let mut inputs = Inputs { paths: options.jar.iter().cloned().collect(), ..Inputs::default() };
        for input in &options.inputs {
            let (path, text) = (Path::new(input), input.to_string_lossy());
            // After -cp a plain word is a class, even if a folder has the same name.
            let is_folder =
                path.is_dir() && (options.class_path.is_none() || text.contains('/') || text.starts_with('.'));
            if is_folder || has_extension(path, "jar") || has_extension(path, "zip") {
                inputs.paths.push(path.into());
            } else if has_extension(path, "java") {
                inputs.sources.push(path.into());
            } else if has_extension(path, "class") {
                bail!(
                    "{text} is a single class file\n  fix: name the folder that holds its package, and the main class"
                );
            } else if text.starts_with(['/', '.']) || text.ends_with('/') {
                inputs.paths.push(path.into());
            } else if let Some(first) = inputs.main_class.replace(text.replace('/', ".")) {
                bail!(
                    "neither {first} nor {text} is a jar, a folder or a .java file, and only one can be the main class"
                );
            }
        }
        Ok(inputs)
    }

    fn or_discovered(mut self, options: &ProgramOptions) -> Result<Inputs> {
        if options.inputs.is_empty() && options.jar.is_none() && options.class_path.is_none() {
            let program = discover::only_program()?;
            eprintln!("Building {}", program.strip_prefix(".").unwrap_or(&program).display());
            if has_extension(&program, "java") { &mut self.sources } else { &mut self.paths }.push(program);
        }
        Ok(self)
    }
}

pub fn open(options: &ProgramOptions, target: &Target, progress: &Progress) -> Result<Application> {
    let Inputs { sources, paths, main_class } = Inputs::sort(options)?.or_discovered(options)?;
    ensure!(
        main_class.is_some() || !sources.is_empty() || !paths.is_empty(),
        "there is no program to build\n  fix: name a jar, a .java file, a folder of classes, or -cp PATH and a main class"
    );
    let libraries = match &options.class_path {
        Some(class_path) => expand(class_path, progress)?,
        None if sources.is_empty() && paths.is_empty() => vec![".".into()],
        None => Vec::new(),
    };
    let runtime =
        options.runtime_classes.as_deref().map_or_else(|| Ok(runtime::classes(target)), RuntimeClasses::read)?;
    let system = target_jdk::system_of(target);
    let jdk = Jdk::find_for(system, options.jdk.as_deref())?.with_context(|| {
        let name = &target.name;
        format!("the target {name} needs the class library of a JDK 25 for {system}\n  fix: rimage target add {name}")
    })?;
    let mut class_path = ClassPath::new(jdk, runtime)?;
    let compiled = tempfile::tempdir().context("cannot create a temporary folder")?;
    if !sources.is_empty() {
        class_path.add(compiled.path())?;
    }
    let manifests = paths.iter().chain(&libraries).map(|path| class_path.add(path)).collect::<Result<Vec<_>, _>>()?;
    if !sources.is_empty() {
        let warnings =
            progress.stage("Compiling Java sources", || compile(&class_path, &sources, options, compiled.path()))?;
        if !warnings.is_empty() {
            eprintln!("{warnings}");
        }
    }

    let (mut exports, mut opens) = (options.add_exports.clone(), options.add_opens.clone());
    let (main_class, name) = match (main_class, sources.first(), manifests.first()) {
        (Some(main_class), ..) => (main_class, None),
        (None, Some(source), _) => (main_class_of_source(source, compiled.path())?, None),
        (None, None, Some(Some(manifest))) => {
            exports.extend(manifest.attribute("Add-Exports").unwrap_or_default().split_whitespace().map(Into::into));
            opens.extend(manifest.attribute("Add-Opens").unwrap_or_default().split_whitespace().map(Into::into));
            (main_class_of_jar(&paths[0], manifest)?, paths[0].file_stem().map(|stem| stem.to_string_lossy().into()))
        }
        (None, None, _) => (main_class_of_folder(&paths[0])?, None),
    };
    let paths = sources.into_iter().chain(class_path.paths().map(Into::into)).collect();
    let mut universe = crate::pipeline::universe(class_path, target, options)?;
    for (kind, entries) in [("exports", &exports), ("opens", &opens)] {
        let entries: Vec<_> = entries.iter().map(|entry| entry.strip_suffix("=ALL-UNNAMED").unwrap_or(entry)).collect();
        for entry in &entries {
            let (module, package) = (entry.split_once('/'))
                .with_context(|| format!("the export {entry} does not have the form MODULE/PACKAGE"))?;
            universe.add_export(module, package);
        }
        universe.settings.push((kind, entries.join(" ")));
    }
    universe.set_main_class(&main_class)?;
    let name = name.unwrap_or_else(|| main_class.rsplit('.').next().unwrap_or_default().to_lowercase());
    Ok(Application { universe, name, paths, _compiled: compiled })
}

/// The entries of `-cp`. As with `java`, an empty one is the working directory, and a missing one is left out.
fn expand(class_path: &OsString, progress: &Progress) -> Result<Vec<PathBuf>> {
    let mut paths = Vec::new();
    for entry in env::split_paths(class_path) {
        let folder = entry.parent().filter(|_| entry.ends_with("*"));
        let path = Some(folder.unwrap_or(&entry)).filter(|path| *path != Path::new("")).unwrap_or(Path::new("."));
        if !path.exists() {
            progress.warn(&format!("the class path entry {} does not exist", path.display()));
        } else if folder.is_some() {
            paths.extend(discover::files_in(path, "jar")?);
        } else {
            paths.push(path.into());
        }
    }
    Ok(paths)
}

/// As Java's source launcher does, this finds further sources in the tree of the first.
fn compile(class_path: &ClassPath, sources: &[PathBuf], options: &ProgramOptions, output: &Path) -> Result<String> {
    let paths = class_path.paths().map(PathBuf::from).chain([crate::runtime::api_jar()?]);
    let mut arguments: Vec<OsString> = vec!["-proc:none".into(), "-cp".into(), env::join_paths(paths)?];
    arguments.extend(["--source-path".into(), source_root(&sources[0])?.into()]);
    arguments.extend(options.add_exports.iter().map(|export| format!("--add-exports={export}").into()));
    Ok(class_path.jdk().compile(sources, arguments, output)?)
}

/// The folder above the source's package folders, or its own folder if it does not lie in those.
fn source_root(source: &Path) -> Result<PathBuf> {
    let text = fs::read(source).with_context(|| format!("cannot read {}", source.display()))?;
    let text = String::from_utf8_lossy(&text);
    let declaration = text.lines().find_map(|line| line.trim_start().strip_prefix("package ")?.split_once(';'));
    let package: PathBuf = declaration.into_iter().flat_map(|(name, _)| name.split('.').map(str::trim)).collect();
    let mut folder = source.canonicalize()?;
    folder.pop();
    let depth = if folder.ends_with(&package) { package.iter().count() } else { 0 };
    Ok(folder.ancestors().nth(depth).unwrap_or(&folder).into())
}

fn top_level_classes(folder: &Path) -> Result<Vec<TopLevelClass>> {
    let mut classes = Vec::new();
    for file in rimage_jdk::files_under(folder)?.iter().filter(|file| has_extension(file, "class")) {
        let bytes = fs::read(file).with_context(|| format!("cannot read {}", file.display()))?;
        classes.extend(TopLevelClass::read(&bytes, || file.display().to_string())?);
    }
    Ok(classes)
}

/// A class of the file that declares `main`, preferring the one that the file is named after.
fn main_class_of_source(source: &Path, compiled: &Path) -> Result<String> {
    let (file_name, stem) =
        (source.file_name().and_then(|name| name.to_str()), source.file_stem().and_then(|stem| stem.to_str()));
    let classes = top_level_classes(compiled)?.into_iter().filter(|class| class.source_file.as_deref() == file_name);
    let best = classes.min_by_key(|class| (!class.declares_main, class.binary_name.rsplit('.').next() != stem));
    Ok(best.with_context(|| format!("{} declares no class", source.display()))?.binary_name)
}

fn main_class_of_jar(jar: &Path, manifest: &Manifest) -> Result<String> {
    let name = manifest.main_class().with_context(|| {
        format!("{} has no Main-Class in its manifest\n  fix: name the main class after the jar", jar.display())
    })?;
    Ok(name.replace('/', "."))
}

fn main_class_of_folder(folder: &Path) -> Result<String> {
    let classes = top_level_classes(folder)?.into_iter().filter(|class| class.declares_main);
    let names: Vec<_> = classes.map(|class| class.binary_name).collect();
    let found = match &names[..] {
        [only] => return Ok(only.clone()),
        [] => "no class with a main method".into(),
        _ => format!("several classes with a main method ({})", names.join(", ")),
    };
    bail!("{} holds {found}\n  fix: name the main class after the folder", folder.display())
}
