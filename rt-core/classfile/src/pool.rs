//! The constant pool, with every reference between its entries followed.

use crate::layout::{self, Entry, Reader, tag};
use crate::prelude::*;
use crate::{Name, Number};

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct MemberRef {
    pub class: Name,
    pub name: Name,
    pub descriptor: Name,
    /// Whether the entry is an `InterfaceMethodref`.
    pub in_interface: bool,
}

/// The instructions that name a method.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Invoke {
    Virtual,
    Special,
    Static,
    Interface,
}

/// The instructions that name a field.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct FieldAccess {
    pub is_static: bool,
    pub writes: bool,
}

/// What a method handle constant does with its member.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Behavior {
    Field(FieldAccess),
    Invoke(Invoke),
    Construct,
}

/// The behaviors in the order of their reference kinds, which start at 1.
const BEHAVIORS: [Behavior; 9] = [
    Behavior::Field(FieldAccess { is_static: false, writes: false }),
    Behavior::Field(FieldAccess { is_static: true, writes: false }),
    Behavior::Field(FieldAccess { is_static: false, writes: true }),
    Behavior::Field(FieldAccess { is_static: true, writes: true }),
    Behavior::Invoke(Invoke::Virtual),
    Behavior::Invoke(Invoke::Static),
    Behavior::Invoke(Invoke::Special),
    Behavior::Construct,
    Behavior::Invoke(Invoke::Interface),
];

impl Behavior {
    pub fn reference_kind(self) -> u8 {
        1 + BEHAVIORS.iter().take_while(|&&other| other != self).count() as u8
    }
}

/// A dynamic constant or call site.
#[derive(Clone, Debug)]
pub struct Dynamic {
    pub bootstrap: u16,
    pub name: Name,
    pub descriptor: Name,
}

#[derive(Clone, Debug)]
pub enum Constant {
    /// Slot 0, the second slot of a `long` or `double`, and entries that no instruction can name.
    Unusable,
    Text(Name),
    Number(Number),
    String(Box<[u16]>),
    Class(Name),
    NameAndType(Name, Name),
    Field(MemberRef),
    Method(MemberRef),
    MethodType(Name),
    MethodHandle(Behavior, MemberRef),
    Dynamic(Dynamic),
    CallSite(Dynamic),
}

#[derive(Default)]
pub struct Pool(pub Vec<Constant>);

impl Pool {
    pub fn get(&self, index: u16) -> &Constant {
        self.0.get(usize::from(index)).unwrap_or(&Constant::Unusable)
    }

    pub(crate) fn text_at(&self, index: u16) -> Option<&Name> {
        if let Constant::Text(text) = self.get(index) { Some(text) } else { None }
    }

    /// Reads the index of a text.
    pub(crate) fn text(&self, reader: &mut Reader) -> Option<Name> {
        self.text_at(reader.u16()?).cloned()
    }

    /// Reads the index of a class.
    pub(crate) fn class(&self, reader: &mut Reader) -> Option<Name> {
        if let Constant::Class(name) = self.get(reader.u16()?) { Some(name.clone()) } else { None }
    }

    pub(crate) fn classes(&self, reader: &mut Reader) -> Option<Vec<Name>> {
        reader.list(|reader| self.class(reader))
    }
}

pub fn read(reader: &mut Reader) -> Option<Pool> {
    let count = reader.u16()?;
    let raw = layout::Pool::read(reader, count)?;
    let texts = raw.0.iter().map(|entry| (entry.tag == tag::UTF8).then(|| text(entry.body)).flatten()).collect();
    let table = Table { raw, texts };
    (0..=u16::MAX)
        .zip(&table.raw.0)
        .map(|(index, &entry)| table.constant(index, entry))
        .collect::<Option<_>>()
        .map(Pool)
}

struct Table<'a> {
    raw: layout::Pool<'a>,
    texts: Vec<Option<Name>>,
}

impl Table<'_> {
    fn constant(&self, index: u16, entry: Entry) -> Option<Constant> {
        let body = &mut Reader::new(entry.body);
        Some(match entry.tag {
            tag::UTF8 => Constant::Text(self.text(index)?),
            tag::INTEGER => Constant::Number(Number::Int(body.i32()?)),
            tag::FLOAT => Constant::Number(Number::Float(u32::from_be_bytes(body.array()?))),
            tag::LONG => Constant::Number(Number::Long(i64::from_be_bytes(body.array()?))),
            tag::DOUBLE => Constant::Number(Number::Double(u64::from_be_bytes(body.array()?))),
            tag::CLASS => Constant::Class(self.text(body.u16()?)?),
            tag::STRING => Constant::String(utf16(self.raw.body(body.u16()?, tag::UTF8)?)?.into()),
            tag::FIELD => Constant::Field(self.member(index)?),
            tag::METHOD | tag::INTERFACE_METHOD => Constant::Method(self.member(index)?),
            tag::NAME_AND_TYPE => Constant::NameAndType(self.text(body.u16()?)?, self.text(body.u16()?)?),
            tag::METHOD_HANDLE => Constant::MethodHandle(
                *BEHAVIORS.get(usize::from(body.u8()?.checked_sub(1)?))?,
                self.member(body.u16()?)?,
            ),
            tag::METHOD_TYPE => Constant::MethodType(self.text(body.u16()?)?),
            tag::DYNAMIC => Constant::Dynamic(self.dynamic(body)?),
            tag::INVOKE_DYNAMIC => Constant::CallSite(self.dynamic(body)?),
            _ => Constant::Unusable,
        })
    }

    fn text(&self, index: u16) -> Option<Name> {
        self.texts.get(usize::from(index))?.clone()
    }

    fn member(&self, index: u16) -> Option<MemberRef> {
        let [class, name, descriptor] = self.raw.member(index)?.map(|index| self.text(index));
        let in_interface = self.raw.body(index, tag::INTERFACE_METHOD).is_some();
        Some(MemberRef { class: class?, name: name?, descriptor: descriptor?, in_interface })
    }

    fn dynamic(&self, body: &mut Reader) -> Option<Dynamic> {
        let (bootstrap, [name, descriptor]) = (body.u16()?, self.raw.name_and_type(body.u16()?)?);
        Some(Dynamic { bootstrap, name: self.text(name)?, descriptor: self.text(descriptor)? })
    }
}

fn text(modified_utf8: &[u8]) -> Option<Name> {
    match str::from_utf8(modified_utf8) {
        Ok(text) => Some(text.into()),
        Err(_) => Some(String::from_utf16_lossy(&utf16(modified_utf8)?).into()),
    }
}

/// Decodes modified UTF-8 (JVMS 4.4.7), in which each UTF-16 unit is encoded on its own.
fn utf16(mut bytes: &[u8]) -> Option<Vec<u16>> {
    let mut units = Vec::with_capacity(bytes.len());
    let low = |byte: u8| u16::from(byte & 0x3f);
    loop {
        let (unit, length) = match *bytes {
            [] => return Some(units),
            [a @ 0x01..=0x7f, ..] => (a.into(), 1),
            [a @ 0xc0..=0xdf, b @ 0x80..=0xbf, ..] => (low(a) << 6 | low(b), 2),
            [a @ 0xe0..=0xef, b @ 0x80..=0xbf, c @ 0x80..=0xbf, ..] => (low(a) << 12 | low(b) << 6 | low(c), 3),
            _ => return None,
        };
        units.push(unit);
        bytes = &bytes[length..];
    }
}
