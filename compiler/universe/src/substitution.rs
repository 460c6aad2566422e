//! Applies the runtime's `@TargetClass` classes to the classes that they name.
//!
//! First every class file of the runtime is rewritten so that it names targets in place of substitutions, and members
//! by the names that they have in the target. Then, as a target loads, it takes over its substitutions' members.

use std::sync::Arc;

use rimage_classpath::ClassPath;
use rustc_hash::FxHashMap;

use crate::classfile::{ClassFile, Constant, Member, MemberRef};
use crate::error::Linked;
use crate::load::body_of;
use crate::universe::Body;
use crate::*;

pub(crate) struct Substitutions {
    /// The classes of the runtime that are not substitutions.
    plain: FxHashMap<Name, Arc<ClassFile>>,
    /// The substitutions of each target, in name order.
    pub by_target: FxHashMap<Name, Vec<Arc<ClassFile>>>,
}

impl Substitutions {
    pub fn read(class_path: &ClassPath, is_open: bool) -> Result<Substitutions, Error> {
        let files = class_path
            .runtime_classes()
            .map(|(name, bytes)| crate::classfile::parse(bytes, || format!("{name}.class")));
        let files = files.collect::<Result<Vec<_>, _>>()?;
        let renames = Renames::collect(&files)?;
        let mut substitutions = Substitutions { plain: FxHashMap::default(), by_target: FxHashMap::default() };
        for mut file in files.into_iter().filter(|file| is_open || !file.annotations.has("OpenWorldOnly")) {
            renames.apply(&mut file);
            match renames.classes.get(&file.name) {
                None => drop(substitutions.plain.insert(file.name.clone(), Arc::new(file))),
                Some(target) if file.annotations.has("Optional") || class_path.class(target)?.is_some() => {
                    substitutions.by_target.entry(target.clone()).or_default().push(Arc::new(file));
                }
                Some(target) if class_path.may_lack(target) => {}
                Some(target) => return Err(invalid(&file, format!("there is no class {target}"))),
            }
        }
        Ok(substitutions)
    }

    pub fn runtime_class(&self, name: &str) -> Option<Arc<ClassFile>> {
        self.plain.get(name).cloned()
    }
}

pub(crate) fn invalid(file: &ClassFile, cause: String) -> Error {
    Error::Substitution { substitution: file.name.replace('/', "."), cause }
}

/// Returns the internal name of a substitution's target. `provided` is the binary name from its `classNameProvider`.
pub(crate) fn target_of(file: &ClassFile, provided: Option<String>) -> Option<Name> {
    let by_literal = file.annotations.value("TargetClass", "value").and_then(|class| Type::parse(class).ok());
    let by_name = provided.or(file.annotations.value("TargetClass", "className").map(ToString::to_string));
    let outer = by_name.map(|name| name.replace('.', "/")).or(by_literal.map(|class| class.name.to_string()))?;
    Some(file.annotations.values("TargetClass", "innerClass").fold(outer, |outer, inner| outer + "$" + inner).into())
}

#[derive(Default)]
pub(crate) struct Renames {
    /// Maps a substitution to its target.
    pub classes: FxHashMap<Name, Name>,
    /// Maps a substitution's name, and the name and descriptor of its member, to the member's name in the target.
    members: FxHashMap<(Name, Name, Name), Name>,
}

impl Renames {
    fn collect(files: &[ClassFile]) -> Result<Renames, Error> {
        let mut renames = Renames::default();
        for file in files.iter().filter(|file| file.annotations.has("TargetClass")) {
            let target = target_of(file, None).ok_or_else(|| invalid(file, "it names no target".into()))?;
            // javac numbers lambda bodies within each class, so the target may use the same names.
            renames.add(file, target, |member| member.flags.has(Flags::SYNTHETIC));
        }
        Ok(renames)
    }

    /// Records a substitution's renamings. Its own members get names that cannot clash with the target's.
    pub fn add(&mut self, file: &ClassFile, target: Name, is_own: impl Fn(&Member) -> bool) {
        self.classes.insert(file.name.clone(), target);
        for member in file.fields.iter().chain(&file.methods) {
            let name = match member.annotations.value("TargetElement", "name") {
                Some(name) => name.clone(),
                None if is_own(member) => format!("{}${}", member.name, file.name.replace('/', "_")).into(),
                None => continue,
            };
            self.members.insert((file.name.clone(), member.name.clone(), member.descriptor.clone()), name);
        }
    }

    pub fn apply(&self, file: &mut ClassFile) {
        for constant in &mut file.pool.0 {
            match constant {
                Constant::Class(name) => self.class(name),
                Constant::Field(member) | Constant::Method(member) | Constant::MethodHandle(_, member) => {
                    let MemberRef { class, name, descriptor, .. } = member;
                    self.member(class, name, descriptor);
                    self.class(class);
                }
                Constant::MethodType(descriptor) => self.descriptor(descriptor),
                Constant::Dynamic(dynamic) | Constant::CallSite(dynamic) => self.descriptor(&mut dynamic.descriptor),
                _ => {}
            }
        }
        for member in file.fields.iter_mut().chain(&mut file.methods) {
            self.member(&file.name, &mut member.name, &mut member.descriptor);
            let handlers = member.code.iter_mut().flat_map(|code| &mut code.handlers);
            handlers.filter_map(|handler| handler.class.as_mut()).for_each(|class| self.class(class));
        }
        let nesting =
            file.nesting.iter_mut().flat_map(|nesting| nesting.outer.iter_mut().chain(&mut nesting.enclosing));
        let supertypes = file.superclass.iter_mut().chain(&mut file.interfaces);
        supertypes.chain(nesting).chain(&mut file.nest_host).for_each(|class| self.class(class));
    }

    fn member(&self, class: &Name, name: &mut Name, descriptor: &mut Name) {
        if let Some(renamed) = self.members.get(&(class.clone(), name.clone(), descriptor.clone())) {
            *name = renamed.clone();
        }
        self.descriptor(descriptor);
    }

    fn class(&self, name: &mut Name) {
        match self.classes.get(name) {
            Some(target) => *name = target.clone(),
            None if name.starts_with('[') => self.descriptor(name),
            None => {}
        }
    }

    fn descriptor(&self, descriptor: &mut Name) {
        let mut renamed = String::new();
        let mut rest = &**descriptor;
        while let Some((before, after)) = rest.split_once('L')
            && let Some((class, after)) = after.split_once(';')
        {
            renamed.extend([before, "L", self.classes.get(class).map_or(class, |target| target), ";"]);
            rest = after;
        }
        *descriptor = (renamed + rest).into();
    }
}

impl Universe {
    /// Returns the sorted internal names of the classes that have substitutions. Loading such a class checks them.
    pub fn substitution_targets(&self) -> Vec<Name> {
        let mut targets: Vec<_> = self.substitutions.by_target.keys().cloned().collect();
        targets.sort();
        targets
    }

    pub(crate) fn apply_substitutions(&mut self, target: ClassId) -> Linked<()> {
        for file in self.substitutions.by_target.get(&self[target].name).cloned().unwrap_or_default() {
            for field in &file.fields {
                self.substitute_field(target, &file, field)?;
            }
            // An original must be copied before its substitute replaces it.
            let mut indices: Vec<usize> = (0..file.methods.len()).collect();
            indices.sort_by_key(|&index| !file.methods[index].annotations.has("Original"));
            for index in indices {
                self.substitute_method(target, &file, index)?;
            }
        }
        Ok(())
    }

    fn substitute_field(&mut self, target: ClassId, file: &ClassFile, member: &Member) -> Linked<()> {
        let annotations = &member.annotations;
        if annotations.has("Alias") || annotations.has("Delete") {
            let found = self.find_field(target, &member.name, &Type::parse(&member.descriptor)?);
            match found.filter(|&field| self[field].flags.has(Flags::STATIC) == member.flags.has(Flags::STATIC)) {
                Some(field) if annotations.has("Delete") => drop(self.deleted_fields.insert(field)),
                Some(field) => {
                    self.fields[field].marks.add_annotated(annotations);
                    self.fields[field].flags.0 |= member.flags.0 & Flags::VOLATILE.0;
                    self.inject_accessors(field, annotations);
                }
                None => self.note_absent(target, file, member),
            }
        } else if !annotations.has("Inject") && member.constant.is_none() {
            self.errors.push(invalid(file, format!("its field {} needs @Alias, @Inject or @Delete", member.name)));
        } else if self.declared_field(target, &member.name).is_some() {
            self.errors.push(invalid(file, format!("the target already has a field {}", member.name)));
        } else {
            self.add_file_field(target, file, member, true)?;
        }
        Ok(())
    }

    fn substitute_method(&mut self, target: ClassId, file: &Arc<ClassFile>, index: usize) -> Linked<()> {
        let member = &file.methods[index];
        let annotations = &member.annotations;
        let existing = self.declared_method(target, &member.name, &member.descriptor);
        let fits = |&method: &MethodId| self.methods[method].method.is_static() == member.flags.has(Flags::STATIC);
        if annotations.has("Alias") {
            match self.find_method(target, &member.name, &member.descriptor).filter(fits) {
                Some(method) => self.methods[method].method.marks.add_annotated(annotations),
                None => self.note_absent(target, file, member),
            }
        } else if let Some(name) = annotations.value("Original", "value") {
            let Some(original) = self.declared_method(target, name, &member.descriptor).filter(fits) else {
                self.note_absent(target, file, member);
                return Ok(());
            };
            self.add_file_method(target, file, index, true)?;
            let copy = *self[target].methods.last().expect("a method was just added");
            self.methods[copy].body = self.methods[original].body.clone();
            self.methods[copy].method.flags.0 &= !Flags::NATIVE.0;
        } else if annotations.has("Substitute") || annotations.has("Delete") {
            match existing.filter(fits) {
                Some(method) => self.replace_body(method, file, index),
                // A class without an initializer has, in effect, an empty one.
                None if &*member.name == "<clinit>" => self.add_file_method(target, file, index, true)?,
                None => self.note_absent(target, file, member),
            }
        } else if &*member.name == "<clinit>" {
            self.errors.push(invalid(file, "it has a static initializer, which would never run".into()));
        } else if &*member.name == "<init>" {
            // Ignore the constructor that javac gives every class.
        } else if existing.is_some() {
            self.errors.push(invalid(file, format!("its method {} needs @Substitute or @Alias", member.name)));
        } else {
            self.add_file_method(target, file, index, true)?;
        }
        Ok(())
    }

    fn replace_body(&mut self, method: MethodId, file: &Arc<ClassFile>, index: usize) {
        let annotations = &file.methods[index].annotations;
        let entry = &mut self.methods[method];
        let body = if annotations.has("Delete") { Body::Deleted } else { body_of(file, index, true) };
        let is_for_build =
            annotations.has("BuildTimeOnly") || self.options.is_open && annotations.has("ClosedWorldOnly");
        let is_for_run = annotations.has("RunTimeOnly") || file.annotations.has("OpenWorldOnly");
        let replaced = match is_for_build.then_some(Phase::Build).or(is_for_run.then_some(Phase::Run)) {
            Some(phase) => entry.phase_bodies[phase as usize].replace(body),
            None => Some(std::mem::replace(&mut entry.body, body)).filter(|old| match old {
                Body::Bytecode(source, _) => source.annotations.has("TargetClass"),
                old => matches!(old, Body::Import | Body::Deleted),
            }),
        };
        if entry.method.flags.has(Flags::NATIVE) {
            entry.method.marks.add(Mark::WasNative);
        }
        entry.method.flags.0 &= !(Flags::NATIVE | Flags::ABSTRACT).0;
        entry.method.import = Import::annotated(annotations).or(entry.method.import.take());
        entry.method.marks.add_annotated(annotations);
        if replaced.is_some() {
            self.errors.push(invalid(file, format!("{} is substituted twice", self.describe_method(method))));
        }
    }

    pub(crate) fn note_absent(&mut self, target: ClassId, file: &ClassFile, member: &Member) {
        if !member.annotations.has("Optional") {
            let kind = if member.flags.has(Flags::STATIC) { "static" } else { "instance" };
            let (class, version) = (self.java_name(target), self.class_path.jdk().version());
            let cause = format!("in JDK {version}, {class} has no {kind} member {} {}", member.name, member.descriptor);
            self.errors.push(invalid(file, cause));
        }
    }
}
