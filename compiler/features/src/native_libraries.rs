//! Includes the native libraries that a jar holds, and registers what they look up through JNI.
//!
//! A library passes names to `FindClass`, `GetMethodID` and `GetFieldID` as C strings, so its file holds them.

use std::collections::BTreeSet;

use object::read::macho::{FatArch, MachOFatFile32};
use object::{Architecture, BinaryFormat, FileFlags, Object, ObjectKind};
use rimage_analysis::{Access, Reached};
use rimage_ir::Op;
use rimage_rules::{Action, Meaning, Rule};
use rimage_snapshot::{Described, MemberId, MemberKind};
use rimage_universe::well_known::{class, descriptor};
use rimage_universe::{ClassId, Convention, Flags, Method, MethodId, Origin, Universe};
use rustc_hash::FxHashSet;

use crate::events::Event;
use crate::files::Container;
use crate::registry::Registry;

#[derive(Default)]
struct Libraries {
    /// The indices of the jars and folders that have been searched.
    searched: FxHashSet<usize>,
    strings: Strings,
    /// The types of the objects that native methods receive. C code can get their classes without naming them.
    received: BTreeSet<ClassId>,
    /// The classes whose members the libraries may look up.
    classes: BTreeSet<ClassId>,
}

/// The C strings of the included libraries, each reversed. A linker may store one string as the end of another.
#[derive(Default)]
struct Strings(BTreeSet<Vec<u8>>);

impl Strings {
    fn contains(&self, text: &str) -> bool {
        let reversed: Vec<u8> = text.bytes().rev().collect();
        self.0.range(reversed.clone()..).next().is_some_and(|next| next.starts_with(&reversed))
    }
}

pub fn infer(registry: &mut Registry, access: &Access) {
    // The driver tells the user of a target that cannot load libraries which one to use.
    if !access.universe().options.native.loads_libraries {
        return;
    }
    let mut libraries = Libraries::default();
    registry.subscribe(move |registry, access, event| match *event {
        Event::Reached(Reached::Method(method))
            if is_application(access.universe(), access.universe()[method].owner) =>
        {
            if may_load_library(access, method) {
                libraries.search_near(registry, access, access.universe()[method].owner);
            }
            for method in access.ingredients(method) {
                let declared = &access.universe()[method];
                if declared.flags.has(Flags::NATIVE) && is_application(access.universe(), declared.owner) {
                    libraries.native_method_reached(registry, access, method);
                }
            }
        }
        Event::Reached(Reached::Instantiated(class)) if libraries.may_receive(access.universe(), class) => {
            libraries.add_class(registry, access, class)
        }
        _ => {}
    });
}

fn is_application(universe: &Universe, class: ClassId) -> bool {
    universe[class].origin == Origin::Application
}

fn may_load_library(access: &Access, method: MethodId) -> bool {
    let is_loader = |it: &Meaning| matches!(it, Meaning::Triggers(Rule { action: Action::NativeLibraries, .. }));
    access.body(method).insts.values().any(|inst| match inst.op {
        Op::Call(callee) | Op::CallVirtual(callee) => access.universe().about_method(callee).iter().any(is_loader),
        _ => false,
    })
}

impl Libraries {
    fn may_receive(&self, universe: &Universe, class: ClassId) -> bool {
        !self.received.is_empty() && universe.hierarchy(class).iter().any(|it| self.received.contains(it))
    }

    /// Searches the class's jar. A project may also ship each platform's library in a jar without classes.
    fn search_near(&mut self, registry: &mut Registry, access: &mut Access, class: ClassId) {
        let home = access.universe().class_path().entry_of(&access.universe()[class].name);
        let Some(home) = home.filter(|home| !self.searched.contains(home)) else { return };
        let is_class = |name: &String| name.ends_with(".class") && !name.ends_with("-info.class");
        let listings = registry.files.application.iter().enumerate();
        let entries = listings.filter(|(index, listing)| *index == home || !listing.1.iter().any(is_class));
        for index in entries.map(|(index, _)| index).collect::<Vec<usize>>() {
            self.search(registry, access, index);
        }
    }

    fn native_method_reached(&mut self, registry: &mut Registry, access: &mut Access, method: MethodId) {
        let declared = access.universe()[method].clone();
        self.search_near(registry, access, declared.owner);
        if self.strings.0.is_empty() {
            return;
        }
        let parameters = declared.params.iter().filter_map(|it| access.universe().loaded(&it.name));
        for class in Vec::from_iter(parameters.chain([declared.owner])) {
            if is_application(access.universe(), class) && self.received.insert(class) {
                let classes = [&[class], access.subtypes(class)].concat();
                classes.into_iter().for_each(|class| self.add_class(registry, access, class));
            }
        }
    }

    fn search(&mut self, registry: &mut Registry, access: &mut Access, index: usize) {
        if !self.searched.insert(index) {
            return;
        }
        let mut names = registry.files.application[index].1.clone();
        names.retain(|name| name.contains(".so.") || [".so", ".dylib", ".jnilib"].iter().any(|it| name.ends_with(it)));
        for name in names {
            let universe = access.universe();
            let file = universe.class_path().read_at(index, &name).unwrap_or_else(|error| {
                registry.error = Some(error);
                None
            });
            let native = &universe.options.native;
            let Some(library) = file.as_deref().and_then(|file| for_target(file, native.convention?)) else { continue };
            self.add_library(registry, access, library);
            registry.unless_excluded(access, name, Container::Entry(index));
        }
    }

    fn add_library(&mut self, registry: &mut Registry, access: &mut Access, library: &[u8]) {
        for string in c_strings(library) {
            self.strings.0.insert(string.bytes().rev().collect());
            // The string is a class's name, or a descriptor with names between `L` and `;`.
            let described = string.split_inclusive(';').filter_map(|it| Some(it.strip_suffix(';')?.split_once('L')?.1));
            for name in described.chain([string]) {
                let may_exist = registry.files.has_class(name) || name.starts_with("java") && name.contains('/');
                if let Some(class) = may_exist.then(|| access.parts().0.load(name).ok()).flatten() {
                    registry.class(access, class);
                    if is_application(access.universe(), class) {
                        registry.allocator(access, class);
                    }
                    self.classes.insert(class);
                }
            }
        }
        self.classes.iter().for_each(|&class| self.register_members(registry, access, class));
    }

    fn add_class(&mut self, registry: &mut Registry, access: &mut Access, class: ClassId) {
        if self.classes.insert(class) {
            self.register_members(registry, access, class);
        }
    }

    /// Registers the members whose name and descriptor are both among the strings.
    fn register_members(&self, registry: &mut Registry, access: &mut Access, class: ClassId) {
        let is_named = |universe: &Universe, member: &Described| match member.id {
            MemberId::Field(field) => {
                self.strings.contains(&member.name) && self.strings.contains(&universe[field].ty.descriptor())
            }
            MemberId::Method(method) => {
                let Method { name, descriptor, owner, flags, .. } = &universe[method];
                // `ThrowNew` calls one of these constructors without naming it.
                let is_for_throwing = &**name == "<init>"
                    && ["()V", descriptor!(fn(String))].contains(&&**descriptor)
                    && universe.extends(*owner, class!(Throwable));
                is_for_throwing
                    || !flags.has(Flags::NATIVE) && self.strings.contains(name) && self.strings.contains(descriptor)
            }
        };
        for kind in [MemberKind::Field, MemberKind::Method, MemberKind::Constructor] {
            registry.inherited_members(access, class, kind, None, &is_named);
        }
    }
}

/// The runs of printable characters that end in a zero byte.
fn c_strings(file: &[u8]) -> impl Iterator<Item = &str> {
    let ends = file.split(|&byte| byte == 0).filter_map(|run| run.rsplit(|byte| !byte.is_ascii_graphic()).next());
    ends.filter(|end| !end.is_empty()).filter_map(|end| str::from_utf8(end).ok())
}

/// The file if it is a shared library for the target, or the target's part of a universal Mach-O file.
fn for_target(file: &[u8], convention: Convention) -> Option<&[u8]> {
    let target = match convention {
        Convention::SystemV => (BinaryFormat::Elf, Architecture::X86_64),
        Convention::Aapcs64 => (BinaryFormat::Elf, Architecture::Aarch64),
        Convention::Apple => (BinaryFormat::MachO, Architecture::Aarch64),
    };
    let file = match MachOFatFile32::parse(file) {
        Ok(universal) => universal.arches().iter().find(|it| it.architecture() == target.1)?.data(file).ok()?,
        Err(_) => file,
    };
    let header = object::File::parse(file).ok()?;
    let is_for_system = match header.flags() {
        // Android, musl and some BSDs leave the header's field for the system at zero, but need another C library.
        FileFlags::Elf { os_abi, .. } => {
            let needed: Vec<&str> =
                c_strings(file).filter(|it| it.starts_with("libc.so") || it.starts_with("libc.musl")).collect();
            [object::elf::ELFOSABI_NONE, object::elf::ELFOSABI_GNU].contains(&os_abi)
                && header.kind() == ObjectKind::Dynamic
                && (needed.is_empty() || needed.contains(&"libc.so.6"))
        }
        _ => true,
    };
    (is_for_system && (header.format(), header.architecture()) == target).then_some(file)
}
