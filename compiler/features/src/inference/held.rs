//! Lists the members of every class whose objects the application can hold, once a lookup can meet the class of any
//! object.

use rimage_analysis::Access;
use rimage_universe::well_known::class;
use rimage_universe::{ClassId, Shape, Universe, outermost};
use rustc_hash::FxHashSet;

use super::evidence::Evidence;
use super::flow::is_application;
use super::grants::Grants;
use super::uses::Uses;
use crate::registry::{NONE, Registry};

#[derive(Default)]
pub struct Held {
    /// The lookups that can meet the class of any object.
    uses: Uses,
    /// The types of the JDK that the application makes, tests for, or gets from the JDK.
    jdk_types: FxHashSet<ClassId>,
    /// The instantiated subtypes of those, and the application's instantiated classes.
    classes: Vec<ClassId>,
    is_held: FxHashSet<ClassId>,
    /// The JDK's classes that the application makes instances of. They wait until the program introspects beans.
    made: Vec<ClassId>,
    introspects: bool,
}

impl Held {
    pub fn add_uses(&mut self, grants: &mut Grants, registry: &mut Registry, access: &mut Access, uses: Uses) {
        let new = self.uses.grow(uses);
        self.classes.iter().for_each(|&class| list(grants, registry, access, class, new));
    }

    /// Call this when lookups have gained a constant name.
    pub fn list_named_members(&self, grants: &mut Grants, registry: &mut Registry, access: &mut Access) {
        self.classes.iter().for_each(|&class| list(grants, registry, access, class, self.uses & Uses::NAMED_MEMBERS));
    }

    pub fn add_jdk_type(&mut self, grants: &mut Grants, registry: &mut Registry, access: &mut Access, class: ClassId) {
        // Almost every class has one of these types.
        let declared = &access.universe()[class];
        let is_vague = declared.methods.is_empty() || [class!(Object), class!(Comparable)].contains(&&*declared.name);
        if !is_vague && self.jdk_types.insert(class) {
            access.subtypes(class).to_vec().into_iter().for_each(|it| self.hold(grants, registry, access, it));
        }
    }

    pub fn add_made(&mut self, grants: &mut Grants, universe: &Universe, class: ClassId) {
        if self.introspects {
            universe.hierarchy(class).into_iter().for_each(|it| grants.add_evidence(Evidence::Bean(it)));
        } else {
            self.made.push(class);
        }
    }

    /// A library may set any property of an object that it has made, such as a format.
    pub fn introspect_beans(&mut self, grants: &mut Grants, universe: &Universe) {
        self.introspects = true;
        std::mem::take(&mut self.made).into_iter().for_each(|class| self.add_made(grants, universe, class));
    }

    pub fn instantiated(&mut self, grants: &mut Grants, registry: &mut Registry, access: &mut Access, class: ClassId) {
        let universe = access.universe();
        if is_application(universe, class) || universe.hierarchy(class).iter().any(|it| self.jdk_types.contains(it)) {
            self.hold(grants, registry, access, class);
        }
    }

    fn hold(&mut self, grants: &mut Grants, registry: &mut Registry, access: &mut Access, class: ClassId) {
        // Of the hidden classes, only the program's own lambdas are worth their lists.
        let (universe, declared) = (access.universe(), &access.universe()[class]);
        let is_listed = !declared.is_hidden || grants.roles.own_classes.contains(outermost(&declared.name));
        if declared.shape == Shape::Instance && is_listed && !universe.is_invoker(class) && self.is_held.insert(class) {
            self.classes.push(class);
            list(grants, registry, access, class, self.uses);
        }
    }
}

fn list(grants: &mut Grants, registry: &mut Registry, access: &mut Access, class: ClassId, uses: Uses) {
    grants.list(registry, access, class, uses);
    for (kind, name) in grants.member_names().iter().filter(|_| uses.contains(Uses::NAMED_MEMBERS)) {
        registry.inherited_members(access, class, *kind, Some(name), NONE);
    }
}
