//! Inserts a call to the agent at the start of each hooked method of the JDK.
//!
//! A JVMTI breakpoint would be simpler, but it keeps its method from being compiled, and reading an argument at a
//! breakpoint stops every thread.

use std::ffi::CStr;

use rimage_classfile::layout::tag::{CLASS, METHOD, NAME_AND_TYPE};
use rimage_classfile::layout::{Attributes, Member, Members, Pool, Reader};

use crate::hooks::Hook;
use crate::writer::Writer;

/// The class that the hooks call. It is in the boot loader's unnamed module, which the JVM lets a module read once an
/// agent has changed one of that module's classes.
const ENTRY_CLASS: &[u8] = b"rimage/agent/Hooks";
pub const ENTRY_METHOD: &CStr = c"enter";
/// The entry method takes two of the hooked method's arguments, and the hook's index.
pub const ENTRY_DESCRIPTOR: &CStr = c"(Ljava/lang/Object;Ljava/lang/Object;I)V";

const NOP: u8 = 0x00;
const ACONST_NULL: u8 = 0x01;
const BIPUSH: u8 = 0x10;
const ALOAD: u8 = 0x19;
const ALOAD_0: u8 = 0x2a;
const GETFIELD: u8 = 0xb4;
const INVOKESTATIC: u8 = 0xb8;

/// The length of the inserted code. It is a multiple of four, so that the padding of switch instructions stays valid.
const SHIFT: u16 = 12;

/// Builds the class file that declares the native method that all hooks call.
pub fn entry_class() -> Vec<u8> {
    const PUBLIC_FINAL: u16 = 0x0031;
    const PUBLIC_STATIC_NATIVE: u16 = 0x0109;
    let mut file = Writer::default();
    file.u16s(&[0xcafe, 0xbabe, 0, 55, 7]);
    file.text(ENTRY_CLASS).bytes(&[CLASS]).u16s(&[1]).text(b"java/lang/Object").bytes(&[CLASS]).u16s(&[3]);
    file.text(ENTRY_METHOD.to_bytes()).text(ENTRY_DESCRIPTOR.to_bytes());
    file.u16s(&[PUBLIC_FINAL, 2, 4, 0, 0]).u16s(&[1, PUBLIC_STATIC_NATIVE, 5, 6, 0]).u16s(&[0]);
    file.0
}

/// Inserts the hooks, each of which comes with its index, into a class file. Returns the new class file, and the hooks
/// that matched no method.
pub fn patch<'a>(class: &[u8], hooks: &[(u8, &'a Hook)]) -> Option<(Vec<u8>, Vec<&'a Hook>)> {
    let (mut reader, mut file) = (Reader::new(class), Writer::default());
    let (header, count) = (reader.take(8)?, reader.u16()?);
    let (entries, pool) = reader.span(|reader| Pool::read(reader, count))?;
    file.bytes(header).u16s(&[count.checked_add(6)?]).bytes(entries);
    file.text(ENTRY_CLASS).text(ENTRY_METHOD.to_bytes()).text(ENTRY_DESCRIPTOR.to_bytes());
    file.bytes(&[CLASS]).u16s(&[count]).bytes(&[NAME_AND_TYPE]).u16s(&[count + 1, count + 2]);
    file.bytes(&[METHOD]).u16s(&[count + 3, count + 4]);
    let entry = count + 5;

    let members = Members::read(&mut reader)?;
    file.bytes(members.before_methods);
    let mut unused = hooks.to_vec();
    for Member { flags, name, descriptor, attributes: original } in members.methods {
        let (method, signature) = (pool.text(name)?, pool.text(descriptor)?);
        let hook = hooks.iter().find(|(_, hook)| hook.matches(method, signature));
        let mut attributes = Vec::new();
        for (kind, contents) in original.iter() {
            let patched = match (pool.text(kind)?, hook) {
                ("Code", Some(&(index, hook))) => {
                    unused.retain(|other| other.0 != index);
                    with_prologue(&pool, contents, &prologue(index, hook, entry))?
                }
                ("Code", None) if method == "copy" => without_shared_accessors(&pool, contents)?,
                _ => contents.to_vec(),
            };
            attributes.push((kind, patched));
        }
        file.u16s(&[flags, name, descriptor]).attributes(&attributes);
    }
    file.bytes(members.attributes.bytes());
    Some((file.0, unused.into_iter().map(|(_, hook)| hook).collect()))
}

fn prologue(index: u8, hook: &Hook, entry: u16) -> Vec<u8> {
    let mut code = Writer::default();
    for argument in 0..2 {
        code.bytes(&hook.locals.get(argument).map_or([ACONST_NULL, NOP], |&local| [ALOAD, local]));
    }
    code.bytes(&[BIPUSH, index, INVOKESTATIC]).u16s(&[entry]);
    code.0.resize(SHIFT.into(), NOP);
    code.0
}

/// Patches a `copy` method so that it does not copy the accessor. Each reflective lookup returns a copy of a `Method`,
/// `Field` or `Constructor`, which normally inherits the accessor of its root object. Without the accessor, the first
/// use of every copy reaches a hook, and later uses cost nothing.
fn without_shared_accessors(pool: &Pool, attribute: &[u8]) -> Option<Vec<u8>> {
    const CODE_START: usize = 8;
    let length = Reader::new(attribute.get(4..)?).block()?.len();
    let mut attribute = attribute.to_vec();
    for start in CODE_START..CODE_START + length.saturating_sub(3) {
        if let [ALOAD_0, GETFIELD, high, low] = attribute[start..start + 4]
            && let Some([_, name, _]) = pool.member(u16::from_be_bytes([high, low]))
            && pool.text(name).is_some_and(|field| field.ends_with("Accessor"))
        {
            attribute[start..start + 4].copy_from_slice(&[ACONST_NULL, NOP, NOP, NOP]);
        }
    }
    Some(attribute)
}

/// Inserts `prologue` at the start of a `Code` attribute. Branches are relative, so only the tables that follow the
/// code need to change.
fn with_prologue(pool: &Pool, attribute: &[u8], prologue: &[u8]) -> Option<Vec<u8>> {
    let (mut reader, mut code) = (Reader::new(attribute), Writer::default());
    code.u16s(&[reader.u16()?.max(3), reader.u16()?]).block(&[prologue, reader.block()?].concat());
    shift_table(&mut reader, &mut code, |[start, end, handler, class]| {
        [start + SHIFT, end + SHIFT, handler + SHIFT, class]
    })?;
    let mut tables = Vec::new();
    for (name, contents) in Attributes::read(&mut reader)?.iter() {
        let (reader, mut table) = (&mut Reader::new(contents), Writer::default());
        match pool.text(name)? {
            "StackMapTable" => shift_frames(reader, &mut table)?,
            "LineNumberTable" => {
                shift_table(reader, &mut table, |[start, line]| [if start == 0 { 0 } else { start + SHIFT }, line])?
            }
            "LocalVariableTable" | "LocalVariableTypeTable" => {
                shift_table(reader, &mut table, |[start, length, name, ty, slot]| {
                    [start + SHIFT, length, name, ty, slot]
                })?
            }
            _ => continue,
        }
        tables.push((name, table.0));
    }
    code.attributes(&tables);
    Some(code.0)
}

fn shift_table<const N: usize>(reader: &mut Reader, table: &mut Writer, shift: fn([u16; N]) -> [u16; N]) -> Option<()> {
    let count = reader.u16()?;
    table.u16s(&[count]);
    for _ in 0..count {
        let row: Vec<u16> = (0..N).map(|_| reader.u16()).collect::<Option<_>>()?;
        table.u16s(&shift(row.try_into().ok()?));
    }
    Some(())
}

/// Adjusts a `StackMapTable`, in which only the first frame's offset is absolute (JVMS 4.7.4). Every frame is written
/// in its long form, so that the new offset fits.
fn shift_frames(reader: &mut Reader, table: &mut Writer) -> Option<()> {
    const ONE_ON_STACK: u8 = 247;
    const SAME: u8 = 251;
    const FULL: u8 = 255;
    let count = reader.u16()?;
    table.u16s(&[count]);
    for index in 0..count {
        let (kind, delta) = match reader.u8()? {
            short @ 0..64 => (SAME, short.into()),
            short @ 64..128 => (ONE_ON_STACK, (short - 64).into()),
            kind => (kind, reader.u16()?),
        };
        table.bytes(&[kind]).u16s(&[if index == 0 { delta + SHIFT } else { delta }]);
        match kind {
            ONE_ON_STACK => shift_types(reader, table, 1)?,
            FULL => {
                for _locals_then_stack in 0..2 {
                    let count = reader.u16()?;
                    shift_types(reader, table.u16s(&[count]), count)?;
                }
            }
            _ => shift_types(reader, table, kind.saturating_sub(SAME).into())?,
        }
    }
    Some(())
}

fn shift_types(reader: &mut Reader, table: &mut Writer, count: u16) -> Option<()> {
    const OBJECT: u8 = 7;
    /// This type holds the offset of the `new` instruction that created the value.
    const UNINITIALIZED: u8 = 8;
    for _ in 0..count {
        match reader.u8()? {
            OBJECT => table.bytes(&[OBJECT]).u16s(&[reader.u16()?]),
            UNINITIALIZED => table.bytes(&[UNINITIALIZED]).u16s(&[reader.u16()? + SHIFT]),
            tag => table.bytes(&[tag]),
        };
    }
    Some(())
}
