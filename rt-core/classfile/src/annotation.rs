//! The annotations that direct the compiler. All others are dropped while a class file is read.

use crate::declaration::DEEPEST_NESTING;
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
        for (descriptor, elements) in body.list(|body| annotation(body, pool, 0)).unwrap_or_default() {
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

/// Reads an annotation's descriptor and elements (JVMS 4.7.16).
fn annotation(reader: &mut Reader, pool: &Pool, depth: u32) -> Option<(Name, Vec<(Name, Name)>)> {
    let (descriptor, mut elements) = (pool.text(reader)?, Vec::new());
    for _ in 0..reader.u16()? {
        let name = pool.text(reader)?;
        element(reader, pool, depth, &mut |value| elements.push((name.clone(), value)))?;
    }
    Some((descriptor, elements))
}

fn element(reader: &mut Reader, pool: &Pool, depth: u32, found: &mut dyn FnMut(Name)) -> Option<()> {
    match reader.u8().filter(|_| depth < DEEPEST_NESTING)? {
        b's' | b'c' => found(pool.text(reader)?),
        b'e' => found(reader.u16().and_then(|_| pool.text(reader))?),
        b'@' => drop(annotation(reader, pool, depth + 1)?),
        b'[' => drop(reader.list(|item| element(item, pool, depth + 1, found))?),
        tag => {
            if let (Constant::Number(Number::Int(flag)), b'Z') = (pool.get(reader.u16()?), tag) {
                found(flag.to_string().into());
            }
        }
    }
    Some(())
}
