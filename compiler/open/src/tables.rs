//! Writes what the interpreter needs to know about the image's own classes. `rimage.rt.open.Image` reads it.
//!
//! A class's record is a sequence of varints:
//!
//! - whether it has a class file, and then the number of that file's fields;
//! - for each field `place << 2 | is volatile << 1 | has accessors`, and then its getter and setter if it has those. The
//!   place is an offset, or for a static field one more than the index of its cell among the objects, or zero;
//! - the number of methods that follow. Each has one more than its index in the file, or else a zero, its flags, and the
//!   indices of its name and descriptor; and then its code.
//!
//! Compiled code is written as one more than the number of its entry and the index of its thunk, or as zero for none.

use rimage_abi::varint;
use rimage_ir::{Const, ObjId};
use rimage_universe::well_known::class;
use rimage_universe::{ClassId, Flags, MethodId, Shape};
use rustc_hash::FxHashMap;

use crate::Widening;

pub const IMAGE: &str = "rimage/rt/open/Image";

struct Writer<'w, 'a> {
    widening: &'w mut Widening<'a>,
    bytes: Vec<u8>,
    objects: Vec<ObjId>,
    indices: FxHashMap<ObjId, u32>,
    entries: Vec<MethodId>,
    /// The index of each listed method among the methods that the interpreter has for its class.
    positions: FxHashMap<MethodId, usize>,
}

/// Returns the methods that have an entry, by its number.
pub fn store(widening: &mut Widening) -> Vec<MethodId> {
    let (objects, indices, entries, positions) = Default::default();
    let mut writer = Writer { widening, bytes: vec![0], objects, indices, entries, positions };
    let mut named = Vec::new();
    for (class, mirror) in writer.widening.program.world.mirrors.clone() {
        let universe = &*writer.widening.universe;
        if matches!(universe[class].shape, Shape::Instance | Shape::Interface) {
            named.extend(
                (!universe.is_invoker(class))
                    .then(|| (Vec::from_iter(universe.java_name(class).encode_utf16()), mirror)),
            );
            writer.widening.snapshot.set_field(universe, mirror, "imageRecord", Const::Int(writer.bytes.len() as i32));
            writer.record(class);
        }
    }
    named.sort_unstable();
    let mut links = Vec::new();
    for (method, is_virtual) in writer.widening.links.clone() {
        let owner = writer.index(writer.widening.program.world.mirrors[&writer.widening.universe[method].owner]);
        links.extend([owner as i32, (writer.positions[&method] as i32) << 1 | i32::from(is_virtual)].map(Const::Int));
    }

    let Writer { widening: Widening { universe, snapshot, .. }, bytes, objects, entries, .. } = writer;
    let records = Const::Object(snapshot.new_bytes(universe, &bytes));
    let targets = snapshot.new_array(universe, "rimage/rt/open/Routine", vec![Const::Null; links.len() / 2]);
    let objects = snapshot.new_array(universe, class!(Object), objects.into_iter().map(Const::Object));
    let links = snapshot.new_array(universe, "int", links);
    for (name, value) in [("records", records), ("objects", objects), ("links", links), ("linkTargets", targets)] {
        snapshot.set_static(universe, IMAGE, name, value);
    }
    let classes = snapshot.new_array(universe, class!(Class), named.into_iter().map(|entry| Const::Object(entry.1)));
    snapshot.set_static(universe, "rimage/rt/reflect/Tables", "classes", classes);
    entries
}

impl Writer<'_, '_> {
    fn number(&mut self, number: u32) {
        varint::write(&mut self.bytes, number);
    }

    fn index(&mut self, object: ObjId) -> u32 {
        *self.indices.entry(object).or_insert_with(|| {
            self.objects.push(object);
            self.objects.len() as u32 - 1
        })
    }

    fn code(&mut self, method: Option<MethodId>) {
        let Some((&method, &thunk)) = method.and_then(|it| self.widening.entries.get_key_value(&it)) else {
            return self.number(0);
        };
        self.entries.push(method);
        [self.entries.len() as u32, self.index(thunk)].into_iter().for_each(|number| self.number(number));
    }

    fn record(&mut self, class: ClassId) {
        let visible = self.widening.universe.visible_members(class);
        let (field_count, method_count) = visible.unwrap_or_default();
        [visible.is_some().into(), field_count as u32].into_iter().for_each(|number| self.number(number));
        for field in self.widening.universe[class].fields.clone().into_iter().take(field_count) {
            let Widening { universe, snapshot, .. } = self.widening;
            let (accessors, cell) = (universe.field_accessors(field), snapshot.finish_cell(universe, field));
            let (offset, is_volatile) = (universe[field].offset, universe[field].flags.has(Flags::VOLATILE));
            let place = cell.map_or(offset, |cell| self.index(cell) + 1);
            self.number(place << 2 | u32::from(is_volatile) << 1 | u32::from(accessors.is_some()));
            accessors.into_iter().flatten().for_each(|accessor| self.code(accessor));
        }
        let methods = self.widening.universe[class].methods.clone();
        self.positions.extend(methods.iter().copied().zip(0..method_count));
        let listed =
            Vec::from_iter(methods.into_iter().enumerate().filter(|(_, it)| self.widening.entries.contains_key(it)));
        self.number(listed.len() as u32);
        let mut next_added = method_count;
        for (index, method) in listed {
            if index < method_count {
                self.number(index as u32 + 1);
            } else {
                self.positions.insert(method, next_added);
                next_added += 1;
                let data = self.widening.universe[method].clone();
                let [name, descriptor] = [&data.name, &data.descriptor].map(|text| {
                    let text = self.widening.snapshot.optional_text(self.widening.universe, Some(text));
                    self.index(text.object().expect("a text is a string"))
                });
                [0, data.flags.0.into(), name, descriptor].into_iter().for_each(|number| self.number(number));
            }
            self.code(Some(method));
        }
    }
}
