//! The native methods of `rimage.rt.BuildOptions`.

use rimage_classpath::{Grant, Module};
use rimage_eval::{Call, Outcome};
use rimage_ir::Const;
use rimage_universe::{Charsets, Convention, Reflection};

use crate::properties::Properties;

#[derive(Clone, Debug)]
pub struct BootOptions {
    /// The value of the property `os.arch`.
    pub os_arch: String,
    pub page_size: u32,
    /// The system properties that build-time code sees.
    pub properties: Vec<(String, String)>,
    /// The system properties that every run starts with.
    pub run_properties: Vec<(String, String)>,
}

impl Default for BootOptions {
    fn default() -> BootOptions {
        BootOptions { os_arch: "amd64".to_owned(), page_size: 4096, properties: Vec::new(), run_properties: Vec::new() }
    }
}

pub fn answer(call: &mut Call, name: &str, boot: &BootOptions, properties: &Properties) -> Outcome<Const> {
    let (options, modules) = (&call.universe.options, call.universe.class_path().modules());
    let name_of = |module: &Module| module.name.to_string();
    Ok(match name {
        "started" => call.value(options.started.clone()),
        "assertions" => call.value(options.assertions.clone()),
        "isReflectionLenient" => call.value(options.reflection == Reflection::Lenient),
        "isOpen" => call.value(options.is_open),
        "locales" => call.value(options.locales.clone()),
        "infersCharsets" => call.value(matches!(options.charsets, Charsets::Inferred)),
        "charsets" => {
            call.value(if let Charsets::Named(names) = &options.charsets { Some(names.clone()) } else { None })
        }
        "dumpsHeap" => call.value(options.dumps_heap),
        "hasFlightRecorder" => call.value(options.has_flight_recorder),
        "isInstrumented" => call.value(options.is_instrumented),
        "showsClassPath" => {
            let class_path = call.universe.class_path();
            let has_any = (0..class_path.paths().count()).any(|index| class_path.module_at(index).is_none());
            call.value(has_any && options.reflection == Reflection::Inferred)
        }
        "hasJavaHome" => call.value(properties.values.contains_key("java.home")),
        "arch" => call.value(&*boot.os_arch),
        "pageSize" => call.value(boot.page_size.cast_signed()),
        "isSystemV" => call.value(options.native.convention == Some(Convention::SystemV)),
        "isApple" => call.value(options.native.convention == Some(Convention::Apple)),
        "loadsLibraries" => call.value(options.native.loads_libraries),
        "linkedSymbols" => call.value(options.native.linked_symbols.clone()),
        "dynamicTarget" => call.value(options.native.dynamic_target.clone()),
        "modules" => call.value(Vec::from_iter(modules.iter().map(name_of))),
        "ownModules" => call.value(Vec::from_iter(modules.iter().filter(|it| it.location.is_some()).map(name_of))),
        "grants" => {
            let words = |Grant { right, module, package, target }| [format!("{right:?}"), module, package, target];
            call.value(Vec::from_iter(modules.grants().iter().cloned().flat_map(words)))
        }
        _ => return call.unsupported(),
    })
}
