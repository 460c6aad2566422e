//! Bounds how deeply attributes and annotations nest, since cafebabe follows them by recursion.

use super::Reader;
use super::pool::{Constant, Pool};

pub(super) const DEEPEST_NESTING: u32 = 256;

/// `reader` stands after the pool. `None` if the rest nests too deeply or is malformed.
pub(super) fn check(reader: &mut Reader, pool: &Pool) -> Option<()> {
    reader.take(6)?;
    each(reader, |interface| interface.u16().map(drop))?;
    for _fields_then_methods in 0..2 {
        each(reader, |member| member.take(6).and_then(|_| attributes(member, pool, 0)))?;
    }
    attributes(reader, pool, 0)
}

fn each<'a>(reader: &mut Reader<'a>, mut item: impl FnMut(&mut Reader<'a>) -> Option<()>) -> Option<()> {
    (0..reader.u16()?).try_for_each(|_| item(reader))
}

fn sized<'a>(reader: &mut Reader<'a>) -> Option<Reader<'a>> {
    let length = reader.i32()?.try_into().ok()?;
    reader.take(length).map(Reader::new)
}

fn attributes(reader: &mut Reader, pool: &Pool, depth: u32) -> Option<()> {
    each(reader, |reader| {
        let (name, body) = (pool.get(reader.u16().filter(|_| depth < DEEPEST_NESTING)?), &mut sized(reader)?);
        let Constant::Text(name) = name else { return None };
        let annotations = |reader: &mut Reader| each(reader, |reader| annotation(reader, 0));
        match &**name {
            "Code" => {
                body.take(4).and_then(|_| sized(body))?;
                each(body, |handler| handler.take(8).map(drop))?;
                attributes(body, pool, depth + 1)
            }
            "Record" => each(body, |component| component.take(4).and_then(|_| attributes(component, pool, depth + 1))),
            "RuntimeVisibleAnnotations" | "RuntimeInvisibleAnnotations" => annotations(body),
            "RuntimeVisibleParameterAnnotations" | "RuntimeInvisibleParameterAnnotations" => {
                (0..body.u8()?).try_for_each(|_| annotations(body))
            }
            "RuntimeVisibleTypeAnnotations" | "RuntimeInvisibleTypeAnnotations" => {
                each(body, |reader| skip_type_target(reader).and_then(|()| annotation(reader, 0)))
            }
            "AnnotationDefault" => element(body, 0),
            _ => Some(()),
        }
    })
}

fn annotation(reader: &mut Reader, depth: u32) -> Option<()> {
    reader.u16()?;
    each(reader, |pair| pair.u16().and_then(|_| element(pair, depth)))
}

fn element(reader: &mut Reader, depth: u32) -> Option<()> {
    match reader.u8().filter(|_| depth < DEEPEST_NESTING)? {
        b'@' => annotation(reader, depth + 1),
        b'[' => each(reader, |item| element(item, depth + 1)),
        b'e' => reader.take(4).map(drop),
        _ => reader.take(2).map(drop),
    }
}

/// JVMS 4.7.20
pub(super) fn skip_type_target(reader: &mut Reader) -> Option<()> {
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
