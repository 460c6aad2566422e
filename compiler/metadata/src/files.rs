//! Turns the entries of metadata files into the model of a build.
//!
//! An entry is converted while its file is being parsed, so that every error has a line and a column.

use rimage_schema as schema;
use serde::Deserialize;
use serde_json::Value;

use crate::names::internal;
use crate::{
    Condition, Entry, Error, Exclusion, Members, Metadata, MethodName, Pattern, Scope, TypeEntry, TypeName,
    split_module,
};

/// Whether a file of that name, without its folder, holds metadata.
pub fn is_metadata_file(name: &str) -> bool {
    schema::FILE_NAMES.contains(&name)
}

type File = schema::File<Class, Resource, Excluded>;

#[derive(Deserialize)]
#[serde(try_from = "schema::Class")]
struct Class(Condition, TypeEntry);

#[derive(Deserialize)]
#[serde(try_from = "schema::Resource")]
struct Resource(Condition, Entry);

#[derive(Deserialize)]
#[serde(try_from = "schema::Resource")]
struct Excluded(Exclusion);

impl From<schema::Condition> for Condition {
    fn from(json: schema::Condition) -> Condition {
        match (json.type_reached, json.type_reachable) {
            (Some(name), _) => Condition::Reached(internal(&name)),
            (None, Some(name)) => Condition::Reachable(internal(&name)),
            (None, None) => Condition::Always,
        }
    }
}

fn internal_names(names: &[String]) -> Vec<String> {
    names.iter().map(|name| internal(name)).collect()
}

fn method_names(members: Vec<schema::Member>) -> Vec<MethodName> {
    let name = |member: schema::Member| MethodName {
        name: member.name,
        parameters: member.parameter_types.as_deref().map(internal_names),
    };
    members.into_iter().map(name).collect()
}

impl TryFrom<schema::Class> for Class {
    type Error = &'static str;

    fn try_from(json: schema::Class) -> Result<Class, Self::Error> {
        // An entry with `type` in place of `name` allows every query about the class.
        let is_open = json.ty.is_some();
        let name =
            match json.ty.or(json.name.map(schema::Type::Named)).ok_or("the entry needs a \"type\" or a \"name\"")? {
                schema::Type::Named(name) => TypeName::Class(internal(&name)),
                schema::Type::Proxy { proxy } => TypeName::Proxy(internal_names(&proxy)),
                schema::Type::Lambda { lambda } => TypeName::Lambdas(internal(&lambda.declaring_class)),
            };
        let scope = |declared: bool, public: bool| Scope { declared, public };
        let listed = Members {
            methods: method_names(json.queried_methods),
            all_methods: scope(json.query_all_declared_methods, json.query_all_public_methods),
            all_constructors: scope(json.query_all_declared_constructors, json.query_all_public_constructors),
            fields: Vec::new(),
            all_fields: scope(json.query_all_declared_fields, json.query_all_public_fields),
        };
        let related =
            [json.all_declared_classes, json.all_public_classes, json.all_permitted_subclasses, json.all_nest_members];
        let entry = TypeEntry {
            name,
            queried: if is_open { Members::all() } else { listed },
            accessed: Members {
                methods: method_names(json.methods),
                all_methods: scope(json.all_declared_methods, json.all_public_methods),
                all_constructors: scope(json.all_declared_constructors, json.all_public_constructors),
                fields: json.fields.into_iter().map(|field| field.name).collect(),
                all_fields: scope(json.all_declared_fields, json.all_public_fields),
            },
            related_classes: is_open || related.contains(&true),
            unsafe_allocated: json.unsafe_allocated,
            serializable: json.serializable,
            serialization_constructor: json.custom_target_constructor_class.as_deref().map(internal),
        };
        Ok(Class(json.condition.into(), entry))
    }
}

impl TryFrom<schema::Resource> for Resource {
    type Error = String;

    fn try_from(json: schema::Resource) -> Result<Resource, String> {
        let in_module = |text: String| {
            let (module, rest) = split_module(&text);
            (module.map(str::to_owned).or(json.module.clone()), rest.to_owned())
        };
        let named = |module: Option<String>| module.filter(|module| module != "ALL-UNNAMED");
        let entry = match (json.glob, json.pattern.map(in_module), json.bundle.map(in_module)) {
            (Some(glob), ..) => Entry::Resources { pattern: Pattern::glob(&glob)?, module: named(json.module) },
            (_, Some((module, pattern)), _) => {
                Entry::Resources { pattern: Pattern::included(&pattern)?, module: named(module) }
            }
            (.., Some((module, name))) => Entry::Bundle { name, module: named(module) },
            _ => return Err("the entry needs a \"glob\", a \"pattern\" or a \"bundle\"".to_owned()),
        };
        Ok(Resource(json.condition.into(), entry))
    }
}

impl TryFrom<schema::Resource> for Excluded {
    type Error = String;

    fn try_from(json: schema::Resource) -> Result<Excluded, String> {
        let (module, pattern) = match (&json.glob, json.pattern.as_deref().map(split_module)) {
            (Some(glob), _) => (None, Pattern::glob(glob)?),
            (_, Some((module, regex))) => (module.map(str::to_owned), Pattern::java_regex(regex)?),
            _ => return Err("the entry needs a \"glob\" or a \"pattern\"".to_owned()),
        };
        Ok(Excluded(Exclusion { condition: json.condition.into(), pattern, module: module.or(json.module) }))
    }
}

impl Metadata {
    /// Adds a file in the format of files named `kind`. `label` names the file in messages.
    pub fn read(&mut self, kind: &str, label: &str, bytes: &[u8]) -> Result<(), Error> {
        let bytes = &*rimage_input::as_utf8(bytes);
        let json: Value = serde_json::from_slice(bytes).map_err(|error| positioned(label, error))?;
        let file = parse(kind, label, bytes, &json)?;
        let unknown =
            file.unknown_keys.iter().map(|path| format!("{label}: the key {path} is unknown, and is ignored"));
        self.warnings.extend(unknown);
        // GraalVM's agent writes this file even if it has no class to list.
        let has_classes = |group: &Value| group["classes"].as_array().is_some_and(|classes| !classes.is_empty());
        if kind == "predefined-classes-config.json" && json.as_array().into_iter().flatten().any(has_classes) {
            self.warnings.push(format!("{label} is ignored: an image cannot define predefined classes at run time"));
        }

        let class_name =
            |class: &Class| if let TypeName::Class(name) = &class.1.name { Some(name.clone()) } else { None };
        if kind == "serialization-deny-config.json" {
            self.denied_serialization.extend(file.serialization.iter().filter_map(class_name));
            return Ok(());
        }
        let lambdas = file
            .lambda_capturing_types
            .iter()
            .filter_map(|class| Some(Class(class.0.clone(), TypeEntry::bare(TypeName::Lambdas(class_name(class)?)))));
        let serializable = file.serialization.into_iter().chain(lambdas).map(|Class(condition, entry)| {
            let serialization_constructor = entry.serialization_constructor;
            Class(condition, TypeEntry { serializable: true, serialization_constructor, ..TypeEntry::bare(entry.name) })
        });
        // The older formats do not open a proxy class to queries.
        let proxies = file.proxies.into_iter().flat_map(Class::try_from).map(|Class(condition, entry)| {
            Class(condition, TypeEntry { serializable: entry.serializable, ..TypeEntry::bare(entry.name) })
        });
        let classes = file.reflection.into_iter().chain(file.jni).chain(serializable).chain(proxies);
        self.entries.extend(classes.map(|Class(condition, entry)| (condition, Entry::Type(entry.into()))));
        self.entries.extend(file.resources.into_iter().chain(file.bundles).map(|resource| (resource.0, resource.1)));
        self.excluded_resources.extend(file.excluded_resources.into_iter().map(|excluded| excluded.0));
        Ok(())
    }
}

/// As in GraalVM, the last of repeated keys wins. Serde refuses such keys in text, so a file that has them is parsed
/// from `json`, which has kept only the last of each and knows no positions.
fn parse(kind: &str, label: &str, bytes: &[u8], json: &Value) -> Result<File, Error> {
    File::parse(kind, json, &mut serde_json::Deserializer::from_slice(bytes)).or_else(|error| {
        File::parse(kind, json, json).map_err(|cause| {
            // Every key that `json` has dropped took a colon with it.
            let colons = |text: &[u8]| text.iter().filter(|&&byte| byte == b':').count();
            match colons(bytes) > colons(json.to_string().as_bytes()) {
                true => Error::Invalid { file: label.to_owned(), cause: cause.to_string() },
                false => positioned(label, error),
            }
        })
    })
}

fn positioned(label: &str, error: serde_json::Error) -> Error {
    let (line, column) = (error.line(), error.column());
    let cause = error.to_string().replace(&format!(" at line {line} column {column}"), "");
    Error::Malformed { file: label.to_owned(), line, column, cause }
}
