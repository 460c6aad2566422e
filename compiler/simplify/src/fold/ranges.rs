//! Range analysis of `Int` values, and the bounds checks that it decides.

use cranelift_entity::EntityRef;
use rimage_ir::{Binary, Block, Fact, Op, Range, Unary, Value};
use rimage_universe::{Arith, Cond, Kind};

use super::Folder;
use super::knowledge::Orderings;

impl Folder<'_> {
    pub(super) fn derive_range(&self, value: Value) -> Range {
        let universe = self.oracle.universe();
        let inst = &self.function[value];
        let operand = |index: usize| self.range(inst.args[index]);
        match inst.op {
            Op::Arith(arith) => arithmetic_range(arith, operand(0), operand(1)),
            Op::Unary(Unary::Negate) => arithmetic_range(Arith::Sub, Range::only(0), operand(0)),
            Op::Unary(Unary::BitCount | Unary::LeadingZeros | Unary::TrailingZeros) => Range { min: 0, max: 64 },
            Op::Unary(Unary::Narrow(storage)) | Op::ArrayLoad(storage) => Range::of(storage),
            Op::Binary(function @ (Binary::Min | Binary::Max)) => {
                let pick = if function == Binary::Min { i32::min } else { i32::max };
                Range { min: pick(operand(0).min, operand(1).min), max: pick(operand(0).max, operand(1).max) }
            }
            Op::Compare(_) | Op::InstanceOf(_) | Op::HasClass(_) | Op::IsSubtype => Range::BOOLEAN,
            Op::ThreeWay { .. } => Range { min: -1, max: 1 },
            Op::Select => operand(1).union(operand(2)),
            Op::ArrayLength => Range::NON_NEGATIVE,
            Op::GetField(field) | Op::GetStatic(field) => Range::of(universe[field].ty.storage),
            Op::Call(method) | Op::CallVirtual(method) => {
                universe[method].result.as_ref().map_or(Range::ALL, |result| Range::of(result.storage))
            }
            _ => Range::ALL,
        }
    }

    /// Returns what holds for a parameter of a loop header, given what holds on entry to the loop.
    ///
    /// An induction variable that only increases never falls below its start value, and one that only decreases never
    /// rises above it. This needs steps that never wrap, which the ranges from an earlier run of this pass can show.
    pub(super) fn induction_fact(&mut self, header: Block, index: usize, start: Option<Value>, entry: &Fact) -> Fact {
        let param = self.function[header].params[index];
        let updates =
            self.cfg.retreating(header).map(|latch| self.function[latch].terminator.operands().get(index).copied());
        let Some(updates) = updates.collect::<Option<Vec<Value>>>() else { return Fact::default() };
        let updates = || updates.iter().copied().filter(|&update| update != param);
        let any = updates().fold(entry.clone(), |fact, update| {
            fact.union(self.oracle.universe(), &self.function[self.replacements[update.index()]].fact)
        });
        if self.function.kind(param) != Kind::Int {
            return any;
        }
        let step = |update: Value| {
            let (_, step) = self.with_constant(update, Arith::Add).filter(|&(operand, _)| operand == param)?;
            let Range { min, max } = self.function[update].fact.range;
            let never_wraps = i32::try_from(i64::from(if step > 0 { min } else { max }) - step).is_ok();
            never_wraps.then_some(step)
        };
        let (cond, range) = if updates().all(|update| step(update).is_some_and(|step| step > 0)) {
            (Cond::Ge, Range { min: entry.range.min, max: i32::MAX })
        } else if updates().all(|update| step(update).is_some_and(|step| step < 0)) {
            (Cond::Le, Range { min: i32::MIN, max: entry.range.max })
        } else {
            return any;
        };
        if let Some(start) = start {
            self.knowledge.relate(param, start, Orderings::of(cond));
            if let Some((limit, _)) = self.below(start).filter(|_| cond == Cond::Le) {
                self.knowledge.relate(param, limit, Orderings::of(Cond::Lt));
            }
        }
        Fact::in_range(range.intersect(any.range))
    }

    /// Matches a non-negative value minus a positive constant, and returns that value and the negative step.
    fn below(&self, value: Value) -> Option<(Value, i64)> {
        self.with_constant(value, Arith::Add).filter(|&(operand, step)| step < 0 && self.range(operand).min >= 0)
    }

    pub(super) fn is_in_bounds(&self, index: Value, length: Value) -> Option<bool> {
        let range = self.range(index);
        if range.max < 0 || range.min >= self.range(length).max {
            return Some(false);
        }
        (range.min >= 0 && self.is_less(index, length)).then_some(true)
    }

    /// Whether `index`, which is known not to be negative, is less than `length`.
    fn is_less(&self, index: Value, length: Value) -> bool {
        let holds = |cond: Cond, value: Value| self.compare(cond, value, length) == Some(true);
        let is_under = |value: Value| self.below(value).is_some_and(|(operand, _)| holds(Cond::Le, operand));
        let args = &self.function[index].args;
        holds(Cond::Lt, index)
            || is_under(index)
            || match self.function[index].op {
                Op::Arith(Arith::And) => args.iter().any(|&mask| self.range(mask).min >= 0 && is_under(mask)),
                Op::Arith(Arith::Rem) => args[1] == length,
                _ => false,
            }
    }
}

fn arithmetic_range(arith: Arith, a: Range, b: Range) -> Range {
    let (a_min, a_max, b_min, b_max) = (i64::from(a.min), i64::from(a.max), i64::from(b.min), i64::from(b.max));
    let count = (b.min == b.max).then_some(b.min & 31);
    let (min, max) = match (arith, count) {
        (Arith::Add, _) => (a_min + b_min, a_max + b_max),
        (Arith::Sub, _) => (a_min - b_max, a_max - b_min),
        (Arith::Mul, _) => {
            let products = [a_min * b_min, a_min * b_max, a_max * b_min, a_max * b_max];
            products.into_iter().fold((i64::MAX, i64::MIN), |(min, max), product| (min.min(product), max.max(product)))
        }
        (Arith::Div, _) if b_min > 0 => ((a_min / b_min).min(a_min / b_max), (a_max / b_min).max(a_max / b_max)),
        (Arith::Rem, _) => {
            let largest = (b_min.abs().max(b_max.abs()) - 1).max(0);
            (a_min.clamp(-largest, 0), a_max.clamp(0, largest))
        }
        (Arith::And, _) if a_min >= 0 && b_min >= 0 => (0, a_max.min(b_max)),
        (Arith::And, _) if a_min >= 0 || b_min >= 0 => (0, if a_min >= 0 { a_max } else { b_max }),
        (Arith::Or | Arith::Xor, _) if a_min >= 0 && b_min >= 0 => {
            (0, (a_max.max(b_max) as u64 + 1).next_power_of_two() as i64 - 1)
        }
        (Arith::Shl, Some(count)) => (a_min << count, a_max << count),
        (Arith::Shr, Some(count)) => (a_min >> count, a_max >> count),
        (Arith::Ushr, Some(count)) if a_min >= 0 => (a_min >> count, a_max >> count),
        (Arith::Ushr, Some(count)) => (0, (u32::MAX >> count).into()),
        (Arith::Shr | Arith::Ushr, None) if a_min >= 0 => (0, a_max),
        _ => return Range::ALL,
    };
    Range::unless_wrapping(min, max)
}

#[cfg(test)]
mod tests {
    use rimage_ir::{Const, evaluate};

    use super::*;

    #[test]
    fn every_result_lies_in_the_derived_range() {
        use Arith::*;
        let points = [i32::MIN, i32::MIN + 1, -70_000, -33, -2, -1, 0, 1, 2, 5, 31, 32, 255, 70_000, i32::MAX];
        let ranges: Vec<&[i32]> = (0..points.len())
            .flat_map(|low| (low..points.len()).map(move |high| (low, high)))
            .map(|(low, high)| &points[low..=high])
            .collect();
        let bounds = |points: &[i32]| Range { min: points[0], max: points[points.len() - 1] };
        for arith in [Add, Sub, Mul, Div, Rem, And, Or, Xor, Shl, Shr, Ushr] {
            for (left, right) in ranges.iter().flat_map(|left| ranges.iter().map(move |right| (left, right))) {
                let range = arithmetic_range(arith, bounds(left), bounds(right));
                for (&a, &b) in left.iter().flat_map(|a| right.iter().map(move |b| (a, b))) {
                    if let Some(Const::Int(result)) = evaluate(Op::Arith(arith), &[Const::Int(a), Const::Int(b)]) {
                        assert!(range.contains(Range::only(result)), "{a} {arith:?} {b} is outside {range:?}");
                    }
                }
            }
        }
    }
}
