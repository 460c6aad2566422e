//! What a pass may know about the rest of the program. All workers share this, and it does not change while they run.

use std::collections::BTreeMap;
use std::sync::{Arc, RwLock};

use rayon::prelude::*;
use rimage_analysis::{Likely, World};
use rimage_ir::{Classes, Const, Function, Inst, ObjId, Op};
use rimage_simplify::{Oracle, constant_field};
use rimage_snapshot::Snapshot;
use rimage_universe::{ClassId, FieldId, Flags, MethodId, Mutability, Storage, Universe};
use rustc_hash::FxHashMap;

use crate::heat::Heat;
use crate::inlining::cost;
use crate::profile::Measured;
use crate::writes::Writes;
use crate::{Level, Options};

pub type Bodies = BTreeMap<MethodId, Function>;
pub type Receivers = Arc<[(ClassId, MethodId)]>;

pub struct Context<'a> {
    pub universe: &'a Universe,
    pub snapshot: &'a Snapshot,
    pub world: &'a World,
    pub options: &'a Options,
    pub writes: Writes,
    pub heat: Heat,
    pub measured: Option<Measured>,
    /// The frozen bodies that inlining copies from. This is `None` until [`Context::freeze`] is called.
    bodies: Option<&'a Bodies>,
    costs: FxHashMap<MethodId, usize>,
    /// For each static final field, the object that every store gives it, if there is one.
    only_objects: FxHashMap<FieldId, Option<ObjId>>,
    /// A cache of the results of [`Context::receivers`] that needed a search.
    cones: RwLock<FxHashMap<(MethodId, Classes), Receivers>>,
}

impl<'a> Context<'a> {
    pub fn new(
        universe: &'a Universe,
        snapshot: &'a Snapshot,
        world: &'a World,
        options: &'a Options,
        bodies: &Bodies,
    ) -> Self {
        let writes =
            if options.level == Level::Quick { Writes::default() } else { Writes::new(universe, world, bodies) };
        let (heat, costs, cones) = Default::default();
        let only_objects =
            if world.open.is_some() { FxHashMap::default() } else { only_objects(universe, world, bodies) };
        Context {
            universe,
            snapshot,
            world,
            options,
            writes,
            heat,
            measured: None,
            bodies: None,
            costs,
            only_objects,
            cones,
        }
    }

    pub fn freeze(&mut self, bodies: &'a Bodies) {
        self.costs = bodies.par_iter().map(|(&method, body)| (method, cost(body))).collect();
        self.heat = Heat::new(self, bodies);
        self.bodies = Some(bodies);
    }

    pub fn body(&self, method: MethodId) -> Option<&'a Function> {
        self.bodies?.get(&method)
    }

    /// The [`cost`] of a frozen body.
    pub fn cost(&self, method: MethodId) -> Option<usize> {
        self.costs.get(&method).copied()
    }

    /// Looks up a virtual call in one of an open image's tables of receivers.
    pub fn likely<'l>(&self, table: &'l Likely, function: &Function, call: &Inst) -> Option<&'l Receivers> {
        let (Op::CallVirtual(method), position) = (call.op, function.positions[call.pos]) else { return None };
        table.get(&(position.method, position.line, method))
    }

    /// Returns the classes among `classes` that can be receivers of the method, each with its target.
    pub fn receivers(&self, classes: &Classes, method: MethodId) -> Receivers {
        let Some(table) = self.world.dispatch.get(&method) else { return Arc::default() };
        let defined = self.world.open.as_ref().map(|open| open.defined).filter(|_| self.may_be_defined(classes));
        if let Classes::OneOf(set) = classes {
            return set.iter().chain(&defined).filter_map(|class| Some((*class, *table.get(class)?))).collect();
        }
        let key = (method, classes.clone());
        let known = self.cones.read().expect("no worker has panicked").get(&key).cloned();
        known.unwrap_or_else(|| {
            let all = table.iter().map(|(&class, &target)| (class, target));
            let receivers: Receivers =
                all.filter(|entry| Some(entry.0) == defined || classes.contains(self.universe, entry.0)).collect();
            self.cones.write().expect("no worker has panicked").insert(key, receivers.clone());
            receivers
        })
    }
}

fn only_objects(universe: &Universe, world: &World, bodies: &Bodies) -> FxHashMap<FieldId, Option<ObjId>> {
    let mut found = FxHashMap::default();
    for (body, inst) in bodies.values().flat_map(|body| body.insts.values().map(move |inst| (body, inst))) {
        if let Op::PutStatic(field) = inst.op
            && universe.mutability(field) == Mutability::Constant
            && !world.exposed_fields.contains(&field)
        {
            let stored = body.as_const(inst.args[0]).and_then(Const::object);
            found
                .entry(field)
                .and_modify(|known: &mut Option<ObjId>| *known = known.filter(|_| *known == stored))
                .or_insert(stored);
        }
    }
    found
}

impl Oracle for &Context<'_> {
    fn universe(&self) -> &Universe {
        self.universe
    }

    fn snapshot(&self) -> &Snapshot {
        self.snapshot
    }

    fn mirror(&mut self, class: ClassId) -> Option<ObjId> {
        self.world.mirrors.get(&class).copied()
    }

    fn field(&mut self, object: Option<ObjId>, field: FieldId) -> Option<Const> {
        let is_holder =
            |&object: &ObjId| self.universe.is_subtype(self.snapshot.class_of(object), self.universe[field].owner);
        match object.filter(is_holder) {
            _ if !self.world.read_fields.contains(&field) => None,
            Some(object) if !self.world.changing_fields.contains(&field) => {
                Some(self.snapshot.field(self.universe, object, field))
            }
            // The analysis has seen each value that the build gave such a flag, and only the last one remains.
            None if self.universe[field].flags.has(Flags::STATIC)
                && self.universe[field].ty.storage != Storage::Ref
                && !self.world.written_fields.contains(&field) =>
            {
                Some(self.snapshot.static_value(self.universe, field))
            }
            _ => constant_field(self.universe, self.snapshot, object, field),
        }
    }

    fn only_object(&self, field: FieldId) -> Option<ObjId> {
        self.only_objects
            .get(&field)
            .copied()
            .flatten()
            .filter(|_| !self.snapshot.is_committed(self.universe[field].owner))
    }

    fn is_committed(&mut self, class: ClassId) -> bool {
        self.snapshot.is_committed(class)
    }

    fn target(&mut self, receivers: &Classes, method: MethodId) -> Option<MethodId> {
        let receivers = self.receivers(receivers, method);
        let mut targets = receivers.iter().map(|receiver| receiver.1);
        targets.next().filter(|&first| targets.all(|target| target == first))
    }
}
