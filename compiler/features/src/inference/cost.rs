//! Estimates what a guess would add to an image, from the bytecode of the methods that are not reachable yet.
//!
//! The search goes breadth first through the methods that calls name, and does not look for overriding ones.

use rimage_analysis::Access;
use rimage_rules::{Action, Meaning, Rule};
use rimage_universe::{Flags, Insn, MethodId, Origin, Phase};
use rustc_hash::FxHashSet;

use super::evidence::Evidence;
use super::flow::is_application;

/// The search for large parts follows at most this many further methods of the application.
const MAX_FOLLOWED: usize = 40;
/// A cheap method adds at most this many methods.
const MAX_CHEAP: usize = 8;

/// Whether the method has bytecode that the image does not hold yet.
fn is_new_code(access: &Access, method: MethodId) -> bool {
    !access.is_reachable(method) && !access.universe()[method].flags.has(Flags::ABSTRACT)
}

/// The methods that the bytecode calls, each with whether the call dispatches.
fn callees(access: &mut Access, caller: MethodId) -> Vec<(MethodId, bool)> {
    let callee = |insn: &Insn| match *insn {
        Insn::InvokeStatic(method) | Insn::InvokeDirect(method) => Some((method, false)),
        Insn::InvokeVirtual(method) | Insn::InvokeInterface { method, .. } => Some((method, true)),
        _ => None,
    };
    access.parts().0.code(caller, Phase::Run).insns.iter().filter_map(callee).collect()
}

/// The signs that the program uses the large parts of the JDK which the methods would bring in: each package outside
/// `java.base` of which they call new code, and each optional part that one of their calls may include.
pub fn needs(access: &mut Access, methods: Vec<MethodId>) -> Vec<Evidence> {
    let (mut queue, mut seen, mut found) = (methods, FxHashSet::default(), Vec::new());
    for next in 0..queue.len() + MAX_FOLLOWED {
        let Some(&caller) = queue.get(next) else { break };
        if !is_new_code(access, caller) {
            continue;
        }
        for (callee, dispatches) in callees(access, caller) {
            let (universe, owner) = (access.universe(), access.universe()[callee].owner);
            if is_application(universe, owner) {
                queue.extend(seen.insert(callee).then_some(callee));
                continue;
            }
            if matches!(&universe[owner].origin, Origin::Jdk { module } if &**module != "java.base")
                && !(dispatches || access.is_used(owner) || access.is_reachable(callee))
            {
                found.push(Evidence::package_of(&universe[owner].name));
            }
            for meaning in universe.about_method(callee) {
                if let Meaning::Triggers(Rule { action: Action::Include(parts), .. }) = meaning {
                    found.extend(parts.iter().map(|&part| Evidence::Part(part)));
                }
            }
        }
    }
    found
}

/// Whether the method adds only a few others. An abstract one may have any cost.
pub fn is_cheap(access: &mut Access, method: MethodId) -> bool {
    let mut added = vec![method];
    for next in 0..=MAX_CHEAP {
        let Some(&caller) = added.get(next) else { return true };
        if access.universe()[caller].flags.has(Flags::ABSTRACT) {
            return false;
        }
        for (callee, _) in callees(access, caller) {
            added.extend((!access.is_reachable(callee) && !added.contains(&callee)).then_some(callee));
        }
    }
    false
}
