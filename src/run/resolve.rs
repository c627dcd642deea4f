//! From what a user has typed about a start to a [`Configuration`].
//!
//! This happens once for each run, in two steps. [`StartOptions::open`] reads the first pattern and settles the rule and
//! the board, and [`OpenStart::into_configuration`] puts the cells on that board. No later code looks a name up.

use std::path::Path;
use std::sync::Arc;

use super::board::BoardOptions;
use super::chance::with_chances;
use super::part::Part;
use super::soup::SoupOptions;
use crate::analysis::OwnPatterns;
use crate::base::files::InputFile;
use crate::base::geometry::Point;
use crate::base::{Cause, Error, Keyword, Notice, Resources, Result};
use crate::board::{Board, Topology, TopologyKind};
use crate::format::ReadOptions;
use crate::format::apgcode::state_in_layers;
use crate::format::input::folders::check_stdin_once;
use crate::pattern::source::Placement;
use crate::pattern::{Configuration, Editor, Paste, Pattern, Universe};
use crate::rule::{DEFAULT_RULE, Rule, RuleFile, Rules, is_rule_file, split_suffix};

/// A rule as it was asked for.
#[derive(Clone, Debug)]
pub(crate) enum AskedRule {
    /// A notation, a name or the path of a file, perhaps with a board's suffix.
    Text(String),
    Own(Arc<dyn Rule>),
}

/// All that was asked of a start: its cells, its rule and its board.
#[derive(Clone, Debug, Default)]
pub(crate) struct StartOptions {
    /// With no parts, the start is random.
    pub parts: Vec<Part>,
    pub reading: ReadOptions,
    /// Where the first part goes, unless it says so itself.
    pub at: Option<Point>,
    pub soup: SoupOptions,
    pub rule: Option<AskedRule>,
    pub rules: Rules,
    pub board: BoardOptions,
    /// The chances of the run, which are drawn from the seed in `soup`.
    pub synchrony: Option<f64>,
    pub noise: Option<f64>,
    /// Whether the first pattern's frame is the board.
    pub is_framed: bool,
}

/// What differs between the starts of a sweep. The pattern, the width and the seed replace those of the options even
/// if they are `None`.
#[derive(Default)]
pub(crate) struct Variation {
    pub pattern: Option<Pattern>,
    pub rule: Option<String>,
    pub width: Option<u64>,
    pub density: Option<f64>,
    pub seed: Option<u64>,
}

/// A start whose rule and board are settled, and whose cells are not yet on that board.
pub(crate) struct OpenStart<'a> {
    options: &'a StartOptions,
    resources: &'a Resources,
    /// The first part after its own edits, unless the start is random.
    first: Option<Pattern>,
    /// The files that have been read so far.
    inputs: Vec<InputFile>,
    pub universe: Universe,
}

impl StartOptions {
    pub fn resolve(&self, resources: &Resources) -> Result<Configuration> {
        self.open(resources)?.into_configuration()
    }

    /// Reads the first pattern, and settles the rule and the board.
    pub fn open<'a>(&'a self, resources: &'a Resources) -> Result<OpenStart<'a>> {
        let mut inputs = Vec::new();
        let (first, rule) = self.open_first(resources, &mut inputs)?;
        let board = self.choose_board(first.as_ref(), resources)?;
        Ok(OpenStart { options: self, resources, first, inputs, universe: self.universe(board, rule, resources)? })
    }

    /// The options of a census, whose random starts lie in unbounded space unless a board is asked for.
    pub fn for_census(&self) -> Self {
        let has_suffix = self.rule_text().is_some_and(|text| split_suffix(text).1.is_some());
        let has_board = !self.parts.is_empty() || has_suffix || self.board.has_size();
        let kind = self.board.kind.or((!has_board).then_some(TopologyKind::Unbounded));
        Self { board: BoardOptions { kind, ..self.board }, ..self.clone() }
    }

    fn universe(&self, board: Arc<dyn Board>, rule: Arc<dyn Rule>, resources: &Resources) -> Result<Universe> {
        with_chances(Universe::new(board, rule)?, self.synchrony, self.noise, &self.soup, resources)
    }

    /// Whether anything is drawn from the seed: the start, or the chances.
    pub fn uses_seed(&self) -> bool {
        (self.parts.is_empty() && self.soup.hashsoup.is_none()) || self.synchrony.is_some() || self.noise.is_some()
    }

    /// All the parts as one pattern that is on no board yet, or `None` if the start is random. The files that are read
    /// are added to `inputs`.
    pub fn joined_parts(&self, resources: &Resources, inputs: &mut Vec<InputFile>) -> Result<Option<Pattern>> {
        let (first, rule) = self.open_first(resources, inputs)?;
        let universe = Universe::new(Arc::new(Topology::unbounded()), rule)?;
        first.map(|first| self.join_parts(&first, &universe, resources, inputs)).transpose()
    }

    /// The options for one start of a sweep.
    pub fn varied(&self, variation: Variation) -> Self {
        let Variation { pattern, rule, width, density, seed } = variation;
        Self {
            parts: pattern.into_iter().map(Part::new).collect(),
            reading: ReadOptions::default(),
            at: self.at,
            soup: SoupOptions { seed, density: density.unwrap_or(self.soup.density), ..self.soup.clone() },
            rule: rule.map(AskedRule::Text).or_else(|| self.rule.clone()),
            rules: self.rules.clone(),
            board: BoardOptions { width, ..self.board },
            synchrony: self.synchrony,
            noise: self.noise,
            is_framed: self.is_framed,
        }
    }

    /// The options for each part as a start of its own, and for each pattern in a part that names a folder.
    pub fn each_part(&self) -> Result<impl Iterator<Item = Self>> {
        let parts: Vec<_> = self.parts.iter().map(Part::expanded).collect::<Result<_>>()?;
        let rest = Self { parts: Vec::new(), ..self.clone() };
        Ok(parts.into_iter().flatten().map(move |part| Self { parts: vec![part], ..rest.clone() }))
    }

    /// The name of the only pattern, if the start is just what that names.
    pub fn plain_pattern_name(&self) -> Option<&str> {
        if let [part] = &self.parts[..] { part.as_plain_name() } else { None }
    }

    /// The rule as it was typed, if it was.
    pub fn rule_text(&self) -> Option<&str> {
        if let Some(AskedRule::Text(text)) = &self.rule { Some(text) } else { None }
    }

    pub fn own_patterns(&self, resources: &Resources) -> OwnPatterns {
        OwnPatterns::new(&self.reading.folders, &self.rules, resources)
    }

    /// The rule that was asked for, or else the pattern's own, or else Life.
    pub fn choose_rule(&self, pattern: Option<&Pattern>) -> Result<Arc<dyn Rule>> {
        let beside = pattern.and_then(|pattern| pattern.source.folder.as_deref());
        let name = match &self.rule {
            Some(AskedRule::Own(rule)) => return Ok(rule.clone()),
            Some(AskedRule::Text(text)) => split_suffix(text).0,
            None => {
                let own = pattern.map(|pattern| pattern.own_rule(&self.rules)).transpose()?.flatten();
                return own.map_or_else(|| self.rules.find_beside(DEFAULT_RULE, beside), Ok);
            }
        };
        // A table that the pattern carries has no file to be found in, but can still be asked for by its name.
        if let Some(carried) = pattern.and_then(Pattern::rule_at_hand).filter(|carried| carried.name() == name) {
            return Ok(carried.clone());
        }
        match self.rule_file().and_then(|path| Some((path.file_name()?, path.parent()))) {
            Some((file_name, folder)) => self.rules.find_beside(&file_name.to_string_lossy(), folder),
            None => self.rules.find_beside(name, beside),
        }
    }

    /// Unlike the rule in a pattern's file, one that the user asks for may be the path of a file.
    fn rule_file(&self) -> Option<&Path> {
        let (name, _) = split_suffix(self.rule_text()?);
        Some(Path::new(name)).filter(|path| is_rule_file(name) && path.is_file())
    }

    /// The first part after its own edits, unless the start is random, and the rule.
    fn open_first(
        &self,
        resources: &Resources,
        inputs: &mut Vec<InputFile>,
    ) -> Result<(Option<Pattern>, Arc<dyn Rule>)> {
        let Some(part) = self.parts.first() else { return Ok((None, self.choose_rule(None)?)) };
        check_stdin_once(self.parts.iter().filter_map(Part::name))?;
        if self.soup.seed.is_some() && !self.uses_seed() {
            let warning = Notice::warning("a seed does nothing when there is a pattern");
            resources.notify(warning.because(Cause::SeedIgnored));
        }
        let pattern = part.open(&self.reading, resources)?;
        let is_only_part = self.parts.len() == 1;
        inputs.extend(pattern.source.input.clone().map(|input| if is_only_part { input } else { input.kept() }));
        let rule = self.choose_rule(Some(&pattern))?;
        let mut pattern = self.edited(part, pattern, &rule, resources)?;
        if self.is_framed {
            pattern.placement = Placement::Loose;
        }
        Ok((Some(pattern), rule))
    }

    /// The board that was typed as the suffix of the rule, with which the `options` must agree.
    fn board_in_rule(&self, options: BoardOptions) -> Result<Option<Arc<dyn Board>>> {
        let Some(suffix) = self.rule_text().and_then(|text| split_suffix(text).1) else { return Ok(None) };
        let board: Topology = suffix.parse()?;
        options.check_agrees_with(board)?;
        Ok(Some(Arc::new(board)))
    }

    /// The board in the rule that was asked for, or else that of the options, or else the first pattern's own.
    fn choose_board(&self, first: Option<&Pattern>, resources: &Resources) -> Result<Arc<dyn Board>> {
        let options = if self.is_framed { self.board.framing(first)? } else { self.board };
        let board = match self.board_in_rule(options)? {
            Some(board) => board,
            None => {
                let own = own_board(first)?;
                let board = options.resolve(own.as_ref(), first.is_some() || self.soup.hashsoup.is_some())?;
                let is_drawn_board = first.is_some_and(|first| first.source.is_board);
                if is_drawn_board && own.is_none() && !options.has_size() && board.width().is_some() {
                    let warning = Notice::warning("the board is 100x100, since it was given no size");
                    resources.notify(warning.because(Cause::FrameIgnored));
                }
                let kind_of = |board: &Arc<dyn Board>| board.topology().map(|topology| topology.kind());
                if let Some(own) = own.as_ref().and_then(kind_of).filter(|own| Some(*own) != kind_of(&board))
                    && options.kind.is_none()
                {
                    let topology = own.name();
                    let note =
                        Notice::note(format_args!("running on a plane, though the file's topology is {topology}"));
                    resources.notify(note.because(Cause::FileTopologyIgnored { topology }));
                }
                board
            }
        };
        Ok(board)
    }

    /// Whether a pattern was saved while infinite space was alive, so that the cells in its file are the dead ones.
    fn lists_dead_cells(&self, pattern: &Pattern) -> bool {
        let generation = pattern.generation();
        if generation.is_zero() {
            return false;
        }
        let (Ok(Some(rule)), Ok(board)) = (pattern.own_rule(&self.rules), pattern.own_board()) else { return false };
        board.is_none_or(|board| board.finite_area().is_none())
            && rule.backgrounds().is_ok_and(|states| states[usize::from(generation.is_odd())] != 0)
    }

    /// Places the first part, and joins the others to it.
    fn join_parts(
        &self,
        first: &Pattern,
        universe: &Universe,
        resources: &Resources,
        inputs: &mut Vec<InputFile>,
    ) -> Result<Pattern> {
        let Universe { rule, board, .. } = universe;
        let placed = |pattern: &Pattern, at: Option<Point>| match at {
            Some(corner) => pattern.at(corner.x, corner.y).placed_on(&**board),
            None => pattern.placed_on(&**board),
        };
        let mut joined = placed(first, self.parts[0].at.or(self.at))?;
        for part in &self.parts[1..] {
            let pattern = part.open(&self.reading, resources)?;
            inputs.extend(pattern.source.input.clone().map(InputFile::kept));
            if self.rule.is_none()
                && let Some(own) = pattern.own_rule(&self.rules)?
            {
                pattern.check_same_rule(&*own, &**rule)?;
                inputs.extend(rule_inputs(&Ok(own)));
            }
            let pattern = self.edited(part, pattern, rule, resources)?;
            pattern.check_states(&**rule)?;
            let pattern = placed(&pattern, part.at)?;
            let overlaps = joined.bounds().zip(pattern.bounds()).is_some_and(|(earlier, own)| earlier.overlaps(&own));
            if overlaps && part.at.is_none() && part.paste == Paste::default() {
                let warning = Notice::warning("patterns that were given no place overlap, and run as one");
                resources.notify_once(warning.because(Cause::PatternsOverlap));
            }
            let editor = Editor::new(joined, rule.lattice(), resources.budget().clone());
            joined = editor.paste(&pattern, part.paste).finish()?;
        }
        if let Some(whole_board) = universe.bounds().filter(|_| self.lists_dead_cells(first)) {
            // A finite board holds every cell as it is, so there the living background must be filled in.
            joined.rectangle = Some(whole_board);
            joined = Editor::new(joined, rule.lattice(), resources.budget().clone()).invert().finish()?;
        }
        Ok(joined)
    }

    /// A part's pattern in the states of the rule, and after the part's edits.
    fn edited(&self, part: &Part, pattern: Pattern, rule: &Arc<dyn Rule>, resources: &Resources) -> Result<Pattern> {
        let mut pattern = pattern.meant_under(&**rule)?;
        let has_markings = self.is_marked_form_of(&pattern, &**rule);
        if self.rule.is_some()
            && let Ok(Some(own)) = pattern.own_rule(&self.rules)
            && own.name() != rule.name()
        {
            Arc::make_mut(&mut pattern.notes).is_of_another_rule = true;
        }
        let has_layers = std::mem::take(&mut pattern.source.has_layers);
        if has_layers && (!rule.is_generations() || usize::from(pattern.body().highest_state()) >= rule.states()) {
            let message = format!("the apgcode has dying cells that {} lacks; give its rule", rule.name());
            return Err(pattern.source.locate_error(Error::input(message), None));
        }

        let mut cells = Editor::new(pattern, rule.lattice(), resources.budget().clone());
        if has_markings {
            let note = format!("under {}, the pattern's odd states are live and the others dead", rule.name());
            resources.notify(Notice::note(note));
            cells = cells.map_states(|state| state % 2);
        }
        if has_layers {
            cells = cells.map_states(|read| state_in_layers(read, rule.states()));
        }
        part.edit(cells, rule, resources).finish()
    }

    /// Whether the pattern has marked cells, and its own rule is the History or Super form of the one asked for.
    fn is_marked_form_of(&self, pattern: &Pattern, rule: &dyn Rule) -> bool {
        let base = || pattern.own_rule(&self.rules).ok()??.unmarked();
        self.rule.is_some()
            && rule.states() == 2
            && pattern.body().highest_state() > 1
            && base().is_some_and(|base| pattern.check_same_rule(&*base, rule).is_ok())
    }
}

impl OpenStart<'_> {
    /// Joins the parts on the board, or makes the random start.
    pub fn into_configuration(self) -> Result<Configuration> {
        let Self { options, resources, first, mut inputs, universe } = self;
        let cells = match &first {
            Some(first) => options.join_parts(first, &universe, resources, &mut inputs)?,
            None => options.soup.beside(universe.chance).resolve(&*universe.board, resources)?.into(),
        };
        let has_own_rule = cells.universe.is_some() || cells.source.rule.is_some();
        let is_default = options.rule.is_none() && !has_own_rule && universe.board.is_unbounded();
        inputs.extend(rule_inputs(&Ok(universe.rule.clone())));
        let configuration = Configuration::in_universe(universe, cells)?.with_inputs(inputs);
        Ok(if is_default { configuration.by_default() } else { configuration })
    }
}

/// The files that were read in looking for a rule: those that it came from, or else the one that was at fault.
pub(crate) fn rule_inputs(found: &Result<Arc<dyn Rule>>) -> Vec<InputFile> {
    match found {
        Ok(rule) => rule.files().iter().filter_map(RuleFile::path).map(InputFile::file).collect(),
        Err(error) => Vec::from_iter(InputFile::behind(error)),
    }
}

fn own_board(pattern: Option<&Pattern>) -> Result<Option<Arc<dyn Board>>> {
    Ok(pattern.map(Pattern::own_board).transpose()?.flatten())
}
