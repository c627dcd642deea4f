//! The palette as CSS variables.

use std::fmt::Write as _;

use crate::output::render::{Color, Palette};

/// Every colour as a variable. Shades are mixes, so that they follow an edit of `--dead` or `--alive`.
pub(super) fn variables(palette: &Palette) -> String {
    let (colors, line) = (&palette.colors, usize::from(palette.line));
    let (scheme, text, extreme) =
        if colors[0].luma() < 0.5 { ("dark", "#ececec", 255) } else { ("light", "#1c1c1c", 0) };
    let mut css = format!(":root {{\n  color-scheme: {scheme};\n  --text: {text};\n");
    _ = writeln!(css, "  --dead: {};\n  --alive: {};", colors[0], palette.alive);

    let (dead, alive) = (("var(--dead)", colors[0]), ("var(--alive)", palette.alive));
    let extreme = Color::rgb(extreme, extreme, extreme);
    let grid = mix(colors[line], dead, (&extreme.to_string(), extreme));
    _ = writeln!(css, "  --grid: {};\n  --color-0: var(--dead);", grid.unwrap_or_else(|| colors[line].to_string()));

    // Ages run from the first colour through that of live cells to the last, and trails from the second to dead.
    let last = if line == 0 { colors.len() - 1 } else { line - 1 };
    let ramps = [(alive, 1), (alive, last), (dead, last.min(2))].map(|(from, end)| (from, colors[end]));
    for (index, &color) in colors.iter().enumerate().skip(1) {
        let on_ramp = || ramps.iter().find_map(|&(from, end)| mix(color, from, (&end.to_string(), end)));
        let value = if color == palette.alive {
            alive.0.to_owned()
        } else {
            mix(color, dead, alive).or_else(on_ramp).unwrap_or_else(|| color.to_string())
        };
        _ = writeln!(css, "  --color-{index}: {value};");
    }
    css + "}\n"
}

/// `color` as a mix of two others, each given with its CSS, if a mix rounds to it in every channel.
fn mix(color: Color, (from_css, from): (&str, Color), (to_css, to): (&str, Color)) -> Option<String> {
    let (mut least, mut most) = (0.0_f64, 1.0_f64);
    for channel in 0..3 {
        let [wanted, from, to] = [color, from, to].map(|color| f64::from(color.0[channel]));
        // Short of a half, so that the browser's rounding cannot go the other way. If the ends are
        // alike, the bounds are infinite and allow either every mix or none.
        let [a, b] = [-0.495, 0.495].map(|error| (wanted + error - from) / (to - from));
        (least, most) = (least.max(a.min(b)), most.min(a.max(b)));
    }
    let percent = 50.0 * (least + most);
    (least <= most && color != to).then(|| format!("color-mix(in srgb, {to_css} {percent:.3}%, {from_css})"))
}
