//! The colour of each palette index.
//!
//! Index 0 is dead space. The indices from 1 up are states, ages, steps of a trail, kinds of change, or the shades of a
//! picture that is zoomed out. After them come the grid's lines and then a figure's ink, if there is room among the
//! 256.

use super::coloring::{Coloring, OLDEST, TRAIL};
use super::{Camera, Color, Theme};
use crate::output::options::OutputOptions;
use crate::rule::{Rule, State};

/// The number of shades in a zoomed-out picture, besides that of empty space.
pub(super) const SHADES: u8 = 30;

/// How far from dead to alive the faintest shade is: enough for a lone pixel to catch the eye.
const FAINTEST: f32 = 0.25;
/// The faintest shade under a camera that zooms. It is brighter, so that the picture does not suddenly dim in the frame
/// where cells begin to share pixels.
const FAINTEST_IN_ZOOM: f32 = 0.6;

/// The most states beyond 1 that have room in a palette beside the shades, the lines and a figure's ink.
const STATES_BESIDE_SHADES: usize = 220;

/// Up to 256 colours. Index 0 is dead space.
#[derive(Clone, Debug)]
pub(in crate::output) struct Palette {
    pub colors: Vec<Color>,
    pub coloring: Coloring,
    /// The index of each state, if the colours begin with shades. A camera that zooms needs it for its early frames,
    /// which show single cells.
    pub(super) state_colors: Option<Vec<u8>>,
    /// The index of grid lines, which is 0 if there are none or no index is left for them.
    pub line: u8,
    /// The colour of plain live cells, which not every colouring uses.
    pub alive: Color,
    /// Whether dead space is left out, in the formats that can.
    pub is_transparent: bool,
    /// The indices of a figure's text and of its plot. Where no index is left for them, they are that of state 1.
    pub ink: u8,
    pub curve: u8,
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
        let theme = Theme { dead, alive, ..options.theme };
        let theme_color = |state: usize| {
            if rule.is_generations() { theme.dying(state, rule.states()) } else { theme.distinct(state) }
        };
        let further_states = (2..rule.states()).map(|state| visible_color(state).unwrap_or_else(|| theme_color(state)));
        let mut colors = vec![dead];
        let mut state_colors = None;
        match options.coloring {
            Coloring::State if is_zoomed_out => {
                // A camera that zooms shows single cells first, so it needs the states as well as the shades. State 1
                // has the last shade, and so does any state that finds no room.
                let (faintest, states) = if options.camera == Camera::Zoom {
                    (FAINTEST_IN_ZOOM, STATES_BESIDE_SHADES)
                } else {
                    (FAINTEST, 0)
                };
                colors.extend(steps(SHADES.into()).map(|part| dead.toward(alive, faintest + (1.0 - faintest) * part)));
                colors.extend(further_states.take(states));
                let indices = [0].into_iter().chain(SHADES..colors.len() as u8).chain(std::iter::repeat(SHADES));
                state_colors = Some(indices.take(rule.states()).collect());
            }
            Coloring::State => colors.extend([alive].into_iter().chain(further_states)),
            Coloring::Age => colors.extend((1..=OLDEST).map(|age| theme.aged(age, OLDEST))),
            Coloring::Trail => {
                colors.extend([alive].into_iter().chain(steps(TRAIL.into()).map(|part| theme.faded(part))))
            }
            Coloring::Change => colors.extend([alive, theme.young, theme.dying_color]),
        }
        let mut line = 0;
        if grid && let Ok(index) = u8::try_from(colors.len()) {
            line = index;
            colors.push(theme.line());
        }
        let OutputOptions { coloring, is_transparent, .. } = *options;
        Self { colors, coloring, state_colors, line, alive, is_transparent, ink: 1, curve: 1 }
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

    /// Adds the colours of a figure's strips.
    pub fn with_ink(mut self) -> Self {
        let dead = self.colors[0];
        // Grey can be read on whatever lies behind a transparent picture.
        let ink = if self.is_transparent { Color::hex(0x808080) } else { dead.toward(dead.opposite_extreme(), 0.8) };
        if let Ok(curve) = u8::try_from(self.colors.len() + 1) {
            self.colors.extend([ink, self.alive]);
            self.ink = curve - 1;
            self.curve = curve;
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

/// This many even steps from 0 to 1.
fn steps(count: usize) -> impl Iterator<Item = f32> {
    (0..count).map(move |step| step as f32 / (count - 1) as f32)
}
