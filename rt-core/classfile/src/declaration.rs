//! Reads what reflection shows of a class: its members and attributes as its file declares them, with no substitution.
//!
//! Annotations stay in the class file's encoding, which the JDK parses at run time, and the constants that they refer
//! to are kept with them.

use alloc::collections::BTreeMap;

use crate::annotation::{ANNOTATION, Role, walk};
use crate::layout::Reader;
use crate::prelude::*;
use crate::{Constant, Flags, Name, Number, Pool, pool};

/// A generic signature or encoded annotations.
#[derive(Clone, Debug, Default)]
pub struct Attribute {
    /// The encoded annotations. Empty for a signature.
    pub bytes: Vec<u8>,
    pub signature: Option<Name>,
    /// The internal names of the classes that the attribute mentions.
    pub mentions: Vec<String>,
}

#[derive(Clone, Debug, Default)]
pub struct Attributes {
    pub signature: Option<Attribute>,
    pub annotations: Option<Attribute>,
    pub type_annotations: Option<Attribute>,
    pub parameter_annotations: Option<Attribute>,
    pub annotation_default: Option<Attribute>,
    pub exceptions: Vec<Name>,
    /// Each parameter's optional name and its flags, from the `MethodParameters` attribute.
    pub parameters: Option<Vec<(Option<Name>, u16)>>,
}

#[derive(Clone, Debug)]
pub struct DeclaredMember {
    pub name: Name,
    pub descriptor: Name,
    pub flags: Flags,
    pub attributes: Attributes,
}

#[derive(Clone, Debug)]
pub enum AnnotationConstant {
    Number(Number),
    Text(Name),
}

#[derive(Clone, Debug, Default)]
pub struct Declaration {
    /// The class file version, with the minor version in the upper half, as `Class.getClassFileVersion0` returns it.
    pub version: u32,
    pub attributes: Attributes,
    pub fields: Vec<DeclaredMember>,
    /// The methods, including constructors and the class initializer.
    pub methods: Vec<DeclaredMember>,
    pub record_components: Vec<DeclaredMember>,
    pub member_classes: Vec<Name>,
    pub nest_members: Vec<Name>,
    pub permitted_subclasses: Option<Vec<Name>>,
    /// The name and descriptor of the method that encloses a local class.
    pub enclosing_method: Option<(Name, Name)>,
    /// The constants that annotations refer to, by their index in the constant pool.
    pub constants: BTreeMap<u16, AnnotationConstant>,
}

impl Declaration {
    pub fn member(&self, is_field: bool, index: usize) -> &DeclaredMember {
        if is_field { &self.fields[index] } else { &self.methods[index] }
    }

    /// Parses a class file. Returns `None` if the file is malformed.
    pub fn parse(bytes: &[u8]) -> Option<Declaration> {
        let mut reader = Reader::new(bytes);
        reader.take(4)?;
        let version = reader.i32()? as u32;
        let pool = pool::read(&mut reader)?;
        reader.take(2)?;
        let mut parser = Parser { pool: &pool, this: pool.class(&mut reader)?, found: Declaration::default() };
        reader.take(2)?;
        reader.list(Reader::u16)?;
        parser.found.fields = reader.list(|reader| parser.member(reader, true))?;
        parser.found.methods = reader.list(|reader| parser.member(reader, true))?;
        let attributes = parser.attributes(&mut reader)?;
        Some(Declaration { version, attributes, ..parser.found })
    }
}

/// Skips the target and the path of a type annotation (JVMS 4.7.20).
fn skip_type_target(reader: &mut Reader) -> Option<()> {
    let length = match reader.u8()? {
        0x13..=0x15 => 0,
        0x00 | 0x01 | 0x16 => 1,
        0x10..=0x12 | 0x17 | 0x42..=0x46 => 2,
        0x47..=0x4b => 3,
        0x40 | 0x41 => 6 * usize::from(reader.u16()?),
        _ => return None,
    };
    reader.take(length)?;
    let steps = reader.u8()?;
    reader.take(2 * usize::from(steps)).map(drop)
}

/// Returns the classes that a descriptor or a generic signature names (JVMS 4.7.9.1).
fn classes_in(signature: &str) -> Vec<String> {
    let mut found = Vec::new();
    // The classes whose type arguments are being read.
    let mut open: Vec<String> = Vec::new();
    let mut rest = signature;
    while let Some(first) = rest.chars().next() {
        let (word, after) = rest.split_at(rest.find([';', '<', '.', ':']).unwrap_or(rest.len()));
        let is_declared_name = open.is_empty() && after.starts_with(':') && !matches!(first, '<' | '>');
        rest = match first {
            _ if is_declared_name => &after[1..],
            'T' => after.get(1..).unwrap_or_default(),
            'L' | '.' => {
                let (word, after) = rest[1..].split_at(rest[1..].find([';', '<', '.']).unwrap_or(rest.len() - 1));
                let outer = if first == '.' { open.pop().map(|outer| outer + "$") } else { None };
                found.push(outer.unwrap_or_default() + word);
                open.extend(found.last().cloned());
                after
            }
            _ => {
                if first == ';' && word.is_empty() {
                    open.pop();
                }
                &rest[first.len_utf8()..]
            }
        };
    }
    found
}

struct Parser<'a> {
    pool: &'a Pool,
    this: Name,
    found: Declaration,
}

impl Parser<'_> {
    fn member(&mut self, reader: &mut Reader, has_flags: bool) -> Option<DeclaredMember> {
        let flags = Flags(if has_flags { reader.u16()? } else { 0 });
        let (name, descriptor) = (self.pool.text(reader)?, self.pool.text(reader)?);
        Some(DeclaredMember { name, descriptor, flags, attributes: self.attributes(reader)? })
    }

    /// Reads a table of attributes. As on a JVM, a malformed attribute does no harm until the program asks for it.
    fn attributes(&mut self, reader: &mut Reader) -> Option<Attributes> {
        let mut attributes = Attributes::default();
        for _ in 0..reader.u16()? {
            self.attribute(&self.pool.text(reader)?, reader.block()?, &mut attributes);
        }
        Some(attributes)
    }

    fn attribute(&mut self, name: &str, bytes: &[u8], attributes: &mut Attributes) -> Option<()> {
        let (pool, reader) = (self.pool, &mut Reader::new(bytes));
        let encoded = || Attribute { bytes: bytes.to_vec(), ..Attribute::default() };
        match name {
            "Signature" => {
                let signature = pool.text(reader)?;
                let mentions = classes_in(&signature);
                attributes.signature = Some(Attribute { bytes: Vec::new(), signature: Some(signature), mentions });
            }
            "RuntimeVisibleAnnotations" => self.annotations(reader, attributes.annotations.insert(encoded()))?,
            "RuntimeVisibleParameterAnnotations" => {
                let attribute = attributes.parameter_annotations.insert(encoded());
                (0..reader.u8()?).try_for_each(|_| self.annotations(reader, attribute))?;
            }
            "RuntimeVisibleTypeAnnotations" => {
                let attribute = attributes.type_annotations.insert(encoded());
                reader
                    .list(|reader| skip_type_target(reader).and_then(|()| self.value(reader, ANNOTATION, attribute)))?;
            }
            "AnnotationDefault" => {
                let attribute = attributes.annotation_default.insert(encoded());
                reader.u8().and_then(|tag| self.value(reader, tag, attribute))?;
            }
            "Exceptions" => attributes.exceptions = pool.classes(reader)?,
            "MethodParameters" => {
                // Reflection refuses an empty name, as it must an index that is not a text's.
                let name = |index| (index != 0).then(|| pool.text_at(index).cloned().unwrap_or_default());
                attributes.parameters = (0..reader.u8()?).map(|_| Some((name(reader.u16()?), reader.u16()?))).collect();
            }
            "Record" => self.found.record_components = reader.list(|reader| self.member(reader, false))?,
            "NestMembers" => self.found.nest_members = pool.classes(reader)?,
            "PermittedSubclasses" => self.found.permitted_subclasses = pool.classes(reader),
            "InnerClasses" => {
                let entries = reader.list(|reader| Some((pool.class(reader)?, pool.class(reader), reader.take(4)?)))?;
                let members = entries.into_iter().filter(|(_, outer, _)| outer.as_ref() == Some(&self.this));
                self.found.member_classes = members.map(|(inner, ..)| inner).collect();
            }
            "EnclosingMethod" => {
                reader.take(2)?;
                if let Constant::NameAndType(name, descriptor) = pool.get(reader.u16()?) {
                    self.found.enclosing_method = Some((name.clone(), descriptor.clone()));
                }
            }
            _ => {}
        }
        Some(())
    }

    fn annotations(&mut self, reader: &mut Reader, attribute: &mut Attribute) -> Option<()> {
        reader.list(|reader| self.value(reader, ANNOTATION, attribute)).map(drop)
    }

    /// Keeps the constants of a value in an annotation, and notes the classes that it names.
    fn value(&mut self, reader: &mut Reader, tag: u8, attribute: &mut Attribute) -> Option<()> {
        walk(reader, tag, |role, index, _| {
            let constant = match self.pool.get(index) {
                Constant::Number(number) => AnnotationConstant::Number(*number),
                Constant::Text(text) => AnnotationConstant::Text(text.clone()),
                _ => return None,
            };
            if let (Role::Annotation | Role::Enum | Role::Value(b'c'), AnnotationConstant::Text(text)) =
                (role, &constant)
            {
                attribute.mentions.extend(classes_in(text));
                attribute.mentions.extend(text.starts_with('[').then(|| text.to_string()));
            }
            self.found.constants.insert(index, constant);
            Some(())
        })
    }
}

#[cfg(test)]
mod tests {
    use super::classes_in;

    #[test]
    fn signatures_name_classes_and_not_type_variables() {
        assert_eq!(
            classes_in("<L:La/B;T::La/C<TL;>;>La/D<[La/E;*>.F<+TT;>;La/G;"),
            ["a/B", "a/C", "a/D", "a/E", "a/D$F", "a/G"]
        );
        assert_eq!(classes_in("(I[JTLeft;La/B;)V^La/C;"), ["a/B", "a/C"]);
    }
}
