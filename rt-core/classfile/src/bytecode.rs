//! Decodes one method's bytes into instructions whose references are still symbolic.
//!
//! After [`Bytecode::decode`], every jump and handler names an instruction, and every operand has the right tag.

use crate::layout::Reader;
use crate::prelude::*;
use crate::*;

pub struct Bytecode {
    pub ops: Vec<Op>,
    pub lines: Vec<u16>,
    pub offsets: Vec<u16>,
    pub handlers: Vec<Catch>,
    pub max_stack: u16,
    pub max_locals: u16,
}

impl Bytecode {
    /// Decodes the code, and inlines its subroutines.
    pub fn without_subroutines(code: &CodeAttribute, pool: &Pool) -> Result<Bytecode, String> {
        Bytecode::decode(code, pool).and_then(subroutines::inline)
    }

    pub fn decode(code: &CodeAttribute, pool: &Pool) -> Result<Bytecode, String> {
        let mut decoder = Decoder { reader: Reader::new(&code.bytes), pool, start: 0 };
        let (mut ops, mut offsets) = (Vec::new(), Vec::new());
        while decoder.reader.at < code.bytes.len() {
            decoder.start = decoder.reader.at as u32;
            offsets.push(decoder.start);
            ops.push(decoder.op().ok_or_else(|| format!("Bad instruction at offset {}", decoder.start))?);
        }
        let label = |offset: u32| offsets.binary_search(&offset).ok().map(|index| index as Label);
        let mut jumps_fit = true;
        for op in &mut ops {
            op.for_each_label(|target| match label(*target) {
                Some(index) => *target = index,
                None => jumps_fit = false,
            });
        }
        if !jumps_fit {
            return Err("Illegal target of jump or branch".into());
        }
        let handlers = code.handlers.iter().map(|catch| {
            let end = if catch.end as usize == code.bytes.len() { ops.len() as Label } else { label(catch.end)? };
            let start = label(catch.start).filter(|&start| start < end)?;
            Some(Catch { start, end, target: label(catch.target)?, class: catch.class.clone() })
        });
        let handlers = handlers.collect::<Option<_>>().ok_or("Illegal exception table range")?;
        let lines = offsets.iter().map(|&offset| line_at(&code.lines, offset)).collect();
        let offsets = offsets.into_iter().map(u16::try_from).collect::<Result<_, _>>().or(Err("Code too long"))?;
        Ok(Bytecode { ops, lines, offsets, handlers, max_stack: code.max_stack, max_locals: code.max_locals })
    }
}

/// Looks up an offset's line. If several entries start at one offset, HotSpot takes the first for that offset itself
/// and the last for the offsets after it.
fn line_at(table: &[(u16, u16)], offset: u32) -> u16 {
    let before = table.partition_point(|&(start, _)| u32::from(start) < offset);
    let exact = table.get(before).filter(|&&(start, _)| u32::from(start) == offset);
    exact.or(table[..before].last()).map_or(0, |&(_, line)| line)
}

// The orders in which the opcodes of a family are numbered.
const KINDS: [Kind; 5] = [Kind::Int, Kind::Long, Kind::Float, Kind::Double, Kind::Ref];
const CONDS: [Cond; 6] = [Cond::Eq, Cond::Ne, Cond::Lt, Cond::Ge, Cond::Gt, Cond::Le];
const ARITHMETIC: [Arith; 5] = [Arith::Add, Arith::Sub, Arith::Mul, Arith::Div, Arith::Rem];
const BITWISE: [Arith; 6] = [Arith::Shl, Arith::Shr, Arith::Ushr, Arith::And, Arith::Or, Arith::Xor];
const ELEMENTS: [Storage; 8] = {
    use Storage::*;
    [Int, Long, Float, Double, Ref, Byte, Char, Short]
};
const NEW_ARRAY_ELEMENTS: [Storage; 8] = {
    use Storage::*;
    [Boolean, Char, Float, Double, Byte, Short, Int, Long]
};
const SHUFFLES: [Shuffle; 9] = {
    use Shuffle::*;
    [Pop, Pop2, Dup, DupX1, DupX2, Dup2, Dup2X1, Dup2X2, Swap]
};

struct Decoder<'a> {
    reader: Reader<'a>,
    pool: &'a Pool,
    /// The offset of the instruction being read.
    start: u32,
}

impl<'a> Decoder<'a> {
    fn op(&mut self) -> Option<Op> {
        let opcode = self.reader.u8()?;
        Some(match opcode {
            0x12 => self.reader.u8().and_then(|index| self.ldc(index.into(), false))?,
            0x13 | 0x14 => self.reader.u16().and_then(|index| self.ldc(index, opcode == 0x14))?,
            0x15..=0x19 | 0x36..=0x3a | 0x84 | 0xa9 => self.local(opcode, false)?,
            0xc4 => self.reader.u8().and_then(|opcode| self.local(opcode, true))?,
            0xa8 => Op::Jsr(self.near()?),
            0xc9 => Op::Jsr(self.far()?),
            0xb2..=0xb5 => {
                let Constant::Field(field) = self.constant()? else { return None };
                Op::Field(FieldAccess { is_static: opcode < 0xb4, writes: opcode & 1 == 1 }, field.clone())
            }
            0xb6 => Op::Invoke(Invoke::Virtual, self.method().filter(|method| !method.in_interface)?),
            0xb7 => Op::Invoke(Invoke::Special, self.method()?),
            0xb8 => Op::Invoke(Invoke::Static, self.method()?),
            0xb9 => {
                let method = self.method().filter(|method| method.in_interface)?;
                let [slots, zero] = self.reader.array::<2>()?.map(usize::from);
                (zero == 0 && slots == 1 + crate::Signature::slots(&method.descriptor)?)
                    .then_some(Op::Invoke(Invoke::Interface, method))?
            }
            0xba => {
                let Constant::CallSite(site) = self.constant()? else { return None };
                self.reader.take(2)?;
                Op::InvokeDynamic(site.clone())
            }
            0xbb => Op::New(self.class().filter(|name| !name.starts_with('['))?),
            0xbc => {
                let element = NEW_ARRAY_ELEMENTS.get(usize::from(self.reader.u8()?.checked_sub(4)?))?;
                Op::NewArray(Primitive::of(*element)?.ty().array(), 1)
            }
            0xbd => Op::NewArray(Type::reference(&self.class()?).array(), 1),
            0xc0 => Op::CheckCast(self.class()?),
            0xc1 => Op::InstanceOf(self.class()?),
            0xc5 => {
                let class = self.class()?;
                let most = class.bytes().take_while(|&byte| byte == b'[').count();
                Op::NewArray(Type::reference(&class), self.reader.u8().filter(|&n| (1..=most).contains(&n.into()))?)
            }
            _ => Op::Plain(self.plain(opcode)?),
        })
    }

    fn plain(&mut self, opcode: u8) -> Option<Plain> {
        let from = |first: u8| usize::from(opcode - first);
        Some(match opcode {
            0x00 => Plain::Nop,
            0x01 => Plain::Null,
            0x02..=0x08 => Plain::Number(Number::Int(i32::from(opcode) - 3)),
            0x09..=0x0a => Plain::Number(Number::Long((opcode - 0x09).into())),
            0x0b..=0x0d => Plain::Number(Number::Float(f32::from(opcode - 0x0b).to_bits())),
            0x0e..=0x0f => Plain::Number(Number::Double(f64::from(opcode - 0x0e).to_bits())),
            0x10 => Plain::Number(Number::Int(self.reader.u8()?.cast_signed().into())),
            0x11 => Plain::Number(Number::Int(self.reader.u16()?.cast_signed().into())),
            0x1a..=0x2d => Plain::Load(KINDS[from(0x1a) / 4], from(0x1a) as u16 % 4),
            0x2e..=0x35 => Plain::ArrayLoad(ELEMENTS[from(0x2e)]),
            0x3b..=0x4e => Plain::Store(KINDS[from(0x3b) / 4], from(0x3b) as u16 % 4),
            0x4f..=0x56 => Plain::ArrayStore(ELEMENTS[from(0x4f)]),
            0x57..=0x5f => Plain::Shuffle(SHUFFLES[from(0x57)]),
            0x60..=0x73 => Plain::Arith(KINDS[from(0x60) % 4], ARITHMETIC[from(0x60) / 4]),
            0x74..=0x77 => Plain::Negate(KINDS[from(0x74)]),
            0x78..=0x83 => Plain::Arith(KINDS[from(0x78) % 2], BITWISE[from(0x78) / 2]),
            0x85..=0x90 => {
                let source = KINDS[from(0x85) / 3];
                Plain::Convert { from: source, to: KINDS.into_iter().filter(|&to| to != source).nth(from(0x85) % 3)? }
            }
            0x91..=0x93 => Plain::Narrow([Storage::Byte, Storage::Char, Storage::Short][from(0x91)]),
            0x94 => Plain::ThreeWay { kind: Kind::Long, nan: 0 },
            0x95..=0x98 => Plain::ThreeWay { kind: KINDS[2 + from(0x95) / 2], nan: [-1, 1][from(0x95) % 2] },
            0x99..=0x9e => Plain::IfZero(Kind::Int, CONDS[from(0x99)], self.near()?),
            0x9f..=0xa4 => Plain::If(Kind::Int, CONDS[from(0x9f)], self.near()?),
            0xa5..=0xa6 => Plain::If(Kind::Ref, CONDS[from(0xa5)], self.near()?),
            0xa7 => Plain::Goto(self.near()?),
            0xaa | 0xab => self.switch(opcode == 0xaa)?,
            0xac..=0xb0 => Plain::Return(Some(KINDS[from(0xac)])),
            0xb1 => Plain::Return(None),
            0xbe => Plain::ArrayLength,
            0xbf => Plain::Throw,
            0xc2 => Plain::MonitorEnter,
            0xc3 => Plain::MonitorExit,
            0xc6..=0xc7 => Plain::IfZero(Kind::Ref, CONDS[from(0xc6)], self.near()?),
            0xc8 => Plain::Goto(self.far()?),
            _ => return None,
        })
    }

    /// Decodes the instructions that `wide` can modify.
    fn local(&mut self, opcode: u8, wide: bool) -> Option<Op> {
        let slot = if wide { self.reader.u16()? } else { self.reader.u8()?.into() };
        Some(Op::Plain(match opcode {
            0x15..=0x19 => Plain::Load(KINDS[usize::from(opcode - 0x15)], slot),
            0x36..=0x3a => Plain::Store(KINDS[usize::from(opcode - 0x36)], slot),
            0x84 if wide => Plain::Increment(slot, self.reader.u16()?.cast_signed().into()),
            0x84 => Plain::Increment(slot, self.reader.u8()?.cast_signed().into()),
            0xa9 => return Some(Op::Ret(slot)),
            _ => return None,
        }))
    }

    fn switch(&mut self, is_table: bool) -> Option<Plain> {
        self.reader.at = self.reader.at.next_multiple_of(4);
        let default = self.far()?;
        let mut cases = Vec::new();
        if is_table {
            for key in self.reader.i32()?..=self.reader.i32()? {
                cases.push((key, self.far()?));
            }
        } else {
            for _ in 0..self.reader.i32()? {
                cases.push((self.reader.i32()?, self.far()?));
            }
        }
        cases.is_sorted_by(|a, b| a.0 < b.0).then(|| Plain::Switch { cases: cases.into(), default })
    }

    fn ldc(&self, index: u16, wide: bool) -> Option<Op> {
        let ty = self.pool.get(index).ty()?;
        (ty.kind().is_wide() == wide).then_some(Op::Ldc(index, ty))
    }

    fn near(&mut self) -> Option<u32> {
        self.start.checked_add_signed(self.reader.u16()?.cast_signed().into())
    }

    fn far(&mut self) -> Option<u32> {
        self.start.checked_add_signed(self.reader.i32()?)
    }

    fn constant(&mut self) -> Option<&'a Constant> {
        Some(self.pool.get(self.reader.u16()?))
    }

    fn class(&mut self) -> Option<Name> {
        let Constant::Class(name) = self.constant()? else { return None };
        Some(name.clone())
    }

    fn method(&mut self) -> Option<MemberRef> {
        let Constant::Method(method) = self.constant()? else { return None };
        Some(method.clone())
    }
}

impl Constant {
    /// Returns the type of a loadable constant, or `None` for any other.
    pub fn ty(&self) -> Option<Type> {
        let descriptor = match self {
            Constant::Number(Number::Long(_)) => "J",
            Constant::Number(Number::Float(_)) => "F",
            Constant::Number(Number::Double(_)) => "D",
            Constant::Number(_) => "I",
            Constant::String(_) => "Ljava/lang/String;",
            Constant::Class(_) => "Ljava/lang/Class;",
            Constant::MethodType(_) => "Ljava/lang/invoke/MethodType;",
            Constant::MethodHandle(..) => "Ljava/lang/invoke/MethodHandle;",
            Constant::Dynamic(dynamic) => &dynamic.descriptor,
            _ => return None,
        };
        Type::parse(descriptor).ok()
    }
}
