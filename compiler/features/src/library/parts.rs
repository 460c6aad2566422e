//! Sets the fields of `rimage.rt.Parts`, each of which lets a large part of the JDK into the image.

use rimage_analysis::Access;
use rimage_ir::{Const, ObjId};
use rimage_universe::{Flags, MethodId, Origin, Part, Universe};

use crate::arguments::Arguments;
use crate::resources::inflate;

const CANON_EQ: i32 = 0x80;

/// When a reachable method shows that the program needs a part.
#[derive(Clone, Copy)]
enum Need {
    Always,
    ApplicationCalls,
    /// A class calls it whose name starts with none of these.
    OthersCall(&'static [&'static str]),
    /// The second argument may have this bit.
    Flag(i32),
    /// A string or a text file in the image passes this test.
    Text(fn(&str) -> bool),
}

/// The parts that the method can call for.
fn needs(universe: &Universe, method: MethodId) -> &'static [(Part, Need)] {
    use Need::{Always, ApplicationCalls, Flag, OthersCall, Text};
    let method = &universe[method];
    let takes_text = method.descriptor.starts_with("(Ljava/lang/String;");
    let takes_url = || {
        let is_api = matches!(universe[method.owner].origin, Origin::Jdk { .. }) && method.flags.has(Flags::PUBLIC);
        is_api && method.descriptor.split(')').next().is_some_and(|params| params.contains("Ljava/net/URL;"))
    };
    match (&*universe[method.owner].name, &*method.name) {
        ("java/util/Formatter$FormatSpecifier", "printDateTime") => {
            &[(Part::DateConversions, Text(has_date_conversion))]
        }
        ("java/util/regex/Pattern", "N") => &[(Part::CharacterNames, Text(has_character_name))],
        ("java/util/regex/Pattern", "compile") if method.params.len() == 2 => {
            &[(Part::CanonicalPatterns, Flag(CANON_EQ))]
        }
        ("java/util/regex/Pattern", "normalize") => &[(Part::CanonicalPatterns, Text(has_canonical_flag))],
        ("java/util/Locale", "getDisplayName") => &[(Part::LocaleNames, OthersCall(&["java/text/"]))],
        ("java/util/TimeZone", "getDisplayName") => &[(Part::ZoneNames, OthersCall(&["java/util/Date"]))],
        ("sun/util/locale/provider/TimeZoneNameUtility", "retrieveDisplayName") => {
            &[(Part::ZoneNames, OthersCall(&["java/util/TimeZone"]))]
        }
        ("java/lang/System", "getLogger") => &[(Part::Logging, ApplicationCalls)],
        ("java/lang/System$LoggerFinder", "accessProvider") | ("java/util/logging/LogManager", "getLogManager") => {
            &[(Part::Logging, Always)]
        }
        ("java/net/URL", "<init>" | "of") | ("java/net/URI" | "java/io/File", "toURL") => {
            &[(Part::MakesUrls, ApplicationCalls)]
        }
        ("java/net/URL", "openConnection" | "openStream" | "getContent") => &[(Part::OpensUrls, ApplicationCalls)],
        // A URL's own tiny methods are inlined, and leave calls of its handler.
        ("java/net/URLStreamHandler", name) if name != "openConnection" => &[],
        (owner, _) if !matches!(owner, "java/net/URL" | "java/security/CodeSource") && takes_url() => {
            &[(Part::OpensUrls, ApplicationCalls)]
        }
        ("javax/xml/parsers/DocumentBuilder" | "javax/xml/parsers/SAXParser", "parse")
        | ("org/xml/sax/InputSource" | "javax/xml/transform/stream/StreamSource", "<init>")
            if takes_text =>
        {
            &[(Part::UrlProtocols, ApplicationCalls)]
        }
        ("java/net/HttpConnectSocketImpl", "doTunnel") | ("sun/security/provider/certpath/OCSP", "getOCSPBytes") => {
            &[(Part::UrlProtocols, Always)]
        }
        ("sun/security/jca/Providers", "getProviderList" | "getFullProviderList")
        | ("java/security/Security", "setProperty")
        | ("java/security/MessageDigest", "getProvider") => &[(Part::SecurityProviders, Always)],
        ("java/security/Provider$Service", "newInstance") => {
            &[(Part::Sasl, ApplicationCalls), (Part::XmlSignatures, ApplicationCalls)]
        }
        ("javax/security/sasl/Sasl", "loadFactory") => &[(Part::Sasl, Always)],
        (owner, "getInstance") if owner.starts_with("javax/xml/crypto/") => &[(Part::XmlSignatures, Always)],
        _ => &[],
    }
}

pub fn is_trigger(universe: &Universe, method: MethodId) -> bool {
    !needs(universe, method).is_empty()
}

/// A format may be put together from pieces, so one that starts after an argument's index counts as well.
fn has_date_conversion(text: &str) -> bool {
    // Kotlin names its receivers `$this...`.
    let piece = text.strip_prefix('$').filter(|rest| !rest.starts_with("this"));
    let mut specifiers = text.split('%').skip(1).chain(piece);
    specifiers
        .any(|rest| rest.trim_start_matches(|c: char| c.is_ascii_digit() || "-<$".contains(c)).starts_with(['t', 'T']))
}

fn has_character_name(text: &str) -> bool {
    text.contains("\\N{")
}

fn has_canonical_flag(text: &str) -> bool {
    text.split("(?").skip(1).any(|rest| rest.trim_start_matches(|c| "idmsuxU".contains(c)).starts_with('c'))
}

pub fn is_called_by_application(access: &Access, method: MethodId) -> bool {
    let universe = access.universe();
    access.callers(method).iter().any(|&caller| universe[universe[caller].owner].origin == Origin::Application)
}

/// The contents of a string, or of a text file: an array of bytes, or a resource that is deflated.
pub fn text_of(access: &Access, object: ObjId) -> Option<String> {
    let (universe, snapshot) = (access.universe(), access.snapshot());
    let field = |name: &str| snapshot.named_field(universe, object, name);
    let text = match &*universe[snapshot.class_of(object)].name {
        "[B" => str::from_utf8(snapshot.array_bytes(object)).ok()?.to_owned(),
        "rimage/rt/resources/Resource" if !field("inflatedSize").is_zero() => {
            String::from_utf8(inflate(snapshot.array_bytes(field("bytes").object()?))?).ok()?
        }
        _ => return snapshot.text(universe, object),
    };
    (!text.contains('\0')).then_some(text)
}

struct Pending {
    method: MethodId,
    part: Part,
    need: Need,
    seen_objects: usize,
}

#[derive(Default)]
pub struct Parts {
    pending: Vec<Pending>,
    included: Vec<Part>,
    seen_methods: usize,
}

impl Parts {
    pub fn apply(&mut self, access: &mut Access) {
        for &method in &access.methods()[std::mem::replace(&mut self.seen_methods, access.methods().len())..] {
            let needs = needs(access.universe(), method).iter();
            self.pending.extend(needs.map(|&(part, need)| Pending { method, part, need, seen_objects: 0 }));
        }
        for pending in &mut self.pending {
            if !self.included.contains(&pending.part) && pending.holds(access) {
                self.included.push(pending.part);
                let (universe, snapshot) = access.parts();
                snapshot.include_part(universe, pending.part).expect("the runtime has a field for each part");
            }
        }
    }
}

impl Pending {
    fn holds(&mut self, access: &Access) -> bool {
        let universe = access.universe();
        match self.need {
            Need::Always => true,
            Need::ApplicationCalls => is_called_by_application(access, self.method),
            Need::OthersCall(known) => access
                .callers(self.method)
                .iter()
                .any(|&caller| !known.iter().any(|prefix| universe[universe[caller].owner].name.starts_with(prefix))),
            Need::Flag(bit) => Arguments::default().calls(access, self.method).iter().any(|(view, call)| {
                !matches!(view.constant(view.function[*call].args[1]), Some(Const::Int(flags)) if flags & bit == 0)
            }),
            Need::Text(test) => {
                let new = &access.objects()[std::mem::replace(&mut self.seen_objects, access.objects().len())..];
                new.iter().filter_map(|&object| text_of(access, object)).any(|text| test(&text))
            }
        }
    }
}
