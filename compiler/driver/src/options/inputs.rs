//! Turns the command line's jars, folders, sources and names into a universe with a main class.

use std::ffi::OsString;
use std::path::{Path, PathBuf};
use std::{env, fs};

use anyhow::{Context, Result, bail, ensure};
use rimage_classpath::{ClassPath, Jdk, Manifest, Roots, RuntimeClasses};
use rimage_target::Target;
use rimage_universe::{TopLevelClass, Universe};
use tempfile::TempDir;

use crate::commands::targets;
use crate::options::arguments::{self, Argument, bad};
use crate::options::cli::{BuildOptions, ProgramOptions, Reflection};
use crate::options::discover::{self, has_extension};
use crate::options::{embedded_options, modules, spring_boot};
use crate::progress::Progress;
use crate::toolchain::{runtime, target_jdk};

pub struct Application {
    pub universe: Universe,
    /// The options, including those that the jars contribute.
    pub options: BuildOptions,
    pub target: Target,
    /// The executable's default name.
    pub name: String,
    /// The sources, jars and folders that the build reads.
    pub paths: Vec<PathBuf>,
    /// The folder with the classes compiled from `.java` inputs. It must outlive the analysis, which reads them lazily.
    pub compiled: TempDir,
    /// The jars from within a Spring Boot archive, which must last as long.
    _unpacked: Option<spring_boot::Unpacked>,
    pub native: rimage_image::NativeCode,
    /// The entry points of a shared library. An executable has none.
    pub entry_points: Vec<rimage_universe::EntryPoint>,
    main_class: String,
    /// The call that has made the image an open one, unless an option has.
    pub opened_by: Option<String>,
}

/// The positional inputs, sorted by kind.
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
            // If `-cp` is given, a plain word names a class, even if a folder has the same name.
            let is_folder =
                path.is_dir() && (options.class_path.is_empty() || text.contains('/') || text.starts_with('.'));
            if is_folder
                || has_extension(path, "jar")
                || has_extension(path, "zip")
                || has_extension(path, "war") && path.is_file()
            {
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
        let ids = [arguments::INPUTS, "jar", "class_path", "module_path", "module", "main_class"];
        if !options.given.iter().any(|argument| ids.contains(&&*argument.id)) {
            let program = discover::only_program()?;
            eprintln!("Building {}", program.strip_prefix(".").unwrap_or(&program).display());
            if has_extension(&program, "java") { &mut self.sources } else { &mut self.paths }.push(program);
        }
        Ok(self)
    }
}

/// Opens the program for one of the build's targets, which `index` selects.
pub fn open(options: &BuildOptions, index: usize, progress: &Progress) -> Result<Application> {
    let program = &options.program;
    let inputs = Inputs::sort(program)?.or_discovered(program)?;
    let mut libraries = Vec::new();
    for class_path in &program.class_path {
        libraries.extend(expand(class_path, progress)?);
    }
    if program.class_path.is_empty() && program.module.is_none() && inputs.sources.is_empty() && inputs.paths.is_empty()
    {
        libraries.push(".".into());
    }

    let mut class_path = library(program, &targets::chosen(program)?[index])?;
    let mut roots = modules::roots(program, progress);
    let compiled = tempfile::tempdir().context("cannot create a temporary folder")?;
    if let Some(source) = inputs.sources.first() {
        match discover::module_name(&source_root(source)?)? {
            Some(module) => {
                roots.module_path.insert(0, compiled.path().into());
                roots.main = Some(module);
            }
            None => drop(class_path.add(compiled.path())?),
        }
    }
    let unpacked = spring_boot::unpack(inputs.paths.first(), class_path.jdk(), progress)?;
    let own_paths = unpacked.iter().flat_map(|it| &it.paths).chain(&inputs.paths[unpacked.iter().len()..]);
    let manifests = own_paths.chain(&libraries).map(|path| class_path.add(path));
    let manifest = manifests.collect::<Result<Vec<_>, _>>()?.into_iter().take(inputs.paths.len()).next().flatten();
    if !inputs.sources.is_empty() {
        let compile = || compile(&class_path, &inputs.sources, program, &roots, compiled.path());
        let warnings = progress.stage("Compiling Java sources", compile)?;
        if !warnings.is_empty() {
            eprintln!("{warnings}");
        }
    }

    let mut options = embedded_options::complete(options, roots, &mut class_path)?;
    for argument in &options.program.given {
        argument.warning.iter().for_each(|warning| progress.warn(&format!("{warning} (from {})", argument.source())));
    }
    if unpacked.as_ref().is_some_and(|it| it.has_metadata) {
        options.program.reflection.get_or_insert(Reflection::Lenient);
    }
    let is_shared = options.program.native.is_shared;
    let (main_class, is_from_manifest) = if is_shared {
        // A shared library has no main class, so this name is only used to name the output.
        let first = inputs.sources.iter().chain(&inputs.paths).chain(&libraries).find_map(|path| path.file_stem());
        let of_file = first.map(|stem| stem.to_string_lossy().replace('.', "-"));
        (inputs.main_class.clone().or(of_file).unwrap_or("image".into()), false)
    } else {
        main_class(&options.program, &inputs, manifest.as_ref(), &class_path, compiled.path())?
    };
    modules::grant(&options.program, manifest.as_ref().filter(|_| is_from_manifest), &mut class_path, progress)?;
    if let Some(module) = options.program.module.as_ref().and_then(|main| main.split('/').next()) {
        let properties = [("jdk.module.main", module), ("jdk.module.main.class", &main_class)];
        options.program.shared.launcher_properties.extend(properties.map(|(key, value)| (key.into(), value.into())));
    }
    let name = default_name(&options, inputs.paths.first().filter(|_| is_from_manifest), &main_class);
    let target = targets::chosen(&options.program)?.swap_remove(index);
    let paths =
        inputs.sources.into_iter().chain(inputs.paths.clone()).chain(class_path.paths().map(Into::into)).collect();
    // This is what `java` would have been told to start, with the build machine's folders removed.
    let jar = inputs.paths.first().filter(|_| is_from_manifest).and_then(|jar| jar.file_name());
    let started = jar.map(|jar| jar.display().to_string()).or(options.program.module.clone());
    let started = started.unwrap_or_else(|| main_class.clone());
    let (universe, native, entry_points) = load(class_path, &target, &options.program, &main_class, started)?;
    let (_unpacked, opened_by) = (unpacked, None);
    Ok(Application {
        universe,
        options,
        target,
        name,
        paths,
        compiled,
        _unpacked,
        native,
        entry_points,
        main_class,
        opened_by,
    })
}

fn load(
    class_path: ClassPath,
    target: &Target,
    options: &ProgramOptions,
    main_class: &str,
    started: String,
) -> Result<(Universe, rimage_image::NativeCode, Vec<rimage_universe::EntryPoint>)> {
    let mut universe = crate::pipeline::universe(class_path, target, options)?;
    universe.options.started = started;
    let mut native = crate::options::native_code::prepare(&options.native, &mut universe, target)?;
    let entry_points = if options.native.is_shared {
        universe.set_entry_points()?
    } else {
        universe.set_main_class(main_class).map(|()| Vec::new())?
    };
    let exports = entry_points.iter().map(|it| rimage_image::Export { name: it.name.clone(), builtin: it.builtin });
    native.exports = options.native.is_shared.then(|| exports.collect());
    Ok((universe, native, entry_points))
}

impl Application {
    /// Runs `work`, and does so again with an open world if it finds that the program defines classes.
    pub fn in_its_world<T>(mut self, work: impl Fn(&mut Application) -> Result<T>) -> Result<(Application, T)> {
        let call = match work(&mut self) {
            Ok(outcome) => return Ok((self, outcome)),
            Err(error) => error.downcast::<crate::pipeline::NeedsOpenWorld>()?.0,
        };
        self.options.program.open_world = Some(crate::options::cli::OpenWorld::Yes);
        let (started, library_name) = (self.universe.options.started.clone(), self.native.library_name);
        (self.universe, self.native, self.entry_points) =
            load(self.universe.into_class_path(), &self.target, &self.options.program, &self.main_class, started)?;
        (self.native.library_name, self.opened_by) = (library_name, Some(call));
        work(&mut self).map(|outcome| (self, outcome))
    }
}

/// Returns a class path that holds only the JDK and the runtime's classes.
pub fn library(options: &ProgramOptions, target: &Target) -> Result<ClassPath> {
    let runtime =
        options.runtime_classes.as_deref().map_or_else(|| Ok(runtime::classes(target)), RuntimeClasses::read)?;
    let system = target_jdk::system_of(target);
    let jdk = Jdk::find_for(system, options.jdk.as_deref())?.with_context(|| {
        let name = &target.name;
        format!("the target {name} needs the class library of a JDK 25 for {system}\n  fix: rimage target add {name}")
    })?;
    Ok(ClassPath::new(jdk, runtime)?)
}

/// Returns the main class, and whether it comes from a jar's manifest, as with `java -jar`.
fn main_class(
    options: &ProgramOptions,
    inputs: &Inputs,
    manifest: Option<&Manifest>,
    class_path: &ClassPath,
    compiled: &Path,
) -> Result<(String, bool)> {
    let option = |is_embedded: bool| {
        let fits = |argument: &&Argument| argument.is("main_class") && argument.embedding.is_some() == is_embedded;
        options.given.iter().rfind(fits).map(Argument::value)
    };
    let named = inputs.main_class.clone().or_else(|| option(false));
    let class = if let Some(module) = &options.module {
        ensure!(inputs.main_class.is_none(), bad(format!("-m {module} and a main class cannot both be given")));
        let named = named.filter(|_| !module.contains('/'));
        modules::main_class(&named.map_or(module.clone(), |class| format!("{module}/{class}")), class_path)?
    } else if let Some(class) = named {
        class
    } else if let Some(source) = inputs.sources.first() {
        main_class_of_source(source, compiled)?
    } else if let Some(class) = manifest.and_then(Manifest::main_class) {
        return Ok((class.replace('/', "."), true));
    } else if let Some(class) = option(true) {
        class
    } else if let Some(path) = inputs.paths.first() {
        let jar = path.display();
        ensure!(
            manifest.is_none(),
            "{jar} has no Main-Class in its manifest\n  fix: name the main class after the jar"
        );
        main_class_of_folder(path)?
    } else {
        bail!(
            "there is no program to build\n  fix: name a jar, a .java file, a folder of classes, -m MODULE, \
             or -cp PATH and a main class"
        );
    };
    Ok((class, false))
}

fn default_name(options: &BuildOptions, jar: Option<&PathBuf>, main_class: &str) -> String {
    let names =
        |argument: &&Argument| argument.embedding.is_some() && (argument.is("output") || argument.is("image_name"));
    let embedded = options.program.given.iter().rfind(names).map(Argument::value);
    let of_jar = jar.and_then(|jar| jar.file_stem()).map(|stem| stem.display().to_string());
    let module = options.program.module.as_deref().filter(|module| !module.contains('/'));
    let class =
        if options.program.as_native_image { main_class } else { main_class.rsplit('.').next().unwrap_or_default() };
    embedded.or(of_jar).unwrap_or_else(|| module.unwrap_or(class).to_lowercase())
}

/// Expands the entries of `-cp`. As with `java`, an empty entry is the working directory, and a missing one is left
/// out.
pub fn expand(class_path: &OsString, progress: &Progress) -> Result<Vec<PathBuf>> {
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

/// Compiles the sources, and returns javac's warnings. Like Java's source launcher, this finds further sources in the
/// tree of the first source, which may be a module.
fn compile(
    class_path: &ClassPath,
    sources: &[PathBuf],
    options: &ProgramOptions,
    roots: &Roots,
    output: &Path,
) -> Result<String> {
    let (paths, root) = (class_path.paths().map(PathBuf::from).chain([runtime::api_jar()?]), source_root(&sources[0])?);
    let mut arguments: Vec<OsString> = vec!["-proc:none".into(), "-cp".into(), env::join_paths(paths)?];
    arguments.extend(["--source-path".into(), root.clone().into()]);
    let module_path: Vec<_> = roots.module_path.iter().filter(|path| *path != output).collect();
    if !module_path.is_empty() {
        arguments.extend(["--module-path".into(), env::join_paths(module_path)?]);
    }
    let mut lists = vec![("add-exports", options.add_exports.clone()), ("add-reads", options.add_reads.clone())];
    lists.push(("add-modules", roots.added.iter().filter(|module| *module != "ALL-DEFAULT").cloned().collect()));
    lists.push(("limit-modules", options.limit_modules.iter().cloned().collect()));
    let mut sources = sources.to_vec();
    if let Some(module) = discover::module_name(&root)? {
        // The module must read the class path, where the runtime's API is. All its sources are compiled, because a
        // module must contain every package that it exports.
        lists.push(("add-reads", vec![format!("{module}=ALL-UNNAMED")]));
        sources = rimage_jdk::files_under(&root)?.into_iter().filter(|file| has_extension(file, "java")).collect();
    }
    for (option, values) in lists {
        arguments.extend(values.iter().map(|value| format!("--{option}={value}").into()));
    }
    Ok(class_path.jdk().compile(&sources, arguments, output)?)
}

/// Returns the folder above the source's package folders. If the source does not lie in such folders, returns its own
/// folder.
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
        let bytes = rimage_input::read(file, rimage_input::LARGEST_PARSED)
            .with_context(|| format!("cannot read {}", file.display()))?;
        classes.extend(TopLevelClass::read(&bytes, || file.display().to_string())?);
    }
    Ok(classes)
}

/// Chooses among the source file's classes: one that declares `main`, and preferably the one that the file is named
/// after.
fn main_class_of_source(source: &Path, compiled: &Path) -> Result<String> {
    let (file_name, stem) =
        (source.file_name().and_then(|name| name.to_str()), source.file_stem().and_then(|stem| stem.to_str()));
    let classes = top_level_classes(compiled)?.into_iter().filter(|class| class.source_file.as_deref() == file_name);
    let best = classes.min_by_key(|class| (!class.declares_main, class.binary_name.rsplit('.').next() != stem));
    Ok(best.with_context(|| format!("{} declares no class", source.display()))?.binary_name)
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
