//! Alan Hensel's letters, which tell apart the arrangements of a count of live neighbours, up
//! to rotation and reflection.

use std::sync::LazyLock;

use super::rule::Arrangement;
use crate::base::geometry::Point;
use crate::rule::MOORE;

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

/// The letters that may follow a count, in alphabetical order.
pub(super) fn letters(count: usize) -> &'static str {
    ["", "ce", "aceikn", "aceijknqry", "aceijknqrtwyz"][count.min(8 - count)]
}

/// Where an arrangement's letter stands among the [`letters`] of its count; 0 if there are none.
pub(super) fn class(arrangement: Arrangement) -> usize {
    static CLASSES: LazyLock<[usize; 256]> = LazyLock::new(|| {
        let mut classes = [0; 256];
        for (letter, picture) in SAMPLES {
            for image in images(picture) {
                let count = image.count_ones() as usize;
                let class = letters(count).find(letter).expect("each sample has a letter of its count");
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
    let alive = |Point { x, y }| picture.as_bytes()[(4 * (y + 1) + x + 1) as usize] == b'#';
    [(1, 1), (1, -1), (-1, 1), (-1, -1)].into_iter().flat_map(move |(across, down)| {
        let mirrored = MOORE.map(|Point { x, y }| Point::new(across * x, down * y));
        let transposed = mirrored.map(|Point { x, y }| Point::new(y, x));
        [mirrored, transposed].map(|cells| cells.into_iter().fold(0, |bits, cell| bits << 1 | u8::from(alive(cell))))
    })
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
