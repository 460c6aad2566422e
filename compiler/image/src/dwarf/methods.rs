//! The DWARF entries of compiled methods, with their arguments and the methods that are inlined into them.

use std::collections::BTreeMap;

use gimli::write::{self, AttributeValue, Expression, LocationList, Range, RangeList, UnitEntryId};
use rimage_codegen::{Location, Symbol};
use rimage_ir::{Function, Pos};
use rimage_universe::MethodId;

use super::{Writer, code_address};

/// An inlined call, as the call's position and the callee. A call sorts before the calls that are nested in it.
type Inlining = (Pos, MethodId);

fn inlining_of(function: &Function, pos: Pos) -> Option<Inlining> {
    Some((function.positions[pos].caller?, function.positions[pos].method))
}

impl Writer<'_> {
    pub(super) fn function(&mut self, symbol: &Symbol) {
        let name = symbol.method.map_or_else(|| symbol.name.clone(), |method| self.method_name(method));
        let mut frame = Expression::new();
        frame.op(gimli::DW_OP_call_frame_cfa);
        let attributes = [
            self.name(&name),
            (gimli::DW_AT_external, AttributeValue::FlagPresent),
            (gimli::DW_AT_low_pc, AttributeValue::Address(code_address(symbol.offset))),
            (gimli::DW_AT_high_pc, AttributeValue::Udata(symbol.size.into())),
            (gimli::DW_AT_frame_base, AttributeValue::Exprloc(frame)),
        ];
        let entry = self.entry(self.root(), gimli::DW_TAG_subprogram, attributes);
        let Some(method) = symbol.method else { return };
        let function = &self.subject.program.functions[&method];
        self.lines(symbol, function);
        self.signature(entry, symbol, method);
        self.inlinings(entry, symbol, function);
    }

    /// Overloads share a name, so that a breakpoint on it finds them all.
    fn method_name(&self, method: MethodId) -> String {
        let universe = self.subject.universe;
        format!("{}.{}", universe.java_name(universe[method].owner), universe[method].name)
    }

    fn signature(&mut self, entry: UnitEntryId, symbol: &Symbol, method: MethodId) {
        let declared = &self.subject.universe[method];
        if let Some(result) = &declared.result {
            let ty = self.value_type(result);
            self.set(entry, gimli::DW_AT_type, AttributeValue::UnitRef(ty));
        }
        let mut arguments =
            Vec::from_iter((!declared.is_static()).then(|| ("this".into(), self.reference(declared.owner))));
        arguments
            .extend(declared.params.iter().zip(0..).map(|(ty, index)| (format!("arg{index}"), self.value_type(ty))));
        for (index, (name, ty)) in arguments.into_iter().enumerate() {
            let attributes = [self.name(&name), (gimli::DW_AT_type, AttributeValue::UnitRef(ty))];
            let argument = self.entry(entry, gimli::DW_TAG_formal_parameter, attributes);
            let Some(locations) = symbol.details.arguments.get(index).filter(|locations| !locations.is_empty()) else {
                continue;
            };
            let locations = locations.iter().map(|(range, location)| {
                let mut data = Expression::new();
                match *location {
                    Location::Register(register) => data.op_reg(register),
                    Location::Frame(offset) => data.op_fbreg(offset),
                }
                let [begin, end] = [range.start, range.end].map(|offset| (symbol.offset + offset).into());
                write::Location::OffsetPair { begin, end, data }
            });
            let list = self.dwarf.unit.locations.add(LocationList(locations.collect()));
            self.set(argument, gimli::DW_AT_location, AttributeValue::LocationListRef(list));
        }
    }

    fn inlinings(&mut self, entry: UnitEntryId, symbol: &Symbol, function: &Function) {
        let positions = &symbol.details.positions;
        let ends = positions.iter().skip(1).map(|next| next.0).chain([symbol.size]);
        let mut extents: BTreeMap<Inlining, Vec<[u32; 2]>> = BTreeMap::new();
        for (&(start, pos), end) in positions.iter().zip(ends) {
            for inlining in std::iter::successors(inlining_of(function, pos), |it| inlining_of(function, it.0)) {
                let ranges = extents.entry(inlining).or_default();
                match ranges.last_mut() {
                    Some(last) if last[1] == start => last[1] = end,
                    _ => ranges.push([start, end]),
                }
            }
        }
        let mut entries = BTreeMap::new();
        for (inlining @ (call, method), ranges) in extents {
            let ranges = ranges.into_iter().map(|range| range.map(|offset| (symbol.offset + offset).into()));
            let ranges = RangeList(ranges.map(|[begin, end]| Range::OffsetPair { begin, end }).collect());
            let caller = function.positions[call];
            let attributes = [
                (gimli::DW_AT_abstract_origin, AttributeValue::UnitRef(self.origin(method))),
                (gimli::DW_AT_ranges, AttributeValue::RangeListRef(self.dwarf.unit.ranges.add(ranges))),
                (
                    gimli::DW_AT_call_file,
                    AttributeValue::FileIndex(Some(self.file(self.subject.universe[caller.method].owner))),
                ),
                (gimli::DW_AT_call_line, AttributeValue::Udata(caller.line.into())),
            ];
            let parent = inlining_of(function, call).map_or(entry, |outer| entries[&outer]);
            entries.insert(inlining, self.entry(parent, gimli::DW_TAG_inlined_subroutine, attributes));
        }
    }

    fn origin(&mut self, method: MethodId) -> UnitEntryId {
        if let Some(&entry) = self.inlined.get(&method) {
            return entry;
        }
        let inline = (gimli::DW_AT_inline, AttributeValue::Inline(gimli::DW_INL_inlined));
        let attributes = [self.name(&self.method_name(method)), inline];
        let entry = self.entry(self.root(), gimli::DW_TAG_subprogram, attributes);
        self.inlined.insert(method, entry);
        entry
    }
}
