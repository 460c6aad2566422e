//! Runs Cranelift on one function, and extracts from the result what the image needs.

use cranelift_codegen::control::ControlPlane;
use cranelift_codegen::ir::{ExternalName, LibCall};
use cranelift_codegen::isa::{self, OwnedTargetIsa};
use cranelift_codegen::settings::{self, Configurable};
use cranelift_codegen::{CompiledCode, Context, FinalizedMachExceptionHandler, FinalizedRelocTarget};
use cranelift_frontend::{FunctionBuilder, FunctionBuilderContext};
use rimage_abi::sites::{Handler, SLOT_SIZE};
use rimage_target::{Isa, Target};
use rimage_universe::MethodId;

use crate::emit::{Callee, Emitter, FIRST_FAULT, Native, Notes};
use crate::shorten::{Offsets, shorten};
use crate::{Details, Error, Options, Shared, Site, source_locations};

/// The size of the saved frame pointer and the return address.
const FRAME_RECORD_SIZE: u32 = 16;

/// What [`Callee::WithFma`] may use besides the target's features.
const WITH_FMA: [&str; 3] = ["avx", "avx2", "fma"];

pub(crate) struct Machine {
    plain: OwnedTargetIsa,
    /// For a target on which only some CPUs fuse a multiplication with an addition.
    pub with_fma: Option<OwnedTargetIsa>,
}

impl Machine {
    pub fn new(target: &Target, options: &Options) -> Result<Machine, Error> {
        let fail = |cause: &dyn std::fmt::Display| Error { what: target.name.clone(), cause: cause.to_string() };
        let verify = if options.verify { "true" } else { "false" };
        let mut flags = settings::builder();
        for (name, value) in [
            ("opt_level", if options.quick { "none" } else { "speed" }),
            ("enable_pinned_reg", "true"),
            ("use_colocated_libcalls", "true"),
            ("preserve_frame_pointers", "true"),
            ("unwind_info", if options.debug { "true" } else { "false" }),
            ("machine_code_cfg_info", "true"),
            ("enable_verifier", verify),
            ("regalloc_checker", verify),
        ] {
            flags.set(name, value).map_err(|error| fail(&error))?;
        }
        let with = |more: &[&str]| {
            let mut isa = isa::lookup_by_name(target.isa.name()).map_err(|error| fail(&error))?;
            for feature in target.features.iter().map(String::as_str).chain(more.iter().copied()) {
                isa.enable(&format!("has_{feature}")).map_err(|error| fail(&error))?;
            }
            isa.finish(settings::Flags::new(flags.clone())).map_err(|error| fail(&error))
        };
        let may_lack_fma = target.isa == Isa::X86_64 && !target.has_feature("fma");
        Ok(Machine { plain: with(&[])?, with_fma: may_lack_fma.then(|| with(&WITH_FMA)).transpose()? })
    }

    pub fn common_unwind(&self) -> Option<cranelift_codegen::gimli::write::CommonInformationEntry> {
        self.plain.create_systemv_cie().filter(|_| self.plain.flags().unwind_info())
    }
}

/// A function's code. Offsets count from its start.
pub(crate) struct Compiled {
    pub name: Callee,
    pub bytes: Vec<u8>,
    pub alignment: u32,
    /// The offset to patch and the callee of each direct call.
    pub calls: Vec<(u32, Callee)>,
    pub sites: Vec<Site>,
    pub details: Details,
    /// The function's stack usage, not counting the arguments that it passes on the stack.
    pub frame_size: u32,
    /// The further pieces of code that only this one calls.
    pub companions: Vec<Compiled>,
}

impl Compiled {
    fn wide_loop(method: MethodId, (number, bytes): (u16, Vec<u8>)) -> Compiled {
        let (calls, sites, details, companions) = Default::default();
        let name = Callee::WideLoop(method, number);
        Compiled { name, bytes, alignment: 16, calls, sites, details, frame_size: 0, companions }
    }
}

/// Memory that one thread reuses from function to function.
pub(crate) struct Workspace {
    context: Context,
    builder: FunctionBuilderContext,
}

impl Workspace {
    pub fn new() -> Workspace {
        Workspace { context: Context::new(), builder: FunctionBuilderContext::new() }
    }

    pub fn compile(
        &mut self,
        shared: &Shared,
        name: Callee,
        build: impl FnOnce(&mut Emitter),
    ) -> Result<Compiled, Error> {
        let with_fma = shared.machine.with_fma.as_ref().filter(|_| matches!(name, Callee::WithFma(_)));
        let isa = &**with_fma.unwrap_or(&shared.machine.plain);
        let fail = |cause: String| Error { what: name.describe(shared.universe), cause };
        self.context.clear();
        self.context.func.signature = name.signature(shared.universe);
        if shared.options.debug {
            self.context.func.collect_debug_info();
        }
        let mut emitter = Emitter::new(shared, FunctionBuilder::new(&mut self.context.func, &mut self.builder));
        build(&mut emitter);
        let notes = emitter.finish(isa.frontend_config());
        let code = if shared.options.positions {
            source_locations::compile(&mut self.context, isa)
        } else {
            let outcome =
                self.context.compile(isa, &mut ControlPlane::default()).map(drop).map_err(|error| error.inner);
            outcome.map(|()| self.context.take_compiled_code().expect("it has just been compiled"))
        };

        let code = &code.map_err(|error| fail(format!("{error:?}")))?;
        let names = self.context.func.params.user_named_funcs();
        let frame_size = code.buffer.frame_layout().map_or(0, |frame| frame.frame_to_fp_offset);
        let (mut bytes, offsets) = match shared.target.isa {
            Isa::X86_64 => shorten(code.buffer.data(), &code.bb_starts, frame_size),
            Isa::Aarch64 => (code.buffer.data().to_vec(), Offsets::default()),
        };
        let calls = code.buffer.relocs().iter().map(|relocation| match &relocation.target {
            FinalizedRelocTarget::ExternalName(ExternalName::User(callee)) => {
                Ok((offsets.get(relocation.offset), notes.callees[names[*callee].index as usize]))
            }
            FinalizedRelocTarget::ExternalName(ExternalName::LibCall(call @ (LibCall::FmaF32 | LibCall::FmaF64))) => {
                let native = if *call == LibCall::FmaF32 { Native::FloatFma } else { Native::Fma };
                Ok((offsets.get(relocation.offset), Callee::Native(native)))
            }
            other => Err(fail(format!("it needs {other:?}"))),
        });
        if shared.target.has_apple_abi() && self.context.func.signature.call_conv == isa::CallConv::PreserveAll {
            leave_x18_alone(&mut bytes);
        }
        if shared.target.may_run_on_cortex_a53() {
            crate::cortex_a53::avoid_erratum_835769(&mut bytes);
        }
        let moved = |offset| offsets.get(offset).min(bytes.len() as u32);
        let details = shared.options.positions.then(|| Details::of(code, &notes, isa, shared.target.isa, &moved));
        Ok(Compiled {
            name,
            bytes,
            alignment: code.buffer.alignment.max(notes.alignment),
            calls: calls.collect::<Result<_, _>>()?,
            sites: sites(code, &notes, &offsets),
            frame_size: frame_size + FRAME_RECORD_SIZE,
            details: details.unwrap_or_default(),
            companions: match name {
                Callee::Java(method) => {
                    notes.wide_loops.iter().map(|it| Compiled::wide_loop(method, it.clone())).collect()
                }
                _ => Vec::new(),
            },
        })
    }
}

/// Replaces x18 by the zero register in pushes and pops. Apple reserves x18, and although Cranelift never allocates it,
/// a function that preserves all registers still saves and restores it.
fn leave_x18_alone(code: &mut [u8]) {
    const REGISTER: u32 = 31;
    /// The encodings of `stp _, _, [sp, #-16]!` and `ldp _, _, [sp], #16`. `FIELDS` has the bit positions of their
    /// registers.
    const PAIRS: [u32; 2] = [0xa9bf_03e0, 0xa8c1_03e0];
    const FIELDS: [u32; 2] = [0, 10];
    for bytes in code.as_chunks_mut().0 {
        let word = u32::from_le_bytes(*bytes);
        let is_pair = PAIRS.contains(&FIELDS.iter().fold(word, |word, field| word & !(REGISTER << field)));
        if let Some(field) = FIELDS.iter().find(|&field| is_pair && word >> field & REGISTER == 18) {
            *bytes = (word | REGISTER << field).to_le_bytes();
        }
    }
}

/// Matches the calls that Cranelift emitted with their notes. A call's source location is the index of its note.
fn sites(code: &CompiledCode, notes: &Notes, offsets: &Offsets) -> Vec<Site> {
    let locations = code.buffer.get_srclocs_sorted();
    let frame = code.buffer.frame_layout().expect("Cranelift reports the frame of a whole function");
    let slots_distance = notes.slots.map_or(0, |slots| frame.frame_to_fp_offset - frame.stackslots[slots].offset);
    let sites = code.buffer.call_sites().filter_map(|call| {
        let location = locations.get(locations.partition_point(|location| location.end < call.ret_addr))?;
        let note = notes.sites.get(location.loc.bits() as usize).filter(|_| location.start < call.ret_addr)?;
        let handler = call.exception_handlers.iter().find_map(|handler| match *handler {
            FinalizedMachExceptionHandler::Default(landing) => {
                Some(Handler { landing: offsets.get(landing), frame_size: call.frame_offset? })
            }
            _ => None,
        });
        let roots = note.slots.iter().map(|slot| slots_distance - slot * SLOT_SIZE).collect();
        Some(Site { offset: offsets.get(call.ret_addr), roots, handler, position: note.position, is_fault: false })
    });
    let faults = code.buffer.traps().iter().filter_map(|trap| {
        let position = Some(*notes.faults.get(usize::from(trap.code.as_raw().get().checked_sub(FIRST_FAULT)?))?);
        Some(Site { offset: offsets.get(trap.offset) + 1, position, is_fault: true, ..Site::default() })
    });
    let mut sites: Vec<Site> = sites.chain(faults).collect();
    sites.sort_by_key(|site| site.offset);
    sites
}
