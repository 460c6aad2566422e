//! Writes what a class declares: first what linking needs, and apart from that what only reflection shows.

use rimage_classfile::declaration::{AnnotationConstant, Attribute, Attributes, Declaration};
use rimage_classfile::{ClassFile, Constant, Flags, Number};

use crate::reply::Reply;

/// A number as a register holds it.
pub fn bits(number: Number) -> i64 {
    match number {
        Number::Int(value) => value.into(),
        Number::Float(bits) => bits.cast_signed().into(),
        Number::Long(value) => value,
        Number::Double(bits) => bits.cast_signed(),
    }
}

/// `rimage.rt.open.Header` reads this.
pub fn class(reply: &mut Reply, file: &ClassFile) {
    reply.word(file.version);
    reply.word(file.flags.0);
    reply.text(&file.name);
    reply.optional(file.superclass.as_ref());
    reply.texts(&file.interfaces);
    reply.optional(file.source_file.as_ref());
    reply.flag(file.nesting.is_some());
    if let Some(nesting) = &file.nesting {
        [&nesting.outer, &nesting.enclosing, &nesting.simple_name]
            .into_iter()
            .for_each(|it| reply.optional(it.as_ref()));
        reply.word(nesting.flags.0);
    }
    reply.optional(file.nest_host.as_ref());
    reply.texts(&file.nest_members);
    reply.flag(file.permitted_subclasses.is_some());
    file.permitted_subclasses.iter().for_each(|names| reply.texts(names));
    reply.flag(file.is_record);
    reply.list(&file.fields, |reply, field| {
        reply.word(field.flags.0);
        [&field.name, &field.descriptor].into_iter().for_each(|text| reply.text(text));
        let constant = field.constant.filter(|_| field.flags.has(Flags::STATIC)).map(|index| file.pool.get(index));
        reply.long(if let Some(&Constant::Number(number)) = constant { bits(number) as u64 } else { 0 });
        if let Some(Constant::String(units)) = constant { reply.units(units) } else { reply.optional(None) }
    });
    reply.list(&file.methods, |reply, method| {
        reply.word(method.flags.0);
        [&method.name, &method.descriptor].into_iter().for_each(|text| reply.text(text));
        reply.flag(method.annotations.has("Hidden"));
    });
}

/// `rimage.rt.reflect.Declaration` reads this.
pub fn declaration(reply: &mut Reply, declaration: &Declaration) {
    reply.word(declaration.version);
    attributes(reply, &declaration.attributes);
    for members in [&declaration.fields, &declaration.methods, &declaration.record_components] {
        reply.list(members, |reply, member| {
            reply.word(member.flags.0);
            [&member.name, &member.descriptor].into_iter().for_each(|text| reply.text(text));
            attributes(reply, &member.attributes);
        });
    }
    reply.texts(&declaration.member_classes);
    reply.list(&declaration.enclosing_method, |reply, (name, descriptor)| {
        [name, descriptor].into_iter().for_each(|text| reply.text(text))
    });
    reply.list(&declaration.constants, |reply, (&index, constant)| {
        reply.word(index);
        reply.optional(if let AnnotationConstant::Text(text) = constant { Some(text) } else { None });
        reply.long(if let &AnnotationConstant::Number(number) = constant { bits(number) as u64 } else { 0 });
    });
}

fn attributes(reply: &mut Reply, all: &Attributes) {
    reply.optional(all.signature.as_ref().and_then(|it| it.signature.as_ref()));
    for encoded in [&all.annotations, &all.type_annotations, &all.parameter_annotations, &all.annotation_default] {
        reply.bytes(encoded.as_ref().map_or(&[], |it: &Attribute| &it.bytes));
    }
    reply.texts(&all.exceptions);
    reply.flag(all.parameters.is_some());
    if let Some(parameters) = &all.parameters {
        reply.list(parameters, |reply, (name, flags)| {
            reply.optional(name.as_ref());
            reply.word(*flags);
        });
    }
}
