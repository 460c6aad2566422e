//! Lists the providers of a service on its mirror, for `ServiceLoader`.

use std::collections::BTreeMap;

use rimage_analysis::Access;
use rimage_ir::Const;
use rimage_universe::{ClassId, Declaration, Flags, Invocation, MethodId, Universe};

use crate::registry::Registry;

/// Where a jar lists the providers of the service with that internal name.
pub fn file_name(service: &str) -> String {
    format!("META-INF/services/{}", service.replace('/', "."))
}

impl Registry {
    pub fn jdk_providers(&mut self, access: &Access) -> &BTreeMap<String, Vec<String>> {
        self.jdk_providers.get_or_insert_with(|| {
            let class_path = access.universe().class_path();
            let descriptors = class_path
                .jdk()
                .modules()
                .iter()
                .filter_map(|module| class_path.jdk_resource(module, "module-info.class").ok()?);
            let mut providers: BTreeMap<String, Vec<String>> = BTreeMap::new();
            for (service, classes) in
                descriptors.filter_map(|bytes| Declaration::parse(&bytes)).flat_map(|module| module.provides)
            {
                providers.entry(service.to_string()).or_default().extend(classes.iter().map(ToString::to_string));
            }
            providers
        })
    }

    /// The JDK's providers come first, and then those of the class path in its order, each once.
    pub fn service(&mut self, access: &mut Access, service: ClassId) {
        if !self.services.insert(service) {
            return;
        }
        let name = access.universe()[service].name.clone();
        let mut names: Vec<String> = self.jdk_providers(access).get(&*name).cloned().unwrap_or_default();
        let in_modules = names.len();
        for (container, _) in &self.files.application {
            match container.read(access.universe().class_path(), &file_name(&name)) {
                Ok(bytes) => {
                    let text = String::from_utf8_lossy(bytes.as_deref().unwrap_or_default());
                    let lines = text.trim_start_matches('\u{feff}').split(['\r', '\n']);
                    for provider in
                        lines.filter_map(|line| line.split('#').next()).map(|line| line.trim().replace('.', "/"))
                    {
                        names.extend((!provider.is_empty() && !names.contains(&provider)).then_some(provider));
                    }
                }
                Err(error) => self.error = Some(error),
            }
        }
        if names.is_empty() {
            return;
        }
        let (universe, snapshot) = access.parts();
        let mut providers = Vec::new();
        for (index, name) in names.iter().enumerate() {
            let (class, factory, fault) = match factory(universe, service, name, index < in_modules) {
                Ok((class, method)) => (Some(class), snapshot.invoker(universe, Invocation::Call(method)), None),
                Err(fault) => (None, Const::Null, Some(fault)),
            };
            let fields = [
                ("type", snapshot.optional_mirror(universe, class)),
                ("factory", factory),
                ("fault", snapshot.optional_text(universe, fault.as_deref())),
            ];
            providers.push(Const::Object(snapshot.new_object(universe, "rimage/rt/reflect/ServiceProvider", &fields)));
        }
        let providers = snapshot.new_array(universe, "rimage/rt/reflect/ServiceProvider", providers);
        let mirror = snapshot.mirror(universe, service);
        snapshot.set_field(universe, mirror, "providers", providers);
    }
}

/// The provider's class and what makes an instance, or the message of the `ServiceConfigurationError`.
fn factory(
    universe: &mut Universe,
    service: ClassId,
    name: &str,
    is_in_module: bool,
) -> Result<(ClassId, MethodId), String> {
    let shown = name.replace('/', ".");
    let class = universe.load(name).map_err(|_| format!("Provider {shown} not found"))?;
    let find = |name: &str, is_static: bool| {
        universe[class].methods.iter().copied().find(|&method| {
            let method = &universe[method];
            *method.name == *name
                && method.params.is_empty()
                && method.is_static() == is_static
                && method.flags.has(Flags::PUBLIC)
        })
    };
    match (find("provider", true).filter(|_| is_in_module), find("<init>", false)) {
        (Some(method), _) => Ok((class, method)),
        _ if !universe.is_subtype(class, service) => Err(format!("{shown} not a subtype")),
        _ if universe[class].flags.has(Flags::ABSTRACT) => Err(format!("Provider {shown} could not be instantiated")),
        (_, constructor) => Ok((class, constructor.ok_or(format!("{shown} Unable to get public no-arg constructor"))?)),
    }
}
