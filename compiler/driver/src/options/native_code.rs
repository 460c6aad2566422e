//! The options for C code: objects to link with, and building a shared library.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use anyhow::{Result, ensure};
use clap::Args;
use rimage_analysis::Program;
use rimage_image::NativeCode;
use rimage_target::{Isa, Runtime, Target};
use rimage_universe::well_known::member;
use rimage_universe::{Convention, EntryPoint, Insn, NativeAccess, Origin, Phase, Universe};

#[derive(Args)]
pub struct NativeOptions {
    /// Build a shared library of the @CEntryPoint methods, with C headers beside it
    #[arg(long = "shared", id = "is_shared")]
    pub is_shared: bool,
    /// Link with a C object, archive or library, for java.lang.foreign, JNI and @CFunction to call
    #[arg(long, value_name = "FILE")]
    pub link: Vec<PathBuf>,
}

/// Returns the built-in glibc target for an ISA.
pub fn glibc_target(isa: Isa) -> Target {
    let is_match = |target: &Target| target.runtime == Runtime::Glibc && target.isa == isa;
    Target::built_in().into_iter().find(is_match).expect("every ISA has one")
}

/// Reads the objects to link with, and tells the runtime's Java code which native code it can call.
pub fn prepare(options: &NativeOptions, universe: &mut Universe, target: &Target) -> Result<NativeCode> {
    let with_glibc = glibc_target(target.isa).name;
    ensure!(
        !options.is_shared || target.runtime.loads_libraries(),
        "a shared library needs a dynamic linker, which {} does not have\n  fix: add --target {with_glibc}",
        target.name
    );
    let code = NativeCode::read(&options.link, target)?;
    let convention = match target.isa {
        Isa::X86_64 => Convention::SystemV,
        Isa::Aarch64 if target.has_apple_abi() => Convention::Apple,
        Isa::Aarch64 => Convention::Aapcs64,
    };
    universe.options.native = NativeAccess {
        convention: Some(convention),
        loads_libraries: target.runtime.loads_libraries(),
        linked_symbols: code.symbols.clone(),
        dynamic_target: with_glibc,
    };
    Ok(code)
}

/// Returns a warning if the program may load a native library and the target cannot.
pub fn warning(universe: &mut Universe, program: &Program, target: &Target) -> Option<String> {
    if universe.can_call_native_code() {
        return None;
    }
    let methods = program.functions.values().flat_map(|function| function.positions.values()).map(|at| at.method);
    let own: BTreeSet<_> =
        methods.filter(|&method| universe[universe[method].owner].origin == Origin::Application).collect();
    let mut callers = BTreeSet::new();
    for method in own {
        let code = universe.code(method, Phase::Run);
        let loads = |insn: &Insn| {
            let (Insn::InvokeStatic(callee) | Insn::InvokeVirtual(callee) | Insn::InvokeDirect(callee)) = *insn else {
                return false;
            };
            matches!(
                (&*universe[universe[callee].owner].name, &*universe[callee].name),
                member!(System.{load, loadLibrary}) | member!(Runtime.{load, loadLibrary})
            )
        };
        callers.extend(code.insns.iter().any(loads).then(|| universe.describe_method(method)));
    }
    let (first, name, with_glibc) = (callers.first()?, &target.name, glibc_target(target.isa).name);
    Some(format!(
        "{first} may load a native library, which throws UnsatisfiedLinkError in an image for {name}\n  \
         fix: if the program needs the library, build it with --target {with_glibc}"
    ))
}

/// Returns the path and the text of the C header for the shared library at `library`.
pub fn header(library: &Path, entry_points: &[EntryPoint]) -> (PathBuf, String) {
    let stem = library.file_stem().unwrap_or_default().to_string_lossy();
    let guard = format!("RIMAGE_{}_H", stem.to_ascii_uppercase().replace(|it: char| !it.is_ascii_alphanumeric(), "_"));
    let declarations: String = entry_points.iter().flat_map(|it| &it.declaration).map(|it| format!("{it}\n")).collect();
    let text = format!(
        "#ifndef {guard}\n#define {guard}\n\n#include <stdbool.h>\n#include <stddef.h>\n\
         #include \"graal_isolate.h\"\n\n\
         #ifdef __cplusplus\nextern \"C\" {{\n#endif\n\n{declarations}\n#ifdef __cplusplus\n}}\n#endif\n#endif\n"
    );
    (library.with_extension("h"), text)
}
