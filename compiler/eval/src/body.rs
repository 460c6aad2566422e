//! Flattens a method's SSA form into a list of steps over numbered registers, which is what the interpreter runs.

use cranelift_entity::SecondaryMap;
use rimage_ir::{Block, Cfg, Const, Function, Op, Terminator, Value};
use rimage_universe::{Code, MethodId, Phase, Universe};

use crate::store::Store;

/// An index into [`Bodies::steps`].
pub type Address = u32;
/// A register's number, relative to the first register of its frame.
pub type Register = u32;

#[derive(Clone, Copy)]
pub enum Action {
    Op(Op),
    /// The operands are the jump's arguments, followed by the block parameters that receive them.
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
    /// The landing block for exceptions, if the step is covered by a handler.
    pub landing: Option<Address>,
    /// The source line, or zero if it is not known.
    pub line: u16,
}

/// A flattened method. Its registers hold the arguments, the constants, one scratch value, and all other values.
#[derive(Clone, Copy)]
pub struct Body {
    pub entry: Address,
    /// A range of [`Bodies::constants`].
    pub constants: (u32, u32),
    pub registers: u32,
}

/// The steps of every method that has run.
#[derive(Default)]
pub struct Bodies {
    pub steps: Vec<Step>,
    pub operands: Vec<Register>,
    pub constants: Vec<Const>,
    pub cases: Vec<(i32, Address)>,
    /// The outer option is `None` until the method is first called. The inner one is `None` for a native method.
    pub by_method: SecondaryMap<MethodId, Option<Option<Body>>>,
}

impl Bodies {
    /// Flattens the method's build-time body. Returns `None` if it has none.
    pub fn flatten(&mut self, store: &mut Store, universe: &mut Universe, method: MethodId) -> Option<Body> {
        let function = &if rimage_ir::is_intrinsic(universe, method) {
            rimage_ir::build(universe, method, &Code::default())
        } else if universe.lacks_body(method, Phase::Build) || universe[method].import.is_some() {
            return None;
        } else {
            let code = universe.code(method, Phase::Build);
            rimage_ir::build(universe, method, &code)
        };
        let order = Cfg::new(function).order;
        let mut registers = Registers::default();
        function[Function::ENTRY].params.iter().for_each(|&param| _ = registers.of(param));

        let first_constant = self.constants.len() as u32;
        for (value, inst) in &function.insts {
            let constant = match inst.op {
                Op::Const(constant) => constant,
                Op::String(literal) => Const::Object(store.string(universe, literal)),
                Op::Mirror(class) => Const::Object(store.mirror(universe, class)),
                _ => continue,
            };
            registers.of(value);
            self.constants.push(constant);
        }
        let constants = (first_constant, self.constants.len() as u32);
        let scratch = registers.fresh();

        let entry = self.steps.len() as Address;
        let mut addresses = SecondaryMap::<Block, Address>::new();
        let mut next = entry;
        for &block in &order {
            addresses[block] = next;
            next += function[block].insts.len() as u32 + 1;
        }
        let mut writer = Writer { bodies: self, function, registers, scratch, addresses };
        order.iter().for_each(|&block| writer.block(block));
        Some(Body { entry, constants, registers: writer.registers.count })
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
