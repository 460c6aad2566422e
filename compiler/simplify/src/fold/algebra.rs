//! Algebraic identities of arithmetic and comparison. Floating-point operations are evaluated on constants, but never
//! rearranged.

use rimage_ir::{Binary, Const, Op, Range, Unary, Value, evaluate};
use rimage_universe::{Arith, Cond, Kind};
use smallvec::SmallVec;

use super::{Folder, Outcome};

/// The condition that holds exactly when `cond` does not, for operands that cannot be NaN.
pub fn negated(cond: Cond) -> Cond {
    match cond {
        Cond::Eq => Cond::Ne,
        Cond::Ne => Cond::Eq,
        Cond::Lt => Cond::Ge,
        Cond::Ge => Cond::Lt,
        Cond::Gt => Cond::Le,
        Cond::Le => Cond::Gt,
    }
}

/// The same comparison with its operands exchanged.
pub fn swapped(cond: Cond) -> Cond {
    match cond {
        Cond::Lt => Cond::Gt,
        Cond::Gt => Cond::Lt,
        Cond::Le => Cond::Ge,
        Cond::Ge => Cond::Le,
        Cond::Eq | Cond::Ne => cond,
    }
}

impl Folder<'_> {
    pub(super) fn is_float(&self, value: Value) -> bool {
        matches!(self.function.kind(value), Kind::Float | Kind::Double)
    }

    pub(super) fn integer(&self, value: Value) -> Option<i64> {
        match self.function.as_const(value)? {
            Const::Int(number) => Some(number.into()),
            Const::Long(number) => Some(number),
            _ => None,
        }
    }

    /// Returns `number` as a constant, truncated to the kind of `like`.
    fn integer_like(&mut self, like: Value, number: i64) -> Value {
        self.constant(if self.function.kind(like) == Kind::Int {
            Const::Int(number as i32)
        } else {
            Const::Long(number)
        })
    }

    /// Matches a value of the form `operand arith constant`, and returns the operand and the constant.
    pub(super) fn with_constant(&self, value: Value, arith: Arith) -> Option<(Value, i64)> {
        let inst = &self.function[value];
        if inst.op == Op::Arith(arith) { Some((inst.args[0], self.integer(inst.args[1])?)) } else { None }
    }

    /// Inserts an instruction before `user`, which is the instruction being folded.
    fn insert_before(&mut self, user: Value, op: Op, args: &[Value]) -> Value {
        let value = self.function.append(self.block, op, args, Some(Kind::Int), self.function[user].pos);
        self.derive_fact(value);
        value
    }

    pub(super) fn fold_arithmetic(&mut self, value: Value) -> Outcome {
        let (op, args) = (self.function[value].op, self.function[value].args.clone());
        let constants: Option<SmallVec<[Const; 3]>> = args.iter().map(|&arg| self.function.as_const(arg)).collect();
        if let Some(constants) = constants {
            return evaluate(op, &constants).map_or(Outcome::Keep, |result| self.becomes(result));
        }
        match (op, args.as_slice()) {
            (Op::Compare(cond), &[a, b]) => self.fold_compare(value, cond, a, b),
            (Op::Select, &[condition, a, b]) => self.fold_select(value, condition, a, b),
            (Op::Unary(Unary::Reinterpret(_)), &[a])
                if matches!(self.function[a].op, Op::Unary(Unary::Reinterpret(_))) =>
            {
                Outcome::Value(self.function[a].args[0])
            }
            (_, &[a, ..]) if self.is_float(a) => Outcome::Keep,
            (Op::Arith(arith), &[a, b]) => self.fold_integers(value, arith, a, b),
            (Op::Unary(Unary::Narrow(storage)), &[a]) if Range::of(storage).contains(self.range(a)) => {
                Outcome::Value(a)
            }
            (Op::Unary(Unary::Convert(Kind::Int)), &[a]) => match self.widened_int(a) {
                Some(narrow) => Outcome::Value(narrow),
                None => Outcome::Keep,
            },
            (Op::Binary(function @ (Binary::Min | Binary::Max)), &[a, b]) => match self.compare(Cond::Le, a, b) {
                Some(a_is_less) => Outcome::Value(if a_is_less == (function == Binary::Min) { a } else { b }),
                None => Outcome::Keep,
            },
            _ => Outcome::Keep,
        }
    }

    /// Returns the `Int` that a `Long` was widened from, or that equals a `Long` constant.
    fn widened_int(&mut self, value: Value) -> Option<Value> {
        match (self.function[value].op, self.function[value].args.as_slice()) {
            (Op::Unary(Unary::Convert(Kind::Long)), &[narrow]) if self.function.kind(narrow) == Kind::Int => {
                Some(narrow)
            }
            (Op::Const(Const::Long(number)), _) => Some(self.constant(Const::Int(number.try_into().ok()?))),
            _ => None,
        }
    }

    fn fold_integers(&mut self, value: Value, arith: Arith, a: Value, b: Value) -> Outcome {
        use Arith::*;
        let commutes = matches!(arith, Add | Mul | And | Or | Xor);
        if commutes && self.integer(a).is_some() {
            return self.rewrite(value, Op::Arith(arith), &[b, a]);
        }
        let Some(number) = self.integer(b) else {
            return match arith {
                Sub | Xor if a == b => Outcome::Value(self.integer_like(a, 0)),
                And | Or if a == b => Outcome::Value(a),
                Shl | Shr | Ushr if self.integer(a) == Some(0) => Outcome::Value(a),
                _ => Outcome::Keep,
            };
        };
        let is_int = self.function.kind(a) == Kind::Int;
        let range = self.range(a);
        let is_non_negative = is_int && range.min >= 0;
        let is_power = number > 0 && number.count_ones() == 1;
        let is_mask = number >= 0 && number & number.wrapping_add(1) == 0;
        let (arith, operand, number) = match (arith, number) {
            (Add | Or | Xor | Shl | Shr | Ushr, 0) | (Mul | Div, 1) | (And, -1) => return Outcome::Value(a),
            (Mul | And, 0) | (Or, -1) => return Outcome::Value(b),
            (And, _) if is_non_negative && is_mask && i64::from(range.max) <= number => return Outcome::Value(a),
            (Sub, _) => (Add, a, number.wrapping_neg()),
            (Rem, _) if is_non_negative && is_power => (And, a, number - 1),
            (Div, _) if is_non_negative && is_power => (Shr, a, number.trailing_zeros().into()),
            _ => match self.with_constant(a, arith).filter(|_| matches!(arith, Add | And)) {
                Some((inner, other)) if arith == And => (And, inner, number & other),
                Some((inner, other)) => (Add, inner, number.wrapping_add(other)),
                None => return Outcome::Keep,
            },
        };
        let constant = self.integer_like(a, number);
        self.rewrite(value, Op::Arith(arith), &[operand, constant])
    }

    fn fold_select(&mut self, value: Value, condition: Value, a: Value, b: Value) -> Outcome {
        let is_boolean = Range::BOOLEAN.contains(self.range(condition));
        match (self.truth(condition), self.function.as_const(a), self.function.as_const(b)) {
            (Some(truth), ..) => Outcome::Value(if truth { a } else { b }),
            _ if a == b => Outcome::Value(a),
            (_, Some(Const::Int(1)), Some(Const::Int(0))) if is_boolean => Outcome::Value(condition),
            (_, Some(Const::Int(1)), Some(Const::Int(0))) => {
                self.rewrite(value, Op::Compare(Cond::Ne), &[condition, b])
            }
            (_, Some(Const::Int(0)), Some(Const::Int(1))) => {
                self.rewrite(value, Op::Compare(Cond::Eq), &[condition, a])
            }
            _ => {
                self.extremum(condition, a, b).map_or(Outcome::Keep, |it| self.rewrite(value, Op::Binary(it), &[a, b]))
            }
        }
    }

    /// Recognizes the choice of the smaller or the larger of two integers.
    fn extremum(&self, condition: Value, a: Value, b: Value) -> Option<Binary> {
        let cond = match (self.function[condition].op, &self.function[condition].args[..]) {
            (Op::Compare(cond), args) if args == [a, b] => cond,
            (Op::Compare(cond), args) if args == [b, a] => swapped(cond),
            _ => return None,
        };
        match (self.function.kind(a), cond) {
            (Kind::Int | Kind::Long, Cond::Lt | Cond::Le) => Some(Binary::Min),
            (Kind::Int | Kind::Long, Cond::Gt | Cond::Ge) => Some(Binary::Max),
            _ => None,
        }
    }

    fn fold_compare(&mut self, value: Value, cond: Cond, a: Value, b: Value) -> Outcome {
        if self.function.as_const(a).is_some() {
            return self.rewrite(value, Op::Compare(swapped(cond)), &[b, a]);
        }
        if let answer @ Some(_) = self.compare(cond, a, b) {
            return self.decided(answer);
        }
        let (inner, operands) = (self.function[a].op, self.function[a].args.clone());
        let is_boolean = Range::BOOLEAN.contains(self.range(a));
        match (inner, self.function.as_const(b), cond) {
            (Op::ThreeWay { nan }, Some(Const::Int(0)), _) => {
                let holds_for_nan =
                    evaluate(Op::Compare(cond), &[Const::Int(nan.into()), Const::Int(0)]) == Some(Const::Int(1));
                if !self.is_float(operands[0]) || holds_for_nan == (cond == Cond::Ne) {
                    return self.rewrite(value, Op::Compare(cond), &operands);
                }
                let opposite = self.insert_before(value, Op::Compare(negated(cond)), &operands);
                self.rewrite(value, Op::Compare(Cond::Eq), &[opposite, b])
            }
            (_, Some(Const::Int(0)), Cond::Ne) | (_, Some(Const::Int(1)), Cond::Eq) if is_boolean => Outcome::Value(a),
            (Op::Compare(inner), Some(Const::Int(0)), Cond::Eq) if !self.is_float(operands[0]) => {
                self.rewrite(value, Op::Compare(negated(inner)), &operands)
            }
            (Op::GetClass, Some(Const::Object(mirror)), _) => {
                let Some(class) = self.oracle.snapshot().mirrored(mirror) else { return Outcome::Keep };
                if cond == Cond::Eq {
                    return self.rewrite(value, Op::HasClass(class), &operands);
                }
                let args = [self.insert_before(value, Op::HasClass(class), &operands), self.constant(Const::Int(0))];
                self.rewrite(value, Op::Compare(Cond::Eq), &args)
            }
            _ => match (self.widened_int(a), self.widened_int(b)) {
                (Some(a), Some(b)) => self.rewrite(value, Op::Compare(cond), &[a, b]),
                _ => Outcome::Keep,
            },
        }
    }
}
