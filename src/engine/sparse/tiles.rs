//! Infinite space as tiles, of which only those near a change are awake.
//!
//! A tile's next state depends only on its surroundings. If those are as they were a step ago, the step
//! would give what the tile has already, so it sleeps. With steps of eight generations that is true
//! of everything with period 1, 2, 4 or 8. A tile that is missing is empty and asleep.

use std::sync::Arc;

use hashbrown::HashMap;

use crate::base::geometry::{Bounds, Point, Position, Rect, Window};
use crate::base::{Count, Interrupt, Reservation, Result};
use crate::engine::interface::{GROWING_SHARE, Job};
use crate::engine::parallel::parallel_for;
use crate::kernel::{Arena, Encoding, Kernel, Packing, Scratch, TileBatch, WakeMask};
use crate::pattern::Soup;
use crate::pattern::store::CellRun;
use crate::pattern::store::{Cells, Visit, or_bits, paint_bits_by_runs};
use crate::rule::State;

/// A tile's number, which holds until the next [`Tiles::make_room`].
pub(crate) type TileId = u32;

/// The tile that stands in for every missing tile. It is always empty.
const MISSING: TileId = 0;
/// With fewer awake tiles than this each, threads would spend their time meeting.
pub(super) const TILES_PER_THREAD: usize = 96;
/// The tiles that a thread takes at a time.
const TILES_PER_PIECE: usize = 32;

#[derive(Clone, Copy, Default)]
struct Tile {
    /// In tiles from the origin.
    place: Point,
    awake: bool,
}

#[derive(Clone, Copy, PartialEq)]
struct StepKind {
    generations: u32,
    /// Whether it starts at an odd generation of a rule to which that matters.
    odd: bool,
}

pub(crate) struct Tiles {
    /// The top left cell of the tile at (0, 0), from which all cells here are measured.
    pub origin: Position,
    kernel: Arc<Kernel>,
    packing: Packing,
    tiles: Vec<Tile>,
    /// For each tile, the 3x3 tiles around and including it, in reading order.
    links: Vec<[TileId; 9]>,
    ids: HashMap<Point, TileId>,
    /// The tiles' cells, one tile after another.
    cells: Arena<u64>,
    awake: Vec<TileId>,
    /// The tiles of the latest step, the buffer that it wrote their cells to, and what changed in each.
    stepped: Vec<TileId>,
    next: Arena<u64>,
    changes: Vec<WakeMask>,
    /// The kind of step under which the sleeping tiles are known not to change. `None` before the first step.
    last_step: Option<StepKind>,
    scratches: Vec<Scratch>,
    /// The memory for all tiles as if they were awake. It is brought up to date between steps.
    memory: Reservation,
    /// The number of tiles at which to drop the empty ones.
    collect_at: usize,
}

impl Tiles {
    pub fn new(job: &Job) -> Result<Self> {
        let kernel = job.kernel()?;
        let packing = kernel.tile_packing();
        Ok(Self {
            origin: Position::default(),
            kernel,
            packing,
            tiles: vec![Tile::default()],
            links: vec![[MISSING; 9]],
            ids: HashMap::new(),
            cells: Arena::new(packing.words())?,
            awake: Vec::new(),
            stepped: Vec::new(),
            next: Arena::default(),
            changes: Vec::new(),
            last_step: None,
            scratches: std::iter::repeat_with(Scratch::default).take(job.threads()).collect(),
            memory: job.budget().share(GROWING_SHARE).reservation(),
            collect_at: 0,
        })
    }

    /// Refuses a random start whose tiles could not fit, before any of it is made.
    pub fn check_soup(job: &Job, soup: &Soup) -> Result<()> {
        let packing = job.kernel()?.tile_packing();
        let area = soup.area();
        let across = |cells: i64| (cells as f64 / packing.side as f64).ceil();
        let bytes = Self::bytes_for(packing, across(area.width()) * across(area.height())) / GROWING_SHARE;
        job.budget().check(bytes, format_args!("a {}x{} random start", area.width(), area.height()))
    }

    /// Takes the memory for at least this many tiles from the budget.
    #[inline]
    pub fn reserve(&mut self, tiles: f64) -> Result<()> {
        self.memory.grow_to(Self::bytes_for(self.packing, tiles))
    }

    /// Makes sure that the tiles fit the budget, and drops the empty ones when there may be many. It is called between
    /// steps.
    ///
    /// Returns whether the tiles were numbered anew. After a failure they always have been.
    pub fn make_room(&mut self) -> Result<bool> {
        if self.ids().len() <= self.collect_at && self.reserve(self.ids().len() as f64).is_ok() {
            return Ok(false);
        }
        self.drop_empty();
        self.collect_at = self.ids().len() * 3 / 2 + 32;
        self.reserve(self.ids().len() as f64).map(|()| true)
    }

    /// Empties the space, and keeps the memory.
    pub fn clear(&mut self) {
        self.cells[..self.tiles.len() * self.packing.words()].fill(0);
        self.tiles.truncate(1);
        self.links.truncate(1);
        self.ids.clear();
        self.awake.clear();
        self.last_step = None;
    }

    pub fn packing(&self) -> Packing {
        self.packing
    }

    pub fn kernel(&self) -> &Kernel {
        &self.kernel
    }

    /// Every tile that exists.
    pub fn ids(&self) -> std::ops::Range<TileId> {
        1..self.tiles.len() as TileId
    }

    /// The tiles that the next step computes, if it is as long as the last.
    pub fn awake(&self) -> &[TileId] {
        &self.awake
    }

    /// The tile at a place counted in tiles.
    pub fn find(&self, place: Point) -> Option<TileId> {
        self.ids.get(&place).copied()
    }

    pub fn rect(&self, id: TileId) -> Rect {
        self.rect_at(self.tiles[id as usize].place)
    }

    pub fn rect_at(&self, place: Point) -> Rect {
        let side = self.packing.side as i64;
        Rect::new(Point::new(place.x * side, place.y * side), side, side)
    }

    /// The place of the tile that has a cell.
    pub fn place_of(&self, cell: Point) -> Point {
        let side = self.packing.side as i64;
        Point::new(cell.x.div_euclid(side), cell.y.div_euclid(side))
    }

    /// A tile's cells as [`Tiles::packing`] lays them out; for two states, a word for each row.
    #[inline]
    pub fn cells(&self, id: TileId) -> &[u64] {
        let words = self.packing.words();
        &self.cells[id as usize * words..][..words]
    }

    pub fn is_empty(&self, id: TileId) -> bool {
        self.cells(id).iter().fold(0, |all, word| all | word) == 0
    }

    /// The memory that this many tiles take when all are awake.
    fn bytes_for(packing: Packing, tiles: f64) -> f64 {
        // An awake tile's cells are in both buffers, and its records are in collections that grow by doubling.
        let cells = size_of::<u64>() * packing.words();
        let records = size_of::<(Tile, [TileId; 9], Point, TileId)>();
        tiles * (2 * (cells + records)) as f64
    }

    pub fn state(&self, cell: Point) -> State {
        let place = self.place_of(cell);
        let within = cell - self.rect_at(place).corner();
        self.find(place).map_or(0, |id| self.packing.state(self.cells(id), within.x as usize, within.y as usize))
    }

    /// Sets the cells of a run, whose state may be 0 here, and wakes the tiles that can feel them.
    pub fn fill(&mut self, run: CellRun) -> Result<()> {
        let packing = self.packing;
        let mut x = run.x;
        let side = packing.side as i64;
        while x < run.end() {
            let place = self.place_of(Point::new(x, run.y));
            let start = Point::new(x, run.y) - self.rect_at(place).corner();
            let length = (run.end() - x).min(side - start.x);
            let id = self.find(place).map_or_else(|| self.add(place), Ok)?;
            let cells = &mut self.cells[id as usize * packing.words()..][..packing.words()];
            packing.fill(cells, start.x as usize, start.y as usize, length as usize, run.state);
            self.wake_around(id, start, length)?;
            x += length;
        }
        Ok(())
    }

    /// In a rule of two states, brings to life the cells in `bits`, whose lowest lies at `first`.
    pub fn fill_bits(&mut self, mut first: Point, mut bits: u64) -> Result<()> {
        while bits != 0 {
            let place = self.place_of(first);
            let start = first - self.rect_at(place).corner();
            let room = self.packing.side as i64 - start.x;
            let inside = bits & !(u64::MAX << room);
            let id = self.find(place).map_or_else(|| self.add(place), Ok)?;
            self.cells[id as usize * self.packing.words() + start.y as usize] |= inside << start.x;
            self.wake_around(id, start, (u64::BITS - inside.leading_zeros()).into())?;
            first.x += room;
            bits >>= room;
        }
        Ok(())
    }

    /// Wakes the tiles that can feel a change to `length` cells of a row, from `start` within a tile.
    fn wake_around(&mut self, id: TileId, start: Point, length: i64) -> Result<()> {
        let reach = (self.kernel.longest_tile_step() as usize * self.kernel.range()) as i64;
        let side = self.packing.side as i64;
        let (west, east) = (start.x < reach, start.x + length > side - reach);
        let (north, south) = (start.y < reach, start.y >= side - reach);
        self.wake(id, WakeMask::of_row(west, east, north, south))
    }

    /// Lets an interrupt break off slow steps, which then change nothing.
    pub fn watch(&mut self, interrupt: &Interrupt) {
        self.scratches.iter_mut().for_each(|scratch| scratch.watch(interrupt));
    }

    pub fn is_aborted(&self) -> bool {
        self.scratches.iter().any(Scratch::is_aborted)
    }

    /// Advances by up to [`Kernel::longest_tile_step`] generations, from an even or `odd` one.
    pub fn step(&mut self, generations: u32, odd: bool) -> Result<()> {
        // A tile that sleeps through steps of 8 generations may still change in a step of 1, as a blinker does.
        let kind = StepKind { generations, odd: odd && self.kernel.alternates() };
        if self.last_step.replace(kind).is_some_and(|before| before != kind) {
            self.wake_all()?;
        }
        std::mem::swap(&mut self.awake, &mut self.stepped);
        self.awake.clear();
        let words = self.packing.words();
        let count = self.stepped.len();
        if self.next.len() < count * words {
            self.next.grow(2 * count * words)?;
        }
        self.changes.resize(count, WakeMask::default());

        let kernel = &*self.kernel;
        let links = &self.links[..];
        let cells = &self.cells[..self.tiles.len() * words];
        let threads = self.scratches.len().min(count * kernel.tile_cost() / TILES_PER_THREAD).max(1);
        let outputs = self.next.chunks_mut(TILES_PER_PIECE * words).zip(self.changes.chunks_mut(TILES_PER_PIECE));
        let pieces = self.stepped.chunks(TILES_PER_PIECE).zip(outputs);
        parallel_for(&mut self.scratches[..threads], pieces, |scratch, (ids, (next, changes))| {
            let batch = TileBatch { cells, links, ids, next: &mut next[..ids.len() * words], changes };
            kernel.step_tiles(batch, generations, odd, scratch);
        });

        if self.is_aborted() {
            std::mem::swap(&mut self.awake, &mut self.stepped);
            return Ok(());
        }
        for &id in &self.stepped {
            self.tiles[id as usize].awake = false;
        }
        for n in 0..count {
            let id = self.stepped[n];
            let changes = self.changes[n];
            if changes != WakeMask::default() {
                self.cells[id as usize * words..][..words].copy_from_slice(&self.next[n * words..][..words]);
                self.wake(id, changes)?;
            }
        }
        Ok(())
    }

    /// Wakes every tile that has life or can feel some.
    fn wake_all(&mut self) -> Result<()> {
        self.ids().try_for_each(|id| self.wake(id, self.kernel.tile_changes(self.cells(MISSING), self.cells(id))))
    }

    /// Wakes some of the tiles around a tile, and adds those that are missing.
    #[inline]
    fn wake(&mut self, id: TileId, WakeMask(mut directions): WakeMask) -> Result<()> {
        while directions != 0 {
            let direction = directions.trailing_zeros() as usize;
            directions &= directions - 1;
            let neighbor = match self.links[id as usize][direction] {
                MISSING => self.add(self.tiles[id as usize].place + toward(direction))?,
                neighbor => neighbor,
            };
            // The processor cannot predict whether the tile is awake already. So instead of a branch, it is always
            // pushed, and taken off again if it was.
            self.awake.push(neighbor);
            let was_awake = std::mem::replace(&mut self.tiles[neighbor as usize].awake, true);
            self.awake.truncate(self.awake.len() - usize::from(was_awake));
        }
        Ok(())
    }

    #[cold]
    fn add(&mut self, place: Point) -> Result<TileId> {
        let id = self.tiles.len() as TileId;
        let needed = (self.tiles.len() + 1) * self.packing.words();
        if self.cells.len() < needed {
            self.cells.grow(needed + needed / 2)?;
        }
        self.ids.insert(place, id);
        self.tiles.push(Tile { place, awake: false });
        self.links.push([MISSING; 9]);
        for direction in 0..9 {
            if let Some(neighbor) = self.find(place + toward(direction)) {
                self.links[id as usize][direction] = neighbor;
                self.links[neighbor as usize][8 - direction] = id;
            }
        }
        Ok(id)
    }

    /// Forgets the tiles that are empty and asleep, and numbers the others anew.
    fn drop_empty(&mut self) {
        let words = self.packing.words();
        let mut renumbered = vec![MISSING; self.tiles.len()];
        let mut kept = 1;
        for (id, new_id) in renumbered.iter_mut().enumerate().skip(1) {
            if self.tiles[id].awake || !self.is_empty(id as TileId) {
                self.tiles[kept] = self.tiles[id];
                self.links[kept] = self.links[id];
                self.cells.copy_within(id * words..(id + 1) * words, kept * words);
                *new_id = kept as TileId;
                kept += 1;
            }
        }
        self.cells[kept * words..self.tiles.len() * words].fill(0);
        self.tiles.truncate(kept);
        self.links.truncate(kept);
        for id in self.links.iter_mut().flatten().chain(&mut self.awake).chain(self.ids.values_mut()) {
            *id = renumbered[*id as usize];
        }
        self.ids.retain(|_, id| *id != MISSING);
    }
    /// The smallest rectangle around a tile's live cells.
    pub fn live_rect(&self, id: TileId) -> Option<Rect> {
        let packing = self.packing();
        let corner = self.rect(id).corner();
        let rows = (0..packing.side).filter_map(|y| {
            let columns = packing.live_columns(self.cells(id), y)?;
            Some(Rect::new(corner + Point::new(columns.start as i64, y as i64), columns.len() as i64, 1))
        });
        rows.reduce(|a, b| a.union(&b))
    }

    /// The tiles with life that overlap a rectangle, in reading order.
    fn shown(&self, rect: Rect) -> Vec<TileId> {
        let (first, last) = (self.place_of(rect.corner()), self.place_of(Point::new(rect.right - 1, rect.bottom - 1)));
        let places = Rect { left: first.x, top: first.y, right: last.x + 1, bottom: last.y + 1 };
        // Either the rectangle's places are looked up or all tiles are tested, whichever are fewer.
        let mut shown: Vec<TileId> = if places.width().saturating_mul(places.height()) < self.ids().len() as i64 {
            places.points().filter_map(|place| self.find(place)).collect()
        } else {
            self.ids().filter(|&id| self.rect(id).intersection(&rect).is_some()).collect()
        };
        shown.retain(|&id| !self.is_empty(id));
        shown.sort_unstable_by_key(|&id| (self.rect(id).top, self.rect(id).left));
        shown
    }
}

/// The offset to one of the 3x3 tiles around a tile, which are numbered in reading order.
fn toward(direction: usize) -> Point {
    Point::new(direction as i64 % 3 - 1, direction as i64 / 3 - 1)
}

impl Cells for Tiles {
    fn population(&self) -> Count {
        let packing = self.packing();
        let count = self.kernel().isa().vectorized(
            #[inline(always)]
            || {
                let mut count = 0;
                for id in self.ids() {
                    count += packing.population(self.cells(id));
                }
                count
            },
        );
        count.into()
    }

    fn bounds(&self) -> Option<Bounds> {
        let mut live: Option<Rect> = None;
        // The newest tiles tend to be the outermost, and then the rest need not be read.
        for id in self.ids().rev() {
            if !live.is_some_and(|live| live.encloses(&self.rect(id))) && !self.is_empty(id) {
                live = live.into_iter().chain(self.live_rect(id)).reduce(|a, b| a.union(&b));
            }
        }
        Some(Window::at(&self.origin, live?).into())
    }

    fn runs(&self, window: &Window, visit: Visit<'_>) -> Result<()> {
        let Some(rect) = window.seen_from(&self.origin) else { return Ok(()) };
        let mut clip = |run: CellRun| run.within(rect).map_or(Ok(()), &mut *visit);
        for band in self.shown(rect).chunk_by(|&a, &b| self.rect(a).top == self.rect(b).top) {
            let Rect { top, bottom, .. } = self.rect(band[0]);
            for y in top.max(rect.top)..bottom.min(rect.bottom) {
                for &id in band {
                    let start = Point::new(self.rect(id).left, y);
                    self.packing().visit_row(self.cells(id), (y - top) as usize, start, &mut clip)?;
                }
            }
        }
        Ok(())
    }

    fn paint_bits(&self, window: &Window, words: &mut [u64]) {
        if self.packing().encoding == Encoding::Bytes {
            return paint_bits_by_runs(self, window, words);
        }
        words.fill(0);
        let Some(rect) = window.seen_from(&self.origin) else { return };
        for id in self.shown(rect) {
            let tile = self.rect(id);
            let Some(part) = tile.intersection(&rect) else { continue };
            for y in part.top..part.bottom {
                let row = self.packing().row(self.cells(id), (y - tile.top) as usize) >> (part.left - tile.left);
                or_bits(words, window, row & u64::MAX >> (64 - part.width()), Point::new(part.left, y) - rect.corner());
            }
        }
    }
}
