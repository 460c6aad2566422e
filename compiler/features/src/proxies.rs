//! Registers proxy classes. A list of interfaces has one class for each kind of loader that can see them all.

use std::rc::Rc;

use rimage_analysis::Access;
use rimage_classpath::ProxyHome;
use rimage_snapshot::MemberKind;
use rimage_universe::ClassId;

use crate::events::Event;
use crate::registry::{ALL, Registry};

pub struct ProxyRequest {
    interfaces: Vec<ClassId>,
    gate: Option<ClassId>,
    /// The class for the application's loader.
    sibling: ClassId,
}

impl Registry {
    /// Lets `Proxy` make instances for these interfaces. Gives the classes for the JDK's loaders.
    pub fn proxies(&mut self, access: &mut Access, interfaces: &[ClassId]) -> Vec<ClassId> {
        let homes = [ProxyHome::Application, ProxyHome::Platform, ProxyHome::Boot];
        let classes: Vec<ClassId> = homes.into_iter().filter_map(|home| self.proxy(access, home, interfaces)).collect();
        if let Some(&sibling) = classes.first() {
            let request = ProxyRequest { interfaces: interfaces.to_vec(), gate: self.gate, sibling };
            self.announce(Event::ProxyRequested(Rc::new(request)));
        }
        classes
    }

    /// Registers the proxy class for one kind of loader, and returns it.
    pub fn proxy(&mut self, access: &mut Access, home: ProxyHome, interfaces: &[ClassId]) -> Option<ClassId> {
        let (universe, snapshot) = access.parts();
        let proxy = snapshot.proxy(universe, home, interfaces)?;
        let mirror = snapshot.named_field(universe, proxy, "type").object()?;
        self.proxies.insert(proxy);
        access.reach(proxy);
        self.apply_gate(access, mirror);
        access.snapshot().mirrored(mirror)
    }

    /// Lets the constructor and the methods of a proxy class be used by reflection.
    pub fn proxy_members(&mut self, access: &mut Access, class: ClassId) {
        self.members(access, class, MemberKind::Constructor, None, ALL);
        self.members(access, class, MemberKind::Method, None, ALL);
    }

    /// Repeats a request for the program's own loaders.
    pub fn custom_proxy(&mut self, access: &mut Access, request: &ProxyRequest) {
        self.gate = request.gate;
        if let Some(class) = self.proxy(access, ProxyHome::Custom, &request.interfaces) {
            self.proxy_members(access, class);
            self.members(access, class, MemberKind::Field, None, ALL);
            if self.serializable.contains(&request.sibling) {
                self.serialization(access, class);
            }
        }
        self.gate = None;
    }
}
