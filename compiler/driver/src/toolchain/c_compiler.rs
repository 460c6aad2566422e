//! Asks the target's C compiler for the values of constant expressions. They are read from an object file, so nothing
//! is linked or run. Only a program that reaches a `@CStruct` or a `@CConstant` needs this.

use std::process::Command;
use std::{env, fs};

use anyhow::{Context, Result, ensure};
use object::{Architecture, BinaryFormat, Object, ObjectSection, ObjectSymbol};
use rimage_target::{Format, Isa, Target};
use rimage_universe::{CCompiler, Directives, Query};

pub struct Installed {
    target: Target,
    /// The program and its leading arguments.
    command: Vec<String>,
}

impl Installed {
    pub fn new(target: &Target) -> Installed {
        let is_for_host =
            target.isa.name() == env::consts::ARCH && (target.format == Format::MachO) == cfg!(target_os = "macos");
        let usual = match target.format {
            _ if is_for_host => "cc".into(),
            Format::MachO => "clang --target=arm64-apple-macos".into(),
            _ => format!("{}-linux-gnu-gcc", target.isa.name()),
        };
        let command = env::var("CC").ok().filter(|it| !it.trim().is_empty()).unwrap_or(usual);
        Installed { target: target.clone(), command: command.split_whitespace().map(str::to_owned).collect() }
    }

    fn values(&self, directives: &Directives, queries: &[Query]) -> Result<Vec<Vec<u8>>> {
        let (folder, program, target) = (tempfile::tempdir()?, &self.command[0], &self.target);
        let (source, object) = (folder.path().join("layout.c"), folder.path().join("layout.o"));
        fs::write(&source, source_text(directives, queries))?;
        let mut compiler = Command::new(program);
        compiler.args(&self.command[1..]).args(&directives.options).args(["-w", "-c", "-o"]).args([&object, &source]);
        let fix = format!("fix: install a C compiler for {}, and name it with CC", target.name);
        let run = compiler.output().map_err(|cause| anyhow::anyhow!("cannot run {program}: {cause}\n  {fix}"))?;
        ensure!(run.status.success(), "{program} says:\n{}", String::from_utf8_lossy(&run.stderr).trim_end());

        let bytes = fs::read(object)?;
        let file = object::File::parse(&*bytes)?;
        let architecture = if target.isa == Isa::X86_64 { Architecture::X86_64 } else { Architecture::Aarch64 };
        let is_for_mac = file.format() == BinaryFormat::MachO;
        ensure!(
            file.architecture() == architecture && is_for_mac == (target.format == Format::MachO),
            "{program} compiles for another system\n  {fix}"
        );
        let data = |name: String| {
            let symbol = file.symbol_by_name(&if is_for_mac { format!("_{name}") } else { name })?;
            let section = file.section_by_index(symbol.section_index()?).ok()?;
            section.data().ok()?.get(usize::try_from(symbol.address() - section.address()).ok()?..)
        };
        let value = |index: usize| {
            let (size, rest) = data(format!("rimage_{index}"))?.split_first_chunk()?;
            Some(rest.get(..usize::try_from(u64::from_le_bytes(*size)).ok()?)?.to_vec())
        };
        (0..queries.len()).map(value).collect::<Option<_>>().with_context(|| format!("{program} gave no constants"))
    }
}

/// Each value follows its size, since Mach-O's symbols have none.
fn source_text(directives: &Directives, queries: &[Query]) -> String {
    let macros = directives.macros.iter().map(|it| format!("#define {it}\n"));
    let headers = directives.headers.iter().map(|it| format!("#include {it}\n"));
    let constants = queries.iter().enumerate().map(|(index, query)| {
        let (member, size, value) = match query {
            Query::Integer(value) => ("long long value".into(), "8".into(), format!("(long long) ({value})")),
            Query::Real(value) => ("double value".into(), "8".into(), value.clone()),
            Query::Text(value) => (format!("char value[sizeof {value}]"), format!("sizeof {value} - 1"), value.clone()),
        };
        format!("const struct {{ long long size; {member}; }} rimage_{index} = {{ {size}, {value} }};\n")
    });
    macros.chain(headers).chain(constants).collect()
}

impl CCompiler for Installed {
    fn evaluate(&self, directives: &Directives, queries: &[Query]) -> Result<Vec<Vec<u8>>, String> {
        self.values(directives, queries).map_err(|error| format!("{error:#}"))
    }
}
