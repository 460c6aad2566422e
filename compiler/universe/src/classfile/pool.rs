//! The constant pool, which cafebabe keeps private. A pool of our own lets each method be decoded when it is first
//! reached.

use std::borrow::Cow;

use rimage_classfile::{Entry, Reader, tag};

use crate::{Literal, Name};

#[derive(Clone, Debug)]
pub(crate) struct MemberRef {
    pub class: Name,
    pub name: Name,
    pub descriptor: Name,
    /// Whether the entry is an `InterfaceMethodref`.
    pub in_interface: bool,
}

/// The instructions that name a method.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Invoke {
    Virtual,
    Special,
    Static,
    Interface,
}

/// The instructions that name a field.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct FieldAccess {
    pub is_static: bool,
    pub writes: bool,
}

/// What a method handle constant does with its member.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Behavior {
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
pub(crate) struct Dynamic {
    pub bootstrap: u16,
    pub name: Name,
    pub descriptor: Name,
}

#[derive(Clone, Debug)]
pub(crate) enum Constant {
    /// Slot 0, the second slot of a `long` or `double`, and entries that no instruction can name.
    Unusable,
    Text(Name),
    Number(Literal),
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
pub(crate) struct Pool(pub Vec<Constant>);

impl Pool {
    pub fn get(&self, index: u16) -> &Constant {
        self.0.get(usize::from(index)).unwrap_or(&Constant::Unusable)
    }
}

/// Reads the pool. `masked` starts as the class file's bytes, and is edited to hide two things that javac emits but
/// cafebabe rejects: dynamic constants as bootstrap arguments, and unpaired surrogates in annotations.
pub(super) fn read(reader: &mut Reader, masked: &mut Cow<[u8]>) -> Option<Pool> {
    let count = reader.u16()?;
    let raw = rimage_classfile::Pool::read(reader, count)?;
    for &Entry { tag, body, offset } in &raw.0 {
        match tag {
            tag::DYNAMIC => masked.to_mut()[offset] = tag::INTEGER,
            tag::UTF8 if body.contains(&0xed) => {
                mask_unpaired_surrogates(&mut masked.to_mut()[offset + 3..][..body.len()])
            }
            _ => {}
        }
    }
    let texts = raw.0.iter().map(|entry| (entry.tag == tag::UTF8).then(|| text(entry.body)).flatten()).collect();
    let table = Table { raw, texts };
    (0..=u16::MAX)
        .zip(&table.raw.0)
        .map(|(index, &entry)| table.constant(index, entry))
        .collect::<Option<_>>()
        .map(Pool)
}

struct Table<'a> {
    raw: rimage_classfile::Pool<'a>,
    texts: Vec<Option<Name>>,
}

impl Table<'_> {
    fn constant(&self, index: u16, entry: Entry) -> Option<Constant> {
        let body = &mut Reader::new(entry.body);
        Some(match entry.tag {
            tag::UTF8 => Constant::Text(self.text(index)?),
            tag::INTEGER => Constant::Number(Literal::Int(body.i32()?)),
            tag::FLOAT => Constant::Number(Literal::Float(u32::from_be_bytes(body.array()?))),
            tag::LONG => Constant::Number(Literal::Long(i64::from_be_bytes(body.array()?))),
            tag::DOUBLE => Constant::Number(Literal::Double(u64::from_be_bytes(body.array()?))),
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

fn mask_unpaired_surrogates(bytes: &mut [u8]) {
    let mut at = 0;
    while at < bytes.len() {
        at += match bytes[at..] {
            [0xed, 0xa0..=0xaf, _, 0xed, 0xb0..=0xbf, _, ..] => 6,
            [0xed, 0xa0..=0xbf, _, ..] => char::REPLACEMENT_CHARACTER.encode_utf8(&mut bytes[at..]).len(),
            _ => 1,
        };
    }
}
