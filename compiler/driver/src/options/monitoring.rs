//! `--enable-monitoring`, which builds in the run-time options and signals that start a recording or a heap dump.

use anyhow::{Result, ensure};
use clap::ValueEnum;
use rimage_abi::image::flag;
use rimage_target::Target;
use rimage_universe::Universe;

#[derive(Clone, Copy, PartialEq, ValueEnum)]
pub enum Monitoring {
    /// Heap dumps on SIGUSR1 and on OutOfMemoryError
    Heapdump,
    /// The flight recorder
    Jfr,
    /// Thread dumps on SIGQUIT, which every image has
    Threaddump,
    /// All of these
    All,
}

impl Monitoring {
    pub fn is_among(self, chosen: &[Monitoring]) -> bool {
        chosen.contains(&self) || chosen.contains(&Monitoring::All)
    }
}

/// Tells `rimage.rt.management.Monitoring` what was chosen.
pub fn prepare(chosen: &[Monitoring], universe: &mut Universe, target: &Target) -> Result<()> {
    let options = &mut universe.options;
    options.dumps_heap = Monitoring::Heapdump.is_among(chosen);
    options.has_flight_recorder = Monitoring::Jfr.is_among(chosen);
    ensure!(
        target.board.is_none() || !(options.dumps_heap || options.has_flight_recorder),
        "monitoring writes files, and {} has none\n  fix: leave out --enable-monitoring",
        target.name
    );
    Ok(())
}

/// Returns the header flags that tell the runtime which monitoring options the image accepts.
pub fn flags(chosen: &[Monitoring]) -> u32 {
    let tools = [(Monitoring::Heapdump, flag::DUMPS_HEAP), (Monitoring::Jfr, flag::RECORDS)];
    tools.into_iter().filter(|(tool, _)| tool.is_among(chosen)).map(|(_, flag)| flag).sum()
}
