//! Cells apart from any engine.

mod arrays;
pub(crate) mod births;
pub(crate) mod body;
pub(crate) mod cells;
pub(crate) mod compare;
mod edit;
#[cfg(test)]
mod edit_tests;
mod equality;
mod hashsoup;
pub(crate) mod lettering;
pub(crate) mod library;
pub(crate) mod names;
mod placement;
pub(crate) mod raster;
pub(crate) mod run;
pub(crate) mod run_list;
pub(crate) mod shade;
mod soup;
pub(crate) mod source;
pub(crate) mod symmetry;
#[cfg(test)]
pub(crate) mod tests;
pub(crate) mod tree;

use std::sync::Arc;

pub use compare::{Comparison, Difference};
pub use edit::{Flip, Paste, Rotation};
pub use library::BuiltinPattern;
pub use soup::Soup;
pub use symmetry::Symmetry;

use self::body::Body;
use self::cells::{Cells, Visit, runs_from};
use self::raster::Raster;
use self::run::CellRun;
use self::run_list::RunList;
use self::shade::Zoom;
use self::source::{Notes, Placement, Source};
use self::tree::Tree;
use self::tree::build::tree_of_points;
use crate::budget::Budget;
use crate::count::Count;
use crate::error::{Error, Result};
use crate::geometry::{Bounds, MAX_SIDE, Point, Position, Rect, Window};
use crate::rule::{Rule, State};

/// Cells at a place and a generation: where a simulation starts. Clones share the cells.
#[derive(Clone, Debug)]
pub struct Pattern {
    body: Arc<Body>,
    /// How far the cells lie from where the body has them.
    shift: Position,
    pub(crate) generation: Count,
    pub(crate) notes: Arc<Notes>,
    pub(crate) placement: Placement,
    /// The rectangle that the file draws, which may be wrong.
    pub(crate) frame: Option<Bounds>,
    pub(crate) source: Source,
}

impl Pattern {
    pub(crate) fn new(body: Body) -> Self {
        Self {
            body: Arc::new(body),
            generation: Count::ZERO,
            shift: Position::default(),
            notes: Arc::default(),
            placement: Placement::Stated,
            frame: None,
            source: Source::default(),
        }
    }

    /// A pattern of the given cells. Where a point is given twice, its last state counts.
    pub fn from_cells(cells: impl IntoIterator<Item = (Point, State)>) -> Self {
        let mut cells: Vec<_> = cells.into_iter().collect();
        cells.reverse();
        cells.sort_by_key(|(point, _)| (point.y, point.x));
        cells.dedup_by_key(|(point, _)| *point);
        cells.retain(|(_, state)| *state != 0);
        let (listable, budget) = (Rect::centered(MAX_SIDE, MAX_SIDE), Budget::unlimited());
        let body = match cells.iter().all(|(point, _)| listable.contains(*point)) {
            true => RunList::from_sorted(cells.into_iter().map(|(point, state)| CellRun::cell(point, state)), &budget)
                .map(Body::Runs),
            false => tree_of_points(&cells, &budget).map(Body::Tree),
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
        let (width, height) = (width as i64, states.len().checked_div(width).unwrap_or(0) as i64);
        let raster =
            Raster::from_states(Window { corner: Position::default(), width, height }, states, &Budget::process())?;
        let (frame, source) = (Some(raster.window.clone().into()), Source { is_board: true, ..Source::default() });
        Ok(Self { placement: Placement::Loose, frame, source, ..Self::new(Body::Raster(raster)) })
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
        self.source.rule.as_ref().map(|(rule, _)| rule.as_str())
    }

    /// What was amiss in the pattern's file, though not enough to refuse it.
    pub fn warnings(&self) -> &[String] {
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
        let holds = |frame: &Bounds| cells.as_ref().is_none_or(|cells| frame.union(cells) == *frame);
        self.frame.clone().filter(|frame| !frame.width.is_zero() && !frame.height.is_zero() && holds(frame)).or(cells)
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

    /// A window on the pattern, as one on its body.
    fn unshifted(&self, window: &Window) -> Window {
        Window { corner: &window.corner - &self.shift, ..*window }
    }

    fn shifted(&self, bounds: Bounds) -> Bounds {
        Bounds { corner: &bounds.corner + &self.shift, ..bounds }
    }

    /// Points an error about [`Pattern::rule`] at the file and line that name the rule.
    pub(crate) fn locate_rule_error(&self, error: Error) -> Error {
        self.source.locate_error(error, self.source.rule.as_ref().map(|(_, line)| *line))
    }

    /// Refuses a pattern with a state that the rule lacks.
    pub(crate) fn check_states(&self, rule: &dyn Rule) -> Result<()> {
        let is_foreign = |state: State| usize::from(state) >= rule.states();
        let highest = self.body.highest_state();
        if !is_foreign(highest) {
            return Ok(());
        }
        let first = self.source.states.iter().find(|(state, _)| is_foreign(*state));
        let (state, line) = first.map_or((highest, None), |&(state, line)| (state, Some(line)));
        let (name, last) = (rule.name(), rule.states().saturating_sub(1));
        let message =
            format!("the pattern has state {state}, but {name} has only states 0 to {last}; choose a rule with more");
        Err(self.source.locate_error(Error::input(message), line))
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
        let notes = Arc::new(Notes { seed: soup.seed(), ..Notes::default() });
        Self { notes, ..Self::new(Body::Soup(soup)) }
    }
}
