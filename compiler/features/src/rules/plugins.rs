//! Registers the application's classes and bundles that the JDK finds by a name in its settings, such as a log handler.
//! The candidates are the classes whose mirror the image holds, or whose name is in one of its strings or text files.

use std::rc::Rc;

use rimage_analysis::Access;
use rimage_ir::ObjId;
use rimage_rules::Selector;
use rimage_universe::{ClassId, Origin, Universe};

use crate::events::Event;
use crate::registry::Registry;
use crate::resources::text_of;

pub fn register_classes(registry: &mut Registry, supertypes: &'static [Selector]) {
    search_texts(registry);
    registry.subscribe(|registry, access, event| match *event {
        Event::Mentioned(class) if extends(access.universe(), class, supertypes) => {
            registry.instantiable(access, class)
        }
        _ => {}
    });
}

pub fn register_bundles(registry: &mut Registry, supertypes: &'static [Selector]) {
    search_texts(registry);
    registry.subscribe(|registry, access, event| match event {
        &Event::Mentioned(class) if extends(access.universe(), class, supertypes) => {
            registry.bundle(access, &access.universe()[class].name.clone(), None);
        }
        Event::PropertiesMentioned(name) => registry.bundle(access, name, None),
        _ => {}
    });
}

pub fn extends(universe: &Universe, class: ClassId, supertypes: &[Selector]) -> bool {
    let is_selected = |base: ClassId| supertypes.iter().any(|it| it.matches_class(&universe[base].name));
    universe.hierarchy(class).into_iter().any(is_selected)
}

/// Starts the one search that serves every kind of plug-in.
fn search_texts(registry: &mut Registry) {
    if registry.is_first("plug-ins".into()) {
        registry.on_object(announce_candidates);
    }
}

fn announce_candidates(registry: &mut Registry, access: &mut Access, object: ObjId) {
    let has_file = |name: &str, extension: &str| registry.files.names.contains(&[name, extension].concat());
    let text = text_of(access, object).unwrap_or_default();
    let words = crate::inference::words(&text).map(|word| word.replace('.', "/"));
    let mut names: Vec<String> = words.filter(|name| registry.files.has_class(name)).collect();
    names.extend(Some(text.replace('.', "/")).filter(|path| !path.is_empty() && has_file(path, ".properties")));
    let mut classes = Vec::from_iter(access.snapshot().mirrored(object));
    classes.extend(names.iter().filter_map(|name| access.parts().0.load(name).ok()));
    classes.retain(|&class| access.universe()[class].origin == Origin::Application);
    names.retain(|name| has_file(name, ".properties"));
    names.into_iter().for_each(|name| registry.announce(Event::PropertiesMentioned(Rc::new(name))));
    classes.into_iter().for_each(|class| registry.announce(Event::Mentioned(class)));
}
