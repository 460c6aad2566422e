//! Registers what the flight recorder finds by reflection: the fields, annotations and settings of event classes.

use rimage_analysis::Access;
use rimage_metadata::Pattern;
use rimage_rules::Selector;
use rimage_snapshot::{MemberId, MemberKind};
use rimage_universe::well_known::class;
use rimage_universe::{ClassId, Flags, Origin, Shape};

use crate::events::Event;
use crate::registry::{ALL, NONE, Registry};

pub fn register_events(registry: &mut Registry, access: &mut Access, built_in: &[Selector]) {
    for name in built_in.iter().filter_map(|selector| selector.exact_class.as_ref()) {
        access.parts().0.load(name).into_iter().for_each(|class| register_event(registry, access, class));
    }
    registry.resources(access, &Pattern::Exact("jdk/jfr/internal/types/metadata.bin".into()), Some("jdk.jfr"));
    // A class that is only named, as in `Recording.enable`, is loaded but has no instances.
    registry.subscribe(|registry, access, event| {
        let (Event::Reached(rimage_analysis::Reached::Loaded(class)), universe) = (event, access.universe()) else {
            return;
        };
        let (class, declared) = (*class, &universe[*class]);
        let is_own = declared.origin == Origin::Application;
        if is_own && declared.shape == Shape::Instance && universe.extends(class, class!(InternalEvent)) {
            register_event(registry, access, class);
        } else if declared.flags.has(Flags::ANNOTATION) && (is_own || declared.name.starts_with("jdk/jfr/")) {
            registry.inherited_members(access, class, MemberKind::Method, None, ALL);
        }
    });
}

fn register_event(registry: &mut Registry, access: &mut Access, class: ClassId) {
    registry.class(access, class);
    registry.inherited_members(access, class, MemberKind::Field, None, &|_, field| !field.flags.has(Flags::STATIC));
    registry.inherited_members(access, class, MemberKind::Method, None, NONE);
    // A setting is a method that takes a `SettingControl` and returns a boolean.
    let universe = access.universe();
    for method in Vec::from_iter(universe.hierarchy(class).into_iter().flat_map(|it| universe[it].methods.clone())) {
        let declared = &access.universe()[method];
        let ([parameter], true) = (&declared.params[..], declared.descriptor.ends_with(";)Z")) else { continue };
        let name = parameter.name.clone();
        if let Ok(control) = access.parts().0.load(&name)
            && access.universe().extends(control, class!(SettingControl))
        {
            registry.grant(access, MemberId::Method(method));
            registry.members(access, control, MemberKind::Constructor, None, ALL);
        }
    }
}
