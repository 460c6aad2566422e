//! In an open image, adds the slow paths of type tests. The back end's tests know only the image's own types, and fail
//! for one that was defined at run time.

use rimage_analysis::Open;
use rimage_ir::{Check, Classes, Const, Function, Inst, Op, Order, Value};
use rimage_simplify::expand;
use rimage_universe::{ClassId, Cond, Flags, Kind, Origin, Shape, Storage};

use crate::context::Context;
use crate::snippet::Snippet;

pub fn run(context: &Context, function: &mut Function) -> bool {
    let Some(open) = context.world.open.as_ref().filter(|open| open.is_subtype != function.method) else {
        return false;
    };
    let mut changed = false;
    for block in function.blocks.keys() {
        for index in (0..function[block].insts.len()).rev() {
            if let Some(snippet) = widened(context, open, function, &function[function[block].insts[index]]) {
                expand(function, block, index, &snippet);
                changed = true;
            }
        }
    }
    changed
}

/// Whether a type that is defined at run time can be a subtype of this one.
fn is_extensible(context: &Context, class: ClassId) -> bool {
    let class = &context.universe[class];
    match class.shape {
        Shape::Array { component, .. } => is_extensible(context, component),
        _ => !class.flags.has(Flags::FINAL) && class.origin != Origin::Runtime,
    }
}

fn widened(context: &Context, open: &Open, function: &Function, inst: &Inst) -> Option<Function> {
    let may_be_defined = |index: usize| context.may_be_defined(&function[inst.args[index]].fact.classes);
    let is_needed = match inst.op {
        Op::InstanceOf(class) | Op::Check(Check::Cast(class) | Check::Implements(class)) => {
            may_be_defined(0) && is_extensible(context, class)
        }
        Op::Check(Check::Store) => may_be_defined(0) || may_be_defined(1),
        op => op == Op::IsSubtype,
    };
    let mut snippet = is_needed.then(|| Snippet::new(function, inst))?;
    let (args, yes, no) = (snippet.args.clone(), snippet.constant(Const::Int(1)), snippet.constant(Const::Int(0)));
    match inst.op {
        Op::InstanceOf(class) => {
            let passes = snippet.emit(inst.op, &args, Some(Kind::Int));
            snippet.leave_if(passes, Some(yes));
            snippet.leave_if_null(function, inst, 0, Some(no));
            let is_own = snippet.has_own_type(context, args[0]);
            snippet.leave_if(is_own, Some(no));
            let mirror = snippet.constant(Const::Object(context.world.mirrors[&class]));
            snippet.finish_with(open.is_instance, &[args[0], mirror], inst.kind, true)
        }
        Op::Check(check @ (Check::Cast(class) | Check::Implements(class))) => {
            snippet.leave_if_null(function, inst, 0, None);
            let passes = snippet.emit(Op::InstanceOf(class), &args[..1], Some(Kind::Int));
            snippet.leave_if(passes, None);
            snippet.finish_with(
                if check == Check::Cast(class) { open.check_cast } else { open.check_implements },
                &args,
                None,
                true,
            )
        }
        Op::Check(_) => {
            // Most arrays whose class is not known are those of the collections.
            let objects =
                context.universe.loaded(&format!("[L{};", context.universe[context.universe.known().object].name))?;
            let passes = snippet.emit(Op::HasClass(objects), &args[..1], Some(Kind::Int));
            snippet.leave_if(passes, None);
            snippet.finish_with(open.check_store, &args, None, false)
        }
        _ => snippet.finish_with(open.is_subtype, &args, inst.kind, false),
    }
}

impl Snippet {
    /// Whether the object, which is not null, has one of the image's own types.
    pub fn has_own_type(&mut self, context: &Context, object: Value) -> Value {
        let defined = context.world.open.as_ref().expect("the image is open").defined;
        let field =
            context.universe.declared_field(context.universe.known().class, "typeNumber").expect("it is injected");
        let (start, mirror) =
            (self.constant(Const::Long(0)), self.constant(Const::Object(context.world.mirrors[&defined])));
        let number = self.emit(Op::RawLoad(Storage::Int, Order::Plain), &[object, start], Some(Kind::Int));
        let last = self.emit(Op::GetField(field), &[mirror], Some(Kind::Int));
        self.emit(Op::Compare(Cond::Lt), &[number, last], Some(Kind::Int))
    }
}

impl Context<'_> {
    /// Whether an object with one of these classes can have a type that is defined at run time.
    pub fn may_be_defined(&self, classes: &Classes) -> bool {
        self.world.open.is_some()
            && match classes {
                Classes::OneOf(set) => set.iter().any(|class| !self.world.mirrors.contains_key(class)),
                Classes::Within(bound) => !self.world.mirrors.contains_key(bound) || is_extensible(self, *bound),
                Classes::Any => true,
            }
    }
}
