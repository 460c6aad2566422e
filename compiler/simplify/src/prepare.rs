//! Prepares the body that the analysis sees: it is built, folded against the snapshot, and has its tiny callees
//! inlined.
//!
//! Folding loads classes and runs their initializers, so one thread does it, in the order of the requests.

use std::sync::Arc;

use rayon::prelude::*;
use rimage_ir::{Classes, Const, Function, ObjId, Op, Terminator, tidy};
use rimage_snapshot::Snapshot;
use rimage_universe::{ClassId, Code, FieldId, Flags, Mark, MethodId, Phase, Universe};
use rustc_hash::FxHashMap;

use crate::{CallResult, Oracle, constant_calls, constant_field, fold, formats, inline, make_selects, makes_box};

/// A callee with more bytecode instructions than this is not considered for inlining.
const TINY_BYTECODE: usize = 24;
/// The most IR instructions that an inlined callee may have, normally and with `@ForceInline`.
const TINY_SIZE: usize = 6;
const FORCED_SIZE: usize = 40;
/// Inlining can make more calls direct, so it is repeated up to this many times.
const MAX_ROUNDS: usize = 4;
/// Bounds the recursion through chains of tiny methods.
const MAX_DEPTH: usize = 24;

#[derive(Default)]
pub struct Simplifier {
    /// The simplified bodies. An entry is `None` while its method is being simplified.
    bodies: FxHashMap<MethodId, Option<Arc<Function>>>,
    /// The callees that were inlined into each method. Folding may leave no other trace of them.
    inlined: FxHashMap<MethodId, Vec<MethodId>>,
    depth: usize,
}

impl Simplifier {
    /// Returns the method, and every method that was inlined into it, directly or indirectly.
    pub fn ingredients(&self, method: MethodId) -> Vec<MethodId> {
        let (mut found, mut next) = (vec![method], 0);
        while let Some(&host) = found.get(next) {
            for callee in self.inlined.get(&host).into_iter().flatten() {
                found.extend((!found.contains(callee)).then_some(*callee));
            }
            next += 1;
        }
        found
    }

    /// Returns the simplified bodies of the methods, in the same order.
    pub fn bodies(
        &mut self,
        universe: &mut Universe,
        snapshot: &mut Snapshot,
        methods: &[MethodId],
    ) -> Vec<Arc<Function>> {
        let new = methods.iter().filter(|method| !self.bodies.contains_key(method));
        let codes: Vec<(MethodId, Arc<Code>)> =
            new.map(|&method| (method, universe.code(method, Phase::Run))).collect();
        let shared: &Universe = universe;
        let built: Vec<Function> =
            codes.par_iter().with_min_len(8).map(|(method, code)| rimage_ir::build(shared, *method, code)).collect();
        let mut builder = Builder { universe, snapshot };
        for function in built {
            if !self.bodies.contains_key(&function.method) {
                self.simplify(&mut builder, function);
            }
        }
        methods.iter().filter_map(|method| self.bodies[method].clone()).collect()
    }

    fn simplify(&mut self, builder: &mut Builder, mut function: Function) {
        self.bodies.insert(function.method, None);
        self.depth += 1;
        builder.resolve_literals(&mut function);
        for round in 0..=MAX_ROUNDS {
            if fold(&mut function, builder) {
                tidy(&mut function, builder.universe);
            }
            let inlined = round < MAX_ROUNDS && self.inline_tiny_callees(builder, &mut function);
            if !(inlined || make_selects(&mut function, true)) {
                break;
            }
            tidy(&mut function, builder.universe);
        }
        self.depth -= 1;
        self.bodies.insert(function.method, Some(Arc::new(function)));
    }

    fn inline_tiny_callees(&mut self, builder: &mut Builder, function: &mut Function) -> bool {
        let mut changed = false;
        for block in function.blocks.keys() {
            let mut sites = Vec::new();
            for (index, &value) in function[block].insts.iter().enumerate() {
                let Op::Call(method) = function[value].op else { continue };
                if makes_box(builder.universe, method) && function.as_const(function[value].args[0]).is_none() {
                    continue;
                }
                let Some(callee) = self.small_body(builder, method) else { continue };
                let never_returns =
                    !callee.blocks.values().any(|data| matches!(data.terminator, Terminator::Return(_)));
                let limit = if builder.universe[method].marks.has(Mark::ForceInline) { FORCED_SIZE } else { TINY_SIZE };
                if callee.size() <= limit && !never_returns {
                    sites.push((index, callee));
                    self.inlined.entry(function.method).or_default().push(method);
                }
            }
            changed |= !sites.is_empty();
            sites.into_iter().rev().for_each(|(index, callee)| inline(function, block, index, &callee));
        }
        changed
    }

    fn small_body(&mut self, builder: &mut Builder, method: MethodId) -> Option<Arc<Function>> {
        let universe = &mut *builder.universe;
        let marks = universe[method].marks;
        if marks.has(Mark::DontInline)
            || universe.about_method(method).iter().any(rimage_rules::Meaning::keeps_calls)
            || formats::takes_format(universe, method)
        {
            return None;
        }
        let code = universe.code(method, Phase::Run);
        if code.insns.len() > TINY_BYTECODE
            && !marks.has(Mark::ForceInline)
            && !rimage_ir::is_intrinsic(universe, method)
        {
            return None;
        }
        if !self.bodies.contains_key(&method) && self.depth < MAX_DEPTH {
            let function = rimage_ir::build(universe, method, &code);
            self.simplify(builder, function);
        }
        self.bodies.get(&method)?.clone()
    }
}

/// The oracle before the analysis has closed the world.
struct Builder<'a> {
    universe: &'a mut Universe,
    snapshot: &'a mut Snapshot,
}

impl Builder<'_> {
    fn resolve_literals(&mut self, function: &mut Function) {
        for inst in function.insts.values_mut() {
            let object = match inst.op {
                Op::String(string) => self.snapshot.string(self.universe, string),
                Op::Mirror(class) => self.snapshot.mirror(self.universe, class),
                _ => continue,
            };
            inst.op = Op::Const(Const::Object(object));
        }
    }
}

impl Oracle for Builder<'_> {
    fn universe(&self) -> &Universe {
        self.universe
    }

    fn snapshot(&self) -> &Snapshot {
        self.snapshot
    }

    fn mirror(&mut self, class: ClassId) -> Option<ObjId> {
        Some(self.snapshot.mirror(self.universe, class))
    }

    fn field(&mut self, object: Option<ObjId>, field: FieldId) -> Option<Const> {
        let owner = self.universe[field].owner;
        match object {
            _ if !self.universe.mutability(field).may_fold() => return None,
            Some(object) if self.universe.is_subtype(self.snapshot.class_of(object), owner) => {
                self.snapshot.prepare_field(self.universe, object, field);
            }
            None if self.is_committed(owner) => self.snapshot.prepare_static(self.universe, field),
            _ => return None,
        }
        constant_field(self.universe, self.snapshot, object, field)
    }

    fn is_committed(&mut self, class: ClassId) -> bool {
        self.snapshot.initialize(self.universe, class)
    }

    fn target(&mut self, receivers: &Classes, method: MethodId) -> Option<MethodId> {
        let owner = self.universe[method].owner;
        match receivers.exact() {
            Some(class) => self.universe.is_subtype(class, owner).then(|| self.universe.select(class, method)),
            None => {
                let is_final =
                    self.universe[method].flags.has(Flags::FINAL) || self.universe[owner].flags.has(Flags::FINAL);
                is_final.then_some(method)
            }
        }
    }

    fn bind_caller(&mut self, method: MethodId, caller: ClassId) -> Option<MethodId> {
        self.universe.bind_caller(method, caller)
    }

    fn specialize(&mut self, method: MethodId, args: &[Option<Const>]) -> Option<MethodId> {
        formats::specialize(self.universe, self.snapshot, method, args)
    }

    fn call(&mut self, method: MethodId, args: &[Option<Const>], caller: ClassId) -> Option<CallResult> {
        constant_calls::answer(self.universe, self.snapshot, method, args, caller)
    }
}
