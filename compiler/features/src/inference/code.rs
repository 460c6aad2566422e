//! Takes evidence from the instructions of the application's reachable methods.

use rimage_analysis::Access;
use rimage_ir::{Check, Const, Function, Inst, Op};
use rimage_snapshot::MemberKind;
use rimage_universe::well_known::class;
use rimage_universe::{ClassId, FieldId, Flags, MethodId, Universe};
use rustc_hash::FxHashSet;

use super::evidence::{Evidence, Why};
use super::flow::is_application;
use super::resources::ProtocolSign;
use super::uses::Uses;
use super::{Inference, names};
use crate::registry::{ALL, Registry};

impl Inference {
    pub(super) fn method_reached(&mut self, registry: &mut Registry, access: &mut Access, method: MethodId) {
        let owner = access.universe()[method].owner;
        if !is_application(access.universe(), owner) {
            return;
        }
        for ingredient in access.ingredients(method) {
            self.class_used(registry, access, access.universe()[ingredient].owner);
            let callee = &access.universe()[ingredient];
            if &*callee.name == "getProtocol" && *access.universe()[callee.owner].name == *class!(URL) {
                self.resources.note_protocols(registry, access, owner, ProtocolSign::Asks);
            }
        }
        if access.universe().is_invoker(owner) {
            return;
        }
        let (universe, function) = (access.universe(), access.body(method));
        self.flow.index(access, method);
        self.casts.index(&mut self.flow, access, method);
        for inst in function.insts.values() {
            match inst.op {
                Op::Call(_) if tests_method_name(universe, function, inst) => prefix_tested(access, function, inst)
                    .into_iter()
                    .for_each(|it| self.grants.add_evidence(Evidence::Prefix(it))),
                Op::New(class) if !is_application(universe, class) => {
                    self.held.add_made(&mut self.grants, universe, class)
                }
                _ => {}
            }
        }
        let mentioned = function.insts.values().filter_map(|inst| match inst.op {
            Op::Const(Const::Object(object)) => access.snapshot().mirrored(object),
            Op::InstanceOf(class) | Op::Check(Check::Cast(class)) | Op::New(class) => Some(class),
            Op::Call(callee) | Op::CallVirtual(callee) if !is_application(universe, universe[callee].owner) => {
                universe.loaded(&universe[callee].result.as_ref()?.name)
            }
            _ => None,
        });
        let is_own = self.grants.roles.is_own(universe, owner);
        for class in mentioned.collect::<Vec<ClassId>>() {
            let (universe, name) = (access.universe(), &access.universe()[class].name);
            if universe[class].flags.has(Flags::ANNOTATION) {
                self.grants.add_evidence(Evidence::Annotation(name.to_string()));
                // The JDK lists the elements of a repeatable annotation even where it finds none.
                registry.inherited_members(access, class, MemberKind::Method, None, ALL);
            } else if is_application(universe, class) {
                self.grants.want_if_own(universe, class);
            } else {
                is_own.then(|| self.grants.add_evidence(Evidence::package_of(name)));
                self.held.add_jdk_type(&mut self.grants, registry, access, class);
            }
        }
        if is_own {
            self.own_method_reached(registry, access, method);
        }
    }

    /// The search may lose its way in a library. So a class counts as reaching every lookup if the program's own code
    /// makes an instance of it, has its literal, or has its name as a constant that has folded.
    fn own_method_reached(&mut self, registry: &Registry, access: &mut Access, method: MethodId) {
        let ops = Vec::from_iter(access.body(method).insts.values().map(|inst| inst.op));
        // A cast has the literal as an operand.
        let cast = |op: &Op| if let Op::Check(Check::Cast(it) | Check::Implements(it)) = *op { Some(it) } else { None };
        let casts: FxHashSet<ClassId> = ops.iter().filter_map(cast).collect();
        for op in ops {
            let (universe, snapshot) = (access.universe(), access.snapshot());
            match op {
                Op::New(class) if !universe[class].is_hidden => {
                    self.grants.want_always(universe, class, Uses::empty(), Why::Instance)
                }
                Op::Const(Const::Object(object)) => {
                    let literal = snapshot.mirrored(object).filter(|&it| !universe[it].flags.has(Flags::ANNOTATION));
                    literal
                        .into_iter()
                        .filter(|it| !casts.contains(it))
                        .for_each(|it| self.grants.want_always(universe, it, Uses::NAMED, Why::Literal));
                    let name = snapshot.text(universe, object).filter(|text| text.contains('.'));
                    let name = name.and_then(|text| names::class_named(&registry.files, &text));
                    name.into_iter().for_each(|name| self.names.add_candidate(&mut self.grants, access, name));
                }
                _ => {}
            }
        }
    }
}

/// Whether the instruction's first operand is the name of a `Method`.
fn tests_method_name(universe: &Universe, function: &Function, inst: &Inst) -> bool {
    let is_name =
        |field: FieldId| &*universe[field].name == "name" && *universe[universe[field].owner].name == *class!(Method);
    inst.args.first().is_some_and(|&it| matches!(function[it].op, Op::GetField(field) if is_name(field)))
}

/// The constant of a call of `startsWith`. A program that lists methods picks them by such prefixes, as `create`.
pub fn prefix_tested(access: &Access, function: &Function, inst: &Inst) -> Option<String> {
    match inst.op {
        Op::Call(callee) if &*access.universe()[callee].name == "startsWith" => {
            access.snapshot().text(access.universe(), function.as_const(*inst.args.get(1)?)?.object()?)
        }
        _ => None,
    }
}
