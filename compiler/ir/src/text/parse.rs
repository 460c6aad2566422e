use cranelift_entity::EntityRef;
use rimage_universe::{ClassId, FieldId, Kind, MethodId, Universe};
use rustc_hash::FxHashMap;

use super::{KINDS, plain_mnemonic, plain_ops, words};
use crate::{Args, Block, Check, Const, Function, ObjId, Op, Terminator, Value};

type Parsed<T> = Result<T, String>;

/// Reads one function, loading the classes that it names. Its first block is the entry.
pub fn parse(text: &str, universe: &mut Universe) -> Parsed<Function> {
    let stripped = text.lines().map(|line| line.split('#').next().unwrap_or_default().trim());
    let mut lines = stripped.zip(1..).filter(|(line, _)| !line.is_empty());
    let name = lines.next().and_then(|(line, _)| line.strip_prefix("function "));
    let method = method(universe, name.ok_or("the first line must be `function Class.name(descriptor)`")?)?;
    let mut parser = Parser {
        universe,
        function: Function::new(method, 0),
        block: None,
        blocks: FxHashMap::default(),
        values: FxHashMap::default(),
    };
    for (line, number) in lines {
        parser.line(line).map_err(|fault| format!("line {number}: {fault}"))?;
    }
    Ok(parser.function)
}

fn class(universe: &mut Universe, name: &str) -> Parsed<ClassId> {
    universe.load(name).map_err(|_| format!("cannot load {name}"))
}

fn member<'a>(universe: &mut Universe, text: &'a str) -> Parsed<(ClassId, &'a str)> {
    let (owner, member) = text.split_once('.').ok_or(format!("{text} names no member"))?;
    Ok((class(universe, owner)?, member))
}

fn field(universe: &mut Universe, text: &str) -> Parsed<FieldId> {
    let (owner, name) = member(universe, text)?;
    universe.declared_field(owner, name).ok_or(format!("no field {text}"))
}

fn method(universe: &mut Universe, text: &str) -> Parsed<MethodId> {
    let (owner, signature) = member(universe, text)?;
    let (name, descriptor) = signature.split_at(signature.find('(').unwrap_or(0));
    universe.declared_method(owner, name, descriptor).ok_or(format!("no method {text}"))
}

fn number<T: std::str::FromStr>(text: &str) -> Parsed<T> {
    text.parse().map_err(|_| format!("cannot read `{text}`"))
}

fn list(text: &str) -> Vec<&str> {
    text.split(',').map(str::trim).filter(|item| !item.is_empty()).collect()
}

struct Parser<'a> {
    universe: &'a mut Universe,
    function: Function,
    block: Option<Block>,
    blocks: FxHashMap<&'a str, Block>,
    values: FxHashMap<&'a str, Value>,
}

impl<'a> Parser<'a> {
    fn line(&mut self, line: &'a str) -> Parsed<()> {
        let cold = line.ends_with(": cold");
        if let Some(header) = line.strip_suffix(if cold { ": cold" } else { ":" }) {
            let (name, params) = header.trim_end_matches(')').split_once('(').unwrap_or((header, ""));
            let block = self.block(name);
            self.function[block].params =
                list(params).into_iter().map(|param| self.define(param)).collect::<Parsed<_>>()?;
            self.function[block].cold = cold;
            self.block = Some(block);
            return Ok(());
        }
        let block = self.block.ok_or("an instruction needs a block")?;
        let (result, rest) = line.split_once(" = ").map_or((None, line), |(result, rest)| (Some(result), rest));
        let (mnemonic, operands) = rest.split_once(' ').unwrap_or((rest, ""));
        let operands = list(operands);
        if let Some(terminator) = self.terminator(mnemonic, &operands)? {
            self.function[block].terminator = terminator;
            return Ok(());
        }
        let value = match result {
            Some(result) => self.define(result)?,
            None => self.function.create(Op::Param, &[], None, Function::START),
        };
        (self.function[value].op, self.function[value].args) = (self.op(mnemonic)?, self.operands(&operands)?);
        self.function[block].insts.push(value);
        Ok(())
    }

    fn block(&mut self, name: &'a str) -> Block {
        let is_first = self.blocks.is_empty();
        *self.blocks.entry(name).or_insert_with(|| if is_first { Function::ENTRY } else { self.function.add_block() })
    }

    fn value(&mut self, name: &'a str) -> Value {
        *self.values.entry(name).or_insert_with(|| self.function.create(Op::Param, &[], None, Function::START))
    }

    fn define(&mut self, text: &'a str) -> Parsed<Value> {
        let (name, kind) = text.split_once(": ").ok_or(format!("{text} needs a kind"))?;
        let value = self.value(name);
        self.function[value].kind = Some(KINDS.into_iter().find(|known| words(known) == kind).ok_or("unknown kind")?);
        Ok(value)
    }

    fn operands(&mut self, items: &[&'a str]) -> Parsed<Args> {
        items.iter().map(|item| self.operand(item)).collect()
    }

    fn operand(&mut self, text: &'a str) -> Parsed<Value> {
        let op = if text.starts_with('v') {
            return Ok(self.value(text));
        } else if let Some(quoted) = text.strip_prefix('"').and_then(|rest| rest.strip_suffix('"')) {
            let mut pieces = quoted.split('\\');
            let mut units: Vec<u16> = pieces.next().unwrap_or_default().encode_utf16().collect();
            for piece in pieces {
                let (digits, rest) = piece.split_at_checked(4).ok_or("an escape has four digits")?;
                units.push(u16::from_str_radix(digits, 16).map_err(|error| error.to_string())?);
                units.extend(rest.encode_utf16());
            }
            Op::String(self.universe.intern(&units))
        } else if text.starts_with("class[") {
            self.op(text)?
        } else {
            let constant = match text.split_at(text.len() - 1) {
                _ if text == "null" => Const::Null,
                _ if text.starts_with("obj") => Const::Object(ObjId::new(number(&text[3..])?)),
                (digits, "L") => Const::Long(number(digits)?),
                (digits, "f") => Const::Float(number::<f32>(digits)?.to_bits()),
                (digits, "d") => Const::Double(number::<f64>(digits)?.to_bits()),
                _ => Const::Int(number(text)?),
            };
            return Ok(self.function.constant(constant));
        };
        Ok(self.function.create(op, &[], Some(Kind::Ref), Function::START))
    }

    fn op(&mut self, mnemonic: &str) -> Parsed<Op> {
        let unknown = format!("unknown operation {mnemonic}");
        let Some((name, subject)) = mnemonic.strip_suffix(']').and_then(|rest| rest.split_once('[')) else {
            return plain_ops().into_iter().find(|&op| plain_mnemonic(op) == mnemonic).ok_or(unknown);
        };
        let universe = &mut *self.universe;
        Ok(match name {
            "class" => Op::Mirror(class(universe, subject)?),
            "check.cast" => Op::Check(Check::Cast(class(universe, subject)?)),
            "check.implements" => Op::Check(Check::Implements(class(universe, subject)?)),
            "instance_of" => Op::InstanceOf(class(universe, subject)?),
            "has_class" => Op::HasClass(class(universe, subject)?),
            "new" => Op::New(class(universe, subject)?),
            "new_array" => Op::NewArray(class(universe, subject)?),
            "initialize" => Op::Initialize(class(universe, subject)?),
            "get_field" => Op::GetField(field(universe, subject)?),
            "put_field" => Op::PutField(field(universe, subject)?),
            "get_static" => Op::GetStatic(field(universe, subject)?),
            "put_static" => Op::PutStatic(field(universe, subject)?),
            "call" => Op::Call(method(universe, subject)?),
            "call_virtual" => Op::CallVirtual(method(universe, subject)?),
            "call_import" => Op::CallImport(method(universe, subject)?),
            _ => return Err(unknown),
        })
    }

    fn terminator(&mut self, mnemonic: &str, operands: &[&'a str]) -> Parsed<Option<Terminator>> {
        Ok(Some(match (mnemonic, operands) {
            ("jump", [target, args @ ..]) => Terminator::Jump(self.block(target), self.operands(args)?),
            ("if", [condition, then, otherwise]) => Terminator::If {
                condition: self.operand(condition)?,
                then: self.block(then),
                otherwise: self.block(otherwise),
            },
            ("switch", [key, default, cases @ ..]) => {
                let case = |case: &&'a str| {
                    let (key, target) = case.split_once(": ").ok_or("a case is `key: block`")?;
                    Ok((number(key)?, self.block(target)))
                };
                let cases = cases.iter().map(case).collect::<Parsed<_>>()?;
                Terminator::Switch { key: self.operand(key)?, cases, default: self.block(default) }
            }
            ("try", [normal, landing]) => Terminator::Try { normal: self.block(normal), landing: self.block(landing) },
            ("return", [] | [_]) => Terminator::Return(self.operands(operands)?.pop()),
            ("throw", [exception]) => Terminator::Throw(self.operand(exception)?),
            ("unreachable", []) => Terminator::Unreachable,
            _ => return Ok(None),
        }))
    }
}
