//! Reads the part of a class file that follows the constant pool: the fields, the methods and the class's attributes.

use super::Reader;
use crate::prelude::*;

pub struct Members<'a> {
    /// The bytes from the end of the pool up to the first method, including the number of methods.
    pub before_methods: &'a [u8],
    pub fields: Vec<Member<'a>>,
    pub methods: Vec<Member<'a>>,
    pub attributes: Attributes<'a>,
}

/// A field or a method. Its name and descriptor are indices into the pool.
pub struct Member<'a> {
    pub flags: u16,
    pub name: u16,
    pub descriptor: u16,
    pub attributes: Attributes<'a>,
}

/// The bytes of a table of attributes, starting with its count. The table has been checked to be complete.
#[derive(Clone, Copy)]
pub struct Attributes<'a>(&'a [u8]);

impl<'a> Members<'a> {
    /// Reads the members. `reader` must be positioned just after the constant pool.
    pub fn read(reader: &mut Reader<'a>) -> Option<Members<'a>> {
        let (before_methods, (fields, method_count)) = reader.span(|reader| {
            reader.take(6)?;
            reader.list(Reader::u16)?;
            Some((reader.list(Member::read)?, reader.u16()?))
        })?;
        let methods = (0..method_count).map(|_| Member::read(reader)).collect::<Option<_>>()?;
        Some(Members { before_methods, fields, methods, attributes: Attributes::read(reader)? })
    }
}

impl<'a> Member<'a> {
    fn read(reader: &mut Reader<'a>) -> Option<Member<'a>> {
        let [flags, name, descriptor] = [reader.u16()?, reader.u16()?, reader.u16()?];
        Some(Member { flags, name, descriptor, attributes: Attributes::read(reader)? })
    }
}

impl<'a> Attributes<'a> {
    pub fn read(reader: &mut Reader<'a>) -> Option<Attributes<'a>> {
        let skip = |reader: &mut Reader<'a>| reader.u16().and_then(|_| reader.block()).map(drop);
        reader.span(|reader| reader.list(skip)).map(|(bytes, _)| Attributes(bytes))
    }

    /// Iterates over the attributes, giving the pool index of each one's name, and its contents.
    pub fn iter(self) -> impl Iterator<Item = (u16, &'a [u8])> {
        let mut reader = Reader::new(&self.0[2..]);
        core::iter::from_fn(move || Some((reader.u16()?, reader.block()?)))
    }

    pub fn bytes(self) -> &'a [u8] {
        self.0
    }
}
