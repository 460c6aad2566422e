use rimage_universe::{ClassId, FieldId, MethodId, Universe};

use super::{plain_mnemonic, words};
use crate::cfg::reverse_postorder;
use crate::{Check, Const, Function, Op, Terminator, Value};

/// Prints the reachable blocks in the form that [`super::parse`] reads.
pub fn display(function: &Function, universe: &Universe) -> String {
    let printer = Printer { function, universe };
    let mut lines = vec![format!("function {}", printer.method(function.method))];
    for block in reverse_postorder(function) {
        let data = &function[block];
        let params: Vec<String> = data.params.iter().map(|&param| printer.definition(param)).collect();
        let params = if params.is_empty() { String::new() } else { format!("({})", params.join(", ")) };
        lines.push(format!("{block}{params}:{}", if data.cold { " cold" } else { "" }));
        for &value in &data.insts {
            let inst = &function[value];
            let result = inst.kind.map_or(String::new(), |_| printer.definition(value) + " = ");
            lines.push(format!("    {result}{} {}", printer.mnemonic(inst.op), printer.operands(&inst.args)));
        }
        lines.push(format!("    {}", printer.terminator(&data.terminator)));
    }
    lines.iter().flat_map(|line| [line.trim_end(), "\n"]).collect()
}

struct Printer<'a> {
    function: &'a Function,
    universe: &'a Universe,
}

impl Printer<'_> {
    fn definition(&self, value: Value) -> String {
        format!("{value}: {}", words(self.function.kind(value)))
    }

    fn class(&self, class: ClassId) -> String {
        self.universe[class].name.to_string()
    }

    fn field(&self, field: FieldId) -> String {
        format!("{}.{}", self.class(self.universe[field].owner), self.universe[field].name)
    }

    fn method(&self, method: MethodId) -> String {
        let method = &self.universe[method];
        format!("{}.{}{}", self.class(method.owner), method.name, method.descriptor)
    }

    fn mnemonic(&self, op: Op) -> String {
        let (name, subject) = match op {
            Op::Mirror(class) => ("class", self.class(class)),
            Op::Check(Check::Cast(class)) => ("check.cast", self.class(class)),
            Op::Check(Check::Implements(class)) => ("check.implements", self.class(class)),
            Op::InstanceOf(class) => ("instance_of", self.class(class)),
            Op::HasClass(class) => ("has_class", self.class(class)),
            Op::New(class) => ("new", self.class(class)),
            Op::NewArray(class) => ("new_array", self.class(class)),
            Op::Initialize(class) => ("initialize", self.class(class)),
            Op::GetField(field) => ("get_field", self.field(field)),
            Op::PutField(field) => ("put_field", self.field(field)),
            Op::GetStatic(field) => ("get_static", self.field(field)),
            Op::PutStatic(field) => ("put_static", self.field(field)),
            Op::Call(method) => ("call", self.method(method)),
            Op::CallVirtual(method) => ("call_virtual", self.method(method)),
            Op::CallEntry(method) => ("call_entry", self.method(method)),
            Op::CallImport(method) => ("call_import", self.method(method)),
            _ => return plain_mnemonic(op),
        };
        format!("{name}[{subject}]")
    }

    fn operand(&self, value: Value) -> String {
        match self.function[value].op {
            Op::Const(Const::Int(number)) => number.to_string(),
            Op::Const(Const::Long(number)) => format!("{number}L"),
            Op::Const(Const::Float(bits)) => format!("{:?}f", f32::from_bits(bits)),
            Op::Const(Const::Double(bits)) => format!("{:?}d", f64::from_bits(bits)),
            Op::Const(Const::Null) => "null".to_owned(),
            Op::Const(Const::Object(object)) => object.to_string(),
            Op::String(string) => {
                let escape = |&unit: &u16| match char::from_u32(unit.into()).filter(char::is_ascii_alphanumeric) {
                    Some(letter) => letter.to_string(),
                    None => format!("\\{unit:04x}"),
                };
                format!("\"{}\"", self.universe[string].iter().map(escape).collect::<String>())
            }
            mirror @ Op::Mirror(_) => self.mnemonic(mirror),
            _ => value.to_string(),
        }
    }

    fn operands(&self, values: &[Value]) -> String {
        values.iter().map(|&value| self.operand(value)).collect::<Vec<String>>().join(", ")
    }

    fn terminator(&self, terminator: &Terminator) -> String {
        let operands = self.operands(terminator.operands());
        match terminator {
            Terminator::Jump(target, args) if args.is_empty() => format!("jump {target}"),
            Terminator::Jump(target, _) => format!("jump {target}, {operands}"),
            Terminator::If { then, otherwise, .. } => format!("if {operands}, {then}, {otherwise}"),
            Terminator::Switch { cases, default, .. } => {
                let cases: String = cases.iter().map(|(key, target)| format!(", {key}: {target}")).collect();
                format!("switch {operands}, {default}{cases}")
            }
            Terminator::Try { normal, landing } => format!("try {normal}, {landing}"),
            Terminator::Return(_) => format!("return {operands}"),
            Terminator::Throw(_) => format!("throw {operands}"),
            Terminator::Unreachable => "unreachable".to_owned(),
        }
    }
}
