//! Finds private keys among the survivors, and text that contains private facts about the build machine.

use memchr::memmem;
use rimage_eval::Store;
use rimage_ir::ObjId;
use rimage_rules::Policy;
use rimage_universe::{ClassId, Storage, Universe};

use super::fault::{Fault, Remedy};
use super::survivors::Inspection;
use crate::properties::machine_property;
use crate::sandbox::environment::Disclosure;

/// A secret that is shorter than this matches only a whole string.
const MIN_PART_LENGTH: usize = 4;

pub struct Secrets {
    key_types: Vec<ClassId>,
    /// Sorted with the longest first, so that a working directory inside the home directory is reported as such.
    secrets: Vec<Disclosure>,
}

impl Secrets {
    pub fn new(Inspection { universe, sandbox, .. }: Inspection, detects_directories: bool) -> Secrets {
        let mut secrets = sandbox.environment.disclosed.clone();
        for key in ["user.home", "user.dir"] {
            // A top-level folder, such as /root, is too likely to occur in other text by chance.
            let is_distinct = |folder: &String| detects_directories || folder.matches('/').count() > 1;
            secrets
                .extend(machine_property(key).filter(is_distinct).map(|value| Disclosure { name: key.into(), value }));
        }
        secrets.retain(|secret| !["", "/"].contains(&&*secret.value));
        secrets.sort_by_key(|secret| std::cmp::Reverse(secret.value.len()));
        Secrets {
            key_types: universe.classes().filter(|&it| universe.has_policy(it, Policy::Secret)).collect(),
            secrets,
        }
    }

    pub fn find(&self, store: &Store, universe: &Universe, object: ObjId) -> Option<Fault> {
        let class = store.heap[object].class;
        if self.key_types.iter().any(|&key| universe.is_subtype(class, key)) {
            return Some(Fault::new("a private key", Remedy::Allow(None)));
        }
        let text = match store.heap[object].element {
            Some(Storage::Byte) => store.heap.element_bytes(object).to_vec(),
            Some(Storage::Char) => {
                let units = store.heap.element_bytes(object).as_chunks().0.iter().map(|&it| u16::from_le_bytes(it));
                String::from_utf16_lossy(&units.collect::<Vec<u16>>()).into_bytes()
            }
            _ => store.text(universe, object)?.into_bytes(),
        };
        if is_encoded_key(&text) {
            return Some(Fault::new("a private key", Remedy::Allow(None)));
        }
        let secret = self.secrets.iter().find(|secret| holds(&text, secret.value.as_bytes()))?;
        let what = match &*secret.name {
            "user.home" => "the builder's home directory (user.home)".into(),
            "user.dir" => "the builder's working directory (user.dir)".into(),
            "java.home" => "the folder of the builder's JDK (java.home)".into(),
            "user.name" => "the name of the builder's user (user.name)".into(),
            variable => format!("the value of the builder's environment variable {variable}"),
        };
        Some(Fault::new(what, Remedy::Allow(Some(secret.name.clone()))))
    }
}

/// Whether the text contains the secret. A short secret does not count as part of a longer word.
fn holds(text: &[u8], secret: &[u8]) -> bool {
    let joins =
        |outer: Option<&u8>, inner: &u8| outer.is_some_and(u8::is_ascii_alphanumeric) && inner.is_ascii_alphanumeric();
    let stands_alone = |at: usize| {
        secret.len() >= 2 * MIN_PART_LENGTH + 4
            || !joins(text[..at].last(), &secret[0]) && !joins(text.get(at + secret.len()), &secret[secret.len() - 1])
    };
    text == secret || secret.len() >= MIN_PART_LENGTH && memmem::find_iter(text, secret).any(stands_alone)
}

/// Recognizes a PEM block with a body, and the DER encoding of PKCS #8's `PrivateKeyInfo`. The latter is a sequence
/// that starts with a version and an algorithm identifier.
fn is_encoded_key(bytes: &[u8]) -> bool {
    const MIN_BODY: usize = 40;
    let is_pem = bytes.len() > MIN_BODY
        && memmem::find(bytes, b"PRIVATE KEY-----")
            .is_some_and(|header| memmem::find(&bytes[header..], b"-----END").is_some_and(|length| length > MIN_BODY));
    let (length, contents) = match bytes {
        [0x30, 0x82, high, low, rest @ ..] => (usize::from(*high) << 8 | usize::from(*low), rest),
        [0x30, 0x81, length, rest @ ..] | [0x30, length, rest @ ..] => (usize::from(*length), rest),
        _ => return is_pem,
    };
    is_pem || length == contents.len() && matches!(contents, [2, 1, 0 | 1, 0x30, _, 6, ..])
}
