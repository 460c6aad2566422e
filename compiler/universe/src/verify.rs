//! Verifies an application's method, and meets the duties that the verifier leaves by loading classes.

use std::collections::BTreeMap;

use rimage_classfile::verify::{self, Duty};
use rimage_jdk::class;

use crate::classfile::{Bytecode, ClassFile, Member};
use crate::error::Linked;
use crate::*;

/// Accepts the method or returns what is wrong. The result has an error for each instruction that must not run: it is
/// unreachable, or passes an object as a class that cannot be loaded.
pub(crate) fn check(
    universe: &mut Universe,
    class: ClassId,
    (file, method): (&ClassFile, &Member),
    code: &mut Bytecode,
) -> Result<BTreeMap<Label, LinkError>, String> {
    let superclasses = Vec::from_iter(universe.superclasses(class).skip(1).map(|it| universe[it].name.clone()));
    let verify::Verified { is_reached, duties } = verify::check(file, &superclasses, method, code)?;
    code.handlers.retain(|catch| is_reached[catch.target as usize]);
    let unreached = (0..).zip(is_reached).filter(|&(_, is_reached)| !is_reached);
    let mut unsafe_ops =
        BTreeMap::from_iter(unreached.map(|(label, _)| (label, Failure::Verify.because("unreachable code"))));
    for (label, duty) in duties {
        match universe.meets(class, &duty) {
            Ok(true) => {}
            Ok(false) => return Err(verify::located(duty.breach(), code, label)),
            Err(error) => drop(unsafe_ops.insert(label, error)),
        }
    }
    Ok(unsafe_ops)
}

impl Universe {
    fn meets(&mut self, class: ClassId, duty: &Duty) -> Linked<bool> {
        match duty {
            Duty::Assignable { from, to } => self.is_assignable(from, to),
            Duty::Catchable(caught) => self.is_assignable(caught, class!(Throwable)),
            Duty::Protected { member, receiver } => {
                let named = self.load_reference(&member.class)?;
                let found = match Type::parse(&member.descriptor) {
                    Ok(ty) => self.find_field(named, &member.name, &ty).map(|it| (self[it].owner, self[it].flags)),
                    Err(_) => self
                        .find_method(named, &member.name, &member.descriptor)
                        .map(|it| (self[it].owner, self[it].flags)),
                };
                let is_restricted = |(owner, flags): (ClassId, Flags)| {
                    flags.has(Flags::PROTECTED) && !self.in_same_package(class, owner)
                };
                Ok(!found.is_some_and(is_restricted) || self.is_assignable(receiver, &self[class].name.clone())?)
            }
        }
    }

    fn is_assignable(&mut self, from: &str, to: &str) -> Linked<bool> {
        match (self.load_reference(to), self.load_reference(from)) {
            (Ok(to), Ok(from)) => Ok(self.is_interface(to) || self.is_subtype(from, to)),
            // A value whose class cannot be loaded can only be null, or an array of nulls, since the last case rejects
            // all else.
            (Ok(to), Err(_)) => Ok(!from.starts_with('[') || self.is_interface(to)),
            (Err(_), Err(_)) if !from.starts_with('[') => Ok(true),
            (Err(error), _) => Err(error),
        }
    }
}
