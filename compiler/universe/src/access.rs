//! Access control (JVMS 5.4.4), and the checks on a class's supertypes. Only the program's own classes are checked.

use rimage_classpath::Module;

use crate::classfile::ClassFile;
use crate::error::Linked;
use crate::universe::ClassEntry;
use crate::*;
use rimage_classfile::package_of;

fn same_runtime_package(a: &Class, b: &Class) -> bool {
    (a.origin == Origin::Application) == (b.origin == Origin::Application) && package_of(&a.name) == package_of(&b.name)
}

impl Universe {
    pub(crate) fn in_same_package(&self, a: ClassId, b: ClassId) -> bool {
        same_runtime_package(&self[a], &self[b])
    }

    /// Returns a class's module, or `None` for the unnamed module. A package is never in two modules, so an application
    /// class's package determines its module.
    pub fn module_of(&self, class: ClassId) -> Option<&Module> {
        let (modules, class) = (self.class_path.modules(), &self[self.element_class(class)]);
        match &class.origin {
            Origin::Jdk { module } => modules.named(module),
            Origin::Runtime => modules.named("java.base"),
            Origin::Application => {
                let package = package_of(&class.name);
                modules.owner(package).or_else(|| Some(modules.dynamic_owner(package)?.0))
            }
        }
    }

    /// Fails with HotSpot's message if the module of the application class `accessor` may not use the public `class`.
    fn check_modules(&self, accessor: &str, class: ClassId) -> Result<(), String> {
        if self[class].origin == Origin::Runtime || matches!(self[class].shape, Shape::Primitive(_)) {
            return Ok(());
        }
        let (modules, package) = (self.class_path.modules(), package_of(&self[class].name));
        let (user, owner) = (modules.owner(package_of(accessor)), self.module_of(class));
        let reads = modules.reads(user, owner);
        if reads && owner.is_none_or(|owner| modules.exports(owner, package, user)) {
            return Ok(());
        }
        let [user, owner] =
            [user, owner].map(|module| module.map_or("unnamed module".into(), |it| format!("module {}", it.name)));
        let cause = match reads {
            true => format!("{owner} does not export {} to {user}", package.replace('/', ".")),
            false => format!("{user} does not read {owner}"),
        };
        let (accessor, class) = (accessor.replace('/', "."), self.java_name(class));
        Err(format!("class {accessor} (in {user}) cannot access class {class} (in {owner}) because {cause}"))
    }

    pub(crate) fn check_class_access(&mut self, accessor: ClassId, class: ClassId) -> Linked<()> {
        let class = self.element_class(class);
        if self[class].flags.has(Flags::PUBLIC) {
            return self.check_modules(&self[accessor].name, class).map_err(|it| Failure::IllegalAccess.because(it));
        }
        if self.in_same_package(accessor, class) {
            return Ok(());
        }
        let (from, to, modules) = (self.java_name(accessor), self.java_name(class), self.whereabouts(class, accessor));
        Err(Failure::IllegalAccess.because(format!("failed to access class {to} from class {from} ({modules})")))
    }

    /// Whether `accessor` may use a member that `owner` declares. `named` is the class that the symbolic reference
    /// names.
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
        let (from, modules) = (self.java_name(accessor), self.whereabouts(accessor, owner));
        Failure::IllegalAccess.because(format!("class {from} tried to access {modifiers}{member} ({modules})"))
    }

    /// Returns a class's nest host. A class whose claimed host is missing, or does not list it, is its own host.
    pub fn nest_host(&mut self, class: ClassId) -> ClassId {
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
                let check = if as_interface { "superinterface check" } else { "superclass access check" };
                self.check_modules(&class.name, supertype)
                    .map_err(|cause| Failure::IllegalAccess.because(format!("{check} failed: {cause}")))?;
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
        let mut inherited = self.superclasses(class.superclass?).flat_map(|ancestor| &self[ancestor].methods).copied();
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
