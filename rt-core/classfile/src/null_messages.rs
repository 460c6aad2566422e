//! Builds the helpful messages of `NullPointerException` (JEP 358), in HotSpot's words.
//!
//! One pass over the bytecode records which instruction pushed each operand, and a message is built by following those
//! links back from the failing instruction. Like HotSpot's, the pass visits each instruction once, in code order. So a
//! parameter keeps its name even if a later iteration of a loop would see a store to it.

use alloc::collections::BTreeMap;

use crate::prelude::*;
use crate::*;

/// The most field and array accesses that an expression names.
const DEEPEST_EXPRESSION: u32 = 5;
/// A bound on the nesting of array indices, which HotSpot does not limit.
const DEEPEST_INDEX: u32 = 32;

/// Text as a tree of fragments, so that many messages can share them.
#[derive(Clone, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub enum Phrase {
    Text(String),
    /// A template, and a phrase for each [`HOLE`](rimage_abi::sites::HOLE) in it.
    Filled(&'static str, Vec<Phrase>),
}

impl core::fmt::Display for Phrase {
    fn fmt(&self, f: &mut core::fmt::Formatter) -> core::fmt::Result {
        match self {
            Phrase::Text(text) => f.write_str(text),
            Phrase::Filled(template, phrases) => template.split('\0').enumerate().try_for_each(|(index, part)| {
                f.write_str(part)?;
                phrases.get(index).map_or(Ok(()), |phrase| phrase.fmt(f))
            }),
        }
    }
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct NullMessage {
    /// The operation that failed, such as `Cannot read field "next"`.
    pub action: Phrase,
    /// The expression that was null, or the method that returned null.
    pub subject: Option<Phrase>,
}

/// The state before an instruction.
#[derive(Clone, Default)]
struct Frame {
    /// For each stack slot, the instruction that pushed it, or `None` if control flow paths disagree.
    sources: Vec<Option<Label>>,
    /// A bit for each of the first 64 locals, set once the local has been stored to.
    written: u64,
}

/// What a message needs of the [`Frame`] before an instruction.
#[derive(Clone, Copy, Default)]
struct Operands {
    /// The instructions that pushed the deepest operand, which is the object or array, and the operand above it.
    object: Option<Label>,
    index: Option<Label>,
    written: u64,
}

/// The messages of one method.
pub struct NullMessages<'a> {
    method: &'a Member,
    attribute: &'a CodeAttribute,
    code: Bytecode,
    operands: Vec<Operands>,
}

impl<'a> NullMessages<'a> {
    /// Returns `None` for a method without bytecode.
    pub fn new(method: &'a Member, pool: &Pool) -> Option<NullMessages<'a>> {
        let attribute = method.code.as_ref()?;
        let code = Bytecode::decode(attribute, pool).ok()?;
        Some(NullMessages { method, attribute, operands: trace_operands(&code), code })
    }

    /// Returns the message for the instruction at this byte offset.
    pub fn at(&self, offset: u16) -> Option<NullMessage> {
        let label = self.code.offsets.binary_search(&offset).ok()?;
        let Operands { object, written, .. } = self.operands[label];
        Some(NullMessage { action: action(&self.code.ops[label])?, subject: self.expression(object, written, 0, 0) })
    }

    /// Describes the value that `source` pushed. `written` is the set of stored locals at the instruction that uses it.
    fn expression(&self, source: Option<Label>, written: u64, depth: u32, nesting: u32) -> Option<Phrase> {
        let label = source.filter(|_| depth < DEEPEST_EXPRESSION && nesting < DEEPEST_INDEX)? as usize;
        let own = self.operands[label];
        let holder = || self.expression(own.object, own.written, depth + 1, nesting);
        Some(match &self.code.ops[label] {
            Op::Plain(Plain::Load(Kind::Int | Kind::Ref, slot)) => self.local(*slot, self.code.offsets[label], written),
            Op::Plain(Plain::Null) => text("null"),
            Op::Plain(Plain::Number(Number::Int(number))) => text(number),
            Op::Plain(Plain::ArrayLoad(Storage::Int | Storage::Ref)) => {
                let index = self.expression(own.index, own.written, depth, nesting + 1);
                filled("\0[\0]", [holder().unwrap_or_else(|| text("<array>")), index.unwrap_or_else(|| text("..."))])
            }
            Op::Field(access, field) => match if access.is_static { Some(class(&field.class)) } else { holder() } {
                Some(holder) => filled("\0.\0", [holder, text(&field.name)]),
                None => text(&field.name),
            },
            Op::Invoke(_, method) => call("\0.\0(\0)", method),
            _ => return None,
        })
    }

    fn local(&self, slot: u16, offset: u16, written: u64) -> Phrase {
        let mut named = self.attribute.locals.iter();
        if let Some(local) = named.find(|local| local.slot == slot && local.scope.contains(&offset.into())) {
            return text(&local.name);
        }
        let is_argument = slot < 64 && written >> slot & 1 == 0;
        let is_static = self.method.flags.has(Flags::STATIC);
        let params = Signature::parse(&self.method.descriptor).map_or(Vec::new(), |signature| signature.params);
        let kinds = (!is_static).then_some(Kind::Ref).into_iter().chain(params.iter().map(Type::kind));
        let mut arguments = (usize::from(is_static)..).zip(kinds);
        let mut end = 0;
        let holds_slot = |&(_, kind): &(usize, Kind)| {
            end += size(kind);
            end > usize::from(slot)
        };
        match arguments.find(holds_slot).filter(|_| is_argument) {
            Some((0, _)) => text("this"),
            Some((number, _)) => text(format!("<parameter{number}>")),
            None => text(format!("<local{slot}>")),
        }
    }
}

fn text(text: impl ToString) -> Phrase {
    Phrase::Text(text.to_string())
}

fn filled<const HOLES: usize>(template: &'static str, phrases: [Phrase; HOLES]) -> Phrase {
    Phrase::Filled(template, phrases.into())
}

fn action(op: &Op) -> Option<Phrase> {
    let elements = |storage: Storage| match storage {
        Storage::Ref => text("object"),
        Storage::Byte => text("byte/boolean"),
        _ => text(PRIMITIVES[storage as usize].name),
    };
    Some(match op {
        Op::Plain(Plain::ArrayLoad(storage)) => filled("Cannot load from \0 array", [elements(*storage)]),
        Op::Plain(Plain::ArrayStore(storage)) => filled("Cannot store to \0 array", [elements(*storage)]),
        Op::Plain(Plain::ArrayLength) => text("Cannot read the array length"),
        Op::Plain(Plain::Throw) => text("Cannot throw exception"),
        Op::Plain(Plain::MonitorEnter) => text("Cannot enter synchronized block"),
        Op::Plain(Plain::MonitorExit) => text("Cannot exit synchronized block"),
        Op::Field(access, field) if access.writes => filled("Cannot assign field \"\0\"", [text(&field.name)]),
        Op::Field(_, field) => filled("Cannot read field \"\0\"", [text(&field.name)]),
        Op::Invoke(_, method) => call("Cannot invoke \"\0.\0(\0)\"", method),
        _ => return None,
    })
}

/// Splits a name into package and simple name, the two strings that stack traces already store.
fn qualified(name: &str) -> Phrase {
    match name.rfind('.').map(|dot| name.split_at(dot + 1)) {
        Some((package, simple_name)) => filled("\0\0", [text(package), text(simple_name)]),
        None => text(name),
    }
}

fn class(name: &str) -> Phrase {
    let name = if name == OBJECT || name == STRING { &name["java/lang/".len()..] } else { name };
    qualified(&name.replace('/', "."))
}

fn call(template: &'static str, method: &MemberRef) -> Phrase {
    // In parameter lists HotSpot also shortens names that merely start with Object or String, such as `StringBuilder`.
    let parameter = |ty: &Type| {
        let name = ty.to_string();
        let short = name.strip_prefix("java.lang.").filter(|it| it.starts_with("Object") || it.starts_with("String"));
        qualified(short.unwrap_or(&name))
    };
    let parameters = Signature::parse(&method.descriptor).map_or(Vec::new(), |signature| signature.params);
    let list = parameters.iter().map(parameter).reduce(|list, next| filled("\0, \0", [list, next]));
    filled(template, [class(&method.class), text(&method.name), list.unwrap_or_else(|| text(""))])
}

fn trace_operands(code: &Bytecode) -> Vec<Operands> {
    let mut operands = vec![None; code.ops.len()];
    let caught = |target: Label| (target, Frame { sources: vec![Some(target)], written: 0 });
    let mut pending: BTreeMap<Label, Frame> = code.handlers.iter().map(|catch| caught(catch.target)).collect();
    pending.insert(0, Frame::default());
    let mut label = 0;
    while let Some(&next) = pending.range(label..).next().or(pending.first_key_value()).map(|entry| entry.0) {
        label = next;
        let (Some(mut frame), Some(op)) = (pending.remove(&label), code.ops.get(label as usize)) else { continue };
        operands[label as usize] = Some(frame.step(label, op));
        let mut targets = Vec::from_iter((op.falls_through() && !matches!(op, Op::Jsr(_))).then_some(label + 1));
        targets.extend(op.targets());
        for target in targets.into_iter().filter(|&target| matches!(operands.get(target as usize), Some(None))) {
            if let Some(known) = pending.get(&target) {
                frame.merge(known);
            }
            pending.insert(target, frame.clone());
        }
    }
    operands.into_iter().map(Option::unwrap_or_default).collect()
}

impl Frame {
    fn merge(&mut self, other: &Frame) {
        self.written |= other.written;
        for (own, other) in self.sources.iter_mut().zip(&other.sources) {
            *own = own.filter(|_| own == other);
        }
    }

    /// Simulates one instruction. The stack of an unreachable handler has not been verified, so it may be too short.
    fn step(&mut self, label: Label, op: &Op) -> Operands {
        let (popped, pushed) = stack_effect(op);
        let mut taken = self.sources.split_off(self.sources.len().saturating_sub(popped));
        taken.resize(popped, None);
        let [object, index] = [0, 1].map(|slot| taken.get(slot).copied().flatten());
        let operands = Operands { object, index, written: self.written };
        match op {
            Op::Plain(Plain::Shuffle(shuffle)) => {
                let (below, top) = taken.split_at(shuffle.slots().1);
                self.sources.extend([top, below, top].concat().iter().take(pushed));
            }
            Op::Plain(Plain::Store(kind, slot)) => {
                let slots = (0..size(*kind) as u32).filter_map(|half| 1u64.checked_shl(u32::from(*slot) + half));
                self.written |= slots.sum::<u64>();
            }
            _ => self.sources.extend(core::iter::repeat_n(Some(label), pushed)),
        }
        operands
    }
}

fn size(kind: Kind) -> usize {
    1 + usize::from(kind.is_wide())
}

/// Returns how many slots the instruction pops and pushes. A cast leaves its operand in place.
fn stack_effect(op: &Op) -> (usize, usize) {
    let of_call = |descriptor: &str, receiver: usize| {
        let Ok(Signature { params, result }) = Signature::parse(descriptor) else { return (0, 0) };
        (receiver + params.iter().map(|ty| size(ty.kind())).sum::<usize>(), result.map_or(0, |ty| size(ty.kind())))
    };
    match op {
        Op::Ldc(_, ty) => (0, size(ty.kind())),
        Op::Field(access, field) => {
            let value = Type::parse(&field.descriptor).map_or(1, |ty| size(ty.kind()));
            let holder = usize::from(!access.is_static);
            if access.writes { (holder + value, 0) } else { (holder, value) }
        }
        Op::Invoke(invoke, method) => of_call(&method.descriptor, usize::from(*invoke != Invoke::Static)),
        Op::InvokeDynamic(site) => of_call(&site.descriptor, 0),
        Op::New(_) | Op::Jsr(_) => (0, 1),
        Op::NewArray(_, dimensions) => ((*dimensions).into(), 1),
        Op::InstanceOf(_) => (1, 1),
        Op::CheckCast(_) | Op::Ret(_) => (0, 0),
        Op::Plain(insn) => match *insn {
            Plain::Number(number) => (0, size(number.kind())),
            Plain::Null => (0, 1),
            Plain::Load(kind, _) => (0, size(kind)),
            Plain::Store(kind, _) | Plain::Return(Some(kind)) => (size(kind), 0),
            Plain::Shuffle(shuffle) => match (shuffle, shuffle.slots()) {
                (Shuffle::Pop | Shuffle::Pop2, (moved, _)) => (moved, 0),
                (Shuffle::Swap, _) => (2, 2),
                (_, (moved, skipped)) => (moved + skipped, 2 * moved + skipped),
            },
            Plain::Arith(kind, Arith::Shl | Arith::Shr | Arith::Ushr) => (size(kind) + 1, size(kind)),
            Plain::Arith(kind, _) => (2 * size(kind), size(kind)),
            Plain::Negate(kind) => (size(kind), size(kind)),
            Plain::Convert { from, to } => (size(from), size(to)),
            Plain::Narrow(_) | Plain::ArrayLength => (1, 1),
            Plain::ThreeWay { kind, .. } => (2 * size(kind), 1),
            Plain::IfZero(..) | Plain::Switch { .. } | Plain::Throw | Plain::MonitorEnter | Plain::MonitorExit => {
                (1, 0)
            }
            Plain::If(..) => (2, 0),
            Plain::ArrayLoad(storage) => (2, size(storage.kind())),
            Plain::ArrayStore(storage) => (2 + size(storage.kind()), 0),
            _ => (0, 0),
        },
    }
}
