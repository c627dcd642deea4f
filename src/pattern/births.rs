//! Counting the cells that were born between two generations.

use super::cells::Cells;
use super::symmetry::SAME;
use super::tree::combine::{Operand, combine};
use crate::base::geometry::Window;
use crate::base::{Budget, Count, Result};

/// How many cells live in `now` and not `before`, whatever their states.
pub(crate) fn births(before: &dyn Cells, now: &dyn Cells, budget: &Budget) -> Result<Count> {
    /// Rows are compared about this many words at a time.
    const BAND_WORDS: i64 = 1 << 13;
    let is_filled = |window: &Window| {
        window.rect().cells() <= 1024.0 * (64.0 + now.population().to_f64().min(1e7)) && window.width <= 1 << 24
    };
    let Some(window) = now.extent().and_then(|extent| extent.to_window()).filter(is_filled) else {
        return Ok(combine(
            now,
            Operand::Cells(before),
            &|now, before| (now != 0 && before == 0).into(),
            SAME,
            budget,
        )?
        .population());
    };
    let (stride, mut births) = ((window.width + 63) / 64, 0);
    for band in window.bands(BAND_WORDS / stride.max(1) + 1) {
        let [before, now] = [before, now].map(|cells| {
            let mut words = vec![0; (stride * band.height) as usize];
            cells.paint_bits(&band, &mut words);
            words
        });
        births += now.iter().zip(before).map(|(now, before)| u64::from((now & !before).count_ones())).sum::<u64>();
    }
    Ok(births.into())
}
