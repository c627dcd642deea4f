//! Paul Callahan's letters, which tell apart the arrangements of a count of hexagonal neighbours, up
//! to rotation and reflection. They stand for ortho, meta and para, as on a benzene ring.

use super::rule::Arrangement;

/// The bit of each neighbour in an arrangement, going round the cell.
const RING: [u8; 6] = [5, 4, 2, 0, 1, 3];

/// The letters that may follow a count.
pub(super) fn letters(count: usize) -> &'static str {
    if (2..=4).contains(&count) { "omp" } else { "" }
}

/// Where an arrangement's letter stands among the [`letters`] of its count; 0 if there are none.
pub(super) fn class(arrangement: Arrangement) -> usize {
    let count = arrangement.count_ones();
    // Four live neighbours have the letter of the two dead ones.
    let has = |place: usize| (arrangement >> RING[place % 6] & 1 == 1) != (count == 4);
    let pairs = |distance: usize| (0..6).filter(|&place| has(place) && has(place + distance)).count();
    match count {
        2 | 4 => (1..3).position(|distance| pairs(distance) > 0).unwrap_or(2),
        3 => 2 - pairs(1),
        _ => 0,
    }
}
