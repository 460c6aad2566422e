//! Folds type tests, loads and calls, from the classes of their operands and from the snapshot.

use cranelift_entity::EntityRef;
use rimage_ir::{Classes, Const, Fact, ObjId, Op, Value};
use rimage_universe::{ClassId, Cond, Flags, MethodId, Shape, Type};
use smallvec::SmallVec;

use super::{Folder, Outcome};

impl Folder<'_> {
    fn object(&self, value: Value) -> Option<ObjId> {
        self.function.as_const(value)?.object()
    }

    fn mirrored(&self, value: Value) -> Option<ClassId> {
        self.oracle.snapshot().mirrored(self.object(value)?)
    }

    fn is_array(&self, class: ClassId) -> bool {
        matches!(self.oracle.universe()[class].shape, Shape::Array { .. })
    }

    pub(super) fn fold_object_operation(&mut self, value: Value) -> Outcome {
        let (op, args) = (self.function[value].op, self.function[value].args.clone());
        let constant = match op {
            Op::InstanceOf(class) => return self.fold_instance_of(value, class, args[0]),
            Op::HasClass(class) => {
                let classes = &self.fact(args[0]).classes;
                let is_possible = classes.contains(self.oracle.universe(), class);
                return self.decided((!is_possible || classes.exact().is_some()).then_some(is_possible));
            }
            Op::GetClass => {
                self.fact(args[0]).classes.exact().and_then(|class| self.oracle.mirror(class)).map(Const::Object)
            }
            Op::IsSubtype => return self.fold_is_subtype(value, args[0], args[1]),
            Op::NewArrayOf => match self.mirrored(args[0]).filter(|&class| self.is_array(class)) {
                Some(class) => return self.rewrite(value, Op::NewArray(class), &args[1..]),
                None => None,
            },
            Op::GetField(field) => self.object(args[0]).and_then(|object| self.oracle.field(Some(object), field)),
            Op::GetStatic(field) => self.oracle.field(None, field),
            Op::ArrayLength => match (self.function[args[0]].op, self.function[args[0]].args.last()) {
                (Op::NewArray(_) | Op::NewArrayOf, Some(&length)) => return Outcome::Value(length),
                _ => {
                    let snapshot = self.oracle.snapshot();
                    let array = self.object(args[0]).filter(|&object| self.is_array(snapshot.class_of(object)));
                    array.map(|array| Const::Int(snapshot.length(array) as i32))
                }
            },
            Op::Initialize(class) if self.is_under_construction(class) || self.oracle.is_committed(class) => {
                return Outcome::Remove;
            }
            Op::KeepAlive if self.function[args[0]].op.is_floating() => return Outcome::Remove,
            Op::CallVirtual(method) => {
                let receivers = self.fact(args[0]).classes.clone();
                let target = self.oracle.target(&receivers, method);
                return target.map_or(Outcome::Keep, |target| self.rewrite(value, Op::Call(target), &args));
            }
            Op::Call(method) => return self.fold_call(value, method),
            _ => None,
        };
        constant.map_or(Outcome::Keep, |constant| self.becomes(constant))
    }

    /// Whether this is a constructor of `class`, in which case `new` has already waited for the class's initialization.
    /// The class must be final, because a subclass can finish initializing while its superclass is still being
    /// initialized.
    fn is_under_construction(&self, class: ClassId) -> bool {
        let universe = self.oracle.universe();
        let method = &universe[self.function.method];
        method.owner == class && &*method.name == "<init>" && universe[class].flags.has(Flags::FINAL)
    }

    fn fold_instance_of(&mut self, value: Value, class: ClassId, object: Value) -> Outcome {
        let (universe, fact) = (self.oracle.universe(), self.fact(object));
        if fact.classes.restrict(universe, class).is_empty() {
            self.decided(Some(false))
        } else if fact.classes.all_within(universe, class) {
            let null = self.constant(Const::Null);
            self.rewrite(value, Op::Compare(Cond::Ne), &[object, null])
        } else {
            Outcome::Keep
        }
    }

    fn fold_is_subtype(&mut self, value: Value, sub: Value, sup: Value) -> Outcome {
        match (self.mirrored(sub), self.mirrored(sup)) {
            _ if sub == sup => self.decided(Some(true)),
            (Some(sub), Some(sup)) => self.decided(Some(self.oracle.universe().is_subtype(sub, sup))),
            (None, Some(sup)) if self.function[sub].op == Op::GetClass => {
                let object = self.function[sub].args[0];
                self.rewrite(value, Op::InstanceOf(sup), &[object])
            }
            _ => Outcome::Keep,
        }
    }

    fn fold_call(&mut self, value: Value, method: MethodId) -> Outcome {
        let inst = &self.function[value];
        let args: SmallVec<[Option<Const>; 4]> = inst.args.iter().map(|&arg| self.function.as_const(arg)).collect();
        let caller = self.oracle.universe()[self.function.positions[inst.pos].method].owner;
        let Some(result) = self.oracle.call(method, &args, caller) else {
            let other = self.oracle.specialize(method, &args).or_else(|| self.oracle.bind_caller(method, caller));
            let args = self.function[value].args.clone();
            return other.map_or(Outcome::Keep, |other| self.rewrite(value, Op::Call(other), &args));
        };
        let constant = result.value.map(|constant| self.constant(constant));
        let Some(class) = result.initializes.filter(|&class| !self.oracle.is_committed(class)) else {
            return constant.map_or(Outcome::Remove, Outcome::Value);
        };
        self.replacements[value.index()] = constant.unwrap_or(value);
        self.function[value].kind = None;
        self.rewrite(value, Op::Initialize(class), &[])
    }

    pub(super) fn derive_object_fact(&self, value: Value) -> Fact {
        let universe = self.oracle.universe();
        let inst = &self.function[value];
        // An interface type is not trusted, because the type check lets any object pass for one, even as the element
        // type of an array.
        let declared = |ty: &Type| match universe.loaded(&ty.name) {
            Some(class) if universe[class].shape == Shape::Instance => Classes::within(universe, class),
            Some(class) if ty.name.len() == 2 => Classes::only(class),
            _ => Classes::Any,
        };
        match inst.op {
            Op::New(class) | Op::NewArray(class) => Fact::object(Classes::only(class)),
            Op::NewArrayOf | Op::NewOf | Op::Caught => Fact::object(Classes::Any),
            Op::Clone => Fact::object(self.fact(inst.args[0]).classes.clone()),
            Op::GetClass => Fact::object(Classes::only(universe.known().class)),
            Op::Select => self.fact(inst.args[1]).union(universe, self.fact(inst.args[2])),
            Op::GetField(field) | Op::GetStatic(field) => Fact::nullable(declared(&universe[field].ty)),
            _ => Fact::default(),
        }
    }
}
