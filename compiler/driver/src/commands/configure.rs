//! `rimage configure`: makes one folder of metadata from several.

use std::path::PathBuf;

use anyhow::{Result, ensure};
use clap::{ArgGroup, Args, Subcommand};
use rimage_recording::{CallTree, Conditions, Facts, Filter, Folder, PARTIAL_FILE, Start};

#[derive(Subcommand)]
pub enum ConfigureCommand {
    /// Merge, subtract and filter metadata
    #[command(group = ArgGroup::new("inputs").required(true).multiple(true).args(["input_dir", "trace_input"]))]
    Generate {
        /// A folder of metadata, in any format that the build reads
        #[arg(long, value_name = "DIR")]
        input_dir: Vec<PathBuf>,
        /// A file from the agent's option trace-output
        #[arg(long, value_name = "FILE")]
        trace_input: Vec<PathBuf>,
        /// Leave out the lookups in a trace that the excluded classes made
        #[arg(long, value_name = "FILE", requires = "trace_input")]
        caller_filter_file: Vec<PathBuf>,
        /// Leave out the entries for the excluded classes
        #[arg(long, value_name = "FILE")]
        access_filter_file: Vec<PathBuf>,
        #[command(flatten)]
        output: Output,
    },
    /// Make conditional metadata from the partial results of the agent's runs
    GenerateConditional {
        /// A folder from the agent's option experimental-conditional-config-part
        #[arg(long, value_name = "DIR", required = true)]
        input_dir: Vec<PathBuf>,
        /// Only the included classes become conditions
        #[arg(long, value_name = "FILE", required = true)]
        user_code_filter: Vec<PathBuf>,
        /// The excluded classes are in no entry and no condition
        #[arg(long, value_name = "FILE")]
        class_name_filter: Vec<PathBuf>,
        #[command(flatten)]
        output: Output,
    },
}

#[derive(Args)]
pub struct Output {
    /// Leave out what the metadata in this folder says
    #[arg(long, value_name = "DIR")]
    omit_from_input_dir: Vec<PathBuf>,
    /// The folder to write reachability-metadata.json to
    #[arg(long, value_name = "DIR", required = true)]
    output_dir: Vec<PathBuf>,
}

pub fn run(command: ConfigureCommand) -> Result<()> {
    let mut tree = CallTree::default();
    let (mut facts, output) = match command {
        ConfigureCommand::Generate { input_dir, trace_input, caller_filter_file, access_filter_file, output } => {
            trace_input.iter().try_for_each(|file| tree.read_file(file))?;
            let mut facts = tree.facts(&Filter::read(&caller_filter_file)?);
            input_dir.iter().try_for_each(|folder| facts.read_folder(folder))?;
            facts.filter(&Filter::read(&access_filter_file)?);
            (facts, output)
        }
        ConfigureCommand::GenerateConditional { input_dir, user_code_filter, class_name_filter, output } => {
            for file in input_dir.iter().map(|folder| folder.join(PARTIAL_FILE)) {
                let fix = "run the agent with the option experimental-conditional-config-part";
                ensure!(file.exists(), "there is no {}\n  fix: {fix}", file.display());
                tree.read_file(&file)?;
            }
            let (user_code, class_names) = (Filter::read(&user_code_filter)?, Filter::read(&class_name_filter)?);
            (tree.conditional_facts(&Conditions { user_code, class_names }), output)
        }
    };
    let mut omitted = Facts::default();
    output.omit_from_input_dir.iter().try_for_each(|folder| omitted.read_folder(folder))?;
    facts.subtract(&omitted);
    Ok(output.output_dir.iter().try_for_each(|folder| Folder::open(folder, Start::Merge)?.store(&facts))?)
}
