//! The symbolic references of a class's code. Instructions name them by number, and equal ones share a number.

use alloc::collections::BTreeMap;
use alloc::vec::Vec;

use rimage_classfile::{ClassFile, Constant, Dynamic, FieldAccess, Invoke, MemberRef, Name};

use crate::describe::bits;
use crate::reply::Reply;

/// `rimage.rt.open.Site` has the same numbers, and says what the parts of each kind are.
#[derive(Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord)]
pub enum Kind {
    /// A constant of the pool, by its index. It becomes one of the next six kinds when it is written.
    #[default]
    Pooled,
    Number,
    String,
    Class,
    MethodType,
    MethodHandle,
    Dynamic,
    CallSite,
    Field,
    Method,
    New,
    NestedArrays,
}

#[derive(Clone, Default, PartialEq, Eq, PartialOrd, Ord)]
struct Site {
    kind: Kind,
    detail: u32,
    texts: [Option<Name>; 3],
    operands: Vec<u32>,
}

impl Site {
    fn member(kind: Kind, detail: u32, member: &MemberRef) -> Site {
        let texts = [&member.class, &member.name, &member.descriptor].map(|text| Some(text.clone()));
        Site { kind, detail: detail << 1 | u32::from(member.in_interface), texts, operands: Vec::new() }
    }

    fn class(kind: Kind, name: &Name) -> Site {
        Site { kind, texts: [Some(name.clone()), None, None], ..Site::default() }
    }
}

pub struct Sites<'a> {
    file: &'a ClassFile,
    all: Vec<Site>,
    numbers: BTreeMap<Site, u32>,
}

impl<'a> Sites<'a> {
    pub fn new(file: &'a ClassFile) -> Sites<'a> {
        Sites { file, all: Vec::new(), numbers: BTreeMap::new() }
    }

    pub fn pooled(&self, index: u16) -> &'a Constant {
        self.file.pool.get(index)
    }

    fn add(&mut self, site: Site) -> u32 {
        self.all.push(site);
        self.all.len() as u32 - 1
    }

    fn share(&mut self, site: Site) -> u32 {
        self.numbers.get(&site).copied().unwrap_or_else(|| {
            self.numbers.insert(site.clone(), self.all.len() as u32);
            self.add(site)
        })
    }

    pub fn constant(&mut self, index: u16) -> u32 {
        self.share(Site { detail: index.into(), ..Site::default() })
    }

    pub fn class(&mut self, kind: Kind, name: &Name) -> u32 {
        self.share(Site::class(kind, name))
    }

    /// Only an initializer may write a final field.
    pub fn field(&mut self, access: FieldAccess, member: &MemberRef, method: &str) -> u32 {
        let is_outside_initializer = access.writes && method != if access.is_static { "<clinit>" } else { "<init>" };
        let detail =
            u32::from(access.is_static) | u32::from(access.writes) << 1 | u32::from(is_outside_initializer) << 2;
        self.share(Site::member(Kind::Field, detail, member))
    }

    pub fn method(&mut self, invoke: Invoke, member: &MemberRef) -> u32 {
        self.share(Site::member(
            Kind::Method,
            rimage_classfile::Behavior::Invoke(invoke).reference_kind().into(),
            member,
        ))
    }

    /// Each `invokedynamic` links on its own.
    pub fn call_site(&mut self, dynamic: &Dynamic) -> u32 {
        let site = self.dynamic(Kind::CallSite, dynamic);
        self.add(site)
    }

    fn dynamic(&mut self, kind: Kind, dynamic: &Dynamic) -> Site {
        let bootstrap = &self.file.bootstraps[usize::from(dynamic.bootstrap)];
        let operands =
            [&bootstrap.method].into_iter().chain(&bootstrap.arguments).map(|&it| self.constant(it)).collect();
        Site { kind, detail: 0, texts: [None, Some(dynamic.name.clone()), Some(dynamic.descriptor.clone())], operands }
    }

    pub fn write(mut self, reply: &mut Reply) {
        // Expanding a dynamic constant adds its arguments.
        let mut next = 0;
        while let Some(&Site { kind, detail, .. }) = self.all.get(next) {
            if kind == Kind::Pooled {
                self.all[next] = self.expanded(detail as u16);
            }
            next += 1;
        }
        reply.list(&self.all, |reply, site| {
            reply.word(site.kind as u32);
            reply.word(site.detail);
            match self.pooled(site.detail as u16) {
                Constant::String(units) if site.kind == Kind::String => reply.units(units),
                _ => reply.optional(site.texts[0].as_ref()),
            }
            site.texts[1..].iter().for_each(|text| reply.optional(text.as_ref()));
            reply.list(&site.operands, |reply, &operand| reply.word(operand));
        });
    }

    fn expanded(&mut self, index: u16) -> Site {
        match self.pooled(index) {
            &Constant::Number(number) => {
                let operands = [bits(number) as u32, (bits(number) >> 32) as u32].into();
                Site { kind: Kind::Number, detail: number.kind() as u32, operands, ..Site::default() }
            }
            Constant::Class(name) => Site::class(Kind::Class, name),
            Constant::MethodType(descriptor) => {
                Site { kind: Kind::MethodType, texts: [None, None, Some(descriptor.clone())], ..Site::default() }
            }
            Constant::MethodHandle(behavior, member) => {
                Site::member(Kind::MethodHandle, behavior.reference_kind().into(), member)
            }
            Constant::Dynamic(dynamic) => self.dynamic(Kind::Dynamic, dynamic),
            _ => Site { kind: Kind::String, detail: index.into(), ..Site::default() },
        }
    }
}
