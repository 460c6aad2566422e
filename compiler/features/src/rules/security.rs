//! Registers the JDK's security providers and services, which it instantiates by name.

use rimage_analysis::Access;
use rimage_universe::MethodId;

use super::text_data::jdk_table;
use crate::registry::Registry;

/// Registers the services that an engine class such as `Cipher` hands out. Their type is the class's simple name.
pub fn engine(registry: &mut Registry, access: &mut Access, get_instance: MethodId) {
    let class = &access.universe()[access.universe()[get_instance].owner];
    let prefix = format!("{} ", class.name.rsplit('/').next().unwrap_or_default());
    register_table(registry, access, "services", &prefix);
}

/// Registers the class that ends each line with this prefix. A line of `services` starts with the service's type.
pub fn register_table(registry: &mut Registry, access: &mut Access, table: &str, prefix: &str) {
    if !registry.is_first(format!("{table}: {prefix}")) {
        return;
    }
    for line in jdk_table(access, "Services", table).lines().filter(|line| line.starts_with(prefix)) {
        if let Ok(class) = access.parts().0.load(&line.rsplit(' ').next().unwrap_or_default().replace('.', "/")) {
            registry.instantiable(access, class);
        }
    }
}
