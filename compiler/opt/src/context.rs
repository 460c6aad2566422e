//! What a pass may know of the rest of the program. It is shared by all workers and never changes under them.

use std::collections::BTreeMap;

use rimage_analysis::World;
use rimage_ir::{Classes, Const, Function, ObjId};
use rimage_simplify::{Oracle, constant_field};
use rimage_snapshot::Snapshot;
use rimage_universe::{ClassId, FieldId, MethodId, Universe};

use crate::heat::Heat;
use crate::writes::Writes;
use crate::{Level, Options};

pub type Bodies = BTreeMap<MethodId, Function>;

pub struct Context<'a> {
    pub universe: &'a Universe,
    pub snapshot: &'a Snapshot,
    pub world: &'a World,
    pub options: &'a Options,
    pub writes: Writes,
    pub heat: Heat,
    /// What inlining reads, once it is frozen.
    bodies: Option<&'a Bodies>,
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
        Context { universe, snapshot, world, options, writes, heat: Heat::default(), bodies: None }
    }

    pub fn freeze(&mut self, bodies: &'a Bodies) {
        self.heat = Heat::new(self, bodies);
        self.bodies = Some(bodies);
    }

    pub fn body(&self, method: MethodId) -> Option<&'a Function> {
        self.bodies?.get(&method)
    }

    /// The classes among `classes` that a call of the method can meet, each with its target.
    pub fn receivers(&self, classes: &Classes, method: MethodId) -> Vec<(ClassId, MethodId)> {
        self.each_receiver(classes, method).collect()
    }

    fn each_receiver<'b>(
        &'b self,
        classes: &'b Classes,
        method: MethodId,
    ) -> Box<dyn Iterator<Item = (ClassId, MethodId)> + 'b> {
        let Some(table) = self.world.dispatch.get(&method) else { return Box::new(std::iter::empty()) };
        match classes {
            Classes::OneOf(set) => Box::new(set.iter().filter_map(|class| Some((*class, *table.get(class)?)))),
            _ => Box::new(
                table
                    .iter()
                    .map(|(&class, &target)| (class, target))
                    .filter(|entry| classes.contains(self.universe, entry.0)),
            ),
        }
    }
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
            Some(object) if !self.world.written_fields.contains(&field) => {
                Some(self.snapshot.field(self.universe, object, field))
            }
            _ => constant_field(self.universe, self.snapshot, object, field),
        }
    }

    fn is_committed(&mut self, class: ClassId) -> bool {
        self.snapshot.is_committed(class)
    }

    fn target(&mut self, receivers: &Classes, method: MethodId) -> Option<MethodId> {
        let mut targets = self.each_receiver(receivers, method).map(|receiver| receiver.1);
        targets.next().filter(|&first| targets.all(|target| target == first))
    }
}
