//! Creates the `rimage.rt.resources.Resource` objects that hold the files of jars and modules.

use rimage_classpath::{Error, folder_contents};
use rimage_ir::{Const, ObjId};

use super::members::Reflector;

const RESOURCE: &str = "rimage/rt/resources/Resource";

/// Where a resource lies: its module if it has one, and the index of its jar or folder on the class path.
pub type Location<'a> = (Option<&'a str>, usize);

pub fn new_resource(
    reflector: &mut Reflector,
    name: &str,
    (module, entry): Location,
    bytes: &[u8],
    is_folder: bool,
) -> ObjId {
    let class_path = reflector.universe.class_path();
    let is_encapsulated = !is_folder && module.is_some_and(|it| class_path.modules().encapsulates(it, name));
    let time = class_path.time_at(entry, name).filter(|_| class_path.module_at(entry) == module);
    let fields = [
        ("seconds", Const::Long(time.unwrap_or_default())),
        ("name", reflector.value(name)),
        ("module", reflector.value(module)),
        ("entry", Const::Int(if module.is_some() { 0 } else { entry as i32 })),
        ("isFolder", reflector.value(is_folder)),
        ("isEncapsulated", reflector.value(is_encapsulated)),
        ("bytes", reflector.value(bytes)),
    ];
    reflector.object(RESOURCE, &fields)
}

/// An array of the files with this name, first those in the JDK's modules and then those on the class path. If there
/// are none, the array holds the folders with this name.
pub fn find_all(reflector: &mut Reflector, name: &str) -> Result<Const, Error> {
    let (class_path, mut found) = (reflector.universe.class_path(), Vec::new());
    let on_class_path =
        |entry: usize, bytes: &[u8]| (class_path.module_at(entry).map(str::to_owned), entry, bytes.to_vec());
    for module in class_path.modules().iter().filter(|module| module.location.is_none()) {
        found.extend(
            class_path.module_resource(&module.name, name)?.map(|it| (Some(module.name.to_string()), 0, it.to_vec())),
        );
    }
    for entry in 0..class_path.paths().count() {
        found.extend(class_path.read_at(entry, name)?.map(|bytes| on_class_path(entry, &bytes)));
    }
    let is_folder = found.is_empty();
    if is_folder {
        found.extend(
            class_path.list()?.iter().enumerate().map(|(at, names)| on_class_path(at, &folder_contents(names, name))),
        );
        found.retain(|(.., listing)| !listing.is_empty());
    }
    let resource = |(module, entry, bytes): &(Option<String>, _, Vec<u8>)| {
        new_resource(reflector, name, (module.as_deref(), *entry), bytes, is_folder)
    };
    let resources: Vec<ObjId> = found.iter().map(resource).collect();
    Ok(reflector.array(RESOURCE, resources))
}
