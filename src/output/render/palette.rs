//! The colour of each palette index.
//!
//! Index 0 is dead space. The indices from 1 up are states, ages, steps of a trail, kinds of change, or the shades of a
//! picture that is zoomed out. After them come the grid's lines, if there is room among the 256, and then whatever a
//! figure adds: the colours of other panels, and the inks of its text and curves.

use super::coloring::{Coloring, OLDEST, TRAIL};
use super::{Color, Theme};
use crate::output::options::{OutputOptions, Transparency};
use crate::rule::{Rule, State};

/// The number of shades in a zoomed-out picture, besides that of empty space. They go evenly from dead to alive.
pub(super) const SHADES: u8 = 30;

/// The most states beyond 1 that have room in a palette beside the shades, the lines and a figure's text.
const STATES_BESIDE_SHADES: usize = 208;

/// A grey that can be seen on whatever lies behind a transparent picture.
const NEUTRAL: Color = Color::hex(0x808080);

/// What a figure's text and curves are drawn with.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(in crate::output) enum Ink {
    Text,
    Population,
    Births,
    Deaths,
}

/// Up to 256 colours. Index 0 is dead space.
#[derive(Clone, Debug)]
pub(in crate::output) struct Palette {
    pub colors: Vec<Color>,
    /// How much each colour hides of what lies behind the picture, from 0 to 255.
    pub opacities: Vec<u8>,
    pub coloring: Coloring,
    /// The index of each state, if the colours begin with shades. A camera that zooms needs it for the frames that show
    /// single cells.
    pub(super) state_colors: Option<Vec<u8>>,
    /// The index of grid lines, which is 0 if there are none or no index is left for them.
    pub line: u8,
    /// The colour of plain live cells, which not every colouring uses.
    pub alive: Color,
    /// Whether dead space is left out.
    pub is_transparent: bool,
    transparency: Transparency,
    /// The theme, with the colours of the options and the rule in it.
    theme: Theme,
    /// For each [`Ink`] that has been added, the indices from none of it to all of it.
    ramps: [Vec<u8>; 4],
}

impl Palette {
    /// The options' colours come before those of the rule, and those before the theme's.
    pub fn new(rule: &dyn Rule, options: &OutputOptions, is_zoomed_out: bool, grid: bool) -> Self {
        let rule_color = |state: usize| rule.color(state as State).map(Color);
        let dead = options.dead.or(rule_color(0)).unwrap_or(options.theme.dead);
        // A rule's colour is passed over if it is that of dead cells, as its white would be under a white theme, unless
        // the rule itself chose that background.
        let visible_color =
            |state: usize| rule_color(state).filter(|color| *color != dead || rule_color(0) == Some(dead));
        let alive = options.alive.or(visible_color(1)).unwrap_or(options.theme.alive);
        let transparency = if options.is_transparent { options.transparency_of_format } else { Transparency::None };
        let is_transparent = transparency != Transparency::None;
        let theme = Theme { dead: if is_transparent { NEUTRAL } else { dead }, alive, ..options.theme };
        let mut palette = Self {
            colors: vec![dead],
            opacities: vec![if is_transparent { 0 } else { u8::MAX }],
            coloring: options.coloring,
            state_colors: None,
            line: 0,
            alive,
            is_transparent,
            transparency,
            theme,
            ramps: Default::default(),
        };

        let theme_color = |state: usize| {
            if rule.is_generations() { theme.dying(state, rule.states()) } else { theme.distinct(state) }
        };
        let further_states = (2..rule.states()).map(|state| visible_color(state).unwrap_or_else(|| theme_color(state)));
        match options.coloring {
            Coloring::State if is_zoomed_out => {
                (1..=SHADES).for_each(|shade| palette.push(alive, f32::from(shade) / f32::from(SHADES)));
                // State 1 has the last shade, and so does any state that finds no room.
                let states = if options.camera.zooms() { STATES_BESIDE_SHADES } else { 0 };
                further_states.take(states).for_each(|color| palette.push(color, 1.0));
                let indices =
                    [0].into_iter().chain(SHADES..palette.colors.len() as u8).chain(std::iter::repeat(SHADES));
                palette.state_colors = Some(indices.take(rule.states()).collect());
            }
            Coloring::State => [alive].into_iter().chain(further_states).for_each(|color| palette.push(color, 1.0)),
            Coloring::Age => (1..=OLDEST).for_each(|age| palette.push(theme.aged(age, OLDEST), 1.0)),
            Coloring::Trail => {
                palette.push(alive, 1.0);
                (0..TRAIL).for_each(|step| palette.push(theme.dying_color, strength_of_trail(step)));
            }
            Coloring::Change => {
                [alive, theme.young, theme.dying_color].into_iter().for_each(|color| palette.push(color, 1.0));
            }
        }
        if grid && let Ok(index) = u8::try_from(palette.colors.len()) {
            palette.line = index;
            match options.grid_color {
                Some(color) => palette.push(color, 1.0),
                // Lines on a light ground are for print, and a photocopier drops a grey much lighter than this.
                None => palette.push(palette.contrast(), if theme.dead.is_dark() { 0.12 } else { 0.45 }),
            }
        }
        palette
    }

    /// The colour that stands out most from dead space.
    fn contrast(&self) -> Color {
        if self.is_transparent { NEUTRAL } else { self.theme.dead.opposite_extreme() }
    }

    /// The colour and the opacity of a `share` of a colour over dead space. Where that is transparent, the share is the
    /// opacity. A format without opacities gets a mix with grey instead.
    fn mixed(&self, color: Color, share: f32) -> (Color, u8) {
        match self.transparency {
            Transparency::Graded => (color, (share * 255.0).round() as u8),
            Transparency::None | Transparency::AllOrNothing => (self.theme.dead.toward(color, share), u8::MAX),
        }
    }

    fn push(&mut self, color: Color, share: f32) {
        let (color, opacity) = self.mixed(color, share);
        self.colors.push(color);
        self.opacities.push(opacity);
    }

    /// The index of a colour, which is added if it is new. In a full palette it is that of the nearest colour.
    fn index_of(&mut self, (color, opacity): (Color, u8)) -> u8 {
        let distance = |index: &usize| {
            let channels = self.colors[*index].0.into_iter().zip(color.0).chain([(self.opacities[*index], opacity)]);
            channels.map(|(own, wanted)| u32::from(own.abs_diff(wanted)).pow(2)).sum::<u32>()
        };
        let nearest = (0..self.colors.len()).min_by_key(distance).unwrap_or(0);
        let Some(index) = u8::try_from(self.colors.len()).ok().filter(|_| distance(&nearest) > 0) else {
            return nearest as u8;
        };
        self.colors.push(color);
        self.opacities.push(opacity);
        index
    }

    /// Adds the colours of another panel, and returns the index here of each of its own, unless all stay the same.
    pub fn absorb(&mut self, other: &Self) -> Option<Vec<u8>> {
        let entries = other.colors.iter().copied().zip(other.opacities.iter().copied());
        let is_same = self.colors.starts_with(&other.colors) && self.opacities.starts_with(&other.opacities);
        (!is_same).then(|| entries.map(|entry| self.index_of(entry)).collect())
    }

    /// The index of a grey that lies this `share` of the way from dead space to the colour that stands out most.
    pub fn add_grey(&mut self, share: f32) -> u8 {
        self.index_of(self.mixed(self.contrast(), share))
    }

    /// Adds an ink, and the mixes of it that smooth its edges.
    pub fn add_ink(&mut self, ink: Ink) {
        let (color, levels) = match ink {
            Ink::Text => (self.theme.dead.toward(self.contrast(), 0.88), 12_u8),
            Ink::Population => (self.alive, 6),
            Ink::Births => (self.theme.young, 6),
            Ink::Deaths => (self.theme.old, 6),
        };
        // The ink itself comes first, in case there is no room for all of its mixes.
        let solid = self.index_of((color, u8::MAX));
        let index = |level: u8| match self.transparency {
            Transparency::AllOrNothing => solid * u8::from(2 * level >= levels),
            _ => self.index_of(self.mixed(color, f32::from(level) / f32::from(levels))),
        };
        self.ramps[ink as usize] = [0].into_iter().chain((1..=levels).map(index)).collect();
    }

    /// The indices from none of an ink to all of it. The ink must have been added.
    pub fn ramp(&self, ink: Ink) -> &[u8] {
        &self.ramps[ink as usize]
    }

    pub fn solid(&self, ink: Ink) -> u8 {
        self.ramp(ink).last().copied().unwrap_or(1)
    }

    /// How far each state's colour is from dead to alive, by its brightness. A live state has more than 0.
    pub(super) fn strengths_of_states(&self) -> Vec<f32> {
        let lift = |color: Color| (color.luma() - self.colors[0].luma()).abs().max(0.01);
        let strength = |index: &u8| (lift(self.colors[usize::from(*index)]) / lift(self.alive)).min(1.0);
        [0.0].into_iter().chain(self.state_colors.iter().flatten().skip(1).map(strength)).collect()
    }

    /// The colour that a pixel shows when two tiles fall on it. Among shades that is the denser one. Otherwise it is
    /// the lower index that is not dead, which is the lower state or the newer trail.
    pub fn bolder(&self, old: u8, new: u8) -> u8 {
        if old == 0 || self.state_colors.is_some() { old.max(new) } else { old.min(new) }
    }

    /// Gives each of the first `states` indices a colour of its own, so that the states can be told from the pixels. A
    /// colour that an earlier state has is changed by too little to be seen.
    pub fn with_distinct_states(mut self, states: usize) -> Self {
        if self.coloring != Coloring::State || self.state_colors.is_some() {
            return self;
        }
        for state in 1..states {
            let Color([red, green, blue]) = self.colors[state];
            // The three lowest bits of each channel make 512 colours, the nearest first, which is enough for any rule.
            let spread = |bits: u16| (bits & 1 | bits >> 2 & 2 | bits >> 4 & 4) as u8;
            let mut near = (0..512).map(|n| Color([red ^ spread(n >> 1), green ^ spread(n >> 2), blue ^ spread(n)]));
            self.colors[state] = near.find(|color| !self.colors[..state].contains(color)).unwrap_or(self.colors[state]);
        }
        self
    }

    /// The text that records the dead colour in a file, so that the picture can be read back as a pattern. Transparent
    /// pixels are read as if they lay on white.
    pub fn tag(&self) -> String {
        crate::format::dead_color_tag(if self.is_transparent { [255; 3] } else { self.colors[0].0 })
    }

    /// Red, green and blue of each colour in turn.
    pub fn bytes(&self) -> Vec<u8> {
        self.colors.iter().flat_map(|color| color.0).collect()
    }
}

/// The share of its colour that a trail has at a step. It dims quickly at first, so that live cells stand out from it,
/// and never quite vanishes.
fn strength_of_trail(step: u8) -> f32 {
    0.06 + 0.94 * (1.0 - f32::from(step) / f32::from(TRAIL - 1)).powi(2)
}
