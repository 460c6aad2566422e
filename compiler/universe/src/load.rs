//! Creates classes: from class files (JVMS 5.3.5), for arrays and primitives, and for synthetic code.

use std::cmp::Reverse;
use std::sync::Arc;

use rimage_classpath::{ClassBytes, Source};

use crate::c_interface::WORD;
use crate::classfile::{Bytecode, ClassFile, Constant, FieldAccess, Member, Op};
use crate::error::Linked;
use crate::universe::{Body, ClassEntry, MethodEntry};
use crate::*;
use rimage_classfile::{PRIMITIVES, Signature};

const MAX_DIMENSIONS: usize = 255;
/// From this class file version on, only an initializer may write a final field.
pub(crate) const STRICT_FINALS_VERSION: u16 = 53;

impl Class {
    /// Makes a class without supertypes or members.
    pub(crate) fn bare(name: &str, shape: Shape, flags: Flags, origin: Origin) -> Class {
        Class {
            name: name.into(),
            shape,
            flags,
            origin,
            superclass: None,
            interfaces: Vec::new(),
            fields: Vec::new(),
            methods: Vec::new(),
            instance_size: 0,
            source_file: None,
            nesting: None,
            nest_host: None,
            is_record: false,
            is_hidden: false,
        }
    }
}

impl Universe {
    /// Loads a class by its internal name: `java/lang/String`, `[I`, `int` or `void`.
    pub fn load(&mut self, name: &str) -> Result<ClassId, LinkError> {
        if let Some(outcome) = self.by_name.get(name) {
            return outcome.clone();
        }
        self.by_name.insert(name.into(), Err(Failure::ClassCircularity.because(name)));
        let outcome = if name.starts_with('[') { self.load_array(name) } else { self.load_file(name) };
        self.by_name.insert(name.into(), outcome.clone());
        outcome
    }

    /// Returns the names of a class's direct supertypes without loading it, or none if its file cannot be read.
    pub fn peek_supertypes(&self, name: &str) -> Vec<Name> {
        let found = self.class_path.class(name).ok().flatten();
        let names = found.as_ref().and_then(|found| rimage_classfile::layout::supertypes(&found.bytes));
        names.unwrap_or_default().into_iter().map(Name::from).collect()
    }

    /// Loads a class that a class file names. A name such as `int` then means a class, never the primitive type.
    pub(crate) fn load_reference(&mut self, name: &str) -> Linked<ClassId> {
        let class = self.load(name)?;
        match self[class].shape {
            Shape::Primitive(_) => Err(Failure::NoClassDefFound.because(name)),
            _ => Ok(class),
        }
    }

    pub(crate) fn load_type(&mut self, ty: &Type) -> Linked<ClassId> {
        if ty.storage == Storage::Ref { self.load_reference(&ty.name) } else { self.load(&ty.name) }
    }

    /// Returns the array type with this component.
    ///
    /// # Panics
    ///
    /// If `component` is `void`.
    pub fn array_of(&mut self, component: ClassId) -> ClassId {
        let element = match self[component].shape {
            Shape::Primitive(storage) => storage.expect("there are no arrays of void"),
            _ => Storage::Ref,
        };
        let name = Type { storage: element, name: self[component].name.clone() }.array().name;
        self.loaded(&name).unwrap_or_else(|| {
            let flags = Flags(self[component].flags.0 & Flags::PUBLIC.0) | Flags::FINAL | Flags::ABSTRACT;
            let class = Class {
                superclass: Some(self.known().object),
                interfaces: vec![self.known().cloneable, self.known().serializable],
                ..Class::bare(&name, Shape::Array { component, element }, flags, self[component].origin.clone())
            };
            self.define(class, None)
        })
    }

    fn load_array(&mut self, name: &str) -> Linked<ClassId> {
        let missing = || Failure::NoClassDefFound.because(name);
        let dimensions = name.len() - name.trim_start_matches('[').len();
        let component =
            Type::reference(name).component().filter(|_| dimensions <= MAX_DIMENSIONS).ok_or_else(missing)?;
        match self.load_type(&component) {
            Ok(component) => Ok(self.array_of(component)),
            Err(error) if error == Failure::NoClassDefFound.because(&*component.name) => Err(missing()),
            Err(error) => Err(error),
        }
    }

    pub(crate) fn define_primitives(&mut self) {
        let primitives = PRIMITIVES.iter().map(|primitive| (primitive.name, Some(primitive.storage)));
        for (name, storage) in primitives.chain([("void", None)]) {
            let flags = Flags::PUBLIC | Flags::FINAL | Flags::ABSTRACT;
            self.define(
                Class::bare(name, Shape::Primitive(storage), flags, Origin::Jdk { module: "java.base".into() }),
                None,
            );
        }
    }

    fn load_file(&mut self, name: &str) -> Linked<ClassId> {
        let (file, origin) = match self.read_file(name) {
            Ok(found) => found.ok_or_else(|| Failure::NoClassDefFound.because(name))?,
            Err(error) => {
                self.errors.push(error);
                return Err(Failure::ClassFormat.because(name));
            }
        };
        if *file.name != *name {
            return Err(Failure::NoClassDefFound.because(format!("{name} (wrong name: {})", file.name)));
        }
        let mut interfaces: Vec<_> = file.interfaces.iter().map(|it| self.load_reference(it)).collect::<Linked<_>>()?;
        if name == WORD {
            interfaces.extend(self.word_types());
        }
        let shape = if file.flags.has(Flags::INTERFACE) { Shape::Interface } else { Shape::Instance };
        let class = Class {
            superclass: file.superclass.as_ref().map(|superclass| self.load_reference(superclass)).transpose()?,
            interfaces,
            source_file: file.source_file.clone(),
            nesting: file.nesting.clone(),
            nest_host: file.nest_host.clone(),
            is_record: file.is_record,
            ..Class::bare(name, shape, file.flags, origin)
        };
        let is_trusted = class.origin != Origin::Application;
        if !is_trusted {
            self.check_supertypes(&class, &file)?;
        }
        let id = self.define(class, Some(file.clone()));
        for field in &file.fields {
            self.add_file_field(id, &file, field, is_trusted)?;
        }
        for index in 0..file.methods.len() {
            self.add_file_method(id, &file, index, is_trusted)?;
        }
        if !is_trusted && file.version < STRICT_FINALS_VERSION {
            self.distrust_rewritten_finals(id, &file);
        }
        self.apply_substitutions(id)?;
        self.apply_patches(id)?;
        self.resolve_method_declarations(id);
        self.lay_out(id);
        Ok(id)
    }

    fn read_file(&self, name: &str) -> Result<Option<(Arc<ClassFile>, Origin)>, Error> {
        if let Some(file) = self.substitutions.runtime_class(name) {
            return Ok(Some((file, Origin::Runtime)));
        }
        let Some(ClassBytes { bytes, source }) = self.class_path.class(name)? else { return Ok(None) };
        let (origin, location) = match &source {
            // The runtime's ordinary classes were found above, so this is a substitution, which is not a class of its
            // own.
            Source::Runtime => return Ok(None),
            Source::Jdk { module } => (Origin::Jdk { module: module.clone() }, self.class_path.jdk().home()),
            Source::Application(path) => (Origin::Application, path.as_path()),
        };
        let mut file = crate::classfile::parse(&bytes, || format!("{name}.class in {}", location.display()))?;
        if origin == Origin::Application {
            self.patches.rename_in(&mut file, &bytes);
        }
        Ok(Some((Arc::new(file), origin)))
    }

    /// Adds a class whose supertypes are loaded. Once the class has its fields, [`Universe::lay_out`] completes it.
    pub(crate) fn define(&mut self, class: Class, file: Option<Arc<ClassFile>>) -> ClassId {
        let id = self.classes.next_key();
        let parent = class.superclass.map(|superclass| &self.classes[superclass]);
        let mut ancestry = parent.map_or(Vec::new(), |parent| parent.ancestry.clone());
        ancestry.push(id);
        let layout = parent.map(|parent| parent.layout.clone()).unwrap_or_default();
        let mut all_interfaces = class.interfaces.clone();
        for &supertype in class.superclass.iter().chain(&class.interfaces) {
            all_interfaces.extend(&self.classes[supertype].all_interfaces);
        }
        all_interfaces.sort_unstable();
        all_interfaces.dedup();
        self.declarations.resolve_class(id, &class.name);
        self.by_name.insert(class.name.clone(), Ok(id));
        self.classes.push(ClassEntry { class, ancestry, all_interfaces, layout, file })
    }

    pub(crate) fn lay_out(&mut self, class: ClassId) {
        let entry = &mut self.classes[class];
        let mut fields = entry.class.fields.clone();
        fields.retain(|&field| !self.fields[field].flags.has(Flags::STATIC));
        // Reference fields are kept together, which keeps the collector's reference maps short.
        fields.sort_by_key(|&field| Reverse((self.fields[field].ty.storage.size(), self.fields[field].ty.kind())));
        for field in fields {
            self.fields[field].offset = entry.layout.place(self.fields[field].ty.storage.size());
        }
        if entry.class.shape == Shape::Instance {
            entry.class.instance_size = entry.layout.instance_size();
        }
    }

    pub(crate) fn add_field(&mut self, owner: ClassId, name: Name, ty: Type, flags: Flags) -> FieldId {
        let field =
            self.fields.push(Field { owner, name, ty, flags, marks: Marks::default(), offset: 0, constant: None });
        self.classes[owner].class.fields.push(field);
        field
    }

    /// Adds a field of a class file. As on HotSpot, compiler annotations count only in trusted classes.
    pub(crate) fn add_file_field(
        &mut self,
        owner: ClassId,
        file: &ClassFile,
        member: &Member,
        is_trusted: bool,
    ) -> Linked<()> {
        let field = self.add_field(owner, member.name.clone(), Type::parse(&member.descriptor)?, member.flags);
        if let Some(index) = member.constant.filter(|_| member.flags.has(Flags::STATIC)) {
            self.fields[field].constant = match file.pool.get(index) {
                Constant::Number(Number::Int(value)) => Some(Literal::Int(narrow(*value, self[field].ty.storage))),
                Constant::Number(number) => Some((*number).into()),
                Constant::String(text) => Some(Literal::String(self.intern(text))),
                _ => None,
            };
        }
        if is_trusted {
            self.fields[field].marks.add_annotated(&member.annotations);
        }
        Ok(())
    }

    /// Makes a method that its owner does not list, so that no lookup by name finds it.
    pub(crate) fn new_method(
        &mut self,
        owner: ClassId,
        name: &str,
        signature: Signature,
        flags: Flags,
        body: Body,
    ) -> MethodId {
        let descriptor = signature.descriptor().into();
        self.push_method(owner, (name.into(), descriptor), signature, flags, body)
    }

    fn push_method(
        &mut self,
        owner: ClassId,
        (name, descriptor): (Name, Name),
        signature: Signature,
        flags: Flags,
        body: Body,
    ) -> MethodId {
        let Signature { params, result } = signature;
        let method = Method { owner, name, descriptor, params, result, flags, marks: Marks::default(), import: None };
        self.methods.push(MethodEntry { method, body, phase_bodies: [None, None], linked: [None, None] })
    }

    pub(crate) fn add_file_method(
        &mut self,
        owner: ClassId,
        file: &Arc<ClassFile>,
        index: usize,
        is_trusted: bool,
    ) -> Linked<()> {
        let member = &file.methods[index];
        let signature = Signature::parse(&member.descriptor)?;
        let names = (member.name.clone(), member.descriptor.clone());
        let id = self.push_method(owner, names, signature, member.flags, body_of(file, index, is_trusted));
        if is_trusted {
            let method = &mut self.methods[id].method;
            method.marks.add_annotated(&member.annotations);
            method.import = Import::annotated(&member.annotations);
        }
        self.classes[owner].class.methods.push(id);
        Ok(())
    }

    /// In an old class file any method may write the class's final fields. Marks such fields so that they are not
    /// folded.
    fn distrust_rewritten_finals(&mut self, class: ClassId, file: &ClassFile) {
        for method in &file.methods {
            let Some(Ok(code)) = method.code.as_ref().map(|code| Bytecode::decode(code, &file.pool)) else { continue };
            for op in &code.ops {
                if let Op::Field(FieldAccess { is_static, writes: true }, target) = op
                    && target.class == file.name
                    && *method.name != *initializer_name(*is_static)
                    && let Some(field) = self.declared_field(class, &target.name)
                    && self[field].flags.has(Flags::FINAL)
                {
                    self.fields[field].marks.add(Mark::RunDependent);
                }
            }
        }
    }
}

/// The name of the methods that may write a final field.
pub(crate) fn initializer_name(is_static: bool) -> &'static str {
    if is_static { "<clinit>" } else { "<init>" }
}

pub(crate) fn body_of(file: &Arc<ClassFile>, index: usize, is_trusted: bool) -> Body {
    let member = &file.methods[index];
    match member.code {
        Some(_) => Body::Bytecode(file.clone(), index),
        None if member.flags.has(Flags::ABSTRACT) => Body::Abstract,
        None if is_trusted && Import::annotated(&member.annotations).is_some() => Body::Import,
        None => Body::Lacking,
    }
}

fn narrow(value: i32, storage: Storage) -> i32 {
    match storage {
        Storage::Boolean => value & 1,
        Storage::Byte => (value as i8).into(),
        Storage::Char => (value as u16).into(),
        Storage::Short => (value as i16).into(),
        _ => value,
    }
}
