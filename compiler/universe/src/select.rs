//! Selects the method that a virtual or interface call runs (JVMS 5.4.5 and 5.4.6).

use crate::error::Linked;
use crate::*;

impl Universe {
    /// Returns the method that a call of `method` runs on an instance of `receiver`. Where the JVM would throw, the
    /// result is a synthetic method that throws the same error.
    pub fn select(&mut self, receiver: ClassId, method: MethodId) -> MethodId {
        if let Some(&selected) = self.selections.get(&(receiver, method)) {
            return selected;
        }
        let outcome = if self.is_access_mode(method) {
            self.adapt_access_mode(receiver, method)
        } else {
            self.find_override(receiver, method)
        };
        let selected = outcome.unwrap_or_else(|error| self.failing_override(receiver, method, &error));
        self.selections.insert((receiver, method), selected);
        selected
    }

    fn find_override(&self, receiver: ClassId, resolved: MethodId) -> Linked<MethodId> {
        let Method { owner, name, descriptor, flags, .. } = &self[resolved];
        if flags.has(Flags::PRIVATE) {
            return Ok(resolved);
        }
        let mut declared =
            self.superclasses(receiver).filter_map(|class| self.declared_method(class, name, descriptor));
        let Some(selected) = declared.find(|&candidate| self.can_override(candidate, resolved)) else {
            return self.only_default(receiver, resolved);
        };
        if self.is_interface(*owner) && !self[selected].flags.has(Flags::PUBLIC) {
            let name = self.signature(selected).external_name(&format!("{}.{name}", self.java_name(receiver)));
            Err(Failure::IllegalAccess.because(format!("'{name}'")))
        } else if self[selected].flags.has(Flags::ABSTRACT) {
            Err(self.not_implemented(receiver, resolved, selected))
        } else {
            Ok(selected)
        }
    }

    /// Returns the single default method that `class` inherits for `resolved`, or the JVM's error.
    pub(crate) fn only_default(&self, class: ClassId, resolved: MethodId) -> Linked<MethodId> {
        let mut defaults = self.maximally_specific(class, &self[resolved].name, &self[resolved].descriptor);
        defaults.retain(|&method| !self[method].flags.has(Flags::ABSTRACT));
        match defaults[..] {
            [] => Err(self.not_implemented(class, resolved, resolved)),
            [only] => Ok(only),
            _ => {
                let names =
                    defaults.iter().map(|&method| format!(" {}.{}", self[self[method].owner].name, self[method].name));
                Err(Failure::IncompatibleClassChange
                    .because(format!("Conflicting default methods:{}", names.collect::<String>())))
            }
        }
    }

    /// Whether `lower` overrides `upper`, which has the same name and descriptor.
    fn can_override(&self, lower: MethodId, upper: MethodId) -> bool {
        let (below, above) = (&self[lower], &self[upper]);
        if below.flags.has(Flags::PRIVATE | Flags::STATIC) || above.flags.has(Flags::PRIVATE | Flags::STATIC) {
            return false;
        }
        let is_runtime = self[below.owner].origin == Origin::Runtime;
        if is_runtime
            || above.flags.has(Flags::PUBLIC | Flags::PROTECTED)
            || self.in_same_package(below.owner, above.owner)
        {
            return true;
        }
        // A package-private method can be overridden from outside its package through a method between the two.
        let between = self.superclasses(below.owner).skip(1).take_while(|&class| class != above.owner);
        between
            .filter_map(|class| self.declared_method(class, &above.name, &above.descriptor))
            .any(|middle| self.can_override(lower, middle) && self.can_override(middle, upper))
    }

    fn not_implemented(&self, receiver: ClassId, resolved: MethodId, selected: MethodId) -> LinkError {
        let Method { owner, name, flags, .. } = &self[resolved];
        let modifier = if flags.has(Flags::ABSTRACT) { "abstract " } else { "" };
        let sort = match &self[*owner] {
            Class { shape: Shape::Interface, .. } => "interface",
            Class { flags, .. } if flags.has(Flags::ABSTRACT) => "abstract class",
            _ => "class",
        };
        let mut message = format!(
            "Receiver class {} does not define or inherit an implementation of the resolved method \
             '{modifier}{}' of {sort} {}.",
            self.java_name(receiver),
            self.signature(resolved).external_name(name),
            self.java_name(*owner),
        );
        if selected != resolved {
            message += &format!(" Selected method is 'abstract {}'.", self.external_name(selected));
        }
        Failure::AbstractMethod.because(message)
    }
}
