//! The attributes of a class's package, and the annotations of a module. `rimage.rt.loaders.Packages` reads them.

use std::sync::Arc;

use rimage_classpath::Manifest;
use rimage_ir::Const;
use rimage_universe::well_known::class;
use rimage_universe::{ClassId, Declaration, Origin, Universe};

use super::members::Reflector;

/// The manifest of the class's jar, and the internal name of its package.
fn described_by(universe: &Universe, class: ClassId) -> Option<(&Manifest, &str)> {
    let (class_path, class) = (universe.class_path(), &universe[class]);
    let (package, _) = class.name.rsplit_once('/').filter(|_| class.origin == Origin::Application)?;
    // Generated classes have no file. A lambda belongs to the jar of the class that it is named after, and a proxy
    // to the jar of its interface.
    let host = class.name.split("$$").next();
    let interfaces = class.interfaces.iter().map(|&interface| &*universe[interface].name);
    let beside = interfaces.filter(|name| name.rsplit_once('/').is_some_and(|it| it.0 == package));
    let file = [&*class.name].into_iter().chain(host).chain(beside).find(|name| class_path.entry_of(name).is_some())?;
    Some((class_path.manifest_for(file)?, package))
}

pub fn is_sealed(universe: &Universe, class: ClassId) -> bool {
    let sealed = described_by(universe, class).and_then(|(it, package)| it.package_attribute(package, "Sealed"));
    sealed.is_some_and(|value| value.eq_ignore_ascii_case("true"))
}

/// The title, version and vendor of the package's specification and implementation, or null if it has none of them.
pub fn versions(reflector: &mut Reflector, class: ClassId) -> Const {
    let Some((manifest, package)) = described_by(reflector.universe, class) else { return Const::Null };
    let values = ["Specification", "Implementation"].map(|of| {
        let value = |what| manifest.package_attribute(package, &format!("{of}-{what}")).map(str::to_owned);
        ["Title", "Version", "Vendor"].map(value)
    });
    let values = values.concat();
    if values.iter().all(Option::is_none) { Const::Null } else { reflector.array(class!(String), values) }
}

/// A mirror that carries the annotations of the module, or null if there are none.
pub fn module_info(reflector: &mut Reflector, module: &str) -> Const {
    let bytes = reflector.universe.class_path().module_resource(module, "module-info.class").ok().flatten();
    let declaration = bytes.and_then(|it| Declaration::parse(&it)).filter(|it| it.attributes.annotations.is_some());
    let class = declaration.as_ref().and_then(|_| reflector.universe.module_info_class(module).ok());
    reflector.cache.declarations.extend(class.zip(declaration.map(Arc::new)));
    reflector.value(class)
}
