//! Bounds how deeply attributes and annotations nest, since cafebabe follows them by recursion.

use rimage_classfile::{Attributes, Members, Reader};

use super::pool::{Constant, Pool};

pub(super) const DEEPEST_NESTING: u32 = 256;

/// Returns `None` if an attribute nests too deeply or is malformed.
pub(super) fn check(members: &Members, pool: &Pool) -> Option<()> {
    let tables = members.fields.iter().chain(&members.methods).map(|member| member.attributes);
    tables.chain([members.attributes]).try_for_each(|table| attributes(table, pool, 0))
}

fn each<'a>(reader: &mut Reader<'a>, item: impl FnMut(&mut Reader<'a>) -> Option<()>) -> Option<()> {
    reader.list(item).map(drop)
}

fn attributes(table: Attributes, pool: &Pool, depth: u32) -> Option<()> {
    let nested = |reader: &mut Reader| attributes(Attributes::read(reader)?, pool, depth + 1);
    table.iter().try_for_each(|(name, contents)| {
        let body = &mut Reader::new(contents);
        let (Constant::Text(name), ..DEEPEST_NESTING) = (pool.get(name), depth) else { return None };
        let annotations = |reader: &mut Reader| each(reader, |reader| annotation(reader, 0));
        match &**name {
            "Code" => {
                body.take(4).and_then(|_| body.block())?;
                each(body, |handler| handler.take(8).map(drop))?;
                nested(body)
            }
            "Record" => each(body, |component| component.take(4).and_then(|_| nested(component))),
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

/// Skips the target and the path of a type annotation (JVMS 4.7.20).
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
