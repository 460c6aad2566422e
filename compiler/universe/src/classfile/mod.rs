//! Class files in an owned form. cafebabe checks the format and reads the attributes; bytecode stays as bytes.

mod annotation;
mod bytecode;
pub(crate) mod declaration;
mod depth;
mod pool;

use std::borrow::Cow;
use std::ops::Range;

use cafebabe::attributes::{AttributeData, AttributeInfo, CodeData};

pub(crate) use annotation::Annotations;
pub(crate) use bytecode::{Bytecode, Op};
pub(crate) use pool::{Behavior, Constant, Dynamic, FieldAccess, Invoke, MemberRef, Pool};
use rimage_classfile::{Attributes, Members, Reader};
use rimage_jdk::{class, descriptor};

use crate::{Error, Flags, Name, Nesting};

const OLDEST_VERSION: u16 = 45;
const NEWEST_VERSION: u16 = 69;

#[derive(Default)]
pub(crate) struct ClassFile {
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

pub(crate) struct Member {
    pub flags: Flags,
    pub name: Name,
    pub descriptor: Name,
    pub annotations: Annotations,
    /// The pool index of a field's `ConstantValue`.
    pub constant: Option<u16>,
    pub code: Option<CodeAttribute>,
}

pub(crate) struct CodeAttribute {
    pub max_stack: u16,
    pub max_locals: u16,
    pub bytes: Box<[u8]>,
    pub handlers: Vec<Catch>,
    /// Pairs of byte offset and source line, sorted by offset.
    pub lines: Vec<(u16, u16)>,
    pub locals: Vec<Local>,
}

/// An entry of a `LocalVariableTable`.
pub(crate) struct Local {
    /// The byte offsets at which the variable is in scope.
    pub scope: Range<u32>,
    pub slot: u16,
    pub name: Box<str>,
}

/// An exception table entry. It holds byte offsets in a [`CodeAttribute`], and labels in a [`Bytecode`].
#[derive(Clone)]
pub(crate) struct Catch {
    pub start: u32,
    pub end: u32,
    pub target: u32,
    pub class: Option<Name>,
}

/// An entry of the `BootstrapMethods` attribute. The method and its arguments are constant pool indices.
pub(crate) struct Bootstrap {
    pub method: u16,
    pub arguments: Vec<u16>,
}

impl ClassFile {
    /// Parses and checks a class file. `label` names the file in an error.
    pub fn parse(bytes: &[u8], label: impl Fn() -> String) -> Result<ClassFile, Error> {
        let corrupt = |cause: &str| Error::CorruptClass { file: label(), cause: cause.into() };
        let mut reader = Reader::new(bytes);
        let Some([0xca, 0xfe, 0xba, 0xbe, _, _, high, low]) = reader.array() else {
            return Err(corrupt("it does not start as one"));
        };
        match u16::from_be_bytes([high, low]) {
            OLDEST_VERSION..=NEWEST_VERSION => {}
            major @ ..OLDEST_VERSION => return Err(corrupt(&format!("there is no version {major}"))),
            major => return Err(Error::ClassTooNew { file: label(), major }),
        }
        let mut masked = Cow::Borrowed(bytes);
        let pool = pool::read(&mut reader, &mut masked).ok_or_else(|| corrupt("its constant pool is damaged"))?;
        let damaged = || corrupt("it is truncated or damaged");
        let members = Members::read(&mut reader).ok_or_else(damaged)?;
        let indices = PoolIndices::read(&members, &pool).ok_or_else(damaged)?;
        depth::check(&members, &pool).ok_or_else(|| {
            corrupt(&format!("an attribute is damaged, or nests more than {} deep", depth::DEEPEST_NESTING))
        })?;
        let parsed =
            cafebabe::parse_class_with_options(&masked, cafebabe::ParseOptions::default().parse_bytecode(false));
        let file = ClassFile::convert(&parsed.map_err(|cause| corrupt(&cause.to_string()))?, pool, indices);
        file.check().map_err(|cause| corrupt(&cause))?;
        Ok(file)
    }

    fn convert(parsed: &cafebabe::ClassFile, pool: Pool, indices: PoolIndices) -> ClassFile {
        let fields = parsed.fields.iter().zip(indices.constants).map(|(field, constant)| Member {
            constant,
            ..Member::new(field.access_flags.bits(), &field.name, field.descriptor.to_string(), &field.attributes)
        });
        let methods = parsed.methods.iter().map(|method| {
            Member::new(method.access_flags.bits(), &method.name, method.descriptor.to_string(), &method.attributes)
        });
        let mut file = ClassFile {
            version: parsed.major_version,
            pool,
            flags: Flags(parsed.access_flags.bits()),
            name: name(&parsed.this_class),
            superclass: parsed.super_class.as_deref().map(name),
            interfaces: parsed.interfaces.iter().map(|interface| name(interface)).collect(),
            fields: fields.collect(),
            methods: methods.collect(),
            annotations: Annotations::read(&parsed.attributes),
            bootstraps: indices.bootstraps,
            ..ClassFile::default()
        };
        file.read_attributes(&parsed.attributes);
        file
    }

    fn read_attributes(&mut self, attributes: &[AttributeInfo]) {
        let names = |list: &[Cow<str>]| list.iter().map(|item| name(item)).collect();
        let mut enclosing = None;
        for attribute in attributes {
            match &attribute.data {
                AttributeData::SourceFile(file) => self.source_file = Some(name(file)),
                AttributeData::NestHost(host) => self.nest_host = Some(name(host)),
                AttributeData::NestMembers(members) => self.nest_members = names(members),
                AttributeData::PermittedSubclasses(permitted) => self.permitted_subclasses = Some(names(permitted)),
                AttributeData::Record(_) => self.is_record = true,
                AttributeData::EnclosingMethod { class_name, .. } => enclosing = Some(name(class_name)),
                AttributeData::InnerClasses(entries) => {
                    self.nesting =
                        entries.iter().find(|entry| entry.inner_class_info == *self.name).map(|own| Nesting {
                            outer: own.outer_class_info.as_deref().map(name),
                            enclosing: None,
                            simple_name: own.inner_name.as_deref().map(name),
                            flags: Flags(own.access_flags.bits()),
                        });
                }
                _ => {}
            }
        }
        if let Some(nesting) = &mut self.nesting {
            nesting.enclosing = enclosing;
        }
    }

    /// Checks the format rules (JVMS 4.1 to 4.7) that later stages rely on and that cafebabe does not check.
    fn check(&self) -> Result<(), String> {
        let is_interface = self.flags.has(Flags::INTERFACE);
        let superclass_fits = match self.superclass.as_deref() {
            Some(superclass) => !is_interface || superclass == class!(Object),
            None => matches!(&*self.name, class!(Object) | "module-info"),
        };
        if !superclass_fits {
            return Err("its superclass is invalid".into());
        }
        for field in &self.fields {
            if is_interface && !field.flags.has(Flags::STATIC) {
                return Err(format!("the interface field {} is not static", field.name));
            }
            if field.flags.has(Flags::STATIC) && field.constant.is_some_and(|index| !self.holds(index, field)) {
                return Err(format!("the constant value of {} has another type", field.name));
            }
        }
        for method in &self.methods {
            let has = |flag| method.flags.has(flag);
            let flags_fit = match &*method.name {
                "<init>" => !has(Flags::STATIC) && !has(Flags::ABSTRACT) && !has(Flags::NATIVE),
                "<clinit>" => has(Flags::STATIC),
                _ => {
                    !has(Flags::ABSTRACT)
                        || ![Flags::STATIC, Flags::PRIVATE, Flags::FINAL, Flags::NATIVE].map(has).contains(&true)
                }
            };
            if !flags_fit || method.code.is_some() == (has(Flags::ABSTRACT) || has(Flags::NATIVE)) {
                return Err(format!(
                    "the method {} has illegal modifiers, or code that does not match them",
                    method.name
                ));
            }
        }
        Ok(())
    }

    /// Whether the constant at `index` has the field's type.
    fn holds(&self, index: u16, field: &Member) -> bool {
        use crate::Literal::{Double, Float, Int, Long};
        matches!(
            (self.pool.get(index), &*field.descriptor),
            (Constant::Number(Int(_)), "Z" | "B" | "C" | "S" | "I")
                | (Constant::Number(Long(_)), "J")
                | (Constant::Number(Float(_)), "F")
                | (Constant::Number(Double(_)), "D")
                | (Constant::String(_), descriptor!(String))
        )
    }
}

fn name(text: &str) -> Name {
    text.into()
}

impl Member {
    fn new(flags: u16, name: &str, descriptor: String, attributes: &[AttributeInfo]) -> Member {
        let code = attributes.iter().find_map(|attribute| match &attribute.data {
            AttributeData::Code(code) => Some(CodeAttribute::new(code)),
            _ => None,
        });
        let annotations = Annotations::read(attributes);
        // The flags of a class initializer mean nothing, and old compilers left them out.
        let flags = if name == "<clinit>" { Flags::STATIC } else { Flags(flags) };
        Member { flags, name: name.into(), descriptor: descriptor.into(), annotations, constant: None, code }
    }
}

impl CodeAttribute {
    fn new(code: &CodeData) -> CodeAttribute {
        let handlers = code.exception_table.iter().map(|entry| Catch {
            start: entry.start_pc.into(),
            end: entry.end_pc.into(),
            target: entry.handler_pc.into(),
            class: entry.catch_type.as_deref().map(name),
        });
        let (mut lines, mut locals) = (Vec::new(), Vec::new());
        for attribute in &code.attributes {
            match &attribute.data {
                AttributeData::LineNumberTable(table) => {
                    lines.extend(table.iter().map(|entry| (entry.start_pc, entry.line_number)));
                }
                AttributeData::LocalVariableTable(table) => locals.extend(table.iter().map(|entry| Local {
                    scope: entry.start_pc.into()..u32::from(entry.start_pc) + u32::from(entry.length),
                    slot: entry.index,
                    name: entry.name.as_ref().into(),
                })),
                _ => {}
            }
        }
        lines.sort_by_key(|&(offset, _)| offset);
        let CodeData { max_stack, max_locals, .. } = *code;
        CodeAttribute { max_stack, max_locals, bytes: code.code.into(), handlers: handlers.collect(), lines, locals }
    }
}

/// The attributes that are read as indices into this crate's own pool, since cafebabe may see their constants masked.
struct PoolIndices {
    constants: Vec<Option<u16>>,
    bootstraps: Vec<Bootstrap>,
}

impl PoolIndices {
    fn read(members: &Members, pool: &Pool) -> Option<PoolIndices> {
        let constants = members.fields.iter().map(|field| attribute(field.attributes, pool, "ConstantValue")?.u16());
        let bootstrap =
            |table: &mut Reader| Some(Bootstrap { method: table.u16()?, arguments: table.list(Reader::u16)? });
        let bootstraps = match attribute(members.attributes, pool, "BootstrapMethods") {
            Some(mut table) => table.list(bootstrap)?,
            None => Vec::new(),
        };
        Some(PoolIndices { constants: constants.collect(), bootstraps })
    }
}

/// Returns the contents of the last attribute called `wanted`.
fn attribute<'a>(table: Attributes<'a>, pool: &Pool, wanted: &str) -> Option<Reader<'a>> {
    let is_wanted = |name: u16| matches!(pool.get(name), Constant::Text(name) if **name == *wanted);
    table.iter().filter(|&(name, _)| is_wanted(name)).last().map(|(_, contents)| Reader::new(contents))
}

/// The facts about a top-level class that are needed to choose a main class.
pub struct TopLevelClass {
    pub binary_name: String,
    pub source_file: Option<Name>,
    pub declares_main: bool,
    pub is_concrete: bool,
}

impl TopLevelClass {
    /// Returns `None` for a nested class. `label` names the file in an error.
    pub fn read(bytes: &[u8], label: impl Fn() -> String) -> Result<Option<TopLevelClass>, Error> {
        let ClassFile { name, methods, source_file, nesting, flags, .. } = ClassFile::parse(bytes, label)?;
        let is_concrete = !flags.has(Flags::ABSTRACT | Flags::INTERFACE);
        let declares_main = methods
            .iter()
            .any(|method| &*method.name == "main" && matches!(&*method.descriptor, "()V" | descriptor!(fn([String]))));
        Ok(nesting.is_none().then(|| TopLevelClass {
            binary_name: name.replace('/', "."),
            source_file,
            declares_main,
            is_concrete,
        }))
    }
}
