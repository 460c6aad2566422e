//! The annotations that direct the compiler. All others are dropped while a class file is read.

use crate::layout::Reader;
use crate::prelude::*;
use crate::{Constant, Name, Number, Pool};

const PACKAGES: [&str; 5] = [
    "com/oracle/svm/core/annotate/",
    "org/graalvm/nativeimage/",
    "rimage/rt/annotate/",
    "jdk/internal/vm/annotation/",
    "jdk/internal/reflect/",
];

struct Annotation {
    simple_name: Name,
    /// Pairs of element name and value. A value is a string, an enum constant, a boolean as a digit, or a class literal
    /// as a descriptor. An array gives one pair for each of its items.
    elements: Vec<(Name, Name)>,
}

#[derive(Default)]
pub struct Annotations(Vec<Annotation>);

impl Annotations {
    /// Adds the annotations that an attribute holds. As on a JVM, a malformed one does no harm.
    pub(crate) fn add(&mut self, attribute: &str, body: &mut Reader, pool: &Pool) {
        if !matches!(attribute, "RuntimeVisibleAnnotations" | "RuntimeInvisibleAnnotations") {
            return;
        }
        for (descriptor, elements) in body.list(|body| annotation(body, pool)).unwrap_or_default() {
            let class = descriptor.strip_prefix('L').and_then(|rest| rest.strip_suffix(';')).unwrap_or_default();
            let simple_name = PACKAGES.iter().find_map(|package| class.strip_prefix(package));
            self.0.extend(simple_name.map(|name| Annotation { simple_name: name.into(), elements }));
        }
    }

    pub fn has(&self, simple_name: &str) -> bool {
        self.0.iter().any(|annotation| *annotation.simple_name == *simple_name)
    }

    pub fn values(&self, simple_name: &str, element: &str) -> impl Iterator<Item = &Name> {
        let annotation = self.0.iter().filter(move |annotation| *annotation.simple_name == *simple_name);
        annotation
            .flat_map(|annotation| &annotation.elements)
            .filter(move |(name, _)| **name == *element)
            .map(|(_, value)| value)
    }

    pub fn value(&self, simple_name: &str, element: &str) -> Option<&Name> {
        self.values(simple_name, element).next()
    }
}

/// Reads an annotation's descriptor and elements. It leaves out the annotations that are nested in them.
fn annotation(reader: &mut Reader, pool: &Pool) -> Option<(Name, Vec<(Name, Name)>)> {
    let (mut descriptor, mut name, mut elements) = (Name::default(), Name::default(), Vec::new());
    walk(reader, ANNOTATION, |role, index, depth| {
        match (role, pool.get(index)) {
            _ if depth > 1 => {}
            (Role::Annotation, Constant::Text(text)) => descriptor = text.clone(),
            (Role::Element, Constant::Text(text)) => name = text.clone(),
            (Role::Value(_), Constant::Text(text)) => elements.push((name.clone(), text.clone())),
            (Role::Value(b'Z'), Constant::Number(Number::Int(flag))) => {
                elements.push((name.clone(), flag.to_string().into()));
            }
            _ => {}
        }
        Some(())
    })?;
    Some((descriptor, elements))
}

/// The tag of a value that is an annotation.
pub(crate) const ANNOTATION: u8 = b'@';

/// What a constant of the pool stands for in an annotation.
#[derive(Clone, Copy)]
pub(crate) enum Role {
    /// The descriptor of an annotation.
    Annotation,
    /// The name of an element.
    Element,
    /// The descriptor of an enum. The constant's name follows as a value.
    Enum,
    /// A value, with its tag.
    Value(u8),
}

/// Reads the value that follows `tag` (JVMS 4.7.16.1). `visit` gets each pool index in it, and the number of annotations
/// around that. The walk does not recurse, since a file may nest values to any depth.
pub(crate) fn walk(
    reader: &mut Reader,
    mut tag: u8,
    mut visit: impl FnMut(Role, u16, u32) -> Option<()>,
) -> Option<()> {
    // For each open annotation or array: whether its values have names, and how many are left.
    let mut open: Vec<(bool, u16)> = Vec::new();
    let mut depth = 0;
    loop {
        match tag {
            ANNOTATION => {
                depth += 1;
                visit(Role::Annotation, reader.u16()?, depth)?;
                open.push((true, reader.u16()?));
            }
            b'[' => open.push((false, reader.u16()?)),
            _ => {
                if tag == b'e' {
                    visit(Role::Enum, reader.u16()?, depth)?;
                }
                visit(Role::Value(tag), reader.u16()?, depth)?;
            }
        }
        while let Some((has_names, _)) = open.pop_if(|(_, left)| *left == 0) {
            depth -= u32::from(has_names);
        }
        let Some((has_names, left)) = open.last_mut() else { return Some(()) };
        *left -= 1;
        if *has_names {
            visit(Role::Element, reader.u16()?, depth)?;
        }
        tag = reader.u8()?;
    }
}
