//! Mirrors every change of the heap in a plain graph, and compares the two.

use std::collections::HashMap;

use rt_core::heap::{Heap, Settings};
use rt_core::memory::{Ref, STATUS_OFFSET};

use crate::fake::{self, FakePlatform, IMAGE_ARRAY, IMAGE_ARRAY_LENGTH, Roots, STATICS, Type, WIDE_OFFSETS};

/// An index into the model. An object's status word holds it too, as it would an identity hash. Zero is null.
type Id = u32;
/// Stands for the statics, as if they were an object at reference zero.
const STATICS_ID: Id = 1;
const IMAGE_ARRAY_ID: Id = 2;

struct Object {
    ty: Type,
    length: u32,
    edges: Vec<Id>,
}

pub struct Model<'a> {
    pub heap: Heap<'a>,
    roots: Roots,
    root_ids: Vec<Id>,
    objects: Vec<Object>,
}

/// Names an object by an index of the stack of roots.
pub type Root = usize;
pub const NULL: Root = 0;
pub const IN_STATICS: Root = 1;
pub const IN_IMAGE: Root = 2;
pub const FIRST_FREE: Root = 3;

impl<'a> Model<'a> {
    pub fn new(platform: &'a FakePlatform, size: usize, settings: Settings, roots: usize) -> Model<'a> {
        let heap = fake::heap(platform, size, settings);
        heap.memory().write(IMAGE_ARRAY + STATUS_OFFSET, IMAGE_ARRAY_ID);
        let holder = |length| Object { ty: Type::References, length, edges: vec![0; length as usize] };
        let objects = vec![holder(0), holder(STATICS.len() as u32 / 4), holder(IMAGE_ARRAY_LENGTH)];
        let (mut stack, mut root_ids) = (vec![0, 0, IMAGE_ARRAY], vec![0, STATICS_ID, IMAGE_ARRAY_ID]);
        stack.resize(roots, 0);
        root_ids.resize(roots, 0);
        Model { heap, roots: Roots { stack: stack.into(), ..Roots::default() }, root_ids, objects }
    }

    fn slot(&self, id: Id, object: Ref, edge: usize) -> Ref {
        match self.objects[id as usize].ty {
            _ if id == STATICS_ID => STATICS.start + edge * 4,
            Type::Node => object + 8 + edge * 8,
            Type::Wide => object + WIDE_OFFSETS[edge] as usize,
            _ => object + 12 + edge * 4,
        }
    }

    /// The bytes of an object that are neither header nor references.
    fn payload(ty: Type, object: Ref, length: u32) -> std::ops::Range<Ref> {
        match ty {
            Type::Node => object + 12..object + 16,
            Type::Wide => object + 16..object + 300,
            Type::Bytes => object + 12..object + 12 + length as usize,
            _ => 0..0,
        }
    }

    pub fn reference(&self, root: Root) -> Ref {
        self.roots.stack.borrow()[root]
    }

    pub fn edge_count(&self, root: Root) -> usize {
        self.objects[self.root_ids[root] as usize].edges.len()
    }

    fn adopt(&mut self, root: Root, object: Ref, model: Object) {
        let (id, memory) = (self.objects.len() as Id, self.heap.memory());
        assert_eq!(memory.read::<u32>(object + STATUS_OFFSET), 0);
        memory.write(object + STATUS_OFFSET, id);
        memory.fill(Model::payload(model.ty, object, model.length), id as u8 | 0x80);
        self.objects.push(model);
        (self.roots.stack.get_mut()[root], self.root_ids[root]) = (object, id);
    }

    /// Returns false if the heap is full.
    pub fn allocate(&mut self, root: Root, ty: Type, length: u32) -> bool {
        let (object, memory) = (self.heap.allocate(&self.roots, ty as u32, length), self.heap.memory());
        if object == 0 {
            return false;
        }
        let shape = memory.shape_of(object);
        let mut body = (object + if shape.is_array() { 12 } else { 8 }..object + memory.size(object, shape)).step_by(4);
        assert!(body.all(|at| memory.read::<u32>(at) == 0), "a new object is zeroed");
        let edges = match ty {
            Type::Node => 2,
            Type::Wide => WIDE_OFFSETS.len(),
            Type::References => length as usize,
            _ => 0,
        };
        self.adopt(root, object, Object { ty, length, edges: vec![0; edges] });
        true
    }

    /// As compiled code fills the newest object: without a barrier.
    pub fn initialize(&mut self, holder: Root, edge: usize, value: Root) -> Ref {
        let id = self.root_ids[holder];
        let slot = self.slot(id, self.reference(holder), edge);
        self.heap.memory().store(slot, self.reference(value));
        self.objects[id as usize].edges[edge] = if value == IN_STATICS { 0 } else { self.root_ids[value] };
        slot
    }

    pub fn store(&mut self, holder: Root, edge: usize, value: Root) {
        let slot = self.initialize(holder, edge, value);
        if holder != IN_STATICS {
            self.heap.memory().dirty(slot..slot + 4);
        }
    }

    pub fn load(&mut self, root: Root, holder: Root, edge: usize) {
        let id = self.root_ids[holder];
        self.roots.stack.get_mut()[root] = self.heap.memory().load(self.slot(id, self.reference(holder), edge));
        self.root_ids[root] = self.objects[id as usize].edges[edge];
    }

    pub fn assign(&mut self, root: Root, value: Root) {
        (self.roots.stack.get_mut()[root], self.root_ids[root]) = (self.reference(value), self.root_ids[value]);
    }

    pub fn collect(&mut self, is_full: bool) {
        if is_full { self.heap.collect(&self.roots) } else { _ = self.heap.collect_some(&self.roots, 0) }
    }

    /// Checks that the heap holds the model's graph, and returns the size of its live objects.
    pub fn verify(&self) -> usize {
        let memory = self.heap.memory();
        let mut pending: Vec<_> =
            self.root_ids.iter().copied().zip(self.roots.stack.borrow().iter().copied()).collect();
        let (mut places, mut live) = (HashMap::from([(0, 0)]), 0);
        while let Some((id, object)) = pending.pop() {
            if let Some(earlier) = places.insert(id, object) {
                assert_eq!(earlier, object, "object {id} is in one place");
                continue;
            }
            let model = &self.objects[id as usize];
            if id != STATICS_ID {
                assert_eq!(memory.read::<[u32; 2]>(object), [model.ty as u32, id]);
            }
            if id > IMAGE_ARRAY_ID {
                assert!(
                    Model::payload(model.ty, object, model.length).all(|at| memory.read::<u8>(at) == id as u8 | 0x80)
                );
                live += memory.size(object, memory.shape_of(object));
            }
            pending.extend(
                model.edges.iter().enumerate().map(|(edge, &to)| (to, memory.load(self.slot(id, object, edge)))),
            );
        }
        live
    }
}
