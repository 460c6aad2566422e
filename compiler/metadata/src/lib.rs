//! Reachability metadata: what a program looks up by name at run time, in the files that GraalVM reads.
//!
//! Every format becomes one model. Nothing here knows whether a named class exists.

mod files;
mod names;
mod pattern;

pub use files::is_metadata_file;
pub use pattern::Pattern;
pub use rimage_schema::split_module;

#[derive(Debug, thiserror::Error)]
pub enum Error {
    #[error("{file}:{line}:{column}: {cause}\n  fix: correct the file, or generate it again")]
    Malformed { file: String, line: usize, column: usize, cause: String },
    /// In a file that repeats a key, the place of a fault is not known.
    #[error("{file}: {cause}\n  fix: correct the file, or generate it again")]
    Invalid { file: String, cause: String },
}

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub enum Condition {
    #[default]
    Always,
    /// Holds if the analysis reaches the type.
    Reachable(String),
    /// As `Reachable`, and at run time only once the type's initialization has begun.
    Reached(String),
}

/// Class names are internal: `a/B$C`, `[I` or `int`.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum TypeName {
    Class(String),
    Proxy(Vec<String>),
    /// The lambdas in that class.
    Lambdas(String),
}

/// How many members of one kind an entry covers.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Scope {
    pub declared: bool,
    /// Inherited ones too.
    pub public: bool,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct MethodName {
    pub name: String,
    /// `None` means every overload.
    pub parameters: Option<Vec<String>>,
}

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Members {
    pub methods: Vec<MethodName>,
    pub all_methods: Scope,
    pub all_constructors: Scope,
    pub fields: Vec<String>,
    pub all_fields: Scope,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct TypeEntry {
    pub name: TypeName,
    /// What can be looked up.
    pub queried: Members,
    /// What can be looked up and also invoked, read or written.
    pub accessed: Members,
    /// Whether its nested and permitted classes can be listed.
    pub related_classes: bool,
    pub unsafe_allocated: bool,
    pub serializable: bool,
    /// The superclass whose constructor deserialization is to run.
    pub serialization_constructor: Option<String>,
}

#[derive(Clone, Debug)]
pub enum Entry {
    Type(Box<TypeEntry>),
    Resources { pattern: Pattern, module: Option<String> },
    Bundle { name: String, module: Option<String> },
}

/// Resources that are left out, whatever else includes them.
#[derive(Clone, Debug)]
pub struct Exclusion {
    pub condition: Condition,
    pub pattern: Pattern,
    /// The only module that it applies to, which may be `ALL-UNNAMED`.
    pub module: Option<String>,
}

#[derive(Default)]
pub struct Metadata {
    pub entries: Vec<(Condition, Entry)>,
    pub excluded_resources: Vec<Exclusion>,
    /// Types that are not serializable, whatever else says so.
    pub denied_serialization: Vec<String>,
    pub warnings: Vec<String>,
}

impl TypeEntry {
    /// An entry that only lets the type be found.
    pub fn bare(name: TypeName) -> TypeEntry {
        TypeEntry {
            name,
            queried: Members::default(),
            accessed: Members::default(),
            related_classes: false,
            unsafe_allocated: false,
            serializable: false,
            serialization_constructor: None,
        }
    }
}

impl Members {
    pub fn all() -> Members {
        let all = Scope { declared: true, public: true };
        Members { all_methods: all, all_constructors: all, all_fields: all, ..Members::default() }
    }
}
