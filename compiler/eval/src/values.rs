//! Lets the compiler itself create Java values and fill in objects, outside of any transaction.
//!
//! Classes and members are given by name. The names are those of the runtime's Java classes, so a wrong name is a bug
//! in rimage, and panics.

use rimage_ir::{Const, ObjId};
use rimage_universe::well_known::class;
use rimage_universe::{ClassId, FieldId, MethodId, Universe};

use crate::store::{Slot, Store};

/// A Rust value with a Java counterpart. Text becomes an interned string, a class its mirror, and `None` null.
pub trait ToJava {
    fn to_java(self, store: &mut Store, universe: &mut Universe) -> Const;
}

macro_rules! conversions {
    ($(|$value:ident: $type:ty, $store:pat_param, $universe:pat_param| $body:expr;)*) => {$(
        impl ToJava for $type {
            fn to_java(self, $store: &mut Store, $universe: &mut Universe) -> Const {
                let $value = self;
                $body
            }
        }
    )*};
}

conversions! {
    |value: Const, _, _| value;
    |flag: bool, _, _| Const::Int(flag.into());
    |number: i32, _, _| Const::Int(number);
    |number: i64, _, _| Const::Long(number);
    |object: ObjId, _, _| Const::Object(object);
    |class: ClassId, store, universe| Const::Object(store.mirror(universe, class));
    |text: &str, store, universe| { let text = universe.intern_str(text); Const::Object(store.string(universe, text)) };
    |text: String, store, universe| text.as_str().to_java(store, universe);
    |bytes: &[u8], store, universe| Const::Object(store.new_bytes(universe, bytes));
    |texts: Vec<String>, store, universe| store.new_array(universe, class!(String), texts);
}

impl<T: ToJava> ToJava for Option<T> {
    fn to_java(self, store: &mut Store, universe: &mut Universe) -> Const {
        self.map_or(Const::Null, |value| value.to_java(store, universe))
    }
}

fn runtime_class(universe: &mut Universe, name: &str) -> ClassId {
    universe.load(name).unwrap_or_else(|error| panic!("the runtime lacks {name}: {error}"))
}

/// The only method of that name in a class of the runtime.
pub fn runtime_method(universe: &mut Universe, class: &str, name: &str) -> MethodId {
    let owner = runtime_class(universe, class);
    let method = universe[owner].methods.iter().copied().find(|&method| *universe[method].name == *name);
    method.unwrap_or_else(|| panic!("{class} has no method {name}"))
}

impl Store {
    pub fn field_named(&self, universe: &Universe, object: ObjId, name: &str) -> FieldId {
        let class = self.heap[object].class;
        let found = universe.instance_fields(class).filter(|&field| *universe[field].name == *name);
        found.last().unwrap_or_else(|| panic!("{} has no field {name}", universe[class].name))
    }

    pub fn named_field(&self, universe: &Universe, object: ObjId, name: &str) -> Const {
        self.heap.field(object, &universe[self.field_named(universe, object, name)])
    }

    /// Allocates an instance with these field values. No constructor runs.
    pub fn new_object(&mut self, universe: &mut Universe, class: &str, fields: &[(&str, Const)]) -> ObjId {
        let class = runtime_class(universe, class);
        let object = self.heap.new_instance(universe, class);
        for &(name, value) in fields {
            self.heap.set_field(object, &universe[self.field_named(universe, object, name)], value);
        }
        object
    }

    pub fn new_array(
        &mut self,
        universe: &mut Universe,
        component: &str,
        elements: impl IntoIterator<Item: ToJava>,
    ) -> Const {
        let elements: Vec<Const> = elements.into_iter().map(|element| element.to_java(self, universe)).collect();
        let component = runtime_class(universe, component);
        let class = universe.array_of(component);
        let array = self.heap.new_array(universe, class, elements.len() as u32);
        (0..).zip(elements).for_each(|(index, element)| self.heap.set_element(array, index, element));
        Const::Object(array)
    }

    /// Patches a field, if it does not have that value already. See [`Store::patch`].
    pub fn set_field(&mut self, universe: &Universe, object: ObjId, name: &str, value: Const) {
        if self.named_field(universe, object, name) != value {
            self.patch(universe, Slot::Field(object, self.field_named(universe, object, name)), value);
        }
    }

    /// Patches a static field. See [`Store::patch`].
    pub fn set_static(&mut self, universe: &mut Universe, class: &str, name: &str, value: impl ToJava) {
        let (owner, value) = (runtime_class(universe, class), value.to_java(self, universe));
        let field = universe.declared_field(owner, name).unwrap_or_else(|| panic!("{class} has no field {name}"));
        self.patch(universe, Slot::Static(field), value);
    }
}
