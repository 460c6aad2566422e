//! Lowers checks and type tests.
//!
//! A check is a comparison and a branch to a cold block that calls the check's helper. On a target whose runtime turns
//! a fault into that call, a null check is only a load, unless its own function has a handler for it.

use cranelift_codegen::ir::condcodes::IntCC;
use cranelift_codegen::ir::types::{I8, I32, I64};
use cranelift_codegen::ir::{self as clif, InstBuilder};
use rimage_abi::thread;
use rimage_ir::{Check, Inst, Op, Pos, Value};
use rimage_layout::{Slot, TypeTest};
use rimage_universe::{ClassId, Helper, Shape};

use super::Lowering;
use crate::emit::{ACCESS, Callee};
use crate::stubs::Stub;

impl Lowering<'_, '_> {
    /// Lowers an implicit null check, by merging it into the next load if possible. Returns false if the instruction
    /// cannot be one.
    pub(super) fn check_by_fault(&mut self, inst: Value, next: Option<Value>) -> bool {
        let data = &self.function[inst];
        let applies =
            data.op == Op::Check(Check::NonNull) && self.landing.is_none() && self.e.shared.target.faults_on_null();
        let Some(access) = applies.then(|| self.e.faulting((self.function.method, data.pos))).flatten() else {
            return false;
        };
        let loads_from_it = |next: &Inst| {
            let is_load = match next.op {
                Op::GetField(field) => matches!(self.layout.mirrors.slot(self.universe, field), Some(Slot::Own(_))),
                op => matches!(op, Op::ArrayLength | Op::CallVirtual(_)),
            };
            is_load && next.args[0] == data.args[0]
        };
        if next.is_some_and(|next| loads_from_it(&self.function[next])) {
            self.next_access = access;
        } else {
            let object = self.get(data.args[0]);
            self.e.ins().load(I32, access, object, 0);
        }
        true
    }

    pub(super) fn check(&mut self, inst: Value, check: Check) {
        let data = &self.function[inst];
        let args = self.get_all(&data.args);
        let (helper, passed) = check.failure();
        let tested = match check {
            Check::Cast(class) | Check::Implements(class) => Some((data.args[0], self.test_for(class))),
            Check::Store => match self.element_test(data.args[0]) {
                Some(test) => Some((data.args[1], test)),
                None => return self.check_store(inst),
            },
            _ => None,
        };
        let is_shared = passed.is_empty() && self.landing.is_none();
        let failure = if is_shared { self.shared_failure(helper, data.pos) } else { self.e.block(true) };
        let done = self.e.next_block();
        let passes = match (check, tested) {
            (_, Some((object, test))) => {
                let object = self.unless_null(object, done);
                self.passes(object, test)
            }
            (Check::Bounds, _) => self.e.ins().icmp(IntCC::UnsignedLessThan, args[0], args[1]),
            (Check::NonNegative, _) => self.e.ins().icmp_imm_s(IntCC::SignedGreaterThanOrEqual, args[0], 0),
            _ => args[0],
        };
        self.e.ins().brif(passes, done, &[], failure, &[]);
        if !is_shared {
            self.e.enter(failure);
            match self.landing {
                Some(landing) => {
                    self.call_slow_path(inst, Stub::Fail { helper, catches: true }, &args[passed]);
                    let exception = self.e.load_from_thread(thread::EXCEPTION);
                    self.e.ins().jump(landing, &[exception.into()]);
                }
                None => self.throw_with(helper, data.pos, &args[passed]),
            }
        }
        self.e.enter(done);
    }

    fn throw_with(&mut self, helper: Helper, pos: Pos, args: &[clif::Value]) {
        if args.is_empty() || self.is_small {
            self.e.call_at(self.site_at(pos), Callee::Java(self.universe.helper(helper)), args, None);
        } else {
            self.e.call_slow_path(self.site_at(pos), Stub::Fail { helper, catches: false }, args);
        }
        self.e.unreachable();
    }

    pub(super) fn shared_failure(&mut self, helper: Helper, pos: Pos) -> clif::Block {
        self.failures.entry((helper, self.function.positions[pos])).or_insert_with(|| (self.e.block(true), pos)).0
    }

    pub(super) fn shared_failures(&mut self) {
        let mut failures: Vec<_> =
            self.failures.drain().map(|((helper, _), (block, pos))| (block, helper, pos)).collect();
        failures.sort_unstable();
        for (block, helper, pos) in failures {
            self.e.enter(block);
            self.throw_with(helper, pos, &[]);
        }
    }

    /// Branches to `exit` if the reference is null, and otherwise returns its value.
    fn unless_null(&mut self, reference: Value, exit: clif::Block) -> clif::Value {
        let object = self.get(reference);
        if !self.function[reference].fact.non_null {
            self.e.exit_unless(object, exit, &[]);
        }
        object
    }

    fn test_for(&self, class: ClassId) -> TypeTest {
        self.layout.subtypes.test(class).expect("the layout has a test for each class that code names")
    }

    /// Returns the test that an array's elements must pass, if the array's exact class is known.
    fn element_test(&self, array: Value) -> Option<TypeTest> {
        match self.universe[self.function[array].fact.classes.exact()?].shape {
            Shape::Array { component, .. } => self.layout.subtypes.test(component),
            _ => None,
        }
    }

    fn check_store(&mut self, inst: Value) {
        let args = &self.function[inst].args;
        let (slow, done) = (self.e.block(true), self.e.next_block());
        let (array, value) = (self.get(args[0]), self.unless_null(args[1], done));
        let (array_type, value_type) = (self.e.type_of(array), self.e.type_of(value));
        let fits = self.e.is_in_range(value_type, array_type, self.layout.subtypes.element_bias);
        self.e.ins().brif(fits, done, &[], slow, &[]);

        self.e.enter(slow);
        // No collection happens if the check passes, so no reference needs reloading.
        self.call_slow_path(inst, Stub::CheckStore { catches: self.landing.is_some() }, &[array, value]);
        match self.landing {
            Some(landing) => {
                let exception = self.e.load_from_thread(thread::EXCEPTION);
                self.e.ins().brif(exception, landing, &[exception.into()], done, &[])
            }
            None => self.e.ins().jump(done, &[]),
        };
        self.e.enter(done);
    }

    /// Tests an object that is not null.
    fn passes(&mut self, object: clif::Value, test: TypeTest) -> clif::Value {
        match test {
            TypeTest::Never | TypeTest::Always => self.e.ins().iconst(I8, i64::from(test == TypeTest::Always)),
            TypeTest::Range { first, count } => {
                let address = self.e.address(object);
                let number = self.e.ins().load(I32, ACCESS, address, 0);
                if count == 1 {
                    return self.e.ins().icmp_imm_u(IntCC::Equal, number, i64::from(first));
                }
                let distance = self.e.ins().iadd_imm_s(number, -i64::from(first));
                self.e.ins().icmp_imm_u(IntCC::UnsignedLessThan, distance, i64::from(count))
            }
            TypeTest::Marked { row, mark } => {
                let number = self.e.type_of(object);
                let number = self.e.column(number);
                let cell = self.e.scaled(number, 0);
                let found = self.e.ins().load(I8, ACCESS, cell, row as i32);
                self.e.ins().icmp_imm_u(IntCC::Equal, found, i64::from(mark))
            }
        }
    }

    pub(super) fn branch_on_instance(
        &mut self,
        reference: Value,
        class: ClassId,
        then: clif::Block,
        otherwise: clif::Block,
    ) {
        let object = self.unless_null(reference, otherwise);
        let passes = self.passes(object, self.test_for(class));
        self.e.ins().brif(passes, then, &[], otherwise, &[]);
    }

    /// Loads the type number of the type that a mirror represents, zero-extended to 64 bits.
    pub(super) fn mirrored_type(&mut self, mirror: Value) -> clif::Value {
        let mirror = self.get(mirror);
        let address = self.e.address(mirror);
        self.e.ins().uload32(ACCESS, address, self.layout.mirrors.type_number_offset as i32)
    }

    pub(super) fn type_query(&mut self, inst: Value) -> clif::Value {
        let data = &self.function[inst];
        let object = self.get(data.args[0]);
        let holds = match data.op {
            Op::InstanceOf(class) if self.function[data.args[0]].fact.non_null => {
                self.passes(object, self.test_for(class))
            }
            Op::InstanceOf(class) => {
                let done = self.e.next_block();
                let (result, no) = (self.e.builder.append_block_param(done, I8), self.e.ins().iconst(I8, 0));
                self.e.exit_unless(object, done, &[no.into()]);
                let passes = self.passes(object, self.test_for(class));
                self.e.ins().jump(done, &[passes.into()]);
                self.e.enter(done);
                result
            }
            Op::HasClass(class) => {
                let number = self.layout.types.number(class);
                self.passes(object, number.map_or(TypeTest::Never, |first| TypeTest::Range { first, count: 1 }))
            }
            Op::IsSubtype => {
                let (sub, sup) = (self.mirrored_type(data.args[0]), self.mirrored_type(data.args[1]));
                let (is_in_range, done) = (self.e.is_in_range(sub, sup, 0), self.e.next_block());
                let (result, yes) = (self.e.builder.append_block_param(done, I8), self.e.ins().iconst(I8, 1));
                self.e.exit_if(is_in_range, done, &[yes.into()]);
                let is_marked = self.e.is_marked(sub, sup, 0);
                self.e.ins().jump(done, &[is_marked.into()]);
                self.e.enter(done);
                result
            }
            _ if self.layout.last_own_type.is_some() => {
                let number = self.e.type_of(object);
                let (entry, mirrors) = (self.e.scaled(number, 3), self.layout.shapes + rimage_abi::open::MIRRORS);
                let bits = self.e.ins().uload32(ACCESS, entry, mirrors as i32);
                return self.e.decode(bits);
            }
            _ => {
                let (number, heap) = (self.e.type_of(object), &self.layout.heap);
                let (size, first) =
                    (self.e.ins().iconst(I64, i64::from(heap.mirror_size)), i64::from(heap.carded.start));
                let offset = self.e.ins().imul(number, size);
                return self.e.ins().iadd_imm_s(offset, first);
            }
        };
        self.truth(inst, holds)
    }
}
