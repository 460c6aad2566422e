//! Generates the code behind calls of the members that GraalVM's annotations bind to C: the accessors of structs and
//! pointers, constants, enums and function pointers.
//!
//! Each call becomes one of a static method, because a single class implements all word types.

use rimage_jdk::{class, descriptor};

use super::Assembler;
use super::assembler::int;
use crate::c_interface::{WORD, WORD_TYPES};
use crate::classfile::{Annotations, ClassFile, Member};
use crate::error::Linked;
use crate::*;
use rimage_classfile::Signature;

const STRUCT: &str = "c/struct/CStruct";
const POINTER: &str = "c/struct/CPointerTo";
const ENUM_CONSTANT: &str = "c/constant/CEnumConstant";
const SCALARS: &str = "rimage/rt/foreign/Scalars";
const BITS_OF: &str = "(Lorg/graalvm/word/WordBase;)J";
const POINTER_SIZE: i64 = 8;

/// What a method stands for. A text is a name in C.
enum Role {
    Field(String),
    FieldAddress(String),
    FieldOffset(String),
    Constant(Query),
    EnumValue,
    EnumLookup,
    FunctionPointer,
    /// `read` or `write` of a `@CPointerTo`.
    Element,
    ElementAddress,
}

/// A value in C's memory.
struct Scalar {
    size: i64,
    is_signed: bool,
}

fn given<'a>(annotations: &'a Annotations, annotation: &str, element: &str) -> Option<&'a str> {
    annotations.value(annotation, element).map(|it| &**it).filter(|it| !it.is_empty())
}

fn role(file: &ClassFile, method: &Member) -> Option<Role> {
    let has = |annotation| method.annotations.has(annotation);
    let named = |annotation, prefixes: &[&str]| {
        let bare = prefixes.iter().find_map(|prefix| method.name.strip_prefix(prefix)).unwrap_or(&method.name);
        has(annotation).then(|| given(&method.annotations, annotation, "value").unwrap_or(bare).to_owned())
    };
    let constant = |name| match method.descriptor.rsplit_once(')').map(|it| it.1) {
        Some("F" | "D") => Query::Real(name),
        Some(descriptor!(String)) => Query::Text(name),
        _ => Query::Integer(name),
    };
    let is_abstract = method.flags.has(Flags::ABSTRACT);
    (named("c/struct/CField", &["get", "set"]).map(Role::Field))
        .or_else(|| named("c/struct/CFieldAddress", &["addressOf"]).map(Role::FieldAddress))
        .or_else(|| named("c/struct/CFieldOffset", &["offsetOf"]).map(Role::FieldOffset))
        .or_else(|| named("c/constant/CConstant", &["get"]).map(constant).map(Role::Constant))
        .or(has("c/constant/CEnumValue").then_some(Role::EnumValue))
        .or(has("c/constant/CEnumLookup").then_some(Role::EnumLookup))
        .or(has("c/function/InvokeCFunctionPointer").then_some(Role::FunctionPointer))
        .or(match &*method.name {
            "read" | "write" if is_abstract && file.annotations.has(POINTER) => Some(Role::Element),
            "addressOf" if is_abstract && pointee(file).is_some() => Some(Role::ElementAddress),
            _ => None,
        })
}

/// The C type that the class points to.
fn pointee(file: &ClassFile) -> Option<String> {
    let annotations = &file.annotations;
    if annotations.has(POINTER) {
        return Some(given(annotations, POINTER, "nameOfCType").unwrap_or("void*").into());
    }
    let name = given(annotations, STRUCT, "value").or(file.name.rsplit(['/', '$']).next())?;
    let is_set = |element| given(annotations, STRUCT, element) == Some("1");
    let keyword = if is_set("addStructKeyword") { "struct " } else { "" };
    (annotations.has(STRUCT) && !is_set("isIncomplete")).then(|| format!("{keyword}{name}"))
}

/// The constants of a `@CEnum`, each with its name in C.
fn enum_constants(file: &ClassFile) -> impl Iterator<Item = (&Member, String)> {
    let constants =
        file.fields.iter().filter(|it| it.flags.has(Flags::ENUM) && file.annotations.has("c/constant/CEnum"));
    constants.map(|it| (it, given(&it.annotations, ENUM_CONSTANT, "value").unwrap_or(&it.name).to_owned()))
}

/// The object of the type at address zero, or its field.
fn place(ty: &str, field: Option<&str>) -> String {
    field.map_or(format!("(*({ty}*) 0)"), |field| format!("((({ty}*) 0)->{field})"))
}

fn offset_of(ty: &str, field: &str) -> String {
    format!("__builtin_offsetof({ty}, {field})")
}

/// The expressions for the size and the signedness of a place.
fn shape_of(place: &str) -> [String; 2] {
    let signed = "char: (char) -1 < 0, signed char: 1, short: 1, int: 1, long: 1, long long: 1";
    [format!("sizeof {place}"), format!("_Generic({place}, {signed}, default: 0)")]
}

impl Universe {
    /// All that the class's members can ask of the C compiler.
    pub(crate) fn c_queries(&self, class: ClassId) -> Vec<Query> {
        let Some(file) = &self.classes[class].file else { return Vec::new() };
        let (ty, mut constants) = (pointee(file), Vec::new());
        let mut integers: Vec<String> = enum_constants(file).map(|constant| constant.1).collect();
        integers.extend(ty.iter().flat_map(|ty| shape_of(&place(ty, None))));
        for role in file.methods.iter().filter_map(|method| role(file, method)) {
            match (role, &ty) {
                (Role::Field(field), Some(ty)) => {
                    integers.push(offset_of(ty, &field));
                    integers.extend(shape_of(&place(ty, Some(&field))));
                }
                (Role::FieldAddress(field) | Role::FieldOffset(field), Some(ty)) => {
                    integers.push(offset_of(ty, &field))
                }
                (Role::Constant(query), _) => constants.push(query),
                _ => {}
            }
        }
        integers.into_iter().map(Query::Integer).chain(constants).collect()
    }

    /// The size of what a word type points to.
    pub(super) fn c_size(&mut self, class: ClassId) -> Linked<i64> {
        match WORD_TYPES.iter().find(|word| *word.0 == *self[class].name).and_then(|word| word.2) {
            Some(size) => Ok(size),
            None => self.c_scalar(class, None).map(|scalar| scalar.size),
        }
    }

    fn c_type_name(&self, class: ClassId) -> String {
        self.classes[class].file.as_deref().and_then(pointee).unwrap_or_default()
    }

    fn c_scalar(&mut self, class: ClassId, field: Option<&str>) -> Linked<Scalar> {
        let ty = self.c_type_name(class);
        if ty == "void*" {
            return Ok(Scalar { size: POINTER_SIZE, is_signed: false });
        }
        let [size, is_signed] = shape_of(&place(&ty, field));
        Ok(Scalar { size: self.c_integer(class, size)?, is_signed: self.c_integer(class, is_signed)? != 0 })
    }

    /// Returns what stands for a call of the method, if that is bound to C or belongs to a word type of the application.
    pub(crate) fn link_c_member(&mut self, method: MethodId) -> Linked<Option<Insn>> {
        let owner = self[method].owner;
        let file = self.classes[owner].file.as_ref().filter(|file| self.c_interface.concerns(&file.name));
        let Some(file) = file.cloned() else { return Ok(None) };
        let Method { name, descriptor, params, result, flags, .. } = self[method].clone();
        let member = file.methods.iter().find(|it| it.name == name && it.descriptor == descriptor);
        let Some(role) = member.and_then(|member| role(&file, member)) else {
            if !self.is_word_type(owner) || flags.has(Flags::STATIC) {
                return Ok(None);
            } else if flags.has(Flags::ABSTRACT) {
                let cause = "is abstract in a word type, and has no annotation that rimage supports, such as @CField";
                return Err(self.refuse_c(format!("{} {cause}", self.describe_method(method))));
            }
            return Ok(Some(Insn::InvokeDirect(method)));
        };
        let receiver = (!flags.has(Flags::STATIC)).then(|| Type::reference(&file.name));
        let signature = Signature { params: receiver.into_iter().chain(params).collect(), result };
        let key = format!("{}.{name}{descriptor}", file.name);
        self.shared_call(&key, &name, signature, |code| code.c_member(method, &file, role)).map(Some)
    }
}

impl Assembler<'_> {
    fn c_member(&mut self, method: MethodId, file: &ClassFile, role: Role) -> Linked<()> {
        let Method { owner, params, result, .. } = self.universe[method].clone();
        if !matches!(role, Role::Constant(Query::Text(_)) | Role::EnumLookup) {
            self.universe.c_types(method).map_err(|error| self.universe.refuse_c(error.to_string()))?;
        }
        let (ty, is_static) = (self.universe.c_type_name(owner), self.universe[method].is_static());
        let is_store = usize::from(result.is_none());
        match (role, &params[..], &result) {
            (Role::Field(field), _, _) if params.len() == is_store && !is_static => {
                self.field_address(owner, &ty, &field)?;
                let scalar = self.universe.c_scalar(owner, Some(&field))?;
                self.access(method, &scalar)?;
            }
            (Role::FieldAddress(field), [], Some(result)) if !is_static => {
                self.field_address(owner, &ty, &field)?;
                self.value_of_bits(result)?;
            }
            (Role::FieldOffset(field), [], Some(result)) => {
                let offset = self.universe.c_integer(owner, offset_of(&ty, &field))?;
                self.emit([long(offset)]);
                self.value_of_bits(result)?;
            }
            (Role::Element, _, _) if (is_store..is_store + 2).contains(&params.len()) => {
                let scalar = self.universe.c_scalar(owner, None)?;
                self.element_address(params.first().filter(|_| params.len() > is_store), scalar.size)?;
                self.access(method, &scalar)?;
            }
            (Role::ElementAddress, [index], Some(result)) => {
                let size = self.universe.c_size(owner)?;
                self.element_address(Some(index), size)?;
                self.value_of_bits(result)?;
            }
            (Role::Constant(query), [], Some(result)) => self.c_constant(owner, query, result)?,
            (Role::EnumValue, [], Some(result)) if !is_static => self.enum_value(owner, file, result)?,
            (Role::EnumLookup, [value], Some(_)) if is_static => self.enum_lookup(owner, file, value)?,
            (Role::FunctionPointer, _, _) if !is_static => return self.call_pointer(&params, result.as_ref()),
            _ => return Err(self.misfit(method, "has parameters or a result that do not fit its annotation")),
        }
        self.emit([Insn::Return(result.as_ref().map(Type::kind))]);
        Ok(())
    }

    fn misfit(&mut self, method: MethodId, cause: &str) -> LinkError {
        self.universe.refuse_c(format!("{} {cause}", self.universe.describe_method(method)))
    }

    fn field_address(&mut self, owner: ClassId, ty: &str, field: &str) -> Linked<()> {
        let offset = self.universe.c_integer(owner, offset_of(ty, field))?;
        self.element_address(None, 0)?;
        self.emit([long(offset), Insn::Arith(Kind::Long, Arith::Add)]);
        Ok(())
    }

    /// Pushes the receiver's address, plus so many elements as the first parameter says, if its type is given.
    fn element_address(&mut self, index: Option<&Type>, size: i64) -> Linked<()> {
        self.load_argument(0);
        self.call(WORD, "bitsOf", BITS_OF)?;
        if let Some(index) = index {
            self.load_argument(1);
            self.bits_of_value(index)?;
            self.emit([long(size), Insn::Arith(Kind::Long, Arith::Mul), Insn::Arith(Kind::Long, Arith::Add)]);
        }
        Ok(())
    }

    /// Loads the result from the address on the stack, or stores the last parameter there.
    fn access(&mut self, method: MethodId, scalar: &Scalar) -> Linked<()> {
        let Method { params, result, .. } = self.universe[method].clone();
        let ty = result.as_ref().or(params.last()).expect("the caller has counted the parameters");
        let fits = match ty.storage {
            Storage::Float => scalar.size == 4,
            Storage::Double => scalar.size == 8,
            _ => [1, 2, 4, 8].contains(&scalar.size),
        };
        if !fits {
            let fix = "fix: use a type of that size, or @CFieldAddress for an array or a struct";
            return Err(self.misfit(method, &format!("stands for {} bytes in C\n  {fix}", scalar.size)));
        } else if result.is_some() {
            self.emit([int(scalar.size as i32), int(scalar.is_signed.into())]);
            self.call(SCALARS, "load", "(JIZ)J")?;
            return self.value_of_bits(ty);
        }
        self.load_argument(params.len());
        self.bits_of_value(ty)?;
        self.emit([int(scalar.size as i32)]);
        self.call(SCALARS, "store", "(JJI)V")
    }

    fn c_constant(&mut self, owner: ClassId, query: Query, result: &Type) -> Linked<()> {
        let bytes = self.universe.c_value(owner, &query)?;
        if let Query::Text(_) = query {
            self.string(&String::from_utf8_lossy(&bytes));
            return Ok(());
        }
        self.emit([long(i64::from_le_bytes(bytes.try_into().expect("a number has eight bytes")))]);
        if result.storage != Storage::Float {
            return self.value_of_bits(result);
        }
        self.call(class!(Double), "longBitsToDouble", "(J)D")?;
        self.emit([Insn::Convert { from: Kind::Double, to: Kind::Float }]);
        Ok(())
    }

    /// Returns the field and the C value of each constant that passes the test.
    fn enum_table(
        &mut self,
        owner: ClassId,
        file: &ClassFile,
        test: fn(&Member) -> bool,
    ) -> Linked<Vec<(FieldId, i64)>> {
        let row = |(constant, name): (&Member, String)| {
            let field = self.universe.declared_field(owner, &constant.name).expect("the class file declares it");
            Ok((field, self.universe.c_integer(owner, name)?))
        };
        enum_constants(file).filter(|constant| test(constant.0)).map(row).collect()
    }

    fn enum_value(&mut self, owner: ClassId, file: &ClassFile, result: &Type) -> Linked<()> {
        let found = self.label();
        for (field, value) in self.enum_table(owner, file, |_| true)? {
            self.emit([
                long(value),
                self.argument(0).load(),
                Insn::GetStatic(field),
                Insn::If(Kind::Ref, Cond::Eq, found),
            ]);
            self.pop(Kind::Long);
        }
        // Only a null receiver gets here.
        self.emit([Insn::Const(Literal::Null), Insn::Throw]);
        self.bind(found);
        self.value_of_bits(result)
    }

    fn enum_lookup(&mut self, owner: ClassId, file: &ClassFile, parameter: &Type) -> Linked<()> {
        let is_included = |it: &Member| given(&it.annotations, ENUM_CONSTANT, "includeInLookup") != Some("0");
        for (field, value) in self.enum_table(owner, file, is_included)? {
            let next = self.label();
            self.load_argument(0);
            self.bits_of_value(parameter)?;
            // The value is cut to the parameter's type, as the result of `@CEnumValue` is.
            self.emit([long(value)]);
            self.value_of_bits(parameter)?;
            self.bits_of_value(parameter)?;
            self.emit([Insn::ThreeWay { kind: Kind::Long, nan: 0 }, Insn::IfZero(Kind::Int, Cond::Ne, next)]);
            self.emit([Insn::GetStatic(field), Insn::Return(Some(Kind::Ref))]);
            self.bind(next);
        }
        self.emit([Insn::Const(Literal::Null)]);
        Ok(())
    }

    fn call_pointer(&mut self, params: &[Type], result: Option<&Type>) -> Linked<()> {
        let letter = |ty: &Type| rimage_classfile::Primitive::of(ty.storage).map_or('L', |it| it.letter);
        self.load_argument(0);
        self.string(&params.iter().map(letter).chain([result.map_or('V', letter)]).collect::<String>());
        self.boxed_arguments(1, params)?;
        let descriptor = concat!(
            "(Lorg/graalvm/word/WordBase;",
            descriptor!(String),
            "[",
            descriptor!(Object),
            ")",
            descriptor!(Object)
        );
        self.call("rimage/rt/foreign/CFunctions", "callPointer", descriptor)?;
        self.return_unboxed(result)
    }

    /// Turns the 64 bits on the stack into a value of the type.
    pub(super) fn value_of_bits(&mut self, ty: &Type) -> Linked<()> {
        match ty.storage {
            Storage::Ref => return self.call(WORD, "of", "(J)Lorg/graalvm/word/WordBase;"),
            Storage::Boolean => return self.call(SCALARS, "isSet", "(J)Z"),
            Storage::Double => return self.call(class!(Double), "longBitsToDouble", "(J)D"),
            Storage::Long => return Ok(()),
            _ => self.emit([Insn::Convert { from: Kind::Long, to: Kind::Int }]),
        }
        match ty.storage {
            Storage::Float => self.call(class!(Float), "intBitsToFloat", "(I)F")?,
            Storage::Int => {}
            narrow => self.emit([Insn::Narrow(narrow)]),
        }
        Ok(())
    }

    fn bits_of_value(&mut self, ty: &Type) -> Linked<()> {
        match ty.storage {
            Storage::Ref => return self.call(WORD, "bitsOf", BITS_OF),
            Storage::Double => return self.call(class!(Double), "doubleToRawLongBits", "(D)J"),
            Storage::Long => return Ok(()),
            Storage::Float => self.call(class!(Float), "floatToRawIntBits", "(F)I")?,
            _ => {}
        }
        self.emit([Insn::Convert { from: Kind::Int, to: Kind::Long }]);
        Ok(())
    }
}

fn long(value: i64) -> Insn {
    Insn::Const(Literal::Long(value))
}
