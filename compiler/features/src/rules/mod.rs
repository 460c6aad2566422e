//! Carries out the inclusion rules that `library/` declares. `rimage_rules::Action` says what each action does.

mod builders;
mod conditions;
mod definitions;
mod flight_recorder;
mod foreign_streams;
mod management;
mod plugins;
mod reflection;
mod remote;
mod security;
mod text_data;
mod texts;

use std::collections::HashSet;
use std::mem::Discriminant;

use rimage_analysis::Access;
use rimage_rules::{Action, Meaning, Rule};
use rimage_universe::{MethodId, Reflection};

use crate::arguments::Arguments;
use crate::events::Event;
use crate::inference::Roles;
use crate::registry::Registry;

#[derive(Default)]
pub struct Rules {
    /// The rules whose condition does not hold yet, each with its reachable method, if it has methods.
    waiting: Vec<(&'static Rule, Option<MethodId>)>,
    /// The rules that have been carried out.
    done: HashSet<*const Rule>,
    /// The actions without parameters that have been carried out. Several rules may have the same one.
    done_actions: HashSet<Discriminant<Action>>,
    /// The methods that look up a charset, each with the index of the name. They gain callers as the analysis goes on.
    charset_lookups: Vec<(MethodId, usize)>,
    /// The same for the methods that reflect on a class.
    reflective_methods: Vec<(MethodId, &'static Action)>,
    /// The same for the methods that define a class.
    definers: Vec<(MethodId, &'static Action)>,
    writers: texts::Writers,
}

impl Rules {
    pub fn new() -> Rules {
        let waiting = rimage_rules::initial_rules().map(|rule| (rule, None)).collect();
        Rules { waiting, ..Rules::default() }
    }

    pub fn method_reached(&mut self, access: &Access, method: MethodId) {
        self.writers.method_reached(access, method);
        for meaning in access.universe().about_method(method) {
            if let Meaning::Triggers(rule) = *meaning {
                self.waiting.push((rule, Some(method)));
            }
        }
    }

    /// Carries out the rules whose conditions hold at this fixed point.
    pub fn apply(&mut self, registry: &mut Registry, access: &mut Access) {
        let mut arguments = Arguments::default();
        let is_inferred = access.universe().options.reflection == Reflection::Inferred;
        for (rule, method) in std::mem::take(&mut self.waiting) {
            if self.done.contains(&(&raw const *rule)) || rule.inferred && !is_inferred {
                continue;
            }
            if rule
                .condition
                .as_ref()
                .is_some_and(|it| !conditions::holds(access, &mut arguments, &self.writers, it, method))
            {
                self.waiting.push((rule, method));
                continue;
            }
            match (&rule.action, method) {
                (&Action::CharsetsNamedByArgument(index), Some(method)) => self.charset_lookups.push((method, index)),
                (action @ (Action::ReflectsOnArgument(_) | Action::InstantiatesArgument(_)), Some(method)) => {
                    self.reflective_methods.push((method, action))
                }
                (action @ (Action::DefinesClasses | Action::DefinesClassesForCaller), Some(method)) => {
                    self.definers.push((method, action))
                }
                (Action::SecurityServicesOfEngine, Some(method)) => security::engine(registry, access, method),
                _ => self.carry_out(registry, access, rule),
            }
        }
        for &(method, action) in &self.reflective_methods {
            reflection::announce_calls(registry, access, &mut arguments, method, action);
        }
        text_data::include_named_charsets(registry, access, &mut arguments, &self.writers, &mut self.charset_lookups);
    }

    /// Describes a call that needs an open image.
    pub fn definition(&self, access: &mut Access) -> Option<String> {
        self.definers.iter().find_map(|&(method, action)| definitions::call(access, method, action))
    }

    fn carry_out(&mut self, registry: &mut Registry, access: &mut Access, rule: &'static Rule) {
        self.done.insert(rule);
        let is_first = self.done_actions.insert(std::mem::discriminant(&rule.action));
        if is_first || rule.action.has_parameters() {
            perform(registry, access, &rule.action);
        }
    }
}

fn perform(registry: &mut Registry, access: &mut Access, action: &'static Action) {
    match action {
        Action::Include(parts) => parts.iter().for_each(|&part| registry.include(access, part)),
        Action::LogCharsets => text_data::include_log_charsets(registry, access),
        Action::AllCharsets => text_data::include_all_charsets(registry, access),
        Action::MessageBundles => text_data::include_message_bundles(registry, access),
        Action::AllSecurityServices => security::register_table(registry, access, "services", ""),
        Action::SecurityProviders => security::register_table(registry, access, "providers", ""),
        Action::Plugins(supertypes) => plugins::register_classes(registry, supertypes),
        Action::Bundles(supertypes) => plugins::register_bundles(registry, supertypes),
        Action::Constructors { of, descriptors } => reflection::constructors(registry, of, descriptors),
        Action::Allocation => reflection::allocation(registry, access),
        Action::Beans => registry.announce(Event::BeansIntrospected),
        Action::ManagementBeans => management::register(registry),
        Action::RemoteObjects(marker) => remote::register(registry, access, marker),
        Action::ManagementProxies => management::register_proxies(registry),
        Action::Serialization => registry.on_instantiated(Registry::serialization),
        Action::ForeignStreams(usual) => foreign_streams::register(registry, access, usual),
        Action::NativeLibraries => crate::native_libraries::infer(registry, access),
        &Action::ArrayDimensions(count) => {
            access.allow_array_dimensions(count, Roles::new(access.universe(), &registry.files).own_classes)
        }
        Action::VarHandleMethods => registry.on_instantiated(reflection::var_handle_methods),
        Action::FrameClasses => registry.on_method(reflection::frame_classes),
        Action::FrameTypes => registry.on_method(reflection::frame_types),
        Action::Services => registry.on_object(reflection::service),
        Action::ServiceFiles => registry.subscribe(reflection::service_files),
        Action::SpecialCalls => registry.subscribe(reflection::special_call),
        Action::SpecialConstructors => registry.subscribe(reflection::special_constructor),
        Action::CustomProxies => registry.subscribe(reflection::custom_proxy),
        Action::Events(built_in) => flight_recorder::register_events(registry, access, built_in),
        Action::CharsetsNamedByArgument(_)
        | Action::ReflectsOnArgument(_)
        | Action::InstantiatesArgument(_)
        | Action::DefinesClasses
        | Action::DefinesClassesForCaller
        | Action::SecurityServicesOfEngine => {
            unreachable!("a rule with {action:?} needs a method")
        }
    }
}
