//! The parser of reachability metadata: `reachability-metadata.json` (schemas 1.0 to 1.2) and the older `*-config.json`
//! files.
//!
//! Entries keep the spelling that they have in the file. `rimage-metadata` gives them their meaning for a build, and
//! `rimage-recording` merges them. The tracing agent links this crate, so it has few dependencies.

use serde::de::{DeserializeOwned, IgnoredAny};
use serde::{Deserialize, Deserializer};
use serde_json::Value;

/// The usual file name of each format, which also identifies the format.
pub const FILE_NAMES: [&str; 8] = [
    "reachability-metadata.json",
    "reflect-config.json",
    "jni-config.json",
    "resource-config.json",
    "proxy-config.json",
    "serialization-config.json",
    "serialization-deny-config.json",
    "predefined-classes-config.json",
];

/// Keys that are valid, and that neither a build nor a merge needs.
const WITHOUT_EFFECT: [&str; 10] = [
    "comment",
    "reason",
    "$schema",
    "allowWrite",
    "allowUnsafeAccess",
    "allRecordComponents",
    "allSigners",
    "locales",
    "interfaces",
    "foreign",
];

#[derive(Deserialize, Default)]
#[serde(rename_all = "camelCase")]
pub struct Condition {
    pub type_reachable: Option<String>,
    pub type_reached: Option<String>,
}

#[derive(Deserialize)]
#[serde(untagged, expecting = "a type is a name, {\"proxy\": [...]} or {\"lambda\": {\"declaringClass\": ...}}")]
pub enum Type {
    Named(String),
    Proxy { proxy: Vec<String> },
    Lambda { lambda: Lambda },
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Lambda {
    pub declaring_class: String,
    /// Only a merge keeps this and `interfaces`. A build registers every lambda of the class.
    pub declaring_method: Option<Value>,
    pub interfaces: Option<Value>,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Member {
    pub name: String,
    pub parameter_types: Option<Vec<String>>,
}

#[derive(Deserialize, Default)]
#[serde(rename_all = "camelCase", default)]
pub struct Class {
    pub condition: Condition,
    pub name: Option<String>,
    #[serde(rename = "type")]
    pub ty: Option<Type>,
    pub methods: Vec<Member>,
    pub queried_methods: Vec<Member>,
    pub fields: Vec<Member>,
    pub all_declared_constructors: bool,
    pub all_public_constructors: bool,
    pub all_declared_methods: bool,
    pub all_public_methods: bool,
    pub all_declared_fields: bool,
    pub all_public_fields: bool,
    pub query_all_declared_constructors: bool,
    pub query_all_public_constructors: bool,
    pub query_all_declared_methods: bool,
    pub query_all_public_methods: bool,
    pub query_all_declared_fields: bool,
    pub query_all_public_fields: bool,
    pub all_declared_classes: bool,
    pub all_public_classes: bool,
    pub all_permitted_subclasses: bool,
    pub all_nest_members: bool,
    pub unsafe_allocated: bool,
    pub serializable: bool,
    pub jni_accessible: bool,
    pub custom_target_constructor_class: Option<String>,
}

#[derive(Deserialize, Default)]
#[serde(rename_all = "camelCase", default)]
pub struct Resource {
    pub condition: Condition,
    pub glob: Option<String>,
    pub pattern: Option<String>,
    #[serde(alias = "name")]
    pub bundle: Option<String>,
    pub module: Option<String>,
    pub class_names: Option<IgnoredAny>,
}

#[derive(Deserialize)]
#[serde(untagged, expecting = "a proxy is a list of interfaces, or {\"interfaces\": [...]}")]
enum Proxy {
    Plain(Vec<String>),
    Conditional {
        #[serde(default)]
        condition: Condition,
        interfaces: Vec<String>,
    },
}

/// The lists of one file, whatever its format. The lists that a format lacks are empty.
///
/// The parameters are the types of class, included resource and excluded resource entries. A caller that converts the
/// entries with `#[serde(try_from)]` names its own types here, so that its errors get a line and a column too.
#[derive(Deserialize)]
#[serde(default, bound = "C: DeserializeOwned, R: DeserializeOwned")]
pub struct File<C = Class, R = Resource, X = Resource> {
    pub reflection: Vec<C>,
    pub jni: Vec<C>,
    pub serialization: Vec<C>,
    pub resources: Vec<R>,
    pub bundles: Vec<R>,
    pub foreign: Value,
    /// Only the older formats have this list and the next two.
    #[serde(skip)]
    pub excluded_resources: Vec<X>,
    #[serde(skip)]
    pub lambda_capturing_types: Vec<C>,
    /// The proxies, as the class entries that the newer format would have.
    #[serde(skip)]
    pub proxies: Vec<Class>,
    /// The paths of the keys that the format does not define.
    #[serde(skip)]
    pub unknown_keys: Vec<String>,
}

#[derive(Deserialize)]
#[serde(bound = "R: DeserializeOwned, X: DeserializeOwned")]
struct ResourceLists<R, X> {
    #[serde(default)]
    includes: Vec<R>,
    #[serde(default)]
    excludes: Vec<X>,
}

#[derive(Deserialize)]
#[serde(bound = "Lists: DeserializeOwned, R: DeserializeOwned")]
struct ResourceFile<Lists, R> {
    resources: Option<Lists>,
    #[serde(default)]
    globs: Vec<R>,
    #[serde(default)]
    bundles: Vec<R>,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase", bound = "C: DeserializeOwned")]
struct SerializationFile<C> {
    #[serde(default)]
    types: Vec<C>,
    #[serde(default)]
    lambda_capturing_types: Vec<C>,
    #[serde(default)]
    proxies: Vec<Proxy>,
}

impl Proxy {
    fn into_class(self, serializable: bool) -> Class {
        let (condition, proxy) = match self {
            Proxy::Plain(interfaces) => (Condition::default(), interfaces),
            Proxy::Conditional { condition, interfaces } => (condition, interfaces),
        };
        Class { condition, ty: Some(Type::Proxy { proxy }), serializable, ..Class::default() }
    }
}

impl<C, R, X> Default for File<C, R, X> {
    fn default() -> Self {
        File {
            reflection: Vec::new(),
            jni: Vec::new(),
            serialization: Vec::new(),
            resources: Vec::new(),
            bundles: Vec::new(),
            foreign: Value::Null,
            excluded_resources: Vec::new(),
            lambda_capturing_types: Vec::new(),
            proxies: Vec::new(),
            unknown_keys: Vec::new(),
        }
    }
}

impl<C: DeserializeOwned, R: DeserializeOwned, X: DeserializeOwned> File<C, R, X> {
    /// Parses `json` in the format of files named `kind`. `shape` is the same document, and tells apart the variants of
    /// a format. `json` may be `shape` itself, in which the last of repeated keys wins, but errors have no position.
    pub fn parse<'a, D: Deserializer<'a>>(kind: &str, shape: &Value, json: D) -> Result<Self, D::Error> {
        let mut unknown_keys = Vec::new();
        let mut note_key = |path: serde_ignored::Path| {
            if !matches!(&path, serde_ignored::Path::Map { key, .. } if WITHOUT_EFFECT.contains(&key.as_str())) {
                unknown_keys.push(path.to_string());
            }
        };
        let (json, mut file) = (serde_ignored::Deserializer::new(json, &mut note_key), File::default());
        match kind {
            "reachability-metadata.json" => file = File::deserialize(json)?,
            "resource-config.json" if shape["resources"].is_array() => {
                let ResourceFile::<Vec<R>, R> { resources, globs, bundles } = Deserialize::deserialize(json)?;
                (file.resources, file.bundles) = (resources.into_iter().flatten().chain(globs).collect(), bundles);
            }
            "resource-config.json" => {
                let ResourceFile { resources, globs, bundles } = Deserialize::deserialize(json)?;
                if let Some(ResourceLists { includes, excludes }) = resources {
                    (file.resources, file.excluded_resources) = (includes, excludes);
                }
                file.resources.extend(globs);
                file.bundles = bundles;
            }
            "proxy-config.json" => {
                file.proxies = Vec::<Proxy>::deserialize(json)?.into_iter().map(|it| it.into_class(false)).collect();
            }
            "serialization-config.json" | "serialization-deny-config.json" if shape.is_array() => {
                file.serialization = Vec::deserialize(json)?;
            }
            "serialization-config.json" | "serialization-deny-config.json" => {
                let SerializationFile { types, lambda_capturing_types, proxies } = Deserialize::deserialize(json)?;
                (file.serialization, file.lambda_capturing_types) = (types, lambda_capturing_types);
                file.proxies = proxies.into_iter().map(|proxy| proxy.into_class(true)).collect();
            }
            "predefined-classes-config.json" => {}
            "jni-config.json" => file.jni = Vec::deserialize(json)?,
            _ => file.reflection = Vec::deserialize(json)?,
        }
        Ok(File { unknown_keys, ..file })
    }
}

/// Splits off the module that the older formats and the options put in front, as in `java.base:java/lang/uniName.dat`.
pub fn split_module(text: &str) -> (Option<&str>, &str) {
    let is_name = |module: &str| module.chars().all(|letter| letter.is_alphanumeric() || "._-".contains(letter));
    text.split_once(':')
        .filter(|(module, _)| is_name(module))
        .map_or((None, text), |(module, rest)| (Some(module), rest))
}

/// Returns the literal text of a regular expression that is a single `\Q...\E` quotation.
pub fn quoted(regex: &str) -> Option<&str> {
    regex.strip_prefix("\\Q")?.strip_suffix("\\E").filter(|text| !text.contains("\\E"))
}
