//! What makes a picture a figure.

use std::time::Duration;

/// How a cell is drawn.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, strum::IntoStaticStr, strum::VariantArray)]
#[strum(serialize_all = "lowercase")]
#[non_exhaustive]
pub enum CellShape {
    /// A square.
    #[default]
    Square,
    /// A disc within its square.
    Circle,
    /// A hexagon, on the true lattice of a hexagonal rule.
    Hex,
    /// A triangle, on the true lattice of a triangular rule.
    Triangle,
}

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub(crate) struct FigureOptions {
    pub size: Option<(u32, u32)>,
    pub label: Option<String>,
    pub has_plot: bool,
    /// The frames in a row of a sheet.
    pub sheet: Option<u32>,
    pub gap: Option<u32>,
    pub shape: CellShape,
    /// How much longer the first and the last frame last.
    pub hold: [Duration; 2],
    pub is_transparent: bool,
}

impl FigureOptions {
    /// Whether the cells are not simply the whole picture.
    pub fn needs_composer(&self) -> bool {
        self.size.is_some()
            || self.label.is_some()
            || self.has_plot
            || self.sheet.is_some()
            || self.shape != CellShape::Square
    }
}
