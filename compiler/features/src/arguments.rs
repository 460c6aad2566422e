//! Finds the constants that an argument can be, looking through merges and up through the callers of wrappers.

use std::collections::BTreeSet;
use std::rc::Rc;

use rimage_analysis::{Access, View};
use rimage_ir::{Classes, Const, Function, ObjId, Op, Terminator, Value};
use rimage_universe::{ClassId, MethodId, Shape, Storage};
use rustc_hash::{FxHashMap, FxHashSet};

/// How many wrappers deep the search goes.
const MAX_DEPTH: u32 = 3;

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Known {
    Text(String),
    Class(ClassId),
    /// The class that `Class.forName` finds, if it finds one.
    ClassNamed(String),
    /// An array, with its elements if they are all known classes.
    Array(usize, Option<Vec<ClassId>>),
}

impl Known {
    pub fn text(&self) -> Option<&str> {
        if let Known::Text(text) = self { Some(text) } else { None }
    }
}

#[derive(Default)]
pub struct Values {
    pub known: BTreeSet<Known>,
    /// Whether the argument can also be something else.
    pub is_open: bool,
}

impl Values {
    /// The classes that an object can have.
    pub fn classes_of(access: &Access, view: &View, object: Value) -> Values {
        match view.classes(access.snapshot(), object) {
            Classes::OneOf(classes) => {
                Values { known: classes.iter().copied().map(Known::Class).collect(), is_open: false }
            }
            _ => Values { known: BTreeSet::new(), is_open: true },
        }
    }
}

/// Caches the views of methods, which are valid for one fixed point of the analysis.
#[derive(Default)]
pub struct Arguments {
    views: FxHashMap<MethodId, Rc<View>>,
}

impl Arguments {
    pub fn view(&mut self, access: &Access, method: MethodId) -> Rc<View> {
        self.views.entry(method).or_insert_with(|| Rc::new(access.view(method))).clone()
    }

    /// Every call of the method that can run, with the method that makes it.
    pub fn calls(&mut self, access: &Access, method: MethodId) -> Vec<(Rc<View>, Value)> {
        let mut calls = Vec::new();
        for caller in access.callers(method) {
            let view = self.view(access, caller);
            calls.extend(access.calls(&view, method).into_iter().map(|call| (view.clone(), call)));
        }
        calls
    }

    pub fn values(&mut self, access: &Access, view: &View, value: Value) -> Values {
        let mut search = Search { arguments: self, access, seen: FxHashSet::default(), found: Values::default() };
        search.follow(view, value, 0);
        search.found
    }
}

struct Search<'x, 's, 'a> {
    arguments: &'x mut Arguments,
    access: &'x Access<'s, 'a>,
    seen: FxHashSet<(MethodId, Value)>,
    found: Values,
}

impl Search<'_, '_, '_> {
    fn follow(&mut self, view: &View, value: Value, depth: u32) {
        let (function, universe): (&Function, _) = (&view.function, self.access.universe());
        if !view.is_live(value) || !self.seen.insert((function.method, value)) {
            return;
        }
        if let Some(constant) = view.constant(value) {
            return constant.object().into_iter().for_each(|object| self.add(self.describe(object)));
        }
        let inst = &function[value];
        match inst.op {
            Op::Param => match function[Function::ENTRY].params.iter().position(|&param| param == value) {
                Some(_) if depth == MAX_DEPTH => self.add(None),
                Some(index) => {
                    for (caller, call) in self.arguments.calls(self.access, function.method) {
                        self.follow(&caller, caller.function[call].args[index], depth + 1);
                    }
                }
                None => incoming(function, value).into_iter().for_each(|source| self.follow(view, source, depth)),
            },
            Op::Select => inst.args[1..].iter().for_each(|&source| self.follow(view, source, depth)),
            Op::GetClass => {
                let classes = Values::classes_of(self.access, view, inst.args[0]);
                self.found.is_open |= classes.is_open;
                self.found.known.extend(classes.known);
            }
            Op::NewArray(_) => self.add(self.filled_array(view, value)),
            // A loop over a table, or over the arguments of a variadic wrapper.
            Op::ArrayLoad(Storage::Ref) => {
                let arrays = self.nested(view, inst.args[0], depth);
                for array in arrays {
                    let Known::Array(_, Some(classes)) = array else { return self.add(None) };
                    self.found.known.extend(classes.into_iter().map(Known::Class));
                }
            }
            Op::Call(method)
                if &*universe[method].name == "forName" && universe[method].owner == universe.known().class =>
            {
                for name in self.nested(view, inst.args[0], depth) {
                    self.add(if let Known::Text(name) = name { Some(Known::ClassNamed(name)) } else { None });
                }
            }
            _ => self.add(None),
        }
    }

    /// Returns the constants that an operand can be, without adding them to the search's results.
    fn nested(&mut self, view: &View, operand: Value, depth: u32) -> BTreeSet<Known> {
        let results = std::mem::take(&mut self.found.known);
        self.follow(view, operand, depth);
        std::mem::replace(&mut self.found.known, results)
    }

    fn add(&mut self, known: Option<Known>) {
        self.found.is_open |= known.is_none();
        self.found.known.extend(known);
    }

    fn describe(&self, object: ObjId) -> Option<Known> {
        let (universe, snapshot) = (self.access.universe(), self.access.snapshot());
        if let Shape::Array { element: Storage::Ref, .. } = universe[snapshot.class_of(object)].shape {
            let classes =
                (0..snapshot.length(object)).map(|index| snapshot.mirrored(snapshot.element(object, index).object()?));
            return Some(Known::Array(snapshot.length(object) as usize, classes.collect()));
        }
        snapshot.mirrored(object).map(Known::Class).or_else(|| snapshot.text(universe, object).map(Known::Text))
    }

    /// An array that the same method makes and fills, as javac does for a variadic call.
    fn filled_array(&self, view: &View, array: Value) -> Option<Known> {
        let index = |value: Value| {
            if let Const::Int(index) = view.constant(value)? { usize::try_from(index).ok() } else { None }
        };
        let length = index(view.function[array].args[0]).filter(|&length| length <= usize::from(u16::MAX))?;
        let stores = view
            .function
            .insts
            .values()
            .filter(|inst| inst.op == Op::ArrayStore(Storage::Ref) && inst.args[0] == array);
        let element = |value: Value| self.access.snapshot().mirrored(view.constant(value)?.object()?);
        let stored: Option<BTreeSet<(usize, ClassId)>> =
            stores.map(|store| Some((index(store.args[1])?, element(store.args[2])?))).collect();
        let complete = stored.filter(|stored| stored.iter().map(|entry| entry.0).eq(0..length));
        Some(Known::Array(length, complete.map(|stored| stored.into_iter().map(|entry| entry.1).collect())))
    }
}

/// Returns the values that the jumps to a block pass for one of its parameters.
pub fn incoming(function: &Function, param: Value) -> Vec<Value> {
    let passed = function.blocks.values().filter_map(|block| {
        let Terminator::Jump(target, args) = &block.terminator else { return None };
        Some(args[function[*target].params.iter().position(|&other| other == param)?])
    });
    passed.collect()
}
