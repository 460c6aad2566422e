//! Attributes the bytes of the image heap to types, and to the static fields that reach them.

use rimage_ir::ObjId;
use rimage_snapshot::Snapshot;
use rimage_universe::{Origin, Universe};
use rustc_hash::{FxHashMap, FxHashSet};

use crate::Heap;
use crate::heap::references;

pub struct Row {
    pub name: String,
    pub bytes: u64,
    pub objects: u64,
}

/// In both lists, the largest rows come first.
pub struct Usage {
    pub by_type: Vec<Row>,
    /// An object is attributed to the first static field that reaches it, and the application's fields are tried first.
    pub by_root: Vec<Row>,
}

impl Usage {
    pub fn of(universe: &Universe, snapshot: &Snapshot, heap: &Heap) -> Usage {
        let row = |name: String, objects: &[ObjId]| Row {
            name,
            bytes: objects.iter().map(|&object| heap.size_of(universe, snapshot, object)).sum(),
            objects: objects.len() as u64,
        };
        let mut unclaimed: FxHashSet<ObjId> = heap.objects.iter().map(|placed| placed.0).collect();
        let mut by_class: FxHashMap<_, Vec<ObjId>> = FxHashMap::default();
        unclaimed.iter().for_each(|&object| by_class.entry(snapshot.class_of(object)).or_default().push(object));
        let by_type = by_class.into_iter().map(|(class, objects)| row(universe.source_name(class), &objects)).collect();

        let mut roots: Vec<_> = snapshot.static_objects(universe).collect();
        // The intern table is skipped, because it only lists strings that something else holds.
        roots.retain(|&(field, _)| &*universe[universe[field].owner].name != "rimage/rt/Interning");
        roots.sort_by_key(|&(field, _)| universe[universe[field].owner].origin != Origin::Application);
        let (mut by_root, mut seen) = (Vec::new(), FxHashSet::default());
        for (field, root) in roots {
            let (mut pending, mut claimed) = (vec![root], Vec::new());
            while let Some(object) = pending.pop() {
                // The root itself may have been folded away, while the objects that it holds remain as constants.
                if snapshot.mirrored(object).is_none() && (heap.holds(object) || object == root) && seen.insert(object)
                {
                    claimed.extend(unclaimed.take(&object));
                    let fields = heap.kept_fields.get(&snapshot.class_of(object));
                    let all = || universe.instance_fields(snapshot.class_of(object)).collect();
                    let fields = fields.filter(|_| heap.holds(object)).cloned().unwrap_or_else(all);
                    let is_own = |it: &ObjId| heap.holds(object) || snapshot.class_of(*it) != universe.known().string;
                    pending.extend(references(universe, snapshot, object, &fields).into_iter().filter(is_own));
                }
            }
            by_root.extend((!claimed.is_empty()).then(|| row(universe.describe_field(field), &claimed)));
        }
        by_root.push(row("(classes, and constants in code)".into(), &Vec::from_iter(unclaimed)));
        let sorted = |mut rows: Vec<Row>| {
            rows.sort_by(|a, b| (b.bytes, &a.name).cmp(&(a.bytes, &b.name)));
            rows
        };
        Usage { by_type: sorted(by_type), by_root: sorted(by_root) }
    }
}
