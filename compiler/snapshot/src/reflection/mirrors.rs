//! Fills in mirrors (`java.lang.Class` objects) and modules. A mirror starts empty, and each of its fields is computed
//! when it is first read, so an image contains only the facts that its code asks for.

use rimage_classpath::{Loader, MODULE_TABLES, Module, ProxyHome};
use rimage_eval::{Missing, Slot, required_field};
use rimage_ir::{Const, ObjId};
use rimage_universe::well_known::class;
use rimage_universe::{ClassId, FieldId, Flags, Name, Shape, Universe};
use rustc_hash::{FxHashMap, FxHashSet};

use super::members::Reflector;
use super::{assertions, packages, serial_id};

type Compute = fn(&mut Mirrors, &mut Reflector, ClassId) -> Const;

/// The fields of `java.lang.Class` that a JVM would fill, and those that the runtime's substitutions add.
const FIELDS: &[(&str, Compute)] = &[
    ("name", |_, it, class| it.value(it.universe.java_name(class))),
    ("simpleName", |_, it, class| {
        let name = simple_name(it.universe, class);
        let is_derived = component(it.universe, class).is_some() || it.universe.java_name(class).ends_with(&name);
        it.value((!is_derived).then_some(name))
    }),
    ("simpleLength", |_, it, class| Const::Int(simple_name(it.universe, class).encode_utf16().count() as i32)),
    ("packageName", |_, it, class| it.value(package_name(it.universe, class))),
    ("modifiers", |_, it, class| Const::Int(modifiers(it.universe, class).into())),
    ("primitive", |_, it, class| it.value(matches!(it.universe[class].shape, Shape::Primitive(_)))),
    ("hidden", |_, it, class| it.value(it.universe[class].is_hidden)),
    ("record", |_, it, class| it.value(it.universe[class].is_record)),
    ("local", |_, it, class| it.value(it.universe[class].nesting.as_ref().is_some_and(|it| it.enclosing.is_some()))),
    ("elementSize", |_, it, class| match it.universe[class].shape {
        Shape::Array { element, .. } => Const::Int(element.size() as i32),
        _ => Const::Int(0),
    }),
    ("componentType", |_, it, class| it.value(component(it.universe, class))),
    ("arrayClass", Mirrors::array_class),
    ("superclass", |_, it, class| {
        it.value(it.universe[class].superclass.filter(|_| it.universe[class].shape != Shape::Interface))
    }),
    ("interfaces", |_, it, class| match it.universe[class].shape {
        Shape::Array { .. } => it.mirror_array(&[it.universe.known().cloneable, it.universe.known().serializable]),
        _ => it.mirror_array(&it.universe[class].interfaces.clone()),
    }),
    ("declaringClass", |_, it, class| it.named_mirror(it.universe[class].nesting.clone().and_then(|it| it.outer))),
    ("enclosingClass", |_, it, class| it.named_mirror(enclosing(it.universe, class))),
    ("enclosingFailure", |_, it, class| {
        let error = enclosing(it.universe, class).and_then(|name| it.universe.load(&name).err());
        it.link_failure(error)
    }),
    ("nestHost", |_, it, class| {
        // A nest host does not list its lambdas, so their claim is taken on trust.
        let claimed = it.universe[class].nest_host.clone().filter(|_| it.universe[class].is_hidden);
        let host = claimed.and_then(|name| it.universe.load(&name).ok()).unwrap_or(class);
        let host = it.universe.nest_host(host);
        it.value(host)
    }),
    ("selfComparable", |_, it, class| it.value(is_self_comparable(it.universe, class))),
    ("signature", |_, it, class| it.class_attribute(class, |all| &all.signature)),
    ("annotations", |_, it, class| it.class_attribute(class, |all| &all.annotations)),
    ("typeAnnotations", |_, it, class| it.class_attribute(class, |all| &all.type_annotations)),
    ("annotationConstants", |_, it, class| it.annotation_constants(class)),
    ("recordComponents", |_, it, class| it.record_components(class)),
    ("enclosingMethod", |_, it, class| match &it.declaration(class).enclosing_method {
        Some((name, descriptor)) => it.array(class!(String), [&**name, descriptor]),
        None => Const::Null,
    }),
    ("packageVersions", |_, it, class| packages::versions(it, class)),
    ("inSealedPackage", |_, it, class| it.value(packages::is_sealed(it.universe, class))),
    ("packageInfo", |_, it, class| {
        it.named_mirror(it.universe[class].name.rsplit_once('/').map(|(package, _)| format!("{package}/package-info")))
    }),
    ("classFileVersion", |_, it, class| Const::Int(it.declaration(class).version as i32)),
    ("hasInitializer", |_, it, class| it.value(it.universe.class_initializer(class).is_some())),
    ("sealed", |_, it, class| Const::Int(it.declaration(class).permitted_subclasses.is_some().into())),
    ("defaultSerialId", |_, it, class| {
        let declaration =
            it.universe.is_subtype(class, it.universe.known().serializable).then(|| it.declaration(class));
        let modifiers = modifiers(it.universe, class);
        Const::Long(declaration.map_or(0, |declared| serial_id::default_id(it.universe, class, &declared, modifiers)))
    }),
    ("assertionsEnabled", |_, it, class| it.value(assertions::are_enabled(it.universe, class))),
    ("enumValues", |_, it, class| enum_values(it, class)),
    ("classLoader", Mirrors::class_loader),
    ("module", Mirrors::module),
    ("hasFixedLoader", |_, it, class| {
        let dynamic =
            it.universe.module_of(class).and_then(|module| it.universe.class_path().modules().dynamic(&module.name));
        it.value(component(it.universe, class).is_some() || dynamic.is_none_or(|(_, home)| home != ProxyHome::Custom))
    }),
];

pub struct Mirrors {
    computations: FxHashMap<FieldId, Compute>,
    /// The lazily computed fields that have their value.
    computed: FxHashSet<(ObjId, FieldId)>,
    modules: FxHashMap<Name, ObjId>,
    /// `Class.initialized`, whose value is known only when the image is written.
    pub initialized: FieldId,
    /// The fields of `Module` that are computed lazily.
    module_fields: Vec<FieldId>,
    platform_loader: FieldId,
    application_loader: FieldId,
}

impl Mirrors {
    pub fn new(universe: &mut Universe) -> Result<Mirrors, Missing> {
        let mut field = |class: &str, name: &str| required_field(universe, class, name);
        let computations = FIELDS.iter().map(|&(name, compute)| Ok((field(class!(Class), name)?, compute)));
        let module_fields = MODULE_TABLES.iter().chain(&["infoClass"]);
        Ok(Mirrors {
            computations: computations.collect::<Result<_, _>>()?,
            computed: FxHashSet::default(),
            modules: FxHashMap::default(),
            initialized: field(class!(Class), "initialized")?,
            module_fields: module_fields.map(|name| field(class!(Module), name)).collect::<Result<_, _>>()?,
            platform_loader: field(class!(ClassLoaders), "PLATFORM_LOADER")?,
            application_loader: field(class!(ClassLoaders), "APP_LOADER")?,
        })
    }

    /// Computes the field's value if the field is lazy and this is its first read.
    #[inline]
    pub fn fill(&mut self, reflector: &mut Reflector, object: ObjId, field: FieldId) {
        let value = if let Some(class) = reflector.store.heap[object].mirrored
            && let Some(&compute) = self.computations.get(&field)
            && self.computed.insert((object, field))
        {
            // No program can see an invoker, so all of their mirrors share the values of `Invoker`.
            let shared = reflector
                .universe
                .is_invoker(class)
                .then(|| reflector.universe.loaded(rimage_universe::INVOKER))
                .flatten();
            compute(self, reflector, shared.unwrap_or(class))
        } else if self.module_fields.contains(&field)
            && self.computed.insert((object, field))
            && let Some((name, _)) = self.modules.iter().find(|&(_, &module)| module == object)
        {
            match &*reflector.universe[field].name {
                "infoClass" => packages::module_info(reflector, name),
                table => {
                    reflector.value(declared_module(reflector.universe, name).map(|it| it.table(table).to_owned()))
                }
            }
        } else {
            return;
        };
        reflector.store.heap.set_field(object, &reflector.universe[field], value);
    }

    fn array_class(&mut self, reflector: &mut Reflector, class: ClassId) -> Const {
        let Reflector { store, universe, .. } = reflector;
        let array = (universe[class].shape != Shape::Primitive(None)).then(|| universe.array_of(class));
        // Every class gets an array type in this way, and programs ask for the names of few. To save the space, such a
        // mirror has no name in the image, and derives one at run time.
        if let Some(array) = array.filter(|&array| store.mirrors[array].is_none()) {
            let mirror = store.mirror(universe, array);
            self.computed.insert((mirror, store.field_named(universe, mirror, "name")));
        }
        reflector.value(array)
    }

    fn class_loader(&mut self, reflector: &mut Reflector, class: ClassId) -> Const {
        self.loader(reflector, reflector.universe.module_of(class).map_or(Loader::Application, |module| module.loader))
    }

    fn loader(&self, reflector: &Reflector, loader: Loader) -> Const {
        match loader {
            Loader::Application => reflector.store.read(reflector.universe, Slot::Static(self.application_loader)),
            Loader::Platform => reflector.store.read(reflector.universe, Slot::Static(self.platform_loader)),
            Loader::Boot => Const::Null,
        }
    }

    fn module(&mut self, reflector: &mut Reflector, class: ClassId) -> Const {
        if let Some(name) = reflector.universe.module_of(class).map(|module| module.name.clone()) {
            return self.named_module(reflector, &name);
        }
        let loader = self.class_loader(reflector, class).object().expect("the boot makes the application's loader");
        reflector.store.named_field(reflector.universe, loader, "unnamedModule")
    }

    /// The module of that name, or null if it is not resolved.
    pub fn named_module(&mut self, reflector: &mut Reflector, name: &str) -> Const {
        if let Some(&module) = self.modules.get(name) {
            return Const::Object(module);
        }
        let Some(declared) = declared_module(reflector.universe, name) else { return Const::Null };
        let fields = [
            ("loader", self.loader(reflector, declared.loader)),
            ("isOwn", reflector.value(declared.location.is_some())),
            ("isDynamic", reflector.value(reflector.universe.class_path().modules().dynamic(name).is_some())),
            ("name", reflector.value(name)),
        ];
        let module = reflector.object(class!(Module), &fields);
        self.modules.insert(name.into(), module);
        reflector.store.log.cover_new_objects(&reflector.store.heap);
        Const::Object(module)
    }
}

/// A `Supplier` that calls the enum's `values()`, and so initializes the enum no earlier than a JVM would.
fn enum_values(reflector: &mut Reflector, class: ClassId) -> Const {
    let Reflector { store, universe, .. } = reflector;
    let values = universe.declared_method(class, "values", &format!("()[L{};", universe[class].name));
    let values = values.filter(|&values| universe[class].flags.has(Flags::ENUM) && universe[values].is_static());
    let supplier = values.map(|values| universe.supplier(values));
    supplier.map_or(Const::Null, |supplier| Const::Object(store.heap.new_instance(universe, supplier)))
}

fn declared_module<'a>(universe: &'a Universe, name: &str) -> Option<&'a Module> {
    let modules = universe.class_path().modules();
    modules.named(name).or_else(|| Some(modules.dynamic(name)?.0))
}

/// The class that encloses a member class or a local class.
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

/// Computes `Class.getModifiers`.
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

/// Whether the class is declared `C implements Comparable<C>`, which `HashMap` asks about keys that collide.
fn is_self_comparable(universe: &Universe, class: ClassId) -> bool {
    let declared = &universe[class];
    declared.interfaces.iter().any(|&interface| &*universe[interface].name == class!(Comparable))
        && universe.declared_method(class, "compareTo", &format!("(L{};)I", declared.name)).is_some()
}
