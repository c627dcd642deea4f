//! How many cells each tile has and where, kept up to date for the price of the tiles that change.

use crate::analysis::shape::Shape;
use crate::base::geometry::{Point, Rect};
use crate::engine::sparse::tiles::{TileId, Tiles};
use crate::kernel::TILE_SIDE;
use crate::pattern::run::{CellRun, bit_runs};

/// The live cells of one tile.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(super) struct TileCount {
    pub population: u64,
    pub rect: Rect,
}

impl TileCount {
    #[inline(always)]
    fn of(tiles: &Tiles, id: TileId) -> Self {
        let (mut population, mut columns, mut rows) = (0, 0_u64, 0_u64);
        for (y, &row) in tiles.cells(id)[..TILE_SIDE].iter().enumerate() {
            population += u64::from(row.count_ones());
            columns |= row;
            rows |= u64::from(row != 0) << y;
        }
        if population == 0 {
            return Self::default();
        }
        Self { population, rect: Rect::around_bits(tiles.rect(id).corner(), columns, rows) }
    }

    /// Whether this looks like `before` in another place.
    fn has_moved(&self, before: &Self) -> bool {
        let form = |count: &Self| (count.population, count.rect.width(), count.rect.height());
        form(self) == form(before) && self.rect != before.rect
    }
}

/// A count for each of some [`Tiles`] of two states.
#[derive(Default)]
pub(super) struct TileCounts {
    pub population: u64,
    /// The tiles that may have changed between the last two updates.
    pub changed: Vec<TileId>,
    /// Those of them that seem to hold nothing but a spaceship.
    pub candidates: Vec<TileId>,
    counts: Vec<TileCount>,
    is_stale: Vec<bool>,
    stale: Vec<TileId>,
}

impl TileCounts {
    /// Starts again, on tiles that are new or have been renumbered.
    pub fn reset(&mut self, tiles: &Tiles) {
        self.population = 0;
        self.counts.clear();
        self.is_stale.clear();
        self.stale.clear();
        self.mark(tiles, tiles.ids());
    }

    /// To be called before each step.
    #[inline]
    pub fn mark_awake(&mut self, tiles: &Tiles) {
        self.mark(tiles, tiles.awake().iter().copied());
    }

    #[inline]
    fn mark(&mut self, tiles: &Tiles, ids: impl Iterator<Item = TileId>) {
        self.is_stale.resize(tiles.ids().end as usize, false);
        for id in ids {
            // Whether a tile is new here cannot be predicted, so it is not branched on.
            self.stale.push(id);
            let is_known = std::mem::replace(&mut self.is_stale[id as usize], true);
            self.stale.truncate(self.stale.len() - usize::from(is_known));
        }
    }

    pub fn update(&mut self, tiles: &Tiles) {
        std::mem::swap(&mut self.changed, &mut self.stale);
        self.stale.clear();
        self.candidates.clear();
        self.counts.resize(tiles.ids().end as usize, TileCount::default());
        tiles.kernel().isa().vectorized(
            #[inline(always)]
            || {
                for &id in &self.changed {
                    let count = TileCount::of(tiles, id);
                    let before = std::mem::replace(&mut self.counts[id as usize], count);
                    self.population = self.population + count.population - before.population;
                    self.is_stale[id as usize] = false;
                    if count.has_moved(&before) {
                        self.candidates.push(id);
                    }
                }
            },
        );
    }

    pub fn count(&self, id: TileId) -> &TileCount {
        &self.counts[id as usize]
    }

    /// The tiles that had cells at the last update.
    pub fn occupied(&self) -> impl Iterator<Item = (TileId, &TileCount)> {
        (0..).zip(&self.counts).filter(|(_, count)| count.population > 0)
    }

    /// Notes that a tile has been emptied.
    pub fn forget(&mut self, id: TileId) {
        self.population -= std::mem::take(&mut self.counts[id as usize]).population;
    }

    /// The cells of one tile.
    pub fn shape(&self, tiles: &Tiles, id: TileId) -> Shape {
        let mut shape = Shape::default();
        self.visit(tiles, id, |run| shape.push(run));
        shape
    }

    pub fn visit(&self, tiles: &Tiles, id: TileId, mut visit: impl FnMut(CellRun)) {
        let (corner, rows, live) = (tiles.rect(id).corner(), tiles.cells(id), self.count(id).rect);
        for y in live.top..live.bottom {
            bit_runs(rows[(y - corner.y) as usize], Point::new(corner.x, y)).for_each(&mut visit);
        }
    }
}
