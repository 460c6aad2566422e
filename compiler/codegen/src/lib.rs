//! Compiles IR to machine code. Cranelift selects instructions and registers, and this crate adds everything that Java
//! needs.
//!
//! Every Java method uses Cranelift's `tail` calling convention and keeps a frame pointer. The pinned register holds
//! the thread. Cranelift does not know that objects move, so [`spills`] decides where references are kept during a
//! collection.

mod cortex_a53;
mod details;
mod emit;
mod liveness;
mod lower;
mod machine;
mod polls;
mod shelters;
mod shorten;
mod source_locations;
mod spills;
mod stack_checks;
mod stubs;
mod text;
mod wide;

use std::collections::{BTreeMap, BTreeSet};

use rayon::prelude::*;
use rimage_abi::sites::Handler;
use rimage_analysis::Program;
use rimage_ir::{Function, Lanes, Op, Pos};
use rimage_layout::Layout;
use rimage_target::Target;
use rimage_universe::{MethodId, Name, Universe};

pub use crate::details::{Details, Location};
use crate::emit::Callee;
use crate::machine::{Compiled, Machine, Workspace};
use crate::stack_checks::StackChecks;
use crate::stubs::Stub;

#[derive(Clone, Copy, Debug, Default)]
pub struct Options {
    /// Prefer a short build to good code.
    pub quick: bool,
    /// Prefer small code to fast code.
    pub size: bool,
    /// Check Cranelift's input and its register allocation.
    pub verify: bool,
    /// Record the source position of every instruction in [`Details`].
    pub positions: bool,
    /// Record the rest of [`Details`] too.
    pub debug: bool,
}

#[derive(Debug, thiserror::Error)]
#[error("internal error: cannot generate code for {what}: {cause}")]
pub struct Error {
    what: String,
    cause: String,
}

/// A call whose return address the runtime may find on the stack, or an implicit null check that it turns into such a
/// call.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Site {
    /// The call's return address, or the second byte of the instruction that faults.
    pub offset: u32,
    pub is_fault: bool,
    /// How far below the frame pointer each live reference lies, in bytes, farthest first.
    pub roots: Vec<u32>,
    pub handler: Option<Handler>,
    /// The compiled method, and an index into its function's positions.
    pub position: Option<(MethodId, Pos)>,
}

pub struct Symbol {
    pub name: String,
    pub offset: u32,
    pub size: u32,
    /// The method, or `None` for a stub. Stubs come after all methods.
    pub method: Option<MethodId>,
    pub details: Details,
}

/// The program's code, as one block in which every call of Java code is already resolved.
#[derive(Default)]
pub struct Code {
    pub text: Vec<u8>,
    /// Where each method starts.
    pub methods: BTreeMap<MethodId, u32>,
    /// Where `rimage_abi::symbol::ENTER` starts.
    pub entry: u32,
    /// The functions' names and details, for debuggers and profilers.
    pub symbols: Vec<Symbol>,
    /// The DWARF CIE that all symbols share, if unwind information was requested.
    pub common_unwind: Option<cranelift_codegen::gimli::write::CommonInformationEntry>,
    /// The calls into the runtime archive, each as the offset that the linker patches and the symbol.
    pub native_calls: Vec<(u32, Name)>,
    /// The sites, in ascending order of offset.
    pub sites: Vec<Site>,
    /// See `rimage_abi::image::Header`.
    pub stack_slack: u32,
    pub has_polls: bool,
    pub asks_for_avx2: bool,
}

/// The inputs that the compilation of every function reads.
struct Shared<'a> {
    universe: &'a Universe,
    layout: &'a Layout,
    target: &'a Target,
    options: Options,
    machine: Machine,
    /// Whether the program can start a thread. If it cannot, it needs no safepoint polls and no memory ordering.
    is_threaded: bool,
}

/// Lowers one function for a test, and returns Cranelift's IR as text, with each callee named at its call.
pub fn lowered_text(
    universe: &Universe,
    layout: &Layout,
    target: &Target,
    function: &Function,
    is_threaded: bool,
) -> Result<String, Error> {
    let options = Options { verify: true, ..Options::default() };
    let shared = Shared { universe, layout, target, options, machine: Machine::new(target, &options)?, is_threaded };
    let mut text = String::new();
    Workspace::new().compile(&shared, Callee::Java(function.method), |emitter| {
        lower::lower(emitter, function, false, false);
        let callees = emitter.notes.callees.iter().enumerate();
        text = callees.fold(emitter.builder.func.to_string(), |text, (index, callee)| {
            text.replace(&format!("call fn{index}("), &format!("call [{}](", callee.describe(universe)))
        });
    })?;
    Ok(text)
}

fn compile_method(
    shared: &Shared,
    workspace: &mut Workspace,
    function: &Function,
    has_check: bool,
) -> Result<Compiled, Error> {
    let is_fused = |op: Op| matches!(op, Op::FusedMultiplyAdd | Op::Vector(Lanes::FusedMultiplyAdd, _));
    let has_fma_version = shared.machine.with_fma.is_some()
        && !shared.options.size
        && function.insts.values().any(|inst| is_fused(inst.op));
    let mut compile =
        |callee, has_other| workspace.compile(shared, callee, |e| lower::lower(e, function, has_check, has_other));
    let mut compiled = compile(Callee::Java(function.method), has_fma_version)?;
    if has_fma_version {
        let version = compile(Callee::WithFma(function.method), false)?;
        compiled.frame_size += version.frame_size;
        compiled.companions.push(version);
    }
    Ok(compiled)
}

pub fn compile(
    universe: &Universe,
    program: &Program,
    layout: &Layout,
    target: &Target,
    options: &Options,
) -> Result<Code, Error> {
    let (machine, is_threaded) = (Machine::new(target, options)?, polls::starts_threads(universe, program));
    let shared = Shared { universe, layout, target, options: *options, machine, is_threaded };
    let checks = StackChecks::new(universe, program);
    let functions: Vec<_> = program.functions.values().collect();
    let results: Vec<_> = (functions.into_par_iter())
        .map_init(Workspace::new, |workspace, function| {
            compile_method(&shared, workspace, function, checks.is_checked(function.method))
        })
        .collect();
    let mut compiled = results.into_iter().collect::<Result<Vec<_>, _>>()?;
    // In an open image, any chain of calls can follow the check before the call of an entry.
    let chains = 1 + u32::from(program.world.open.is_some());
    let stack_slack = chains * checks.slack(compiled.iter().map(|function| function.frame_size));
    let mut companions =
        Vec::from_iter(compiled.iter_mut().flat_map(|function| std::mem::take(&mut function.companions)));
    let asks_for_avx2 = !companions.is_empty();
    // The recorder takes all code up to the last method for Java's, and a wide loop has no frame.
    companions.sort_by_key(|function| matches!(function.name, Callee::WideLoop(..)));
    compiled.extend(companions);

    let (mut workspace, mut done, mut scanned) = (Workspace::new(), BTreeSet::new(), 0);
    let mut wanted = vec![Stub::Enter];
    while !wanted.is_empty() {
        for stub in wanted.drain(..).filter(|&stub| done.insert(stub)) {
            compiled.push(workspace.compile(&shared, Callee::Stub(stub), |emitter| stub.build(emitter))?);
        }
        let calls = compiled[scanned..].iter().flat_map(|function| &function.calls);
        wanted.extend(calls.filter_map(|call| if let Callee::Stub(stub) = call.1 { Some(stub) } else { None }));
        scanned = compiled.len();
    }
    let common_unwind = shared.machine.common_unwind();
    Ok(Code { stack_slack, common_unwind, asks_for_avx2, has_polls: is_threaded, ..text::join(&shared, compiled)? })
}
