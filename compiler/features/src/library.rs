//! Chooses the parts of the JDK that it finds by name and that are too large to include always: charsets, messages
//! and security services. The packages `rimage.rt.text` and `security` hold them.

mod parts;
mod plugins;

use std::collections::BTreeSet;

use rimage_analysis::Access;
use rimage_ir::{Const, Function};
use rimage_snapshot::{Described, MemberId, MemberKind};
use rimage_universe::{ClassId, MethodId, Universe};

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
    ("java/util/logging/FileHandler", "UTF-8"),
    ("java/util/logging/Handler", "UTF-8"),
    ("java/util/logging/SocketHandler", "UTF-8"),
    ("java/util/logging/StreamHandler", "UTF-8"),
    ("java/util/logging/XMLFormatter", "UTF-8"),
    ("sun/net/NetworkClient", "ISO-8859-1"),
    ("sun/net/www/http/HttpClient", "ISO-8859-1"),
    ("sun/net/www/protocol/https/HttpsClient", "ISO-8859-1"),
    ("sun/nio/fs/Util", "UTF-8"),
    ("sun/security/ssl/AlpnExtension", "ISO-8859-1"),
];

/// How many methods may hand a charset's name on.
const MAX_WRAPPERS: u32 = 4;

/// A method that makes a part matter.
#[derive(Clone, Copy, PartialEq)]
enum Trigger {
    /// With the index of the argument.
    CharsetByName(usize),
    /// A logging configuration may name a charset.
    LogEncodings,
    AllCharsets,
    Messages,
    /// It may ask the security providers for a kind of service.
    Engine,
    AnyService,
    Providers,
    /// It makes an `IOException` again, with the same class.
    IoExceptions,
}

fn trigger(universe: &Universe, method: MethodId) -> Option<Trigger> {
    let method = &universe[method];
    Some(match (&*universe[method.owner].name, &*method.name) {
        ("java/nio/charset/Charset", "forName" | "isSupported") => Trigger::CharsetByName(0),
        ("java/util/logging/Handler" | "java/util/logging/StreamHandler", "setEncoding") => Trigger::CharsetByName(1),
        ("java/util/logging/LogManager", "getStringProperty") => Trigger::LogEncodings,
        ("java/nio/charset/Charset", "availableCharsets") => Trigger::AllCharsets,
        ("java/security/Provider$Service", "newInstance") => Trigger::AnyService,
        ("sun/security/jca/ProviderConfig", "doLoadProvider") => Trigger::Providers,
        ("sun/net/www/protocol/http/HttpURLConnection", "getChainedException") => Trigger::IoExceptions,
        (MESSAGES, "load") => Trigger::Messages,
        (owner, name) => service_kind(owner, name).map(|_| Trigger::Engine)?,
    })
}

pub fn is_trigger(universe: &Universe, method: MethodId) -> bool {
    trigger(universe, method).is_some() || parts::is_trigger(universe, method) || plugins::is_trigger(universe, method)
}

/// A service's type is the simple name of the class that hands it out.
fn service_kind<'a>(owner: &'a str, method: &str) -> Option<&'a str> {
    let packages = ["java/security/", "javax/crypto/", "javax/net/ssl/", "javax/security/"];
    let is_engine = method == "getInstance" && packages.iter().any(|package| owner.starts_with(package));
    owner.rsplit('/').next().filter(|_| is_engine)
}

#[derive(Default)]
pub struct Library {
    /// Each with how many of the reached objects, or of the instantiated classes, it has seen.
    triggers: Vec<(MethodId, Trigger, usize)>,
    seen_methods: usize,
    parts: parts::Parts,
    plugins: plugins::Plugins,
    /// The calls of the runtime that have been made, and the kinds of service that are registered.
    done: BTreeSet<String>,
}

impl Library {
    pub fn apply(&mut self, registry: &mut Registry, access: &mut Access) {
        self.parts.apply(access);
        self.plugins.apply(registry, access);
        let new = &access.methods()[std::mem::replace(&mut self.seen_methods, access.methods().len())..];
        self.triggers.extend(new.iter().filter_map(|&method| Some((method, trigger(access.universe(), method)?, 0))));
        let mut arguments = Arguments::default();
        for index in 0..self.triggers.len() {
            let (method, trigger, seen) = self.triggers[index];
            self.triggers[index].2 = access.objects().len();
            match trigger {
                Trigger::CharsetByName(name) => self.include_charsets(access, &mut arguments, method, name, 0),
                Trigger::LogEncodings => self.include_log_encodings(access, seen),
                Trigger::AllCharsets => self.call(access, CHARSETS, "includeAll", None),
                Trigger::Messages => self.include_messages(access, seen),
                Trigger::Engine => {
                    let universe = access.universe();
                    let kind = service_kind(&universe[universe[method].owner].name, &universe[method].name);
                    self.include_services(registry, access, format!("{} ", kind.unwrap_or_default()));
                }
                Trigger::AnyService if parts::is_called_by_application(access, method) => {
                    self.include_services(registry, access, String::new())
                }
                Trigger::AnyService => {}
                Trigger::Providers if self.done.insert("providers".into()) => {
                    let providers = table(access, "Services", "providers");
                    providers.lines().for_each(|line| include_last_word(registry, access, line));
                }
                Trigger::Providers => {}
                Trigger::IoExceptions => {
                    self.triggers[index].2 = access.instantiated().len();
                    include_io_exceptions(registry, access, seen);
                }
            }
        }
    }

    fn include_charsets(
        &mut self,
        access: &mut Access,
        arguments: &mut Arguments,
        lookup: MethodId,
        index: usize,
        depth: u32,
    ) {
        for (view, call) in arguments.calls(access, lookup) {
            let (universe, position) = (access.universe(), view.function.positions[view.function[call].pos]);
            let caller = &*universe[universe[position.method].owner].name;
            if let Some((_, name)) = SETTLED_CHARSETS.iter().find(|settled| settled.0 == caller) {
                self.call(access, CHARSETS, "include", Some(name));
                continue;
            }
            let name = view.function[call].args[index];
            let parameter = view.function[Function::ENTRY].params.iter().position(|&parameter| parameter == name);
            if let Some(parameter) = parameter.filter(|_| depth < MAX_WRAPPERS && view.constant(name).is_none()) {
                self.include_charsets(access, arguments, view.function.method, parameter, depth + 1);
                continue;
            }
            let names = arguments.values(access, &view, name);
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

    /// The standard charsets, and those of the configurations that the image holds.
    fn include_log_encodings(&mut self, access: &mut Access, seen: usize) {
        self.call(access, CHARSETS, "includeStandard", None);
        let texts: Vec<String> =
            access.objects()[seen..].iter().filter_map(|&object| parts::text_of(access, object)).collect();
        for (_, value) in texts.iter().flat_map(|text| text.lines()).filter_map(|line| line.split_once(".encoding")) {
            self.call(access, CHARSETS, "include", Some(value.trim_matches([' ', '\t', '=', ':'])));
        }
    }

    fn include_messages(&mut self, access: &mut Access, seen: usize) {
        let table = table(access, "Messages", "names");
        let names: BTreeSet<&str> = table.lines().collect();
        let texts =
            access.objects()[seen..].iter().filter_map(|&object| access.snapshot().text(access.universe(), object));
        for name in
            texts.map(|text| text.replace('/', ".")).filter(|text| names.contains(&**text)).collect::<Vec<String>>()
        {
            self.call(access, MESSAGES, "include", Some(&name));
        }
    }

    /// The table has lines of a kind and a class.
    fn include_services(&mut self, registry: &mut Registry, access: &mut Access, prefix: String) {
        if self.done.insert(prefix.clone()) {
            for line in table(access, "Services", "services").lines().filter(|line| line.starts_with(&prefix)) {
                include_last_word(registry, access, line);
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

/// Lets the class whose name ends the line be found and constructed.
fn include_last_word(registry: &mut Registry, access: &mut Access, line: &str) {
    if let Ok(class) = access.parts().0.load(&line.rsplit(' ').next().unwrap_or_default().replace('.', "/")) {
        registry.class(access, class);
        registry.members(access, class, MemberKind::Constructor, None, ALL);
    }
}

fn include_io_exceptions(registry: &mut Registry, access: &mut Access, seen: usize) {
    let takes_message = |universe: &Universe, member: &Described| matches!(member.id, MemberId::Method(method) if &*universe[method].descriptor == "(Ljava/lang/String;)V");
    let Some(base) = access.universe().loaded("java/io/IOException") else { return };
    let classes = access.instantiated()[seen..].iter().copied();
    for class in classes.filter(|&class| access.universe().is_subtype(class, base)).collect::<Vec<ClassId>>() {
        registry.members(access, class, MemberKind::Constructor, None, &takes_message);
    }
}
