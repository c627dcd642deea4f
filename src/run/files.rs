//! The files that a builder's options read and write, which are checked against each other before the work.

use std::path::PathBuf;

use super::builder::RunBuilder;
use super::resolve::rule_inputs;
use crate::base::Result;
use crate::base::files::{Destination, InputFile, JobFiles};
use crate::output::TableOutput;
use crate::pattern::Configuration;

impl RunBuilder {
    /// Refuses the outputs of a run from `start` if two are one file, or one is a file that the start was read from.
    /// `others` are any further files that the run writes.
    pub(super) fn check_files(&self, start: &Configuration, others: &[PathBuf]) -> Result<()> {
        let request = self.request();
        let frames = request.goal.resolve()?.schedule.frames().at_most(u64::MAX);
        let others = others.iter().map(|path| Destination::single(Some(path)));
        let outputs = request.outputs.destinations(frames)?.into_iter().chain(others);
        JobFiles::reading(start.inputs().iter().cloned().chain(request.outputs.inputs())).writing(outputs).map(drop)
    }

    /// Refuses a table that would be written over one of the patterns, those in a folder included, or over a file of
    /// their rules. It is for a program that writes [identities](RunBuilder::identify) or a
    /// [census](RunBuilder::census) to that table. A run, a sweep and a census of soups check their own outputs.
    ///
    /// ```
    /// use life::{Cause, Run, TableOutput};
    ///
    /// # let folder = tempfile::tempdir()?;
    /// # let path = folder.path().join("board.csv");
    /// std::fs::write(&path, "0,1,0\n0,0,1\n1,1,1\n")?;
    /// let run = Run::builder().pattern_named(path.display().to_string());
    /// let refusal = run.check_table(&TableOutput::new(&path, None)?).unwrap_err();
    /// assert_eq!(refusal.cause(), Some(&Cause::OutputIsInput));
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    ///
    /// # Errors
    ///
    /// If the table is an input, or a folder cannot be read or holds no patterns.
    pub fn check_table(&self, table: &TableOutput) -> Result<()> {
        // Only a pattern's content tells its rule, and reading it is in vain if the table can destroy nothing.
        if !table.meets_content() {
            return Ok(());
        }
        let start = &self.request().start;
        let mut inputs = rule_inputs(&start.choose_rule(None));
        for part in &start.parts {
            for part in if part.is_stream() { vec![part.clone()] } else { part.expanded()? } {
                match part.name() {
                    // A stream can be read only once, which is left to the work itself.
                    Some("-") => inputs.push(InputFile::stdin()),
                    Some(name) if part.is_stream() => inputs.push(InputFile::file(name)),
                    _ => match part.read(&start.reading) {
                        Ok(pattern) => {
                            inputs.extend(rule_inputs(&start.choose_rule(Some(&pattern))));
                            inputs.extend(pattern.source.input);
                        }
                        Err(error) => inputs.extend(InputFile::behind(&error)),
                    },
                }
            }
        }
        JobFiles::reading(inputs).writing([table.destination()]).map(drop)
    }
}
