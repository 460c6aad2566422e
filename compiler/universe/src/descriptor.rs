//! Field and method descriptors (JVMS 4.3), and the table of primitive types.

use std::fmt;

use rimage_jdk::class;

use crate::error::Linked;
use crate::{Failure, Kind, Storage, Type};

pub(crate) struct Primitive {
    pub storage: Storage,
    pub name: &'static str,
    pub letter: char,
    pub wrapper: &'static str,
}

pub(crate) const PRIMITIVES: [Primitive; 8] = [
    Primitive { storage: Storage::Boolean, name: "boolean", letter: 'Z', wrapper: class!(Boolean) },
    Primitive { storage: Storage::Byte, name: "byte", letter: 'B', wrapper: class!(Byte) },
    Primitive { storage: Storage::Char, name: "char", letter: 'C', wrapper: class!(Character) },
    Primitive { storage: Storage::Short, name: "short", letter: 'S', wrapper: class!(Short) },
    Primitive { storage: Storage::Int, name: "int", letter: 'I', wrapper: class!(Integer) },
    Primitive { storage: Storage::Long, name: "long", letter: 'J', wrapper: class!(Long) },
    Primitive { storage: Storage::Float, name: "float", letter: 'F', wrapper: class!(Float) },
    Primitive { storage: Storage::Double, name: "double", letter: 'D', wrapper: class!(Double) },
];

impl Primitive {
    pub fn of(storage: Storage) -> Option<&'static Primitive> {
        PRIMITIVES.iter().find(|primitive| primitive.storage == storage)
    }

    pub fn wrapped_by(class: &str) -> Option<&'static Primitive> {
        PRIMITIVES.iter().find(|primitive| primitive.wrapper == class)
    }

    pub fn ty(&self) -> Type {
        Type { storage: self.storage, name: self.name.into() }
    }
}

impl Storage {
    /// Returns the name of the class that boxes a primitive.
    pub fn wrapper(self) -> Option<&'static str> {
        Primitive::of(self).map(|primitive| primitive.wrapper)
    }
}

fn malformed(descriptor: &str) -> crate::LinkError {
    Failure::ClassFormat.because(format!("Illegal descriptor \"{descriptor}\""))
}

impl Type {
    /// A class, interface or array type, by its internal name.
    pub fn reference(name: &str) -> Type {
        Type { storage: Storage::Ref, name: name.into() }
    }

    pub(crate) fn parse(descriptor: &str) -> Linked<Type> {
        match Type::parse_prefix(descriptor) {
            Some((ty, "")) => Ok(ty),
            _ => Err(malformed(descriptor)),
        }
    }

    fn parse_prefix(text: &str) -> Option<(Type, &str)> {
        let element = text.trim_start_matches('[');
        let (ty, rest) = match element.strip_prefix('L') {
            Some(rest) => {
                let (name, rest) = rest.split_once(';').filter(|(name, _)| !name.is_empty() && !name.contains('['))?;
                (Type::reference(name), rest)
            }
            None => (PRIMITIVES.iter().find(|primitive| element.starts_with(primitive.letter))?.ty(), &element[1..]),
        };
        let is_array = element.len() < text.len();
        Some((if is_array { Type::reference(&text[..text.len() - rest.len()]) } else { ty }, rest))
    }

    pub fn descriptor(&self) -> String {
        match Primitive::of(self.storage) {
            Some(primitive) => primitive.letter.into(),
            None if self.name.starts_with('[') => self.name.to_string(),
            None => format!("L{};", self.name),
        }
    }

    pub(crate) fn kind(&self) -> Kind {
        self.storage.kind()
    }

    /// The type of an array type's elements.
    pub(crate) fn component(&self) -> Option<Type> {
        Type::parse(self.name.strip_prefix('[')?).ok()
    }

    pub(crate) fn array(&self) -> Type {
        Type::reference(&format!("[{}", self.descriptor()))
    }
}

/// Spells the type as Java source does: `java.lang.String[]`.
impl fmt::Display for Type {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match self.component() {
            Some(component) => write!(f, "{component}[]"),
            None => f.write_str(&self.name.replace('/', ".")),
        }
    }
}

/// A parsed method descriptor.
#[derive(Clone, Debug)]
pub(crate) struct Signature {
    pub params: Vec<Type>,
    pub result: Option<Type>,
}

impl Signature {
    pub fn parse(descriptor: &str) -> Linked<Signature> {
        let mut rest = descriptor.strip_prefix('(').ok_or_else(|| malformed(descriptor))?;
        let mut params = Vec::new();
        while !rest.starts_with(')') {
            let (param, after) = Type::parse_prefix(rest).ok_or_else(|| malformed(descriptor))?;
            params.push(param);
            rest = after;
        }
        let result = if rest == ")V" { None } else { Some(Type::parse(&rest[1..])?) };
        Ok(Signature { params, result })
    }

    pub fn descriptor(&self) -> String {
        let params: String = self.params.iter().map(Type::descriptor).collect();
        format!("({params}){}", self.result.as_ref().map_or("V".into(), Type::descriptor))
    }
}

/// Returns the package of a class, both as internal names. The unnamed package is empty.
pub(crate) fn package_of(class: &str) -> &str {
    class.rsplit_once('/').map_or("", |(package, _)| package)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn descriptors_survive_parsing() {
        for descriptor in ["()V", "(IJ[[DLa/B;[La/B$C;)[Z", "(Lint;)LL;"] {
            assert_eq!(Signature::parse(descriptor).unwrap().descriptor(), descriptor);
        }
    }

    #[test]
    fn malformed_descriptors_are_errors() {
        for descriptor in ["", "(", "()", "(V)V", "(La)V", "(L;)V", "()II", "([)V", "(é)V", "(L[I;)V"] {
            assert!(Signature::parse(descriptor).is_err(), "{descriptor}");
        }
    }
}
