//! The model of reachability metadata, which says what a program looks up by name at run time.
//!
//! Files in all of GraalVM's formats become this one model. This crate does not know whether a named class exists.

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
    /// An error in a file that repeats a key, for which the line and the column are not known.
    #[error("{file}: {cause}\n  fix: correct the file, or generate it again")]
    Invalid { file: String, cause: String },
}

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub enum Condition {
    #[default]
    Always,
    /// The condition holds if the analysis reaches the type.
    Reachable(String),
    /// The condition holds if the analysis reaches the type, but at run time only once the type's initialization has
    /// begun.
    Reached(String),
}

/// The type that an entry is about. Class names are in the JVM's internal form: `a/B$C`, `[I` or `int`.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum TypeName {
    Class(String),
    Proxy(Vec<String>),
    /// The classes of all lambdas that the named class declares.
    Lambdas(String),
}

/// Which members of one kind an entry covers as a whole.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Scope {
    pub declared: bool,
    /// Covers the public members, including inherited ones.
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
    /// The members that the program may look up.
    pub queried: Members,
    /// The members that the program may look up and also invoke, read or write.
    pub accessed: Members,
    /// Whether the program may list the type's nested and permitted classes.
    pub related_classes: bool,
    pub unsafe_allocated: bool,
    pub serializable: bool,
    /// The superclass whose constructor runs during deserialization.
    pub serialization_constructor: Option<String>,
}

#[derive(Clone, Debug)]
pub enum Entry {
    Type(Box<TypeEntry>),
    Resources { pattern: Pattern, module: Option<String> },
    Bundle { name: String, module: Option<String> },
}

/// Resources that are left out of the image, even if another entry includes them.
#[derive(Clone, Debug)]
pub struct Exclusion {
    pub condition: Condition,
    pub pattern: Pattern,
    /// If present, the exclusion applies only to this module, which may be `ALL-UNNAMED`.
    pub module: Option<String>,
}

#[derive(Default)]
pub struct Metadata {
    pub entries: Vec<(Condition, Entry)>,
    pub excluded_resources: Vec<Exclusion>,
    /// Types that are not serializable, even if another entry says that they are.
    pub denied_serialization: Vec<String>,
    pub warnings: Vec<String>,
}

impl TypeEntry {
    /// Returns an entry that lets the program find the type, and nothing more.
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
