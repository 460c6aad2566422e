//! Puts files, folders and bundles into the image.

use std::collections::BTreeSet;
use std::io::Read;

use flate2::Compression;
use flate2::bufread::{DeflateDecoder, DeflateEncoder};
use rimage_analysis::Access;
use rimage_classpath::{folder_contents, starting_with};
use rimage_ir::{Const, ObjId};
use rimage_metadata::Pattern;

use crate::files::{Container, folders_of};
use crate::registry::Registry;

pub const RESOURCE: &str = "rimage/rt/resources/Resource";

/// Resources are stored uncompressed up to this total, since the code that inflates them also takes space.
const STORED_TOTAL: usize = 128 << 10;

/// A resource is deflated in blocks of this size, so that a stream holds only one. `ResourceStream` has the same
/// constant.
const BLOCK_SIZE: usize = 256 << 10;

/// Returns the deflated blocks and the offset of each, or `None` if deflating saves too little to be worth the time.
fn deflate(bytes: &[u8]) -> Option<(Vec<u8>, Vec<Const>)> {
    let (mut deflated, mut starts) = (Vec::new(), Vec::new());
    for block in bytes.chunks(BLOCK_SIZE) {
        starts.push(Const::Int(deflated.len() as i32));
        DeflateEncoder::new(block, Compression::default()).read_to_end(&mut deflated).ok()?;
    }
    (deflated.len() + 256 < bytes.len() / 4 * 3).then_some((deflated, starts))
}

/// The contents of a `Resource`.
pub fn contents_of(access: &Access, resource: ObjId) -> Option<Vec<u8>> {
    let field = |name: &str| access.snapshot().named_field(access.universe(), resource, name);
    let (mut blocks, mut bytes) = (access.snapshot().array_bytes(field("bytes").object()?), Vec::new());
    if field("inflatedSize").is_zero() {
        return Some(blocks.to_vec());
    }
    while !blocks.is_empty() {
        DeflateDecoder::new(&mut blocks).read_to_end(&mut bytes).ok()?;
    }
    Some(bytes)
}

/// The contents of a string, or of a text file: an array of bytes, or a resource.
pub fn text_of(access: &Access, object: ObjId) -> Option<String> {
    let (universe, snapshot) = (access.universe(), access.snapshot());
    let text = match &*universe[snapshot.class_of(object)].name {
        "[B" => str::from_utf8(snapshot.array_bytes(object)).ok()?.to_owned(),
        RESOURCE => String::from_utf8(contents_of(access, object)?).ok()?,
        _ => return snapshot.text(universe, object),
    };
    (!text.contains('\0')).then_some(text)
}

impl Registry {
    /// Adds the matching files and folders of the module, or of the class path, with the folders that lead to them.
    pub fn resources(&mut self, access: &mut Access, pattern: &Pattern, module: Option<&str>) {
        let mut found: BTreeSet<(String, Container)> = BTreeSet::new();
        for (container, names) in self.files.in_module(access.universe().class_path(), module) {
            let candidates = starting_with(names, pattern.prefix());
            let all: BTreeSet<&str> = candidates.flat_map(|name| folders_of(name).chain([name])).collect();
            let matching = all.into_iter().filter(|name| pattern.matches(name));
            found.extend(matching.map(|name| (name.to_owned(), container.clone())));
        }
        found.into_iter().for_each(|(name, container)| self.unless_excluded(access, name, container));
    }

    pub fn unless_excluded(&mut self, access: &mut Access, name: String, container: Container) {
        let class_path = access.universe().class_path();
        if self.exclusions.may_yet_exclude(class_path, &container, &name) {
            self.held_back.push((name, container, self.gate));
        } else if !self.exclusions.excludes(class_path, &container, &name) {
            let folders = folders_of(&name).filter(|_| matches!(container, Container::Entry(_)));
            folders.chain([&*name]).for_each(|name| self.resource(access, (name.to_owned(), container.clone()), None));
        }
    }

    /// Adds the resources whose exclusions have not come into force, and says whether any has waited.
    pub fn release_resources(&mut self, access: &mut Access) -> bool {
        self.exclusions.drop_undecided();
        let has_any = !self.held_back.is_empty();
        for (name, container, gate) in std::mem::take(&mut self.held_back) {
            self.gate = gate;
            self.unless_excluded(access, name, container);
        }
        self.gate = None;
        has_any
    }

    /// Adds a file that is not on the class path, as if its first entry held it.
    pub fn given_resource(&mut self, access: &mut Access, name: String, contents: Vec<u8>) {
        let class_path = access.universe().class_path();
        let modules = (0..).take_while(|&index| class_path.module_at(index).is_some()).count();
        let key = (name, Container::Entry(modules));
        self.resources.remove(&key);
        self.resource(access, key, Some(contents));
    }

    pub fn resource(&mut self, access: &mut Access, key: (String, Container), given: Option<Vec<u8>>) {
        if !self.resources.contains_key(&key) {
            let (name, container) = &key;
            let contents =
                given.map_or_else(|| container.read(access.universe().class_path(), name), |it| Ok(Some(it)));
            let contents = contents.unwrap_or_else(|error| {
                self.error = Some(error);
                None
            });
            let is_folder = contents.is_none();
            let bytes = contents.unwrap_or_else(|| self.listing(container, name));
            let (universe, snapshot) = access.parts();
            let (module, index) = match container {
                Container::Module(module) => (Some(module.clone()), 0),
                Container::Entry(index) => (universe.class_path().module_at(*index).map(str::to_owned), *index),
            };
            self.resource_bytes += bytes.len();
            let deflated = (self.resource_bytes > STORED_TOTAL).then(|| deflate(&bytes)).flatten();
            let stored = deflated.as_ref().map_or(&bytes, |(blocks, _)| blocks);
            let object = snapshot.new_resource(universe, name, (module.as_deref(), index), stored, is_folder);
            if let Some((_, starts)) = deflated {
                let starts = snapshot.new_array(universe, "int", starts);
                snapshot.set_field(universe, object, "blockStarts", starts);
                snapshot.set_field(universe, object, "inflatedSize", Const::Int(bytes.len() as i32));
            }
            access.reach(object);
            self.resources.insert(key.clone(), object);
        }
        self.apply_gate(access, self.resources[&key]);
    }

    /// Returns the contents of a folder's resource: the names of its files, including those that the image lacks.
    fn listing(&self, container: &Container, folder: &str) -> Vec<u8> {
        let listings = self.files.application.iter().filter(|listing| listing.0 == *container);
        listings.flat_map(|listing| folder_contents(&listing.1, folder)).collect()
    }

    /// Adds the bundle in every locale that it has, as classes or as properties.
    pub fn bundle(&mut self, access: &mut Access, name: &str, module: Option<&str>) {
        let base = name.replace('.', "/");
        // A module's bundle may come from the providers of this service.
        let service = base.rsplit_once('/').map(|(package, name)| format!("{package}/spi/{name}Provider"));
        if let Some(service) = service.and_then(|service| access.parts().0.load(&service).ok())
            && access.universe().module_of(service).is_some_and(|module| module.location.is_some())
        {
            self.class(access, service);
            self.service(access, service);
        }
        let listings = self.files.in_module(access.universe().class_path(), module);
        let is_variant =
            |file: &&str| file[base.len()..].starts_with(['_', '.']) && !file[base.len()..].contains(['/', '$']);
        let files = listings.iter().flat_map(|listing| starting_with(&listing.1, &base)).filter(is_variant);
        for file in files.map(str::to_owned).collect::<Vec<String>>() {
            if file.ends_with(".properties") {
                self.resources(access, &Pattern::Exact(file), module);
            } else if let Some(class) = file.strip_suffix(".class").and_then(|class| access.parts().0.load(class).ok())
            {
                self.instantiable(access, class);
            }
        }
    }
}
