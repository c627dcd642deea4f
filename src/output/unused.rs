//! Which settings would change nothing in the outputs.

use super::format::{Format, Holds};
use super::options::OutputOptions;
use super::output::Output;
use crate::output::picture::Framing;

impl OutputOptions {
    /// The settings that differ from their defaults, and that none of the outputs uses.
    pub(crate) fn unused_by(&self, outputs: &[Output]) -> impl Iterator<Item = &'static str> + use<> {
        let any = |uses: fn(Format) -> bool| outputs.iter().map(Output::format).any(uses);
        let is_timed = any(|format| format.holds == Holds::Animation);
        let is_colored = is_timed || any(|format| format.holds == Holds::Picture);
        let has_pixels = is_timed || any(|format| format.holds == Holds::Picture && format != Format::TERMINAL);
        let is_framed = is_colored || any(|format| matches!(format.holds, Holds::Array | Holds::Board));
        let has_alpha = any(|format| matches!(format.name(), "gif" | "apng" | "png" | "svg" | "webm"));
        let is_sheet =
            outputs.iter().any(|output| output.is_still() && matches!(output.format().name(), "png" | "svg"));
        let (figure, default) = (&self.figure, Self::default());
        let settings = [
            ("scale", self.scale.is_some(), has_pixels),
            ("delay", self.delay != default.delay, is_timed),
            ("theme", self.theme != default.theme, is_colored),
            ("alive", self.alive.is_some(), is_colored),
            ("dead", self.dead.is_some(), is_colored),
            ("coloring", self.coloring != default.coloring, is_colored),
            ("grid", self.grid, has_pixels),
            (
                "view",
                self.framing != default.framing,
                if self.framing == Framing::Zoom { is_colored } else { is_framed },
            ),
            ("changes", self.counts_changes, any(|format| format.holds == Holds::Rows)),
            ("size", figure.size.is_some(), has_pixels),
            ("label", figure.label.is_some(), is_colored),
            ("plot", figure.has_plot, has_pixels),
            ("cell-shape", figure.shape != default.figure.shape, has_pixels),
            ("sheet", figure.sheet.is_some(), is_sheet),
            ("gap", figure.gap.is_some(), is_sheet && figure.sheet.is_some()),
            ("hold", figure.hold != default.figure.hold, is_timed),
            ("transparency", figure.is_transparent, has_alpha),
            ("margin", self.margin != default.margin, is_framed),
        ];
        settings.into_iter().filter(|(_, is_set, is_used)| *is_set && !is_used).map(|(name, ..)| name)
    }
}
