//! Lowers calls, and records the notes from which the table of call sites is built.

use cranelift_codegen::ir::{self as clif, InstBuilder};
use rimage_abi::{symbol, thread};
use rimage_ir::{Pos, Value};
use rimage_layout::Dispatch;
use rimage_universe::{Kind, MethodId};

use super::{Lowering, Operands, is_transition};
use crate::emit::{ACCESS, Callee, Destination, SiteNote};
use crate::stubs::Stub;

impl Lowering<'_, '_> {
    pub(super) fn site_at(&self, pos: Pos) -> SiteNote {
        SiteNote { position: Some((self.function.method, pos)), slots: Vec::new() }
    }

    pub(super) fn site(&self, inst: Value) -> SiteNote {
        let roots = self.spills.safepoints.get(&inst).map_or(&[][..], |safepoint| &safepoint.roots);
        let mut slots: Vec<_> = roots.iter().map(|&root| self.slot(root)).collect();
        slots.sort_unstable();
        SiteNote { slots, ..self.site_at(self.function[inst].pos) }
    }

    /// Emits the call on an instruction's usual path.
    pub(super) fn call(
        &mut self,
        inst: Value,
        destination: impl Into<Destination>,
        args: &[clif::Value],
    ) -> Option<clif::Value> {
        self.e.call_at(self.site(inst), destination, args, self.landing)
    }

    /// Emits the call on an instruction's cold path.
    pub(super) fn call_slow_path(&mut self, inst: Value, stub: Stub, args: &[clif::Value]) {
        if let Some(safepoint) = self.spills.safepoints.get(&inst) {
            self.store_in_slots(&safepoint.saved);
        }
        self.e.call_slow_path(self.site(inst), stub, args);
    }

    pub(super) fn call_virtual(&mut self, inst: Value, method: MethodId, args: &[clif::Value]) -> Option<clif::Value> {
        // If the method has no row, no receiver reaches this call, so any offset will do.
        let row = self.layout.dispatch.row(method).unwrap_or(0);
        let (address, access) = (self.e.address(args[0]), std::mem::replace(&mut self.next_access, ACCESS));
        let type_number = self.e.ins().uload32(access, address, 0);
        let column = self.e.column(type_number);
        let address = self.dispatch_entry(row, column);
        self.call(inst, Destination::Indirect(method, address), args)
    }

    pub(super) fn call_entry(&mut self, inst: Value, method: MethodId, args: &[clif::Value]) -> Option<clif::Value> {
        let number = self.e.ins().uextend(clif::types::I64, args[0]);
        let address = self.dispatch_entry(self.layout.dispatch.for_interpreter, number);
        self.call(inst, Destination::Entry(method, address), &args[1..])
    }

    fn dispatch_entry(&mut self, row: u32, column: clif::Value) -> clif::Value {
        let entry = self.e.scaled(column, Dispatch::ENTRY_SIZE.ilog2());
        let code = self.e.ins().uload32(ACCESS, entry, row as i32);
        self.e.code_address(code)
    }

    pub(super) fn call_import(&mut self, inst: Value, method: MethodId) -> Option<clif::Value> {
        let mut args = Operands::new();
        for &arg in &self.function[inst].args {
            let value = self.get(arg);
            args.push(if self.function.kind(arg) == Kind::Ref { self.e.address_or_zero(value) } else { value });
        }
        let import = Callee::Import(method);
        match import.symbol(self.universe).as_deref() {
            _ if is_transition(self.universe, method) => self.call(inst, Stub::Transition(method), &args),
            Some(symbol::BACKTRACE) => self.call(inst, Stub::Walk(method), &args),
            Some(symbol::SIMD) => Some(self.e.int(0)),
            Some(symbol::STACK_ROOM) => {
                let (pointer, limit) =
                    (self.e.ins().get_stack_pointer(clif::types::I64), self.e.load_from_thread(thread::STACK_LIMIT));
                let end = self.e.ins().umin(pointer, limit);
                Some(self.e.ins().isub(pointer, end))
            }
            Some(symbol::CURRENT_THREAD) => Some(self.e.load_from_thread(thread::CURRENT)),
            Some(symbol::CARRIER_THREAD) => Some(self.e.load_from_thread(thread::CARRIER)),
            _ => self.e.call(import, &args),
        }
    }
}
