//! Turns symbolic references into linked instructions (JVMS 5.4.3, and the linking exceptions of chapter 6).

use std::sync::Arc;

use crate::classfile::{ClassFile, FieldAccess, Invoke, MemberRef};
use crate::error::Linked;
use crate::load::{STRICT_FINALS_VERSION, initializer_name};
use crate::*;
use rimage_classfile::Signature;

/// The code that holds a reference.
#[derive(Clone)]
pub(crate) struct Site {
    pub method: MethodId,
    /// The method's owner.
    pub class: ClassId,
    /// The file that the code comes from.
    pub file: Arc<ClassFile>,
    /// Whether this is the application's code, to which access control applies.
    pub is_checked: bool,
}

fn incompatible<T>(message: String) -> Linked<T> {
    Err(Failure::IncompatibleClassChange.because(message))
}

impl Universe {
    pub(crate) fn resolve_class(&mut self, site: &Site, name: &str) -> Linked<ClassId> {
        let class = self.load_reference(name)?;
        if site.is_checked {
            self.check_class_access(site.class, class)?;
        }
        Ok(class)
    }

    pub(crate) fn link_new(&mut self, site: &Site, name: &str) -> Linked<Insn> {
        let class = self.resolve_class(site, name)?;
        if self[class].flags.has(Flags::ABSTRACT | Flags::INTERFACE) {
            return Err(Failure::Instantiation.because(self.java_name(class)));
        }
        Ok(Insn::New(class))
    }

    /// Looks up a field (JVMS 5.4.3.2).
    pub(crate) fn find_field(&self, class: ClassId, name: &str, ty: &Type) -> Option<FieldId> {
        let class = &self[class];
        let declared = class.fields.iter().copied().find(|&field| *self[field].name == *name && self[field].ty == *ty);
        declared
            .or_else(|| class.interfaces.iter().chain(&class.superclass).find_map(|&up| self.find_field(up, name, ty)))
    }

    pub(crate) fn link_field(&mut self, site: &Site, access: FieldAccess, member: &MemberRef) -> Linked<Insn> {
        let named = self.resolve_class(site, &member.class)?;
        let (name, ty) = (&member.name, Type::parse(&member.descriptor)?);
        let Some(field) = self.find_field(named, name, &ty) else {
            let class = self.java_name(named);
            return Err(Failure::NoSuchField.because(format!("Class {class} does not have member field '{ty} {name}'")));
        };
        let Field { owner, flags, .. } = self[field];
        if site.is_checked && !self.can_access_member(site.class, named, owner, flags) {
            let member = format!("field {}", self.describe_field(field));
            return Err(self.member_access_error(site.class, owner, flags, &member));
        }
        let sort = if access.is_static { "static" } else { "non-static" };
        if flags.has(Flags::STATIC) != access.is_static {
            return incompatible(format!("Expected {sort} field {}.{name}", self.java_name(named)));
        }
        if site.is_checked && access.writes && flags.has(Flags::FINAL) {
            let (writer, initializer) = (&*self[site.method].name, initializer_name(access.is_static));
            let culprit = if owner != site.class {
                Some(format!("class ({}) than the field's declaring class", self.java_name(site.class)))
            } else {
                (site.file.version >= STRICT_FINALS_VERSION && writer != initializer)
                    .then(|| format!("method ({writer}) than the initializer method {initializer} "))
            };
            if let Some(culprit) = culprit {
                let class = self.java_name(named);
                let message =
                    format!("Update to {sort} final field {class}.{name} attempted from a different {culprit}");
                return Err(Failure::IllegalAccess.because(message));
            }
        }
        if self.deleted_fields.contains(&field) {
            return Err(unsupported(&self.describe_field(field)));
        }
        Ok(match (access.is_static, access.writes) {
            (false, false) => Insn::GetField(field),
            (false, true) => Insn::PutField(field),
            (true, false) => Insn::GetStatic(field),
            (true, true) => Insn::PutStatic(field),
        })
    }

    /// Looks up a method in a class or an interface (JVMS 5.4.3.3 and 5.4.3.4).
    pub(crate) fn find_method(&self, class: ClassId, name: &str, descriptor: &str) -> Option<MethodId> {
        if name == "<init>" {
            return self.declared_method(class, name, descriptor);
        }
        // An interface inherits only the public instance methods of `Object`.
        let is_visible = |&method: &MethodId| {
            !self.is_interface(class)
                || self[method].owner == class
                || (self[method].flags.has(Flags::PUBLIC) && !self[method].is_static())
        };
        let mut declared =
            self.superclasses(class).filter_map(|ancestor| self.declared_method(ancestor, name, descriptor));
        declared.find(is_visible).or_else(|| {
            let candidates = self.maximally_specific(class, name, descriptor);
            let concrete = candidates.iter().find(|&&method| !self[method].flags.has(Flags::ABSTRACT));
            concrete.or(candidates.first()).copied()
        })
    }

    /// The maximally specific superinterface methods (JVMS 5.4.3.3), in the order of their owners' names.
    pub(crate) fn maximally_specific(&self, class: ClassId, name: &str, descriptor: &str) -> Vec<MethodId> {
        let interfaces = self.classes[class].all_interfaces.iter();
        let declared = interfaces.filter_map(|&interface| self.declared_method(interface, name, descriptor));
        let all: Vec<_> = declared.filter(|&method| !self[method].flags.has(Flags::PRIVATE | Flags::STATIC)).collect();
        let is_overridden =
            |method| all.iter().any(|&other| other != method && self.is_subtype(self[other].owner, self[method].owner));
        let mut specific: Vec<_> = all.iter().copied().filter(|&method| !is_overridden(method)).collect();
        specific.sort_by_key(|&method| &self[self[method].owner].name);
        specific
    }

    pub(crate) fn link_invoke(&mut self, site: &Site, invoke: Invoke, member: &MemberRef) -> Linked<Insn> {
        let named = self.resolve_class(site, &member.class)?;
        if let Some(insn) = self.link_polymorphic(site, invoke, named, member)? {
            return Ok(insn);
        }
        let is_interface = self.is_interface(named);
        if site.is_checked && is_interface != member.in_interface {
            return incompatible(self.wrong_sort_of_class(named, invoke, member)?);
        }
        let Some(method) = self.find_method(named, &member.name, &member.descriptor) else {
            return Err(Failure::NoSuchMethod.because(format!("'{}'", self.external_reference(named, member)?)));
        };
        let Method { owner, flags, .. } = self[method];
        let is_array_clone = matches!(self[named].shape, Shape::Array { .. }) && &*member.name == "clone";
        if site.is_checked && !is_array_clone && !self.can_access_member(site.class, named, owner, flags) {
            let member = format!("method '{}'", self.external_name(method));
            return Err(self.member_access_error(site.class, owner, flags, &member));
        }
        if flags.has(Flags::STATIC) != (invoke == Invoke::Static) {
            let expectation = match invoke {
                Invoke::Static => "Expected static",
                Invoke::Virtual => "Expecting non-static",
                Invoke::Special | Invoke::Interface => "Expected instance not static",
            };
            return incompatible(format!("{expectation} method '{}'", self.external_name(method)));
        }
        if let Some(insn) = self.link_c_member(method)? {
            return Ok(insn);
        }
        let is_fixed = flags.has(Flags::PRIVATE | Flags::FINAL) || self[named].flags.has(Flags::FINAL);
        Ok(match invoke {
            Invoke::Static => Insn::InvokeStatic(method),
            Invoke::Special => Insn::InvokeDirect(self.select_special(site, named, method)?),
            // A substitution is a class even if its target is an interface, so the resolved types decide, not the
            // opcode.
            _ if is_interface && self.is_interface(owner) => Insn::InvokeInterface { interface: named, method },
            _ if is_fixed && !self.is_interface(owner) && !flags.has(Flags::ABSTRACT) => Insn::InvokeDirect(method),
            _ => Insn::InvokeVirtual(method),
        })
    }

    fn external_reference(&self, named: ClassId, member: &MemberRef) -> Linked<String> {
        Ok(Signature::parse(&member.descriptor)?.external_name(&format!("{}.{}", self.java_name(named), member.name)))
    }

    fn wrong_sort_of_class(&self, named: ClassId, invoke: Invoke, member: &MemberRef) -> Linked<String> {
        let (class, method) = (self.java_name(named), self.external_reference(named, member)?);
        Ok(match (invoke, member.in_interface) {
            (Invoke::Virtual, _) => format!("Found interface {class}, but class was expected"),
            (Invoke::Interface, _) => format!("Found class {class}, but interface was expected"),
            (_, true) => format!("Method '{method}' must be Methodref constant"),
            (_, false) => format!("Method '{method}' must be InterfaceMethodref constant"),
        })
    }

    /// Returns the method that `invokespecial` runs. A `super` call starts at the direct superclass, whichever class it
    /// names.
    fn select_special(&self, site: &Site, named: ClassId, resolved: MethodId) -> Linked<MethodId> {
        let Method { name, descriptor, .. } = &self[resolved];
        if !site.is_checked || &**name == "<init>" {
            return Ok(resolved);
        }
        let is_super_call = named != site.class && !self.is_interface(named);
        let start = self[site.class].superclass.filter(|_| is_super_call).unwrap_or(named);
        let selected =
            self.find_method(start, name, descriptor).filter(|&found| !self[found].is_static()).unwrap_or(resolved);
        if self[selected].flags.has(Flags::ABSTRACT) {
            return Err(Failure::AbstractMethod.because(format!("'{}'", self.external_name(selected))));
        }
        if self[selected].owner != start && self.is_interface(self[selected].owner) {
            self.only_default(start, selected)?;
        }
        Ok(selected)
    }
}

pub(crate) fn unsupported(what: &str) -> LinkError {
    Failure::UnsupportedFeature.because(format!("{what} is not supported by rimage"))
}
