//! Chooses the parts of the JDK that it finds by name and that are too large to include always: charsets, messages,
//! security services, and the data behind `%t` and `\N`. The packages `rimage.rt.text` and `security` hold them.

use std::collections::BTreeSet;

use rimage_analysis::Access;
use rimage_ir::{Const, ObjId};
use rimage_snapshot::MemberKind;
use rimage_universe::{MethodId, Origin, Universe};

use crate::arguments::{Arguments, Known};
use crate::registry::{ALL, Registry};

const CHARSETS: &str = "rimage/rt/text/Charsets";
const MESSAGES: &str = "rimage/rt/text/Messages";

/// The JDK's classes that look up a charset which the build fixes, or which is this one in any usual setup.
const SETTLED_CHARSETS: &[(&str, &str)] = &[
    ("java/io/Console", "UTF-8"),
    ("java/lang/IO", "UTF-8"),
    ("java/lang/Process", "UTF-8"),
    ("java/lang/ProcessImpl", "UTF-8"),
    ("sun/nio/fs/Util", "UTF-8"),
    ("sun/security/ssl/AlpnExtension", "ISO-8859-1"),
];

/// A format may be put together from pieces, so one that starts after an argument's index counts as well.
fn has_date_conversion(text: &str) -> bool {
    let mut specifiers = text.split('%').skip(1).chain(text.strip_prefix('$'));
    specifiers
        .any(|rest| rest.trim_start_matches(|c: char| c.is_ascii_digit() || "-<$".contains(c)).starts_with(['t', 'T']))
}

fn has_character_name(text: &str) -> bool {
    text.contains("\\N{")
}

/// A method that makes a part matter.
#[derive(Clone, Copy, PartialEq)]
enum Trigger {
    CharsetByName,
    AllCharsets,
    DateConversion,
    CharacterName,
    Messages,
    /// It may ask the security providers for a kind of service.
    Engine,
}

fn trigger(universe: &Universe, method: MethodId) -> Option<Trigger> {
    let method = &universe[method];
    Some(match (&*universe[method.owner].name, &*method.name) {
        ("java/nio/charset/Charset", "forName" | "isSupported") => Trigger::CharsetByName,
        ("java/nio/charset/Charset", "availableCharsets") => Trigger::AllCharsets,
        ("java/util/Formatter$FormatSpecifier", "printDateTime") => Trigger::DateConversion,
        ("java/util/regex/Pattern", "N") => Trigger::CharacterName,
        (MESSAGES, "load") => Trigger::Messages,
        (owner, name) => service_kind(owner, name).map(|_| Trigger::Engine)?,
    })
}

pub fn is_trigger(universe: &Universe, method: MethodId) -> bool {
    trigger(universe, method).is_some()
}

/// A service's type is the simple name of the class that hands it out, with few exceptions.
fn service_kind<'a>(owner: &'a str, method: &str) -> Option<&'a str> {
    let packages = ["java/security/", "javax/crypto/", "javax/net/ssl/", "javax/security/", "javax/xml/crypto/"];
    match (owner, method) {
        ("javax/security/sasl/Sasl", "createSaslClient" | "getSaslClientFactories") => Some("SaslClientFactory"),
        ("javax/security/sasl/Sasl", "createSaslServer" | "getSaslServerFactories") => Some("SaslServerFactory"),
        ("org/ietf/jgss/GSSManager", "getInstance") => Some("GssApiMechanism"),
        (_, "getInstance") if packages.iter().any(|package| owner.starts_with(package)) => owner.rsplit('/').next(),
        _ => None,
    }
}

#[derive(Default)]
pub struct Library {
    /// Each with how many of the reached objects it has seen.
    triggers: Vec<(MethodId, Trigger, usize)>,
    seen_methods: usize,
    /// The calls of the runtime that have been made, and the lines of the table of services that are registered.
    done: BTreeSet<String>,
}

impl Library {
    pub fn apply(&mut self, registry: &mut Registry, access: &mut Access) {
        let new = &access.methods()[std::mem::replace(&mut self.seen_methods, access.methods().len())..];
        self.triggers.extend(new.iter().filter_map(|&method| Some((method, trigger(access.universe(), method)?, 0))));
        let mut arguments = Arguments::default();
        for index in 0..self.triggers.len() {
            let (method, trigger, seen) = self.triggers[index];
            self.triggers[index].2 = access.objects().len();
            match trigger {
                Trigger::CharsetByName => self.include_charsets(access, &mut arguments, method),
                Trigger::AllCharsets => self.call(access, CHARSETS, "includeAll", None),
                Trigger::DateConversion => enable_on_text(access, seen, has_date_conversion, "Formats", "hasDates"),
                Trigger::CharacterName => enable_on_text(access, seen, has_character_name, "Unicode", "hasNames"),
                Trigger::Messages => self.include_messages(access, seen),
                Trigger::Engine => self.include_services(registry, access, method),
            }
        }
    }

    fn include_charsets(&mut self, access: &mut Access, arguments: &mut Arguments, lookup: MethodId) {
        for (view, call) in arguments.calls(access, lookup) {
            let (universe, position) = (access.universe(), view.function.positions[view.function[call].pos]);
            let caller = &*universe[universe[position.method].owner].name;
            if let Some((_, name)) = SETTLED_CHARSETS.iter().find(|settled| settled.0 == caller) {
                self.call(access, CHARSETS, "include", Some(name));
                continue;
            }
            let names = arguments.values(access, &view, view.function[call].args[0]);
            if names.is_open {
                self.call(access, CHARSETS, "includeAll", None);
            }
            for name in &names.known {
                if let Known::Text(name) = name {
                    self.call(access, CHARSETS, "include", Some(name));
                }
            }
        }
    }

    fn include_messages(&mut self, access: &mut Access, seen: usize) {
        let table = table(access, "Messages", "names");
        let names: BTreeSet<&str> = table.lines().collect();
        let texts =
            access.objects()[seen..].iter().filter_map(|&object| access.snapshot().text(access.universe(), object));
        for name in texts.filter(|text| names.contains(&**text)).collect::<Vec<String>>() {
            self.call(access, MESSAGES, "include", Some(&name));
        }
    }

    /// The JDK's own use of a kind gets only the providers of `java.base`: checking a certificate could ask for LDAP.
    fn include_services(&mut self, registry: &mut Registry, access: &mut Access, engine: MethodId) {
        let universe = access.universe();
        let Some(kind) = service_kind(&universe[universe[engine].owner].name, &universe[engine].name) else { return };
        let is_in_base = |origin: &Origin| matches!(origin, Origin::Jdk { module } if &**module == "java.base");
        let takes_all =
            access.callers(engine).iter().any(|&caller| !is_in_base(&universe[universe[caller].owner].origin));
        let prefix = format!("{kind} ");
        if !self.done.insert(format!("{prefix}{takes_all}")) {
            return;
        }
        for line in table(access, "Services", "services").lines() {
            let Some((provider, service)) = line.strip_prefix(&prefix).and_then(|rest| rest.split_once(' ')) else {
                continue;
            };
            let universe = access.parts().0;
            let [Ok(provider_class), service] = [provider, service].map(|name| universe.load(&name.replace('.', "/")))
            else {
                continue;
            };
            let is_added = !is_in_base(&universe[provider_class].origin);
            if is_added && !takes_all {
                continue;
            }
            for class in service.into_iter().chain(is_added.then_some(provider_class)) {
                registry.class(access, class);
                registry.members(access, class, MemberKind::Constructor, None, ALL);
            }
            if is_added {
                self.call(access, "rimage/rt/security/SecurityProviders", "include", Some(provider));
            }
        }
    }

    /// Runs a static method of the runtime, once for each argument.
    fn call(&mut self, access: &mut Access, class: &str, name: &str, argument: Option<&str>) {
        if !self.done.insert(format!("{class}.{name}({argument:?})")) {
            return;
        }
        let (universe, snapshot) = access.parts();
        let owner = universe.load(class).unwrap_or_else(|error| panic!("the runtime lacks {class}: {error}"));
        let descriptor = if argument.is_some() { "(Ljava/lang/String;)V" } else { "()V" };
        let method =
            universe.declared_method(owner, name, descriptor).unwrap_or_else(|| panic!("{class} lacks {name}"));
        let arguments: Vec<Const> = argument.iter().map(|text| snapshot.optional_text(universe, Some(text))).collect();
        if let Err(reason) = snapshot.try_call(universe, method, &arguments, owner) {
            universe.add_warning(format!("cannot include {}: {reason}", argument.unwrap_or("the charsets")));
        }
    }
}

fn table(access: &mut Access, group: &str, name: &str) -> String {
    String::from_utf8_lossy(&access.parts().0.jdk_table(group, name).unwrap_or_default()).into_owned()
}

/// Sets a flag of the runtime if a newly reached string or text file needs it.
fn enable_on_text(access: &mut Access, seen: usize, is_needed_by: fn(&str) -> bool, class: &str, flag: &str) {
    let (universe, snapshot) = (access.universe(), access.snapshot());
    let matches = |&object: &ObjId| match snapshot.text(universe, object) {
        Some(text) => is_needed_by(&text),
        None if &*universe[snapshot.class_of(object)].name == "[B" => {
            str::from_utf8(snapshot.array_bytes(object)).is_ok_and(|text| !text.contains('\0') && is_needed_by(text))
        }
        None => false,
    };
    if access.objects()[seen..].iter().any(matches) {
        let (universe, snapshot) = access.parts();
        snapshot.set_static(universe, &format!("rimage/rt/text/{class}"), flag, Const::Int(1));
    }
}
