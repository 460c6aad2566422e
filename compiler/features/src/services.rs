//! Lists the providers of a service on its mirror, for `ServiceLoader`.

use rimage_analysis::Access;
use rimage_snapshot::{provider_names, service_file};
use rimage_universe::{ClassId, Universe};

use crate::registry::Registry;

impl Registry {
    pub fn service(&mut self, access: &mut Access, service: ClassId) {
        if !self.services.insert(service) {
            return;
        }
        if let Some(names) = self.providers_of(access.universe(), service) {
            let (universe, snapshot) = access.parts();
            let (providers, mirror) =
                (snapshot.providers(universe, service, &names), snapshot.mirror(universe, service));
            snapshot.set_field(universe, mirror, "providers", providers);
        }
    }

    /// Without those that an option leaves out. `None` if there were none to begin with.
    pub fn providers_of(&mut self, universe: &Universe, service: ClassId) -> Option<Vec<String>> {
        self.files.service_files.get(&service_file(&universe[service].name))?;
        let names = provider_names(universe, service).map_err(|error| self.error = Some(error));
        let mut names = names.ok().filter(|names| !names.is_empty())?;
        names.retain(|name| !self.unprovided.iter().any(|it| it == name || **it == *universe[service].name));
        Some(names)
    }
}
