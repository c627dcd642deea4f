//! From a builder's parts to one pattern on the board.

use std::sync::Arc;

use super::builder::RunBuilder;
use super::part::{Origin, Part};
use crate::board::Topology;
use crate::cause::Cause;
use crate::error::{Error, Result};
use crate::format::apgcode::state_in_layers;
use crate::format::folders::{check_stdin_once, expand_folders};
use crate::geometry::{Point, Position};
use crate::notice::Notice;
use crate::pattern::Pattern;
use crate::pattern::source::Placement;
use crate::pattern::symmetry::{SAME, Transform};
use crate::rule::{Lattice, Rule, unmarked_rule};
use crate::simulation::Simulation;

impl RunBuilder {
    /// The first part as it is read, unless the start is random.
    pub(crate) fn open_pattern(&self) -> Result<Option<Pattern>> {
        let Some(first) = self.parts.first() else { return Ok(None) };
        check_stdin_once(self.parts.iter().filter_map(Part::name))?;
        if self.seed.is_some() {
            self.listeners
                .notify(Notice::warning("a seed does nothing when there is a pattern").because(Cause::SeedIgnored));
        }
        self.open(first).map(Some)
    }

    /// A builder for each part alone, and for each pattern in a part that names a folder.
    pub(crate) fn each_part(&self) -> Result<impl Iterator<Item = Self>> {
        let mut parts = Vec::new();
        for part in &self.parts {
            match &part.origin {
                Origin::Named(name) => {
                    let named = |name| Part { origin: Origin::Named(name), ..part.clone() };
                    parts.extend(expand_folders(std::slice::from_ref(name))?.into_iter().map(named));
                }
                _ => parts.push(part.clone()),
            }
        }
        let rest = Self { parts: Vec::new(), ..self.clone() };
        Ok(parts.into_iter().map(move |part| rest.clone().part(part)))
    }

    /// The reader's warnings are passed on, but for one that inverting answers.
    fn open(&self, part: &Part) -> Result<Pattern> {
        let pattern = match &part.origin {
            Origin::Named(name) => Pattern::open_with(name, &part.reading.or(&self.reading))?,
            Origin::Text(words) => Pattern::from_text(words)?,
            Origin::Pattern(pattern) => Pattern::clone(pattern),
        };
        let is_answered = |notice: &Notice| part.is_inverted && notice.cause() == Some(&Cause::DeadColorGuessed);
        pattern.source.notices().filter(|notice| !is_answered(notice)).for_each(|notice| self.listeners.notify(notice));
        Ok(pattern)
    }

    /// The first part, which has been read, after its own changes.
    pub(crate) fn change_first(&self, pattern: Pattern, rule: &Arc<dyn Rule>) -> Result<Pattern> {
        let mut pattern = self.change(&self.parts[0], pattern, rule)?;
        if self.is_framed {
            pattern.placement = Placement::Loose;
        }
        Ok(pattern)
    }

    /// Places the first part, and joins the others to it.
    pub(crate) fn join_parts(&self, first: &Pattern, rule: &Arc<dyn Rule>, board: &Topology) -> Result<Pattern> {
        let placed = |pattern: &Pattern, at: Option<Point>| {
            at.map_or(pattern.clone(), |at| pattern.at(at.x, at.y)).placed_on(board)
        };
        self.parts[1..].iter().try_fold(placed(first, self.parts[0].at.or(self.at))?, |joined, part| {
            let pattern = self.open(part)?;
            if self.rule.is_none() && pattern.rule().is_some() {
                let (own, first) = (self.choose_rule(Some(&pattern))?.rule.name(), rule.name());
                if own != first {
                    let error = Error::input(format!("this pattern's rule is {own}, but the first one's is {first}"));
                    return Err(pattern.locate_rule_error(error.because(Cause::RulesDiffer)));
                }
            }
            let pattern = self.change(part, pattern, rule)?;
            pattern.check_states(&**rule)?;
            joined.pasted(&placed(&pattern, part.at)?, part.paste)
        })
    }

    fn change(&self, part: &Part, mut pattern: Pattern, rule: &Arc<dyn Rule>) -> Result<Pattern> {
        if self.is_marked_form_of(&pattern, &**rule) {
            self.listeners.notify(Notice::note(format_args!(
                "under {}, the pattern's odd states are live and the others dead",
                rule.name()
            )));
            pattern = pattern.with_states(|state| state % 2)?;
        }
        if std::mem::take(&mut pattern.source.has_layers) {
            if !rule.is_generations() || usize::from(pattern.body().highest_state()) >= rule.states() {
                let message = format!("the apgcode has dying cells that {} lacks; give its rule", rule.name());
                return Err(pattern.source.locate_error(Error::input(message), None));
            }
            pattern = pattern.with_states(|read| state_in_layers(read, rule.states()))?;
        }
        if part.is_inverted {
            pattern = pattern.inverted()?;
        }
        if let Some(window) = &part.window {
            pattern = pattern.cropped(window)?;
        }
        if !part.phase.is_zero() {
            pattern = self.advanced(&pattern, part, rule)?;
        }
        let turns =
            part.flips.iter().map(|flip| flip.transform()).chain(part.rotation.map(|rotation| rotation.transform()));
        turned(&pattern, turns.fold(SAME, Transform::then), rule.lattice())
    }

    /// Whether the pattern's own rule is the History or Super form of `rule`, and it has marked cells.
    fn is_marked_form_of(&self, pattern: &Pattern, rule: &dyn Rule) -> bool {
        let own = || self.finder.choose(None, Some(pattern)).ok().map(|choice| choice.rule);
        self.rule.is_some()
            && rule.states() == 2
            && pattern.body().highest_state() > 1
            && own().and_then(|own| unmarked_rule(&*own)).is_some_and(|base| base.name() == rule.name())
    }

    fn advanced(&self, pattern: &Pattern, part: &Part, rule: &Arc<dyn Rule>) -> Result<Pattern> {
        if part.phase.is_odd() && rule.flashes() {
            return Err(Error::usage(format!("under {} empty space flashes, so a phase must be even", rule.name())));
        }
        let mut simulation = Simulation::for_job(self.job(Topology::unbounded(), rule.clone())?, pattern.clone())?;
        simulation.advance(&part.phase)?;
        let later = simulation.snapshot().copy(&self.chosen_budget())?;
        let result = pattern.with_cells_of(&later);
        let is_odd =
            |pattern: &Pattern| pattern.bounds().is_some_and(|bounds| (bounds.corner.x + bounds.corner.y).bit(0));
        Ok(nudged(&result, rule.lattice() == Lattice::Triangular && is_odd(&result) != is_odd(&later)))
    }
}

fn turned(pattern: &Pattern, turn: Transform, lattice: Lattice) -> Result<Pattern> {
    let lacking = match lattice {
        Lattice::Hexagonal if !Transform::HEXAGONAL.contains(&turn) => {
            "a hexagonal lattice has no such turn; it has half a turn, and a flip together with a quarter turn"
        }
        Lattice::Triangular if turn.transposes() => {
            "a triangular lattice has no quarter turn; it has both flips and half a turn"
        }
        _ => {
            // A triangle's direction follows from x + y, and changes when top and bottom do.
            let (image, bounds) =
                (turn.apply(Point::new(1, 1)), (lattice == Lattice::Triangular).then(|| pattern.bounds()).flatten());
            let is_wrong = bounds.is_some_and(|bounds| {
                (image.x < 0 && !bounds.width.is_odd()) != (image.y < 0 && bounds.height.is_odd())
            });
            return Ok(nudged(&pattern.transformed(turn)?, is_wrong));
        }
    };
    Err(Error::usage(lacking))
}

/// Moves triangles one cell to the right if they would point the wrong way.
fn nudged(pattern: &Pattern, is_wrong: bool) -> Pattern {
    pattern.moved(&Position::default(), &Point::new(is_wrong.into(), 0).into())
}
