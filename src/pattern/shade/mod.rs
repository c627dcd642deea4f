//! How much lives under each pixel of a zoomed-out picture.

mod runs;
mod squares;

pub(super) use runs::shade_by_runs;
pub(super) use squares::Shader;

/// The share of a pixel under which something lives, which must not round to nothing.
pub(crate) fn visible_share(share: f64) -> f32 {
    (share as f32).clamp(f32::MIN_POSITIVE, 1.0)
}
