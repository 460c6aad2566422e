//! What the implementation of a native method works with.

use rimage_ir::Const;
use rimage_universe::{ClassId, MethodId, Universe};

use crate::abort::{Cause, Outcome, abort};
use crate::values::ToJava;
use crate::vm::Vm;

/// A call of a native method. The result of a `void` method is ignored, and by convention is null.
pub struct Call<'a> {
    pub vm: &'a mut Vm,
    pub universe: &'a mut Universe,
    pub method: MethodId,
    pub args: &'a [Const],
    /// The creator of the objects that count as allocated by the calling code.
    pub creator: Option<ClassId>,
}

impl Call<'_> {
    /// A `String` argument.
    pub fn text(&self, index: usize) -> Outcome<String> {
        let text = self.args[index].object().and_then(|string| self.vm.store.text(self.universe, string));
        text.map_or_else(|| abort("a name is null"), Ok)
    }

    /// A `Class` argument.
    pub fn class(&self, index: usize) -> Outcome<ClassId> {
        self.vm.class_for(self.args[index])
    }

    /// An integral argument.
    pub fn number(&self, index: usize) -> i64 {
        number(self.args[index])
    }

    pub fn value(&mut self, value: impl ToJava) -> Const {
        value.to_java(&mut self.vm.store, self.universe)
    }

    pub fn array(&mut self, component: &str, elements: impl IntoIterator<Item: ToJava>) -> Const {
        self.vm.store.new_array(self.universe, component, elements)
    }

    /// Allocates a string that is not interned, and that counts as allocated by the calling code.
    pub fn new_string(&mut self, text: &str) -> Outcome<Const> {
        self.vm.spend(text.len() as u64)?;
        let store = &mut self.vm.store;
        let string = store.strings.new_string(&mut store.heap, self.universe, &Vec::from_iter(text.encode_utf16()));
        let bytes = store.heap.field(string, &self.universe[store.strings.value]);
        self.vm.attribute(bytes.object().expect("a string has its bytes"), self.creator);
        Ok(self.vm.attribute(string, self.creator))
    }

    /// Aborts because the method has no meaning at build time.
    pub fn unsupported<T>(&self) -> Outcome<T> {
        Cause::NeedsRunTime.abort(format!("it calls {}", self.universe.describe_method(self.method)))
    }
}

pub(crate) fn number(value: Const) -> i64 {
    match value {
        Const::Int(value) => value.into(),
        Const::Long(value) => value,
        _ => panic!("type-checked code has a number here, not {value:?}"),
    }
}
