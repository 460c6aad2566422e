//! Reads spec files, follows `inherits` and validates the result.

use std::fs;
use std::path::{Path, PathBuf};

use serde::de::DeserializeOwned;
use serde_json::{Map, Value};

use crate::{Board, Error, Format, Isa, Runtime, Target, board};

macro_rules! built_in {
    ($($name:literal),*) => { &[$(($name, include_str!(concat!("../../../targets/", $name, ".json")))),*] };
}

const BUILT_IN: &[(&str, &str)] = built_in![
    "aarch64-apple-darwin",
    "aarch64-unknown-linux-gnu",
    "aarch64-unknown-linux-none",
    "aarch64-unknown-none",
    "linux-none",
    "x86_64-unknown-linux-gnu",
    "x86_64-unknown-linux-none"
];

/// The keys that describe one spec, and so are not inherited.
const OWN_KEYS: [&str; 3] = ["abstract", "aliases", "description"];

#[derive(Clone, PartialEq)]
enum Source {
    Text { name: String, text: String },
    File(PathBuf),
}

impl Source {
    /// Finds a built-in spec or a spec file. A file's name is relative to `folder`.
    fn find(name: &str, folder: &Path) -> Result<Source, Error> {
        if name.to_ascii_lowercase().ends_with(".json") {
            let path = folder.join(name);
            return fs::canonicalize(&path).map(Source::File).map_err(|cause| Error::Unreadable { path, cause });
        }
        let has_alias = |source: &Source| {
            let keys = source.own_keys().unwrap_or_default();
            keys.get("aliases").and_then(Value::as_array).is_some_and(|aliases| aliases.iter().any(|it| it == name))
        };
        Source::built_in().find(|source| source.name() == name || has_alias(source)).ok_or_else(|| Error::Unknown {
            name: name.to_owned(),
            known: built_in().into_iter().map(|target| target.name).collect(),
        })
    }

    fn built_in() -> impl Iterator<Item = Source> {
        BUILT_IN.iter().map(|&(name, text)| Source::Text { name: name.to_owned(), text: text.to_owned() })
    }

    fn name(&self) -> String {
        match self {
            Source::Text { name, .. } => name.clone(),
            Source::File(path) => path.file_stem().unwrap_or_default().to_string_lossy().into_owned(),
        }
    }

    fn invalid(&self, problem: impl ToString) -> Error {
        let spec = if let Source::File(path) = self { path.display().to_string() } else { self.name() };
        Error::Invalid { spec, problem: problem.to_string() }
    }

    fn own_keys(&self) -> Result<Map<String, Value>, Error> {
        let text = match self {
            Source::Text { text, .. } => text.clone(),
            Source::File(path) => {
                rimage_input::read_text(path).map_err(|cause| Error::Unreadable { path: path.clone(), cause })?
            }
        };
        serde_json::from_str(&text).map_err(|error| self.invalid(error))
    }

    /// Returns the spec's own keys, merged over the inherited ones. `descendants` holds the specs that inherit from
    /// this one, to detect a cycle.
    fn keys(&self, descendants: &mut Vec<Source>) -> Result<Keys<'_>, Error> {
        if descendants.contains(self) {
            return Err(self.invalid("`inherits` leads back to it"));
        }
        descendants.push(self.clone());
        let mut keys = Keys { source: self, values: self.own_keys()? };
        if let Some(parent) = keys.optional::<String>("inherits")? {
            let folder = if let Source::File(path) = self { path.parent() } else { None };
            let parent = Source::find(&parent, folder.unwrap_or(Path::new("")))
                .map_err(|error| self.invalid(format!("`inherits`: {error}")))?;
            for (key, value) in parent.keys(descendants)?.values {
                if !OWN_KEYS.contains(&key.as_str()) {
                    keys.values.entry(key).or_insert(value);
                }
            }
        }
        Ok(keys)
    }

    fn concrete_target(&self) -> Result<Target, Error> {
        self.target()?.ok_or_else(|| self.invalid("it is `abstract`, so a spec can only inherit from it"))
    }

    /// Returns the target, or `None` if the spec is abstract.
    fn target(&self) -> Result<Option<Target>, Error> {
        let mut keys = self.keys(&mut Vec::new())?;
        if keys.optional("abstract")? == Some(true) {
            return Ok(None);
        }
        let runtime = keys.required("runtime")?;
        let target = Target {
            name: self.name(),
            description: keys.optional("description")?.unwrap_or_default(),
            aliases: keys.optional("aliases")?.unwrap_or_default(),
            isa: keys.required("isa")?,
            features: keys.optional("features")?.unwrap_or_default(),
            format: keys.required("format")?,
            references: keys.required("references")?,
            page_size: keys.required("page-size")?,
            runtime,
            rust_target: keys.required("rust-target")?,
            rust_flags: keys.optional("rust-flags")?.unwrap_or_default(),
            link_args: keys.optional("link-args")?.unwrap_or_default(),
            runner: keys.optional("runner")?.unwrap_or_default(),
            board: (runtime == Runtime::Bare).then(|| Board::read(&mut keys)).transpose()?,
        };
        if let Some(key) = keys.values.keys().next() {
            let unless = if board::KEYS.contains(&key.as_str()) { " unless its `runtime` is bare" } else { "" };
            return Err(self.invalid(format!("`{key}` is not a key of a target spec{unless}")));
        }
        validate(&target).map_err(|problem| self.invalid(problem))?;
        Ok(Some(target))
    }
}

/// The keys of a spec that have not been read yet.
pub(crate) struct Keys<'a> {
    source: &'a Source,
    values: Map<String, Value>,
}

impl Keys<'_> {
    pub(crate) fn optional<T: DeserializeOwned>(&mut self, key: &str) -> Result<Option<T>, Error> {
        let value = self.values.remove(key).map(serde_json::from_value).transpose();
        value.map_err(|error| self.source.invalid(format!("`{key}`: {error}")))
    }

    pub(crate) fn required<T: DeserializeOwned>(&mut self, key: &str) -> Result<T, Error> {
        self.optional(key)?.ok_or_else(|| self.source.invalid(format!("`{key}` is missing")))
    }
}

fn validate(target: &Target) -> Result<(), String> {
    let isa = target.isa.name();
    let known = target.isa.features();
    if let Some(feature) = target.features.iter().find(|feature| !known.contains(&feature.as_str())) {
        return Err(format!("`features`: {isa} has no feature {feature}; it has {}", known.join(", ")));
    }
    if let Some(feature) = target.isa.required_features().iter().find(|feature| !target.has_feature(feature)) {
        return Err(format!("`features`: code for {isa} needs {feature}"));
    }
    if !target.page_size.is_power_of_two() || !(4096..=65536).contains(&target.page_size) {
        return Err(format!("`page-size`: {} is not a power of two from 4096 to 65536", target.page_size));
    }
    let is_triple = |rest: &str| rest.starts_with('-') && rest.chars().all(|c| c.is_ascii_alphanumeric() || c == '-');
    if !target.rust_target.strip_prefix(isa).is_some_and(is_triple) {
        return Err(format!("`rust-target`: {} is not a Rust triple for {isa}", target.rust_target));
    }
    if target.runtime.is_darwin() != (target.format == Format::MachO) {
        return Err("`format`: the darwin runtime needs mach-o, and no other can use it".into());
    } else if target.runtime.is_darwin() && target.isa != Isa::Aarch64 {
        return Err("`isa`: the darwin runtime is for aarch64".into());
    } else if target.runtime.loads_libraries() && !target.references.is_based() {
        return Err(format!("`references`: the {} runtime needs based or based-shifted", target.runtime.feature()));
    } else if target.runtime.is_darwin() && target.page_size != 16384 {
        return Err("`page-size`: the darwin runtime needs 16384".into());
    }
    let Some(board) = target.board else { return Ok(()) };
    if target.isa != Isa::Aarch64 {
        return Err("`isa`: the bare runtime is for aarch64".into());
    } else if !target.references.is_based() {
        return Err("`references`: the bare runtime needs based or based-shifted".into());
    }
    board.validate()
}

pub(crate) fn resolve(name: &str) -> Result<Target, Error> {
    Source::find(name, Path::new(""))?.concrete_target()
}

pub(crate) fn from_text(name: &str, text: &str) -> Result<Target, Error> {
    Source::Text { name: name.to_owned(), text: text.to_owned() }.concrete_target()
}

pub(crate) fn built_in() -> Vec<Target> {
    Source::built_in().filter_map(|source| source.target().expect("the built-in specs are valid")).collect()
}
