//! Helps passes to write the code that `rimage_simplify::expand` puts in the place of an instruction.

use rimage_ir::{Block, Const, Function, Inst, Op, Terminator, Value};
use rimage_universe::{Cond, Kind, MethodId};

/// Code in the place of one instruction, written from top to bottom.
pub struct Snippet {
    pub function: Function,
    pub args: Vec<Value>,
    pub block: Block,
}

impl Snippet {
    pub fn new(host: &Function, inst: &Inst) -> Snippet {
        let mut function = Function::new(host.method, 0);
        let args = inst.args.iter().map(|&arg| function.add_param(Function::ENTRY, host.kind(arg))).collect();
        Snippet { function, args, block: Function::ENTRY }
    }

    pub fn constant(&mut self, constant: Const) -> Value {
        self.function.constant(constant)
    }

    pub fn emit(&mut self, op: Op, args: &[Value], kind: Option<Kind>) -> Value {
        self.function.append(self.block, op, args, kind, Function::START)
    }

    /// Goes on in the block for a false condition, and returns the other one.
    pub fn branch(&mut self, condition: Value) -> Block {
        let (then, otherwise) = (self.function.add_block(), self.function.add_block());
        self.function[std::mem::replace(&mut self.block, otherwise)].terminator =
            Terminator::If { condition, then, otherwise };
        then
    }

    pub fn leave_if(&mut self, condition: Value, result: Option<Value>) {
        let then = self.branch(condition);
        self.function[then].terminator = Terminator::Return(result);
    }

    pub fn leave_if_null(&mut self, host: &Function, inst: &Inst, index: usize, result: Option<Value>) {
        if !host[inst.args[index]].fact.non_null {
            let operands = [self.args[index], self.constant(Const::Null)];
            let is_null = self.emit(Op::Compare(Cond::Eq), &operands, Some(Kind::Int));
            self.leave_if(is_null, result);
        }
    }

    pub fn finish_with(
        mut self,
        helper: MethodId,
        args: &[Value],
        kind: Option<Kind>,
        is_cold: bool,
    ) -> Option<Function> {
        let result = self.emit(Op::Call(helper), args, kind);
        self.function[self.block].terminator = Terminator::Return(kind.and(Some(result)));
        self.function[self.block].cold = is_cold;
        Some(self.function)
    }
}
