//! The outputs that a run is asked for, which are opened and checked together.

use std::path::PathBuf;

use super::format::{Format, Holds};
use super::options::OutputOptions;
use super::output::{Output, OutputKind, format_of};
use super::render::Camera;
use crate::base::{Cause, Error, Notice, Result};

/// The names of a run's outputs, and how they are to be written.
#[derive(Clone, Debug, Default)]
pub(crate) struct OutputRequest {
    pub paths: Vec<PathBuf>,
    /// The format for standard output, and for names whose extension tells none.
    pub format: Option<Format>,
    pub options: OutputOptions,
}

impl OutputRequest {
    /// Checks that every output can be written in a run of this many frames. Standard output comes last, since its
    /// reader may be slow.
    pub fn open(&self, frames: u64) -> Result<Vec<Output>> {
        let mut paths: Vec<_> = self.paths.iter().collect();
        paths.sort_by_key(|path| path.as_os_str() == "-");
        let mut formats: Vec<_> = paths.iter().map(|path| format_of(path, self.format)).collect::<Result<_>>()?;
        // A matrix is usually named `.csv`, so such a name takes that format if it was asked for and no other has it.
        if let Some(asked) = self.format.filter(|asked| !formats.contains(asked))
            && let Some(shared) = formats.iter_mut().find(|format| asked.shares == Some(format.name()))
        {
            *shared = asked;
        }

        let mut outputs: Vec<Output> = Vec::new();
        for (path, format) in paths.iter().zip(formats) {
            let output = Output::with_format(path, format, &self.options)?;
            if let Some(earlier) = outputs.iter().position(|earlier| earlier.overlaps(&output, frames)) {
                let [first, second] = [paths[earlier], path].map(|path| path.display());
                let message = format!("{first} and {second} would write one file twice; give each output its own");
                return Err(Error::usage(message));
            }
            outputs.push(output);
        }
        Ok(outputs)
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
    let any = |uses: fn(Format) -> bool| kinds.iter().map(|kind| kind.format).any(uses);
    let is_timed = any(|format| format.holds == Holds::Animation);
    let is_colored = is_timed || any(|format| format.holds == Holds::Picture);
    let has_pixels = is_timed || any(|format| format.holds == Holds::Picture && format != Format::TERMINAL);
    let is_framed = is_colored || any(|format| matches!(format.holds, Holds::Array | Holds::Board));
    let has_alpha = any(|format| matches!(format.name(), "gif" | "apng" | "png" | "svg" | "webm"));
    let is_sheet = kinds.iter().any(|kind| kind.is_still && matches!(kind.format.name(), "png" | "svg"));
    let (figure, default) = (&options.figure, OutputOptions::default());
    let settings = [
        ("scale", options.scale.is_some(), has_pixels),
        ("delay", options.delay != default.delay, is_timed),
        ("theme", options.theme != default.theme, is_colored),
        ("alive", options.alive.is_some(), is_colored),
        ("dead", options.dead.is_some(), is_colored),
        ("coloring", options.coloring != default.coloring, is_colored),
        ("grid", options.grid, has_pixels),
        ("view", options.camera != default.camera, if options.camera == Camera::Zoom { is_colored } else { is_framed }),
        ("changes", options.counts_changes, any(|format| format.holds == Holds::Rows)),
        ("size", figure.size.is_some(), has_pixels),
        ("label", figure.label.is_some(), is_colored),
        ("plot", figure.has_plot, has_pixels),
        ("cell-shape", figure.shape != default.figure.shape, has_pixels),
        ("sheet", figure.sheet.is_some(), is_sheet),
        ("gap", figure.gap.is_some(), is_sheet && figure.sheet.is_some()),
        ("hold", figure.hold != default.figure.hold, is_timed),
        ("transparency", figure.is_transparent, has_alpha),
        ("margin", options.margin != default.margin, is_framed),
    ];
    settings.into_iter().filter(|(_, is_set, is_used)| *is_set && !is_used).map(|(name, ..)| name)
}
