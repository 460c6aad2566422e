//! Registers what the flight recorder finds by reflection: the fields, annotations and settings of event classes.

use rimage_analysis::Access;
use rimage_snapshot::MemberKind;
use rimage_universe::{ClassId, Flags, Origin, Shape, Universe};
use rustc_hash::FxHashSet;

use crate::registry::{ALL, Registry, hierarchy};

const SETTING: &str = "jdk/jfr/SettingControl";
const EVENT: &str = "jdk/internal/event/Event";

/// The JDK's own events that an image emits, and the classes that describe them and their settings.
const BUILT_IN: &[&str] = &[
    "jdk/internal/event/ThreadSleepEvent",
    "jdk/jfr/events/ActiveRecordingEvent",
    "jdk/jfr/events/ActiveSettingEvent",
    "jdk/jfr/events/ThreadSleepEvent",
];

#[derive(Default)]
pub struct FlightRecorder {
    has_begun: bool,
    registered: FxHashSet<ClassId>,
}

fn extends(universe: &Universe, class: ClassId, name: &str) -> bool {
    universe.loaded(name).is_some_and(|base| universe.is_subtype(class, base))
}

impl FlightRecorder {
    pub fn apply(&mut self, registry: &mut Registry, access: &mut Access) {
        if !access.universe().options.has_flight_recorder {
            return;
        }
        if !std::mem::replace(&mut self.has_begun, true) {
            let built_in = Vec::from_iter(BUILT_IN.iter().filter_map(|name| access.parts().0.load(name).ok()));
            built_in.into_iter().for_each(|class| self.event(registry, access, class));
            let types = rimage_metadata::Pattern::Exact("jdk/jfr/internal/types/metadata.bin".into());
            registry.resources(access, &types, Some("jdk.jfr"));
        }
        // A class that is only named, as in `Recording.enable`, is loaded but has no instances.
        for class in access.universe().classes() {
            let universe = access.universe();
            let is_own = universe[class].origin == Origin::Application;
            if is_own && universe[class].shape == Shape::Instance && extends(universe, class, EVENT) {
                self.event(registry, access, class);
            } else if universe[class].flags.has(Flags::ANNOTATION)
                && (is_own || universe[class].name.starts_with("jdk/jfr/"))
                && self.registered.insert(class)
            {
                registry.inherited_members(access, class, MemberKind::Method, None, ALL);
            }
        }
    }

    fn event(&mut self, registry: &mut Registry, access: &mut Access, class: ClassId) {
        if !self.registered.insert(class) {
            return;
        }
        registry.class(access, class);
        registry.inherited_members(access, class, MemberKind::Field, None, &|_, field| !field.flags.has(Flags::STATIC));
        registry.inherited_members(access, class, MemberKind::Method, None, &|_, _| false);
        let universe = access.universe();
        let methods =
            Vec::from_iter(hierarchy(universe, class).into_iter().flat_map(|it| universe[it].methods.clone()));
        for method in methods {
            let declared = &access.universe()[method];
            let ([parameter], true) = (&declared.params[..], declared.descriptor.ends_with(";)Z")) else { continue };
            let name = parameter.name.clone();
            if let Ok(control) = access.parts().0.load(&name)
                && extends(access.universe(), control, SETTING)
            {
                registry.grant(access, rimage_snapshot::MemberId::Method(method));
                registry.members(access, control, MemberKind::Constructor, None, ALL);
            }
        }
    }
}
