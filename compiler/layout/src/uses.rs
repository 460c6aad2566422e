//! Collects what the optimized code refers to. Nothing else gets a heap offset.

use std::collections::BTreeSet;

use rimage_analysis::Program;
use rimage_ir::{Check, Const, ObjId, Op};
use rimage_universe::{ClassId, FieldId, MethodId};

#[derive(Default)]
pub(crate) struct Uses {
    pub objects: BTreeSet<ObjId>,
    pub statics: BTreeSet<FieldId>,
    pub selectors: BTreeSet<MethodId>,
    pub tested_types: BTreeSet<ClassId>,
    pub checks_stores: bool,
    pub compares_mirrors: bool,
}

impl Uses {
    pub fn of(program: &Program) -> Uses {
        let mut uses = Uses::default();
        for function in program.functions.values() {
            for block in function.blocks.values() {
                let operands = block.insts.iter().flat_map(|&inst| &function[inst].args);
                let operands = operands.chain(block.terminator.operands());
                uses.objects.extend(operands.filter_map(|&value| function.as_const(value).and_then(Const::object)));
                block.insts.iter().for_each(|&inst| uses.note(function[inst].op));
            }
        }
        uses
    }

    fn note(&mut self, op: Op) {
        match op {
            Op::GetStatic(field) | Op::PutStatic(field) => _ = self.statics.insert(field),
            Op::CallVirtual(method) => _ = self.selectors.insert(method),
            Op::InstanceOf(class) | Op::Check(Check::Cast(class) | Check::Implements(class)) => {
                self.tested_types.insert(class);
            }
            Op::Check(Check::Store) => self.checks_stores = true,
            Op::IsSubtype => self.compares_mirrors = true,
            _ => {}
        }
    }
}
