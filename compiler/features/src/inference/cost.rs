//! Finds the methods that would bring a whole module of the JDK into an image, such as one that opens a window.

use rimage_analysis::Access;
use rimage_universe::{Insn, MethodId, Origin, Phase};
use rustc_hash::FxHashSet;

use super::flow::is_application;

/// The search follows at most this many methods of the application that are not reachable yet.
const MAX_METHODS: usize = 40;

/// The classes outside `java.base` of which the method calls code that is not reachable yet. The search goes breadth
/// first through the methods that calls name, and does not look for overriding ones.
pub fn optional_classes(access: &mut Access, method: MethodId) -> Vec<String> {
    let (mut queue, mut seen, mut found) = (vec![method], FxHashSet::default(), Vec::new());
    for next in 0..MAX_METHODS {
        let Some(&caller) = queue.get(next) else { break };
        let declared = &access.universe()[caller];
        if access.is_reachable(caller) || declared.flags.has(rimage_universe::Flags::ABSTRACT) {
            continue;
        }
        for insn in &access.parts().0.code(caller, Phase::Run).insns {
            let (Insn::InvokeStatic(callee) | Insn::InvokeDirect(callee)) = *insn else {
                if let Insn::InvokeVirtual(callee) = *insn
                    && is_application(access.universe(), access.universe()[callee].owner)
                {
                    queue.extend(seen.insert(callee).then_some(callee));
                }
                continue;
            };
            let owner = &access.universe()[access.universe()[callee].owner];
            match &owner.origin {
                Origin::Application => queue.extend(seen.insert(callee).then_some(callee)),
                Origin::Jdk { module }
                    if &**module != "java.base" && !access.is_used(access.universe()[callee].owner) =>
                {
                    found.extend((!access.is_reachable(callee)).then(|| owner.name.to_string()));
                }
                _ => {}
            }
        }
    }
    found
}
