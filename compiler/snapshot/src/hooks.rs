//! The native methods and runtime imports that have a meaning at build time. Any other aborts the transaction.

use rimage_ir::Const;
use rimage_universe::well_known::{class, member};
use rimage_universe::{FieldId, Flags, MethodId, Shape, Universe};

use crate::initialization::State;
use crate::policy::Trust;
use crate::properties::Reader;
use crate::transaction::{Outcome, defer};
use crate::{Snapshot, host};

pub type Answer = Outcome<Option<Const>>;
pub type Hook = fn(&mut Snapshot, &mut Universe, &[Const]) -> Answer;

/// The hooks that only a chosen initializer may call.
pub fn find_privileged(universe: &Universe, method: MethodId) -> Option<Hook> {
    match &universe[method].import {
        Some(import) => host::import_hook(&import.symbol),
        None if &*universe[universe[method].owner].name == "rimage/rt/Builder" => {
            host::builder_hook(&universe[method].name)
        }
        None => crate::hosted::hook(&universe[universe[method].owner].name, &universe[method].name),
    }
}

pub fn find(universe: &Universe, method: MethodId) -> Option<Hook> {
    let method = &universe[method];
    if let Some(import) = &method.import {
        return import_hook(&import.symbol);
    }
    match (&*universe[method.owner].name, &*method.name) {
        ("rimage/rt/Builder", name) => builder_hook(name),
        ("rimage/rt/BuildOptions", name) => crate::build_options::hook(name),
        ("rimage/rt/reflect/Reflector", name) => crate::reflection_hooks::find(name),
        member!(Reflection.getCallerClass) => {
            Some(|snapshot, universe, _| Ok(Some(snapshot.optional_mirror(universe, snapshot.caller_class(universe)))))
        }
        _ => None,
    }
}

fn import_hook(symbol: &str) -> Option<Hook> {
    Some(match symbol {
        "rt_copy" | "rt_copy_references" => copy,
        "rt_fill" => fill,
        "rt_mismatch" => mismatch,
        "rt_identity_hash" => |snapshot, _, args| {
            snapshot.transaction.hashed.extend(args[0].object().filter(|&object| snapshot.heap[object].hash == 0));
            Ok(Some(Const::Int(args[0].object().map_or(0, |object| snapshot.heap.identity_hash(object)) as i32)))
        },
        _ => return None,
    })
}

/// The natives of `rimage.rt.Builder`, whose source says what each does.
fn builder_hook(name: &str) -> Option<Hook> {
    Some(match name {
        "requireBoot" => {
            |snapshot, universe, args| require(snapshot.transaction.trust.is_privileged(), snapshot, universe, args)
        }
        "refuse" => |snapshot, universe, args| require(false, snapshot, universe, args),
        "requireLibrary" => {
            |snapshot, universe, args| require(snapshot.speculating().is_none(), snapshot, universe, args)
        }
        "isBuilding" => |_, _, _| Ok(Some(Const::Int(1))),
        "property" => property,
        "intern" => {
            |snapshot, universe, args| Ok(args[0].object().map(|text| Const::Object(snapshot.intern(universe, text))))
        }
        "initialize" => |snapshot, universe, args| {
            snapshot.ensure_initialized(universe, snapshot.class_for(args[0])?).map(|()| None)
        },
        "isInitialized" => |snapshot, _, args| {
            let state = &snapshot.classes[snapshot.class_for(args[0])?];
            Ok(Some(Const::Int(matches!(state, State::Initializing | State::Initialized).into())))
        },
        "initializer" => |snapshot, universe, args| {
            let initializer = universe.initializer(snapshot.class_for(args[0])?);
            let supplier = universe.supplier(initializer);
            snapshot.allocate_instance(universe, supplier).map(Some)
        },
        "allocate" => allocate,
        "construct" => construct,
        "hasService" => |snapshot, universe, args| {
            let (service, class_path) = (text(snapshot, universe, args[0])?, universe.class_path());
            let list = class_path.resource(&crate::service_file(&service)).or_else(|error| defer(error.to_string()))?;
            let mut own = class_path.modules().iter().filter(|module| module.location.is_some());
            let is_provided = own.any(|module| module.provides().any(|provided| provided.0 == service));
            Ok(Some(Const::Int((list.is_some() || is_provided).into())))
        },
        "findClass" => find_class,
        "jdkFile" => jdk_file,
        "securitySettings" => crate::security_settings::hook,
        "jdkTable" => |snapshot, universe, args| {
            let table = jdk_table(snapshot, universe, args)?;
            Ok(Some(Const::Object(snapshot.new_bytes(universe, &table))))
        },
        "jdkText" => |snapshot, universe, args| {
            let table = jdk_table(snapshot, universe, args)?;
            Ok(Some(snapshot.optional_text(universe, Some(&String::from_utf8_lossy(&table)))))
        },
        "module" => |snapshot, universe, args| {
            let name = text(snapshot, universe, args[0])?;
            Ok(Some(snapshot.named_module(universe, &name)))
        },
        "primitiveClass" => |snapshot, universe, args| {
            let class = universe.load(&text(snapshot, universe, args[0])?).ok();
            Ok(Some(snapshot.optional_mirror(universe, class)))
        },
        "fieldOffset" => |snapshot, universe, args| {
            let field = expose(snapshot, universe, args, false)?;
            Ok(Some(Const::Long(universe[field].offset.into())))
        },
        "staticCell" => |snapshot, universe, args| {
            let field = expose(snapshot, universe, args, true)?;
            Ok(Some(Const::Object(snapshot.make_static_cell(universe, field))))
        },
        _ => return None,
    })
}

pub fn text(snapshot: &Snapshot, universe: &Universe, string: Const) -> Outcome<String> {
    string.object().and_then(|string| snapshot.text(universe, string)).map_or_else(|| defer("a name is null"), Ok)
}

fn byte_count(count: Const) -> Outcome<u32> {
    let Const::Long(count) = count else { panic!("a byte count is a long") };
    u32::try_from(count).or_else(|_| defer("it reaches outside an object"))
}

fn copy(snapshot: &mut Snapshot, _: &mut Universe, args: &[Const]) -> Answer {
    let size = byte_count(args[4])?;
    let from = snapshot.readable(args[0], args[1], size)?;
    let to = snapshot.writable(args[2], args[3], size)?;
    snapshot.heap.copy(from, to, size);
    Ok(None)
}

fn fill(snapshot: &mut Snapshot, _: &mut Universe, args: &[Const]) -> Answer {
    let Const::Int(value) = args[3] else { panic!("a byte is passed as an int") };
    let size = byte_count(args[2])?;
    let (object, offset) = snapshot.writable(args[0], args[1], size)?;
    snapshot.heap.bytes_mut(object, offset, size).fill(value as u8);
    Ok(None)
}

fn mismatch(snapshot: &mut Snapshot, _: &mut Universe, args: &[Const]) -> Answer {
    let size = byte_count(args[4])?;
    let (a, b) = (snapshot.readable(args[0], args[1], size)?, snapshot.readable(args[2], args[3], size)?);
    let mut pairs = snapshot.heap.bytes(a.0, a.1, size).iter().zip(snapshot.heap.bytes(b.0, b.1, size));
    Ok(Some(Const::Long(pairs.position(|(a, b)| a != b).map_or(-1, |index| index as i64))))
}

fn require(allowed: bool, snapshot: &Snapshot, universe: &Universe, args: &[Const]) -> Answer {
    if allowed { Ok(None) } else { defer(format!("it {}", text(snapshot, universe, args[0])?)) }
}

fn property(snapshot: &mut Snapshot, universe: &mut Universe, args: &[Const]) -> Answer {
    let key = text(snapshot, universe, args[0])?;
    if snapshot.transaction.trust == Trust::Chosen {
        return snapshot.chosen_property(universe, key);
    }
    if !matches!(snapshot.transaction.trust, Trust::Boot | Trust::FixedProperties) {
        return defer(format!("it reads the system property {key}"));
    }
    let value = snapshot.properties.values.get(&key).cloned();
    // The JDK's other ways of reading a property give its value at the start of the run.
    let is_system = |&(method, _): &(MethodId, _)| &*universe[universe[method].owner].name == class!(System);
    let is_late = snapshot.transaction.trust == Trust::FixedProperties && snapshot.positions().iter().any(is_system);
    snapshot.transaction.properties.add(key, if is_late { Reader::Jdk } else { Reader::Startup });
    Ok(Some(snapshot.optional_text(universe, value.as_deref())))
}

fn allocate(snapshot: &mut Snapshot, universe: &mut Universe, args: &[Const]) -> Answer {
    let class = snapshot.class_for(args[0])?;
    if universe[class].shape != Shape::Instance || universe[class].flags.has(Flags::ABSTRACT) {
        return defer(format!("{} has no instances", universe.java_name(class)));
    }
    snapshot.ensure_initialized(universe, class)?;
    snapshot.allocate_instance(universe, class).map(Some)
}

fn construct(snapshot: &mut Snapshot, universe: &mut Universe, args: &[Const]) -> Answer {
    let Some(constructor) = universe.declared_method(snapshot.class_for(args[0])?, "<init>", "()V") else {
        return defer("a class has no constructor without parameters");
    };
    let object = allocate(snapshot, universe, args)?;
    snapshot.run(universe, constructor, object.as_slice())?;
    Ok(object)
}

fn find_class(snapshot: &mut Snapshot, universe: &mut Universe, args: &[Const]) -> Answer {
    let name = text(snapshot, universe, args[0])?;
    let class = universe.load(&name.replace('.', "/")).ok().filter(|_| !name.contains('/'));
    let class = class.filter(|&class| !matches!(universe[class].shape, Shape::Primitive(_)));
    Ok(Some(snapshot.optional_mirror(universe, class)))
}

fn jdk_file(snapshot: &mut Snapshot, universe: &mut Universe, args: &[Const]) -> Answer {
    let path = universe.class_path().jdk().home().join(text(snapshot, universe, args[0])?);
    match std::fs::read(&path) {
        Ok(bytes) => Ok(Some(Const::Object(snapshot.new_bytes(universe, &bytes)))),
        Err(error) if error.kind() == std::io::ErrorKind::NotFound => Ok(Some(Const::Null)),
        Err(error) => defer(format!("it cannot read {}: {error}", path.display())),
    }
}

fn jdk_table(snapshot: &Snapshot, universe: &mut Universe, args: &[Const]) -> Outcome<Vec<u8>> {
    let (group, name) = (text(snapshot, universe, args[0])?, text(snapshot, universe, args[1])?);
    universe.jdk_table(&group, &name).map_or_else(|| defer(format!("there is no table {name} of {group}")), Ok)
}

fn existing_field(snapshot: &Snapshot, universe: &Universe, args: &[Const]) -> Outcome<FieldId> {
    match universe.declared_field(snapshot.class_for(args[0])?, &text(snapshot, universe, args[1])?) {
        Some(field) => Ok(field),
        None => defer(format!("there is no field {}", text(snapshot, universe, args[1])?)),
    }
}

fn expose(snapshot: &mut Snapshot, universe: &Universe, args: &[Const], is_static: bool) -> Outcome<FieldId> {
    let field = existing_field(snapshot, universe, args)?;
    if universe[field].flags.has(Flags::STATIC) != is_static {
        return defer(format!("{} is of the wrong kind", universe.describe_field(field)));
    }
    snapshot.transaction.exposed.push(field);
    Ok(field)
}
