//! Rewrites the calls of `SizeOf`, `StackValue` and `CEntryPointLiteral`, whose meaning depends on the calling method.

use super::assembler::int;
use crate::c_interface::WORD;
use crate::error::Linked;
use crate::*;

const SIZE_OF: &str = "org/graalvm/nativeimage/c/struct/SizeOf";
const STACK_VALUE: &str = "org/graalvm/nativeimage/StackValue";
const LITERAL: &str = "org/graalvm/nativeimage/c/function/CEntryPointLiteral";
const STACK_VALUES: &str = "rimage/rt/foreign/StackValues";

impl Universe {
    pub(crate) fn lower_c_intrinsics(&mut self, method: MethodId, code: &mut Code) -> Linked<()> {
        let blocks = code.max_locals;
        let (mut replacements, mut sites) = (Vec::from_iter(code.insns.iter().map(|insn| vec![insn.clone()])), 0);
        for (index, insn) in code.insns.iter().enumerate() {
            let Insn::InvokeStatic(callee) = *insn else { continue };
            let Method { owner, name, params, .. } = self[callee].clone();
            let owner = self[owner].name.clone();
            if (&*owner, &*name) == (LITERAL, "create") {
                replacements[index] =
                    vec![self.entry_point_candidates(method, code)?, self.static_call(LITERAL, "select")?];
            } else if &*owner == SIZE_OF || &*owner == STACK_VALUE {
                if params.last().is_some_and(|last| last.kind() == Kind::Ref) {
                    let is_merge = code.insns.iter().cloned().any(|mut insn| jumps_to(&mut insn, index));
                    let Some(&Insn::Const(Literal::Class(class))) = code.insns[..index].last().filter(|_| !is_merge)
                    else {
                        continue;
                    };
                    replacements[index - 1] = vec![int(self.c_size(class)? as i32)];
                }
                replacements[index] = match (&*owner, &*name) {
                    (SIZE_OF, "get") => vec![Insn::Nop],
                    (SIZE_OF, _) => {
                        vec![Insn::Convert { from: Kind::Int, to: Kind::Long }, self.static_call(WORD, "of")?]
                    }
                    _ => {
                        let count = (params.len() == 1).then_some(int(1));
                        let site = [Insn::Load(Kind::Ref, blocks), int(sites), self.static_call(STACK_VALUES, "get")?];
                        sites += 1;
                        count.into_iter().chain(site).collect()
                    }
                };
            }
        }
        if sites == 0 {
            splice(code, Vec::new(), replacements);
            return Ok(());
        }
        let release = [Insn::Load(Kind::Ref, blocks), self.static_call(STACK_VALUES, "release")?];
        for replacement in replacements.iter_mut().filter(|it| matches!(it[0], Insn::Return(_))) {
            replacement.splice(..0, release.clone());
        }
        let prologue = vec![int(2 * sites), Insn::NewArray(self.load("[J")?), Insn::Store(Kind::Ref, blocks)];
        let start = prologue.len() as Label;
        splice(code, prologue, replacements);
        let end = code.insns.len() as Label;
        code.handlers.push(Handler { start, end, target: end, class: None });
        code.insns.extend(release.into_iter().chain([Insn::Throw]));
        code.lines.resize(code.insns.len(), 0);
        code.max_locals += 1;
        Ok(())
    }

    /// Returns a call of the runtime's only method of this name in the class.
    fn static_call(&mut self, class: &str, name: &str) -> Linked<Insn> {
        let class = self.load(class)?;
        let method = self[class].methods.iter().find(|&&method| &*self[method].name == name);
        method.map(|&method| Insn::InvokeStatic(method)).ok_or_else(|| Failure::NoSuchMethod.because(name))
    }
}

fn jumps_to(insn: &mut Insn, index: usize) -> bool {
    let mut is_target = false;
    insn.for_each_label(|label| is_target |= *label as usize == index);
    is_target
}

/// Puts a list of instructions in the place of each one, and a prologue before them all.
fn splice(code: &mut Code, prologue: Vec<Insn>, replacements: Vec<Vec<Insn>>) {
    if prologue.is_empty() && replacements.iter().all(|it| it.len() == 1) {
        code.insns = replacements.concat();
        return;
    }
    let (mut starts, mut lines) = (Vec::new(), vec![0; prologue.len()]);
    code.insns = prologue;
    for (replacement, &line) in replacements.into_iter().zip(&code.lines) {
        starts.push(code.insns.len() as Label);
        code.insns.extend(replacement);
        lines.resize(code.insns.len(), line);
    }
    starts.push(code.insns.len() as Label);
    let shift = |label: &mut Label| *label = starts[*label as usize];
    code.insns.iter_mut().for_each(|insn| insn.for_each_label(shift));
    for handler in &mut code.handlers {
        [&mut handler.start, &mut handler.end, &mut handler.target].into_iter().for_each(shift);
    }
    (code.lines, code.offsets) = (lines, Vec::new());
}
