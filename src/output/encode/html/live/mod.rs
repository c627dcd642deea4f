//! A page that simulates in the browser, from the run's first frame on.
//!
//! The page knows no rule and no board. It is given the rule's `answers` and the board's `joins` as data, beside the
//! patterns of the `library` that the reader can drop in. `player/live/universe.js` reads all of that. The start follows
//! at the end of the page, as an RLE file.

mod answers;
mod joins;
mod library;

use std::io::{self, Write};

use hashbrown::HashSet;
use serde_json::{Value, json};

use super::template::{AFTER_CELLS, Page, PageKind};
use crate::base::geometry::{Bounds, Position, Rect};
use crate::base::{Cause, Error, Notice, Result};
use crate::board::Board;
use crate::format::PatternFormat;
use crate::output::encode::cells::write_pattern;
use crate::output::options::{OutputOptions, Uses};
use crate::output::render::figure::Label;
use crate::output::render::{Camera, Coloring, Palette};
use crate::output::sink::DynSink;
use crate::output::writer::{FormatWriter, WriterSetup};
use crate::pattern::store::{Cells, choose_origin, runs_from};
use crate::simulation::{Scene, Snapshot};

/// The page keeps cells in square tiles of this side, and only the tiles that have any.
const TILE_SIDE: i64 = 32;

/// The most tiles that the page runs. They hold 4096x4096 cells, and a generation of more would keep the controls waiting.
const MAX_TILES: usize = 1 << 14;

/// The page's space ends this far from its origin, well within the whole numbers that JavaScript counts exactly. A start
/// lies within half of that, from where light would travel to the end for years.
const REACH: i64 = 1 << 40;

/// The settings of pictures that a live page follows. The reader chooses its size and its zoom.
const SETTINGS_FOLLOWED: &[&str] =
    &["delay", "theme", "alive", "dead", "coloring", "grid", "grid-color", "view", "margin", "label"];

pub(super) struct LivePage {
    options: OutputOptions,
    palette: Palette,
    label: Option<Label>,
    /// The rule's answers, as [`answers::tables`] gives them.
    tables: [String; 2],
    joins: Vec<[i64; 9]>,
    /// The board, cut to the page's reach along an endless side.
    area: Rect,
    is_written: bool,
}

impl LivePage {
    /// Refuses a rule or a board that the page cannot run.
    pub fn new(WriterSetup { scene, options, resources, .. }: WriterSetup<'_>) -> Result<Self> {
        let rule = &*scene.universe.rule;
        let board = &*scene.universe.board;
        let tables = answers::tables(rule, board)?;
        let area = reachable_area(board)?;
        if board.finite_area().is_some() && rule.fills_empty_space() && tiles_under(area).cells() > MAX_TILES as f64 {
            return Err(too_large(&format!("{} fills the whole {} board", rule.title(), board.describe_size())));
        }
        for setting in settings_ignored(options) {
            let warning = Notice::warning(format_args!("a live page does not follow the setting `{setting}`"));
            resources.notify_once(warning.because(Cause::NotOnLivePage));
        }
        Ok(Self {
            options: options.clone(),
            palette: Palette::new(rule, options, false, options.grid),
            label: options.figure.label.as_ref().map(|template| Label::new(template, scene)).transpose()?,
            tables,
            joins: joins::stretches(board, area, resources)?,
            area,
            is_written: false,
        })
    }

    /// All that the player is told. Places are measured from `origin`, since the cells may lie farther out than
    /// JavaScript's numbers reach.
    fn settings(&self, scene: &Scene, origin: &Position) -> Result<Value> {
        let options = &self.options;
        let view = match &options.camera {
            Camera::Window(window) => Some(within_reach(window, origin).ok_or_else(|| too_far("the view"))?),
            _ => None,
        };
        let rule = &*scene.universe.rule;
        Ok(json!({
            "states": rule.states(),
            "tables": self.tables,
            "area": area_as_json(self.area),
            "joins": self.joins,
            "origin": [origin.x.to_string(), origin.y.to_string()],
            "tileSide": TILE_SIDE,
            "maxTiles": MAX_TILES,
            "shades": self.shades(),
            "hasGrid": options.grid,
            "delay": options.delay.as_secs_f64() * 1000.0,
            "view": view.map(area_as_json),
            "margin": options.margin,
            "library": library::groups(rule, self.area),
        }))
    }

    /// For a colouring that tells of a cell's past, the colour that follows each colour in a dead and in a live cell.
    fn shades(&self) -> Option<[Vec<u8>; 2]> {
        let coloring = self.options.coloring;
        let before: Vec<u8> = (0..=u8::MAX).take(self.palette.colors.len()).collect();
        let after = |lives: u8| {
            let mut colors = vec![lives; before.len()];
            coloring.apply(&mut colors, &before);
            colors
        };
        (coloring != Coloring::State).then(|| [0, 1].map(after))
    }
}

impl FormatWriter for LivePage {
    fn show(&mut self, frame: &Snapshot<'_>, sink: &mut DynSink<'_>) -> Result<()> {
        if std::mem::replace(&mut self.is_written, true) {
            return Ok(());
        }
        let scene = frame.scene;
        let origin = choose_origin(frame.cells, &*scene.universe.board);
        check_start(frame.cells, &origin, self.area)?;
        let settings = self.settings(scene, &origin)?;
        let page = Page { kind: PageKind::Live, scene, palette: &self.palette, label: self.label.as_ref(), settings };
        let file = sink.file()?;
        file.write_all(page.before_cells().as_bytes())?;
        // The notes are on the page already, or are not meant for it.
        let scene = Scene { notes: Default::default(), ..scene.clone() };
        write_pattern(&Snapshot { scene: &scene, ..*frame }, PatternFormat::Rle, &mut HtmlText(file))?;
        Ok(file.write_all(AFTER_CELLS.as_bytes())?)
    }
}

/// The settings that were given and that a recorded page would follow, but a live one does not.
fn settings_ignored(options: &OutputOptions) -> impl Iterator<Item = &'static str> {
    let is_view_still = matches!(options.camera, Camera::Fit | Camera::Core | Camera::Window(_));
    let is_followed = move |name: &str| SETTINGS_FOLLOWED.contains(&name) && (name != "view" || is_view_still);
    let is_of_pages = |group: &Uses| matches!(group, Uses::Window | Uses::Colors | Uses::Pixels | Uses::Timing);
    let ignored = options.changed_settings().filter(move |(name, group)| is_of_pages(group) && !is_followed(name));
    ignored.map(|(name, _)| name)
}

fn reachable_area(board: &dyn Board) -> Result<Rect> {
    let [width, height] = [board.width(), board.height()].map(|side| side.map_or(2 * REACH, |side| side as i64));
    if width.max(height) > 2 * REACH {
        let message =
            format!("a live page takes sides of up to 2^41 cells, but the board is {}", board.describe_size());
        return Err(Error::limit(message).because(Cause::NotOnLivePage));
    }
    Ok(Rect::centered(width, height))
}

/// Refuses cells that the page could not hold. The work is bounded by that limit, however many they are.
fn check_start(cells: &dyn Cells, origin: &Position, area: Rect) -> Result<()> {
    let refusal = || too_large("the start is larger");
    if cells.population() > (MAX_TILES as u64 * TILE_SIDE.pow(2) as u64).into() {
        return Err(refusal());
    }
    let Some(bounds) = cells.bounds() else { return Ok(()) };
    // Along an endless side, the cells must have room to move.
    let side = |side: i64| if side == 2 * REACH { REACH } else { side };
    let room = Rect::centered(side(area.width()), side(area.height()));
    within_reach(&bounds, origin).filter(|bounds| room.encloses(bounds)).ok_or_else(|| too_far("the start"))?;

    let mut tiles = HashSet::new();
    runs_from(cells, origin, |run| {
        tiles.extend(tiles_under(Rect { left: run.x, top: run.y, right: run.end(), bottom: run.y + 1 }).points());
        if tiles.len() > MAX_TILES { Err(refusal()) } else { Ok(()) }
    })
}

/// The place of `bounds` as seen from `origin`, if all of it is within the page's reach.
fn within_reach(bounds: &Bounds, origin: &Position) -> Option<Rect> {
    let window = bounds.to_window()?;
    let rect = Rect::new(window.corner.offset_from(origin)?, window.width, window.height);
    Rect::centered(2 * REACH, 2 * REACH).encloses(&rect).then_some(rect)
}

/// The columns and rows of the tiles that hold these cells.
fn tiles_under(cells: Rect) -> Rect {
    let tile = |cell: i64| cell.div_euclid(TILE_SIDE);
    Rect {
        left: tile(cells.left),
        top: tile(cells.top),
        right: tile(cells.right - 1) + 1,
        bottom: tile(cells.bottom - 1) + 1,
    }
}

fn too_large(reason: &str) -> Error {
    Error::limit(format!("a live page holds as much as 4096x4096 cells, but {reason}")).because(Cause::NotOnLivePage)
}

fn too_far(what: &str) -> Error {
    Error::limit(format!("{what} reaches farther than the 2^39 cells that a live page can"))
        .because(Cause::NotOnLivePage)
}

fn area_as_json(Rect { left, top, right, bottom }: Rect) -> Value {
    json!({"left": left, "top": top, "right": right, "bottom": bottom})
}

/// Passes text on as the content of an element. The header of an RLE file has the rule's name, which a user may choose.
struct HtmlText<'a>(&'a mut dyn Write);

impl Write for HtmlText<'_> {
    fn write(&mut self, text: &[u8]) -> io::Result<usize> {
        for piece in text.split_inclusive(|byte| b"<&".contains(byte)) {
            let (plain, entity) = match piece {
                [plain @ .., b'<'] => (plain, "&lt;"),
                [plain @ .., b'&'] => (plain, "&amp;"),
                plain => (plain, ""),
            };
            self.0.write_all(plain)?;
            self.0.write_all(entity.as_bytes())?;
        }
        Ok(text.len())
    }

    fn flush(&mut self) -> io::Result<()> {
        self.0.flush()
    }
}
