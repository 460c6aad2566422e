//! Class files in an owned form. Bytecode stays as bytes until a method is needed.

use core::ops::Range;

use crate::layout::{self, Attributes, Members, Reader};
use crate::prelude::*;
use crate::{Annotations, Flags, Name, Pool, format, pool};

const OLDEST_VERSION: u16 = 45;
pub const NEWEST_VERSION: u16 = 69;
/// From this version on, the minor one only tells whether the class uses preview features.
const FIRST_WITH_PREVIEWS: u16 = 56;

/// Why bytes are not a class file.
#[derive(Debug)]
pub enum Fault {
    Version { major: u16, minor: u16 },
    Format(String),
}

#[derive(Default)]
pub struct ClassFile {
    pub version: u16,
    pub pool: Pool,
    pub flags: Flags,
    /// The class's name in the file. For a substitution it differs from the name of the class that gets the members.
    pub name: Name,
    pub superclass: Option<Name>,
    pub interfaces: Vec<Name>,
    pub fields: Vec<Member>,
    pub methods: Vec<Member>,
    pub annotations: Annotations,
    pub bootstraps: Vec<Bootstrap>,
    pub source_file: Option<Name>,
    pub nesting: Option<Nesting>,
    pub nest_host: Option<Name>,
    pub nest_members: Vec<Name>,
    /// `None` unless the class is sealed.
    pub permitted_subclasses: Option<Vec<Name>>,
    pub is_record: bool,
    /// Whether the class is a library's substitution or uses one, and so may access a target's private members.
    pub is_patch: bool,
    /// For a library's substitution, the names that its fields had before they were renamed.
    pub field_names: Vec<Name>,
}

pub struct Member {
    pub flags: Flags,
    pub name: Name,
    pub descriptor: Name,
    pub annotations: Annotations,
    /// The pool index of a field's `ConstantValue`.
    pub constant: Option<u16>,
    pub code: Option<CodeAttribute>,
}

pub struct CodeAttribute {
    pub max_stack: u16,
    pub max_locals: u16,
    pub bytes: Box<[u8]>,
    pub handlers: Vec<Catch>,
    /// Pairs of byte offset and source line, sorted by offset.
    pub lines: Vec<(u16, u16)>,
    pub locals: Vec<Local>,
    pub has_damaged_stack_map: bool,
}

/// An entry of a `LocalVariableTable`.
pub struct Local {
    /// The byte offsets at which the variable is in scope.
    pub scope: Range<u32>,
    pub slot: u16,
    pub name: Name,
}

/// An exception table entry. It holds byte offsets in a [`CodeAttribute`], and labels in a [`Bytecode`].
#[derive(Clone)]
pub struct Catch {
    pub start: u32,
    pub end: u32,
    pub target: u32,
    pub class: Option<Name>,
}

/// An entry of the `BootstrapMethods` attribute. The method and its arguments are constant pool indices.
pub struct Bootstrap {
    pub method: u16,
    pub arguments: Vec<u16>,
}

/// A nested class's entry in its own `InnerClasses` attribute.
#[derive(Clone, Debug)]
pub struct Nesting {
    /// The declaring class of a member class.
    pub outer: Option<Name>,
    /// The enclosing class of a local or anonymous class.
    pub enclosing: Option<Name>,
    /// `None` for an anonymous class.
    pub simple_name: Option<Name>,
    pub flags: Flags,
}

impl ClassFile {
    pub fn parse(bytes: &[u8]) -> Result<ClassFile, Fault> {
        let corrupt = |cause: &str| Fault::Format(cause.into());
        let mut reader = Reader::new(bytes);
        let (Some([0xca, 0xfe, 0xba, 0xbe]), Some(minor), Some(major)) = (reader.array(), reader.u16(), reader.u16())
        else {
            return Err(corrupt("it does not start as one"));
        };
        if !(OLDEST_VERSION..=NEWEST_VERSION).contains(&major)
            || major >= FIRST_WITH_PREVIEWS && ![0, u16::MAX].contains(&minor)
        {
            return Err(Fault::Version { major, minor });
        }
        let pool = pool::read(&mut reader).ok_or_else(|| corrupt("its constant pool is damaged"))?;
        let mut file = ClassFile { version: major, pool, ..ClassFile::default() };
        file.read_members(&mut reader).ok_or_else(|| corrupt("it is truncated or damaged"))?;
        if reader.at != bytes.len() {
            return Err(corrupt("it has extra bytes at its end"));
        }
        format::check(&file).map_err(Fault::Format)?;
        Ok(file)
    }

    fn read_members(&mut self, reader: &mut Reader) -> Option<()> {
        let (members, pool) = (Members::read(reader)?, &self.pool);
        let head = &mut Reader::new(members.before_methods);
        (self.flags, self.name) = (Flags(head.u16()?), pool.class(head)?);
        (self.superclass, self.interfaces) = (optional(head, |it| pool.class(it))?, pool.classes(head)?);
        self.fields = members.fields.iter().map(|field| Member::read(field, pool, true)).collect::<Option<_>>()?;
        self.methods = members.methods.iter().map(|method| Member::read(method, pool, false)).collect::<Option<_>>()?;
        self.read_attributes(members.attributes)
    }

    fn read_attributes(&mut self, table: Attributes) -> Option<()> {
        let (pool, mut enclosing) = (&self.pool, None);
        each_attribute(table, pool, |name, body| {
            match name {
                "SourceFile" => self.source_file = Some(pool.text(body)?),
                "NestHost" => self.nest_host = Some(pool.class(body)?),
                "NestMembers" => self.nest_members = pool.classes(body)?,
                "PermittedSubclasses" => self.permitted_subclasses = Some(pool.classes(body)?),
                "Record" => self.is_record = true,
                "EnclosingMethod" => enclosing = Some(pool.class(body)?),
                "BootstrapMethods" => {
                    self.bootstraps =
                        body.list(|it| Some(Bootstrap { method: it.u16()?, arguments: it.list(Reader::u16)? }))?
                }
                "InnerClasses" => {
                    let entries = body.list(|entry| {
                        let (inner, outer) = (pool.class(entry)?, optional(entry, |it| pool.class(it))?);
                        let simple_name = optional(entry, |it| pool.text(it))?;
                        Some((inner, Nesting { outer, enclosing: None, simple_name, flags: Flags(entry.u16()?) }))
                    })?;
                    self.nesting = entries.into_iter().find(|entry| entry.0 == self.name).map(|entry| entry.1);
                }
                _ => self.annotations.add(name, body, pool),
            }
            Some(())
        })?;
        self.nesting.iter_mut().for_each(|nesting| nesting.enclosing = enclosing.take());
        Some(())
    }
}

/// Reads a pool index that may be zero.
fn optional(reader: &mut Reader, read: impl Fn(&mut Reader) -> Option<Name>) -> Option<Option<Name>> {
    let index: [u8; 2] = reader.array()?;
    if index == [0, 0] { Some(None) } else { read(&mut Reader::new(&index)).map(Some) }
}

fn each_attribute(
    table: Attributes,
    pool: &Pool,
    mut visit: impl FnMut(&str, &mut Reader) -> Option<()>,
) -> Option<()> {
    table.iter().try_for_each(|(name, body)| visit(pool.text_at(name)?, &mut Reader::new(body)))
}

impl Member {
    fn read(raw: &layout::Member, pool: &Pool, is_field: bool) -> Option<Member> {
        let (name, descriptor) = (pool.text_at(raw.name)?.clone(), pool.text_at(raw.descriptor)?.clone());
        // The flags of a class initializer mean nothing, and old compilers left them out.
        let flags = if !is_field && &*name == "<clinit>" { Flags::STATIC } else { Flags(raw.flags) };
        let (mut annotations, mut constant, mut code) = (Annotations::default(), None, None);
        each_attribute(raw.attributes, pool, |name, body| {
            match name {
                "ConstantValue" if is_field => constant = Some(body.u16()?),
                "Code" if !is_field => code = Some(CodeAttribute::read(body, pool)?),
                _ => annotations.add(name, body, pool),
            }
            Some(())
        })?;
        Some(Member { flags, name, descriptor, annotations, constant, code })
    }
}

impl CodeAttribute {
    fn read(body: &mut Reader, pool: &Pool) -> Option<CodeAttribute> {
        let (max_stack, max_locals, bytes) = (body.u16()?, body.u16()?, Box::<[u8]>::from(body.block()?));
        let handlers = body.list(|entry| {
            let [start, end, target] = [entry.u16()?, entry.u16()?, entry.u16()?].map(u32::from);
            Some(Catch { start, end, target, class: optional(entry, |it| pool.class(it))? })
        })?;
        let (mut lines, mut locals, mut has_damaged_stack_map) = (Vec::new(), Vec::new(), false);
        each_attribute(Attributes::read(body)?, pool, |name, table| {
            match name {
                "LineNumberTable" => lines.extend(table.list(|entry| Some((entry.u16()?, entry.u16()?)))?),
                "LocalVariableTable" => locals.extend(table.list(|entry| {
                    let (start, length) = (u32::from(entry.u16()?), u32::from(entry.u16()?));
                    let (name, _descriptor) = (pool.text(entry)?, entry.u16()?);
                    Some(Local { scope: start..start + length, name, slot: entry.u16()? })
                })?),
                "StackMapTable" => has_damaged_stack_map = crate::stack_map::check(table, pool, bytes.len()).is_none(),
                _ => {}
            }
            Some(())
        })?;
        lines.sort_by_key(|&(offset, _)| offset);
        Some(CodeAttribute { max_stack, max_locals, bytes, handlers, lines, locals, has_damaged_stack_map })
    }
}
