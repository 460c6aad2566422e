//! The options of profile-guided optimization.

use std::path::PathBuf;

use anyhow::{Context, Result, anyhow, ensure};
use clap::Args;
use rimage_opt::Profile;
use rimage_target::Target;
use rimage_universe::Universe;

#[derive(Args, Clone)]
pub struct ProfileOptions {
    /// Build an executable that writes a profile to default.iprof when it ends
    #[arg(long, conflicts_with = "pgo")]
    pub pgo_instrument: bool,
    /// Optimize with these profiles [default: default.iprof]
    #[arg(long, value_name = "FILES", value_delimiter = ',', num_args = 0..=1, require_equals = true)]
    #[arg(default_missing_value = "default.iprof")]
    pub pgo: Vec<PathBuf>,
}

impl ProfileOptions {
    /// Reads the profiles and returns their sum, if there are any. This must run before the analysis.
    pub fn prepare(&self, universe: &mut Universe, target: &Target) -> Result<Option<Profile>> {
        if self.pgo_instrument {
            ensure!(
                target.board.is_none(),
                "{} has no files to write a profile to\n  fix: take the profile on Linux, and give it to this build",
                target.name
            );
            universe.options.is_instrumented = true;
        }
        let mut profile = Profile::default();
        for path in &self.pgo {
            let subject = format!("cannot use the profile {}", path.display());
            let text = rimage_input::read_text(path).with_context(|| subject.clone())?;
            let fix = "run an executable built with --pgo-instrument, which writes a new one";
            profile.add(&text).map_err(|cause| anyhow!("{subject}: {cause}\n  fix: {fix}"))?;
        }
        Ok((!self.pgo.is_empty()).then_some(profile))
    }
}
