//! Type numbers, and the shape of each type that the collector reads.
//!
//! Every type with a mirror has a number. The numbers follow a preorder walk of a tree in which a class lies under its
//! superclass, and `B[]` lies under `A[]` if `B` lies under `A`. So the subtypes of a class or of an array of a class
//! form a range, and so do all array types.

use std::ops::Range;

use cranelift_entity::EntityRef;
use rimage_abi::object::{self, HEADER_SIZE, REFERENCE_SIZE};
use rimage_analysis::World;
use rimage_universe::{ClassId, INVOKER, Shape, Storage, Universe};
use rustc_hash::FxHashMap;

use crate::{Allocator, Mirrors, Slot, Specials, Table};

/// The path step that leads from `Object` to the array types.
const ARRAYS: u32 = u32::MAX - 2;
/// The step to the invokers of reflection. They come last, since no code tests one for an interface.
const INVOKERS: u32 = u32::MAX - 1;
/// The step to the class that stands for the types defined at run time, whose numbers follow its own.
const DEFINED: u32 = u32::MAX;

pub struct Types {
    /// The types, indexed by type number.
    pub classes: Vec<ClassId>,
    pub(crate) is_instantiated: Vec<bool>,
    pub arrays: Range<u32>,
    numbers: FxHashMap<ClassId, u32>,
    paths: Vec<Vec<u32>>,
    /// Lists of reference offsets, for the instances that are too large for a shape's bitmap.
    pub reference_lists: Table,
    pub shapes: Table,
}

/// Returns the path from the tree's root to a type. Sorting these paths gives the preorder.
fn path(universe: &Universe, class: ClassId) -> Vec<u32> {
    let mut steps = universe[class].superclass.map_or_else(Vec::new, |parent| path(universe, parent));
    match universe[class].shape {
        Shape::Array { component, .. } => steps.extend([ARRAYS].into_iter().chain(path(universe, component))),
        _ if *universe[class].name == *INVOKER => steps.push(INVOKERS),
        _ if &*universe[class].name == "rimage/rt/open/Defined" => steps.push(DEFINED),
        _ => steps.push(class.index() as u32),
    }
    steps
}

fn with_prefix(paths: &[Vec<u32>], prefix: &[u32]) -> Range<u32> {
    let start = paths.partition_point(|path| path.as_slice() < prefix);
    start as u32..(start + paths[start..].partition_point(|path| path.starts_with(prefix))) as u32
}

impl Types {
    pub(crate) fn new(
        universe: &Universe,
        world: &World,
        specials: &Specials,
        mirrors: &Mirrors,
        allocator: &mut Allocator,
    ) -> Types {
        let mut sorted: Vec<_> = world.mirrors.keys().map(|&class| (path(universe, class), class)).collect();
        sorted.sort_unstable();
        let (paths, classes): (Vec<_>, Vec<_>) = sorted.into_iter().unzip();

        let mut reference_lists = allocator.table(Vec::new());
        let shapes = classes.iter().map(|&class| shape(universe, class, specials, mirrors, &mut reference_lists));
        let shapes = shapes.flat_map(|shape| [shape.size, shape.references]).collect();
        allocator.take(reference_lists.words.len() as u64 * 4, 1);
        Types {
            is_instantiated: classes.iter().map(|class| world.instantiated.contains(class)).collect(),
            arrays: with_prefix(&paths, &[universe.known().object.index() as u32, ARRAYS]),
            numbers: classes.iter().copied().zip(0..).collect(),
            classes,
            paths,
            reference_lists,
            shapes: allocator.table(shapes),
        }
    }

    /// Returns the type number, or `None` for a type without a mirror, which therefore has no instances.
    pub fn number(&self, class: ClassId) -> Option<u32> {
        self.numbers.get(&class).copied()
    }

    pub(crate) fn subtree(&self, universe: &Universe, class: ClassId) -> Range<u32> {
        with_prefix(&self.paths, &path(universe, class))
    }
}

fn shape(
    universe: &Universe,
    class: ClassId,
    specials: &Specials,
    mirrors: &Mirrors,
    lists: &mut Table,
) -> object::Shape {
    match universe[class].shape {
        Shape::Array { element, .. } => object::Shape::array(element.size(), element == Storage::Ref),
        Shape::Interface | Shape::Primitive(_) => object::Shape::default(),
        Shape::Instance => {
            let size = if class == universe.known().class { mirrors.size } else { universe[class].instance_size };
            let fields = universe.instance_fields(class).filter(|&field| universe[field].ty.storage == Storage::Ref);
            // A shared record needs no scanning, because it refers only to image objects, which never move.
            let own = |field| if let Slot::Own(offset) = mirrors.slot(universe, field)? { Some(offset) } else { None };
            let mut offsets: Vec<_> = fields.filter_map(own).collect();
            let bits = offsets.iter().map(|offset| 1u32.checked_shl((offset - HEADER_SIZE) / REFERENCE_SIZE));
            let shape = match bits.sum() {
                Some(bitmap) => object::Shape::instance(size, bitmap),
                None => {
                    let list = lists.offset + lists.words.len() as u32 * 4;
                    // The collector expects a `Reference`'s referent to be first in the list.
                    offsets.sort_by_key(|&offset| offset != specials.referent(universe));
                    lists.words.extend(offsets.into_iter().chain([0]));
                    object::Shape::wide_instance(size, list)
                }
            };
            if specials.contains(universe, class) { shape.special() } else { shape }
        }
    }
}
