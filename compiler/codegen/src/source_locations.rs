//! Gives source locations to the instructions that Cranelift's optimizer creates, which would otherwise have none.

use cranelift_codegen::control::ControlPlane;
use cranelift_codegen::ir::{Function, Inst};
use cranelift_codegen::isa::TargetIsa;
use cranelift_codegen::{CodegenResult, CompiledCode, Context};

/// Performs the same steps as [`Context::compile`], and so produces the same code.
pub(crate) fn compile(context: &mut Context, isa: &dyn TargetIsa) -> CodegenResult<CompiledCode> {
    let (before, control) = (context.func.clone(), &mut ControlPlane::default());
    context.optimize(isa, control)?;
    locate_new_instructions(&mut context.func, &before);
    let stencil = isa.compile_function(&context.func, &context.domtree, &mut Default::default(), false, control)?;
    Ok(stencil.apply_params(&context.func.params))
}

/// Gives each new instruction the location of the original instruction that defined the operand that it replaces. The
/// new instructions that feed it get that location too.
fn locate_new_instructions(function: &mut Function, before: &Function) {
    let is_old = |inst: &Inst| before.dfg.inst_is_valid(*inst);
    let placed = function.layout.blocks().flat_map(|block| function.layout.block_insts(block));
    // Each entry is an instruction, and the original instruction that it is, copies or helps to replace.
    let mut users: Vec<(Inst, Inst)> = placed.filter(is_old).map(|inst| (inst, inst)).collect();
    while let Some((user, origin)) = users.pop() {
        let operands: Vec<_> = function.dfg.inst_values(user).collect();
        let is_copy = function.dfg.insts[user].opcode() == before.dfg.insts[origin].opcode()
            && operands.len() == before.dfg.inst_values(origin).count();
        let mut old_operands = before.dfg.inst_values(origin).filter(|_| is_copy);
        for operand in operands {
            let source = old_operands.next().and_then(|old| before.dfg.value_def(old).inst()).unwrap_or(origin);
            let Some(new) = function.dfg.value_def(operand).inst().filter(|inst| !is_old(inst)) else { continue };
            if function.srcloc(new).is_default() && !before.srcloc(source).is_default() {
                function.set_srcloc(new, before.srcloc(source));
                users.push((new, source));
            }
        }
    }
}
