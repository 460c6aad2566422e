//! Lists the providers of a service on its mirror, for `ServiceLoader`.

use rimage_analysis::Access;
use rimage_snapshot::{provider_names, service_file};
use rimage_universe::{ClassId, Universe};

use crate::events::Event;
use crate::registry::Registry;

impl Registry {
    pub fn service(&mut self, access: &mut Access, service: ClassId) {
        if !self.services.insert(service) {
            return;
        }
        if let Some(names) = self.providers_of(access.universe(), service) {
            self.announce(Event::ServiceProvided(service));
            let (universe, snapshot) = access.parts();
            let (providers, mirror) =
                (snapshot.providers(universe, service, &names), snapshot.mirror(universe, service));
            snapshot.set_field(universe, mirror, "providers", providers);
        }
    }

    /// Adds the service's files as resources, whatever the excludes: they tell whether a loader sees the class path.
    pub fn service_files(&mut self, access: &mut Access, service: ClassId) {
        let file = service_file(&access.universe()[service].name);
        let listings = self.files.application.iter().filter(|listing| listing.1.binary_search(&file).is_ok());
        for container in listings.map(|listing| listing.0.clone()).collect::<Vec<_>>() {
            self.resource(access, (file.clone(), container), None);
        }
    }

    /// Returns the service's providers, except those that an option excludes, or `None` if it has no providers at all.
    pub fn providers_of(&mut self, universe: &Universe, service: ClassId) -> Option<Vec<String>> {
        self.files.service_files.get(&service_file(&universe[service].name))?;
        let names = provider_names(universe, service).map_err(|error| self.error = Some(error));
        let mut names = names.ok().filter(|names| !names.is_empty())?;
        names.retain(|name| !self.unprovided.iter().any(|it| it == name || **it == *universe[service].name));
        Some(names)
    }
}
