//! Lowers string concatenation, as `StringConcatFactory` specifies it.

use rimage_jdk::{class, descriptor};

use super::{Assembler, Bootstrapped};
use crate::error::Linked;
use crate::*;
use rimage_classfile::{Primitive, Signature};

// The tags in a recipe.
const ARGUMENT: u16 = 1;
const CONSTANT: u16 = 2;

/// An operand of a concatenation: the code that pushes it, and its type.
pub(super) type Operand = (Vec<Insn>, Type);

pub(super) fn lower(code: &mut Assembler, call: &Bootstrapped, signature: &Signature) -> Linked<()> {
    let recipe = match &*call.method.name {
        "makeConcat" => &vec![ARGUMENT; signature.params.len()],
        _ => call.string(0)?,
    };
    let mut arguments = signature.params.iter().enumerate();
    let mut constants = call.arguments.iter().skip(1);
    let mut operands = Vec::new();
    for chunk in recipe.chunk_by(|a, b| ![a, b].iter().any(|&&unit| matches!(unit, ARGUMENT | CONSTANT))) {
        operands.push(match chunk {
            [ARGUMENT] => {
                let (index, ty) = arguments.next().ok_or_else(|| call.invalid())?;
                (vec![code.argument(index).load()], ty.clone())
            }
            [CONSTANT] => {
                let index = *constants.next().ok_or_else(|| call.invalid())?;
                let ty = call.site.file.pool.get(index).ty().ok_or_else(|| call.invalid())?;
                (vec![code.universe.link_constant(call.site, index, 0)?], ty)
            }
            text => code.text_operand(text),
        });
    }
    let result = signature.result.as_ref().map(|result| code.universe.load_type(result)).transpose()?;
    let returns_string = result.is_some_and(|result| code.universe.is_subtype(code.universe.known().string, result));
    call.require(returns_string && arguments.next().is_none())?;
    code.return_concatenation(operands)
}

impl Assembler<'_> {
    pub(super) fn text_operand(&mut self, text: &[u16]) -> Operand {
        (vec![Insn::Const(Literal::String(self.universe.intern(text)))], Type::reference(class!(String)))
    }

    pub(super) fn return_concatenation(&mut self, operands: Vec<Operand>) -> Linked<()> {
        // Two strings are joined with one copy, where a builder would make two and grow in between.
        if operands.len() == 2 {
            for (push, ty) in operands {
                self.emit(push);
                if ty.storage != Storage::Ref {
                    self.call(class!(String), "valueOf", &format!("({}){}", overload(&ty), descriptor!(String)))?;
                }
            }
            let descriptor = descriptor!(fn(Object, Object) -> String);
            self.call(class!(StringConcatHelper), "simpleConcat", descriptor)?;
        } else {
            self.allocate(class!(StringBuilder))?;
            self.emit([Insn::Const(Literal::Int(self.likely_length(&operands) as i32))]);
            self.call(class!(StringBuilder), "<init>", "(I)V")?;
            for (push, ty) in operands {
                self.emit(push);
                self.call(
                    class!(StringBuilder),
                    "append",
                    &format!("({}){}", overload(&ty), descriptor!(StringBuilder)),
                )?;
            }
            self.call(class!(StringBuilder), "toString", descriptor!(fn() -> String))?;
        }
        self.emit([Insn::Return(Some(Kind::Ref))]);
        Ok(())
    }

    /// Estimates a capacity with which the builder seldom has to grow.
    fn likely_length(&self, operands: &[Operand]) -> usize {
        let length = |(push, ty): &Operand| match push[..] {
            [Insn::Const(Literal::String(text))] => self.universe[text].len(),
            _ if ty.storage == Storage::Char => 1,
            _ => 12,
        };
        operands.iter().map(length).sum()
    }
}

/// Returns the parameter descriptor of the `append` or `valueOf` that converts a value as `+` does.
fn overload(ty: &Type) -> String {
    match Primitive::of(ty.storage) {
        Some(Primitive { storage: Storage::Byte | Storage::Short, .. }) => "I".into(),
        None if *ty.name != *class!(String) => descriptor!(Object).into(),
        _ => ty.descriptor(),
    }
}
