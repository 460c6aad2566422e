//! Lists the providers of a service on its mirror, for `ServiceLoader`.

use rimage_analysis::Access;
use rimage_ir::Const;
use rimage_universe::ClassId;

use crate::registry::Registry;

impl Registry {
    pub fn service(&mut self, access: &mut Access, service: ClassId) {
        if !self.services.insert(service) {
            return;
        }
        let (universe, snapshot) = access.parts();
        match snapshot.providers(universe, service) {
            Ok(Const::Null) => {}
            Ok(providers) => {
                let mirror = snapshot.mirror(universe, service);
                snapshot.set_field(universe, mirror, "providers", providers);
            }
            Err(error) => self.error = Some(error),
        }
    }
}
