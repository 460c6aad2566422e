//! Reads facts from `reachability-metadata.json` (schemas 1.0 to 1.2) and from the older files.

use std::fs;
use std::path::Path;

use serde_json::Value;

use crate::{Error, Fact, Facts, Flag, METADATA_FILE, Method, PATTERNS_FILE, Type, Use, literal_glob, read_file};

/// Each format by the name of its file.
pub const FILE_NAMES: [&str; 7] = [
    METADATA_FILE,
    "reflect-config.json",
    "jni-config.json",
    PATTERNS_FILE,
    "proxy-config.json",
    "serialization-config.json",
    "serialization-deny-config.json",
];

/// The error says what is wrong, but not in which file.
pub(crate) type Parsed<T> = Result<T, String>;

pub(crate) fn parse(bytes: &[u8]) -> Parsed<Value> {
    if let [0xff, 0xfe, ..] | [0xfe, 0xff, ..] = bytes {
        return Err("it is in UTF-16, and must be in UTF-8".to_owned());
    }
    serde_json::from_slice(bytes.strip_prefix("\u{feff}".as_bytes()).unwrap_or(bytes))
        .map_err(|error| error.to_string())
}

/// A list that is left out is empty.
pub(crate) fn list(json: &Value) -> Parsed<&[Value]> {
    match json {
        Value::Null => Ok(&[]),
        Value::Array(items) => Ok(items),
        _ => Err(format!("expected a list, and found {}", excerpt(json))),
    }
}

pub(crate) fn object(json: &Value) -> Parsed<&Value> {
    if json.is_object() { Ok(json) } else { Err(format!("expected an object, and found {}", excerpt(json))) }
}

pub(crate) fn text(json: &Value, key: &str) -> Parsed<String> {
    json[key].as_str().map(str::to_owned).ok_or_else(|| format!("{} needs a string as its \"{key}\"", excerpt(json)))
}

fn optional_text(json: &Value, key: &str) -> Parsed<Option<String>> {
    json.get(key).map(|_| text(json, key)).transpose()
}

fn texts(json: &Value) -> Parsed<Vec<String>> {
    let name = |item: &Value| item.as_str().map(type_name).ok_or_else(|| format!("{} is no name", excerpt(item)));
    list(json)?.iter().map(name).collect()
}

fn excerpt(json: &Value) -> String {
    json.to_string().chars().take(120).collect()
}

/// Older files spell an array type as `[La.B;`.
fn type_name(name: &str) -> String {
    if let Some(Type::Named(name)) = Type::of_binary_name(name) { name } else { name.to_owned() }
}

fn method(json: &Value) -> Parsed<Method> {
    Ok(Method { name: text(json, "name")?, parameters: json.get("parameterTypes").map(texts).transpose()? })
}

fn type_of(entry: &Value) -> Parsed<Type> {
    let lambda = &entry["type"]["lambda"];
    if let Some(interfaces) = entry["type"].get("proxy") {
        Ok(Type::Proxy(texts(interfaces)?))
    } else if lambda.is_object() {
        Ok(Type::Lambda {
            host: text(lambda, "declaringClass")?,
            method: lambda.get("declaringMethod").map(method).transpose()?,
            interfaces: texts(&lambda["interfaces"])?,
        })
    } else {
        Ok(Type::Named(type_name(&text(entry, "name").or_else(|_| text(entry, "type"))?)))
    }
}

/// Schema 1.2 has no `typeReachable`, and `typeReached` is the nearest to it.
fn condition(entry: &Value) -> Parsed<Option<String>> {
    let Some(condition) = entry.get("condition") else { return Ok(None) };
    let name = text(condition, "typeReachable").or_else(|_| text(condition, "typeReached"))?;
    Ok(Some(name).filter(|name| name != "java.lang.Object"))
}

impl Facts {
    /// Adds every file in the folder that has the name of a format.
    pub fn read_folder(&mut self, folder: &Path) -> Result<(), Error> {
        fs::read_dir(folder).map_err(Error::io("read the folder", folder))?;
        let mut present = FILE_NAMES.into_iter().filter(|name| folder.join(name).exists());
        present.try_for_each(|name| self.read_file(name, &folder.join(name)))
    }

    /// Adds a file in the format that files named `kind` have.
    pub fn read_file(&mut self, kind: &str, path: &Path) -> Result<(), Error> {
        self.read(kind, &path.display().to_string(), &read_file(path)?)
    }

    /// As [`Facts::read_file`]. `label` names the file in messages.
    pub fn read(&mut self, kind: &str, label: &str, bytes: &[u8]) -> Result<(), Error> {
        parse(bytes).and_then(|json| self.add(kind, &json)).map_err(Error::malformed(label))
    }

    pub(crate) fn add(&mut self, kind: &str, json: &Value) -> Parsed<()> {
        match kind {
            METADATA_FILE => {
                self.add_types(&object(json)?["reflection"], None)?;
                self.add_types(&json["jni"], Some(Flag::JniAccessible))?;
                self.add_types(&json["serialization"], Some(Flag::Serializable))?;
                self.add_resources(&json["resources"], false)?;
                self.add_resources(&json["bundles"], false)?;
                self.add_foreign(&json["foreign"])
            }
            PATTERNS_FILE => {
                let resources = &object(json)?["resources"];
                self.add_resources(if resources.is_object() { &resources["includes"] } else { resources }, false)?;
                self.add_resources(&resources["excludes"], true)?;
                self.add_resources(&json["globs"], false)?;
                self.add_resources(&json["bundles"], false)
            }
            "proxy-config.json" => self.add_proxies(json, Use::Query),
            "serialization-config.json" => self.add_serialization(json),
            "serialization-deny-config.json" => {
                let mut denied = Facts::default();
                denied.add_serialization(json)?;
                let cause = "schema 1.2 cannot deny serialization, so give this file to the build and not to a merge";
                if denied.0.is_empty() { Ok(()) } else { Err(cause.to_owned()) }
            }
            _ => self.add_types(json, (kind == "jni-config.json").then_some(Flag::JniAccessible)),
        }
    }

    fn add_types(&mut self, entries: &Value, implied: Option<Flag>) -> Parsed<()> {
        for entry in list(entries)? {
            let (ty, condition) = (type_of(entry)?, condition(entry)?);
            let flags = Flag::KEYS.into_iter().filter(|(_, key)| entry[key] == true).map(|(flag, _)| flag);
            let mut uses: Vec<Use> = flags.chain(implied).map(Use::Flag).chain([Use::Query]).collect();
            for field in list(&entry["fields"])? {
                uses.push(Use::Field(text(field, "name")?));
            }
            for listed in list(&entry["methods"])? {
                uses.push(Use::Method(method(listed)?));
            }
            if let Some(base) = optional_text(entry, "customTargetConstructorClass")? {
                let constructor = Method { name: "<init>".to_owned(), parameters: Some(Vec::new()) };
                self.insert(Fact::Type(Type::Named(base), Use::Method(constructor)), condition.clone());
                uses.push(Use::Flag(Flag::UnsafeAllocated));
            }
            uses.into_iter().for_each(|used| self.insert(Fact::Type(ty.clone(), used), condition.clone()));
        }
        Ok(())
    }

    fn add_proxies(&mut self, entries: &Value, used: Use) -> Parsed<()> {
        for entry in list(entries)? {
            let interfaces = texts(entry.get("interfaces").unwrap_or(entry))?;
            self.insert(Fact::Type(Type::Proxy(interfaces), used.clone()), condition(entry)?);
        }
        Ok(())
    }

    fn add_serialization(&mut self, json: &Value) -> Parsed<()> {
        let serializable = Use::Flag(Flag::Serializable);
        self.add_types(if json.is_object() { &json["types"] } else { json }, Some(Flag::Serializable))?;
        for entry in list(&json["lambdaCapturingTypes"])? {
            let interfaces = vec!["java.io.Serializable".to_owned()];
            let lambda = Type::Lambda { host: text(entry, "name")?, method: None, interfaces };
            self.insert(Fact::Type(lambda, serializable.clone()), condition(entry)?);
        }
        self.add_proxies(&json["proxies"], serializable)
    }

    fn add_resources(&mut self, entries: &Value, is_excluded: bool) -> Parsed<()> {
        for entry in list(entries)? {
            let module = optional_text(entry, "module")?;
            let fact = if let Some(regex) = optional_text(entry, "pattern")? {
                let regex = module.map_or(regex.clone(), |module| format!("{module}:{regex}"));
                let (module, rest) = split_module(&regex);
                match quoted_name(rest).filter(|_| !is_excluded) {
                    Some(name) => Fact::Resource { module, glob: as_glob(name) },
                    None => Fact::Pattern { is_excluded, regex },
                }
            } else if let Some(name) = optional_text(entry, "bundle")?.or(optional_text(entry, "name")?) {
                let (prefix, name) = split_module(&name);
                Fact::Bundle { module: prefix.or(module), name: name.to_owned() }
            } else {
                Fact::Resource { module, glob: text(entry, "glob")? }
            };
            self.insert(fact, condition(entry)?);
        }
        Ok(())
    }

    fn add_foreign(&mut self, lists: &Value) -> Parsed<()> {
        for (name, entries) in lists.as_object().into_iter().flatten() {
            for entry in list(entries)? {
                self.insert(Fact::Foreign { list: name.clone(), entry: entry.to_string() }, None);
            }
        }
        Ok(())
    }
}

/// The older files put a module in front, as in `java.base:\Qjava/lang/uniName.dat\E`.
fn split_module(text: &str) -> (Option<String>, &str) {
    let is_name = |module: &str| module.chars().all(|letter| letter.is_alphanumeric() || "._-".contains(letter));
    match text.split_once(':').filter(|(module, _)| is_name(module)) {
        Some((module, rest)) => ((module != "ALL-UNNAMED").then(|| module.to_owned()), rest),
        None => (None, text),
    }
}

fn quoted_name(regex: &str) -> Option<&str> {
    regex.strip_prefix("\\Q")?.strip_suffix("\\E").filter(|name| !name.contains("\\E"))
}

/// As in GraalVM, the stars in a quoted name are wildcards, if that makes a valid glob.
fn as_glob(name: &str) -> String {
    let is_glob = !name.contains('\\') && name.split('/').all(|level| level == "**" || !level.contains("**"));
    if is_glob { name.to_owned() } else { literal_glob(name) }
}
