//! The rules of the format (JVMS 4.1 to 4.7) that reading a file does not already enforce.

use alloc::collections::BTreeSet;

use crate::prelude::*;
use crate::{
    Behavior, ClassFile, CodeAttribute, Constant, Flags, Member, MemberRef, Number, OBJECT, STRING, Signature, Type,
};

/// The most slots that a method's arguments may take.
const MAX_ARGUMENT_SLOTS: usize = 255;
const FIRST_THAT_NEEDS_STACK_MAPS: u16 = 51;

pub fn check(file: &ClassFile) -> Result<(), String> {
    let is_interface = file.flags.has(Flags::INTERFACE);
    let superclass_fits = match file.superclass.as_deref() {
        Some(superclass) => !is_interface || superclass == OBJECT,
        None => matches!(&*file.name, OBJECT | "module-info"),
    };
    let mut declared = [&file.name].into_iter().chain(&file.superclass).chain(&file.interfaces);
    if !superclass_fits || declared.any(|name| name.starts_with('[')) {
        return Err("its superclass is invalid".into());
    }
    if file.flags.has(Flags::FINAL) && file.flags.has(Flags::ABSTRACT | Flags::INTERFACE) {
        return Err("its modifiers are illegal".into());
    }
    if let Some(index) = file.pool.0.iter().position(|constant| !is_valid(constant, file)) {
        return Err(format!("the constant at index {index} is invalid"));
    }
    let mut seen = BTreeSet::new();
    if let Some(member) = file.fields.iter().chain(&file.methods).find(|it| !seen.insert((&it.name, &it.descriptor))) {
        return Err(format!("it declares {} twice", member.name));
    }
    file.fields.iter().try_for_each(|field| check_field(field, file))?;
    file.methods.iter().try_for_each(|method| check_method(method, is_interface))?;
    let is_damaged = |method: &&Member| method.code.as_ref().is_some_and(|code| !tables_fit(code, file.version));
    file.methods
        .iter()
        .find(is_damaged)
        .map_or(Ok(()), |it| Err(format!("a table of the method {} is damaged", it.name)))
}

fn tables_fit(code: &CodeAttribute, version: u16) -> bool {
    let size = code.bytes.len() as u32;
    code.lines.last().is_none_or(|&(offset, _)| u32::from(offset) < size)
        && code.handlers.iter().all(|it| it.start < it.end && it.end <= size && it.target < size)
        && (!code.has_damaged_stack_map || version < FIRST_THAT_NEEDS_STACK_MAPS)
}

fn check_field(field: &Member, file: &ClassFile) -> Result<(), String> {
    if !is_field(&field.name, &field.descriptor) {
        return Err(format!("the field {} has an illegal name or type", field.name));
    }
    if file.flags.has(Flags::INTERFACE) && !field.flags.has(Flags::STATIC) {
        return Err(format!("the interface field {} is not static", field.name));
    }
    let has_its_type = |index: u16| match (file.pool.get(index), &*field.descriptor) {
        (Constant::Number(Number::Int(_)), "Z" | "B" | "C" | "S" | "I")
        | (Constant::Number(Number::Long(_)), "J")
        | (Constant::Number(Number::Float(_)), "F")
        | (Constant::Number(Number::Double(_)), "D") => true,
        (Constant::String(_), descriptor) => Type::parse(descriptor).is_ok_and(|ty| &*ty.name == STRING),
        _ => false,
    };
    if field.flags.has(Flags::STATIC) && !field.constant.is_none_or(has_its_type) {
        return Err(format!("the constant value of {} has another type", field.name));
    }
    Ok(())
}

fn check_method(method: &Member, is_in_interface: bool) -> Result<(), String> {
    let has = |flags| method.flags.has(flags);
    if !is_method(&method.name, &method.descriptor) {
        return Err(format!("the method {} has an illegal name or type", method.name));
    }
    let flags_fit = match &*method.name {
        "<init>" => !is_in_interface && !has(Flags::STATIC | Flags::ABSTRACT | Flags::NATIVE),
        _ => !has(Flags::ABSTRACT) || !has(Flags::STATIC | Flags::PRIVATE | Flags::FINAL | Flags::NATIVE),
    };
    if !flags_fit || method.code.is_some() == has(Flags::ABSTRACT | Flags::NATIVE) {
        return Err(format!("the method {} has illegal modifiers, or code that does not match them", method.name));
    }
    Ok(())
}

fn is_valid(constant: &Constant, file: &ClassFile) -> bool {
    let has_bootstrap = |index: u16| {
        file.bootstraps.get(usize::from(index)).is_some_and(|bootstrap| {
            matches!(file.pool.get(bootstrap.method), Constant::MethodHandle(..))
                && bootstrap.arguments.iter().all(|&argument| file.pool.get(argument).ty().is_some())
        })
    };
    match constant {
        Constant::Class(name) if name.starts_with('[') => Type::parse(name).is_ok(),
        Constant::Class(name) => name.split('/').all(is_unqualified),
        Constant::Field(MemberRef { name, descriptor, .. })
        | Constant::MethodHandle(Behavior::Field(_), MemberRef { name, descriptor, .. }) => is_field(name, descriptor),
        Constant::Method(method) => is_method(&method.name, &method.descriptor) && &*method.name != "<clinit>",
        Constant::MethodHandle(behavior, method) => {
            method.descriptor.starts_with('(') && (*behavior == Behavior::Construct) == (&*method.name == "<init>")
        }
        Constant::MethodType(descriptor) => is_method("type", descriptor),
        Constant::Dynamic(dynamic) => is_field(&dynamic.name, &dynamic.descriptor) && has_bootstrap(dynamic.bootstrap),
        Constant::CallSite(site) => is_method(&site.name, &site.descriptor) && has_bootstrap(site.bootstrap),
        _ => true,
    }
}

fn is_unqualified(name: &str) -> bool {
    !name.is_empty() && !name.bytes().any(|byte| matches!(byte, b'.' | b';' | b'[' | b'/'))
}

fn is_field(name: &str, descriptor: &str) -> bool {
    is_unqualified(name) && Type::measure(descriptor) == Some(descriptor.len())
}

fn is_method(name: &str, descriptor: &str) -> bool {
    let is_named = match name {
        "<init>" => descriptor.ends_with(")V"),
        "<clinit>" => descriptor == "()V",
        _ => is_unqualified(name) && !name.contains(['<', '>']),
    };
    is_named && Signature::slots(descriptor).is_some_and(|slots| slots <= MAX_ARGUMENT_SLOTS)
}
