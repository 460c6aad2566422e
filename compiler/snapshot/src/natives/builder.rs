//! The methods of `rimage.rt.Builder` that neither run Java code nor need the sandbox.

use rimage_eval::{Call, Outcome, abort, is_shown};
use rimage_ir::Const;
use rimage_universe::well_known::class;
use rimage_universe::{FieldId, Flags, MethodId, Shape};

use crate::initialization::classes::{Classes, State};
use crate::policy::Trust;
use crate::reflection::services::service_file;

pub fn answer(call: &mut Call, name: &str, classes: &Classes) -> Outcome<Const> {
    Ok(match name {
        "isBuilding" => call.value(true),
        "requireBoot" if classes.trust.is_privileged() => Const::Null,
        "requireLibrary" if classes.trust.speculating().is_none() => Const::Null,
        "requireBoot" | "requireLibrary" | "refuse" => return abort(format!("it {}", call.text(0)?)),
        "intern" => {
            call.args[0].object().map_or(Const::Null, |it| Const::Object(call.vm.store.intern(call.universe, it)))
        }
        "isInitialized" => {
            call.value(matches!(classes.states[call.class(0)?], State::Initializing | State::Initialized))
        }
        "initializer" => {
            let initializer = call.universe.initializer(call.class(0)?);
            let supplier = call.universe.supplier(initializer);
            call.vm.new_instance(call.universe, supplier, call.creator)?
        }
        "hasService" => {
            let (service, class_path) = (call.text(0)?, call.universe.class_path());
            let is_listed = class_path.resource(&service_file(&service)).or_else(abort)?.is_some();
            let own = class_path.modules().iter().filter(|module| module.location.is_some());
            Const::Int((is_listed || own.flat_map(|module| module.provides()).any(|it| it.0 == service)).into())
        }
        "findClass" => {
            let name = call.text(0)?;
            let class = call.universe.load(&name.replace('.', "/")).ok().filter(|_| !name.contains('/'));
            call.value(class.filter(|&class| !matches!(call.universe[class].shape, Shape::Primitive(_))))
        }
        "primitiveClass" => {
            let class = call.universe.load(&call.text(0)?).ok();
            call.value(class)
        }
        "jdkFile" => {
            let path = call.universe.class_path().jdk().home().join(call.text(0)?);
            match std::fs::read(&path) {
                Ok(bytes) => call.value(&*bytes),
                Err(error) if error.kind() == std::io::ErrorKind::NotFound => Const::Null,
                Err(error) => return abort(format!("it cannot read {}: {error}", path.display())),
            }
        }
        "jdkTable" => jdk_table(call).map(|table| call.value(&*table))?,
        "jdkText" => jdk_table(call).map(|table| call.value(&*String::from_utf8_lossy(&table)))?,
        "fieldOffset" => expose(call, false).map(|field| Const::Long(call.universe[field].offset.into()))?,
        "staticCell" => expose(call, true).map(|field| Const::Object(call.vm.store.make_cell(call.universe, field)))?,
        "frames" if classes.trust == Trust::Chosen => frames(call, call.vm.stack.positions().collect()),
        "framesOfAllocation" => {
            let site = call.args[0].object().map_or(0, |object| call.vm.store.heap[object].site);
            frames(call, call.vm.stack.sites.positions(site).filter(|_| classes.trust == Trust::Chosen).collect())
        }
        _ => return call.unsupported(),
    })
}

fn frames(call: &mut Call, positions: Vec<(MethodId, u16)>) -> Const {
    let universe = &*call.universe;
    let parts = positions.into_iter().filter(|position| is_shown(universe, position.0)).flat_map(|(method, line)| {
        let (owner, name) = (universe[method].owner, universe[method].name.to_string());
        let file = universe[owner].source_file.as_deref().map(str::to_owned);
        [Some(universe.java_name(owner)), Some(name), file, Some(line.to_string())]
    });
    call.array(class!(String), Vec::from_iter(parts))
}

fn jdk_table(call: &mut Call) -> Outcome<Vec<u8>> {
    let (group, name) = (call.text(0)?, call.text(1)?);
    call.universe.jdk_table(&group, &name).map_or_else(|| abort(format!("there is no table {name} of {group}")), Ok)
}

/// Finds the field that the arguments name, and records that `Unsafe` can access it.
fn expose(call: &mut Call, is_static: bool) -> Outcome<FieldId> {
    let (class, name) = (call.class(0)?, call.text(1)?);
    let Some(field) = call.universe.declared_field(class, &name) else {
        return abort(format!("there is no field {name}"));
    };
    if call.universe[field].flags.has(Flags::STATIC) != is_static {
        return abort(format!("{} is of the wrong kind", call.universe.describe_field(field)));
    }
    call.vm.store.log.exposed.push(field);
    Ok(field)
}
