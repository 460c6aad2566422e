//! Verifies the types in a method by inference (JVMS 4.10.2), for every class file version.
//!
//! The verifier checks the kinds and depth of the stack, local variables, the assignability of arguments, fields,
//! results and array elements, the use of objects before their constructor, protected access, and the targets of
//! `invokespecial`.
//!
//! It does not read `StackMapTable`, so a wrong one is not an error. Unreachable code is not checked, and must not run.
//! As on the JVM, any reference passes for an interface type.
//!
//! The verifier loads no class. What depends on other classes it leaves to its caller, as a list of [`Duty`].

mod instruction;
mod types;

use alloc::collections::{BTreeMap, BTreeSet};

use types::{Checked, Frame, Slot};

use crate::prelude::*;
use crate::*;

/// Bounds on the work. A frame is kept for each jump target and merged along each edge, so a short method could
/// otherwise exhaust memory or time.
const MAX_SLOTS_KEPT: usize = 1 << 24;
const MAX_SLOTS_MERGED: usize = 1 << 29;

/// What must also hold for an instruction to be safe.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Duty {
    /// `to` is an interface, or `from` itself or one of its superclasses. Only `from` can be an array type.
    Assignable {
        from: Name,
        to: Name,
    },
    Catchable(Name),
    /// If this member of a superclass is protected and in another package, the receiver must be assignable to the class
    /// that is being verified (JVMS 4.10.1.8).
    Protected {
        member: MemberRef,
        receiver: Name,
    },
}

impl Duty {
    /// The cause of the `VerifyError` if the duty is not met.
    pub fn breach(&self) -> &'static str {
        match self {
            Duty::Assignable { .. } => "Bad type on operand stack",
            Duty::Catchable(_) => "Catch type is not a subclass of Throwable",
            Duty::Protected { .. } => "Bad access to protected data",
        }
    }
}

pub struct Verified {
    pub is_reached: Vec<bool>,
    pub duties: BTreeSet<(Label, Duty)>,
}

struct Verifier<'a> {
    file: &'a ClassFile,
    superclasses: &'a [Name],
    method: &'a Member,
    signature: Signature,
    code: &'a Bytecode,
    /// The instruction being checked.
    label: Label,
    /// The frames at the entry and at the targets of jumps and handlers.
    frames: BTreeMap<Label, Frame>,
    pending: BTreeSet<Label>,
    slots_kept: usize,
    slots_merged: usize,
    duties: BTreeSet<(Label, Duty)>,
}

/// Checks the code of a method of `file`, whose superclasses are given nearest first. The code has no subroutines.
pub fn check(file: &ClassFile, superclasses: &[Name], method: &Member, code: &Bytecode) -> Result<Verified, String> {
    let mut is_target = vec![false; code.ops.len()];
    let targets = code.ops.iter().flat_map(Op::targets).chain(code.handlers.iter().map(|catch| catch.target));
    targets.for_each(|target| is_target[target as usize] = true);

    let signature = Signature::parse(&method.descriptor).map_err(|cause| cause.to_string())?;
    let (label, frames, pending, slots_kept, slots_merged, duties) = Default::default();
    let mut verifier = Verifier {
        file,
        superclasses,
        method,
        signature,
        code,
        label,
        frames,
        pending,
        slots_kept,
        slots_merged,
        duties,
    };
    let mut is_reached = vec![false; code.ops.len()];
    verifier.run(&is_target, &mut is_reached).map_err(|cause| located(&cause, code, verifier.label))?;
    Ok(Verified { is_reached, duties: verifier.duties })
}

/// Adds an instruction's line to the cause of an error.
pub fn located(cause: &str, code: &Bytecode, label: Label) -> String {
    match code.lines.get(label as usize) {
        Some(line @ 1..) => format!("{cause} at line {line}"),
        _ => cause.into(),
    }
}

impl Verifier<'_> {
    fn run(&mut self, is_target: &[bool], is_reached: &mut [bool]) -> Checked {
        let caught = self.code.handlers.iter().filter_map(|catch| catch.class.clone());
        self.duties.extend(caught.map(|class| (0, Duty::Catchable(class))));
        let entry = self.entry_frame()?;
        self.flow_to(0, &entry)?;
        while let Some(start) = self.pending.pop_first() {
            let mut frame = self.frames[&start].clone();
            for label in start.. {
                let op = self.code.ops.get(label as usize).ok_or("Falling off the end of the code")?;
                if label != start && is_target[label as usize] {
                    self.flow_to(label, &frame)?;
                    break;
                }
                (self.label, is_reached[label as usize]) = (label, true);
                self.flow_to_handlers(&frame)?;
                self.step(op, &mut frame)?;
                if frame.stack.len() > self.code.max_stack.into() {
                    return Err("Operand stack overflow".into());
                }
                if !op.falls_through() {
                    break;
                }
            }
        }
        Ok(())
    }

    fn entry_frame(&self) -> Checked<Frame> {
        let method = self.method;
        let is_constructor = &*method.name == "<init>";
        let mut frame = Frame { locals: Vec::new(), stack: Vec::new(), this_is_uninitialized: is_constructor };
        if !method.flags.has(Flags::STATIC) {
            frame.push(if is_constructor { Slot::UninitializedThis } else { Slot::named(self.class_name()) });
        }
        self.signature.params.iter().for_each(|param| frame.push(Slot::of(param)));
        if frame.stack.len() > self.code.max_locals.into() {
            return Err("Arguments can't fit into locals".into());
        }
        frame.locals = core::mem::take(&mut frame.stack);
        frame.locals.resize(self.code.max_locals.into(), Slot::Top);
        Ok(frame)
    }

    fn class_name(&self) -> &Name {
        &self.file.name
    }

    fn flow_to(&mut self, target: Label, frame: &Frame) -> Checked {
        let slots = frame.locals.len() + frame.stack.len();
        self.slots_merged += slots;
        self.slots_kept += if self.frames.contains_key(&target) { 0 } else { slots };
        if self.slots_kept > MAX_SLOTS_KEPT || self.slots_merged > MAX_SLOTS_MERGED {
            return Err("Too many variables and branches to check".into());
        }
        let changed = match self.frames.get_mut(&target) {
            Some(known) => known.merge(frame)?,
            None => self.frames.insert(target, frame.clone()).is_none(),
        };
        self.pending.extend(changed.then_some(target));
        Ok(())
    }

    fn flow_to_handlers(&mut self, frame: &Frame) -> Checked {
        let label = self.label;
        for catch in self.code.handlers.iter().filter(|catch| (catch.start..catch.end).contains(&label)) {
            let stack = vec![Slot::named(catch.class.as_deref().unwrap_or(THROWABLE))];
            self.flow_to(catch.target, &Frame { locals: frame.locals.clone(), stack, ..*frame })?;
        }
        Ok(())
    }

    fn is_assignable(&mut self, from: &str, to: &str) -> bool {
        if from == to || to == OBJECT {
            return true;
        }
        if let Some(wanted) = Type::reference(to).component() {
            return Type::reference(from).component().is_some_and(|given| match (given.storage, wanted.storage) {
                (Storage::Ref, Storage::Ref) => self.is_assignable(&given.name, &wanted.name),
                (given, wanted) => given == wanted,
            });
        }
        self.duties.insert((self.label, Duty::Assignable { from: from.into(), to: to.into() }));
        true
    }
}
