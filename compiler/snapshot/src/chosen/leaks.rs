//! Finds private keys, and what an initializer has learned of the builder's user, among the objects that it leaves.

use memchr::memmem;
use rimage_ir::ObjId;
use rimage_universe::well_known::class;
use rimage_universe::{ClassId, Storage, Universe};

use super::hazards::{Fault, Remedy};
use crate::Snapshot;
use crate::host::{Disclosure, user_property};

const KEY_TYPES: [&str; 7] = [
    class!(PrivateKey),
    class!(PKCS8EncodedKeySpec),
    class!(DSAPrivateKeySpec),
    class!(ECPrivateKeySpec),
    class!(EdECPrivateKeySpec),
    class!(RSAPrivateKeySpec),
    class!(XECPrivateKeySpec),
];

/// A shorter value counts only if it is a whole string.
const MIN_PART_LENGTH: usize = 4;

pub struct Leaks {
    key_types: Vec<ClassId>,
    /// The longest first, so that a working directory in the home directory is called by its own name.
    secrets: Vec<Disclosure>,
}

impl Leaks {
    pub fn new(snapshot: &Snapshot, universe: &Universe) -> Leaks {
        let mut secrets = snapshot.host.disclosed.clone();
        for key in ["user.home", "user.dir"] {
            // A folder at the top, such as /work, is too likely to be in other text by chance.
            let is_distinct = |folder: &String| snapshot.hazards.detects_directories || folder.matches('/').count() > 1;
            secrets.extend(user_property(key).filter(is_distinct).map(|value| Disclosure { name: key.into(), value }));
        }
        secrets.retain(|secret| !["", "/"].contains(&&*secret.value));
        secrets.sort_by_key(|secret| std::cmp::Reverse(secret.value.len()));
        Leaks { key_types: KEY_TYPES.iter().filter_map(|name| universe.loaded(name)).collect(), secrets }
    }

    pub fn find(&self, snapshot: &Snapshot, universe: &Universe, object: ObjId) -> Option<Fault> {
        let class = snapshot.class_of(object);
        if self.key_types.iter().any(|&key| universe.is_subtype(class, key)) {
            return Some(Fault::new("a private key", Remedy::Allow(None)));
        }
        let text = match snapshot.heap[object].element {
            Some(Storage::Byte) => snapshot.heap.element_bytes(object).to_vec(),
            Some(Storage::Char) => {
                let units = snapshot.heap.element_bytes(object).as_chunks().0.iter().map(|&it| u16::from_le_bytes(it));
                String::from_utf16_lossy(&units.collect::<Vec<u16>>()).into_bytes()
            }
            _ => snapshot.text(universe, object)?.into_bytes(),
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

/// Whether the secret stands in the text, other than as part of a longer word.
fn holds(text: &[u8], secret: &[u8]) -> bool {
    let joins =
        |outer: Option<&u8>, inner: &u8| outer.is_some_and(u8::is_ascii_alphanumeric) && inner.is_ascii_alphanumeric();
    let stands_alone = |at: usize| {
        secret.len() >= 2 * MIN_PART_LENGTH + 4
            || !joins(text[..at].last(), &secret[0]) && !joins(text.get(at + secret.len()), &secret[secret.len() - 1])
    };
    text == secret || secret.len() >= MIN_PART_LENGTH && memmem::find_iter(text, secret).any(stands_alone)
}

/// A PEM block with a body, or the DER form of PKCS #8's `PrivateKeyInfo`: a version, then an algorithm's identifier.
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
