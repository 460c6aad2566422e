//! The natives of `rimage.rt.reflect.Reflector`, through which build-time code reflects on the whole class path.

use rimage_ir::Const;
use rimage_universe::{ClassId, Invocation};

use crate::hooks::{Hook, text};
use crate::transaction::{Outcome, defer};
use crate::{MemberId, MemberKind};

pub fn find(name: &str) -> Option<Hook> {
    Some(match name {
        "members" => |snapshot, universe, args| {
            let kinds = [MemberKind::Field, MemberKind::Method, MemberKind::Constructor];
            let Some(kind) = kinds.into_iter().find(|&kind| args[1] == Const::Int(kind as i32)) else {
                return defer("it asks for an unknown kind of member");
            };
            Ok(Some(Const::Object(snapshot.member_list(universe, snapshot.class_for(args[0])?, kind, |_| true))))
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
            let Some(array) = args[0].object() else { return defer("a list of interfaces is null") };
            let interfaces =
                (0..snapshot.length(array)).map(|index| snapshot.class_for(snapshot.element(array, index)));
            let interfaces = interfaces.collect::<Outcome<Vec<ClassId>>>()?;
            snapshot
                .proxy(universe, &interfaces)
                .map_or_else(|| defer("its proxy class is invalid"), |proxy| Ok(Some(Const::Object(proxy))))
        },
        "resource" => |snapshot, universe, args| {
            let (name, class_path) = (text(snapshot, universe, args[1])?, universe.class_path());
            let bytes = match args[0] {
                Const::Null => class_path.resource(&name),
                module => class_path.jdk_resource(&text(snapshot, universe, module)?, &name),
            };
            match bytes {
                Ok(Some(bytes)) => Ok(Some(Const::Object(snapshot.new_bytes(universe, &bytes)))),
                // It may be a folder, or be spelled in a way that only the run resolves.
                Ok(None) => defer(format!("it does not find the resource {name}")),
                Err(error) => defer(error.to_string()),
            }
        },
        _ => return None,
    })
}
