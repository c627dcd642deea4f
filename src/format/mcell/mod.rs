//! The format of Mirek's Cellebration (`.mcl`), in which every line begins with a keyword.
//!
//! ```text
//! #MCell 4.20
//! #GAME Generations
//! #RULE 345/2/4
//! #BOARD 100x80
//! #L .A$2.A$3A
//! ```
//!
//! The cells in the `#L` lines are much like RLE's, and have the same reader. A game is a family of rules with a
//! notation of its own, which `games` translates into one of Golly's.

mod games;

use super::common::lines::Line;
use super::common::metadata::{Extent, Metadata};
use super::common::number;
use super::common::reader::{InputFormat, Located, Recognition, truncated};
use super::rle::body::{BodyReader, Dialect};
use crate::base::geometry::{Point, Rect};
use crate::base::text::excerpt;
use crate::base::{Budget, Error, Result};
use crate::pattern::store::{Body, CellRun, RunList};
use crate::rule::{DEFAULT_RULE, State, parse_rule, split_suffix};

pub(super) const FORMAT: InputFormat = InputFormat {
    name: "MCell",
    extensions: &["mcl"],
    doubtful_extensions: &[],
    recognition: Recognition::Signature { is_signature, read },
};

const HISTORY_TABLE: &str = "1,0,1,0,0,0,1,0,0,0,0,0,0,2,2,1,1,2,2,2,2,2,0,2,2,2,1,2,2,2,2,2";

/// The tables of the game "Rules table" that are built-in rules, each without its final zeros and with its name.
const TABLES: [(&str, &str); 3] = [
    ("1,0,0,0,0,0,1,0,0,0,0,0,0,0,0,1,1", DEFAULT_RULE),
    ("1,0,0,0,0,0,0,0,0,0,0,0,0,2,2,2,2,2,2,2,2,2,0,3,3,3,3,3,3,3,3,3,0,3,1,1,3,3,3,3,3,3", "WireWorld"),
    (HISTORY_TABLE, "LifeHistory"),
];

/// The text after a keyword, and the number of its line.
#[derive(Clone)]
struct Setting {
    text: String,
    line: usize,
}

impl Setting {
    fn new(text: &str, line: usize) -> Self {
        Self { text: text.to_owned(), line }
    }
}

#[derive(Default)]
struct Settings {
    game: Option<Setting>,
    /// A long rule takes several lines, which are joined here.
    rule: Option<Setting>,
    /// The rule that a `#GOLLY` line names, which overrides the two above.
    golly_rule: Option<Setting>,
    board: Option<Point>,
    wraps: bool,
    /// Whether the last keyword began a comment. A mail program may have wrapped it onto lines with no keyword.
    is_in_comment: bool,
}

/// `#MCell 4.20` is a signature, and `#MCell is a program` is a comment. The first versions were called MCLife.
fn is_signature(line: &str) -> bool {
    line.strip_prefix("#MCell")
        .or(line.strip_prefix("#MCLife"))
        .is_some_and(|version| !version.contains(char::is_alphabetic))
}

fn read(Located { preamble, mut lines }: Located<'_>, metadata: &mut Metadata) -> Result<Body> {
    metadata.add_notes(preamble);
    let mut last_line = lines.next().map_or(1, |signature| signature.number);
    let mut settings = Settings::default();
    let mut body = BodyReader::new(Dialect::MCell);
    for line in lines.non_empty() {
        last_line = line.number;
        read_line(line, &mut settings, &mut body, metadata).map_err(|error| error.at_line(line.number))?;
    }
    if body.is_inside_run() {
        return Err(truncated("the cells end inside a run, so the file seems cut short").at_line(last_line));
    }
    if body.rows() == 0 {
        metadata.warn(last_line, "no #L line has any cells, so the pattern is empty");
    }
    let Setting { text: rule, line } = settings.rule_name()?;
    let rule_alone = split_suffix(&rule).0;
    let mut runs = body.finish();
    if let Ok(states) = parse_rule(rule_alone).map(|rule| rule.states()) {
        let is_marked = settings.has_marked_history();
        let translated = runs.iter().map(|run| CellRun { state: translate_state(run.state, states, is_marked), ..run });
        runs = RunList::from_sorted(translated, &Budget::process())?;
        metadata.source.states.clear();
    }
    if let Some(Point { x: width, y: height }) = settings.board {
        let shape = if settings.wraps { 'T' } else { 'P' };
        metadata.set_rule(&format!("{rule_alone}:{shape}{width},{height}"), line)?;
        center(&mut runs, width, height);
    } else {
        metadata.set_rule(&rule, line).map_err(|error| error.at_line(line))?;
        metadata.extent = Some(Extent::UNKNOWN);
    }
    Ok(Body::Runs(runs))
}

/// The state that Golly gives to a cell of MCell's, under a rule with this many states.
fn translate_state(state: State, states: usize, is_marked_history: bool) -> State {
    match state {
        // LifeHistory numbers its marked cells differently.
        3 if is_marked_history => 5,
        5 if is_marked_history => 3,
        8 if is_marked_history => 4,
        // MCell saves the colours in which it shows the ages of live cells as if they were states.
        _ if usize::from(state) >= states => 1,
        _ => state,
    }
}

fn read_line(line: Line<'_>, settings: &mut Settings, body: &mut BodyReader, metadata: &mut Metadata) -> Result<()> {
    let (keyword, value) = line.text.split_once([' ', '\t']).unwrap_or((line.text, ""));
    let value = value.trim();
    let refusal = |wanted: &str| Error::input(format!("found {} where {wanted} should be", excerpt(line.text)));
    let is_cells = line.text.contains(['$', '.'])
        && line.text.bytes().all(|byte| matches!(byte, b'0'..=b'9' | b'A'..=b'X' | b'.' | b'$'));
    if settings.is_in_comment && !keyword.starts_with('#') && !is_cells {
        metadata.add_note(line.text);
        return Ok(());
    }
    settings.is_in_comment = ["#D", "#N", "#C"].iter().any(|known| known.eq_ignore_ascii_case(keyword));
    match keyword.to_ascii_uppercase().as_str() {
        "#L" if value.contains('!') => return Err(refusal("cells without a `!`")),
        "#L" => _ = body.read_line(value, line.number, &mut metadata.source)?,
        "#GAME" => settings.game = Some(Setting::new(value, line.number)),
        "#RULE" => settings.rule.get_or_insert(Setting::new("", line.number)).text.push_str(value),
        "#GOLLY" => settings.golly_rule = Some(Setting::new(value, line.number)),
        "#BOARD" => {
            let size = number::point(&value.replace(['x', 'X', '×'], " ")).ok();
            let Some(size) = size.filter(|size| size.x >= 0 && size.y >= 0) else {
                return Err(refusal("a size such as #BOARD 100x80"));
            };
            settings.board = (size != Point::default()).then_some(size);
        }
        "#WRAP" if value == "0" || value == "1" => settings.wraps = value == "1",
        "#WRAP" => return Err(refusal("#WRAP 0 or #WRAP 1")),
        "#DIV" if value.contains("act=1") => metadata.warn(line.number, "MCell's diversities are not simulated"),
        _ if settings.is_in_comment => metadata.add_note(line.text),
        // The other keywords are about speed and colours. A `$` or a dot would show cells that lost their `#L `.
        other if other.starts_with('#') && !other.contains(['$', '.']) => {}
        _ => return Err(refusal("a keyword such as #L or #D")),
    }
    Ok(())
}

impl Settings {
    /// The rule in Golly's spelling.
    fn rule_name(&self) -> Result<Setting> {
        if let Some(named) = &self.golly_rule {
            return Ok(named.clone());
        }
        let rule = self.rule.clone().unwrap_or_else(|| Setting::new(DEFAULT_RULE, 1));
        if let Some((_, name)) = TABLES.iter().find(|(table, _)| *table == rule.text.trim_end_matches([',', '0'])) {
            return Ok(Setting::new(name, rule.line));
        }
        if self.has_marked_history() {
            return Ok(Setting::new("LifeHistory", rule.line));
        }
        let Some(game) = &self.game else { return Ok(rule) };
        let Some(translated) = games::translate(&game.text, &rule.text) else {
            let name = excerpt(&game.text);
            let message = format!("life has no rules of MCell's game {name}; name a .rule file in a #GOLLY line");
            return Err(Error::input(message).at_line(game.line));
        };
        Ok(Setting { text: translated.map_err(|error| error.at_line(rule.line))?, line: rule.line })
    }

    /// Whether the table is the history of Life with further states for marked cells.
    fn has_marked_history(&self) -> bool {
        let more = self.rule.as_ref().and_then(|rule| rule.text.strip_prefix(HISTORY_TABLE));
        self.golly_rule.is_none() && more.is_some_and(|more| !more.trim_end_matches([',', '0']).is_empty())
    }
}

/// Puts the cells in the middle of the board. An odd cell of margin goes to the left and the top, as in MCell. Golly
/// follows that for these files, though its own formats round the other way.
fn center(runs: &mut RunList, width: i64, height: i64) {
    if let Some(cells) = runs.rect() {
        let margin = Point::new((width + 1 - cells.width()) / 2, (height + 1 - cells.height()) / 2);
        runs.origin = (Rect::centered(width, height).corner() + margin).into();
    }
}
