//! Finds a call by which a program can define a class at run time, and so needs an open image.

use rimage_analysis::Access;
use rimage_rules::Action;
use rimage_universe::{Insn, MethodId, Origin, Phase, Universe};

/// Describes the call, if the reachable method has one that the action counts.
pub fn call(access: &mut Access, definer: MethodId, action: &Action) -> Option<String> {
    let methods = Vec::from_iter(access.callers(definer).into_iter().flat_map(|host| access.ingredients(host)));
    let (universe, counts_any) = (access.parts().0, matches!(action, Action::DefinesClasses));
    let counts =
        |universe: &Universe, it: MethodId| counts_any || universe[universe[it].owner].origin == Origin::Application;
    let caller = methods.into_iter().filter(|&it| counts(universe, it) && names(universe, it, definer)).min()?;
    Some(format!("{} calls {}", universe.describe_method(caller), universe.describe_method(definer)))
}

/// Whether the method's bytecode calls the definer, or a method that this may override.
fn names(universe: &mut Universe, method: MethodId, definer: MethodId) -> bool {
    universe.code(method, Phase::Run).insns.iter().any(|insn| match *insn {
        Insn::InvokeStatic(callee) | Insn::InvokeDirect(callee) => callee == definer,
        Insn::InvokeVirtual(callee) | Insn::InvokeInterface { method: callee, .. } => {
            universe[callee].name == universe[definer].name
        }
        _ => false,
    })
}
