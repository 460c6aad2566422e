//! The rules for an application's initializers. One runs at build time only if it would compute the same at any
//! later moment, and if no other code could tell that it has run:
//!
//! - it writes only its own statics, objects that it made, and a few caches whose contents no one can observe;
//! - of other state it reads only what never changes;
//! - it takes no part in a cycle of initializers, whose result depends on where the program enters it;
//! - what it leaves behind is small, since a large table is smaller as the code that fills it.

use rimage_ir::{Const, ObjId};
use rimage_universe::well_known::class;
use rimage_universe::{ClassId, FieldId, Flags, Mark, Storage, Universe};
use rustc_hash::FxHashSet;

use crate::Snapshot;
use crate::heap::Object;
use crate::initialization::Obstacle;
use crate::policy::{Trust, outermost};
use crate::transaction::{Outcome, defer};

const MAX_SURVIVING_BYTES: u32 = 32 << 10;

/// Fields of the JDK that only remember a result.
const CACHES: &[(&str, &[&str])] =
    &[(class!(String), &["hash", "hashIsZero"]), (class!(Enum), &["hash"]), (class!(Class), &["enumConstants"])];

/// Classes of the JDK, with their nested ones, whose fields are all either set once or such caches.
const SETTLED: &[&str] = &[
    class!(BigDecimal),
    class!(BigInteger),
    class!(Pattern),
    class!(SharedSecrets),
    "rimage/rt/reflect/Attribute",
    "rimage/rt/reflect/Member",
    "rimage/rt/reflect/MemberList",
    "rimage/rt/text/SharedLocales",
];

/// Arrays that compilers generate and that no source code can name.
fn is_generated_table(universe: &Universe, field: FieldId) -> bool {
    let field = &universe[field];
    field.flags.has(Flags::SYNTHETIC) && (field.name.ends_with("$VALUES") || field.name.starts_with("$SwitchMap$"))
}

fn is_cache(universe: &Universe, field: FieldId) -> bool {
    let field = &universe[field];
    let owner = &*universe[field.owner].name;
    CACHES.iter().any(|(class, fields)| *class == owner && fields.contains(&&*field.name))
        || SETTLED.contains(&outermost(owner))
}

impl Snapshot {
    /// The application class whose initializer is running.
    #[inline]
    pub(crate) fn speculating(&self) -> Option<ClassId> {
        if let Trust::Application(class) = self.transaction.trust { Some(class) } else { None }
    }

    #[inline]
    fn is_foreign(&self, object: ObjId) -> bool {
        self.speculating().is_some_and(|class| self.heap[object].maker != Some(class))
    }

    #[inline]
    pub(crate) fn check_field_read(
        &mut self,
        universe: &Universe,
        object: ObjId,
        field: FieldId,
        value: Const,
    ) -> Outcome<()> {
        if !self.is_foreign(object) {
            return Ok(());
        }
        let is_cache = is_cache(universe, field);
        let is_stable = universe[field].marks.has(Mark::Stable);
        // A field of a wider type, such as an element of `List.of`, may hold an array of the program's.
        if (is_cache || is_stable) && universe[field].ty.name.starts_with('[') {
            self.freeze(value);
        }
        let is_class_fact = self.mirrored(object).is_some() && is_stable;
        if is_cache || is_class_fact || universe.mutability(field).keeps(value.is_zero()) {
            return Ok(());
        }
        self.check_never_written(universe, field)
    }

    fn check_never_written(&mut self, universe: &Universe, field: FieldId) -> Outcome<()> {
        if self.is_never_written(field) {
            self.assumed_constant.push(field);
            return Ok(());
        }
        self.transaction.obstacle = Some(Obstacle::Field(field));
        defer(format!("it reads {}, which other code can change", universe.describe_field(field)))
    }

    #[inline]
    pub(crate) fn check_field_write(&self, universe: &Universe, object: ObjId, field: FieldId) -> Outcome<()> {
        if self.is_foreign(object) && !is_cache(universe, field) {
            return defer(format!("it writes {} of an object that it did not make", universe.describe_field(field)));
        }
        Ok(())
    }

    pub(crate) fn check_static_read(&mut self, universe: &Universe, field: FieldId, value: Const) -> Outcome<()> {
        if self.speculating().is_none_or(|class| class == universe[field].owner) {
            return Ok(());
        }
        if is_generated_table(universe, field) {
            self.freeze(value);
        }
        if is_cache(universe, field) || universe.mutability(field).keeps(value.is_zero()) {
            return Ok(());
        }
        self.check_never_written(universe, field)
    }

    pub(crate) fn check_static_write(&self, universe: &Universe, field: FieldId) -> Outcome<()> {
        if self.speculating().is_some_and(|class| class != universe[field].owner) {
            return defer(format!("it writes {}", universe.describe_field(field)));
        }
        Ok(())
    }

    /// For reads that name no field. The arrays that the JDK's initializers made are its private tables.
    #[inline]
    pub(crate) fn check_contents_read(&self, object: ObjId) -> Outcome<()> {
        let is_table = |it: &Object| it.maker.is_none() && it.element.is_some() && !it.is_static_cell;
        if self.is_foreign(object) && !is_table(&self.heap[object]) {
            return defer("it reads an object that other code can change");
        }
        Ok(())
    }

    #[inline]
    pub(crate) fn check_contents_write(&self, object: ObjId) -> Outcome<()> {
        if self.is_foreign(object) { defer("it writes to an object that it did not make") } else { Ok(()) }
    }

    /// Notes that an array's elements never change.
    fn freeze(&mut self, value: Const) {
        if let Some(array) =
            value.object().filter(|&array| self.heap[array].element.is_some() && self.is_foreign(array))
        {
            self.heap[array].maker = None;
        }
    }

    /// For a use of `class` while its initialization is under way.
    pub(crate) fn check_cycle(&self, universe: &Universe, class: ClassId) -> Outcome<()> {
        if self.speculating().is_some_and(|current| current != class) && universe.class_initializer(class).is_some() {
            return defer(format!("its initializer forms a cycle with that of {}", universe.java_name(class)));
        }
        Ok(())
    }

    /// For the end of an initializer.
    pub(crate) fn check_survivors(&self, universe: &Universe) -> Outcome<()> {
        let Some(class) = self.speculating() else { return Ok(()) };
        let mut pending: Vec<Const> =
            universe[class].fields.iter().filter_map(|&field| self.stored_static(field)).collect();
        let (mut seen, mut bytes) = (FxHashSet::default(), 0);
        while let Some(value) = pending.pop() {
            let Some(id) = value.object().filter(|&id| !self.is_foreign(id) && seen.insert(id)) else { continue };
            let object = &self.heap[id];
            bytes += object.size;
            if bytes > MAX_SURVIVING_BYTES {
                return defer(format!("its objects take more than {MAX_SURVIVING_BYTES} bytes"));
            }
            if object.element == Some(Storage::Ref) {
                pending.extend((0..object.length).map(|index| self.heap.element(id, index)));
            }
            let fields = universe.instance_fields(object.class).map(|field| &universe[field]);
            pending.extend(fields.map(|field| self.heap.read(id, field.offset, field.ty.storage)));
        }
        Ok(())
    }
}
