//! Flattens a method's SSA form into steps over numbered registers, which is what the interpreter runs.

use cranelift_entity::SecondaryMap;
use rimage_ir::{Block, Cfg, Const, Function, Op, Terminator, Value};
use rimage_universe::{Code, Mark, MethodId, Phase, Universe};

use crate::Snapshot;
use crate::hooks::{self, Hook};
use crate::policy::Trust;
use crate::transaction::{Outcome, defer};

/// Ends the reason for a call that the builder cannot answer.
pub const NEEDS_THE_RUN: &str = "which needs the run";

/// An index into [`Bodies::steps`].
pub type Address = u32;
/// Relative to the frame's first register.
pub type Register = u32;

#[derive(Clone, Copy)]
pub enum Action {
    Op(Op),
    /// The operands are the arguments, and then the parameters that they go to.
    Jump(Address),
    If {
        then: Address,
        otherwise: Address,
    },
    /// The cases are a sorted range of [`Bodies::cases`].
    Switch {
        first: u32,
        end: u32,
        default: Address,
    },
    Return,
    Throw,
    Unreachable,
}

#[derive(Clone, Copy)]
pub struct Step {
    pub action: Action,
    /// A range of [`Bodies::operands`].
    pub operands: (u32, u32),
    /// A step without a result names the frame's scratch register.
    pub result: Register,
    /// Where an exception goes.
    pub landing: Option<Address>,
    /// Zero if it is not known.
    pub line: u16,
}

/// The registers of a frame hold the arguments, then the constants, then a scratch value and the other values.
#[derive(Clone, Copy)]
pub enum Body {
    Steps {
        entry: Address,
        constants: (u32, u32),
        registers: u32,
    },
    Hook(Hook),
    /// A hook that only a chosen initializer may call.
    Privileged(Hook),
}

/// The steps of every method that has run.
#[derive(Default)]
pub struct Bodies {
    pub steps: Vec<Step>,
    pub operands: Vec<Register>,
    pub constants: Vec<Const>,
    pub cases: Vec<(i32, Address)>,
    by_method: SecondaryMap<MethodId, Option<Body>>,
}

fn needs_the_run(universe: &Universe, method: MethodId) -> Outcome<Body> {
    defer(format!("it calls {}, {NEEDS_THE_RUN}", universe.describe_method(method)))
}

impl Snapshot {
    #[inline]
    pub(crate) fn body(&mut self, universe: &mut Universe, method: MethodId) -> Outcome<Body> {
        let body = match self.bodies.by_method[method] {
            Some(body) => body,
            None => {
                let body = self.make_body(universe, method)?;
                *self.bodies.by_method[method].insert(body)
            }
        };
        match body {
            Body::Privileged(_) if self.transaction.trust != Trust::Chosen => needs_the_run(universe, method),
            _ if universe[method].marks.has(Mark::Patched) && !self.transaction.trust.is_privileged() => {
                defer(format!("it calls {}, which a library substitutes", universe.describe_method(method)))
            }
            _ => Ok(body),
        }
    }

    fn make_body(&mut self, universe: &mut Universe, method: MethodId) -> Outcome<Body> {
        if let Some(hook) = hooks::find(universe, method) {
            return Ok(Body::Hook(hook));
        }
        if let Some(hook) = hooks::find_privileged(universe, method) {
            return Ok(Body::Privileged(hook));
        }
        let function = if rimage_ir::is_intrinsic(universe, method) {
            rimage_ir::build(universe, method, &Code::default())
        } else if universe.lacks_body(method, Phase::Build) || universe[method].import.is_some() {
            return needs_the_run(universe, method);
        } else {
            let code = universe.code(method, Phase::Build);
            rimage_ir::build(universe, method, &code)
        };
        Ok(self.flatten(universe, &function))
    }

    fn flatten(&mut self, universe: &mut Universe, function: &Function) -> Body {
        let order = Cfg::new(function).order;
        let mut registers = Registers::default();
        function[Function::ENTRY].params.iter().for_each(|&param| _ = registers.of(param));

        let first_constant = self.bodies.constants.len() as u32;
        for (value, inst) in &function.insts {
            let constant = match inst.op {
                Op::Const(constant) => constant,
                Op::String(literal) => Const::Object(self.string(universe, literal)),
                Op::Mirror(class) => Const::Object(self.mirror(universe, class)),
                _ => continue,
            };
            registers.of(value);
            self.bodies.constants.push(constant);
        }
        let constants = (first_constant, self.bodies.constants.len() as u32);
        let scratch = registers.fresh();

        let entry = self.bodies.steps.len() as Address;
        let mut addresses = SecondaryMap::<Block, Address>::new();
        let mut next = entry;
        for &block in &order {
            addresses[block] = next;
            next += function[block].insts.len() as u32 + 1;
        }
        let mut writer = Writer { bodies: &mut self.bodies, function, registers, scratch, addresses };
        order.iter().for_each(|&block| writer.block(block));
        Body::Steps { entry, constants, registers: writer.registers.count }
    }
}

#[derive(Default)]
struct Registers {
    assigned: SecondaryMap<Value, Option<Register>>,
    count: u32,
}

impl Registers {
    fn fresh(&mut self) -> Register {
        self.count += 1;
        self.count - 1
    }

    fn of(&mut self, value: Value) -> Register {
        let register = self.assigned[value].unwrap_or_else(|| self.fresh());
        self.assigned[value] = Some(register);
        register
    }
}

struct Writer<'a> {
    bodies: &'a mut Bodies,
    function: &'a Function,
    registers: Registers,
    scratch: Register,
    addresses: SecondaryMap<Block, Address>,
}

impl Writer<'_> {
    fn block(&mut self, block: Block) {
        let function = self.function;
        for &value in &function[block].insts {
            let inst = &function[value];
            let result = if inst.kind.is_some() { self.registers.of(value) } else { self.scratch };
            self.push(Action::Op(inst.op), inst.args.iter(), result, function.positions[inst.pos].line);
        }
        let terminator = &function[block].terminator;
        let mut params: &[Value] = &[];
        let action = match *terminator {
            Terminator::Jump(target, _) => {
                params = &function[target].params;
                Action::Jump(self.addresses[target])
            }
            Terminator::If { then, otherwise, .. } => {
                Action::If { then: self.addresses[then], otherwise: self.addresses[otherwise] }
            }
            Terminator::Switch { ref cases, default, .. } => {
                let first = self.bodies.cases.len();
                self.bodies.cases.extend(cases.iter().map(|&(key, target)| (key, self.addresses[target])));
                self.bodies.cases[first..].sort_unstable();
                Action::Switch {
                    first: first as u32,
                    end: self.bodies.cases.len() as u32,
                    default: self.addresses[default],
                }
            }
            Terminator::Try { normal, landing } => {
                let throwing = self.bodies.steps.last_mut().expect("a block that ends in Try has an instruction");
                throwing.landing = Some(self.addresses[landing]);
                Action::Jump(self.addresses[normal])
            }
            Terminator::Return(_) => Action::Return,
            Terminator::Throw(_) => Action::Throw,
            Terminator::Unreachable => Action::Unreachable,
        };
        self.push(action, terminator.operands().iter().chain(params), self.scratch, 0);
    }

    fn push<'v>(&mut self, action: Action, operands: impl Iterator<Item = &'v Value>, result: Register, line: u16) {
        let first = self.bodies.operands.len() as u32;
        self.bodies.operands.extend(operands.map(|&value| self.registers.of(value)));
        let operands = (first, self.bodies.operands.len() as u32);
        self.bodies.steps.push(Step { action, operands, result, landing: None, line });
    }
}
