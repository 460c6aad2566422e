//! Lowers `Initialize` to a test of the class's mirror and a cold call of its initializer.

use rimage_analysis::World;
use rimage_ir::{Args, Const, Function, Op, Terminator};
use rimage_simplify::expand;
use rimage_universe::{ClassId, Kind};

use crate::context::Context;

pub fn run(context: &Context, function: &mut Function) -> bool {
    let mut changed = false;
    for block in function.blocks.keys() {
        for index in (0..function[block].insts.len()).rev() {
            if let Op::Initialize(class) = function[function[block].insts[index]].op {
                expand(function, block, index, &snippet(context, class));
                changed = true;
            }
        }
    }
    changed
}

fn snippet(context: &Context, class: ClassId) -> Function {
    let initializer = context.world.initializers[&class];
    let mut snippet = Function::new(initializer, 0);
    let mirror = snippet.constant(Const::Object(context.world.mirrors[&class]));
    let read = Op::GetField(World::initialized_field(context.universe));
    let condition = snippet.append(Function::ENTRY, read, &[mirror], Some(Kind::Int), Function::START);
    let (done, slow) = (snippet.add_block(), snippet.add_block());
    snippet[Function::ENTRY].terminator = Terminator::If { condition, then: done, otherwise: slow };
    snippet.append(slow, Op::Call(initializer), &[], None, Function::START);
    snippet[slow].terminator = Terminator::Jump(done, Args::new());
    snippet[slow].cold = true;
    snippet[done].terminator = Terminator::Return(None);
    snippet
}
