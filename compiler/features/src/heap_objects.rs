//! Registers what the reflective objects in the image heap need in order to work at run time.

use rimage_analysis::Access;
use rimage_ir::ObjId;
use rimage_snapshot::{MemberId, MemberKind, Needs, Snapshot};
use rimage_universe::well_known::class;
use rimage_universe::{ClassId, Flags, Shape, Universe};

use crate::registry::{ALL, Registry};

pub fn support(registry: &mut Registry, access: &mut Access, object: ObjId) {
    let (universe, snapshot) = access.parts();
    match snapshot.needs(object).cloned() {
        Some(Needs::Classes(names)) => {
            let classes: Vec<ClassId> = names.iter().filter_map(|name| universe.load(name).ok()).collect();
            classes.into_iter().for_each(|class| support_named_class(registry, access, class));
        }
        Some(Needs::Proxy(methods)) => {
            for method in methods {
                registry.grant(access, MemberId::Method(method));
                // An invocation handler may call a default method.
                let universe = access.universe();
                if universe[universe[method].owner].shape == Shape::Interface
                    && !universe[method].flags.has(Flags::ABSTRACT)
                {
                    registry.grant_special(access, method);
                }
            }
        }
        None => {
            let Some(member) = member_of(universe, snapshot, object) else { return };
            if let (MemberId::Method(method), class!(MemberName)) = (member, &*universe[snapshot.class_of(object)].name)
            {
                registry.grant_special(access, method);
            }
            registry.grant(access, member);
        }
    }
}

/// The class is named in a generic signature or an annotation. An annotation's instances are proxies.
fn support_named_class(registry: &mut Registry, access: &mut Access, class: ClassId) {
    access.reach_mirror(class);
    let declared = &access.universe()[class];
    if declared.shape == Shape::Interface && declared.flags.has(Flags::ANNOTATION) {
        // `getMethods` also lists the methods of `Annotation`.
        for owner in [class].into_iter().chain(declared.interfaces.clone()) {
            registry.members(access, owner, MemberKind::Method, None, ALL);
        }
        registry.proxy(access, access.universe().home_of(class), &[class]);
    }
}

/// The member that an object stands for. A copy of a `Field`, `Method` or `Constructor` leaves that to its root.
fn member_of(universe: &Universe, snapshot: &Snapshot, object: ObjId) -> Option<MemberId> {
    let field = |name: &str| snapshot.named_field(universe, object, name).object();
    match &*universe[snapshot.class_of(object)].name {
        class!(MemberName) => snapshot.member_id(field("member")?),
        class!(Field) | class!(Method) | class!(Constructor) => match field("member") {
            Some(member) => snapshot.member_id(member),
            None => member_of(universe, snapshot, field("root")?),
        },
        _ => None,
    }
}
