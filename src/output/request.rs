//! The outputs that a run is asked for, which are opened and checked together.

use std::path::PathBuf;
use std::sync::Arc;

use super::format::Format;
use super::options::{OutputOptions, Uses};
use super::output::{Output, OutputKind, format_of};
use crate::base::files::{Carrier, Destination, FileName, InputFile};
use crate::base::{Cause, Notice, Result};

/// The names of a run's outputs, and how they are to be written.
#[derive(Clone, Debug, Default)]
pub(crate) struct OutputRequest {
    pub paths: Vec<PathBuf>,
    /// The format for standard output, and for names whose extension tells none.
    pub format: Option<Format>,
    pub options: OutputOptions,
    /// Takes the files away, if they are not to be written on this machine.
    pub carrier: Option<Arc<dyn Carrier>>,
}

impl OutputRequest {
    /// Checks that every output can be written. Standard output comes last, since its reader may be slow.
    pub fn open(&self) -> Result<Vec<Output>> {
        let open = |(path, format): (&PathBuf, _)| Output::open(path, format, &self.options, self.carrier.clone());
        self.formats()?.into_iter().map(open).collect()
    }

    /// What the outputs write in a run of this many frames. A single file may take the place of a pattern in its own
    /// format, whether or not either is gzipped.
    pub fn destinations(&self, frames: u64) -> Result<Vec<Destination>> {
        let destination = |(path, format): (&PathBuf, Format)| {
            let name = (path.as_os_str() != "-").then(|| FileName::parse(path));
            let is_single = matches!(name, Some(FileName::Single(_)));
            Destination { name, frames, replaces: is_single.then(|| format.name().trim_end_matches(".gz")) }
        };
        Ok(self.formats()?.into_iter().map(destination).collect())
    }

    /// The files that the options were read from, which no output may replace.
    pub fn inputs(&self) -> impl Iterator<Item = InputFile> {
        self.options.figure.font.iter().filter_map(|font| font.path().map(InputFile::file))
    }

    /// Each path with its format, and standard output last.
    fn formats(&self) -> Result<Vec<(&PathBuf, Format)>> {
        let (streams, mut paths): (Vec<_>, Vec<_>) = self.paths.iter().partition(|path| path.as_os_str() == "-");
        paths.extend(streams);
        let mut formats: Vec<_> = paths.iter().map(|path| format_of(path, self.format)).collect::<Result<_>>()?;
        // A matrix is usually named `.csv`. So `--format matrix -o a.csv` writes a matrix, unless another output has
        // already taken that format.
        if let Some(asked) = self.format.filter(|asked| !formats.contains(asked))
            && let Some(shared) = formats.iter_mut().find(|format| asked.shares == Some(format.name()))
        {
            *shared = asked;
        }
        Ok(paths.into_iter().zip(formats).collect())
    }

    /// A warning for each setting that changes nothing in outputs of these kinds. `of_frames` names the settings that
    /// were given to choose the frames, which matter only to an output that shows more than the last.
    pub fn warnings(&self, kinds: &[OutputKind], of_frames: &[&'static str]) -> Vec<Notice> {
        let mut warnings = Vec::new();
        if self.format.is_some_and(|format| kinds.iter().all(|kind| kind.format != format)) {
            let warning = "the format that was given does nothing, since each output's extension picks its own";
            warnings.push(Notice::warning(warning).because(Cause::FormatIgnored));
        }
        let options = &self.options;
        if options.grid_color.is_some() && !options.grid {
            let warning = Notice::warning("the colour of the grid does nothing, since there is no grid");
            warnings.push(warning.because(Cause::NeedsGrid));
        }
        let has_frames = kinds.iter().any(|kind| kind.wants_every_frame(options) || kind.lead_in(options) > 0);
        let of_frames = of_frames.iter().copied().filter(|_| !has_frames);
        warnings.extend(unused_settings(options, kinds).chain(of_frames).map(|setting| {
            Notice::warning(format_args!("no output uses the setting `{setting}`"))
                .because(Cause::SettingUnused { setting })
        }));
        warnings
    }
}

/// The settings that differ from their defaults, and that none of the outputs uses.
fn unused_settings(options: &OutputOptions, kinds: &[OutputKind]) -> impl Iterator<Item = &'static str> {
    let is_used = |group: Uses| match group {
        Uses::Sheet => options.figure.sheet.is_some() && kinds.iter().any(|kind| kind.can_be_sheet()),
        Uses::Changes if options.draws_changes() && kinds.iter().any(|kind| kind.format.uses(Uses::Pixels)) => true,
        group => kinds.iter().any(|kind| kind.format.uses(group)),
    };
    options.changed_settings().filter(move |(_, group)| !is_used(*group)).map(|(name, _)| name)
}
