//! Facts, which are the smallest statements that metadata can make. Merging two files is the union of their facts.

use std::collections::BTreeSet;

use crate::Filter;

/// A type that metadata names. Classes are spelled `a.B$C`, `int[]` or `a.B[][]`.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Type {
    Named(String),
    Proxy(Vec<String>),
    Lambda { host: String, method: Option<Method>, interfaces: Vec<String> },
}

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Method {
    pub name: String,
    /// `None` means every overload.
    pub parameters: Option<Vec<String>>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Flag {
    AllDeclaredConstructors,
    AllPublicConstructors,
    AllDeclaredMethods,
    AllPublicMethods,
    AllDeclaredFields,
    AllPublicFields,
    UnsafeAllocated,
    Serializable,
    JniAccessible,
}

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Use {
    /// The program finds the type by name, or looks up its members. Every other use implies this one.
    Query,
    Flag(Flag),
    Field(String),
    Method(Method),
}

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Fact {
    Type(Type, Use),
    Resource {
        module: Option<String>,
        glob: String,
    },
    Bundle {
        module: Option<String>,
        name: String,
    },
    /// A regular expression for resources, which only the older format can hold.
    Pattern {
        is_excluded: bool,
        regex: String,
    },
    /// An entry of a list under `foreign`, as JSON.
    Foreign {
        list: String,
        entry: String,
    },
}

/// A set of facts, each with its condition: the type that must be reached for the fact to apply.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Facts(pub(crate) BTreeSet<(Fact, Option<String>)>);

impl Flag {
    pub(crate) const KEYS: [(Flag, &str); 9] = [
        (Flag::AllDeclaredConstructors, "allDeclaredConstructors"),
        (Flag::AllPublicConstructors, "allPublicConstructors"),
        (Flag::AllDeclaredMethods, "allDeclaredMethods"),
        (Flag::AllPublicMethods, "allPublicMethods"),
        (Flag::AllDeclaredFields, "allDeclaredFields"),
        (Flag::AllPublicFields, "allPublicFields"),
        (Flag::UnsafeAllocated, "unsafeAllocated"),
        (Flag::Serializable, "serializable"),
        (Flag::JniAccessible, "jniAccessible"),
    ];
}

impl Type {
    /// Converts a name in the form of `Class.getName`. Returns `None` if no class can have that name.
    pub fn of_binary_name(name: &str) -> Option<Type> {
        let element = name.trim_start_matches('[');
        let dimensions = name.len() - element.len();
        let element = if dimensions == 0 { element } else { Type::element_of_descriptor(element)? };
        let is_valid = element.split('.').all(|part| !part.is_empty() && !part.contains(['/', ';', '[']));
        is_valid.then(|| Type::Named(format!("{element}{}", "[]".repeat(dimensions))))
    }

    /// Converts `I` to `int`, and `La;` to `a`.
    pub fn element_of_descriptor(descriptor: &str) -> Option<&str> {
        Some(match descriptor {
            "Z" => "boolean",
            "B" => "byte",
            "C" => "char",
            "S" => "short",
            "I" => "int",
            "J" => "long",
            "F" => "float",
            "D" => "double",
            _ => descriptor.strip_prefix('L')?.strip_suffix(';')?,
        })
    }

    /// Returns the names of the classes that the type consists of.
    pub fn classes(&self) -> impl Iterator<Item = &str> {
        let names = match self {
            Type::Named(name) | Type::Lambda { host: name, .. } => std::slice::from_ref(name),
            Type::Proxy(interfaces) => interfaces,
        };
        names.iter().map(|name| name.trim_end_matches("[]"))
    }
}

/// Returns the glob that matches only this name.
pub fn literal_glob(name: &str) -> String {
    name.replace('\\', "\\\\").replace('*', "\\*")
}

impl Facts {
    pub fn insert(&mut self, fact: Fact, condition: Option<String>) {
        if let Fact::Type(ty, _) = &fact {
            self.0.insert((Fact::Type(ty.clone(), Use::Query), condition.clone()));
        }
        self.0.insert((fact, condition));
    }

    pub fn merge(&mut self, other: Facts) {
        self.0.extend(other.0);
    }

    /// Removes the facts that `other` implies, either under the same condition or unconditionally.
    pub fn subtract(&mut self, other: &Facts) {
        self.0.retain(|(fact, condition)| !other.implies(fact, condition) && !other.implies(fact, &None));
    }

    /// Removes the facts about classes that the filter excludes.
    pub fn filter(&mut self, classes: &Filter) {
        self.0.retain(|(fact, _)| match fact {
            Fact::Type(ty, _) => ty.classes().all(|class| classes.decide(class) != Some(false)),
            _ => true,
        });
    }

    fn implies(&self, fact: &Fact, condition: &Option<String>) -> bool {
        let has = |fact: Fact| self.0.contains(&(fact, condition.clone()));
        let wider = match fact {
            Fact::Type(ty, Use::Field(_)) => Some((ty, Flag::AllDeclaredFields)),
            Fact::Type(ty, Use::Method(method)) if method.name == "<init>" => Some((ty, Flag::AllDeclaredConstructors)),
            Fact::Type(ty, Use::Method(_)) => Some((ty, Flag::AllDeclaredMethods)),
            _ => None,
        };
        has(fact.clone()) || wider.is_some_and(|(ty, flag)| has(Fact::Type(ty.clone(), Use::Flag(flag))))
    }
}

impl FromIterator<Fact> for Facts {
    fn from_iter<I: IntoIterator<Item = Fact>>(unconditional: I) -> Facts {
        let mut facts = Facts::default();
        unconditional.into_iter().for_each(|fact| facts.insert(fact, None));
        facts
    }
}
