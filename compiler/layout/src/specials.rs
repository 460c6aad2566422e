//! The classes whose instances the collector treats specially, and the offsets of their fields that it accesses.

use rimage_abi::image::Header;
use rimage_universe::well_known::class;
use rimage_universe::{ClassId, Universe};

use crate::Types;

/// A field is `None` if its class was never loaded, and so has no instances.
pub struct Specials {
    reference: Option<ClassId>,
    soft_reference: Option<ClassId>,
    stack_owner: Option<ClassId>,
}

fn offset(universe: &Universe, class: Option<ClassId>, field: &str) -> u32 {
    let field = class.map(|class| universe.declared_field(class, field).expect("the collector's fields are declared"));
    field.map_or(0, |field| universe[field].offset)
}

impl Specials {
    pub(crate) fn new(universe: &Universe) -> Specials {
        Specials {
            // Referents stay strong unless the runtime's Java code injects this field, which shows that it processes
            // reference queues.
            reference: universe
                .loaded(class!(Reference))
                .filter(|&it| universe.declared_field(it, "hasQueue").is_some()),
            soft_reference: universe.loaded(class!(SoftReference)),
            stack_owner: universe.loaded("rimage/rt/Stack$Owner"),
        }
    }

    pub(crate) fn contains(&self, universe: &Universe, class: ClassId) -> bool {
        [self.reference, self.stack_owner].into_iter().flatten().any(|special| universe.is_subtype(class, special))
    }

    pub(crate) fn referent(&self, universe: &Universe) -> u32 {
        offset(universe, self.reference, "referent")
    }

    /// Returns an image header in which only the fields about these classes are set.
    pub fn header(&self, universe: &Universe, types: &Types) -> Header {
        let soft = self.soft_reference.map_or(0..0, |class| types.subtree(universe, class));
        Header {
            referent: self.referent(universe),
            discovered: offset(universe, self.reference, "discovered"),
            has_queue: offset(universe, self.reference, "hasQueue"),
            soft_start: soft.start,
            soft_end: soft.end,
            stack_owner: self.stack_owner.and_then(|class| types.number(class)).unwrap_or(u32::MAX),
            stack_address: offset(universe, self.stack_owner, "address"),
            ..Header::default()
        }
    }
}
