//! Rules with few conditions for life, as most that are written with Hensel's letters are.

use super::logic::{LARGEST_GROUP, Logic, Row, row_totals};
use super::vector::Vector;

/// The three cells of each row that a group reads.
const CELLS: usize = 3 * (LARGEST_GROUP + 2);

pub(super) struct ConditionList(Vec<Condition>);

/// A centre and a total with which a cell lives: in some squares only, or in all but some.
struct Condition {
    /// All ones where a binary digit of the total, or lastly the centre, must be 0.
    flips: [u64; 5],
    /// All ones if the listed squares are those in which it does not live.
    is_inverted: u64,
    /// Given the total, a square is known by its live neighbours alone, or by its dead ones if those are fewer.
    lists_dead: bool,
    /// For each square, the places of this many neighbours.
    count: usize,
    squares: Vec<[u8; 4]>,
}

impl ConditionList {
    /// From the squares by their total, centre and verdict, as [`Circuit::new`](super::Circuit::new) numbers them.
    /// `None` if they would take more operations than `limit`.
    pub fn new(squares: &[[[Vec<usize>; 2]; 2]; 10], limit: usize) -> Option<Self> {
        let living = squares.iter().flatten().filter(|[_, live]| !live.is_empty());
        let conditions: Vec<_> = living.map(|[die, live]| Condition::new(die, live)).collect();
        let operations = |condition: &Condition| 12 + condition.count * condition.squares.len();
        (conditions.iter().map(operations).sum::<usize>() <= limit).then_some(Self(conditions))
    }
}

impl Condition {
    fn new(die: &[usize], live: &[usize]) -> Self {
        let (total, cell, is_inverted) = (live[0].count_ones() as usize, live[0] >> 4 & 1, die.len() < live.len());
        let (lists_dead, count) = (total - cell > 4, (total - cell).min(8 + cell - total));
        let places = |square: &usize| {
            let mut places = (0..9).filter(|&place| place != 4 && (square >> place & 1 == 0) == lists_dead);
            std::array::from_fn(|_| places.next().unwrap_or(0))
        };
        Self {
            flips: [total, total >> 1, total >> 2, total >> 3, cell].map(|bit| (bit as u64 & 1).wrapping_sub(1)),
            is_inverted: u64::from(is_inverted) * u64::MAX,
            lists_dead,
            count,
            squares: if is_inverted { die } else { live }.iter().map(places).collect(),
        }
    }

    /// Where the listed neighbours of any of the squares are all alive, or all dead.
    #[inline(always)]
    fn find<V: Vector, const N: usize, const COUNT: usize, const DEAD: bool>(&self, cells: &[V; CELLS]) -> [V; N] {
        let mut found = [V::splat(0); N];
        for places in &self.squares {
            for y in 0..N {
                let mut all = V::splat(u64::MAX);
                for &place in &places[..COUNT] {
                    let neighbor = cells[3 * y + usize::from(place.min(8))];
                    all = if DEAD { all.without(neighbor) } else { all.and(neighbor) };
                }
                found[y] = found[y].or(all);
            }
        }
        found
    }
}

impl Logic for &ConditionList {
    const WORKS_IN_MEMORY: bool = true;

    #[inline(always)]
    fn next<V: Vector, const N: usize>(&self, rows: &[Row<V>]) -> [V; N] {
        let (mut cells, mut digits, mut next) = ([V::splat(0); CELLS], [[V::splat(0); 5]; N], [V::splat(0); N]);
        for y in 0..N {
            let [upper, lower, third] = row_totals(rows, y);
            let [ones, twos, fours, eights] = V::total(upper, lower, third);
            digits[y] = [ones, twos, fours, eights, rows[y + 1].cell()];
        }
        for y in 0..N + 2 {
            cells[3 * y..][..3].copy_from_slice(&rows[y].triples.cells);
        }
        for condition in &self.0 {
            let found = match (condition.count, condition.lists_dead) {
                _ if condition.squares.is_empty() => [V::splat(0); N],
                (1, false) => condition.find::<V, N, 1, false>(&cells),
                (2, false) => condition.find::<V, N, 2, false>(&cells),
                (3, false) => condition.find::<V, N, 3, false>(&cells),
                (_, false) => condition.find::<V, N, 4, false>(&cells),
                (1, true) => condition.find::<V, N, 1, true>(&cells),
                (2, true) => condition.find::<V, N, 2, true>(&cells),
                (_, true) => condition.find::<V, N, 3, true>(&cells),
            };
            for y in 0..N {
                let mut holds = found[y].xor(V::splat(condition.is_inverted));
                for (digit, &flip) in digits[y].iter().zip(&condition.flips) {
                    holds = holds.and(digit.xor(V::splat(flip)));
                }
                next[y] = next[y].or(holds);
            }
        }
        next
    }
}
