//! Finds the providers of a service, for `ServiceLoader` at build time and in the image.

use rimage_classpath::Module;
use rimage_ir::Const;
use rimage_universe::{ClassId, Flags, Invocation, MethodId, Universe};

use super::members::Reflector;

/// The file in which a jar lists the providers of the service with that internal name.
pub fn service_file(service: &str) -> String {
    format!("META-INF/services/{}", service.replace('/', "."))
}

/// The providers that modules declare, ordered by loader and then by the order of the JDK's modules.
fn declared_providers(universe: &Universe, service: &str) -> Vec<String> {
    let (class_path, service) = (universe.class_path(), service.replace('/', "."));
    let position = |module: &Module| class_path.jdk().modules().iter().position(|name| **name == *module.name);
    let mut modules: Vec<&Module> = class_path.modules().iter().collect();
    modules.sort_by_cached_key(|module| (module.loader, position(module)));
    let provided = modules.into_iter().flat_map(Module::provides).filter(|provided| provided.0 == service);
    provided.flat_map(|provided| provided.1).map(|provider| provider.replace('.', "/")).collect()
}

/// The providers that modules declare, followed by those on the class path in its order, without duplicates.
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

/// An array with a `ServiceProvider` for each name.
pub fn providers(reflector: &mut Reflector, service: ClassId, names: &[String]) -> Const {
    let mut providers = Vec::new();
    for name in names {
        let found = factory(reflector.universe, service, name);
        let factory = found.as_ref().map_or(Const::Null, |found| reflector.invoker(Invocation::Call(found.2)));
        // The JDK wraps the error for an absent provider, but propagates that of a provider which cannot be linked.
        let is_unnamed = reflector.universe.class_path().modules().owner_of_file(name).is_none();
        let error = reflector.universe.load(name).err().filter(|error| is_unnamed && error.message != *name);
        let fields = [
            ("failure", reflector.link_failure(error)),
            ("isInModule", reflector.value(!is_unnamed)),
            ("type", reflector.value(found.as_ref().ok().map(|found| found.0))),
            ("product", reflector.value(found.as_ref().ok().map(|found| found.1))),
            ("factory", factory),
            ("fault", reflector.value(found.err())),
        ];
        providers.push(reflector.object("rimage/rt/loaders/ServiceProvider", &fields));
    }
    reflector.array("rimage/rt/loaders/ServiceProvider", providers)
}

/// Returns the provider's class, the type that it produces, and the method or constructor that does so. The error is
/// the message for a `ServiceConfigurationError`.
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
