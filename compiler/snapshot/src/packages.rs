//! What a mirror tells of its package, and a module of its annotations. `rimage.rt.loaders.Packages` reads them.

use std::sync::Arc;

use rimage_classpath::Manifest;
use rimage_ir::Const;
use rimage_universe::well_known::class;
use rimage_universe::{ClassId, Declaration, Origin, Universe};

use crate::Snapshot;

/// The manifest of the class's jar, and the internal name of its package.
fn described_by(universe: &Universe, class: ClassId) -> Option<(&Manifest, &str)> {
    let (class_path, class) = (universe.class_path(), &universe[class]);
    let (package, _) = class.name.rsplit_once('/').filter(|_| class.origin == Origin::Application)?;
    // A lambda or an invoker has no file, and counts with the class that it is named after; a proxy, with its interface.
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

impl Snapshot {
    /// The title, version and vendor of the package's specification and implementation. Null if it has none of them.
    pub(crate) fn package_versions(&mut self, universe: &mut Universe, class: ClassId) -> Const {
        let Some((manifest, package)) = described_by(universe, class) else { return Const::Null };
        let values = ["Specification", "Implementation"].map(|of| {
            let value = |what| manifest.package_attribute(package, &format!("{of}-{what}")).map(str::to_owned);
            ["Title", "Version", "Vendor"].map(value)
        });
        if values.as_flattened().iter().all(Option::is_none) {
            return Const::Null;
        }
        let texts: Vec<Const> =
            values.as_flattened().iter().map(|value| self.optional_text(universe, value.as_deref())).collect();
        self.new_array(universe, class!(String), texts)
    }

    /// The mirror of the `package-info` beside the class, or null.
    pub(crate) fn package_info(&mut self, universe: &mut Universe, class: ClassId) -> Const {
        let name = universe[class].name.rsplit_once('/').map(|(package, _)| format!("{package}/package-info"));
        let info = name.and_then(|name| universe.load(&name).ok());
        self.optional_mirror(universe, info)
    }

    /// A mirror that has the annotations of the module, or null if there are none.
    pub(crate) fn module_info(&mut self, universe: &mut Universe, module: &str) -> Const {
        let bytes = universe.class_path().module_resource(module, "module-info.class").ok().flatten();
        let Some(declaration) =
            bytes.and_then(|it| Declaration::parse(&it)).filter(|it| it.attributes.annotations.is_some())
        else {
            return Const::Null;
        };
        let class = universe.module_info_class(module).ok();
        self.reflection.declarations.extend(class.map(|class| (class, Arc::new(declaration))));
        self.optional_mirror(universe, class)
    }
}
