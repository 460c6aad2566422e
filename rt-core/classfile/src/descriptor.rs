//! Field and method descriptors (JVMS 4.3), and the table of primitive types.

use core::fmt;

use crate::prelude::*;
use crate::{Kind, Storage, Type};

pub struct Primitive {
    pub storage: Storage,
    pub name: &'static str,
    pub letter: char,
    pub wrapper: &'static str,
}

pub const PRIMITIVES: [Primitive; 8] = [
    Primitive { storage: Storage::Boolean, name: "boolean", letter: 'Z', wrapper: "java/lang/Boolean" },
    Primitive { storage: Storage::Byte, name: "byte", letter: 'B', wrapper: "java/lang/Byte" },
    Primitive { storage: Storage::Char, name: "char", letter: 'C', wrapper: "java/lang/Character" },
    Primitive { storage: Storage::Short, name: "short", letter: 'S', wrapper: "java/lang/Short" },
    Primitive { storage: Storage::Int, name: "int", letter: 'I', wrapper: "java/lang/Integer" },
    Primitive { storage: Storage::Long, name: "long", letter: 'J', wrapper: "java/lang/Long" },
    Primitive { storage: Storage::Float, name: "float", letter: 'F', wrapper: "java/lang/Float" },
    Primitive { storage: Storage::Double, name: "double", letter: 'D', wrapper: "java/lang/Double" },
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

const MAX_DIMENSIONS: usize = 255;

/// A text that is not a descriptor.
#[derive(Debug)]
pub struct Malformed(String);

impl fmt::Display for Malformed {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "Illegal descriptor \"{}\"", self.0)
    }
}

fn malformed(descriptor: &str) -> Malformed {
    Malformed(descriptor.into())
}

impl Type {
    /// A class, interface or array type, by its internal name.
    pub fn reference(name: &str) -> Type {
        Type { storage: Storage::Ref, name: name.into() }
    }

    pub fn parse(descriptor: &str) -> Result<Type, Malformed> {
        match Type::parse_prefix(descriptor) {
            Some((ty, "")) => Ok(ty),
            _ => Err(malformed(descriptor)),
        }
    }

    /// The length of the field descriptor that the text starts with.
    pub(crate) fn measure(text: &str) -> Option<usize> {
        let dimensions = text.bytes().take_while(|&byte| byte == b'[').count();
        let element = &text.as_bytes()[dimensions..];
        let length = match element.first()? {
            b'L' => element
                .iter()
                .position(|byte| matches!(byte, b';' | b'[' | b'.'))
                .filter(|&end| end > 1 && element[end] == b';')?,
            &letter => PRIMITIVES.iter().any(|primitive| primitive.letter == letter.into()).then_some(0)?,
        };
        (dimensions <= MAX_DIMENSIONS).then_some(dimensions + length + 1)
    }

    fn parse_prefix(text: &str) -> Option<(Type, &str)> {
        let (own, rest) = text.split_at(Type::measure(text)?);
        let ty = match own.as_bytes()[0] {
            b'[' => Type::reference(own),
            b'L' => Type::reference(&own[1..own.len() - 1]),
            letter => PRIMITIVES.iter().find(|primitive| primitive.letter == letter.into())?.ty(),
        };
        Some((ty, rest))
    }

    pub fn descriptor(&self) -> String {
        match Primitive::of(self.storage) {
            Some(primitive) => primitive.letter.into(),
            None if self.name.starts_with('[') => self.name.to_string(),
            None => format!("L{};", self.name),
        }
    }

    pub fn kind(&self) -> Kind {
        self.storage.kind()
    }

    /// The type of an array type's elements.
    pub fn component(&self) -> Option<Type> {
        Type::parse(self.name.strip_prefix('[')?).ok()
    }

    pub fn array(&self) -> Type {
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
pub struct Signature {
    pub params: Vec<Type>,
    pub result: Option<Type>,
}

impl Signature {
    /// How many slots the parameters take, or `None` if the descriptor is malformed.
    pub(crate) fn slots(descriptor: &str) -> Option<usize> {
        let (mut rest, mut slots) = (descriptor.strip_prefix('(')?, 0);
        while !rest.starts_with(')') {
            slots += 1 + usize::from(rest.starts_with(['J', 'D']));
            rest = &rest[Type::measure(rest)?..];
        }
        (rest == ")V" || Type::measure(&rest[1..]) == Some(rest.len() - 1)).then_some(slots)
    }

    /// Formats the result type, `name` and the parameter types as a method's declaration.
    pub fn external_name(&self, name: &str) -> String {
        let params = Vec::from_iter(self.params.iter().map(Type::to_string)).join(", ");
        format!("{} {name}({params})", self.result.as_ref().map_or("void".into(), Type::to_string))
    }

    pub fn parse(descriptor: &str) -> Result<Signature, Malformed> {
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
pub fn package_of(class: &str) -> &str {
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
