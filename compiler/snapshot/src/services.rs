//! Finds the providers of a service, for `ServiceLoader` at build time and in the image.

use rimage_classpath::Module;
use rimage_ir::Const;
use rimage_universe::{ClassId, Flags, Invocation, MethodId, Universe};

use crate::Snapshot;

/// Where a jar lists the providers of the service with that internal name.
pub fn service_file(service: &str) -> String {
    format!("META-INF/services/{}", service.replace('/', "."))
}

/// The providers that modules declare, in the order of their loaders. The JDK's keep the order of its modules.
fn declared_providers(universe: &Universe, service: &str) -> Vec<String> {
    let (class_path, service) = (universe.class_path(), service.replace('/', "."));
    let place = |module: &Module| class_path.jdk().modules().iter().position(|name| **name == *module.name);
    let mut modules: Vec<&Module> = class_path.modules().iter().collect();
    modules.sort_by_cached_key(|module| (module.loader, place(module)));
    let provided = modules.into_iter().flat_map(Module::provides).filter(|provided| provided.0 == service);
    provided.flat_map(|provided| provided.1).map(|provider| provider.replace('.', "/")).collect()
}

/// The modules' providers and then those of the class path in its order, each once.
pub fn provider_names(universe: &Universe, service: ClassId) -> Result<Vec<String>, rimage_classpath::Error> {
    let name = universe[service].name.clone();
    let mut names = declared_providers(universe, &name);
    for index in 0..universe.class_path().paths().count() {
        let bytes = universe.class_path().read_at(index, &service_file(&name))?;
        let text = rimage_input::as_utf8(bytes.as_deref().unwrap_or_default());
        let text = String::from_utf8_lossy(&text);
        let lines = text.split(['\r', '\n']);
        for provider in lines.filter_map(|line| line.split('#').next()).map(|line| line.trim().replace('.', "/")) {
            // A class in a module provides only what the module declares.
            let is_unnamed = universe.class_path().modules().owner_of_file(&provider).is_none();
            names.extend((is_unnamed && !provider.is_empty() && !names.contains(&provider)).then_some(provider));
        }
    }
    Ok(names)
}

impl Snapshot {
    /// An array of the named ones.
    pub fn providers(&mut self, universe: &mut Universe, service: ClassId, names: &[String]) -> Const {
        let mut providers = Vec::new();
        for name in names {
            let (class, product, factory, fault) = match factory(universe, service, name) {
                Ok((class, product, method)) => {
                    (Some(class), Some(product), self.invoker(universe, Invocation::Call(method)), None)
                }
                Err(fault) => (None, None, Const::Null, Some(fault)),
            };
            // The JDK reports a provider that is absent, and lets through the error of one that cannot be linked.
            let is_unnamed = universe.class_path().modules().owner_of_file(name).is_none();
            let error = universe.load(name).err().filter(|error| is_unnamed && error.message != *name);
            let fields = [
                ("failure", self.link_failure(universe, error)),
                ("isInModule", Const::Int((!is_unnamed).into())),
                ("type", self.optional_mirror(universe, class)),
                ("product", self.optional_mirror(universe, product)),
                ("factory", factory),
                ("fault", self.optional_text(universe, fault.as_deref())),
            ];
            providers.push(Const::Object(self.new_object(universe, "rimage/rt/loaders/ServiceProvider", &fields)));
        }
        self.new_array(universe, "rimage/rt/loaders/ServiceProvider", providers)
    }
}

/// The provider's class, the type that it makes and what makes one, or the message of the `ServiceConfigurationError`.
fn factory(universe: &mut Universe, service: ClassId, name: &str) -> Result<(ClassId, ClassId, MethodId), String> {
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
    let is_in_explicit_module = universe.module_of(class).is_some_and(|module| !module.is_automatic());
    match (find("provider", true).filter(|_| is_in_explicit_module), find("<init>", false)) {
        (Some(method), _) => {
            let product = universe[method].result.clone().and_then(|result| universe.load(&result.name).ok());
            let product = product.filter(|&product| universe.is_subtype(product, service));
            Ok((class, product.ok_or(format!("{shown}.provider() return type not a subtype"))?, method))
        }
        _ if !universe.is_subtype(class, service) => Err(format!("{shown} not a subtype")),
        _ if universe[class].flags.has(Flags::ABSTRACT) => Err(format!("Provider {shown} could not be instantiated")),
        (_, Some(constructor)) => Ok((class, class, constructor)),
        (_, None) => Err(format!("{shown} Unable to get public no-arg constructor")),
    }
}
