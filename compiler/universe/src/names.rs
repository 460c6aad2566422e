//! Formats the names of classes and members for messages.

use crate::{ClassId, FieldId, MethodId, Shape, Type, Universe};
use rimage_classfile::Signature;

impl Universe {
    /// Returns a class's name as `Class.getName()` does.
    pub fn java_name(&self, class: ClassId) -> String {
        let name = self[class].name.replace('/', ".");
        // A hidden class's internal name has a `+` where its Java name has the one `/`.
        match name.rsplit_once('+').filter(|_| self[self.element_class(class)].is_hidden) {
            Some((host, suffix)) => format!("{host}/{suffix}"),
            None => name,
        }
    }

    /// Returns a class's name as `Class.getTypeName()` does, which spells an array as source code does.
    pub fn source_name(&self, class: ClassId) -> String {
        match self[class].shape {
            Shape::Array { component, .. } => self.source_name(component) + "[]",
            _ => self.java_name(class),
        }
    }

    /// Describes a method in the form `java.lang.String.indexOf(int, int)`.
    pub fn describe_method(&self, method: MethodId) -> String {
        let method = &self[method];
        format!("{}.{}({})", self.java_name(method.owner), method.name, list(&method.params))
    }

    /// Describes a field in the form `java.lang.String.value`.
    pub fn describe_field(&self, field: FieldId) -> String {
        format!("{}.{}", self.java_name(self[field].owner), self[field].name)
    }

    /// Returns the innermost component of an array type, or any other class itself.
    pub(crate) fn element_class(&self, mut class: ClassId) -> ClassId {
        while let Shape::Array { component, .. } = self[class].shape {
            class = component;
        }
        class
    }

    pub(crate) fn signature(&self, method: MethodId) -> Signature {
        Signature { params: self[method].params.clone(), result: self[method].result.clone() }
    }

    /// Names a method as HotSpot's errors do: `int java.lang.String.indexOf(int, int)`.
    pub(crate) fn external_name(&self, method: MethodId) -> String {
        self.signature(method).external_name(&format!("{}.{}", self.java_name(self[method].owner), self[method].name))
    }

    /// Returns the text that ends HotSpot's errors about two classes: `A and B are in unnamed module of loader 'app'`.
    pub(crate) fn whereabouts(&self, first: ClassId, second: ClassId) -> String {
        let module = |class: ClassId| match self.module_of(class) {
            Some(module) if module.location.is_some() && !module.version().is_empty() => {
                format!("module {}@{} of loader 'app'", module.name, module.version())
            }
            Some(module) => format!("module {} of loader '{}'", module.name, module.loader.name()),
            None => "unnamed module of loader 'app'".to_owned(),
        };
        let (a, b) = (self.java_name(first), self.java_name(second));
        match (module(first), module(second)) {
            (same, other) if same == other => format!("{a} and {b} are in {same}"),
            (of_a, of_b) => format!("{a} is in {of_a}; {b} is in {of_b}"),
        }
    }
}

fn list(types: &[Type]) -> String {
    types.iter().map(Type::to_string).collect::<Vec<_>>().join(", ")
}
