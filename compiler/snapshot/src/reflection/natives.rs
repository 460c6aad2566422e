//! The native methods of `rimage.rt.reflect.Reflector`, through which build-time code reflects on the whole class path.

use rimage_classpath::ProxyHome;
use rimage_eval::{Call, Outcome, abort};
use rimage_ir::Const;
use rimage_universe::Invocation;

use super::members::{MemberId, MemberKind, Members, Reflector};
use super::{resources, services};

pub fn reflector<'a>(call: &'a mut Call, cache: &'a mut Members) -> Reflector<'a> {
    Reflector { store: &mut call.vm.store, universe: call.universe, cache }
}

pub fn answer(call: &mut Call, name: &str, cache: &mut Members, is_chosen: bool) -> Outcome<Const> {
    Ok(match name {
        "members" => {
            let kinds = [MemberKind::Field, MemberKind::Method, MemberKind::Constructor];
            let (class, kind) = (call.class(0)?, kinds[call.number(1) as usize]);
            Const::Object(reflector(call, cache).member_list(class, kind, |_| true, true))
        }
        "related" => call.class(0).map(|class| reflector(call, cache).related_classes(class))?,
        "invoker" => {
            let Some(&MemberId::Method(method)) = call.args[0].object().and_then(|member| cache.ids.get(&member))
            else {
                return abort("it invokes what is no method");
            };
            let invocation =
                if call.args[1].is_zero() { Invocation::Call(method) } else { Invocation::Special(method) };
            reflector(call, cache).invoker(invocation)
        }
        "proxy" => {
            let Some(home) = ProxyHome::ALL.into_iter().find(|&home| call.number(0) == home as i64) else {
                return abort("it asks for a proxy class of an unknown kind of loader");
            };
            let Some(array) = call.args[1].object() else { return abort("a list of interfaces is null") };
            let heap = &call.vm.store.heap;
            let interfaces = (0..heap[array].length).map(|index| call.vm.class_for(heap.element(array, index)));
            let interfaces = interfaces.collect::<Outcome<Vec<_>>>()?;
            let Some(proxy) = reflector(call, cache).proxy(home, &interfaces) else {
                return abort("its proxy class is invalid");
            };
            Const::Object(proxy)
        }
        "resource" => {
            let (name, class_path) = (call.text(1)?, call.universe.class_path());
            let bytes = match call.args[0] {
                Const::Null => class_path.resource(&name),
                _ => class_path.module_resource(&call.text(0)?, &name),
            };
            match bytes.or_else(abort)? {
                // The name may be that of a folder, or be spelled in a way that only the image resolves.
                None if !is_chosen => return abort(format!("it does not find the resource {name}")),
                bytes => call.value(bytes.as_deref()),
            }
        }
        "resources" => {
            call.text(0).and_then(|name| resources::find_all(&mut reflector(call, cache), &name).or_else(abort))?
        }
        "providers" => {
            let service = call.class(0)?;
            let names = services::provider_names(call.universe, service).or_else(abort)?;
            services::providers(&mut reflector(call, cache), service, &names)
        }
        _ => return call.unsupported(),
    })
}
