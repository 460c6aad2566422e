//! Reachability callbacks. A listener is told of every event once, including those from before it subscribed.

use std::rc::Rc;

use rimage_analysis::{Access, Reached};
use rimage_ir::ObjId;
use rimage_rules::Part;
use rimage_universe::{ClassId, MethodId};

use crate::inference::Unresolved;
use crate::proxies::ProxyRequest;
use crate::registry::Registry;

#[derive(Clone)]
pub enum Event {
    Reached(Reached),
    /// Reflection can now invoke the method or constructor.
    Granted(MethodId),
    /// Metadata has an entry for the class.
    Described(ClassId),
    ProxyRequested(Rc<ProxyRequest>),
    /// The service is registered, and has providers.
    ServiceProvided(ClassId),
    /// The program can make an instance of any class without a constructor.
    Allocation,
    /// The program can list the properties of a bean.
    BeansIntrospected,
    Included(Part),
    Unresolved(Rc<Unresolved>),
    /// The application looks the class up by a constant name.
    LookedUp(ClassId),
    /// The image holds the mirror of this class of the application, or a text that names it.
    Mentioned(ClassId),
    /// A string in the image is the base name of this file of properties.
    PropertiesMentioned(Rc<String>),
}

type Listener = Box<dyn FnMut(&mut Registry, &mut Access, &Event)>;

#[derive(Default)]
pub struct Events {
    log: Vec<Event>,
    /// Each listener has the index of its next event.
    listeners: Vec<(Listener, usize)>,
}

impl Registry {
    pub fn announce(&mut self, event: Event) {
        self.events.log.push(event);
    }

    pub fn subscribe(&mut self, listener: impl FnMut(&mut Registry, &mut Access, &Event) + 'static) {
        self.events.listeners.push((Box::new(listener), 0));
    }

    pub fn on_method(&mut self, mut listener: impl FnMut(&mut Registry, &mut Access, MethodId) + 'static) {
        self.subscribe(move |registry, access, event| {
            if let Event::Reached(Reached::Method(method)) = *event {
                listener(registry, access, method);
            }
        });
    }

    pub fn on_instantiated(&mut self, mut listener: impl FnMut(&mut Registry, &mut Access, ClassId) + 'static) {
        self.subscribe(move |registry, access, event| {
            if let Event::Reached(Reached::Instantiated(class)) = *event {
                listener(registry, access, class);
            }
        });
    }

    pub fn on_object(&mut self, mut listener: impl FnMut(&mut Registry, &mut Access, ObjId) + 'static) {
        self.subscribe(move |registry, access, event| {
            if let Event::Reached(Reached::Object(object)) = *event {
                listener(registry, access, object);
            }
        });
    }

    /// Calls the listeners until each has seen every event. A listener may announce events and subscribe others.
    pub fn dispatch(&mut self, access: &mut Access) {
        while let Some(index) = self.events.listeners.iter().position(|&(_, next)| next < self.events.log.len()) {
            let (mut listener, mut next) = self.events.listeners.remove(index);
            while let Some(event) = self.events.log.get(next).cloned() {
                listener(self, access, &event);
                next += 1;
            }
            self.events.listeners.insert(index, (listener, next));
        }
    }
}
