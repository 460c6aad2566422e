//! Names classes as `java.util.Locale`, and methods as `java.util.Locale#of`.
//!
//! A method's name may have `public ` before it, and the start of a descriptor after it. `*` matches any text. A
//! selector that starts with `?` may match nothing, since only some systems' class libraries have its class.

use serde::Deserialize;
use wildmatch::WildMatch;

#[derive(Clone, Debug, Deserialize)]
#[serde(from = "String")]
pub struct Selector {
    pub text: String,
    pub is_optional: bool,
    /// The class's internal name, unless it has a wildcard.
    pub exact_class: Option<String>,
    class: WildMatch,
    method: Option<MethodPattern>,
}

#[derive(Clone, Debug)]
struct MethodPattern {
    is_public: bool,
    name: WildMatch,
    descriptor: WildMatch,
}

impl From<String> for Selector {
    fn from(text: String) -> Selector {
        let (class, method) = text.split_once('#').map_or((&*text, None), |(class, method)| (class, Some(method)));
        let class = class.trim_start_matches('?').replace('.', "/");
        let method = method.map(|method| {
            let rest = method.strip_prefix("public ");
            let (name, descriptor) = rest.unwrap_or(method).split_once('(').unwrap_or((rest.unwrap_or(method), ""));
            let descriptor = WildMatch::new(&format!("({descriptor}*"));
            MethodPattern { is_public: rest.is_some(), name: WildMatch::new(name), descriptor }
        });
        let (pattern, is_optional) = (WildMatch::new(&class), text.starts_with('?'));
        Selector { exact_class: (!class.contains('*')).then_some(class), class: pattern, method, is_optional, text }
    }
}

impl Selector {
    pub fn is_for_methods(&self) -> bool {
        self.method.is_some()
    }

    /// Takes an internal name.
    pub fn matches_class(&self, name: &str) -> bool {
        self.class.matches(name)
    }

    /// Whether the selector names this method, given that it matches the method's class.
    pub fn matches_method(&self, name: &str, descriptor: &str, is_public: bool) -> bool {
        self.method.as_ref().is_some_and(|method| {
            (is_public || !method.is_public) && method.name.matches(name) && method.descriptor.matches(descriptor)
        })
    }
}
