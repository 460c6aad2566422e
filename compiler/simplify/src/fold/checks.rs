//! Decides checks and comparisons from the known facts, and derives new facts from checks that have passed.

use rimage_ir::{Check, Classes, Const, Fact, Op, Range, Value};
use rimage_universe::{Cond, Kind};

use super::algebra::{negated, swapped};
use super::knowledge::Orderings;
use super::{Folder, Outcome};

impl Folder<'_> {
    pub(super) fn fold_check(&mut self, value: Value, check: Check) -> Outcome {
        let universe = self.oracle.universe();
        let args = &self.function[value].args;
        let fact = self.fact(args[0]);
        let passes = match check {
            Check::NonNull if fact.non_null => Some(true),
            Check::NonNull => fact.classes.is_empty().then_some(false),
            Check::Bounds => self.is_in_bounds(args[0], args[1]),
            Check::NonZero => self.integer(args[0]).map(|number| number != 0).or_else(|| self.truth(args[0])),
            Check::NonNegative => (fact.range.min >= 0 || fact.range.max < 0).then_some(fact.range.min >= 0),
            Check::Store => self.fits_array(args[0], args[1]).then_some(true),
            Check::Cast(class) | Check::Implements(class) if fact.classes.all_within(universe, class) => Some(true),
            Check::Cast(class) | Check::Implements(class) => {
                (fact.non_null && fact.classes.restrict(universe, class).is_empty()).then_some(false)
            }
        };
        passes.map_or(Outcome::Keep, |passes| if passes { Outcome::Remove } else { Outcome::Throws })
    }

    fn fits_array(&self, array: Value, element: Value) -> bool {
        let came_from_it =
            matches!(self.function[element].op, Op::ArrayLoad(_)) && self.function[element].args[0] == array;
        came_from_it || self.fact(array).classes.can_hold(self.oracle.universe(), &self.fact(element).classes)
    }

    /// Returns the comparison's result, if it is known.
    pub(super) fn compare(&self, cond: Cond, a: Value, b: Value) -> Option<bool> {
        let mut orderings = self.knowledge.orderings(a, b);
        let (first, second) = (self.fact(a), self.fact(b));
        match self.function.kind(a) {
            Kind::Float | Kind::Double | Kind::Vector => return None,
            Kind::Long => {}
            Kind::Int => {
                let (first, second) = (first.range, second.range);
                let implied = [
                    (first.max < second.min, Cond::Lt),
                    (first.max <= second.min, Cond::Le),
                    (first.min > second.max, Cond::Gt),
                    (first.min >= second.max, Cond::Ge),
                ];
                for (_, cond) in implied.into_iter().filter(|implied| implied.0) {
                    orderings = orderings.and(Orderings::of(cond));
                }
            }
            Kind::Ref => {
                let share_no_class = first.classes.intersect(self.oracle.universe(), &second.classes).is_empty();
                if share_no_class && (first.non_null || second.non_null) {
                    orderings = Orderings::of(Cond::Ne);
                }
            }
        }
        orderings.decide(cond)
    }

    /// Records what is known once the instruction has completed normally.
    pub(super) fn learn_from(&mut self, value: Value) {
        self.knowledge.record(value, &self.function[value]);
        let Op::Check(check) = self.function[value].op else { return };
        let (checked, other) = (self.function[value].args[0], self.function[value].args.get(1).copied());
        match check {
            Check::NonNull => self.learn(checked, Fact::object(Classes::Any)),
            Check::NonNegative => self.learn(checked, Fact::in_range(Range::NON_NEGATIVE)),
            Check::Bounds => {
                self.learn(checked, Fact::in_range(Range::NON_NEGATIVE));
                other.into_iter().for_each(|length| self.assume_comparison(Cond::Lt, checked, length));
            }
            Check::Cast(class) | Check::Implements(class) => {
                self.learn(checked, Fact::nullable(Classes::Within(class)))
            }
            Check::NonZero | Check::Store => {}
        }
    }

    pub(super) fn assume(&mut self, condition: Value, truth: bool) {
        let zero = self.constant(Const::Int(0));
        self.assume_comparison(if truth { Cond::Ne } else { Cond::Eq }, condition, zero);
        let (op, args) = (self.function[condition].op, self.function[condition].args.clone());
        match (op, truth) {
            (Op::Compare(cond), _) if !self.is_float(args[0]) => {
                self.assume_comparison(if truth { cond } else { negated(cond) }, args[0], args[1]);
            }
            (Op::InstanceOf(class), true) => self.learn(args[0], Fact::object(Classes::Within(class))),
            (Op::HasClass(class), true) => self.learn(args[0], Fact::object(Classes::only(class))),
            (Op::InstanceOf(class), false) => {
                let rest = self.fact(args[0]).classes.exclude(self.oracle.universe(), class);
                self.learn(args[0], Fact::nullable(rest));
            }
            (Op::HasClass(class), false) => {
                self.learn(args[0], Fact::object(self.fact(args[0]).classes.filter(|member| member != class)));
            }
            _ => {}
        }
    }

    fn assume_comparison(&mut self, cond: Cond, a: Value, b: Value) {
        self.knowledge.relate(a, b, Orderings::of(cond));
        for (cond, value, other) in [(cond, a, b), (swapped(cond), b, a)] {
            let Range { min, max } = self.range(other);
            let own = self.range(value);
            let fact = match (self.function.kind(value), cond) {
                (Kind::Int | Kind::Ref, Cond::Eq) => self.fact(other).clone(),
                (Kind::Ref, _) if self.function.as_const(other) == Some(Const::Null) => Fact::object(Classes::Any),
                (Kind::Int, _) => Fact::in_range(match cond {
                    Cond::Lt => Range { max: max.saturating_sub(1), ..Range::ALL },
                    Cond::Le => Range { max, ..Range::ALL },
                    Cond::Gt => Range { min: min.saturating_add(1), ..Range::ALL },
                    Cond::Ge => Range { min, ..Range::ALL },
                    _ if min == max && own.min == min => Range { min: min.saturating_add(1), ..Range::ALL },
                    _ if min == max && own.max == max => Range { max: max.saturating_sub(1), ..Range::ALL },
                    _ => continue,
                }),
                _ => continue,
            };
            self.learn(value, fact);
        }
    }
}
