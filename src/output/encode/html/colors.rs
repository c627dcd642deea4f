//! The palette as CSS variables.
//!
//! Each colour is written as a mix that gives exactly that colour as long as `--dead` and `--alive` are left alone, and
//! that follows when somebody edits them.

use std::fmt::Write as _;

use crate::output::render::{Color, Palette};
use crate::rule::{Rule, State};

/// Whether the page starts `dark` or `light`. The style derives `--contrast` from this, and `player/colors.js` keeps it
/// up to date.
pub(super) fn scheme(palette: &Palette) -> &'static str {
    if palette.colors[0].is_dark() { "dark" } else { "light" }
}

/// The rule of the style that defines `--dead`, `--alive`, `--grid`, and `--color-N` for each index of the palette.
pub(super) fn variables(palette: &Palette, rule: &dyn Rule) -> String {
    let colors = &palette.colors;
    let line = usize::from(palette.line);
    let dead = CssColor::variable("dead", colors[0]);
    let alive = CssColor::variable("alive", palette.alive);
    let contrast = CssColor::variable("contrast", dead.color.opposite_extreme());
    let grid = match line {
        0 => format!("color-mix(in srgb, {} 14%, {})", contrast.css, dead.css),
        _ => mix(colors[line], &dead, &contrast).unwrap_or_else(|| colors[line].to_string()),
    };
    let mut css = format!(":root {{\n  --dead: {};\n  --alive: {};\n", dead.color, alive.color);
    _ = writeln!(css, "  --grid: {grid};\n  --color-0: var(--dead);");

    // The colours of ages run from the palette's first through that of live cells to its last. Those of a trail run
    // from its second to that of dead cells.
    let last = if line == 0 { colors.len() - 1 } else { line - 1 };
    let ramps = [(&alive, 1), (&alive, last), (&dead, last.min(2))];
    let own_colors: Vec<_> = (2..rule.states()).filter_map(|state| rule.color(state as State)).collect();
    for (index, &color) in colors.iter().enumerate().skip(1) {
        // An end of a ramp is on no ramp itself, since variables that refer to each other have no value.
        let is_end = ramps.iter().any(|&(_, end)| end == index);
        let on_ramp = |&(from, end)| mix(color, from, &CssColor::variable(&format!("color-{end}"), colors[end]));
        let value = if index == line {
            "var(--grid)".to_owned()
        } else if color == alive.color {
            alive.css.clone()
        } else if own_colors.contains(&color.0) {
            color.to_string()
        } else {
            mix(color, &dead, &alive)
                .or_else(|| ramps.iter().filter(|_| !is_end).find_map(on_ramp))
                .or_else(|| mix(color, &dead, &contrast))
                .unwrap_or_else(|| tint(color, &dead, &alive))
        };
        _ = writeln!(css, "  --color-{index}: {value};");
    }
    css + "}\n"
}

/// A colour, and how the page's style refers to it.
struct CssColor {
    css: String,
    color: Color,
}

impl CssColor {
    fn variable(name: &str, color: Color) -> Self {
        Self { css: format!("var(--{name})"), color }
    }
}

/// The CSS for `color` as a mix of two others, if some mix of them rounds to it in every channel.
fn mix(color: Color, from: &CssColor, to: &CssColor) -> Option<String> {
    /// This is short of a half, so that the browser's rounding cannot go the other way.
    const MAX_ERROR: f64 = 0.495;
    // Each channel narrows the range of the shares of `to` that would do.
    let (mut least, mut most) = (0.0_f64, 1.0_f64);
    for channel in 0..3 {
        let [wanted, from, to] = [color, from.color, to.color].map(|color| f64::from(color.0[channel]));
        // If the ends are alike in this channel, the bounds are infinite, and allow either every mix or none.
        let [a, b] = [-MAX_ERROR, MAX_ERROR].map(|error| (wanted + error - from) / (to - from));
        least = least.max(a.min(b));
        most = most.min(a.max(b));
    }
    let percent = 50.0 * (least + most);
    (least <= most && color != to.color).then(|| format!("color-mix(in srgb, {} {percent:.3}%, {})", to.css, from.css))
}

/// The CSS for a colour that is no mix of `dead` and `alive`, such as that of a cell that has just died.
///
/// The colour is a tint, dimmed with as much of `dead` as it is fainter than `alive`. Half of the tint is `alive`, so it
/// follows an edit. The other half is fixed, so it can still be told from live cells afterwards. That half may lie
/// outside the range of sRGB, which `color()` allows.
fn tint(color: Color, dead: &CssColor, alive: &CssColor) -> String {
    let [wanted, dark, bright] =
        [color, dead.color, alive.color].map(|color| color.0.map(|channel| f64::from(channel) / 255.0));
    let along_alive = |other: [f64; 3]| (0..3).map(|at| (other[at] - dark[at]) * (bright[at] - dark[at])).sum::<f64>();
    let strength = along_alive(wanted) / along_alive(bright).max(f64::MIN_POSITIVE);
    let percent = (100.0 * strength).round().clamp(20.0, 100.0);
    let [red, green, blue] =
        [0, 1, 2].map(|at| 2.0 * (dark[at] + (wanted[at] - dark[at]) * 100.0 / percent) - bright[at]);
    let tint = format!("color-mix(in srgb, {}, color(srgb {red:.3} {green:.3} {blue:.3}))", alive.css);
    format!("color-mix(in srgb, {tint} {percent}%, {})", dead.css)
}
