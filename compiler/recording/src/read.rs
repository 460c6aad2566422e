//! Turns the entries of metadata files into facts.

use std::fs;
use std::path::Path;

use rimage_schema::{self as schema, File, quoted};
use serde_json::Value;

use crate::{Error, Fact, Facts, Flag, Method, Type, Use, literal_glob, read_file};

/// The file names of the formats that a merge reads: all but that of predefined classes.
pub const FILE_NAMES: [&str; 7] = *schema::FILE_NAMES.first_chunk().unwrap();

/// A result whose error says what is wrong, but not in which file.
pub(crate) type Parsed<T> = Result<T, String>;

pub(crate) fn parse(bytes: &[u8]) -> Parsed<Value> {
    if let [0xff, 0xfe, ..] | [0xfe, 0xff, ..] = bytes {
        return Err("it is in UTF-16, and must be in UTF-8".to_owned());
    }
    serde_json::from_slice(bytes.strip_prefix("\u{feff}".as_bytes()).unwrap_or(bytes))
        .map_err(|error| error.to_string())
}

/// Returns the items of a list. A missing list counts as empty.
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

fn excerpt(json: &Value) -> String {
    json.to_string().chars().take(120).collect()
}

/// Normalizes a type's name, since the older formats spell an array type as `[La.B;`.
fn type_name(name: &str) -> String {
    if let Some(Type::Named(name)) = Type::of_binary_name(name) { name } else { name.to_owned() }
}

fn type_names(names: &[String]) -> Vec<String> {
    names.iter().map(|name| type_name(name)).collect()
}

fn method(json: schema::Member) -> Method {
    Method { name: json.name, parameters: json.parameter_types.as_deref().map(type_names) }
}

fn type_of(json: schema::Type) -> serde_json::Result<Type> {
    Ok(match json {
        schema::Type::Named(name) => Type::Named(type_name(&name)),
        schema::Type::Proxy { proxy } => Type::Proxy(type_names(&proxy)),
        schema::Type::Lambda { lambda } => Type::Lambda {
            host: lambda.declaring_class,
            method: lambda.declaring_method.map(serde_json::from_value).transpose()?.map(method),
            interfaces: type_names(&lambda.interfaces.map_or(Ok(Vec::new()), serde_json::from_value)?),
        },
    })
}

/// Schema 1.2 has no `typeReachable`, and `typeReached` is the nearest to it.
fn condition(json: schema::Condition) -> Option<String> {
    json.type_reachable.or(json.type_reached).filter(|name| name != "java.lang.Object")
}

/// A merge is more tolerant than a build. This removes what it passes over: nulls, lists of queries, which schema 1.2
/// implies, and flags that are not booleans.
fn remove_unused(json: &mut Value) {
    match json {
        Value::Array(items) => items.iter_mut().for_each(remove_unused),
        Value::Object(entries) => entries.retain(|key, value| {
            if key != "foreign" {
                remove_unused(value);
            }
            let is_flag = key.starts_with("all") || Flag::KEYS.iter().any(|flag| flag.1 == key);
            !value.is_null() && !key.starts_with("quer") && (value.is_boolean() || !is_flag)
        }),
        _ => {}
    }
}

impl Facts {
    /// Adds every file in the folder whose name is that of a known format.
    pub fn read_folder(&mut self, folder: &Path) -> Result<(), Error> {
        fs::read_dir(folder).map_err(Error::io("read the folder", folder))?;
        let mut present = FILE_NAMES.into_iter().filter(|name| folder.join(name).exists());
        present.try_for_each(|name| self.read_file(name, &folder.join(name)))
    }

    /// Adds a file in the format that files named `kind` have.
    pub fn read_file(&mut self, kind: &str, path: &Path) -> Result<(), Error> {
        self.read(kind, &path.display().to_string(), &read_file(path)?)
    }

    /// Adds a file that is already in memory, as [`Facts::read_file`] does. `label` names the file in messages.
    pub fn read(&mut self, kind: &str, label: &str, bytes: &[u8]) -> Result<(), Error> {
        parse(bytes).and_then(|json| self.add(kind, json)).map_err(Error::malformed(label))
    }

    pub(crate) fn add(&mut self, kind: &str, mut json: Value) -> Parsed<()> {
        remove_unused(&mut json);
        if json.is_null() {
            return Ok(());
        }
        let file: File = File::parse(kind, &json, &json).map_err(|error| error.to_string())?;
        let count = file.serialization.len() + file.lambda_capturing_types.len() + file.proxies.len();
        if kind == "serialization-deny-config.json" && count > 0 {
            return Err(
                "schema 1.2 cannot deny serialization, so give this file to the build and not to a merge".into()
            );
        }
        self.add_classes(file.reflection.into_iter().chain(file.proxies), None)?;
        self.add_classes(file.jni, Some(Flag::JniAccessible))?;
        self.add_classes(file.serialization, Some(Flag::Serializable))?;
        for class in file.lambda_capturing_types {
            let host = class.name.ok_or("an entry of \"lambdaCapturingTypes\" needs a \"name\"")?;
            let lambda = Type::Lambda { host, method: None, interfaces: vec!["java.io.Serializable".to_owned()] };
            self.insert(Fact::Type(lambda, Use::Flag(Flag::Serializable)), condition(class.condition));
        }
        file.resources.into_iter().chain(file.bundles).try_for_each(|entry| self.add_resource(entry, false))?;
        file.excluded_resources.into_iter().try_for_each(|entry| self.add_resource(entry, true))?;
        for (name, entries) in file.foreign.as_object().into_iter().flatten() {
            for entry in list(entries)? {
                self.insert(Fact::Foreign { list: name.clone(), entry: entry.to_string() }, None);
            }
        }
        Ok(())
    }

    fn add_classes(&mut self, classes: impl IntoIterator<Item = schema::Class>, implied: Option<Flag>) -> Parsed<()> {
        for class in classes {
            // `name` wins over a `type` that is a plain name.
            let ty = match (class.ty, class.name) {
                (None | Some(schema::Type::Named(_)), Some(name)) => schema::Type::Named(name),
                (ty, _) => ty.ok_or("an entry needs a \"type\" or a \"name\"")?,
            };
            let (ty, condition) = (type_of(ty).map_err(|error| error.to_string())?, condition(class.condition));
            let flags = [
                (Flag::AllDeclaredConstructors, class.all_declared_constructors),
                (Flag::AllPublicConstructors, class.all_public_constructors),
                (Flag::AllDeclaredMethods, class.all_declared_methods),
                (Flag::AllPublicMethods, class.all_public_methods),
                (Flag::AllDeclaredFields, class.all_declared_fields),
                (Flag::AllPublicFields, class.all_public_fields),
                (Flag::UnsafeAllocated, class.unsafe_allocated || class.custom_target_constructor_class.is_some()),
                (Flag::Serializable, class.serializable),
                (Flag::JniAccessible, class.jni_accessible),
            ];
            let flags = flags.into_iter().filter_map(|(flag, is_set)| is_set.then_some(flag)).chain(implied);
            let fields = class.fields.into_iter().map(|field| Use::Field(field.name));
            let methods = class.methods.into_iter().map(method).map(Use::Method);
            for used in flags.map(Use::Flag).chain([Use::Query]).chain(fields).chain(methods) {
                self.insert(Fact::Type(ty.clone(), used), condition.clone());
            }
            if let Some(base) = class.custom_target_constructor_class {
                let constructor = Method { name: "<init>".to_owned(), parameters: Some(Vec::new()) };
                self.insert(Fact::Type(Type::Named(base), Use::Method(constructor)), condition);
            }
        }
        Ok(())
    }

    fn add_resource(&mut self, entry: schema::Resource, is_excluded: bool) -> Parsed<()> {
        let module = entry.module;
        let fact = if let Some(regex) = entry.pattern {
            let regex = module.map_or(regex.clone(), |module| format!("{module}:{regex}"));
            let (module, rest) = split_module(&regex);
            match quoted(rest).filter(|_| !is_excluded) {
                Some(name) => Fact::Resource { module, glob: as_glob(name) },
                None => Fact::Pattern { is_excluded, regex },
            }
        } else if let Some(name) = entry.bundle {
            let (prefix, name) = split_module(&name);
            Fact::Bundle { module: prefix.or(module), name: name.to_owned() }
        } else {
            Fact::Resource {
                module,
                glob: entry.glob.ok_or("an entry needs a \"glob\", a \"pattern\" or a \"bundle\"")?,
            }
        };
        self.insert(fact, condition(entry.condition));
        Ok(())
    }
}

fn split_module(text: &str) -> (Option<String>, &str) {
    let (module, rest) = schema::split_module(text);
    (module.filter(|&module| module != "ALL-UNNAMED").map(str::to_owned), rest)
}

/// Converts a quoted name to a glob. As in GraalVM, its stars are wildcards if that makes a valid glob.
fn as_glob(name: &str) -> String {
    let is_glob = !name.contains('\\') && name.split('/').all(|level| level == "**" || !level.contains("**"));
    if is_glob { name.to_owned() } else { literal_glob(name) }
}
