//! Finds the providers of a service, for `ServiceLoader` at build time and in the image.

use std::collections::BTreeMap;

use rimage_ir::Const;
use rimage_universe::{ClassId, Declaration, Flags, Invocation, MethodId, Universe};

use crate::Snapshot;

/// Where a jar lists the providers of the service with that internal name.
pub fn service_file(service: &str) -> String {
    format!("META-INF/services/{}", service.replace('/', "."))
}

impl Snapshot {
    /// By service, what the JDK's modules provide.
    pub fn jdk_providers(&mut self, universe: &Universe) -> &BTreeMap<String, Vec<String>> {
        self.jdk_providers.get_or_insert_with(|| {
            let class_path = universe.class_path();
            let modules = class_path.jdk().modules().iter();
            let descriptors = modules.filter_map(|module| class_path.jdk_resource(module, "module-info.class").ok()?);
            let mut providers: BTreeMap<String, Vec<String>> = BTreeMap::new();
            for (service, classes) in
                descriptors.filter_map(|bytes| Declaration::parse(&bytes)).flat_map(|module| module.provides)
            {
                providers.entry(service.to_string()).or_default().extend(classes.iter().map(ToString::to_string));
            }
            providers
        })
    }

    /// An array of the JDK's providers and then those of the class path in its order, each once. Null if there are none.
    pub fn providers(&mut self, universe: &mut Universe, service: ClassId) -> Result<Const, rimage_classpath::Error> {
        let name = universe[service].name.clone();
        let mut names: Vec<String> = self.jdk_providers(universe).get(&*name).cloned().unwrap_or_default();
        let in_modules = names.len();
        for index in 0..universe.class_path().paths().count() {
            let bytes = universe.class_path().read_at(index, &service_file(&name))?;
            let text = String::from_utf8_lossy(bytes.as_deref().unwrap_or_default());
            let lines = text.trim_start_matches('\u{feff}').split(['\r', '\n']);
            for provider in lines.filter_map(|line| line.split('#').next()).map(|line| line.trim().replace('.', "/")) {
                names.extend((!provider.is_empty() && !names.contains(&provider)).then_some(provider));
            }
        }
        if names.is_empty() {
            return Ok(Const::Null);
        }
        let mut providers = Vec::new();
        for (index, name) in names.iter().enumerate() {
            let (class, factory, fault) = match factory(universe, service, name, index < in_modules) {
                Ok((class, method)) => (Some(class), self.invoker(universe, Invocation::Call(method)), None),
                Err(fault) => (None, Const::Null, Some(fault)),
            };
            let fields = [
                ("type", self.optional_mirror(universe, class)),
                ("factory", factory),
                ("fault", self.optional_text(universe, fault.as_deref())),
            ];
            providers.push(Const::Object(self.new_object(universe, "rimage/rt/reflect/ServiceProvider", &fields)));
        }
        Ok(self.new_array(universe, "rimage/rt/reflect/ServiceProvider", providers))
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
