//! Finds every text that can reach an argument.
//!
//! The search goes backwards from each call: through merges, the callers of wrappers, fields, the results of the
//! application's methods, and concatenations. It is sound: whatever it cannot follow becomes [`ANY`].

use std::collections::BTreeSet;
use std::rc::Rc;

use rimage_analysis::{Access, View};
use rimage_ir::{Const, Function, Op, Terminator, Value};
use rimage_universe::well_known::class;
use rimage_universe::{ClassId, FieldId, Flags, MethodId, Origin, Universe};
use rustc_hash::{FxHashMap, FxHashSet};

use super::builders;
use crate::arguments::{Arguments, incoming};

/// In a result, this noncharacter stands for any text.
pub const ANY: &str = "\u{fdd0}";
/// In a result, this noncharacter stands for an integer in decimal.
pub const NUMBER: &str = "\u{fdd1}";

/// How deeply concatenations may nest. The limit also ends the search of one that a loop repeats.
const MAX_NESTING: u32 = 4;
/// How many texts one concatenation may yield.
const MAX_COMBINATIONS: usize = 256;
/// How many values one search may visit inside concatenations, where it can meet a value more than once.
const MAX_NESTED_VISITS: u32 = 20_000;

pub type Texts = BTreeSet<String>;

/// Whether the text has no part that only the run knows.
pub fn is_constant(text: &str) -> bool {
    !text.contains(ANY) && !text.contains(NUMBER)
}

/// For each field of the type `String`, the reachable methods that write it.
#[derive(Default)]
pub struct Writers(FxHashMap<FieldId, BTreeSet<MethodId>>);

impl Writers {
    pub fn method_reached(&mut self, access: &Access, method: MethodId) {
        for inst in access.body(method).insts.values() {
            if let Op::PutField(field) | Op::PutStatic(field) = inst.op
                && holds_text(access.universe(), field)
            {
                self.0.entry(field).or_default().insert(method);
            }
        }
    }
}

fn holds_text(universe: &Universe, field: FieldId) -> bool {
    *universe[field].ty.name == *class!(String)
}

/// A value, with the method that has it.
type Node = (Rc<View>, Value);

/// Gives the text that stands for all that a class computes or loads, if the rules declare one.
pub type StandIn = fn(&Universe, ClassId) -> Option<&'static str>;

pub struct Search<'x, 's, 'a> {
    access: &'x Access<'s, 'a>,
    arguments: &'x mut Arguments,
    writers: &'x Writers,
    stand_in: StandIn,
    nested_visits: u32,
}

impl<'x, 's, 'a> Search<'x, 's, 'a> {
    pub fn new(
        access: &'x Access<'s, 'a>,
        arguments: &'x mut Arguments,
        writers: &'x Writers,
        stand_in: StandIn,
    ) -> Self {
        Search { access, arguments, writers, stand_in, nested_visits: 0 }
    }

    /// The texts that these calls can pass as the argument with this index.
    pub fn passed(&mut self, calls: Vec<Node>, index: usize) -> Texts {
        self.collect(operands(calls, index), 0)
    }

    fn collect(&mut self, mut pending: Vec<Node>, nesting: u32) -> Texts {
        let (mut texts, mut seen) = (Texts::new(), FxHashSet::default());
        while let Some((view, value)) = pending.pop() {
            self.nested_visits += u32::from(nesting > 0);
            if nesting > MAX_NESTING || nesting > 0 && (self.nested_visits > MAX_NESTED_VISITS || texts.contains(ANY)) {
                return Texts::from([ANY.into()]);
            }
            if view.is_live(value) && seen.insert((view.function.method, value)) {
                let is_followed = self.follow(&view, value, nesting, &mut texts, &mut pending).is_some();
                texts.extend((!is_followed).then(|| ANY.into()));
            }
        }
        texts
    }

    /// Adds the value's texts, or the values that they come from. Returns `None` if the value can be any text.
    fn follow(
        &mut self,
        view: &Rc<View>,
        value: Value,
        nesting: u32,
        texts: &mut Texts,
        pending: &mut Vec<Node>,
    ) -> Option<()> {
        let (universe, function): (_, &Function) = (self.access.universe(), &view.function);
        let (inst, here) = (&function[value], |value: Value| (view.clone(), value));
        if let Some(constant) = view.constant(value) {
            texts.insert(self.text(constant)?);
            return Some(());
        }
        let stand_in = || function.frames(inst.pos).find_map(|it| (self.stand_in)(universe, universe[it.method].owner));
        match inst.op {
            Op::Param => match function[Function::ENTRY].params.iter().position(|&it| it == value) {
                Some(index) => {
                    // A method without callers is one that compiled code calls implicitly.
                    let calls = self.arguments.calls(self.access, function.method);
                    pending.extend(operands(Some(calls).filter(|calls| !calls.is_empty())?, index));
                }
                None => pending.extend(incoming(function, value).into_iter().map(here)),
            },
            Op::Select => pending.extend(inst.args[1..].iter().copied().map(here)),
            _ if stand_in().is_some() => texts.extend(stand_in().map(str::to_owned)),
            Op::GetField(field) | Op::GetStatic(field) => self.follow_field(field, texts, pending)?,
            Op::New(_) => {
                texts.extend(self.concatenate(view, builders::pieces(universe, function, value)?, nesting)?)
            }
            Op::Call(callee) => {
                let (method, owner) = (&universe[callee], &universe[universe[callee].owner]);
                match (&*owner.name, &*method.name, &inst.args[..]) {
                    (class!(StringConcatHelper), "simpleConcat", pair) | (class!(String), "concat", pair) => texts
                        .extend(self.concatenate(
                            view,
                            pair.iter().copied().map(builders::Piece::Text).collect(),
                            nesting,
                        )?),
                    (class!(Integer) | class!(Long), "toString", [_]) => drop(texts.insert(NUMBER.into())),
                    _ if matches!(owner.origin, Origin::Jdk { .. }) || method.flags.has(Flags::NATIVE) => return None,
                    _ => {
                        let callee = self.arguments.view(self.access, callee);
                        for block in callee.function.blocks.values() {
                            if let Terminator::Return(Some(result)) = block.terminator {
                                pending.push((callee.clone(), result));
                            }
                        }
                    }
                }
            }
            _ => return None,
        }
        Some(())
    }

    /// A field holds what the image heap has in it, and what reachable code stores there.
    fn follow_field(&mut self, field: FieldId, texts: &mut Texts, pending: &mut Vec<Node>) -> Option<()> {
        let (access, universe, snapshot) = (self.access, self.access.universe(), self.access.snapshot());
        if !holds_text(universe, field) || access.is_open(field) || texts.contains(ANY) {
            return None;
        }
        if universe[field].flags.has(Flags::STATIC) {
            texts.insert(self.text(snapshot.static_value(universe, field))?);
        } else {
            for &object in access.subtypes(universe[field].owner).iter().flat_map(|&class| access.objects_of(class)) {
                texts.insert(self.text(snapshot.field(universe, object, field))?);
            }
        }
        for &writer in self.writers.0.get(&field).into_iter().flatten() {
            let view = self.arguments.view(access, writer);
            let stores =
                view.function.insts.values().filter(|it| [Op::PutField(field), Op::PutStatic(field)].contains(&it.op));
            pending.extend(stores.map(|store| (view.clone(), store.args[store.args.len() - 1])));
        }
        Some(())
    }

    fn concatenate(&mut self, view: &Rc<View>, pieces: Vec<builders::Piece>, nesting: u32) -> Option<Texts> {
        let mut joined = Texts::from([String::new()]);
        for piece in pieces {
            let ends = match piece {
                builders::Piece::Text(value) => self.collect(vec![(view.clone(), value)], nesting + 1),
                builders::Piece::Number => Texts::from([NUMBER.into()]),
                builders::Piece::Character(value) => {
                    let code = if let Some(Const::Int(code)) = view.constant(value) { Some(code as u32) } else { None };
                    Texts::from([code.and_then(char::from_u32).map_or(ANY.into(), String::from)])
                }
            };
            if joined.len() * ends.len() > MAX_COMBINATIONS {
                return None;
            }
            joined = joined.iter().flat_map(|start| ends.iter().map(move |end| format!("{start}{end}"))).collect();
        }
        Some(joined)
    }

    /// What the constant adds to a concatenation, if it is a string or null.
    fn text(&self, constant: Const) -> Option<String> {
        match constant {
            Const::Null => Some("null".into()),
            _ => self.access.snapshot().text(self.access.universe(), constant.object()?),
        }
    }
}

fn operands(calls: Vec<Node>, index: usize) -> Vec<Node> {
    calls.into_iter().map(|(view, call)| (view.clone(), view.function[call].args[index])).collect()
}
