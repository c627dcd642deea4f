//! The colour of each palette index.

use super::coloring::{Coloring, OLDEST, TRAIL};
use super::framing::Camera;
use super::{Color, Theme};
use crate::output::options::OutputOptions;
use crate::rule::{Rule, State};

/// The shades of a zoomed-out picture, besides that of empty space.
pub(super) const SHADES: u8 = 30;

/// How far from dead to alive the faintest shade is: enough for a lone pixel to catch the eye.
const FAINTEST: f32 = 0.25;
/// The same for a camera that zooms, which must not dim the picture at a stroke when cells come to share pixels.
const FAINTEST_IN_ZOOM: f32 = 0.6;

/// The most further states that find room among the shades, a line and a figure's colours.
const STATES_BESIDE_SHADES: usize = 220;

/// Up to 256 colours. Index 0 is dead space.
#[derive(Clone, Debug)]
pub(in crate::output) struct Palette {
    pub colors: Vec<Color>,
    pub(super) coloring: Coloring,
    /// If the colours begin with shades, the index of each state, for frames that are not zoomed out.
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
    pub fn new(rule: &dyn Rule, options: &OutputOptions, is_zoomed_out: bool, grid: bool) -> Self {
        let rule_color = |state: usize| rule.color(state as State).map(Color);
        let dead = options.dead.or(rule_color(0)).unwrap_or(options.theme.dead);
        // A rule's white would vanish on a white theme.
        let visible_color =
            |state: usize| rule_color(state).filter(|color| *color != dead || rule_color(0) == Some(dead));
        let alive = options.alive.or(visible_color(1)).unwrap_or(options.theme.alive);
        let theme = Theme { dead, alive, ..options.theme };
        let own = |state: usize| {
            if rule.is_generations() { theme.dying(state, rule.states()) } else { theme.distinct(state) }
        };
        let further_states = (2..rule.states()).map(|state| visible_color(state).unwrap_or_else(|| own(state)));
        let (mut colors, mut state_colors) = (vec![dead], None);
        match options.coloring {
            Coloring::State if is_zoomed_out => {
                // A camera that zooms shows single cells first. States that find no room look like state 1.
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
            Coloring::Age => colors.extend((1..=OLDEST).map(|age| theme.aged(age))),
            Coloring::Trail => {
                colors.extend([alive].into_iter().chain(steps(TRAIL.into()).map(|part| theme.faded(part))))
            }
            Coloring::Change => colors.extend([alive, theme.young, theme.dying_color]),
        }
        let line = u8::try_from(colors.len()).ok().filter(|_| grid);
        colors.extend(line.map(|_| theme.line()));
        let (coloring, is_transparent) = (options.coloring, options.figure.is_transparent);
        Self { colors, coloring, state_colors, line: line.unwrap_or(0), alive, is_transparent, ink: 1, curve: 1 }
    }

    /// Which of two colours a pixel shows that has both: the denser shade, or else the lower state or newer trail.
    pub fn bolder(&self, old: u8, new: u8) -> u8 {
        if old == 0 || self.state_colors.is_some() { old.max(new) } else { old.min(new) }
    }

    /// Adds the colours of a figure's strips.
    pub fn with_ink(mut self) -> Self {
        let dead = self.colors[0];
        // Grey can be read on whatever lies behind a transparent picture.
        let ink = if self.is_transparent {
            Color::hex(0x808080)
        } else {
            dead.toward(Color::hex(if dead.luma() < 0.5 { 0xffffff } else { 0 }), 0.8)
        };
        if let Ok(curve) = u8::try_from(self.colors.len() + 1) {
            self.colors.extend([ink, self.alive]);
            (self.ink, self.curve) = (curve - 1, curve);
        }
        self
    }

    /// The dead colour as it looks on white, by which the picture is read again.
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

impl Theme {
    /// Most cells die young, so the first few ages get most of the range.
    fn aged(&self, age: u8) -> Color {
        Color::along(&[self.young, self.alive, self.old], f32::from(age).ln() / f32::from(OLDEST).ln())
    }

    /// A trail dims quickly at first, so that the living stand out from it.
    fn faded(&self, part: f32) -> Color {
        self.dead.toward(self.dying_color, 0.06 + 0.94 * (1.0 - part).powi(2))
    }

    fn dying(&self, state: usize, states: usize) -> Color {
        let stops =
            [self.alive.toward(self.dying_color, 0.45), self.dying_color, self.dying_color.toward(self.dead, 0.8)];
        Color::along(&stops, (state as f32 - 1.5) / (states - 2) as f32)
    }

    /// For states in no order: the theme's colours, and then hues a golden angle apart.
    fn distinct(&self, state: usize) -> Color {
        const WHEEL: [u32; 7] = [0xf05050, 0xe8d040, 0x50d060, 0x40d0e0, 0x6078ff, 0xe060e0, 0xf05050];
        const GOLDEN_TURN: f32 = 0.381_966;
        [self.old, self.young, self.dying_color].get(state - 2).copied().unwrap_or_else(|| {
            let hue = Color::along(&WHEEL.map(Color::hex), (state as f32 * GOLDEN_TURN + 0.45).fract());
            hue.toward(Color::rgb(0, 0, 0), [0.0, 0.2, 0.4][(state - 5) / 5 % 3])
        })
    }

    fn line(&self) -> Color {
        let is_dark = self.dead.luma() < 0.5;
        if is_dark { self.dead.toward(Color::hex(0xffffff), 0.12) } else { self.dead.toward(Color::hex(0), 0.16) }
    }
}
