//! The page around the frames: `page.html` with its fields filled in, the palette as CSS, and the player's script.

use std::fmt::Write as _;

use crate::output::encode::picture::RenderSettings;
use crate::output::encode::svg::escape;
use crate::output::render::{Color, Palette};
use crate::rule::NamedRule;

const PAGE: &str = include_str!("page.html");
const STYLE: &str = include_str!("player.css");

/// The player's modules, each after those that it imports. They share one scope in the page.
const MODULES: [&str; 10] = [
    include_str!("player/dom.js"),
    include_str!("player/difference.js"),
    include_str!("player/recording.js"),
    include_str!("player/viewport.js"),
    include_str!("player/board.js"),
    include_str!("player/plot.js"),
    include_str!("player/playback.js"),
    include_str!("player/gestures.js"),
    include_str!("player/controls.js"),
    include_str!("player/main.js"),
];

/// The page up to its frames. Each `{{name}}` is replaced in one pass, so that braces in a pattern's own text are left
/// alone.
pub(super) fn before_frames(settings: &RenderSettings) -> String {
    let mut pieces = PAGE.split("{{");
    let mut page = pieces.next().unwrap_or_default().to_owned();
    for (name, rest) in pieces.filter_map(|piece| piece.split_once("}}")) {
        page += &field(name, settings);
        page += rest;
    }
    page
}

/// The end of the page. It says whether the run loops, because a loop that was cut short does not, and that is known
/// only after the last frame.
pub(super) fn after_frames(loops: bool) -> String {
    format!("<span id=\"end\" data-loops=\"{loops}\"></span>\n</div>\n</body>\n</html>\n")
}

fn field(name: &str, settings: &RenderSettings) -> String {
    let notes = &settings.scene.notes;
    match name {
        "title" => escape(&heading(settings)),
        "description" => escape(&settings.description()),
        "notes" => escape(&notes.author.iter().chain(&notes.comments).cloned().collect::<Vec<_>>().join("\n")),
        "width" => settings.raster.width().to_string(),
        "height" => settings.raster.height().to_string(),
        "tile" => settings.raster.tile.to_string(),
        "grid" => settings.raster.grid.to_string(),
        "shaded" => (settings.span != 1).to_string(),
        "figure" => settings.is_figure.to_string(),
        "caption" => caption(settings),
        "hold" => format!("{} {}", settings.hold.first.as_millis(), settings.hold.last.as_millis()),
        "colors" => settings.palette.colors.len().to_string(),
        "delay" => (settings.delay.as_secs_f64() * 1000.0).to_string(),
        "style" => variables(&settings.palette) + STYLE,
        "script" => script(),
        _ => unreachable!("the page has no field {name}"),
    }
}

/// The label, with elements for the player to put each frame's numbers in.
fn caption(settings: &RenderSettings) -> String {
    let [generation, population] = ["generation", "population"].map(|name| format!(r#"<span class="{name}"></span>"#));
    settings.label.iter().map(|label| label.quoted(escape, &generation, &population)).collect()
}

/// The pattern's name, or else the rule's name, or else the rule's notation.
fn heading(settings: &RenderSettings) -> String {
    let notation = settings.scene.universe.rule.name();
    let rule = NamedRule::all().find(|rule| rule.notation == notation).map(|rule| rule.name.to_owned());
    settings.scene.notes.name.clone().or(rule).unwrap_or(notation)
}

/// The modules as one script, without the imports, and without the comments and indents that every page would carry.
/// So an import must keep to one line, and no line of code may start with `*`.
fn script() -> String {
    let lines = MODULES.iter().flat_map(|module| module.lines()).map(str::trim);
    let is_code =
        |line: &&str| !line.is_empty() && !["import ", "//", "/**", "*"].iter().any(|start| line.starts_with(start));
    lines.filter(is_code).flat_map(|line| [line, "\n"]).collect()
}

/// Every colour of the palette as a CSS variable. A shade is written as a mix of the colours that it lies between, so
/// that it follows when somebody edits `--dead` or `--alive` in the page.
fn variables(palette: &Palette) -> String {
    let colors = &palette.colors;
    let line = usize::from(palette.line);
    let (scheme, text) = if colors[0].is_dark() { ("dark", "#ececec") } else { ("light", "#1c1c1c") };
    let mut css = format!(":root {{\n  color-scheme: {scheme};\n  --text: {text};\n");
    _ = writeln!(css, "  --dead: {};\n  --alive: {};", colors[0], palette.alive);

    let dead = CssColor { css: "var(--dead)".to_owned(), color: colors[0] };
    let alive = CssColor { css: "var(--alive)".to_owned(), color: palette.alive };
    let grid = mix(colors[line], &dead, &CssColor::literal(dead.color.opposite_extreme()));
    _ = writeln!(css, "  --grid: {};\n  --color-0: var(--dead);", grid.unwrap_or_else(|| colors[line].to_string()));

    // The colours of ages run from the palette's first through that of live cells to its last. Those of a trail run
    // from its second to that of dead cells.
    let last = if line == 0 { colors.len() - 1 } else { line - 1 };
    let ramps = [(&alive, 1), (&alive, last), (&dead, last.min(2))];
    for (index, &color) in colors.iter().enumerate().skip(1) {
        let on_ramp = || ramps.iter().find_map(|&(from, end)| mix(color, from, &CssColor::literal(colors[end])));
        let value = if color == palette.alive {
            alive.css.clone()
        } else {
            mix(color, &dead, &alive).or_else(on_ramp).unwrap_or_else(|| color.to_string())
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
    fn literal(color: Color) -> Self {
        Self { css: color.to_string(), color }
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
