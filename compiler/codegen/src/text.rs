//! Joins compiled functions into one block of code, and resolves the calls between them.

use rimage_target::Isa;
use rustc_hash::FxHashMap;

use crate::emit::Callee;
use crate::machine::Compiled;
use crate::stubs::Stub;
use crate::{Code, Error, Shared, Symbol};

pub(crate) fn join(shared: &Shared, functions: Vec<Compiled>) -> Result<Code, Error> {
    let mut code = Code::default();
    let mut starts = FxHashMap::default();
    let mut calls = Vec::new();
    // A function that calls nothing never appears in a stack trace, so such functions can share equal code.
    let mut leaves = FxHashMap::default();
    for function in functions {
        let start = code.text.len().next_multiple_of(function.alignment as usize) as u32;
        if function.calls.is_empty() && function.sites.is_empty() {
            let first = *leaves.entry(function.bytes.clone()).or_insert(start);
            if first != start {
                starts.insert(function.name, first);
                continue;
            }
        }
        starts.insert(function.name, start);
        code.text.resize(start as usize, 0);
        code.text.extend_from_slice(&function.bytes);
        let name = function.name.describe(shared.universe);
        let method =
            if let Callee::Java(method) | Callee::WithFma(method) = function.name { Some(method) } else { None };
        code.symbols.push(Symbol {
            name,
            offset: start,
            size: function.bytes.len() as u32,
            method,
            details: function.details,
        });
        calls.extend(function.calls.into_iter().map(|(offset, callee)| (start + offset, function.name, callee)));
        for mut site in function.sites {
            site.offset += start;
            site.handler.iter_mut().for_each(|handler| handler.landing += start);
            code.sites.push(site);
        }
    }

    for (offset, caller, callee) in calls {
        if let Some(symbol) = callee.symbol(shared.universe) {
            code.native_calls.push((offset, symbol));
            continue;
        }
        let fail = |problem: &str| Error {
            what: caller.describe(shared.universe),
            cause: format!("it calls {}, which {problem}", callee.describe(shared.universe)),
        };
        let start = *starts.get(&callee).ok_or_else(|| fail("is not in the program"))?;
        let field = code.text[offset as usize..].first_chunk_mut().expect("a call lies within the code");
        *field =
            patch(shared.target.isa, *field, start as i32 - offset as i32).ok_or_else(|| fail("is out of reach"))?;
    }
    code.entry = starts[&Callee::Stub(Stub::Enter)];
    let method = |(callee, start)| if let Callee::Java(method) = callee { Some((method, start)) } else { None };
    code.methods = starts.into_iter().filter_map(method).collect();
    Ok(code)
}

/// Patches a call to reach the code `distance` bytes from its relocated field. Returns `None` if that is out of range.
fn patch(isa: Isa, field: [u8; 4], distance: i32) -> Option<[u8; 4]> {
    match isa {
        Isa::X86_64 => Some((distance - 4).to_le_bytes()),
        Isa::Aarch64 => (-1 << 27..1 << 27)
            .contains(&distance)
            .then(|| (u32::from_le_bytes(field) | (distance >> 2) as u32 & 0x03ff_ffff).to_le_bytes()),
    }
}
