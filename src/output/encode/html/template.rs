//! The page around the cells: `page.html` with its fields filled in, the style, and the player's script.

use serde_json::Value;

use super::colors;
use crate::output::encode::svg::escape;
use crate::output::render::Palette;
use crate::output::render::figure::Label;
use crate::simulation::Scene;

/// A line that starts with `<!--live-->` or `<!--recorded-->` belongs to that kind of page alone.
const PAGE: &str = include_str!("page.html");
const STYLE: &str = include_str!("player.css");

/// What follows the cells.
pub(super) const AFTER_CELLS: &str = "</div>\n</body>\n</html>\n";

/// The modules that both kinds of page have, each after those that it imports. All modules of a page share one scope.
const SHARED_MODULES: &[&str] = &[
    include_str!("player/dom.js"),
    include_str!("player/colors.js"),
    include_str!("player/area.js"),
    include_str!("player/viewport.js"),
    include_str!("player/layout.js"),
    include_str!("player/board.js"),
    include_str!("player/figures.js"),
    include_str!("player/plot.js"),
    include_str!("player/clock.js"),
    include_str!("player/gestures.js"),
    include_str!("player/controls.js"),
];

const RECORDED_MODULES: &[&str] = &[
    include_str!("player/recorded/picture.js"),
    include_str!("player/recorded/difference.js"),
    include_str!("player/recorded/recording.js"),
    include_str!("player/recorded/playback.js"),
    include_str!("player/recorded/timeline.js"),
    include_str!("player/recorded/main.js"),
];

const LIVE_MODULES: &[&str] = &[
    include_str!("player/live/universe.js"),
    include_str!("player/live/world.js"),
    include_str!("player/live/step.js"),
    include_str!("player/live/rle.js"),
    include_str!("player/live/game.js"),
    include_str!("player/live/sight.js"),
    include_str!("player/live/brush.js"),
    include_str!("player/live/main.js"),
];

#[derive(Clone, Copy)]
pub(super) enum PageKind {
    Recorded,
    Live,
}

/// All that a page is made from, apart from its cells.
pub(super) struct Page<'a> {
    pub kind: PageKind,
    pub scene: &'a Scene,
    pub palette: &'a Palette,
    pub label: Option<&'a Label>,
    /// What the player of this kind of page is told.
    pub settings: Value,
}

impl Page<'_> {
    /// The page up to its cells. Each `{{name}}` is replaced in one pass, so that braces in a pattern's own text are
    /// left alone.
    pub fn before_cells(&self) -> String {
        let own_mark = match self.kind {
            PageKind::Recorded => "<!--recorded-->",
            PageKind::Live => "<!--live-->",
        };
        let lines = PAGE.split_inclusive('\n').map(|line| line.trim_start_matches(own_mark));
        let template: String = lines.filter(|line| !line.starts_with("<!--")).collect();
        let mut pieces = template.split("{{");
        let mut page = pieces.next().unwrap_or_default().to_owned();
        for (name, rest) in pieces.filter_map(|piece| piece.split_once("}}")) {
            page += &self.field(name);
            page += rest;
        }
        page
    }

    fn field(&self, name: &str) -> String {
        match name {
            "title" => escape(&self.scene.title()),
            "description" => escape(&self.description()),
            "notes" => escape(&self.notes()),
            "caption" => self.caption(),
            "scheme" => colors::scheme(self.palette).to_owned(),
            "colors" => self.palette.colors.len().to_string(),
            "style" => colors::variables(self.palette, &*self.scene.universe.rule) + STYLE,
            // JSON has a `<` only in its strings, where the escape means the same but cannot end the element.
            "settings" => self.settings.to_string().replace('<', "\\u003c"),
            "script" => self.script(),
            _ => unreachable!("the page has no field {name}"),
        }
    }

    /// The scene's description. A MAP string tells a reader nothing, so the rule's title takes its place:
    /// `Rule 30:P100,1, seed 7`.
    fn description(&self) -> String {
        let rule = &self.scene.universe.rule;
        let notation = rule.name();
        self.scene.description_under(if notation.starts_with("MAP") { rule.title() } else { notation })
    }

    /// Who found the pattern and what it does, unless that was said of another rule.
    fn notes(&self) -> String {
        let notes = &self.scene.notes;
        if notes.is_of_another_rule {
            return String::new();
        }
        // The lines are shown as one until the reader unfolds them, so the author needs a full stop.
        let author = notes.author.iter().map(|author| format!("{}.", author.trim_end_matches('.')));
        author.chain(notes.comments.iter().cloned()).collect::<Vec<_>>().join("\n")
    }

    /// The label, with elements for the player to put each frame's numbers in.
    fn caption(&self) -> String {
        let [generation, population] =
            ["generation", "population"].map(|name| format!(r#"<span class="{name}"></span>"#));
        self.label.iter().map(|label| label.quoted(escape, &generation, &population)).collect()
    }

    /// The modules as one script, without the imports, and without the comments and indents that every page would
    /// carry. So an import must keep to one line, and no line of code may start with `*`.
    fn script(&self) -> String {
        let own_modules = match self.kind {
            PageKind::Recorded => RECORDED_MODULES,
            PageKind::Live => LIVE_MODULES,
        };
        let lines = SHARED_MODULES.iter().chain(own_modules).flat_map(|module| module.lines()).map(str::trim);
        let is_code = |line: &&str| {
            !line.is_empty() && !["import ", "//", "/**", "*"].iter().any(|start| line.starts_with(start))
        };
        lines.filter(is_code).flat_map(|line| [line, "\n"]).collect()
    }
}
