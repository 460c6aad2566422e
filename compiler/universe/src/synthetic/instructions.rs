//! Synthetic methods for what the JVM does implicitly: class initialization, `multianewarray`, and failed dispatch.

use rimage_jdk::class;

use super::assembler::{int, mirror};
use super::{Assembler, NO_ARGUMENTS};
use crate::universe::Body;
use crate::*;
use rimage_classfile::{PRIMITIVES, Signature};

impl Universe {
    /// Returns the method that initializes a class at run time, unless that has already begun (JVMS 5.5).
    pub fn initializer(&mut self, class: ClassId) -> MethodId {
        if let Some(&method) = self.synthetics.initializers.get(&class) {
            return method;
        }
        let mut steps: Vec<_> = self.initialized_before(class).into_iter().map(Insn::Initialize).collect();
        steps.extend(self.class_initializer(class).map(Insn::InvokeStatic));
        let method = self.infallible(class, "<initialize>", NO_ARGUMENTS, Flags::STATIC, |code| {
            let done = code.label();
            code.emit([mirror(class)]);
            code.helper(Helper::BeginInitialization);
            code.emit([Insn::IfZero(Kind::Int, Cond::Eq, done)]);
            let start = code.here();
            code.emit(steps.into_iter().chain([Insn::Nop]));
            let end = code.here();
            code.emit([mirror(class)]);
            code.helper(Helper::FinishInitialization);
            code.bind(done);
            code.emit([Insn::Return(None)]);

            let handler = code.here();
            code.catch_all(start, end, handler);
            code.emit([mirror(class), Insn::Shuffle(Shuffle::Swap)]);
            code.helper(Helper::FailInitialization);
            code.emit([Insn::Throw]);
        });
        self.mark(method, Mark::DontInline);
        self.synthetics.initializers.insert(class, method);
        method
    }

    /// Returns the instruction that pops a length for each of the first `dimensions` dimensions and makes an array.
    pub(crate) fn new_array(&mut self, class: ClassId, dimensions: u8) -> Insn {
        let (Shape::Array { component, .. }, 2..) = (self[class].shape, dimensions) else {
            return Insn::NewArray(class);
        };
        let new_row = self.new_array(component, dimensions - 1);
        let length = PRIMITIVES[Storage::Int as usize].ty();
        let signature =
            Signature { params: vec![length; dimensions.into()], result: Some(Type::reference(&self[class].name)) };
        let name = format!("newArray${dimensions}${}", self.java_name(class));
        self.shared(name, signature, |code| {
            // A negative length is an error even inside an empty array.
            for dimension in 0..dimensions.into() {
                let (length, fine) = (code.argument(dimension), code.label());
                code.emit([length.load(), Insn::IfZero(Kind::Int, Cond::Ge, fine), length.load()]);
                code.helper(Helper::ThrowNegativeSize);
                code.bind(fine);
            }
            let (length, array, index, done) =
                (code.argument(0), code.local(Kind::Ref), code.local(Kind::Int), code.label());
            code.emit([length.load(), Insn::NewArray(class), array.store(), int(0), index.store()]);
            let again = code.here();
            code.emit([index.load(), length.load(), Insn::If(Kind::Int, Cond::Ge, done), array.load(), index.load()]);
            code.load_arguments(1..);
            code.emit([new_row, Insn::ArrayStore(Storage::Ref), Insn::Increment(index.1, 1), Insn::Goto(again)]);
            code.bind(done);
            code.emit([array.load(), Insn::Return(Some(Kind::Ref))]);
        })
    }

    /// Replaces `checkcast` or `instanceof` of a class that cannot be resolved. The test throws unless its operand is
    /// null.
    pub(crate) fn failing_type_test(&mut self, error: &LinkError, result: Kind) -> Insn {
        let object = Type::reference(class!(Object));
        let (name, result_type, answer) = match result {
            Kind::Ref => ("checkCast", object.clone(), Insn::Const(Literal::Null)),
            _ => ("instanceOf", PRIMITIVES[Storage::Boolean as usize].ty(), int(0)),
        };
        self.shared(format!("{name}${error}"), Signature { params: vec![object], result: Some(result_type) }, |code| {
            let resolves = code.label();
            code.load_argument(0);
            code.emit([Insn::IfZero(Kind::Ref, Cond::Ne, resolves), answer, Insn::Return(Some(result))]);
            code.bind(resolves);
            code.fail(error);
        })
    }

    pub(crate) fn is_failing_type_test(&self, method: MethodId) -> bool {
        ["checkCast$", "instanceOf$"].iter().any(|prefix| self[method].name.starts_with(prefix))
    }

    /// Makes the method that a call of `method` runs on a class that has no usable implementation of it.
    pub(crate) fn failing_override(&mut self, receiver: ClassId, method: MethodId, error: &LinkError) -> MethodId {
        self.infallible(receiver, &self[method].name.clone(), self.signature(method), Flags::PUBLIC, |code| {
            code.fail(error)
        })
    }

    /// Like `shared_call`, for code that cannot fail to link.
    pub(super) fn shared(&mut self, name: String, signature: Signature, write: impl FnOnce(&mut Assembler)) -> Insn {
        if !self.synthetics.shared.contains_key(&name) {
            let holder = self.holder();
            let method = self.infallible(holder, &name, signature, Flags::STATIC, write);
            self.synthetics.shared.insert(name.clone(), method);
        }
        Insn::InvokeStatic(self.synthetics.shared[&name])
    }

    /// Like `synthesize`, for code that cannot fail to link.
    pub(super) fn infallible(
        &mut self,
        owner: ClassId,
        name: &str,
        signature: Signature,
        flags: Flags,
        write: impl FnOnce(&mut Assembler),
    ) -> MethodId {
        let method = self.new_method(owner, name, signature, flags | Flags::SYNTHETIC, Body::Abstract);
        let mut code = Assembler::for_method(self, method);
        write(&mut code);
        let code = code.finish();
        self.set_body(method, code);
        method
    }
}
