//! `java.lang.Class` objects. A mirror starts empty, and each field is computed when it is first read, so an image
//! holds only the facts that its code asks for.

use cranelift_entity::SecondaryMap;
use rimage_classpath::{Loader, MODULE_TABLES, Module, ProxyHome};
use rimage_ir::{Const, ObjId};
use rimage_universe::well_known::class;
use rimage_universe::{ClassId, FieldId, Flags, Name, Shape, Storage, Universe};
use rustc_hash::{FxHashMap, FxHashSet};

use crate::Snapshot;
use crate::boot::{Error, required_field};

type Compute = fn(&mut Snapshot, &mut Universe, ClassId) -> Const;

/// The fields of `java.lang.Class` that the VM fills, the injected ones included.
const FIELDS: &[(&str, Compute)] = &[
    ("name", |snapshot, universe, class| {
        let name = universe.java_name(class);
        snapshot.optional_text(universe, Some(&name))
    }),
    ("simpleName", |snapshot, universe, class| {
        let name = simple_name(universe, class);
        let is_derived = component(universe, class).is_some() || universe.java_name(class).ends_with(&name);
        snapshot.optional_text(universe, (!is_derived).then_some(&name))
    }),
    ("simpleLength", |_, universe, class| Const::Int(simple_name(universe, class).encode_utf16().count() as i32)),
    ("packageName", |snapshot, universe, class| snapshot.optional_text(universe, Some(&package_name(universe, class)))),
    ("modifiers", |_, universe, class| Const::Int(modifiers(universe, class).into())),
    ("primitive", |_, universe, class| flag(matches!(universe[class].shape, Shape::Primitive(_)))),
    ("hidden", |_, universe, class| flag(universe[class].is_hidden)),
    ("record", |_, universe, class| flag(universe[class].is_record)),
    ("local", |_, universe, class| flag(universe[class].nesting.as_ref().is_some_and(|n| n.enclosing.is_some()))),
    ("elementSize", |_, universe, class| match universe[class].shape {
        Shape::Array { element, .. } => Const::Int(element.size() as i32),
        _ => Const::Int(0),
    }),
    ("componentType", |snapshot, universe, class| snapshot.optional_mirror(universe, component(universe, class))),
    ("arrayClass", Snapshot::array_class),
    ("superclass", |snapshot, universe, class| {
        let superclass = universe[class].superclass.filter(|_| universe[class].shape != Shape::Interface);
        snapshot.optional_mirror(universe, superclass)
    }),
    ("interfaces", Snapshot::interfaces),
    ("declaringClass", |snapshot, universe, class| {
        let outer = universe[class].nesting.as_ref().and_then(|nesting| nesting.outer.clone());
        snapshot.named_mirror(universe, outer)
    }),
    ("enclosingClass", |snapshot, universe, class| snapshot.named_mirror(universe, enclosing(universe, class))),
    ("enclosingFailure", |snapshot, universe, class| {
        let error = enclosing(universe, class).and_then(|name| universe.load(&name).err());
        snapshot.link_failure(universe, error)
    }),
    ("nestHost", |snapshot, universe, class| {
        // A host does not list its lambdas.
        let claimed = universe[class].nest_host.clone().filter(|_| universe[class].is_hidden);
        let host = claimed.and_then(|name| universe.load(&name).ok()).unwrap_or(class);
        let host = universe.nest_host(host);
        snapshot.optional_mirror(universe, Some(host))
    }),
    ("selfComparable", |_, universe, class| flag(is_self_comparable(universe, class))),
    ("signature", |snapshot, universe, class| snapshot.class_attribute(universe, class, |all| &all.signature)),
    ("annotations", |snapshot, universe, class| snapshot.class_attribute(universe, class, |all| &all.annotations)),
    ("typeAnnotations", |snapshot, universe, class| {
        snapshot.class_attribute(universe, class, |all| &all.type_annotations)
    }),
    ("annotationConstants", Snapshot::annotation_constants),
    ("recordComponents", Snapshot::record_components),
    ("enclosingMethod", Snapshot::enclosing_method),
    ("packageVersions", Snapshot::package_versions),
    ("inSealedPackage", |_, universe, class| flag(crate::packages::is_sealed(universe, class))),
    ("packageInfo", Snapshot::package_info),
    ("classFileVersion", |snapshot, universe, class| Const::Int(snapshot.declaration(universe, class).version as i32)),
    ("hasInitializer", |_, universe, class| flag(universe.class_initializer(class).is_some())),
    ("sealed", |snapshot, universe, class| flag(snapshot.declaration(universe, class).permitted_subclasses.is_some())),
    ("defaultSerialId", |snapshot, universe, class| {
        let is_serializable = universe.is_subtype(class, universe.known().serializable);
        let id = || {
            crate::serial_id::default_id(
                universe,
                class,
                &snapshot.declaration(universe, class),
                modifiers(universe, class),
            )
        };
        Const::Long(is_serializable.then(id).unwrap_or_default())
    }),
    ("assertionsEnabled", |_, universe, class| flag(crate::assertions::are_enabled(universe, class))),
    ("enumValues", Snapshot::enum_values),
    ("classLoader", Snapshot::class_loader),
    ("module", Snapshot::module),
    ("hasFixedLoader", |_, universe, class| {
        let dynamic = universe.module_of(class).and_then(|it| universe.class_path().modules().dynamic(&it.name));
        flag(component(universe, class).is_some() || dynamic.is_none_or(|(_, home)| home != ProxyHome::Custom))
    }),
];

pub struct Mirrors {
    objects: SecondaryMap<ClassId, Option<ObjId>>,
    computations: FxHashMap<FieldId, Compute>,
    computed: FxHashSet<(ObjId, FieldId)>,
    modules: FxHashMap<Name, ObjId>,
    pub initialized: FieldId,
    name: FieldId,
    /// The fields of a module that are computed on first use: its tables, and the next.
    module_facts: Vec<FieldId>,
    module_info: FieldId,
    module_name: FieldId,
    module_loader: FieldId,
    module_is_own: FieldId,
    module_is_dynamic: FieldId,
    unnamed_module: FieldId,
    platform_loader: FieldId,
    application_loader: FieldId,
}

impl Mirrors {
    pub fn new(universe: &mut Universe) -> Result<Mirrors, Error> {
        let mut computations = FxHashMap::default();
        for &(name, compute) in FIELDS {
            computations.insert(required_field(universe, class!(Class), name)?, compute);
        }
        let module_facts =
            MODULE_TABLES.iter().chain(&["infoClass"]).map(|name| required_field(universe, class!(Module), name));
        Ok(Mirrors {
            module_facts: module_facts.collect::<Result<_, _>>()?,
            module_info: required_field(universe, class!(Module), "infoClass")?,
            module_is_dynamic: required_field(universe, class!(Module), "isDynamic")?,
            objects: SecondaryMap::new(),
            computations,
            computed: FxHashSet::default(),
            modules: FxHashMap::default(),
            initialized: required_field(universe, class!(Class), "initialized")?,
            name: required_field(universe, class!(Class), "name")?,
            module_name: required_field(universe, class!(Module), "name")?,
            module_loader: required_field(universe, class!(Module), "loader")?,
            module_is_own: required_field(universe, class!(Module), "isOwn")?,
            unnamed_module: required_field(universe, class!(ClassLoader), "unnamedModule")?,
            platform_loader: required_field(universe, class!(ClassLoaders), "PLATFORM_LOADER")?,
            application_loader: required_field(universe, class!(ClassLoaders), "APP_LOADER")?,
        })
    }
}

impl Snapshot {
    pub fn mirror(&mut self, universe: &mut Universe, class: ClassId) -> ObjId {
        if let Some(mirror) = self.mirror_of(class) {
            return mirror;
        }
        let mirror = self.heap.new_instance(universe, universe.known().class);
        self.heap[mirror].mirrored = Some(class);
        self.mirrors.objects[class] = Some(mirror);
        mirror
    }

    /// The class's mirror, if it has been made.
    pub fn mirror_of(&self, class: ClassId) -> Option<ObjId> {
        self.mirrors.objects[class]
    }

    /// The class that an object is the mirror of.
    pub fn mirrored(&self, object: ObjId) -> Option<ClassId> {
        self.heap[object].mirrored
    }

    /// Fills the field if it is one that is computed on first use.
    #[inline]
    pub(crate) fn fill_lazy_field(&mut self, universe: &mut Universe, object: ObjId, field: FieldId) {
        if let Some(class) = self.mirrored(object)
            && let Some(&compute) = self.mirrors.computations.get(&field)
            && self.mirrors.computed.insert((object, field))
        {
            let value = compute(self, universe, class);
            self.heap.write(object, universe[field].offset, universe[field].ty.storage, value);
        } else if self.mirrors.module_facts.contains(&field) && self.mirrors.computed.insert((object, field)) {
            self.fill_module_fact(universe, object, field);
        }
    }

    fn fill_module_fact(&mut self, universe: &mut Universe, module: ObjId, field: FieldId) {
        let Some((name, _)) = self.mirrors.modules.iter().find(|&(_, &object)| object == module) else { return };
        let name = name.clone();
        let value = if field == self.mirrors.module_info {
            self.module_info(universe, &name)
        } else {
            let table = declared_module(universe, &name).map(|it| it.table(&universe[field].name).to_owned());
            self.optional_text(universe, table.as_deref())
        };
        self.heap.write(module, universe[field].offset, Storage::Ref, value);
    }

    pub fn optional_mirror(&mut self, universe: &mut Universe, class: Option<ClassId>) -> Const {
        class.map_or(Const::Null, |class| Const::Object(self.mirror(universe, class)))
    }

    pub fn optional_text(&mut self, universe: &mut Universe, text: Option<&str>) -> Const {
        text.map_or(Const::Null, |text| Const::Object(self.interned_text(universe, text)))
    }

    fn named_mirror(&mut self, universe: &mut Universe, name: Option<Name>) -> Const {
        let class = name.and_then(|name| universe.load(&name).ok());
        self.optional_mirror(universe, class)
    }

    fn array_class(&mut self, universe: &mut Universe, class: ClassId) -> Const {
        let array = (universe[class].shape != Shape::Primitive(None)).then(|| universe.array_of(class));
        // Every class gets an array type in this way, and few of those are ever named. They derive their names when asked.
        if let Some(array) = array.filter(|&array| self.mirror_of(array).is_none()) {
            let mirror = self.mirror(universe, array);
            self.mirrors.computed.insert((mirror, self.mirrors.name));
        }
        self.optional_mirror(universe, array)
    }

    fn interfaces(&mut self, universe: &mut Universe, class: ClassId) -> Const {
        let interfaces = match universe[class].shape {
            Shape::Array { .. } => vec![universe.known().cloneable, universe.known().serializable],
            _ => universe[class].interfaces.clone(),
        };
        self.mirror_array(universe, &interfaces)
    }

    /// A `Supplier` that calls the enum's `values()`, and so initializes it no earlier than the JVM would.
    fn enum_values(&mut self, universe: &mut Universe, class: ClassId) -> Const {
        let descriptor = format!("()[L{};", universe[class].name);
        let values = universe.declared_method(class, "values", &descriptor);
        match values.filter(|&values| universe[class].flags.has(Flags::ENUM) && universe[values].is_static()) {
            Some(values) => {
                let supplier = universe.supplier(values);
                Const::Object(self.heap.new_instance(universe, supplier))
            }
            None => Const::Null,
        }
    }

    fn class_loader(&mut self, universe: &mut Universe, class: ClassId) -> Const {
        let loader = universe.module_of(class).map_or(Loader::Application, |module| module.loader);
        self.loader(universe, loader)
    }

    fn loader(&mut self, universe: &mut Universe, loader: Loader) -> Const {
        match loader {
            Loader::Application => self.load_static(universe, self.mirrors.application_loader),
            Loader::Platform => self.load_static(universe, self.mirrors.platform_loader),
            Loader::Boot => Const::Null,
        }
    }

    fn module(&mut self, universe: &mut Universe, class: ClassId) -> Const {
        if let Some(name) = universe.module_of(class).map(|module| module.name.clone()) {
            return self.named_module(universe, &name);
        }
        let loader = self.class_loader(universe, class).object().expect("the boot makes the application's loader");
        self.heap.read(loader, universe[self.mirrors.unnamed_module].offset, Storage::Ref)
    }

    /// Null unless it is resolved. It starts with a name and a loader, and gets each table when that is first read.
    pub fn named_module(&mut self, universe: &mut Universe, name: &str) -> Const {
        if let Some(&module) = self.mirrors.modules.get(name) {
            return Const::Object(module);
        }
        let Some(declared) = declared_module(universe, name) else { return Const::Null };
        let (loader, is_own) = (declared.loader, declared.location.is_some());
        let is_dynamic = universe.class_path().modules().dynamic(name).is_some();
        let loader = self.loader(universe, loader);
        let module = self.heap.new_instance(universe, universe[self.mirrors.module_name].owner);
        let text = self.optional_text(universe, Some(name));
        self.heap.write(module, universe[self.mirrors.module_name].offset, Storage::Ref, text);
        self.heap.write(module, universe[self.mirrors.module_loader].offset, Storage::Ref, loader);
        self.heap.write(module, universe[self.mirrors.module_is_own].offset, Storage::Boolean, flag(is_own));
        self.heap.write(module, universe[self.mirrors.module_is_dynamic].offset, Storage::Boolean, flag(is_dynamic));
        self.mirrors.modules.insert(name.into(), module);
        self.keep_after_abort();
        Const::Object(module)
    }
}

fn flag(value: bool) -> Const {
    Const::Int(value.into())
}

fn declared_module<'a>(universe: &'a Universe, name: &str) -> Option<&'a Module> {
    let modules = universe.class_path().modules();
    modules.named(name).or_else(|| Some(modules.dynamic(name)?.0))
}

/// The class around a member class or a local one.
fn enclosing(universe: &Universe, class: ClassId) -> Option<Name> {
    universe[class].nesting.clone().and_then(|nesting| nesting.enclosing.or(nesting.outer))
}

fn component(universe: &Universe, class: ClassId) -> Option<ClassId> {
    if let Shape::Array { component, .. } = universe[class].shape { Some(component) } else { None }
}

fn simple_name(universe: &Universe, class: ClassId) -> String {
    match (component(universe, class), &universe[class].nesting) {
        (Some(component), _) => simple_name(universe, component) + "[]",
        (None, Some(nesting)) => nesting.simple_name.as_deref().unwrap_or_default().to_owned(),
        (None, None) => universe.java_name(class).rsplit('.').next().unwrap_or_default().to_owned(),
    }
}

fn package_name(universe: &Universe, class: ClassId) -> String {
    match universe[class].shape {
        Shape::Array { component, .. } => package_name(universe, component),
        Shape::Primitive(_) => "java.lang".to_owned(),
        _ => universe[class].name.rsplit_once('/').map_or("", |(package, _)| package).replace('/', "."),
    }
}

/// As `Class.getModifiers`.
fn modifiers(universe: &Universe, class: ClassId) -> u16 {
    const ACCESS: u16 = Flags::PUBLIC.0 | Flags::PROTECTED.0 | Flags::PRIVATE.0;
    const NOT_EXTENSIBLE: u16 = Flags::ABSTRACT.0 | Flags::FINAL.0;
    const ACC_SUPER: u16 = 0x0020;
    let declared = &universe[class];
    match declared.shape {
        Shape::Array { component, .. } => modifiers(universe, component) & ACCESS | NOT_EXTENSIBLE,
        Shape::Primitive(_) => Flags::PUBLIC.0 | NOT_EXTENSIBLE,
        _ => declared.nesting.as_ref().map_or(declared.flags, |nesting| nesting.flags).0 & !ACC_SUPER,
    }
}

/// Whether the class is declared `C implements Comparable<C>`, which hash tables ask of colliding keys.
fn is_self_comparable(universe: &Universe, class: ClassId) -> bool {
    let declared = &universe[class];
    declared.interfaces.iter().any(|&interface| &*universe[interface].name == class!(Comparable))
        && universe.declared_method(class, "compareTo", &format!("(L{};)I", declared.name)).is_some()
}
