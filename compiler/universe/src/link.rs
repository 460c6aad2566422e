//! Produces a method's [`Code`]: decodes its bytecode, inlines subroutines, checks types and links each instruction.

use std::sync::Arc;

use crate::classfile::{Bytecode, ClassFile, Op};
use crate::error::Linked;
use crate::resolve::{Site, unsupported};
use crate::synthetic::{Assembler, SiteId};
use crate::universe::Body;
use crate::*;

impl Universe {
    /// Returns the method's body in a phase. Both phases get the same `Arc` unless a substitution distinguishes them.
    pub fn code(&mut self, method: MethodId, phase: Phase) -> Arc<Code> {
        let code = self.linked_code(method, phase);
        if phase == Phase::Run { self.with_accessors(code) } else { code }
    }

    fn linked_code(&mut self, method: MethodId, phase: Phase) -> Arc<Code> {
        let entry = &self.methods[method];
        let slot = if entry.phase_bodies.iter().any(Option::is_some) { phase as usize } else { 0 };
        if let Some(code) = &entry.linked[slot] {
            return code.clone();
        }
        let code = match entry.body(phase).clone() {
            Body::Synthetic(code) => return code,
            Body::Bytecode(file, index) => self.link_bytecode(method, &file, index),
            Body::Import => Ok(self.import_code(method)),
            Body::Abstract => Err(Failure::AbstractMethod.because(format!("'{}'", self.external_name(method)))),
            Body::Deleted => Err(unsupported(&self.describe_method(method))),
            Body::Lacking if self.is_bound_at_run_time(method) => self.native_code(method),
            Body::Lacking if self[self[method].owner].origin == Origin::Application => {
                Err(Failure::UnsatisfiedLink.because(format!("'{}'", self.external_name(method))))
            }
            Body::Lacking => Err(Failure::UnsatisfiedLink.because(unsupported(&self.describe_method(method)).message)),
        };
        let code = Arc::new(code.unwrap_or_else(|error| self.failing_code(method, &error)));
        self.methods[method].linked[slot] = Some(code.clone());
        code
    }

    /// Returns the references in a method's code that do not resolve, each with its line.
    pub fn unresolved_references(&mut self, method: MethodId) -> Vec<(u16, LinkError)> {
        use Failure::*;
        const KINDS: [Failure; 6] =
            [NoClassDefFound, NoSuchField, NoSuchMethod, IllegalAccess, IncompatibleClassChange, Instantiation];
        let error = |universe: &Universe, insn: &Insn| {
            let &Insn::Fail { thrower, message } = insn else { return None };
            let failure = KINDS.into_iter().find(|&failure| universe.thrower(failure) == thrower)?;
            Some(failure.because(String::from_utf16_lossy(&universe[message])))
        };
        let (code, mut found) = (self.code(method, Phase::Run), Vec::new());
        for (insn, &line) in code.insns.iter().zip(&code.lines) {
            let error = match *insn {
                Insn::InvokeStatic(test) if self.is_failing_type_test(test) => {
                    self.code(test, Phase::Run).insns.iter().find_map(|insn| error(self, insn))
                }
                _ => error(self, insn),
            };
            found.extend(error.map(|error| (line, error)));
        }
        found
    }

    /// Returns `None` for a method without bytecode.
    pub fn null_messages(&self, method: MethodId) -> Option<NullMessages<'_>> {
        let Method { owner, name, descriptor, .. } = &self[method];
        // Look up the declared method, since a copy made by `bind_caller` has the original's offsets.
        let declared = self.declared_method(*owner, name, descriptor)?;
        let Body::Bytecode(file, index) = self.methods[declared].body(Phase::Run) else { return None };
        NullMessages::new(&file.methods[*index], &file.pool)
    }

    pub(crate) fn fail(&mut self, error: &LinkError) -> Insn {
        Insn::Fail { thrower: self.thrower(error.failure), message: self.intern_str(&error.message) }
    }

    pub(crate) fn failing_code(&mut self, method: MethodId, error: &LinkError) -> Code {
        let mut code = Assembler::for_method(self, method);
        code.fail(error);
        code.finish()
    }

    fn import_code(&mut self, method: MethodId) -> Code {
        let result = self[method].result_kind();
        let mut code = Assembler::for_method(self, method);
        code.load_arguments(..);
        code.emit([Insn::InvokeImport(method), Insn::Return(result)]);
        code.finish()
    }

    fn link_bytecode(&mut self, method: MethodId, file: &Arc<ClassFile>, index: usize) -> Linked<Code> {
        let class = self[method].owner;
        let is_substitute = file.name != self[class].name;
        let is_checked = self[class].origin == Origin::Application && !is_substitute && !file.is_patch;
        let site = Site { method, class, file: file.clone(), is_checked };
        let member = &file.methods[index];
        let attribute = member.code.as_ref().expect("only a method with code has a bytecode body");
        let (mut bytecode, mut unsafe_ops) = Bytecode::without_subroutines(attribute, &file.pool)
            .and_then(|mut bytecode| {
                let unsafe_ops = is_checked.then(|| verify::check(self, class, (file, member), &mut bytecode));
                Ok((bytecode, unsafe_ops.transpose()?.unwrap_or_default()))
            })
            .map_err(|cause| {
                self.warn(&site, Failure::Verify.because(format!("{cause} in {}", self.describe_method(method))))
            })?;

        let mut code = Code {
            max_locals: bytecode.max_locals,
            synchronized: member.flags.has(Flags::SYNCHRONIZED),
            ..Code::default()
        };
        for (label, op) in (0..).zip(bytecode.ops) {
            let id = SiteId { method: index as u32, label };
            let linked = unsafe_ops.remove(&label).map_or_else(|| self.link_op(&site, id, op), Err);
            code.insns.push(linked.unwrap_or_else(|error| self.fail(&error)));
        }
        if is_substitute {
            // A stack trace names the target's source file, in which the substitute's line numbers would mislead.
            bytecode.lines.fill(0);
        } else if self[class].origin != Origin::Runtime {
            code.offsets = bytecode.offsets;
        }
        code.lines = bytecode.lines;
        for catch in bytecode.handlers {
            // Drop a handler whose class cannot be loaded, since no instance of that class is ever thrown.
            if let Ok(class) = catch.class.map(|name| self.load_reference(&name)).transpose() {
                code.handlers.push(Handler { start: catch.start, end: catch.end, target: catch.target, class });
            }
        }
        if self.c_interface.concerns(&file.name) {
            self.lower_c_intrinsics(method, &mut code)?;
        }
        Ok(code)
    }

    fn link_op(&mut self, site: &Site, id: SiteId, op: Op) -> Linked<Insn> {
        match op {
            Op::Plain(plain) => Ok(plain.into()),
            Op::Ldc(index, _) => self.link_constant(site, index, 0),
            Op::Field(access, member) => self.link_field(site, access, &member),
            Op::Invoke(invoke, member) => self.link_invoke(site, invoke, &member),
            Op::InvokeDynamic(dynamic) => self.link_call_site(site, id, &dynamic),
            Op::New(name) => self.link_new(site, &name),
            Op::NewArray(ty, 1) => {
                // The instruction names the component type, so a loading error must name it too.
                let component = ty.component().ok_or_else(|| Failure::NoClassDefFound.because(&*ty.name))?;
                self.load_type(&component)?;
                self.resolve_class(site, &ty.name).map(Insn::NewArray)
            }
            Op::NewArray(ty, dimensions) => {
                let class = self.resolve_class(site, &ty.name)?;
                Ok(self.new_array(class, dimensions))
            }
            Op::CheckCast(name) => Ok(match self.resolve_class(site, &name) {
                Ok(class) => Insn::CheckCast(class),
                Err(error) => self.failing_type_test(&error, Kind::Ref),
            }),
            Op::InstanceOf(name) => Ok(match self.resolve_class(site, &name) {
                Ok(class) => Insn::InstanceOf(class),
                Err(error) => self.failing_type_test(&error, Kind::Int),
            }),
            Op::Jsr(_) | Op::Ret(_) => unreachable!("subroutines are inlined before linking"),
        }
    }

    /// Records a warning that the application's code will throw `error`, which its author may not expect.
    pub(crate) fn warn(&mut self, site: &Site, error: LinkError) -> LinkError {
        let warning = format!("{} will fail at run time with {error}", self.describe_method(site.method));
        if site.is_checked && !self.warnings.contains(&warning) {
            self.warnings.push(warning);
        }
        error
    }
}
