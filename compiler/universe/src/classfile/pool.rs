//! The constant pool, which cafebabe keeps private. Having our own lets a method be decoded when it is first reached.

use std::borrow::Cow;

use super::reader::Reader;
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

/// In the order of their reference kinds, which start at 1.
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

pub(crate) struct Pool(pub Vec<Constant>);

impl Pool {
    pub fn get(&self, index: u16) -> &Constant {
        self.0.get(usize::from(index)).unwrap_or(&Constant::Unusable)
    }
}

const UTF8: u8 = 1;
const INTEGER: u8 = 3;
const DYNAMIC: u8 = 17;

/// An entry before its references are followed.
#[derive(Clone, Copy)]
struct Entry<'a> {
    tag: u8,
    body: &'a [u8],
}

/// Reads the pool. `masked` starts as the class file's bytes, and ends without the two things that javac emits and
/// cafebabe rejects: dynamic constants as bootstrap arguments, and unpaired surrogates in annotations.
pub(super) fn read(reader: &mut Reader, masked: &mut Cow<[u8]>) -> Option<Pool> {
    let count = usize::from(reader.u16()?);
    let unusable = Entry { tag: 0, body: &[] };
    let mut entries = vec![unusable];
    while entries.len() < count {
        let start = reader.at;
        let tag = reader.u8()?;
        let length = match tag {
            UTF8 => reader.u16()?.into(),
            7 | 8 | 16 | 19 | 20 => 2,
            15 => 3,
            3 | 4 | 9..=12 | 17 | 18 => 4,
            5 | 6 => 8,
            _ => return None,
        };
        let body = reader.take(length)?;
        entries.push(Entry { tag, body });
        match tag {
            5 | 6 => entries.push(unusable),
            DYNAMIC => masked.to_mut()[start] = INTEGER,
            UTF8 if body.contains(&0xed) => mask_unpaired_surrogates(&mut masked.to_mut()[start + 3..][..length]),
            _ => {}
        }
    }
    let texts = entries.iter().map(|entry| (entry.tag == UTF8).then(|| text(entry.body)).flatten()).collect();
    let table = Table { entries, texts };
    (0..table.entries.len()).map(|index| table.constant(index)).collect::<Option<_>>().map(Pool)
}

struct Table<'a> {
    entries: Vec<Entry<'a>>,
    texts: Vec<Option<Name>>,
}

impl Table<'_> {
    fn constant(&self, index: usize) -> Option<Constant> {
        let Entry { tag, body } = self.entries[index];
        let body = &mut Reader::new(body);
        Some(match tag {
            UTF8 => Constant::Text(self.texts[index].clone()?),
            INTEGER => Constant::Number(Literal::Int(body.i32()?)),
            4 => Constant::Number(Literal::Float(u32::from_be_bytes(body.array()?))),
            5 => Constant::Number(Literal::Long(i64::from_be_bytes(body.array()?))),
            6 => Constant::Number(Literal::Double(u64::from_be_bytes(body.array()?))),
            7 => Constant::Class(self.text(body)?),
            8 => Constant::String(utf16(self.follow(body, UTF8)?)?.into()),
            9 => Constant::Field(self.member(self.entries[index])?),
            10 | 11 => Constant::Method(self.member(self.entries[index])?),
            12 => Constant::NameAndType(self.text(body)?, self.text(body)?),
            15 => Constant::MethodHandle(
                *BEHAVIORS.get(usize::from(body.u8()?.checked_sub(1)?))?,
                self.member(*self.entries.get(usize::from(body.u16()?))?)?,
            ),
            16 => Constant::MethodType(self.text(body)?),
            DYNAMIC => Constant::Dynamic(self.dynamic(body)?),
            18 => Constant::CallSite(self.dynamic(body)?),
            _ => Constant::Unusable,
        })
    }

    /// Reads an index, and returns the body of the entry there if it has the given tag.
    fn follow(&self, from: &mut Reader, tag: u8) -> Option<&[u8]> {
        self.entries.get(usize::from(from.u16()?)).filter(|entry| entry.tag == tag).map(|entry| entry.body)
    }

    fn text(&self, from: &mut Reader) -> Option<Name> {
        self.texts.get(usize::from(from.u16()?))?.clone()
    }

    fn name_and_type(&self, from: &mut Reader) -> Option<(Name, Name)> {
        let pair = &mut Reader::new(self.follow(from, 12)?);
        Some((self.text(pair)?, self.text(pair)?))
    }

    fn member(&self, entry: Entry) -> Option<MemberRef> {
        let body = &mut Reader::new((9..=11).contains(&entry.tag).then_some(entry.body)?);
        let class = self.text(&mut Reader::new(self.follow(body, 7)?))?;
        let (name, descriptor) = self.name_and_type(body)?;
        Some(MemberRef { class, name, descriptor, in_interface: entry.tag == 11 })
    }

    fn dynamic(&self, body: &mut Reader) -> Option<Dynamic> {
        let bootstrap = body.u16()?;
        let (name, descriptor) = self.name_and_type(body)?;
        Some(Dynamic { bootstrap, name, descriptor })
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
