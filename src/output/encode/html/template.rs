//! The page around the frames.

use super::variables::variables;
use crate::output::encode::encoder::RenderSettings;
use crate::output::encode::markup::escape;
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

/// Replaces each `{{name}}` in one pass, so that braces in a pattern's own text are left alone.
pub(super) fn before_frames(settings: &RenderSettings) -> String {
    let mut pieces = PAGE.split("{{");
    let start = pieces.next().unwrap_or_default().to_owned();
    pieces
        .filter_map(|piece| piece.split_once("}}"))
        .fold(start, |page, (name, rest)| page + &field(name, settings) + rest)
}

/// Only here is it known whether a loop got all its frames.
pub(super) fn after_frames(settings: &RenderSettings, frames: u64) -> String {
    let loops = settings.is_loop && frames == settings.frames;
    format!("<span id=\"end\" data-loops=\"{loops}\"></span>\n</div>\n</body>\n</html>\n")
}

fn field(name: &str, settings: &RenderSettings) -> String {
    let notes = &settings.scene.notes;
    match name {
        "title" => escape(&heading(settings)),
        "description" => escape(&settings.description()),
        "notes" => escape(&notes.author.iter().chain(&notes.comments).cloned().collect::<Vec<_>>().join("\n")),
        "width" => settings.layout.width().to_string(),
        "height" => settings.layout.height().to_string(),
        "tile" => settings.layout.tile.to_string(),
        "grid" => settings.layout.grid.to_string(),
        "shaded" => (settings.span != 1).to_string(),
        "figure" => settings.is_figure.to_string(),
        "caption" => caption(settings),
        "hold" => settings.hold.map(|hold| hold.as_millis().to_string()).join(" "),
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

/// The modules as one, without the imports, and without the comments and indents that every page would carry.
/// So an import must keep to one line, and no line of code may start with `*`.
fn script() -> String {
    let lines = MODULES.iter().flat_map(|module| module.lines()).map(str::trim);
    let is_code =
        |line: &&str| !line.is_empty() && !["import ", "//", "/**", "*"].iter().any(|start| line.starts_with(start));
    lines.filter(is_code).flat_map(|line| [line, "\n"]).collect()
}
