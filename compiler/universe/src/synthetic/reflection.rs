//! Generates the code behind reflection: proxy classes, and copies of methods that know their caller.

use rimage_classpath::{Loader, ProxyHome};
use rimage_jdk::{class, descriptor};

use super::Assembler;
use super::assembler::{int, mirror};
use crate::error::Linked;
use crate::universe::Body;
use crate::*;
use rimage_classfile::declaration::{Attributes, Declaration, DeclaredMember};
use rimage_classfile::{Primitive, Signature, package_of};

const OBJECTS: &str = descriptor!([Object]);

/// One method of a proxy class, as the list of declarations that it implements. Invocation handlers get the first.
pub type ProxyMethod = Vec<MethodId>;

impl Universe {
    /// Returns what reflection shows of a class. A synthetic class has no file, and shows the members that it was
    /// given.
    pub fn declaration(&self, class: ClassId) -> Declaration {
        let file = self.classes[class].file.as_ref().and_then(|_| self.class_path.class(&self[class].name).ok()?);
        file.and_then(|file| Declaration::parse(&file.bytes)).unwrap_or_else(|| {
            let member = |name: &Name, descriptor: Name, flags: Flags| DeclaredMember {
                name: name.clone(),
                descriptor,
                flags: Flags(flags.0 & !Flags::SYNTHETIC.0),
                attributes: Attributes::default(),
            };
            let fields = self[class].fields.iter().map(|&id| &self[id]).filter(|field| !field.flags.has(Flags::STATIC));
            let methods = self[class].methods.iter().map(|&id| &self[id]);
            let mut declaration = Declaration {
                fields: fields.map(|field| member(&field.name, field.ty.descriptor().into(), field.flags)).collect(),
                methods: methods.map(|method| member(&method.name, method.descriptor.clone(), method.flags)).collect(),
                ..Declaration::default()
            };
            if self[class].superclass.is_some_and(|parent| &*self[parent].name == class!(Proxy)) {
                self.add_proxy_exceptions(class, &mut declaration.methods);
            }
            declaration
        })
    }

    /// A proxy's method declares the exceptions that all the methods which it implements allow.
    fn add_proxy_exceptions(&self, proxy: ClassId, methods: &mut [DeclaredMember]) {
        let interfaces = self.hierarchy(proxy).into_iter().filter(|&it| self[it].shape == Shape::Interface);
        let inherited = Vec::from_iter(interfaces.flat_map(|it| self.declaration(it).methods));
        let covers = |upper: &Name, lower: &Name| {
            upper == lower || self.loaded(lower).zip(self.loaded(upper)).is_some_and(|it| self.is_subtype(it.0, it.1))
        };
        for method in methods {
            let same = inherited.iter().filter(|it| it.name == method.name && it.descriptor == method.descriptor);
            let lists = Vec::from_iter(same.map(|it| &it.attributes.exceptions));
            for thrown in lists.iter().copied().flatten() {
                let is_allowed = lists.iter().all(|list| list.iter().any(|it| covers(it, thrown)));
                if is_allowed && !method.attributes.exceptions.contains(thrown) {
                    method.attributes.exceptions.push(thrown.clone());
                }
            }
        }
    }

    pub(super) fn define_subclass(
        &mut self,
        name: &str,
        superclass: &str,
        origin: Origin,
        interfaces: Vec<ClassId>,
    ) -> Linked<ClassId> {
        let is_public = interfaces.iter().all(|&interface| self.is_declared_public(interface));
        let class = Class::bare(
            name,
            Shape::Instance,
            if is_public { Flags::FINAL | Flags::PUBLIC } else { Flags::FINAL },
            origin,
        );
        let superclass = Some(self.load(superclass)?);
        let class = self.define(Class { superclass, interfaces, ..class }, None);
        self.lay_out(class);
        Ok(class)
    }

    /// Returns the methods of a proxy class, in the order of the indices that they pass to `Proxies.dispatch`.
    pub fn proxy_methods(&self, interfaces: &[ClassId]) -> Vec<ProxyMethod> {
        let object = self.known().object;
        let is_forwarded = |&method: &MethodId| matches!(&*self[method].name, "hashCode" | "equals" | "toString");
        let mut declarations: Vec<MethodId> = self[object].methods.iter().copied().filter(is_forwarded).collect();
        let mut pending: Vec<ClassId> = interfaces.iter().rev().copied().collect();
        while let Some(interface) = pending.pop() {
            let is_inherited = |&method: &MethodId| !self[method].is_static() && self[method].flags.has(Flags::PUBLIC);
            declarations.extend(self[interface].methods.iter().copied().filter(is_inherited));
            pending.extend(self[interface].interfaces.iter().rev());
        }
        let mut methods: Vec<ProxyMethod> = Vec::new();
        for declaration in declarations {
            let key = |method: MethodId| (&self[method].name, &self[method].descriptor);
            match methods.iter_mut().find(|known| key(known[0]) == key(declaration)) {
                Some(known) => {
                    let hides = |&other: &MethodId| self.is_subtype(self[other].owner, self[declaration].owner);
                    if !known.iter().any(hides) {
                        known.retain(|&other| {
                            self[other].owner == object || !self.is_subtype(self[declaration].owner, self[other].owner)
                        });
                        known.push(declaration);
                    }
                }
                None => methods.push(vec![declaration]),
            }
        }
        methods
    }

    /// The declaration that a proxy's method implements, whose invoker serves it too. Any other method is its own.
    pub fn proxied_declaration(&self, method: MethodId) -> MethodId {
        let Method { owner, name, descriptor, .. } = &self[method];
        let is_of_proxy = &**name != "<init>" && self.extends(*owner, class!(Proxy));
        let supertypes = if is_of_proxy { self.hierarchy(*owner) } else { Vec::new() };
        let mut declarations =
            supertypes.into_iter().skip(1).filter_map(|it| self.declared_method(it, name, descriptor));
        declarations.find(|&it| !self[it].flags.has(Flags::STATIC | Flags::PRIVATE)).unwrap_or(method)
    }

    /// Reads a nested class's own modifiers, since its class file's flags also call a protected class public.
    fn is_declared_public(&self, class: ClassId) -> bool {
        self[class].nesting.as_ref().map_or(self[class].flags, |nesting| nesting.flags).has(Flags::PUBLIC)
    }

    /// Returns the kind of loader that defines the class.
    pub fn home_of(&self, class: ClassId) -> ProxyHome {
        ProxyHome::of(self.module_of(class).map_or(Loader::Application, |module| module.loader))
    }

    /// Whether a loader of this kind can have a proxy class for the interface.
    pub fn can_proxy(&self, home: ProxyHome, interface: ClassId) -> bool {
        match home {
            _ if self[interface].shape != Shape::Interface => false,
            _ if home == self.home_of(interface) => true,
            _ if !self.is_declared_public(interface) => false,
            ProxyHome::Boot => false,
            ProxyHome::Platform => self.module_of(interface).is_some(),
            ProxyHome::Application | ProxyHome::Custom => true,
        }
    }

    /// Makes an empty application class to carry a module's annotations.
    pub fn module_info_class(&mut self, module: &str) -> Result<ClassId, LinkError> {
        self.define_subclass(
            &format!("module-info+{}", module.replace('.', "+")),
            class!(Object),
            Origin::Application,
            Vec::new(),
        )
    }

    /// Generates the class that `java.lang.reflect.Proxy` would define for these interfaces.
    pub fn proxy_class(&mut self, home: ProxyHome, interfaces: &[ClassId]) -> Result<ClassId, LinkError> {
        let hidden = interfaces.iter().find(|&&interface| !self.is_declared_public(interface));
        let is_exported = |&interface: &ClassId| {
            let module = self.module_of(interface).filter(|_| self[interface].origin != Origin::Runtime);
            module
                .is_none_or(|module| self.class_path.modules().exports(module, package_of(&self[interface].name), None))
        };
        let package = match hidden {
            Some(&interface) => package_of(&self[interface].name).to_owned(),
            None => home.package(interfaces.iter().all(is_exported)),
        };
        let names = interfaces.iter().flat_map(|&interface| self[interface].name.bytes().chain([b';']));
        let number = names.fold(0u64, |hash, byte| hash.wrapping_mul(0x100_0000_01b3) ^ u64::from(byte));
        let name = format!("{package}{}$Proxy{number}", if package.is_empty() { "" } else { "/" });
        if let Some(class) = self.loaded(&name) {
            return Ok(class);
        }
        let origin = hidden.map_or(Origin::Application, |&interface| self[interface].origin.clone());
        let class = self.define_subclass(&name, class!(Proxy), origin, interfaces.to_vec())?;
        let takes_handler = descriptor!(fn(InvocationHandler));
        self.synthesize_member(class, "<init>", Signature::parse(takes_handler)?, Flags::PUBLIC, |code| {
            code.load_arguments(..);
            code.call(class!(Proxy), "<init>", takes_handler)?;
            code.emit([Insn::Return(None)]);
            Ok(())
        })?;
        for (index, declarations) in (0..).zip(self.proxy_methods(interfaces)) {
            let (name, signature) = (self[declarations[0]].name.clone(), self.signature(declarations[0]));
            let method =
                self.synthesize_member(class, &name, signature.clone(), Flags::PUBLIC | Flags::FINAL, |code| {
                    code.load_argument(0);
                    code.emit([int(index)]);
                    code.boxed_arguments(1, &signature.params)?;
                    let descriptor = descriptor!(fn(Proxy, int, [Object]) -> Object);
                    code.call("rimage/rt/reflect/Proxies", "dispatch", descriptor)?;
                    code.return_unboxed(signature.result.as_ref())
                })?;
            // Stack traces show a proxy's methods, as on a JVM.
            self.methods[method].method.marks.remove(Mark::Hidden);
        }
        Ok(class)
    }

    /// Returns a copy of a caller-sensitive method in which `Reflection.getCallerClass()` is the constant `caller`.
    pub fn bind_caller(&mut self, method: MethodId, caller: ClassId) -> Option<MethodId> {
        if !self[method].marks.has(Mark::CallerSensitive) {
            return None;
        }
        if let Some(&known) = self.synthetics.bound.get(&(method, caller)) {
            return Some(known);
        }
        let mut code = Code::clone(&self.code(method, Phase::Run));
        let is_query = |insn: &Insn| {
            matches!(*insn, Insn::InvokeStatic(callee)
                if &*self[callee].name == "getCallerClass" && &*self[self[callee].owner].name == class!(Reflection))
        };
        let queries: Vec<&mut Insn> = code.insns.iter_mut().filter(|insn| is_query(insn)).collect();
        if queries.is_empty() {
            return None;
        }
        queries.into_iter().for_each(|insn| *insn = mirror(caller));
        let Method { owner, name, flags, marks, .. } = self[method].clone();
        let copy = self.new_method(owner, &name, self.signature(method), flags, Body::Synthetic(code.into()));
        self.methods[copy].method.marks = marks;
        self.declarations.copy(method, copy);
        self.synthetics.bound.insert((method, caller), copy);
        Some(copy)
    }
}

impl Assembler<'_> {
    pub(super) fn box_if_primitive(&mut self, ty: &Type) -> Linked<()> {
        Primitive::of(ty.storage).map_or(Ok(()), |primitive| self.box_value(primitive))
    }

    /// Casts an object to the type. For a primitive type it casts to the wrapper, and unboxes.
    pub(super) fn unbox_exactly(&mut self, ty: &Type) -> Linked<()> {
        let primitive = Primitive::of(ty.storage);
        let class = self.universe.load(primitive.map_or(&ty.name, |primitive| primitive.wrapper))?;
        self.emit([Insn::CheckCast(class)]);
        primitive.map_or(Ok(()), |primitive| self.unbox(primitive.wrapper, primitive))
    }

    /// Pushes an array of the arguments from `first` on, boxed as these types.
    pub(super) fn boxed_arguments(&mut self, first: usize, types: &[Type]) -> Linked<()> {
        let arguments: Vec<(usize, &Type)> = (first..).zip(types).collect();
        self.array(OBJECTS, &arguments, |code, &(index, ty)| {
            code.load_argument(index);
            code.box_if_primitive(ty)
        })
    }

    pub(super) fn return_unboxed(&mut self, result: Option<&Type>) -> Linked<()> {
        match result {
            Some(result) => self.unbox_exactly(result)?,
            None => self.pop(Kind::Ref),
        }
        self.emit([Insn::Return(result.map(Type::kind))]);
        Ok(())
    }
}

impl Universe {
    /// Loads the class of a field's descriptor, or the classes of a method's parameters and then of its result.
    pub fn load_descriptor(&mut self, descriptor: &str) -> Result<Vec<ClassId>, LinkError> {
        if !descriptor.starts_with('(') {
            return Ok(vec![self.load_type(&Type::parse(descriptor)?)?]);
        }
        let Signature { params, result } = Signature::parse(descriptor)?;
        params
            .iter()
            .map(|param| &*param.name)
            .chain([result.as_ref().map_or("void", |ty| &ty.name)])
            .map(|name| self.load(name))
            .collect()
    }
}
