//! Finds the types to which the application casts the objects that it makes from classes found by name.
//!
//! Such a type is the interface of a kind of plug-in, and a file outside the class path may name any of its subtypes.
//! The search goes forwards from each `newInstance`, through the methods that return its result as an `Object`.

use rimage_analysis::Access;
use rimage_ir::{Check, Function, Op, Terminator, Value};
use rimage_universe::well_known::class;
use rimage_universe::{ClassId, MethodId, Universe};
use rustc_hash::{FxHashMap, FxHashSet};

use super::flow::{Flow, Node, is_application, overridden};
use crate::arguments::incoming;

/// What becomes of an object.
#[derive(Clone, Copy)]
enum Fate {
    Cast(ClassId),
    Returned(MethodId),
}

/// A *maker* is a `Class` or a `Constructor` that gets instantiated, or the result of a method.
#[derive(Default)]
pub struct Casts {
    /// The fates of the objects of each maker that is not yet known to involve a class found by name.
    waiting: FxHashMap<Node, Vec<Fate>>,
    by_name: FxHashSet<Node>,
    types: FxHashSet<ClassId>,
    /// The types that nobody has taken yet.
    pub found: Vec<ClassId>,
}

fn returns_object(universe: &Universe, method: MethodId) -> bool {
    universe[method].result.as_ref().is_some_and(|result| *result.name == *class!(Object))
}

/// The makers in the function that the value can come from.
fn makers(universe: &Universe, function: &Function, value: Value) -> Vec<Node> {
    let (mut pending, mut seen, mut found) = (vec![value], FxHashSet::default(), Vec::new());
    while let Some(value) = pending.pop() {
        let inst = &function[value];
        match inst.op {
            Op::Param if !function[Function::ENTRY].params.contains(&value) && seen.insert(value) => {
                pending.extend(incoming(function, value))
            }
            Op::Select => pending.extend(&inst.args[1..]),
            Op::Call(callee) | Op::CallVirtual(callee) if returns_object(universe, callee) => {
                let owner = universe[callee].owner;
                match (&*universe[owner].name, &*universe[callee].name) {
                    // The public method of `Constructor` is inlined.
                    (class!(Class), "newInstance") | (class!(Constructor), "newInstanceWithCaller") => {
                        found.push(Node::Value(function.method, inst.args[0]))
                    }
                    (class!(Class), "cast") => pending.push(inst.args[1]),
                    _ => found.extend(is_application(universe, owner).then_some(Node::Result(callee))),
                }
            }
            _ => {}
        }
    }
    found
}

impl Casts {
    /// Records the casts and the results of a reachable method of the application.
    pub fn index(&mut self, flow: &mut Flow, access: &Access, method: MethodId) {
        let (universe, function) = (access.universe(), access.body(method));
        let (mut fates, mut tests) = (Vec::new(), Vec::new());
        for inst in function.blocks.values().flat_map(|block| &block.insts).map(|&it| &function[it]) {
            match inst.op {
                Op::Check(Check::Cast(class)) => fates.push((inst.args[0], Fate::Cast(class))),
                Op::InstanceOf(class) => tests.push((inst.args[0], Fate::Cast(class))),
                _ => {}
            }
        }
        // A test stands for the cast that it has made redundant. Beside a cast, it only asks for an optional ability.
        let cast: FxHashSet<Value> = fates.iter().map(|fate| fate.0).collect();
        fates.extend(tests.into_iter().filter(|test| !cast.contains(&test.0)));
        if returns_object(universe, method) {
            for block in function.blocks.values() {
                if let Terminator::Return(Some(value)) = block.terminator {
                    fates.push((value, Fate::Returned(method)));
                }
            }
            overridden(universe, method).for_each(|it| self.add(Node::Result(method), Fate::Returned(it)));
        }
        for (value, fate) in fates {
            for maker in makers(universe, function, value) {
                if matches!(maker, Node::Value(..)) {
                    flow.ask_origin(maker);
                }
                self.add(maker, fate);
            }
        }
    }

    fn add(&mut self, maker: Node, fate: Fate) {
        match fate {
            _ if !self.by_name.contains(&maker) => self.waiting.entry(maker).or_default().push(fate),
            Fate::Cast(class) => self.found.extend(self.types.insert(class).then_some(class)),
            Fate::Returned(method) => self.is_by_name(Node::Result(method)),
        }
    }

    pub fn is_by_name(&mut self, maker: Node) {
        if self.by_name.insert(maker) {
            self.waiting.remove(&maker).unwrap_or_default().into_iter().for_each(|fate| self.add(maker, fate));
        }
    }
}
