//! Rules with few conditions for life, as most that are written with Hensel's letters are.
//!
//! `B2-a/S12` has three conditions: a dead cell with two neighbours, except in the squares of shape `a`; a live cell
//! with one; and a live cell with two. The circuit counts the neighbours once, and tests each condition in turn. Its
//! time grows with the squares that must be listed, so a rule with many is run from a table instead.

use strum::VariantArray;

use super::logic::{LARGEST_GROUP, Logic, Row, row_totals};
use crate::kernel::vector::Vector;

/// The three cells of each row that a group reads.
const CELLS: usize = 3 * (LARGEST_GROUP + 2);

/// The middle cell's bit in the number of a 3x3 square, whose cells are its bits in reading order.
pub(super) const CENTER: usize = 1 << 4;

/// About how many operations it takes to test a condition's total and centre.
const OPERATIONS_PER_CONDITION: usize = 12;

/// The 3x3 squares that have one total and one state in the centre, by what becomes of that cell.
#[derive(Default)]
pub(super) struct SquareClass {
    pub die: Vec<usize>,
    pub live: Vec<usize>,
}

/// All squares, by their total and then by their centre.
pub(super) type SquareClasses = [[SquareClass; 2]; 10];

pub(in crate::kernel) struct ConditionList(Vec<Condition>);

/// A neighbour's place in the 3x3 square, in reading order. As an index, it needs no check of its bounds.
#[derive(Clone, Copy, VariantArray)]
enum Neighbor {
    NorthWest,
    North,
    NorthEast,
    West,
    East = 5,
    SouthWest,
    South,
    SouthEast,
}

/// A centre and a total with which a cell lives: in some squares only, or in all but some.
struct Condition {
    /// A mask for each binary digit of the total, and a last one for the centre. It is all ones if that bit must be 0,
    /// so that after an `xor` every bit must be 1.
    flips: [u64; 5],
    /// All ones if `squares` lists those in which the cell dies, because they are fewer.
    is_inverted: u64,
    /// Whether a square is listed by its dead neighbours, because those are fewer than its live ones. Given the total,
    /// either kind tells which square it is.
    lists_dead: bool,
    /// How many neighbours are listed for each square.
    count: usize,
    /// Those neighbours, for each square.
    squares: Vec<[Neighbor; 4]>,
}

impl ConditionList {
    /// `None` if the conditions would take more operations than `limit`.
    pub(super) fn new(classes: &SquareClasses, limit: usize) -> Option<Self> {
        let living = classes.iter().flatten().filter(|class| !class.live.is_empty());
        let conditions: Vec<_> = living.map(Condition::new).collect();
        let operations = |condition: &Condition| OPERATIONS_PER_CONDITION + condition.count * condition.squares.len();
        (conditions.iter().map(operations).sum::<usize>() <= limit).then_some(Self(conditions))
    }
}

impl Condition {
    fn new(SquareClass { die, live }: &SquareClass) -> Self {
        let total = live[0].count_ones() as usize;
        let cell = usize::from(live[0] & CENTER != 0);
        let is_inverted = die.len() < live.len();
        let live_neighbors = total - cell;
        let lists_dead = live_neighbors > 4;
        let count = live_neighbors.min(8 - live_neighbors);
        let places = |square: &usize| {
            let is_listed = |place: &Neighbor| (square >> *place as usize & 1 == 0) == lists_dead;
            let mut places = Neighbor::VARIANTS.iter().copied().filter(is_listed);
            std::array::from_fn(|_| places.next().unwrap_or(Neighbor::North))
        };
        Self {
            flips: [total, total >> 1, total >> 2, total >> 3, cell].map(|bit| (bit as u64 & 1).wrapping_sub(1)),
            is_inverted: u64::from(is_inverted) * u64::MAX,
            lists_dead,
            count,
            squares: if is_inverted { die } else { live }.iter().map(places).collect(),
        }
    }

    /// Finds the cells around which the listed neighbours of some square are all alive, or with `DEAD` all dead.
    #[inline(always)]
    fn find<V: Vector, const N: usize, const COUNT: usize, const DEAD: bool>(&self, cells: &[V; CELLS]) -> [V; N] {
        let mut found = [V::splat(0); N];
        for places in &self.squares {
            for y in 0..N {
                let mut all = V::splat(u64::MAX);
                for &place in &places[..COUNT] {
                    let neighbor = cells[3 * y + place as usize];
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
        let mut cells = [V::splat(0); CELLS];
        let mut digits = [[V::splat(0); 5]; N];
        let mut next = [V::splat(0); N];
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
