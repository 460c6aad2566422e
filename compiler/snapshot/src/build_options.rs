//! Answers the native methods of `rimage.rt.BuildOptions`, whose source says what each means.

use rimage_classpath::Grant;
use rimage_ir::Const;
use rimage_universe::well_known::class;
use rimage_universe::{Charsets, Convention, Part, Universe};

use crate::Snapshot;
use crate::boot::Error;
use crate::hooks::{Answer, Hook};

const PARTS: &str = "rimage/rt/Parts";

pub fn hook(name: &str) -> Option<Hook> {
    Some(match name {
        "started" => |snapshot, universe, _| text(snapshot, universe, universe.options.started.clone()),
        "assertions" => |snapshot, universe, _| texts(snapshot, universe, Some(universe.options.assertions.clone())),
        "isReflectionLenient" => |_, universe, _| flag(universe.options.is_reflection_lenient),
        "locales" => |snapshot, universe, _| texts(snapshot, universe, universe.options.locales.clone()),
        "infersCharsets" => |_, universe, _| flag(matches!(universe.options.charsets, Charsets::Inferred)),
        "charsets" => |snapshot, universe, _| match universe.options.charsets.clone() {
            Charsets::Named(names) => texts(snapshot, universe, Some(names)),
            Charsets::Inferred | Charsets::All => Ok(Some(Const::Null)),
        },
        "dumpsHeap" => |_, universe, _| flag(universe.options.dumps_heap),
        "hasFlightRecorder" => |_, universe, _| flag(universe.options.has_flight_recorder),
        "isInstrumented" => |_, universe, _| flag(universe.options.is_instrumented),
        "hasJavaHome" => |snapshot, _, _| flag(snapshot.properties.values.contains_key("java.home")),
        "arch" => |snapshot, universe, _| text(snapshot, universe, snapshot.machine.os_arch.clone()),
        "pageSize" => |snapshot, _, _| Ok(Some(Const::Int(snapshot.machine.page_size.cast_signed()))),
        "isSystemV" => |_, universe, _| flag(universe.options.native.convention == Some(Convention::SystemV)),
        "isApple" => |_, universe, _| flag(universe.options.native.convention == Some(Convention::Apple)),
        "loadsLibraries" => |_, universe, _| flag(universe.options.native.loads_libraries),
        "linkedSymbols" => {
            |snapshot, universe, _| texts(snapshot, universe, Some(universe.options.native.linked_symbols.clone()))
        }
        "dynamicTarget" => {
            |snapshot, universe, _| text(snapshot, universe, universe.options.native.dynamic_target.clone())
        }
        "modules" => |snapshot, universe, _| {
            let names = universe.class_path().modules().iter().map(|module| module.name.to_string()).collect();
            texts(snapshot, universe, Some(names))
        },
        "ownModules" => |snapshot, universe, _| {
            let own = universe.class_path().modules().iter().filter(|module| module.location.is_some());
            let names = own.map(|module| module.name.to_string()).collect();
            texts(snapshot, universe, Some(names))
        },
        "grants" => |snapshot, universe, _| {
            let grants = universe.class_path().modules().grants().iter().cloned();
            let words = grants
                .flat_map(|Grant { right, module, package, target }| [format!("{right:?}"), module, package, target]);
            let words = words.collect();
            texts(snapshot, universe, Some(words))
        },
        _ => return None,
    })
}

fn flag(value: bool) -> Answer {
    Ok(Some(Const::Int(value.into())))
}

fn text(snapshot: &mut Snapshot, universe: &mut Universe, value: String) -> Answer {
    Ok(Some(snapshot.optional_text(universe, Some(&value))))
}

/// `None` becomes null.
fn texts(snapshot: &mut Snapshot, universe: &mut Universe, values: Option<Vec<String>>) -> Answer {
    let Some(values) = values else { return Ok(Some(Const::Null)) };
    let strings: Vec<_> = values.iter().map(|value| snapshot.optional_text(universe, Some(value))).collect();
    Ok(Some(snapshot.new_array(universe, class!(String), strings)))
}

impl Snapshot {
    /// Sets the part's field, so that the code behind it becomes reachable.
    pub fn include_part(&mut self, universe: &mut Universe, part: Part) -> Result<(), Error> {
        let field = crate::boot::required_field(universe, PARTS, &part.field())?;
        self.initialize(universe, universe[field].owner);
        self.statics.values[field] = Some(Const::Int(1));
        self.changes.statics.push(field);
        Ok(())
    }
}
