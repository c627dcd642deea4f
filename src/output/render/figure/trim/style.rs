//! The sizes of a figure's text and lines, which grow with the picture.

use crate::output::render::figure::items::{Area, Item};
use crate::output::render::figure::shape::{Extent, Size, grown, intersection};

/// The smallest text that is chosen for a caption, and the smallest that any text shrinks to.
const USUAL_SIZE: f64 = 13.0;
const LEAST_SIZE: f64 = 10.0;

/// So many ems fill the width of a picture, or twice its height if that is less.
const EMS_ACROSS_PICTURE: f64 = 44.0;
/// One of several panels has room for at least this many.
const EMS_ACROSS_PANEL: f64 = 13.0;

/// Sizes in pixels.
#[derive(Clone, Copy)]
pub(in crate::output::render::figure) struct Style {
    /// The em of captions and notes.
    pub text: f64,
    /// The em of the numbers on axes.
    pub numbers: f64,
    /// The width of lines, which is a whole number.
    pub pen: f64,
    /// Whether the user has chosen the size of text, so that none may shrink.
    pub is_fixed: bool,
}

impl Style {
    /// The style for a picture and its panels of about these sizes.
    pub fn new(font_size: Option<f64>, whole: Size, panel: Size) -> Self {
        let extent = |size: Size| size.width.min(2.0 * size.height);
        let suiting = (extent(whole) / EMS_ACROSS_PICTURE).min(extent(panel) / EMS_ACROSS_PANEL);
        let text = font_size.unwrap_or(suiting.round().clamp(USUAL_SIZE, 400.0));
        let numbers = font_size.unwrap_or((0.75 * text).round().max(LEAST_SIZE + 1.0));
        Self { text, numbers, pen: (text / 20.0).round().max(1.0), is_fixed: font_size.is_some() }
    }

    /// The size below which a long text is broken into lines instead.
    pub fn least_text(self) -> f64 {
        if self.is_fixed { self.text } else { (0.65 * self.text).round().max(LEAST_SIZE) }
    }

    /// The whole pixels that keep text apart from the cells and from the picture's edge.
    pub fn padding(self) -> f64 {
        (0.35 * self.text).round()
    }
}

/// The palette indices of the lines that are not smoothed.
#[derive(Clone, Copy, Default)]
pub(in crate::output::render::figure) struct Pens {
    pub ink: u8,
    /// For a board's edge and the lines of axes.
    pub grey: u8,
    /// For the gaps of a sheet and the level lines of a plot.
    pub faint: u8,
}

impl Pens {
    /// The four sides of a line of this width just outside a rectangle, as far as they are within a `limit`.
    pub fn outline(inner: Extent, width: f64, limit: Extent, color: u8) -> impl Iterator<Item = Item> {
        let [left, top, right, bottom] = grown(inner, width);
        let sides = [
            [left, top, right, inner[1]],
            [left, inner[3], right, bottom],
            [left, inner[1], inner[0], inner[3]],
            [inner[2], inner[1], right, inner[3]],
        ];
        let areas = sides.into_iter().map(move |side| Area::between(intersection(side, limit)));
        areas.filter(|area| !area.is_empty()).map(move |area| Item::Rectangle(area, color))
    }
}
