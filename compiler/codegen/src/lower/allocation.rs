//! Lowers allocation to a pointer bump in the thread's zeroed TLAB, with a cold call for when the TLAB is full.

use cranelift_codegen::ir::types::{I32, I64};
use cranelift_codegen::ir::{self as clif, InstBuilder};
use rimage_abi::object::array_size;
use rimage_abi::thread;
use rimage_ir::{Const, Op, Value};
use rimage_universe::{ClassId, Shape};

use super::{Lowering, Operands};

use crate::spills::Collects;
use crate::stubs::Stub;

impl Lowering<'_, '_> {
    pub(super) fn allocate(&mut self, inst: Value) -> Option<clif::Value> {
        let data = &self.function[inst];
        let (class, type_number) = match data.op {
            Op::New(class) | Op::NewArray(class) => {
                let number = self.layout.types.number(class);
                let number = number.unwrap_or_else(|| panic!("{} is not instantiated", self.universe.java_name(class)));
                (Some(class), self.e.int(number))
            }
            _ => {
                let number = self.mirrored_type(data.args[0]);
                (None, self.e.ins().ireduce(I32, number))
            }
        };
        let length = data.args.last().copied().filter(|_| data.op != Op::NewOf);
        let args: Operands = [type_number].into_iter().chain(length.map(|length| self.get(length))).collect();
        let array = length.is_some();
        if self.collects[inst] == Collects::InCall {
            return self.call(inst, Stub::New { array }, &args);
        }

        let size = match class {
            Some(class) => self.size_of(class, length),
            None => {
                let number = self.e.ins().uextend(I64, type_number);
                self.e.dynamic_array_size(number, args[1])
            }
        };
        let (slow, done) = (self.e.block(true), self.e.next_block());
        let result = self.e.builder.append_block_param(done, I64);
        let object = self.e.bump(size, &args, slow);
        self.e.ins().jump(done, &[object.into()]);

        self.e.enter(slow);
        self.call_slow_path(inst, Stub::Allocate { array, catches: self.landing.is_some() }, &args);
        let object = self.e.load_from_thread(thread::RESULT);
        if let Some(landing) = self.landing {
            let exception = self.e.load_from_thread(thread::EXCEPTION);
            self.e.exit_unless(object, landing, &[exception.into()]);
        }
        self.load_from_slots(&self.spills.safepoints[&inst].restored);
        self.e.ins().jump(done, &[object.into()]);
        self.e.enter(done);
        Some(result)
    }

    /// Computes an object's size in 64 bits, so that no array length can make it wrap.
    fn size_of(&mut self, class: ClassId, length: Option<Value>) -> clif::Value {
        let (Shape::Array { element, .. }, Some(length)) = (self.universe[class].shape, length) else {
            return self.e.long(self.universe[class].instance_size);
        };
        let shift = element.size().ilog2();
        if let Some(Const::Int(length)) = self.function.as_const(length) {
            return self.e.long(array_size(length as u32, shift) as i64);
        }
        let length = self.get(length);
        let length = self.e.ins().uextend(I64, length);
        let bytes = self.e.ins().ishl_imm_u(length, i64::from(shift));
        self.e.array_size(bytes)
    }
}
