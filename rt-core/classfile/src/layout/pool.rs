//! The constant pool (JVMS 4.4), with no reference followed until it is asked for.

use super::Reader;
use crate::prelude::*;

pub mod tag {
    pub const UTF8: u8 = 1;
    pub const INTEGER: u8 = 3;
    pub const FLOAT: u8 = 4;
    pub const LONG: u8 = 5;
    pub const DOUBLE: u8 = 6;
    pub const CLASS: u8 = 7;
    pub const STRING: u8 = 8;
    pub const FIELD: u8 = 9;
    pub const METHOD: u8 = 10;
    pub const INTERFACE_METHOD: u8 = 11;
    pub const NAME_AND_TYPE: u8 = 12;
    pub const METHOD_HANDLE: u8 = 15;
    pub const METHOD_TYPE: u8 = 16;
    pub const DYNAMIC: u8 = 17;
    pub const INVOKE_DYNAMIC: u8 = 18;
    pub const MODULE: u8 = 19;
    pub const PACKAGE: u8 = 20;
}

/// An entry of the pool. Slot 0 and the second slot of a `long` or `double` have the tag 0.
#[derive(Clone, Copy, Default)]
pub struct Entry<'a> {
    pub tag: u8,
    /// The entry's bytes, without the tag and without the length of a string.
    pub body: &'a [u8],
    /// The offset of the tag in the reader's input.
    pub offset: usize,
}

pub struct Pool<'a>(pub Vec<Entry<'a>>);

impl<'a> Pool<'a> {
    /// Reads the pool. `count` is the file's `constant_pool_count`, which the reader has just consumed.
    pub fn read(reader: &mut Reader<'a>, count: u16) -> Option<Pool<'a>> {
        let mut entries = vec![Entry::default()];
        while entries.len() < count.into() {
            let (offset, tag) = (reader.at, reader.u8()?);
            let length = match tag {
                tag::UTF8 => reader.u16()?.into(),
                tag::CLASS | tag::STRING | tag::METHOD_TYPE | tag::MODULE | tag::PACKAGE => 2,
                tag::METHOD_HANDLE => 3,
                tag::INTEGER | tag::FLOAT | tag::FIELD..=tag::NAME_AND_TYPE | tag::DYNAMIC | tag::INVOKE_DYNAMIC => 4,
                tag::LONG | tag::DOUBLE => 8,
                _ => return None,
            };
            entries.push(Entry { tag, body: reader.take(length)?, offset });
            entries.extend(matches!(tag, tag::LONG | tag::DOUBLE).then(Entry::default));
        }
        Some(Pool(entries))
    }

    /// Returns the body of the entry at `index`, if the entry has that tag.
    pub fn body(&self, index: u16, tag: u8) -> Option<&'a [u8]> {
        self.0.get(usize::from(index)).filter(|entry| entry.tag == tag).map(|entry| entry.body)
    }

    /// Returns a `Utf8` entry. The result is also `None` for the rare string whose modified UTF-8 is not valid UTF-8.
    pub fn text(&self, index: u16) -> Option<&'a str> {
        str::from_utf8(self.body(index, tag::UTF8)?).ok()
    }

    /// Follows a field or method reference to the indices of its class's name, its name and its descriptor.
    pub fn member(&self, index: u16) -> Option<[u16; 3]> {
        let entry = self.0.get(usize::from(index))?;
        let mut member = Reader::new((tag::FIELD..=tag::INTERFACE_METHOD).contains(&entry.tag).then_some(entry.body)?);
        let class = Reader::new(self.body(member.u16()?, tag::CLASS)?).u16()?;
        let [name, descriptor] = self.name_and_type(member.u16()?)?;
        Some([class, name, descriptor])
    }

    pub fn name_and_type(&self, index: u16) -> Option<[u16; 2]> {
        let mut pair = Reader::new(self.body(index, tag::NAME_AND_TYPE)?);
        Some([pair.u16()?, pair.u16()?])
    }
}
