//! The CPUs that `-march` can name, as `native-image` spells them.

use crate::{Error, Isa, Target};

const X86_64_V2: &[&str] = &["sse3", "ssse3", "sse41", "sse42", "popcnt"];
const X86_64_V3: &[&str] =
    &["sse3", "ssse3", "sse41", "sse42", "popcnt", "avx", "avx2", "bmi1", "bmi2", "lzcnt", "fma"];

impl Isa {
    /// Returns each CPU's name, with the features that generated code may use on it. The first CPU is the most
    /// compatible.
    pub fn cpus(self) -> &'static [(&'static str, &'static [&'static str])] {
        match self {
            Isa::X86_64 => &[
                ("x86-64-v2", X86_64_V2),
                ("x86-64-v3", X86_64_V3),
                ("x86-64-v4", X86_64_V3),
                ("haswell", X86_64_V3),
                ("skylake", X86_64_V3),
                ("skylake-avx512", X86_64_V3),
            ],
            Isa::Aarch64 => &[("armv8-a", &[]), ("armv8-a+lse", &["lse"]), ("armv8.1-a", &["lse"])],
        }
    }
}

impl Target {
    /// Replaces the target's features with those of the named CPU. `compatibility` names the baseline, and `native`
    /// this machine.
    pub fn select_cpu(&mut self, name: &str) -> Result<(), Error> {
        let cpus = self.isa.cpus();
        let features = match name {
            "compatibility" => cpus[0].1.to_vec(),
            "native" if self.isa.name() == std::env::consts::ARCH => native_features(),
            "native" => return Err(Error::NotNative { target: self.name.clone() }),
            _ => match cpus.iter().find(|cpu| cpu.0 == name) {
                Some(cpu) => cpu.1.to_vec(),
                None => {
                    let known = cpus.iter().map(|cpu| cpu.0).collect();
                    return Err(Error::UnknownCpu { name: name.into(), target: self.name.clone(), known });
                }
            },
        };
        self.features = features.into_iter().map(Into::into).collect();
        Ok(())
    }
}

fn native_features() -> Vec<&'static str> {
    #[cfg(target_arch = "x86_64")]
    let (baseline, optional) = (
        X86_64_V2,
        [
            ("avx", is_x86_feature_detected!("avx")),
            ("avx2", is_x86_feature_detected!("avx2")),
            ("bmi1", is_x86_feature_detected!("bmi1")),
            ("bmi2", is_x86_feature_detected!("bmi2")),
            ("lzcnt", is_x86_feature_detected!("lzcnt")),
            ("fma", is_x86_feature_detected!("fma")),
        ],
    );
    #[cfg(target_arch = "aarch64")]
    let (baseline, optional): (&[&str], _) = (&[], [("lse", std::arch::is_aarch64_feature_detected!("lse"))]);
    baseline.iter().copied().chain(optional.into_iter().filter(|it| it.1).map(|it| it.0)).collect()
}
