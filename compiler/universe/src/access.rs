//! Access control (JVMS 5.4.4), and the checks on a class's supertypes. Only the program's own classes are checked.

use crate::classfile::ClassFile;
use crate::descriptor::package_of;
use crate::error::Linked;
use crate::universe::ClassEntry;
use crate::*;

fn same_runtime_package(a: &Class, b: &Class) -> bool {
    (a.origin == Origin::Application) == (b.origin == Origin::Application) && package_of(&a.name) == package_of(&b.name)
}

impl Universe {
    pub(crate) fn in_same_package(&self, a: ClassId, b: ClassId) -> bool {
        same_runtime_package(&self[a], &self[b])
    }

    /// Lets the program use a package of a JDK module that does not export it, as `java --add-exports` does.
    pub fn add_export(&mut self, module: &str, package: &str) {
        self.exported_packages(&module.into()).push(package.replace('.', "/").into());
    }

    fn exported_packages(&mut self, module: &Name) -> &mut Vec<Name> {
        self.exports.entry(module.clone()).or_insert_with(|| {
            let bytes = self.class_path.jdk_resource(module, "module-info.class").map_err(Error::from);
            let label = || format!("the descriptor of the module {module}");
            let file = bytes.and_then(|bytes| bytes.map(|bytes| ClassFile::parse(&bytes, label)).transpose());
            let file = file.unwrap_or_else(|error| {
                self.errors.push(error);
                None
            });
            file.map_or(Vec::new(), |file| file.exports)
        })
    }

    /// Fails if `class` is a public class in a package that its module keeps to itself.
    fn check_exported(&mut self, accessor: &str, class: ClassId) -> Linked<()> {
        let (Origin::Jdk { module }, name) = (self[class].origin.clone(), self[class].name.clone()) else {
            return Ok(());
        };
        let package = package_of(&name);
        if package.is_empty() || self.exported_packages(&module).iter().any(|exported| **exported == *package) {
            return Ok(());
        }
        let (accessor, class, package) = (accessor.replace('/', "."), self.java_name(class), package.replace('/', "."));
        Err(Failure::IllegalAccess.because(format!(
            "class {accessor} (in unnamed module) cannot access class {class} (in module {module}) because module \
             {module} does not export {package} to unnamed module"
        )))
    }

    pub(crate) fn check_class_access(&mut self, accessor: ClassId, class: ClassId) -> Linked<()> {
        let class = self.element_class(class);
        if self[class].flags.has(Flags::PUBLIC) {
            return self.check_exported(&self[accessor].name.clone(), class);
        }
        if self.in_same_package(accessor, class) {
            return Ok(());
        }
        let (from, to, places) = (self.java_name(accessor), self.java_name(class), self.whereabouts(class, accessor));
        Err(Failure::IllegalAccess.because(format!("failed to access class {to} from class {from} ({places})")))
    }

    /// `named` is the class through which the reference names a member that `owner` declares.
    pub(crate) fn can_access_member(
        &mut self,
        accessor: ClassId,
        named: ClassId,
        owner: ClassId,
        flags: Flags,
    ) -> bool {
        if flags.has(Flags::PUBLIC) || accessor == owner {
            true
        } else if flags.has(Flags::PRIVATE) {
            self.nest_host(accessor) == self.nest_host(owner)
        } else {
            let is_related =
                flags.has(Flags::STATIC) || self.is_subtype(named, accessor) || self.is_subtype(accessor, named);
            let is_inherited = flags.has(Flags::PROTECTED) && self.is_subtype(accessor, owner) && is_related;
            is_inherited || self.in_same_package(accessor, owner)
        }
    }

    pub(crate) fn member_access_error(
        &self,
        accessor: ClassId,
        owner: ClassId,
        flags: Flags,
        member: &str,
    ) -> LinkError {
        let words = [(Flags::ABSTRACT, "abstract "), (Flags::PROTECTED, "protected "), (Flags::PRIVATE, "private ")];
        let modifiers: String = words.iter().filter(|(flag, _)| flags.has(*flag)).map(|(_, word)| *word).collect();
        let (from, places) = (self.java_name(accessor), self.whereabouts(accessor, owner));
        Failure::IllegalAccess.because(format!("class {from} tried to access {modifiers}{member} ({places})"))
    }

    /// A class whose claimed host is missing, or does not list it, is its own host.
    fn nest_host(&mut self, class: ClassId) -> ClassId {
        let claimed = self[class].nest_host.clone().and_then(|host| self.load(&host).ok());
        let lists_class = |file: &ClassFile| file.nest_members.contains(&self[class].name);
        let is_confirmed = |&host: &ClassId| {
            self.in_same_package(host, class) && self.classes[host].file.as_deref().is_some_and(lists_class)
        };
        claimed.filter(is_confirmed).unwrap_or(class)
    }

    /// Checks a class that is about to be defined against its direct supertypes.
    pub(crate) fn check_supertypes(&mut self, class: &Class, file: &ClassFile) -> Linked<()> {
        let name = class.name.replace('/', ".");
        let incompatible = |cause| Err(Failure::IncompatibleClassChange.because(format!("class {name} {cause}")));
        let interfaces = class.interfaces.iter().map(|&interface| (interface, true));
        for (supertype, as_interface) in
            class.superclass.map(|superclass| (superclass, false)).into_iter().chain(interfaces)
        {
            let (other, flags) = (self.java_name(supertype), self[supertype].flags);
            match (as_interface, self.is_interface(supertype)) {
                (false, true) => return incompatible(format!("has interface {other} as super class")),
                (true, false) => {
                    return incompatible(format!("can not implement {other}, because it is not an interface"));
                }
                (false, _) if flags.has(Flags::FINAL) => {
                    return incompatible(format!("cannot inherit from final class {other}"));
                }
                _ => self.check_permitted(class, supertype)?,
            }
            if flags.has(Flags::PUBLIC) {
                self.check_exported(&class.name, supertype)?;
            } else if !same_runtime_package(class, &self[supertype]) {
                let role = if as_interface { "superinterface" } else { "superclass" };
                return Err(Failure::IllegalAccess.because(format!("class {name} cannot access its {role} {other}")));
            }
        }
        match self.overridden_final_method(class, file).map(|method| &self[method]) {
            Some(Method { owner, name, descriptor, .. }) => {
                incompatible(format!("overrides final method {}.{name}{descriptor}", self.java_name(*owner)))
            }
            None => Ok(()),
        }
    }

    fn check_permitted(&self, class: &Class, supertype: ClassId) -> Linked<()> {
        let ClassEntry { class: sealed, file, .. } = &self.classes[supertype];
        let Some(permitted) = file.as_ref().and_then(|file| file.permitted_subclasses.as_ref()) else { return Ok(()) };
        let [name, other] = [class, sealed].map(|class| class.name.replace('/', "."));
        let message = if !class.flags.has(Flags::PUBLIC) && !same_runtime_package(class, sealed) {
            let [here, there] =
                [&name, &other].map(|name| name.rsplit_once('.').map_or("unnamed", |(package, _)| package));
            format!(
                "Failed same package check: non-public subclass {name} is in package '{here}' with classloader 'app', \
                 and sealed class {other} is in package '{there}' with classloader 'app'"
            )
        } else if !permitted.contains(&class.name) {
            format!("Failed listed permitted subclass check: class {name} is not a permitted subclass of {other}")
        } else {
            return Ok(());
        };
        Err(Failure::IncompatibleClassChange.because(message))
    }

    fn overridden_final_method(&self, class: &Class, file: &ClassFile) -> Option<MethodId> {
        let is_virtual = |flags: Flags| !flags.has(Flags::STATIC | Flags::PRIVATE);
        let mut inherited = self.lineage(class.superclass?).flat_map(|ancestor| &self[ancestor].methods).copied();
        inherited.find(|&method| {
            let Method { owner, name, descriptor, flags, .. } = &self[method];
            flags.has(Flags::FINAL)
                && is_virtual(*flags)
                && (flags.has(Flags::PUBLIC | Flags::PROTECTED) || same_runtime_package(class, &self[*owner]))
                && file
                    .methods
                    .iter()
                    .any(|own| own.name == *name && own.descriptor == *descriptor && is_virtual(own.flags))
        })
    }
}
