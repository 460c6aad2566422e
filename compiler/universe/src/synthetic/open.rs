//! Generates the calls between compiled code and the interpreter of an open image. Methods whose arguments and result
//! are of the same kinds share that code.

use rimage_classfile::{PRIMITIVES, Signature};
use rimage_jdk::class;

use super::Assembler;
use super::assembler::{DUP, int};
use crate::universe::Body;
use crate::*;

/// The start of the names of the intrinsics that call the entry whose number is their first argument.
pub const CALL_ENTRY: &str = "callEntry$";

fn erased(kind: Kind) -> Type {
    let primitive = PRIMITIVES.iter().rfind(|primitive| primitive.storage.kind() == kind);
    primitive.map_or_else(|| Type::reference(class!(Object)), |primitive| primitive.ty())
}

impl Universe {
    /// The only method with this name in a class of `rimage.rt.open`.
    pub fn open_helper(&mut self, class: &str, name: &str) -> MethodId {
        let class = self.load(&format!("rimage/rt/open/{class}")).expect("the runtime has the class");
        self[class].methods.iter().copied().find(|&it| *self[it].name == *name).expect("the runtime has the method")
    }

    /// The method's signature as that of a static one, with one type for each kind, and a name for that.
    fn shape(&self, method: MethodId) -> (Signature, String) {
        let (params, result) =
            (Vec::from_iter(self[method].argument_kinds().map(erased)), self[method].result_kind().map(erased));
        let signature = Signature { params, result };
        (signature.clone(), super::invokers::letters(&signature))
    }

    /// Returns the subclass of `rimage.rt.open.Thunk` that can call the method.
    pub fn thunk(&mut self, method: MethodId) -> ClassId {
        let (Signature { params, result }, shape) = self.shape(method);
        let name = format!("rimage/rt/open/Thunk${shape}");
        if let Some(class) = self.loaded(&name) {
            return class;
        }
        let (holder, abstract_call) = (self.holder(), self.open_helper("Thunk", "call"));
        let with_entry = Signature { params: [&[erased(Kind::Int)], &params[..]].concat(), result: result.clone() };
        let call_entry =
            self.new_method(holder, &format!("{CALL_ENTRY}{shape}"), with_entry, Flags::STATIC, Body::Lacking);
        self.mark(call_entry, Mark::Hidden);
        let class = self
            .define_subclass(&name, "rimage/rt/open/Thunk", Origin::Runtime, Vec::new())
            .expect("it has been loaded");
        let call = self.infallible(class, "call", self.signature(abstract_call), Flags::PUBLIC, |code| {
            code.load_arguments(2..);
            code.load_argument(1);
            for (index, param) in (0..).zip(&params) {
                code.load_arguments(2..);
                code.emit([int(index)]);
                code.frame_helper("Thunk", "argument", Some(param));
            }
            code.emit([Insn::InvokeStatic(call_entry)]);
            if result.is_some() {
                code.frame_helper("Thunk", "result", result.as_ref());
            }
            code.emit([Insn::Return(None)]);
        });
        self.classes[class].class.methods.push(call);
        class
    }

    /// Generates a static method that takes the arguments of `method`, and passes them to the link with this number.
    pub fn link_stub(&mut self, method: MethodId, link: i32) -> MethodId {
        let (signature, shape) = self.shape(method);
        let Signature { params, result } = signature.clone();
        let returned = Insn::Return(result.as_ref().map(Type::kind));
        let with_link = Signature { params: [&params[..], &[erased(Kind::Int)]].concat(), result: result.clone() };
        let shared = self.shared(format!("callLink${shape}"), with_link, |code| {
            code.emit([int(params.len() as i32)]);
            code.frame_helper("Links", "frameFor", None);
            for (index, param) in params.iter().enumerate() {
                code.emit([DUP, int(index as i32), code.argument(index).load()]);
                code.frame_helper("Links", "pass", Some(param));
            }
            code.load_argument(params.len());
            code.frame_helper("Links", "call", result.as_ref());
            code.emit([returned.clone()]);
        });
        if let Insn::InvokeStatic(shared) = shared {
            self.mark(shared, Mark::DontInline);
        }
        let (holder, name) = (self.holder(), format!("interpret${}", self.describe_method(method)));
        self.infallible(holder, &name, signature, Flags::STATIC, |code| {
            code.load_arguments(..);
            code.emit([int(link), shared, returned]);
        })
    }

    /// Generates an access mode that works for a `VarHandle` of any class.
    pub fn generic_access_mode(&mut self, mode: MethodId) -> MethodId {
        let (name, signature) = (self[mode].name.clone(), self.signature(mode));
        let write = |code: &mut Assembler| code.access_through_handles(&name, &signature);
        let adapter = self.synthesize(self[mode].owner, &name, signature.clone(), Flags::PUBLIC, write);
        adapter.unwrap_or_else(|error| self.failing_override(self[mode].owner, mode, &error))
    }
}

impl Assembler<'_> {
    /// Calls the static helper whose name is `verb` and then the kind of `ty`, as in `passInt`.
    fn frame_helper(&mut self, class: &str, verb: &str, ty: Option<&Type>) {
        let name = ty.map_or_else(|| verb.to_owned(), |ty| format!("{verb}{:?}", ty.kind()));
        let helper = self.universe.open_helper(class, &name);
        self.emit([Insn::InvokeStatic(helper)]);
    }
}
