//! The letters of isotropic rules, such as the `a` of `B2-a/S12`.
//!
//! A count of live neighbours can lie around a cell in several ways. The ways that are rotations or reflections of each
//! other form a class, and each class has a letter: Alan Hensel's on the square grid, and Paul Callahan's on the
//! hexagonal one. For example, `2a` is two neighbours side by side, and `2i` is two on opposite edges.

use std::sync::LazyLock;

use super::rule::Arrangement;
use crate::base::geometry::{Point, Transform};
use crate::rule::MOORE;
use crate::rule::parts::Neighborhood;

/// One arrangement for each letter of the counts 1 to 4, as three rows. An arrangement of five or
/// more has the letter of its dead neighbours.
const SAMPLES: [(char, &str); 31] = [
    ('c', "#.. ... ..."),
    ('e', ".#. ... ..."),
    ('a', "##. ... ..."),
    ('c', "#.# ... ..."),
    ('e', ".#. #.. ..."),
    ('i', ".#. ... .#."),
    ('k', ".#. ... ..#"),
    ('n', "#.. ... ..#"),
    ('a', "##. #.. ..."),
    ('c', "#.# ... #.."),
    ('e', ".#. #.# ..."),
    ('i', "### ... ..."),
    ('j', ".## #.. ..."),
    ('k', ".#. #.. ..#"),
    ('n', "#.# #.. ..."),
    ('q', "##. ... ..#"),
    ('r', "##. ... .#."),
    ('y', "#.# ... .#."),
    ('a', "### #.. ..."),
    ('c', "#.# ... #.#"),
    ('e', ".#. #.# .#."),
    ('i', "#.# #.# ..."),
    ('j', ".## #.. .#."),
    ('k', ".## #.. ..#"),
    ('n', "### ... ..#"),
    ('q', "##. #.. ..#"),
    ('r', "##. #.# ..."),
    ('t', "### ... .#."),
    ('w', ".## #.. #.."),
    ('y', "#.# ... .##"),
    ('z', "##. ... .##"),
];

/// The bit of each hexagonal neighbour in an arrangement, going round the cell.
const HEXAGONAL_RING: [u8; 6] = [5, 4, 2, 0, 1, 3];

/// The letters that may follow a count. Callahan's stand for ortho, meta and para, as on a benzene ring.
pub(super) fn letters(neighborhood: Neighborhood, count: usize) -> &'static str {
    match neighborhood {
        Neighborhood::Moore => ["", "ce", "aceikn", "aceijknqry", "aceijknqrtwyz"][count.min(8 - count)],
        Neighborhood::Hexagonal if (2..=4).contains(&count) => "omp",
        _ => "",
    }
}

/// The index of an arrangement's letter among the [`letters`] of its count, or 0 if that count has none.
pub(super) fn class(neighborhood: Neighborhood, arrangement: Arrangement) -> usize {
    match neighborhood {
        Neighborhood::Moore => moore_class(arrangement),
        Neighborhood::Hexagonal => hexagonal_class(arrangement),
        _ => 0,
    }
}

fn moore_class(arrangement: Arrangement) -> usize {
    static CLASSES: LazyLock<[usize; 256]> = LazyLock::new(|| {
        let mut classes = [0; 256];
        for (letter, picture) in SAMPLES {
            for image in images(picture) {
                let count = image.count_ones() as usize;
                let class =
                    letters(Neighborhood::Moore, count).find(letter).expect("each sample has a letter of its count");
                classes[usize::from(image)] = class;
                if count < 4 {
                    classes[usize::from(!image)] = class;
                }
            }
        }
        classes
    });
    CLASSES[usize::from(arrangement)]
}

/// The eight rotations and reflections of a sample.
fn images(picture: &str) -> impl Iterator<Item = Arrangement> {
    let alive = move |Point { x, y }| picture.as_bytes()[(4 * (y + 1) + x + 1) as usize] == b'#';
    let image =
        move |turn: Transform| MOORE.into_iter().fold(0, |bits, at| bits << 1 | u8::from(alive(turn.apply(at))));
    Transform::SQUARE.into_iter().map(image)
}

fn hexagonal_class(arrangement: Arrangement) -> usize {
    let count = arrangement.count_ones();
    // Four live neighbours have the letter of the two dead ones.
    let has = |place: usize| (arrangement >> HEXAGONAL_RING[place % 6] & 1 == 1) != (count == 4);
    // How many pairs of them lie this far apart on the ring.
    let pairs = |distance: usize| (0..6).filter(|&place| has(place) && has(place + distance)).count();
    match count {
        2 | 4 => (1..3).position(|distance| pairs(distance) > 0).unwrap_or(2),
        3 => 2 - pairs(1),
        _ => 0,
    }
}

#[cfg(test)]
mod tests {
    use std::collections::HashSet;

    use super::*;

    #[test]
    fn the_samples_share_out_every_arrangement_of_one_to_four() {
        let classes = SAMPLES.map(|(_, picture)| images(picture).collect::<HashSet<_>>());
        let covered: HashSet<_> = classes.iter().flatten().collect();
        assert_eq!(covered.len(), 8 + 28 + 56 + 70);
        assert_eq!(classes.iter().map(HashSet::len).sum::<usize>(), covered.len());
    }
}
