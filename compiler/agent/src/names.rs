//! Converts the JVM's classes and reflective objects to the names that metadata uses.

use rimage_recording::{Fact, Method, Type, Use};

use crate::jvm::{Class, Jni, Jvmti, Object};

const LAMBDA: &str = "$$Lambda";

/// The two interfaces to the JVM.
#[derive(Clone, Copy)]
pub struct Vm<'a> {
    pub jni: Jni<'a>,
    pub jvmti: Jvmti,
}

/// Converts `[La/B;` to `a.B[]`.
pub fn java_name(descriptor: &str) -> Option<String> {
    let element = descriptor.trim_start_matches('[');
    Some(Type::element_of_descriptor(element)?.replace('/', ".") + &"[]".repeat(descriptor.len() - element.len()))
}

pub fn parameters(method_descriptor: &str) -> Option<Vec<String>> {
    let (mut rest, mut names) = (method_descriptor.strip_prefix('(')?, Vec::new());
    while !rest.starts_with(')') {
        let element = rest.trim_start_matches('[');
        let length = if element.starts_with('L') { element.find(';')? + 1 } else { 1 };
        let (parameter, others) = rest.split_at_checked(rest.len() - element.len() + length)?;
        names.push(java_name(parameter)?);
        rest = others;
    }
    Some(names)
}

pub fn is_hidden(descriptor: &str) -> bool {
    descriptor.contains('.')
}

/// Returns the class that contains a lambda, given the name of the lambda's own class.
pub fn lambda_host(name: &str) -> Option<&str> {
    name.rsplit_once(LAMBDA).map(|(host, _)| host)
}

/// Returns whether the name is one of those that `java.lang.reflect.Proxy` reserves for proxy classes.
pub fn is_proxy(name: &str) -> bool {
    let number = name.trim_end_matches("[]").rsplit('.').next().and_then(|simple| simple.strip_prefix("$Proxy"));
    number.is_some_and(|number| number.parse::<u64>().is_ok())
}

pub fn method(name: &str, parameters: Vec<String>) -> Use {
    Use::Method(Method { name: name.to_owned(), parameters: Some(parameters) })
}

impl<'a> Vm<'a> {
    /// Describes a class as metadata does. Returns `None` for a generated class that metadata cannot describe.
    pub fn type_of(self, class: Object<'a>) -> Option<Type> {
        let class = self.jni.as_class(class)?;
        let descriptor = self.jvmti.descriptor(class)?;
        let name = java_name(&descriptor)?;
        if descriptor.starts_with('[') && (is_hidden(&descriptor) || is_proxy(&name)) {
            None
        } else if is_hidden(&descriptor) {
            Some(Type::Lambda {
                host: lambda_host(&name)?.to_owned(),
                method: None,
                interfaces: self.interfaces(class)?,
            })
        } else if is_proxy(&name) {
            self.interfaces(class).map(Type::Proxy)
        } else {
            Some(Type::Named(name))
        }
    }

    pub fn fact(self, class: Object<'a>, used: Use) -> Option<Fact> {
        Some(Fact::Type(self.type_of(class)?, used))
    }

    fn interfaces(self, class: Class<'a>) -> Option<Vec<String>> {
        self.names_of(self.jni.get(*class, c"getInterfaces", c"()[Ljava/lang/Class;")?)
    }

    pub fn name_of(self, class: Object<'a>) -> Option<String> {
        java_name(&self.jvmti.descriptor(self.jni.as_class(class)?)?)
    }

    /// Returns the names of the classes in a `Class[]`.
    pub fn names_of(self, classes: Object<'a>) -> Option<Vec<String>> {
        self.jni.elements(classes)?.into_iter().map(|class| self.name_of(class)).collect()
    }

    /// Reads the `name` field of an object such as a module, a field or a method.
    pub fn own_name(self, object: Object) -> Option<String> {
        self.jni.text(self.jni.field(object, c"name", c"Ljava/lang/String;")?)
    }

    /// Returns the fact that the program uses a `Field`, `Method`, `Constructor` or resolved `MemberName`.
    pub fn member(self, member: Object<'a>) -> Option<Fact> {
        let classes = |holder, field| self.names_of(self.jni.field(holder, field, c"[Ljava/lang/Class;")?);
        let used = match &*self.jvmti.descriptor(self.jni.class_of(member))? {
            "Ljava/lang/reflect/Field;" => Use::Field(self.own_name(member)?),
            "Ljava/lang/reflect/Method;" => method(&self.own_name(member)?, classes(member, c"parameterTypes")?),
            "Ljava/lang/reflect/Constructor;" => method("<init>", classes(member, c"parameterTypes")?),
            _ => {
                let (name, ty) = (self.own_name(member)?, self.jni.get(member, c"getType", c"()Ljava/lang/Object;")?);
                if self.jni.as_class(ty).is_some() { Use::Field(name) } else { method(&name, classes(ty, c"ptypes")?) }
            }
        };
        self.fact(self.jni.field(member, c"clazz", c"Ljava/lang/Class;")?, used)
    }
}
