//! The tables of classes, methods, fields and strings, and the questions that only read them.

use std::iter::{Copied, Rev};
use std::ops::Index;
use std::slice;
use std::sync::Arc;

use cranelift_entity::PrimaryMap;
use cranelift_entity::packed_option::ReservedValue;
use rimage_classpath::ClassPath;
use rimage_jdk::{class, descriptor};
use rustc_hash::{FxHashMap, FxHashSet};

use crate::classfile::{ClassFile, Constant};
use crate::field_layout::FieldLayout;
use crate::patches::Applied;
use crate::substitution::Substitutions;
use crate::synthetic::Synthetics;
use crate::*;

/// The classes that the JVM's own rules mention.
#[derive(Clone, Copy)]
pub struct Known {
    pub object: ClassId,
    pub string: ClassId,
    pub class: ClassId,
    pub throwable: ClassId,
    pub cloneable: ClassId,
    pub serializable: ClassId,
    pub boolean_array: ClassId,
}

pub(crate) struct ClassEntry {
    pub class: Class,
    /// From `Object` down to the class itself.
    pub ancestry: Vec<ClassId>,
    /// Every superinterface, direct or not, in id order.
    pub all_interfaces: Vec<ClassId>,
    pub layout: FieldLayout,
    /// `None` for arrays, primitives and synthetic classes.
    pub file: Option<Arc<ClassFile>>,
}

/// Where a method's code comes from.
#[derive(Clone)]
pub(crate) enum Body {
    Abstract,
    /// The method is native, and nothing implements it.
    Lacking,
    Import,
    Deleted,
    /// The method with this index in the file, which is the owner's or a substitution's.
    Bytecode(Arc<ClassFile>, usize),
    Synthetic(Arc<Code>),
}

pub(crate) struct MethodEntry {
    pub method: Method,
    pub body: Body,
    /// Replaces `body` in one phase; indexed by [`Phase`].
    pub phase_bodies: [Option<Body>; 2],
    /// Indexed by [`Phase`].
    pub linked: [Option<Arc<Code>>; 2],
}

impl MethodEntry {
    pub fn body(&self, phase: Phase) -> &Body {
        self.phase_bodies[phase as usize].as_ref().unwrap_or(&self.body)
    }
}

pub struct Universe {
    pub(crate) class_path: ClassPath,
    pub(crate) classes: PrimaryMap<ClassId, ClassEntry>,
    pub(crate) methods: PrimaryMap<MethodId, MethodEntry>,
    pub(crate) fields: PrimaryMap<FieldId, Field>,
    strings: PrimaryMap<StringId, Arc<[u16]>>,
    string_ids: FxHashMap<Arc<[u16]>, StringId>,
    /// The outcome of every attempt to load, so that a failure repeats. A class that is loading reads as circular.
    pub(crate) by_name: FxHashMap<Name, Result<ClassId, LinkError>>,
    pub(crate) substitutions: Substitutions,
    pub(crate) declarations: crate::declarations::Declarations,
    pub(crate) patches: Applied,
    pub(crate) deleted_fields: FxHashSet<FieldId>,
    pub(crate) selections: FxHashMap<(ClassId, MethodId), MethodId>,
    pub(crate) synthetics: Synthetics,
    known: Known,
    helpers: Vec<MethodId>,
    throwers: Vec<MethodId>,
    pub(crate) main_class: Option<ClassId>,
    pub options: crate::Options,
    pub c_interface: crate::CInterface,
    pub(crate) warnings: Vec<String>,
    pub(crate) errors: Vec<Error>,
}

impl Universe {
    /// Creates a universe that ignores libraries' substitutions.
    pub fn new(class_path: ClassPath) -> Result<Universe, Error> {
        Universe::with_patches(class_path, Patches::default(), false)
    }

    pub fn into_class_path(self) -> ClassPath {
        self.class_path
    }

    /// Creates a universe with libraries' substitutions, whose conditions must have been decided.
    pub fn with_patches(class_path: ClassPath, patches: Patches, is_open: bool) -> Result<Universe, Error> {
        let unset = ClassId::reserved_value();
        let mut universe = Universe {
            substitutions: Substitutions::read(&class_path, is_open)?,
            patches: patches.prepare(&class_path)?,
            declarations: Default::default(),
            main_class: None,
            options: Options { is_open, ..Options::default() },
            c_interface: Default::default(),
            class_path,
            classes: PrimaryMap::new(),
            methods: PrimaryMap::new(),
            fields: PrimaryMap::new(),
            strings: PrimaryMap::new(),
            string_ids: FxHashMap::default(),
            by_name: FxHashMap::default(),
            deleted_fields: FxHashSet::default(),
            selections: FxHashMap::default(),
            synthetics: Synthetics::default(),
            known: Known {
                object: unset,
                string: unset,
                class: unset,
                throwable: unset,
                cloneable: unset,
                serializable: unset,
                boolean_array: unset,
            },
            helpers: Vec::new(),
            throwers: Vec::new(),
            warnings: Vec::new(),
            errors: Vec::new(),
        };
        universe.declare(rimage_rules::declarations())?;
        universe.define_primitives();
        let loaded = universe.load_essentials();
        // An error noted on the way, such as a corrupt class, is the cause of whatever failed after it.
        match universe.take_errors().into_iter().next() {
            Some(error) => Err(error),
            None => loaded.map(|()| universe),
        }
    }

    fn load_essentials(&mut self) -> Result<(), Error> {
        self.known.object = self.essential_class(class!(Object))?;
        self.known.cloneable = self.essential_class(class!(Cloneable))?;
        self.known.serializable = self.essential_class(class!(Serializable))?;
        self.known.string = self.essential_class(class!(String))?;
        self.known.class = self.essential_class(class!(Class))?;
        self.known.throwable = self.essential_class(class!(Throwable))?;
        self.known.boolean_array = self.essential_class("[Z")?;
        for helper in Helper::ALL {
            let method = self.essential_method(helper.signature())?;
            self.helpers.push(method);
        }
        for failure in Failure::ALL {
            let method = self.essential_method(("rimage/rt/Throw", failure.thrower_name(), descriptor!(fn(String))))?;
            self.throwers.push(method);
        }
        Ok(())
    }

    fn essential_class(&mut self, name: &str) -> Result<ClassId, Error> {
        self.load(name).map_err(|cause| Error::IncompleteRuntime(format!("the class {name} ({cause})")))
    }

    fn essential_method(&mut self, (class, name, descriptor): (&str, &str, &str)) -> Result<MethodId, Error> {
        let owner = self.essential_class(class)?;
        let method = self.declared_method(owner, name, descriptor).filter(|&method| self[method].is_static());
        method.ok_or_else(|| Error::IncompleteRuntime(format!("the static method {class}.{name}{descriptor}")))
    }

    pub fn class_path(&self) -> &ClassPath {
        &self.class_path
    }

    pub fn main_class(&self) -> Option<ClassId> {
        self.main_class
    }

    /// The string literals of a class that has a file. The recipe of a concatenation gives each of its constant parts.
    pub fn string_constants(&self, class: ClassId) -> Vec<String> {
        let constants = self.classes[class].file.iter().flat_map(|file| &file.pool.0);
        let text = |constant: &Constant| {
            if let Constant::String(it) = constant { Some(String::from_utf16_lossy(it)) } else { None }
        };
        constants.filter_map(text).flat_map(|text| Vec::from_iter(text.split('\u{1}').map(str::to_owned))).collect()
    }

    pub fn known(&self) -> &Known {
        &self.known
    }

    pub fn helper(&self, helper: Helper) -> MethodId {
        self.helpers[helper as usize]
    }

    /// The static method that takes a message and throws.
    pub fn thrower(&self, failure: Failure) -> MethodId {
        self.throwers[failure as usize]
    }

    pub fn loaded(&self, name: &str) -> Option<ClassId> {
        self.by_name.get(name)?.as_ref().ok().copied()
    }

    /// Whether the class is a subtype of the class with this name. A supertype is always loaded, so this loads nothing.
    pub fn extends(&self, class: ClassId, name: &str) -> bool {
        self.loaded(name).is_some_and(|base| self.is_subtype(class, base))
    }

    /// The class with all its superclasses and interfaces, each once, the nearest first.
    pub fn hierarchy(&self, class: ClassId) -> Vec<ClassId> {
        let mut found = vec![class];
        let mut next = 0;
        while let Some(&current) = found.get(next) {
            for &supertype in self[current].superclass.iter().chain(&self[current].interfaces) {
                found.extend((!found.contains(&supertype)).then_some(supertype));
            }
            next += 1;
        }
        found
    }

    /// All classes loaded so far.
    pub fn classes(&self) -> impl ExactSizeIterator<Item = ClassId> + use<> {
        self.classes.keys()
    }

    pub fn declared_field(&self, class: ClassId, name: &str) -> Option<FieldId> {
        self[class].fields.iter().copied().find(|&field| *self[field].name == *name)
    }

    pub fn declared_method(&self, class: ClassId, name: &str, descriptor: &str) -> Option<MethodId> {
        let mut methods = self[class].methods.iter().copied();
        methods.find(|&method| *self[method].name == *name && *self[method].descriptor == *descriptor)
    }

    /// The class itself, and then each of its superclasses up to `Object`.
    pub fn superclasses(&self, class: ClassId) -> Copied<Rev<slice::Iter<'_, ClassId>>> {
        self.classes[class].ancestry.iter().rev().copied()
    }

    /// The class's instance fields, including inherited ones, which come first.
    pub fn instance_fields(&self, class: ClassId) -> impl Iterator<Item = FieldId> {
        let declared = self.classes[class].ancestry.iter().flat_map(|&ancestor| &self[ancestor].fields);
        declared.copied().filter(|&field| !self[field].flags.has(Flags::STATIC))
    }

    /// What may change the field once its initializer or constructor has set it.
    pub fn mutability(&self, field: FieldId) -> Mutability {
        let Field { owner, flags, marks, .. } = self[field];
        let owner = &self[owner];
        if marks.has(Mark::RunDependent) || marks.has(Mark::Reset) {
            Mutability::Mutable
        } else if !flags.has(Flags::FINAL) {
            if marks.has(Mark::Stable) { Mutability::Stable } else { Mutability::Mutable }
        } else if flags.has(Flags::STATIC) || owner.is_record || owner.is_hidden || owner.origin != Origin::Application
        {
            Mutability::Constant
        } else {
            Mutability::Reflective
        }
    }

    pub(crate) fn is_interface(&self, class: ClassId) -> bool {
        self[class].shape == Shape::Interface
    }

    /// Whether a value of class `sub` passes a cast to `sup`. A primitive type is a subtype of itself alone.
    pub fn is_subtype(&self, sub: ClassId, sup: ClassId) -> bool {
        let (lower, upper) = (&self.classes[sub], &self.classes[sup]);
        sub == sup
            || match (lower.class.shape, upper.class.shape) {
                (_, Shape::Instance) => lower.ancestry.get(upper.ancestry.len() - 1) == Some(&sup),
                (_, Shape::Interface) => lower.all_interfaces.binary_search(&sup).is_ok(),
                (Shape::Array { component: a, .. }, Shape::Array { component: b, .. }) => self.is_subtype(a, b),
                _ => false,
            }
    }

    /// Whether the method is native, and neither a substitution nor the runtime implements it in that phase.
    pub fn lacks_body(&self, method: MethodId, phase: Phase) -> bool {
        matches!(self.methods[method].body(phase), Body::Lacking)
    }

    pub fn class_initializer(&self, class: ClassId) -> Option<MethodId> {
        self.declared_method(class, "<clinit>", "()V")
    }

    /// What must be initialized before the class, in order (JVMS 5.5, step 7).
    pub fn initialized_before(&self, class: ClassId) -> Vec<ClassId> {
        let mut before = Vec::new();
        if self[class].shape == Shape::Instance {
            before.extend(self[class].superclass);
            self.add_interfaces_with_defaults(class, &mut before);
        }
        before
    }

    fn add_interfaces_with_defaults(&self, class: ClassId, list: &mut Vec<ClassId>) {
        let is_default = |&method: &MethodId| !self[method].is_static() && !self[method].flags.has(Flags::ABSTRACT);
        for &interface in &self[class].interfaces {
            self.add_interfaces_with_defaults(interface, list);
            if self[interface].methods.iter().any(is_default) && !list.contains(&interface) {
                list.push(interface);
            }
        }
    }

    pub fn intern(&mut self, text: &[u16]) -> StringId {
        if let Some(&id) = self.string_ids.get(text) {
            return id;
        }
        let text = Arc::<[u16]>::from(text);
        let id = self.strings.push(text.clone());
        self.string_ids.insert(text, id);
        id
    }

    pub fn intern_str(&mut self, text: &str) -> StringId {
        self.intern(&text.encode_utf16().collect::<Vec<_>>())
    }

    pub fn take_warnings(&mut self) -> Vec<String> {
        std::mem::take(&mut self.warnings)
    }

    /// What went wrong while classes were loaded. Any of these must fail the build.
    pub fn take_errors(&mut self) -> Vec<Error> {
        std::mem::take(&mut self.errors)
    }

    pub fn add_warning(&mut self, warning: String) {
        self.warnings.push(warning);
    }

    /// A table that the JDK computes. A failure to compute it becomes one of [`Universe::take_errors`].
    pub fn jdk_table(&mut self, group: &str, name: &str) -> Option<Vec<u8>> {
        self.class_path.jdk_table(group, name).unwrap_or_else(|error| {
            self.errors.push(error.into());
            None
        })
    }
}

impl Index<ClassId> for Universe {
    type Output = Class;

    #[inline]
    fn index(&self, class: ClassId) -> &Class {
        &self.classes[class].class
    }
}

impl Index<MethodId> for Universe {
    type Output = Method;

    #[inline]
    fn index(&self, method: MethodId) -> &Method {
        &self.methods[method].method
    }
}

impl Index<FieldId> for Universe {
    type Output = Field;

    #[inline]
    fn index(&self, field: FieldId) -> &Field {
        &self.fields[field]
    }
}

impl Index<StringId> for Universe {
    type Output = [u16];

    #[inline]
    fn index(&self, string: StringId) -> &[u16] {
        &self.strings[string]
    }
}
