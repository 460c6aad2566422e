//! Reads `reachability-metadata.json` (schemas 1.0 to 1.2) and the older `*-config.json` files.
//!
//! Checks run while a file is parsed, so that every error has a line and a column.

use serde::de::{DeserializeOwned, IgnoredAny};
use serde::{Deserialize, Deserializer};

use crate::names::internal;
use crate::{
    Condition, Entry, Error, Exclusion, Members, Metadata, MethodName, Pattern, Scope, TypeEntry, TypeName,
    split_module,
};

const FILE_NAMES: [&str; 8] = [
    "reachability-metadata.json",
    "reflect-config.json",
    "jni-config.json",
    "resource-config.json",
    "proxy-config.json",
    "serialization-config.json",
    "serialization-deny-config.json",
    "predefined-classes-config.json",
];

/// Keys that are valid and change nothing here.
const WITHOUT_EFFECT: [&str; 11] = [
    "comment",
    "reason",
    "$schema",
    "allowWrite",
    "allowUnsafeAccess",
    "allRecordComponents",
    "allSigners",
    "locales",
    "declaringMethod",
    "interfaces",
    "foreign",
];

/// Whether a file of that name, without its folder, holds metadata.
pub fn is_metadata_file(name: &str) -> bool {
    FILE_NAMES.contains(&name)
}

#[derive(Deserialize, Default)]
#[serde(rename_all = "camelCase")]
struct JsonCondition {
    type_reachable: Option<String>,
    type_reached: Option<String>,
}

#[derive(Deserialize)]
#[serde(untagged, expecting = "a type is a name, {\"proxy\": [...]} or {\"lambda\": {\"declaringClass\": ...}}")]
enum JsonType {
    Named(String),
    Proxy { proxy: Vec<String> },
    Lambda { lambda: JsonLambda },
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct JsonLambda {
    declaring_class: String,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct JsonMember {
    name: String,
    parameter_types: Option<Vec<String>>,
}

#[derive(Deserialize, Default)]
#[serde(rename_all = "camelCase", default)]
struct JsonClass {
    condition: JsonCondition,
    name: Option<String>,
    #[serde(rename = "type")]
    ty: Option<JsonType>,
    methods: Vec<JsonMember>,
    queried_methods: Vec<JsonMember>,
    fields: Vec<JsonMember>,
    all_declared_constructors: bool,
    all_public_constructors: bool,
    all_declared_methods: bool,
    all_public_methods: bool,
    all_declared_fields: bool,
    all_public_fields: bool,
    query_all_declared_constructors: bool,
    query_all_public_constructors: bool,
    query_all_declared_methods: bool,
    query_all_public_methods: bool,
    query_all_declared_fields: bool,
    query_all_public_fields: bool,
    all_declared_classes: bool,
    all_public_classes: bool,
    all_permitted_subclasses: bool,
    all_nest_members: bool,
    unsafe_allocated: bool,
    serializable: bool,
    jni_accessible: bool,
    custom_target_constructor_class: Option<String>,
}

#[derive(Deserialize)]
#[serde(try_from = "JsonClass")]
struct Class(Condition, TypeEntry);

#[derive(Deserialize, Default)]
#[serde(rename_all = "camelCase", default)]
struct JsonResource {
    condition: JsonCondition,
    glob: Option<String>,
    pattern: Option<String>,
    #[serde(alias = "name")]
    bundle: Option<String>,
    module: Option<String>,
    class_names: Option<IgnoredAny>,
}

#[derive(Deserialize)]
#[serde(try_from = "JsonResource")]
struct Resource(Condition, Entry);

#[derive(Deserialize)]
#[serde(try_from = "JsonResource")]
struct Excluded(Exclusion);

#[derive(Deserialize)]
#[serde(untagged, expecting = "a proxy is a list of interfaces, or {\"interfaces\": [...]}")]
enum Proxy {
    Plain(Vec<String>),
    Conditional {
        #[serde(default)]
        condition: JsonCondition,
        interfaces: Vec<String>,
    },
}

#[derive(Deserialize, Default)]
#[serde(default)]
struct ReachabilityFile {
    reflection: Vec<Class>,
    jni: Vec<Class>,
    serialization: Vec<Class>,
    resources: Vec<Resource>,
    bundles: Vec<Resource>,
}

#[derive(Deserialize, Default)]
#[serde(default)]
struct ResourceLists {
    includes: Vec<Resource>,
    excludes: Vec<Excluded>,
}

#[derive(Deserialize, Default)]
#[serde(default)]
struct ResourceFile<Lists> {
    resources: Lists,
    globs: Vec<Resource>,
    bundles: Vec<Resource>,
}

#[derive(Deserialize, Default)]
#[serde(rename_all = "camelCase", default)]
struct SerializationFile {
    types: Vec<Class>,
    lambda_capturing_types: Vec<Class>,
    proxies: Vec<Proxy>,
}

impl From<JsonCondition> for Condition {
    fn from(json: JsonCondition) -> Condition {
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

fn method_names(members: Vec<JsonMember>) -> Vec<MethodName> {
    let name = |member: JsonMember| MethodName {
        name: member.name,
        parameters: member.parameter_types.as_deref().map(internal_names),
    };
    members.into_iter().map(name).collect()
}

impl TryFrom<JsonClass> for Class {
    type Error = &'static str;

    fn try_from(json: JsonClass) -> Result<Class, Self::Error> {
        // With `type` in place of `name`, everything about the class can be looked up.
        let is_open = json.ty.is_some();
        let name = match json.ty.or(json.name.map(JsonType::Named)).ok_or("the entry needs a \"type\" or a \"name\"")? {
            JsonType::Named(name) => TypeName::Class(internal(&name)),
            JsonType::Proxy { proxy } => TypeName::Proxy(internal_names(&proxy)),
            JsonType::Lambda { lambda } => TypeName::Lambdas(internal(&lambda.declaring_class)),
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

impl TryFrom<JsonResource> for Resource {
    type Error = String;

    fn try_from(json: JsonResource) -> Result<Resource, String> {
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

impl TryFrom<JsonResource> for Excluded {
    type Error = String;

    fn try_from(json: JsonResource) -> Result<Excluded, String> {
        let (module, pattern) = match (&json.glob, json.pattern.as_deref().map(split_module)) {
            (Some(glob), _) => (None, Pattern::glob(glob)?),
            (_, Some((module, regex))) => (module.map(str::to_owned), Pattern::java_regex(regex)?),
            _ => return Err("the entry needs a \"glob\" or a \"pattern\"".to_owned()),
        };
        Ok(Excluded(Exclusion { condition: json.condition.into(), pattern, module: module.or(json.module) }))
    }
}

impl From<Proxy> for Class {
    fn from(proxy: Proxy) -> Class {
        let (condition, interfaces) = match proxy {
            Proxy::Plain(interfaces) => (Condition::Always, interfaces),
            Proxy::Conditional { condition, interfaces } => (condition.into(), interfaces),
        };
        Class(condition, TypeEntry::bare(TypeName::Proxy(internal_names(&interfaces))))
    }
}

impl Metadata {
    /// Adds a file in the format that files named `kind` have. `label` names it in messages.
    pub fn read(&mut self, kind: &str, label: &str, bytes: &[u8]) -> Result<(), Error> {
        let bytes = &*rimage_input::as_utf8(bytes);
        let shape: serde_json::Value = self.parse(label, bytes)?;
        match kind {
            "reachability-metadata.json" => {
                let file: ReachabilityFile = self.parse(label, bytes)?;
                self.add_classes(file.reflection.into_iter().chain(file.jni));
                self.add_serializable(file.serialization);
                self.add_resources(file.resources.into_iter().chain(file.bundles));
            }
            "resource-config.json" if shape["resources"].is_array() => {
                let file: ResourceFile<Vec<Resource>> = self.parse(label, bytes)?;
                self.add_resources(file.resources.into_iter().chain(file.globs).chain(file.bundles));
            }
            "resource-config.json" => {
                let file: ResourceFile<ResourceLists> = self.parse(label, bytes)?;
                self.add_resources(file.resources.includes.into_iter().chain(file.globs).chain(file.bundles));
                self.excluded_resources.extend(file.resources.excludes.into_iter().map(|excluded| excluded.0));
            }
            "proxy-config.json" => {
                let proxies: Vec<Proxy> = self.parse(label, bytes)?;
                self.add_classes(proxies.into_iter().map(Class::from));
            }
            "serialization-config.json" | "serialization-deny-config.json" => {
                let file = match shape.is_array() {
                    true => SerializationFile { types: self.parse(label, bytes)?, ..SerializationFile::default() },
                    false => self.parse(label, bytes)?,
                };
                self.add_serialization_file(file, kind.contains("deny"));
            }
            "predefined-classes-config.json" => {
                // The agent writes this file even if it has nothing to list.
                let mut groups = shape.as_array().into_iter().flatten();
                if groups.any(|group| group["classes"].as_array().is_some_and(|classes| !classes.is_empty())) {
                    self.warnings
                        .push(format!("{label} is ignored: an image cannot define predefined classes at run time"));
                }
            }
            _ => {
                let classes: Vec<Class> = self.parse(label, bytes)?;
                self.add_classes(classes);
            }
        }
        Ok(())
    }

    fn parse<T: DeserializeOwned>(&mut self, label: &str, bytes: &[u8]) -> Result<T, Error> {
        let mut json = serde_json::Deserializer::from_slice(bytes);
        let error = match self.deserialize(label, &mut json).and_then(|value| json.end().map(|()| value)) {
            Ok(value) => return Ok(value),
            Err(error) => error,
        };
        // As in GraalVM, the last of equal keys wins, which it does in a `Value`.
        match serde_json::from_slice::<serde_json::Value>(bytes).map(|json| self.deserialize(label, json)) {
            Ok(Ok(value)) => Ok(value),
            Ok(Err(other)) if error.to_string().starts_with("duplicate field") => {
                Err(Error::Invalid { file: label.to_owned(), cause: other.to_string() })
            }
            _ => {
                let (line, column) = (error.line(), error.column());
                let cause = error.to_string().replace(&format!(" at line {line} column {column}"), "");
                Err(Error::Malformed { file: label.to_owned(), line, column, cause })
            }
        }
    }

    /// If it succeeds, it warns of the keys that it has passed over.
    fn deserialize<'a, T: Deserialize<'a>, D: Deserializer<'a>>(
        &mut self,
        label: &str,
        json: D,
    ) -> Result<T, D::Error> {
        let mut warnings = Vec::new();
        let value = serde_ignored::deserialize(json, |path| {
            if !matches!(&path, serde_ignored::Path::Map { key, .. } if WITHOUT_EFFECT.contains(&key.as_str())) {
                warnings.push(format!("{label}: the key {path} is unknown, and is ignored"));
            }
        })?;
        self.warnings.append(&mut warnings);
        Ok(value)
    }

    fn add_classes(&mut self, classes: impl IntoIterator<Item = Class>) {
        self.entries.extend(classes.into_iter().map(|Class(condition, entry)| (condition, Entry::Type(entry.into()))));
    }

    fn add_serializable(&mut self, classes: impl IntoIterator<Item = Class>) {
        self.add_classes(classes.into_iter().map(|Class(condition, entry)| {
            let serialization_constructor = entry.serialization_constructor;
            Class(condition, TypeEntry { serializable: true, serialization_constructor, ..TypeEntry::bare(entry.name) })
        }));
    }

    fn add_serialization_file(&mut self, file: SerializationFile, denies: bool) {
        let class_name =
            |class: &Class| if let TypeName::Class(name) = &class.1.name { Some(name.clone()) } else { None };
        if denies {
            return self.denied_serialization.extend(file.types.iter().filter_map(class_name));
        }
        let lambdas = file
            .lambda_capturing_types
            .iter()
            .filter_map(|class| Some(Class(class.0.clone(), TypeEntry::bare(TypeName::Lambdas(class_name(class)?)))));
        self.add_serializable(file.types.into_iter().chain(lambdas).chain(file.proxies.into_iter().map(Class::from)));
    }

    fn add_resources(&mut self, resources: impl IntoIterator<Item = Resource>) {
        self.entries.extend(resources.into_iter().map(|Resource(condition, entry)| (condition, entry)));
    }
}
