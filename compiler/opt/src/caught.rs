//! Turns a warm check into a branch, if its own function catches the exception and only tests its class.
//!
//! The failing side allocates a bare instance for those tests, with no message and no stack trace.

use rimage_ir::{Block, Check, Const, Function, Op, Terminator, Value};
use rimage_simplify::expand;
use rimage_universe::well_known::class;
use rimage_universe::{ClassId, Cond, Kind};
use rustc_hash::FxHashSet;

use crate::context::Context;
use crate::heat::{BlockHeat, WARM};
use crate::snippet::Snippet;

/// The search for uses of an exception gives up after this many blocks.
const MAX_BLOCKS: usize = 200;

pub fn run(context: &Context, function: &mut Function) -> bool {
    let caught = |(block, data): (Block, &rimage_ir::BlockData)| {
        let (Terminator::Try { landing, .. }, Op::Check(check)) = (&data.terminator, function[*data.insts.last()?].op)
        else {
            return None;
        };
        let name = match check {
            Check::NonNull => class!(NullPointerException),
            Check::Bounds => class!(ArrayIndexOutOfBoundsException),
            Check::NonZero => class!(ArithmeticException),
            Check::Cast(_) if context.world.open.is_none() => class!(ClassCastException),
            _ => return None,
        };
        let class = context.universe.loaded(name).filter(|class| context.world.instantiated.contains(class))?;
        is_only_tested(context, function, *landing, class).then_some((block, check, class))
    };
    let mut sites = Vec::from_iter(function.blocks.iter().filter_map(caught));
    if sites.is_empty() {
        return false;
    }
    let heat = BlockHeat::new(context, function);
    sites.retain(|site| heat.of(site.0) >= Some(WARM));
    for &(block, check, class) in &sites {
        let index = function[block].insts.len() - 1;
        let snippet = branch(function, function[block].insts[index], check, class);
        expand(function, block, index, &snippet);
    }
    !sites.is_empty()
}

/// Whether no path from the landing block does more with an exception of this class than to test it.
fn is_only_tested(context: &Context, function: &Function, landing: Block, class: ClassId) -> bool {
    let mut aliases = FxHashSet::from_iter([function[landing].insts[0]]);
    let (mut seen, mut pending, mut is_tested) = (FxHashSet::default(), vec![landing], false);
    while let Some(block) = pending.pop() {
        if !seen.insert(block) {
            continue;
        }
        let test = |value: Value| match function[value].op {
            Op::InstanceOf(tested) if aliases.contains(&function[value].args[0]) => {
                Some(context.universe.is_subtype(class, tested))
            }
            _ => None,
        };
        let uses = |&value: &Value| test(value).is_none() && function[value].args.iter().any(|it| aliases.contains(it));
        if seen.len() > MAX_BLOCKS || function[block].insts.iter().any(uses) {
            return false;
        }
        match &function[block].terminator {
            Terminator::Jump(target, args) => {
                for (&param, arg) in function[*target].params.iter().zip(args) {
                    // The search has passed blocks that may use this new alias.
                    if aliases.contains(arg) && aliases.insert(param) && seen.contains(target) {
                        return false;
                    }
                }
                pending.push(*target);
            }
            other if other.operands().iter().any(|operand| aliases.contains(operand)) => return false,
            &Terminator::If { condition, then, otherwise } if !is_tested && test(condition).is_some() => {
                is_tested = test(condition) == Some(true);
                pending.push(if is_tested { then } else { otherwise });
            }
            other => pending.extend(other.successors()),
        }
    }
    true
}

fn branch(function: &Function, inst: Value, check: Check, class: ClassId) -> Function {
    let mut snippet = Snippet::new(function, &function[inst]);
    let args = snippet.args.clone();
    let zero = snippet.function.constant(Const::zero(snippet.function.kind(args[0])));
    let failure = snippet.function.add_block();
    let leave_if = |snippet: &mut Snippet, op: Op, args: &[Value], terminator: Terminator| {
        let condition = snippet.emit(op, args, Some(Kind::Int));
        let then = snippet.branch(condition);
        snippet.function[then].terminator = terminator;
    };
    let (fail, pass) = (Terminator::Jump(failure, Default::default()), Terminator::Return(None));
    match check {
        Check::Bounds => {
            leave_if(&mut snippet, Op::Compare(Cond::Lt), &[args[0], zero], fail.clone());
            leave_if(&mut snippet, Op::Compare(Cond::Lt), &args, pass);
        }
        Check::Cast(to) => {
            leave_if(&mut snippet, Op::Compare(Cond::Eq), &[args[0], zero], pass.clone());
            leave_if(&mut snippet, Op::InstanceOf(to), &args[..1], pass);
        }
        _ => leave_if(&mut snippet, Op::Compare(Cond::Ne), &[args[0], zero], pass),
    }
    snippet.function[snippet.block].terminator = fail;
    (snippet.block, snippet.function[failure].cold) = (failure, true);
    let exception = snippet.emit(Op::New(class), &[], Some(Kind::Ref));
    snippet.function[failure].terminator = Terminator::Throw(exception);
    snippet.function
}
