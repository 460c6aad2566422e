//! Checks the form of a `StackMapTable` (JVMS 4.7.4). The verifier infers the types itself, and so needs no more of it.

use crate::Pool;
use crate::layout::Reader;

const OBJECT: u8 = 7;
const UNINITIALIZED: u8 = 8;

/// Reads the whole attribute, or returns `None`.
pub fn check(table: &mut Reader, pool: &Pool, code_size: usize) -> Option<()> {
    let is_inside = |offset: usize| (offset < code_size).then_some(());
    let read_type = |reader: &mut Reader| match reader.u8()? {
        ..OBJECT => Some(()),
        OBJECT => pool.class(reader).map(drop),
        UNINITIALIZED => is_inside(reader.u16()?.into()),
        _ => None,
    };
    let mut next = 0;
    for _ in 0..table.u16()? {
        let kind = table.u8()?;
        let delta = match kind {
            ..128 => u16::from(kind % 64),
            247.. => table.u16()?,
            _ => return None,
        };
        match kind {
            64..=247 => read_type(table)?,
            252..=254 => (251..kind).try_for_each(|_| read_type(table))?,
            255 => (0..2).try_for_each(|_| (0..table.u16()?).try_for_each(|_| read_type(table)))?,
            _ => {}
        }
        is_inside(next + usize::from(delta))?;
        next += usize::from(delta) + 1;
    }
    table.u8().is_none().then_some(())
}
