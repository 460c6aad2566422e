//! The natives of `rimage.rt.reflect.Reflector`, through which build-time code reflects on the whole class path.

use rimage_classpath::{ProxyHome, folder_contents};
use rimage_ir::{Const, ObjId};
use rimage_universe::{ClassId, Invocation, Universe};

use crate::hooks::{Answer, Hook, text};
use crate::policy::Trust;
use crate::transaction::{Outcome, defer};
use crate::{MemberId, MemberKind, Snapshot, provider_names};

pub fn find(name: &str) -> Option<Hook> {
    Some(match name {
        "members" => |snapshot, universe, args| {
            let kinds = [MemberKind::Field, MemberKind::Method, MemberKind::Constructor];
            let Some(kind) = kinds.into_iter().find(|&kind| args[1] == Const::Int(kind as i32)) else {
                return defer("it asks for an unknown kind of member");
            };
            Ok(Some(Const::Object(snapshot.member_list(universe, snapshot.class_for(args[0])?, kind, |_| true, true))))
        },
        "related" => {
            |snapshot, universe, args| Ok(Some(snapshot.related_classes(universe, snapshot.class_for(args[0])?)))
        }
        "invoker" => |snapshot, universe, args| match args[0].object().and_then(|member| snapshot.member_id(member)) {
            Some(MemberId::Method(method)) => {
                let invocation = if args[1].is_zero() { Invocation::Call(method) } else { Invocation::Special(method) };
                Ok(Some(snapshot.invoker(universe, invocation)))
            }
            _ => defer("it invokes what is no method"),
        },
        "proxy" => |snapshot, universe, args| {
            let Some(home) = ProxyHome::ALL.into_iter().find(|&home| args[0] == Const::Int(home as i32)) else {
                return defer("it asks for a proxy class of an unknown kind of loader");
            };
            let Some(array) = args[1].object() else { return defer("a list of interfaces is null") };
            let interfaces =
                (0..snapshot.length(array)).map(|index| snapshot.class_for(snapshot.element(array, index)));
            let interfaces = interfaces.collect::<Outcome<Vec<ClassId>>>()?;
            snapshot
                .proxy(universe, home, &interfaces)
                .map_or_else(|| defer("its proxy class is invalid"), |proxy| Ok(Some(Const::Object(proxy))))
        },
        "resource" => |snapshot, universe, args| {
            let (name, class_path) = (text(snapshot, universe, args[1])?, universe.class_path());
            let bytes = match args[0] {
                Const::Null => class_path.resource(&name),
                module => class_path.module_resource(&text(snapshot, universe, module)?, &name),
            };
            match bytes {
                Ok(Some(bytes)) => Ok(Some(Const::Object(snapshot.new_bytes(universe, &bytes)))),
                Ok(None) if snapshot.transaction.trust == Trust::Chosen => Ok(Some(Const::Null)),
                // It may be a folder, or be spelled in a way that only the run resolves.
                Ok(None) => defer(format!("it does not find the resource {name}")),
                Err(error) => defer(error.to_string()),
            }
        },
        "resources" => resources,
        "providers" => |snapshot, universe, args| {
            let service = snapshot.class_for(args[0])?;
            let names = provider_names(universe, service).or_else(|error| defer(error.to_string()))?;
            Ok(Some(snapshot.providers(universe, service, &names)))
        },
        _ => return None,
    })
}

impl Snapshot {
    /// A `rimage.rt.resources.Resource` in a module of the JDK, or else in the jar or folder with that index.
    pub fn new_resource(
        &mut self,
        universe: &mut Universe,
        name: &str,
        (module, entry): (Option<&str>, usize),
        bytes: &[u8],
        is_folder: bool,
    ) -> ObjId {
        let is_encapsulated =
            !is_folder && module.is_some_and(|it| universe.class_path().modules().encapsulates(it, name));
        let class_path = universe.class_path();
        let time = class_path.time_at(entry, name).filter(|_| class_path.module_at(entry) == module);
        let fields = [
            ("seconds", Const::Long(time.unwrap_or_default())),
            ("name", self.optional_text(universe, Some(name))),
            ("module", self.optional_text(universe, module)),
            ("entry", Const::Int(if module.is_some() { 0 } else { entry as i32 })),
            ("isFolder", Const::Int(is_folder.into())),
            ("isEncapsulated", Const::Int(is_encapsulated.into())),
            ("bytes", Const::Object(self.new_bytes(universe, bytes))),
        ];
        self.new_object(universe, "rimage/rt/resources/Resource", &fields)
    }
}

/// The files of that name, or else the folders: in the JDK's modules, and then in each jar and folder of the class path.
fn resources(snapshot: &mut Snapshot, universe: &mut Universe, args: &[Const]) -> Answer {
    let (name, class_path) = (text(snapshot, universe, args[0])?, universe.class_path());
    let of_jdk = class_path.modules().iter().filter(|module| module.location.is_none());
    let of_jdk = of_jdk.map(|it| (Some(it.name.to_string()), 0, class_path.module_resource(&it.name, &name)));
    let entries = (0..class_path.paths().count())
        .map(|index| (class_path.module_at(index).map(str::to_owned), index, class_path.read_at(index, &name)));
    let mut found = Vec::new();
    for (module, entry, bytes) in of_jdk.chain(entries).collect::<Vec<_>>() {
        let Some(bytes) = bytes.or_else(|error| defer(error.to_string()))? else { continue };
        found.push(Const::Object(snapshot.new_resource(universe, &name, (module.as_deref(), entry), &bytes, false)));
    }
    if found.is_empty() {
        let listings = universe.class_path().list().or_else(|error| defer(error.to_string()))?;
        let folders = listings.iter().map(|names| folder_contents(names, &name)).enumerate();
        for (entry, bytes) in folders.filter(|folder| !folder.1.is_empty()) {
            let module = universe.class_path().module_at(entry).map(str::to_owned);
            found.push(Const::Object(snapshot.new_resource(universe, &name, (module.as_deref(), entry), &bytes, true)));
        }
    }
    Ok(Some(snapshot.new_array(universe, "rimage/rt/resources/Resource", found)))
}
