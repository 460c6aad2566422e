//! Gathers metadata from the runtime, from the class path and from options.

use std::fs;
use std::path::{Path, PathBuf};

use rimage_classpath::{ClassPath, starting_with};
use rimage_metadata::{
    Condition, Entry, Exclusion, Members, Metadata, Pattern, TypeEntry, TypeName, is_metadata_file, split_module,
};

use crate::Error;
use crate::files::{Container, Files, Listing};

#[derive(Default)]
pub struct Options {
    /// Whether to stop at a call that defines a class.
    pub watches_definitions: bool,
    /// The names given to `--add-modules`.
    pub added_modules: Vec<String>,
    /// Folders of metadata files with the usual names.
    pub folders: Vec<PathBuf>,
    /// Folders on the class path, beside `META-INF/native-image`.
    pub resource_roots: Vec<String>,
    /// Files under any name, each with the usual name of its format.
    pub files: Vec<(&'static str, PathBuf)>,
    /// Such files on the class path.
    pub resources: Vec<(&'static str, String)>,
    /// Java regular expressions.
    pub included_resources: Vec<String>,
    pub excluded_resources: Vec<String>,
    pub bundles: Vec<String>,
    /// The internal names of services that have no providers in the image, and of providers that it lacks.
    pub unprovided: Vec<String>,
    pub preserved: Vec<Preserve>,
}

/// Classes that are kept whole for reflection, with the resources beside them.
pub enum Preserve {
    ClassPath,
    /// A class, with its nested classes.
    Class(String),
    Module(String),
    /// A package. A final `.*` includes its subpackages.
    Package(String),
    Path(PathBuf),
}

pub fn read(class_path: &ClassPath, files: &Files, options: &Options) -> Result<Metadata, Error> {
    let mut metadata = Metadata::default();
    for (name, text) in rimage_rules::METADATA {
        metadata.read(file_name(name), name, text.as_bytes())?;
    }
    let roots = options.resource_roots.iter().map(|root| root.trim_matches('/')).chain(["META-INF/native-image"]);
    let roots: Vec<String> = roots.map(|root| format!("{root}/")).collect();
    let mut unfound: Vec<&String> = options.resources.iter().map(|resource| &resource.1).collect();
    for (index, ((container, names), path)) in files.application.iter().zip(class_path.paths()).enumerate() {
        let usual = roots.iter().flat_map(|root| starting_with(names, root)).map(|name| (file_name(name), name));
        let counts =
            |(kind, name): &(&str, &str)| is_metadata_file(kind) && !class_path.is_excluded_configuration(index, name);
        let named = options.resources.iter().map(|(kind, name)| (*kind, name.as_str()));
        for (kind, name) in usual.filter(counts).chain(named) {
            if let Some(bytes) = container.read(class_path, name)? {
                metadata.read(
                    kind,
                    &format!("{}{}/{name}", path.display(), if path.is_dir() { "" } else { "!" }),
                    &bytes,
                )?;
                unfound.retain(|wanted| *wanted != name);
            }
        }
    }
    if let Some(name) = unfound.first() {
        return Err(Error::Option(format!("the metadata {name} is not on the class path")));
    }
    for folder in &options.folders {
        let unreadable = |cause| Error::Io(folder.display().to_string(), cause);
        let entries = fs::read_dir(folder).and_then(|entries| entries.map(|entry| Ok(entry?.file_name())).collect());
        let mut names: Vec<std::ffi::OsString> = entries.map_err(unreadable)?;
        names.sort();
        for name in names.iter().filter_map(|name| name.to_str()).filter(|name| is_metadata_file(name)) {
            read_file(&mut metadata, name, &folder.join(name))?;
        }
    }
    options.files.iter().try_for_each(|(kind, path)| read_file(&mut metadata, kind, path))?;

    let pattern = |option: &String| {
        let (module, regex) = split_module(option);
        Pattern::java_regex(regex).map(|pattern| (module.map(str::to_owned), pattern)).map_err(Error::Option)
    };
    for regex in &options.included_resources {
        let (module, pattern) = pattern(regex)?;
        metadata.entries.push((Condition::Always, Entry::Resources { pattern, module }));
    }
    for regex in &options.excluded_resources {
        let (module, pattern) = pattern(regex)?;
        metadata.excluded_resources.push(Exclusion { condition: Condition::Always, pattern, module });
    }
    let bundles = options.bundles.iter().map(|name| Entry::Bundle { name: name.clone(), module: None });
    metadata.entries.extend(bundles.map(|entry| (Condition::Always, entry)));
    for preserve in &options.preserved {
        metadata
            .entries
            .extend(preserved(class_path, files, preserve)?.into_iter().map(|entry| (Condition::Always, entry)));
    }
    Ok(metadata)
}

fn file_name(path: &str) -> &str {
    path.rsplit('/').next().unwrap_or(path)
}

fn read_file(metadata: &mut Metadata, kind: &str, path: &Path) -> Result<(), Error> {
    let label = path.display().to_string();
    let bytes =
        rimage_input::read(path, rimage_input::LARGEST_PARSED).map_err(|cause| Error::Io(label.clone(), cause))?;
    Ok(metadata.read(kind, &label, &bytes)?)
}

fn preserved(class_path: &ClassPath, files: &Files, preserve: &Preserve) -> Result<Vec<Entry>, Error> {
    let (listings, what): (Vec<&Listing>, String) = match preserve {
        Preserve::ClassPath => (files.application.iter().collect(), "the class path".to_owned()),
        Preserve::Module(module) => {
            let listings = class_path.modules().named(module).map(|_| files.in_module(class_path, Some(module)));
            (listings.into_iter().flatten().collect(), format!("the module {module}"))
        }
        Preserve::Package(package) => {
            (files.application.iter().chain(files.jdk(class_path)).collect(), format!("the package {package}"))
        }
        Preserve::Class(class) => {
            (files.application.iter().chain(files.jdk(class_path)).collect(), format!("the class {class}"))
        }
        Preserve::Path(wanted) => {
            let is_it = |path: &Path| path.canonicalize().ok() == wanted.canonicalize().ok();
            let entries = files.application.iter().zip(class_path.paths());
            (
                entries.filter(|entry| is_it(entry.1)).map(|entry| entry.0).collect(),
                format!("the class path entry {}", wanted.display()),
            )
        }
    };
    let is_chosen = |name: &&String| {
        if let Preserve::Class(class) = preserve {
            return name
                .strip_prefix(&class.replace('.', "/"))
                .is_some_and(|rest| rest == ".class" || rest.starts_with('$'));
        }
        let Preserve::Package(package) = preserve else { return true };
        let rest = name.strip_prefix(&format!("{}/", package.trim_end_matches(".*").replace('.', "/")));
        rest.is_some_and(|rest| package.ends_with(".*") || !rest.contains('/'))
    };
    let mut entries = Vec::new();
    for (container, names) in listings {
        let module = if let Container::Module(module) = container { Some(module.clone()) } else { None };
        entries.extend(names.iter().filter(is_chosen).map(|name| match name.strip_suffix(".class") {
            Some(class) => Entry::Type(Box::new(TypeEntry {
                accessed: Members::all(),
                related_classes: true,
                unsafe_allocated: true,
                serializable: true,
                ..TypeEntry::bare(TypeName::Class(class.to_owned()))
            })),
            None => Entry::Resources { pattern: Pattern::Exact(name.clone()), module: module.clone() },
        }));
    }
    if entries.is_empty() {
        return Err(Error::Option(format!("-H:Preserve names {what}, which holds nothing\n  fix: check its spelling")));
    }
    Ok(entries)
}
