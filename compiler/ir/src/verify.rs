//! Checks a function's form: definitions dominate uses, kinds agree, and edges obey the rules of [`Terminator`].
//!
//! It does not check that a call's arguments match its method, nor that a fact is true.

use cranelift_entity::EntityRef;
use rimage_universe::{Arith, Kind};

use crate::{Block, Cfg, Check, Function, Lanes, Op, Terminator, Value};

/// A point in a function. A block's parameters have index 0, and its instructions are numbered from 1.
type Point = (Block, usize);

pub fn verify(function: &Function) -> Result<(), String> {
    let cfg = Cfg::new(function);
    let mut definitions: Vec<Option<Point>> = vec![None; function.insts.len()];
    for &block in &cfg.order {
        let params = function[block].params.iter().map(|&param| (param, 0));
        for (value, index) in params.chain(function[block].insts.iter().copied().zip(1..)) {
            let op = function[value].op;
            if op.is_floating() || (op == Op::Param) != (index == 0) || op == Op::Caught && index != 1 {
                return Err(format!("{value} is out of place in {block}"));
            }
            if definitions[value.index()].replace((block, index)).is_some() {
                return Err(format!("{value} is defined twice"));
            }
        }
    }
    let verifier = Verifier { function, cfg, definitions };
    verifier.cfg.order.iter().try_for_each(|&block| verifier.block(block).map_err(|fault| format!("{block}: {fault}")))
}

struct Verifier<'a> {
    function: &'a Function,
    cfg: Cfg,
    definitions: Vec<Option<Point>>,
}

fn require(holds: bool, fault: &str) -> Result<(), String> {
    if holds { Ok(()) } else { Err(fault.to_owned()) }
}

impl Verifier<'_> {
    fn block(&self, block: Block) -> Result<(), String> {
        let function = self.function;
        let data = &function[block];
        for (&value, index) in data.insts.iter().zip(1..) {
            let inst = &function[value];
            inst.args.iter().try_for_each(|&arg| self.available(arg, (block, index)))?;
            let kinds: Vec<Kind> = inst.args.iter().map(|&arg| function.kind(arg)).collect();
            require(operands_fit(inst.op, &kinds), &format!("{value} has operands of the wrong kinds"))?;
        }
        data.terminator.operands().iter().try_for_each(|&operand| self.available(operand, (block, usize::MAX)))?;

        let predecessors = self.cfg.predecessors(block);
        require(block != Function::ENTRY || predecessors.is_empty(), "an edge leads to the entry")?;
        let is_landing =
            |&from: &Block| matches!(function[from].terminator, Terminator::Try { landing, .. } if landing == block);
        let catches = data.insts.first().is_some_and(|&first| function[first].op == Op::Caught);
        require(catches == predecessors.iter().any(is_landing), "exactly the landing blocks start with `caught`")?;
        require(!catches || predecessors.len() == 1, "a landing block has one predecessor")?;

        let kinds = |values: &[Value]| values.iter().map(|&value| function.kind(value)).collect::<Vec<Kind>>();
        match &data.terminator {
            Terminator::Jump(target, args) => {
                return require(kinds(args) == kinds(&function[*target].params), "the jump's arguments do not match");
            }
            Terminator::If { condition: value, .. } | Terminator::Switch { key: value, .. } => {
                require(function.kind(*value) == Kind::Int, "a branch takes an int")?;
            }
            Terminator::Try { .. } => {
                let can_throw = data.insts.last().is_some_and(|&last| function[last].op.can_throw());
                require(can_throw, "`try` follows an instruction that cannot throw")?;
            }
            Terminator::Throw(value) => require(function.kind(*value) == Kind::Ref, "`throw` takes a reference")?,
            Terminator::Return(_) | Terminator::Unreachable => {}
        }
        let takes_none = data.terminator.successors().iter().all(|&target| function[target].params.is_empty());
        require(takes_none, "only a jump can pass arguments")
    }

    fn available(&self, value: Value, (block, index): Point) -> Result<(), String> {
        let dominates = match self.definitions[value.index()] {
            None => self.function[value].op.is_floating(),
            Some((home, defined)) if home == block => defined < index,
            Some((home, defined)) => match self.function[home].terminator {
                Terminator::Try { normal, .. } if defined == self.function[home].insts.len() => {
                    self.cfg.dominates(home, normal) && self.cfg.dominates(normal, block)
                }
                _ => self.cfg.dominates(home, block),
            },
        };
        if dominates && self.function[value].kind.is_some() { Ok(()) } else { Err(format!("{value} is not available")) }
    }
}

fn operands_fit(op: Op, kinds: &[Kind]) -> bool {
    use Kind::{Int, Long, Ref, Vector};
    match op {
        Op::Const(_) | Op::String(_) | Op::Mirror(_) | Op::Param | Op::Caught | Op::Fence | Op::WeakFence => {
            kinds.is_empty()
        }
        Op::New(_) | Op::GetStatic(_) | Op::Initialize(_) | Op::WideSum(_) => kinds.is_empty(),
        Op::WideLoop(_) => matches!(kinds, [.., Int]),
        Op::FusedMultiplyAdd => kinds == [Kind::Float; 3] || kinds == [Kind::Double; 3],
        Op::Arith(Arith::Shl | Arith::Shr | Arith::Ushr) => matches!(kinds, [Int | Long, Int]),
        Op::Arith(_) | Op::Binary(_) | Op::ThreeWay { .. } => matches!(kinds, [a, b] if a == b && *a != Ref),
        Op::Compare(_) => matches!(kinds, [a, b] if a == b),
        Op::Unary(_) => matches!(kinds, [a] if *a != Ref),
        Op::Select => matches!(kinds, [Int, a, b] if a == b),
        Op::Check(Check::Bounds) => kinds == [Int, Int],
        Op::Check(Check::NonZero) => matches!(kinds, [Int | Long]),
        Op::Check(Check::NonNegative) | Op::NewArray(_) => kinds == [Int],
        Op::Check(Check::Store | Check::Cast(_) | Check::Implements(_)) | Op::IsSubtype => kinds == [Ref, Ref],
        Op::Check(Check::NonNull) | Op::InstanceOf(_) | Op::HasClass(_) | Op::GetClass | Op::Clone => kinds == [Ref],
        Op::GetField(_) | Op::ArrayLength | Op::KeepAlive | Op::MonitorEnter | Op::MonitorExit => kinds == [Ref],
        Op::NewArrayOf | Op::ArrayLoad(_) => kinds == [Ref, Int],
        Op::PutField(_) => matches!(kinds, [Ref, _]),
        Op::PutStatic(_) => kinds.len() == 1,
        Op::ArrayStore(storage) => kinds == [Ref, Int, storage.kind()],
        Op::RawLoad(..) => kinds == [Ref, Long],
        Op::RawStore(storage, _) => kinds == [Ref, Long, storage.kind()],
        Op::RawExchange(storage) => kinds == [Ref, Long, storage.kind(), storage.kind()],
        Op::Vector(lanes, storage) => match lanes {
            Lanes::Load(_) => kinds == [Ref, Int],
            Lanes::Store(_) => kinds == [Ref, Int, Vector],
            Lanes::RawLoad => kinds == [Ref, Long],
            Lanes::RawStore => kinds == [Ref, Long, Vector],
            Lanes::Frozen(_) => kinds == [Ref],
            Lanes::Splat => kinds == [storage.kind()],
            Lanes::Numbers => kinds.is_empty(),
            Lanes::Extract(_) | Lanes::Unary(_) | Lanes::Convert(_) => kinds == [Vector],
            Lanes::SignExtend | Lanes::ZeroExtend | Lanes::Truncate => kinds == [Vector],
            Lanes::Select | Lanes::FusedMultiplyAdd => kinds == [Vector; 3],
            Lanes::Arith(Arith::Shl | Arith::Shr | Arith::Ushr) => kinds == [Vector, Int],
            Lanes::Arith(_) | Lanes::Binary(_) | Lanes::Compare(_) => kinds == [Vector, Vector],
        },
        Op::CallVirtual(_) => matches!(kinds, [Ref, ..]),
        Op::NewOf => kinds == [Ref],
        Op::CallEntry(_) => matches!(kinds, [Int, ..]),
        Op::Call(_) | Op::CallImport(_) => true,
    }
}
