//! Finds the finalizers that HotSpot would run.

use crate::classfile::Bytecode;
use crate::universe::Body;
use crate::{ClassId, MethodId, Phase, Universe};

impl Universe {
    /// Returns the `finalize` that a class declares or inherits, unless it is empty. This loads and links nothing.
    pub fn finalizer(&self, class: ClassId) -> Option<MethodId> {
        let mut ancestry = self.superclasses(class);
        let method = ancestry.find_map(|class| self.declared_method(class, "finalize", "()V"))?;
        let Body::Bytecode(file, index) = self.methods[method].body(Phase::Run) else { return Some(method) };
        let bytecode = Bytecode::decode(file.methods[*index].code.as_ref()?, &file.pool).ok()?;
        (bytecode.ops.len() > 1).then_some(method)
    }
}
