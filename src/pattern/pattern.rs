//! Cells at a place and a generation, and what can be asked of them.

use std::sync::Arc;

use num_bigint::BigInt;

use super::doubt::Settlement;
use super::lettering::typeset;
use super::soup::Soup;
use super::source::{Notes, Placement, Source};
use super::store::tree::{Operand, Tree, combine, tree_of_points};
use super::store::{Body, CellRun, Cells, Raster, RunList, Visit, Zoom, for_each_run, runs_from};
use super::universe::Universe;
use crate::base::budget::refused_by_system;
use crate::base::digest::Digest;
use crate::base::geometry::transform::SAME;
use crate::base::geometry::{Bounds, Coordinate, MAX_SIDE, Point, Position, Rect, Window};
use crate::base::{Budget, Cause, Count, Error, Notice, Result};
use crate::board::{Board, Topology};
use crate::rule::{Rule, Rules, State, split_suffix, table_from_function};

/// A pattern with more cells than this is hashed by a sample of them.
const MAX_HASHED: u64 = 1 << 18;

/// Cells at a place and a generation: where a simulation starts. Clones share the cells.
#[derive(Clone, Debug)]
pub struct Pattern {
    pub(super) body: Arc<Body>,
    /// What is added to the body's coordinates. Moving a pattern changes only this, and copies no cells.
    pub(super) shift: Position,
    pub(crate) generation: Count,
    pub(crate) notes: Arc<Notes>,
    pub(crate) placement: Placement,
    /// The rectangle that the file draws the cells in. A file may be wrong about it, so [`Pattern::frame`] checks it.
    pub(crate) rectangle: Option<Bounds>,
    pub(crate) source: Source,
    /// The rule and the board, if the cells come from a configuration or a simulation. They take the place of
    /// whatever the source declares.
    pub(crate) universe: Option<Universe>,
}

impl Pattern {
    pub(crate) fn new(body: Body) -> Self {
        Self {
            body: Arc::new(body),
            generation: Count::ZERO,
            shift: Position::default(),
            notes: Arc::default(),
            placement: Placement::Stated,
            rectangle: None,
            source: Source::default(),
            universe: None,
        }
    }

    /// A pattern of the given cells. Where a point is given twice, its last state counts.
    pub fn from_cells(cells: impl IntoIterator<Item = (Point, State)>) -> Self {
        let mut cells: Vec<_> = cells.into_iter().collect();
        // The sort is stable and `dedup` keeps the first, so reversing makes the last mention count.
        cells.reverse();
        cells.sort_by_key(|(point, _)| (point.y, point.x));
        cells.dedup_by_key(|(point, _)| *point);
        cells.retain(|(_, state)| *state != 0);
        let listable = Rect::centered(MAX_SIDE, MAX_SIDE);
        let budget = Budget::unlimited();
        let body = if cells.iter().all(|(point, _)| listable.contains(*point)) {
            let runs = cells.into_iter().map(|(point, state)| CellRun::cell(point, state));
            RunList::from_sorted(runs, &budget).map(Body::Runs)
        } else {
            tree_of_points(&cells, &budget).map(Body::Tree)
        };
        Self::new(body.expect("the system has memory for the cells"))
    }

    /// A pattern of rows that are `width` states long, with the first at (0, 0). On a finite board it
    /// is centred, dead rows and columns included.
    ///
    /// ```
    /// let glider = life::Pattern::from_states(3, &[0, 1, 0, 0, 0, 1, 1, 1, 1])?;
    /// assert_eq!(glider.population(), 5);
    /// # Ok::<(), life::Error>(())
    /// ```
    ///
    /// # Errors
    ///
    /// If the states do not make whole rows, or do not fit the memory budget.
    pub fn from_states(width: usize, states: &[State]) -> Result<Self> {
        if !states.len().is_multiple_of(width) {
            return Err(Error::input(format!("{} states do not make whole rows of {width}", states.len())));
        }
        let height = states.len().checked_div(width).unwrap_or(0);
        let window = Window { corner: Position::default(), width: width as i64, height: height as i64 };
        let raster = Raster::from_states(window.clone(), states, &Budget::process())?;
        Ok(Self {
            placement: Placement::Loose,
            rectangle: Some(window.into()),
            source: Source { is_board: true, ..Source::default() },
            ..Self::new(Body::Raster(raster))
        })
    }

    /// Words in a bitmap font of 8x8 cells. Each line of the text is a line of the pattern.
    ///
    /// ```
    /// assert_eq!(life::Pattern::from_text("Life")?.frame(), Some(life::Bounds::new(0, 0, 32, 8)));
    /// # Ok::<(), life::Error>(())
    /// ```
    ///
    /// # Errors
    ///
    /// If the font lacks a letter.
    pub fn from_text(words: &str) -> Result<Self> {
        let (runs, rectangle) = typeset(words, &Budget::process())?;
        Ok(Self { placement: Placement::Loose, rectangle: Some(rectangle), ..Self::new(Body::Runs(runs)) })
    }

    /// The cells in any state but 0, in reading order.
    ///
    /// ```
    /// use life::{Pattern, Point};
    ///
    /// let cells: Vec<_> = "o$bo!".parse::<Pattern>()?.cells()?.collect();
    /// assert_eq!(cells, [(Point::new(0, 0), 1), (Point::new(1, 1), 1)]);
    /// # Ok::<(), life::Error>(())
    /// ```
    ///
    /// # Errors
    ///
    /// If there are more than 10^10, they lie beyond 2^60 from (0, 0), or their list does not fit the memory budget.
    pub fn cells(&self) -> Result<impl Iterator<Item = (Point, State)> + use<>> {
        list_cells(self)
    }

    /// The name that the pattern's file gives it.
    pub fn name(&self) -> Option<&str> {
        self.notes.name.as_deref()
    }

    /// The rule as the pattern's file spells it, or that of the simulation that it came from, with the
    /// board's suffix if it has one.
    pub fn rule(&self) -> Option<&str> {
        match &self.universe {
            Some(universe) => Some(universe.name()),
            None => self.source.rule.as_ref().map(|(rule, _)| rule.as_str()),
        }
    }

    /// The rule that the pattern carries itself, as opposed to one that its file only names.
    pub(crate) fn rule_at_hand(&self) -> Option<&Arc<dyn Rule>> {
        self.universe.as_ref().map(|universe| &universe.rule).or(self.source.table.as_ref())
    }

    /// The rule that the pattern comes with, if any. This is the one place where a file's rule is looked up.
    pub(crate) fn own_rule(&self, rules: &Rules) -> Result<Option<Arc<dyn Rule>>> {
        if let Some(rule) = self.rule_at_hand() {
            return Ok(Some(rule.clone()));
        }
        let Some((declared, _)) = &self.source.rule else { return Ok(None) };
        let found = rules.find_beside(split_suffix(declared).0, self.source.folder.as_deref());
        found.map(Some).map_err(|error| self.locate_rule_error(error))
    }

    /// The board that the pattern comes with, if any. This is the one place where a file's board is parsed.
    pub(crate) fn own_board(&self) -> Result<Option<Arc<dyn Board>>> {
        if let Some(Universe { board, .. }) = &self.universe {
            return Ok((!board.is_unbounded()).then(|| board.clone()));
        }
        let Some(suffix) = self.source.rule.as_ref().and_then(|(declared, _)| split_suffix(declared).1) else {
            return Ok(None);
        };
        let board: Topology = suffix.parse().map_err(|error| self.locate_rule_error(error))?;
        Ok(Some(Arc::new(board)))
    }

    /// What was amiss in the pattern's file, though not enough to refuse it.
    pub fn warnings(&self) -> &[Notice] {
        &self.source.warnings
    }

    /// The generation that the cells belong to.
    pub fn generation(&self) -> &Count {
        &self.generation
    }

    /// The number of cells in any state but 0.
    pub fn population(&self) -> Count {
        Cells::population(self)
    }

    /// The smallest rectangle around the cells, or `None` if there are none.
    pub fn bounds(&self) -> Option<Bounds> {
        Cells::bounds(self)
    }

    /// The rectangle that the pattern is drawn in: its rows and columns, its picture, or its RLE header's
    /// size. Where there is none, or it does not hold the cells, it is the [bounds](Self::bounds).
    pub fn frame(&self) -> Option<Bounds> {
        let cells = self.extent();
        let Some(rectangle) = &self.rectangle else { return cells };
        let is_empty = rectangle.width.is_zero() || rectangle.height.is_zero();
        let holds_cells = cells.as_ref().is_none_or(|cells| rectangle.union(cells) == *rectangle);
        if holds_cells && !is_empty { Some(rectangle.clone()) } else { cells }
    }

    /// The top left corner of the [bounds](Self::bounds), or (0, 0) if there are no cells.
    pub(crate) fn corner(&self) -> Position {
        self.bounds().map(|bounds| bounds.corner).unwrap_or_default()
    }

    /// The random start that this is, unless it was moved.
    pub(crate) fn soup(&self) -> Option<&Soup> {
        match &*self.body {
            Body::Soup(soup) if self.shift == Position::default() => Some(soup),
            _ => None,
        }
    }

    pub(crate) fn body(&self) -> &Body {
        &self.body
    }

    /// Whether `other` holds just these cells, moved by `offset`.
    pub(crate) fn has_same_cells(&self, other: &dyn Cells, offset: Point) -> bool {
        self.body.has_same_cells(other, &(&self.shift + &Position::from(offset)))
    }

    /// The same window in the body's coordinates.
    fn unshifted(&self, window: &Window) -> Window {
        Window { corner: &window.corner - &self.shift, ..*window }
    }

    fn shifted(&self, bounds: Bounds) -> Bounds {
        Bounds { corner: &bounds.corner + &self.shift, ..bounds }
    }

    /// Points an error about [`Pattern::rule`] at the file and line that name the rule.
    fn locate_rule_error(&self, error: Error) -> Error {
        self.source.locate_error(error, self.source.rule.as_ref().map(|(_, line)| *line))
    }

    /// Refuses to join this pattern, whose rule is `own`, to a first one under another rule.
    pub(crate) fn check_same_rule(&self, own: &dyn Rule, first: &dyn Rule) -> Result<()> {
        // Nothing keeps two functions from being given one name, so their answers are compared too.
        let is_from_function = [own, first].into_iter().any(|rule| table_from_function(rule).is_some());
        let error = Error::input(if own.name() != first.name() {
            format!("this pattern's rule is {}, but the first one's is {}", own.name(), first.name())
        } else if is_from_function && own.fingerprint() != first.fingerprint() {
            format!("this pattern's rule and the first one's are both called {}, but they differ", own.name())
        } else {
            return Ok(());
        });
        Err(self.locate_rule_error(error.because(Cause::RulesDiffer)))
    }

    /// The cells that the pattern's file means under a rule, or an error if that is in doubt.
    pub(crate) fn meant_under(mut self, rule: &dyn Rule) -> Result<Self> {
        let Some(doubt) = self.source.doubt.take().filter(|doubt| doubt.arises_under(rule)) else { return Ok(self) };
        let Some(Settlement { body, rectangle }) = doubt.settlement else {
            return Err(self.source.locate_error(doubt.error, None));
        };
        self.source.is_board = true;
        self.source.states.clear();
        Ok(Self { body, rectangle, placement: Placement::Loose, ..self })
    }

    /// Refuses a pattern with a state that the rule lacks, or whose file could mean other cells under that rule.
    pub(crate) fn check_states(&self, rule: &dyn Rule) -> Result<()> {
        if let Some(doubt) = self.source.doubt.as_ref().filter(|doubt| doubt.arises_under(rule)) {
            return Err(self.source.locate_error(doubt.error.clone(), None));
        }
        let is_foreign = |state: State| usize::from(state) >= rule.states();
        let highest = self.body.highest_state();
        if !is_foreign(highest) {
            return Ok(());
        }
        // The error points at the first line of the file that has such a state, if that is known.
        let first = self.source.states.iter().find(|(state, _)| is_foreign(*state));
        let (state, line) = first.map_or((highest, None), |&(state, line)| (state, Some(line)));
        let name = rule.name();
        let last = rule.states().saturating_sub(1);
        let message =
            format!("the pattern has state {state}, but {name} has only states 0 to {last}; choose a rule with more");
        Err(self.source.locate_error(Error::input(message), line))
    }

    /// The states of all cells in `area`, row by row.
    ///
    /// ```
    /// let pattern: life::Pattern = "o$bo!".parse()?;
    /// assert_eq!(pattern.states(&life::Bounds::new(0, 0, 3, 2))?, [1, 0, 0, 0, 1, 0]);
    /// # Ok::<(), life::Error>(())
    /// ```
    ///
    /// # Errors
    ///
    /// If they do not fit the memory budget.
    pub fn states(&self, area: &Bounds) -> Result<Vec<State>> {
        let what = format!("an array of {}x{} cells", area.width, area.height);
        if area.width.is_zero() || area.height.is_zero() {
            return Ok(Vec::new());
        }
        let mut states = room_for(area.width.to_f64() * area.height.to_f64(), &what)?;
        let window = area.to_window().ok_or_else(|| Error::limit(format!("{what} is too large")))?;
        states.resize((window.width * window.height) as usize, 0);
        self.paint(&window, &mut states);
        Ok(states)
    }

    /// The x and y of each of the [cells](Self::cells).
    ///
    /// ```
    /// assert_eq!("o$2bo!".parse::<life::Pattern>()?.coordinates()?, [[0, 0], [2, 1]]);
    /// # Ok::<(), life::Error>(())
    /// ```
    ///
    /// # Errors
    ///
    /// If they do not fit the memory budget, or as [`Pattern::cells`].
    pub fn coordinates(&self) -> Result<Vec<[i64; 2]>> {
        let population = self.population();
        let mut coordinates = room_for(population.to_f64(), &format!("an array of {population} cells"))?;
        coordinates.extend(self.cells()?.map(|(cell, _)| [cell.x, cell.y]));
        Ok(coordinates)
    }

    /// The same cells, moved so that the top left corner of their [bounds](Self::bounds) is at
    /// (`x`, `y`).
    pub fn at(&self, x: impl Into<Coordinate>, y: impl Into<Coordinate>) -> Self {
        let target = Position { x: x.into().0, y: y.into().0 };
        Self { placement: Placement::Chosen, ..self.moved(&self.corner(), &target) }
    }

    /// The pattern where it belongs on a board.
    ///
    /// It stays where its file or [`at`](Self::at) put it if it fits there. Otherwise it is centred
    /// on a board with edges, as Golly centres it, and starts at (0, 0) on one without.
    ///
    /// ```
    /// use life::{Bounds, Pattern, Topology};
    ///
    /// let glider: Pattern = "bo$2bo$3o!".parse()?;
    /// assert_eq!(glider.placed_on(&Topology::torus(8, 8))?.bounds(), Some(Bounds::new(-1, -1, 3, 3)));
    /// # Ok::<(), life::Error>(())
    /// ```
    ///
    /// # Errors
    ///
    /// If the pattern is larger than the board, or [`at`](Self::at) put it over an edge.
    pub fn placed_on(&self, board: &dyn Board) -> Result<Self> {
        let Some(cells) = self.extent().filter(|_| !board.is_unbounded()) else { return Ok(self.clone()) };
        self.check_size(&cells, board)?;
        let area = match self.placement {
            Placement::Stated if lies_on(&cells, board) => return Ok(self.clone()),
            Placement::Chosen => return self.check_lies_on(board).map(|()| self.clone()),
            Placement::Stated => cells,
            Placement::Loose => self.frame().filter(|rectangle| fits(rectangle, board)).unwrap_or(cells),
        };
        let centered = Position { x: first_cell(&area.width), y: first_cell(&area.height) };
        Ok(Self { placement: Placement::Stated, ..self.moved(&area.corner, &centered) })
    }

    /// Refuses a pattern with a cell beyond the board's edge.
    pub(crate) fn check_lies_on(&self, board: &dyn Board) -> Result<()> {
        let Some(cells) = self.extent().filter(|cells| !lies_on(cells, board)) else { return Ok(()) };
        self.check_size(&cells, board)?;
        let range = |name: &str, side: Option<u64>| {
            let first = first_cell(&side?.into());
            Some(format!("{name} from {first} to {}", &first + side? - 1))
        };
        let ranges: Vec<_> = [range("x", board.width()), range("y", board.height())].into_iter().flatten().collect();
        let ranges = ranges.join(" and ");
        let Bounds { corner, width, height } = cells;
        Err(Error::input(format!(
            "the {width}x{height} pattern at {},{} reaches beyond the board, which has {ranges}; \
             move it onto the board",
            corner.x, corner.y
        )))
    }

    fn check_size(&self, cells: &Bounds, board: &dyn Board) -> Result<()> {
        if fits(cells, board) {
            return Ok(());
        }
        let Bounds { width, height, .. } = cells;
        let size = board.describe_size();
        let message = format!("the pattern is {width}x{height}, but the board is only {size}; choose a larger board");
        Err(self.source.locate_error(Error::input(message), None))
    }

    /// The pattern with whatever lay at `from` now at `to`.
    pub(crate) fn moved(&self, from: &Position, to: &Position) -> Self {
        let offset = to - from;
        let rectangle = self.rectangle.clone().map(|area| Bounds { corner: &area.corner + &offset, ..area });
        let mut moved = Self { shift: &self.shift + &offset, rectangle, ..self.clone() };
        moved.source.forget_other_reading();
        moved
    }

    /// Whether both have the same states in the same places, whatever their rules, boards and generations.
    ///
    /// ```
    /// let (block, wider): (life::Pattern, life::Pattern) = ("2o$2o!".parse()?, "x = 5, y = 5\n2o$2o!".parse()?);
    /// assert!(block.same_cells(&wider)? && !block.same_cells(&block.at(1, 0))?);
    /// assert_eq!(block.cells_hash(), wider.cells_hash());
    /// # Ok::<(), life::Error>(())
    /// ```
    ///
    /// # Errors
    ///
    /// If the work does not fit the memory budget.
    pub fn same_cells(&self, other: &Self) -> Result<bool> {
        let bounds = self.bounds();
        if bounds != other.bounds() || self.population() != other.population() {
            return Ok(false);
        }
        // Comparing cell by cell needs little memory, but cannot be done for a tree, which may have too many to list.
        // Nor can it if the other has higher states, since a raster of bits would take those for 1.
        let is_listable = !matches!(*self.body, Body::Tree(_)) && bounds.is_none_or(|all| all.to_window().is_some());
        if is_listable && self.body.highest_state() >= other.body.highest_state() {
            return Ok(self.has_same_cells(other, Point::default()));
        }
        let differences = combine(self, Operand::Cells(other), &|a, b| (a != b).into(), SAME, &Budget::process())?;
        Ok(differences.population().is_zero())
    }

    /// A hash that is the same for patterns with the [same cells](Self::same_cells), on every machine and in every
    /// release. It is quick for a pattern of any size, since of a large one it takes in only the population, the bounds and
    /// the cells near the top left corner.
    pub fn cells_hash(&self) -> u64 {
        const SAMPLED_SIDE: u64 = 1024;
        let population = self.population();
        let Some(bounds) = self.bounds() else { return 0 };
        let mut digest = Digest::default();
        digest.add(format!("{population} {},{},{},{}", bounds.x(), bounds.y(), bounds.width, bounds.height).as_bytes());

        let side = |side: &Count| side.at_most(SAMPLED_SIDE).into();
        let sample = Bounds { corner: bounds.corner.clone(), width: side(&bounds.width), height: side(&bounds.height) };
        let hashed = if population <= MAX_HASHED.into() { bounds.to_window() } else { sample.to_window() };
        let mut hash = digest.value();
        let hash_end = |x: i64, run: &CellRun| {
            let mut digest = Digest::default();
            digest.add([x, run.y, run.state.into()].map(i64::to_le_bytes).as_flattened());
            digest.value()
        };
        if let Some(window) = hashed {
            // A store may give one run in several pieces. Each piece hashes its two ends, so the cuts cancel out.
            for_each_run(self, &window, |run| {
                hash = hash.wrapping_add(hash_end(run.x, &run)).wrapping_sub(hash_end(run.end(), &run));
            });
        }
        hash
    }
}

impl Cells for Pattern {
    fn population(&self) -> Count {
        self.body.cells().population()
    }

    fn bounds(&self) -> Option<Bounds> {
        self.body.cells().bounds().map(|bounds| self.shifted(bounds))
    }

    fn extent(&self) -> Option<Bounds> {
        self.body.cells().extent().map(|extent| self.shifted(extent))
    }

    fn runs(&self, window: &Window, visit: Visit<'_>) -> Result<()> {
        self.body.cells().runs(&self.unshifted(window), visit)
    }

    fn paint(&self, window: &Window, states: &mut [State]) {
        self.body.cells().paint(&self.unshifted(window), states);
    }

    fn paint_bits(&self, window: &Window, words: &mut [u64]) {
        self.body.cells().paint_bits(&self.unshifted(window), words);
    }

    fn shade(&self, zoom: &Zoom, shares: &mut [f32]) {
        self.body.cells().shade(&Zoom { corner: &zoom.corner - &self.shift, ..zoom.clone() }, shares);
    }

    fn as_tree(&self) -> Option<(&dyn Tree, Position)> {
        self.body.cells().as_tree().map(|(tree, corner)| (tree, &corner + &self.shift))
    }

    fn is_listed(&self) -> bool {
        self.body.cells().is_listed()
    }
}

/// The most cells that are listed, in a file or an iterator.
pub(crate) const MAX_LISTED_CELLS: u64 = 10_000_000_000;

/// As [`Pattern::cells`].
pub(crate) fn list_cells(cells: &dyn Cells) -> Result<impl Iterator<Item = (Point, State)> + use<>> {
    let population = cells.population();
    if population > MAX_LISTED_CELLS.into() {
        return Err(Error::limit(format!("{population} cells are too many to list; the limit is 10^10")));
    }
    let mut runs = RunList::new(&Budget::process());
    runs_from(cells, &Position::default(), |run| runs.push(run))?;
    Ok(runs.into_runs().flat_map(|run| run.points().map(move |cell| (cell, run.state))))
}

impl From<Soup> for Pattern {
    fn from(soup: Soup) -> Self {
        let notes = Arc::new(Notes {
            seed: soup.seed(),
            density: Some(soup.describe_density()),
            hashsoup: soup.hashsoup().map(str::to_owned),
            ..Notes::default()
        });
        Self { notes, ..Self::new(Body::Soup(soup)) }
    }
}

/// An empty vector with room for this many items. The caller keeps it, so the budget only limits its size.
fn room_for<T>(length: f64, what: &str) -> Result<Vec<T>> {
    let bytes = length * size_of::<T>() as f64;
    Budget::process().check(bytes, what)?;
    let mut items = Vec::new();
    items.try_reserve_exact(length as usize).map_err(|_| refused_by_system(bytes))?;
    Ok(items)
}

/// Where a centred side of this length begins.
fn first_cell(length: &Count) -> BigInt {
    -BigInt::from(&length.0 >> 1)
}

/// Whether the area is no larger than the board, wherever it lies.
fn fits(area: &Bounds, board: &dyn Board) -> bool {
    let within = |length: &Count, side: Option<u64>| side.is_none_or(|side| *length <= side.into());
    within(&area.width, board.width()) && within(&area.height, board.height())
}

/// Whether all of the area is on the board, where it lies now.
fn lies_on(area: &Bounds, board: &dyn Board) -> bool {
    let within = |start: &BigInt, end: &BigInt, side: Option<u64>| {
        side.is_none_or(|side| {
            let first = first_cell(&side.into());
            *start >= first && *end <= first + side
        })
    };
    let end = area.end();
    within(&area.corner.x, &end.x, board.width()) && within(&area.corner.y, &end.y, board.height())
}
