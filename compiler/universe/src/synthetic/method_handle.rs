//! Links calls of method handles. A call site asks `rimage.rt.invoke.Handles` for the handle's plan, which folds if the
//! handle is constant, and passes it its arguments without boxing them.

use rimage_classfile::Signature;
use rimage_jdk::{class, descriptor};

use super::Assembler;
use super::assembler::{int, mirror};
use super::invokers::{array_of, erased, letters};
use crate::classfile::{Behavior, Invoke, MemberRef};
use crate::error::Linked;
use crate::resolve::Site;
use crate::*;

const HANDLES: &str = "rimage/rt/invoke/Handles";
const PLAN: &str = "rimage/rt/invoke/Plan";
const REGISTER_CALL: &str = "rimage/rt/invoke/RegisterCall";

fn with_first(class: &str, signature: &Signature) -> Signature {
    let params = [Type::reference(class)].into_iter().chain(signature.params.clone()).collect();
    Signature { params, result: signature.result.clone() }
}

impl Universe {
    /// Links `invoke`, `invokeExact` or the JDK's own `invokeBasic`.
    pub(super) fn link_handle_call(&mut self, member: &MemberRef) -> Linked<Insn> {
        let key = format!("{}{}", member.name, member.descriptor);
        let site = Signature::parse(&member.descriptor)?;
        let call = self.shared_call(&key, &member.name, with_first(class!(MethodHandle), &site), |code| {
            code.load_argument(0);
            if &*member.name == "invokeBasic" {
                return code.run_plan("basic", descriptor!(MethodHandle), &site);
            }
            code.site_type(&site)?;
            let finder = if &*member.name == "invoke" { "adapted" } else { "exact" };
            code.run_plan(finder, descriptor!(MethodHandle, MethodType), &site)
        })?;
        if let Insn::InvokeStatic(method) = call {
            [Mark::TakesReceiver, Mark::ForceInline].into_iter().for_each(|mark| self.mark(method, mark));
        }
        Ok(call)
    }

    /// Returns the call of a method that takes a plan and arguments of an erased signature.
    fn plan_runner(
        &mut self,
        name: &str,
        site: &Signature,
        write: fn(&mut Assembler, &Signature) -> Linked<()>,
    ) -> Linked<Insn> {
        let name = format!("{name}${}", letters(site));
        let call = self.shared_call(&name, &name, with_first(PLAN, site), |code| write(code, site))?;
        if let Insn::InvokeStatic(method) = call {
            self.mark(method, Mark::Unfolded);
        }
        Ok(call)
    }
}

fn run_directly(code: &mut Assembler, site: &Signature) -> Linked<()> {
    let ((shape, call), in_frame) = (code.universe.shape_class(site)?, code.label());
    let (invoker, done) = (code.local(Kind::Ref), Insn::Return(site.result.as_ref().map(Type::kind)));
    code.own_field(PLAN, "direct")?;
    code.emit([invoker.store(), invoker.load(), Insn::InstanceOf(shape), Insn::IfZero(Kind::Int, Cond::Eq, in_frame)]);
    code.emit([invoker.load(), Insn::CheckCast(shape)]);
    code.load_arguments(1..);
    code.emit([Insn::InvokeVirtual(call), done.clone()]);
    code.bind(in_frame);
    code.load_arguments(..);
    let run = code.universe.plan_runner("runInFrame", site, run_in_frame)?;
    code.emit([run, done]);
    Ok(())
}

fn run_in_frame(code: &mut Assembler, site: &Signature) -> Linked<()> {
    let frame = [code.local(Kind::Ref), code.local(Kind::Ref)];
    for (array, name) in frame.into_iter().zip([descriptor!([Object]), descriptor!([long])]) {
        let class = code.universe.load(name)?;
        code.own_field(PLAN, "size")?;
        code.emit([Insn::NewArray(class), array.store()]);
    }
    for (index, param) in site.params.iter().enumerate() {
        code.emit([array_of(frame, param).load(), int(index as i32), code.argument(index + 1).load()]);
        code.store_slot(param)?;
    }
    code.own_field(PLAN, "first")?;
    code.emit(frame.map(|array| array.load()));
    code.call("rimage/rt/invoke/Step", "runAll", descriptor!(fn([Object], [long])))?;
    if let Some(result) = &site.result {
        code.emit([array_of(frame, result).load()]);
        code.own_field(PLAN, "result")?;
        code.load_slot(result)?;
    }
    code.emit([Insn::Return(site.result.as_ref().map(Type::kind))]);
    Ok(())
}

impl Assembler<'_> {
    fn site_type(&mut self, site: &Signature) -> Linked<()> {
        let name = format!("rimage/rt/MethodType{}", site.descriptor());
        let ty = Type::reference(class!(MethodType));
        let load = self.universe.named_constant(name.into(), Origin::Runtime, ty, |code| code.method_type(site))?;
        self.emit([load]);
        Ok(())
    }

    /// Gets a plan from the method of `Handles` that takes the values on the stack, runs it with the arguments after
    /// the first, and returns its result.
    fn run_plan(&mut self, finder: &str, on_stack: &str, site: &Signature) -> Linked<()> {
        self.call(HANDLES, finder, &format!("({on_stack})L{PLAN};"))?;
        self.call_c_directly(site)?;
        self.load_arguments(1..);
        let run = self.universe.plan_runner("run", &erased(site), run_directly)?;
        self.emit([run]);
        site.result.iter().filter(|ty| ty.storage == Storage::Ref).try_for_each(|ty| self.unbox_exactly(ty))?;
        self.emit([Insn::Return(site.result.as_ref().map(Type::kind))]);
        Ok(())
    }

    /// If the site's types suit a `RegisterCall`, and the plan on the stack has one, calls that and returns.
    fn call_c_directly(&mut self, site: &Signature) -> Linked<()> {
        let is_foreign = |ty: &Type| ty.storage != Storage::Ref || *ty.name == *class!(MemorySegment);
        let arguments = |is_wanted: fn(Kind) -> bool| {
            Vec::from_iter((1..).zip(&site.params).filter(|(_, ty)| is_wanted(ty.kind())))
        };
        let words = arguments(|kind| !matches!(kind, Kind::Float | Kind::Double));
        let floats = arguments(|kind| matches!(kind, Kind::Float | Kind::Double));
        let segments = arguments(|kind| kind == Kind::Ref);
        if !site.params.iter().chain(&site.result).all(is_foreign)
            || words.len() > 6
            || floats.len() > 4
            || segments.len() > 3
        {
            return Ok(());
        }
        let (call, otherwise) = (self.local(Kind::Ref), self.label());
        let plan = self.local(Kind::Ref);
        self.emit([plan.store(), plan.load()]);
        self.field(PLAN, "toC")?;
        self.emit([call.store(), call.load(), Insn::IfZero(Kind::Ref, Cond::Eq, otherwise)]);
        let gives_segment = site.result.as_ref().is_some_and(|ty| ty.storage == Storage::Ref);
        self.emit(vec![call.load(); 1 + usize::from(gives_segment)]);
        for (registers, count) in [(words, 6), (floats, 4)] {
            for &(index, ty) in &registers {
                if ty.storage == Storage::Ref {
                    self.emit([call.load(), self.argument(index).load()]);
                    self.call(REGISTER_CALL, "address", descriptor!(fn(MemorySegment) -> long))?;
                } else {
                    self.load_argument(index);
                    self.value_to_bits(ty)?;
                }
            }
            self.emit(vec![Insn::Const(Literal::Long(0)); count - registers.len()]);
        }
        segments.iter().for_each(|&(index, _)| self.load_argument(index));
        self.emit(vec![Insn::Const(Literal::Null); 3 - segments.len()]);
        self.call(REGISTER_CALL, "call", &format!("({}{})J", "J".repeat(10), descriptor!(MemorySegment).repeat(3)))?;
        match &site.result {
            Some(_) if gives_segment => self.call(REGISTER_CALL, "segment", descriptor!(fn(long) -> MemorySegment))?,
            Some(ty) => self.bits_to_value(ty)?,
            None => self.pop(Kind::Long),
        }
        self.emit([Insn::Return(site.result.as_ref().map(Type::kind))]);
        self.bind(otherwise);
        self.emit([plan.load()]);
        Ok(())
    }

    /// Writes the body of an access mode for a `VarHandle` that works through method handles.
    pub(super) fn access_through_handles(&mut self, mode: &str, site: &Signature) -> Linked<()> {
        self.load_argument(0);
        self.string(mode);
        self.site_type(site)?;
        self.run_plan("accessor", descriptor!(VarHandle, String, MethodType), site)
    }

    /// Pushes a `MethodHandle` constant.
    pub(super) fn handle_constant(&mut self, site: &Site, behavior: Behavior, member: &MemberRef) -> Linked<()> {
        let owner = self.universe.resolve_class(site, &member.class)?;
        self.emit([mirror(site.class), int(behavior.reference_kind().into()), mirror(owner)]);
        self.string(&member.name);
        if let Behavior::Field(_) = behavior {
            let ty = self.universe.load_type(&Type::parse(&member.descriptor)?)?;
            self.emit([mirror(ty)]);
        } else {
            self.method_type(&Signature::parse(&member.descriptor)?)?;
        }
        let descriptor = descriptor!(fn(Class, int, Class, String, Object) -> MethodHandle);
        let kind = match behavior {
            Behavior::Field(_) => "field",
            Behavior::Invoke(Invoke::Special) => "special",
            Behavior::Invoke(_) => "method",
            Behavior::Construct => "constructor",
        };
        self.call("rimage/rt/invoke/HandleConstants", kind, descriptor)
    }
}
