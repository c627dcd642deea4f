//! The format of Mirek's Cellebration (`.mcl`), in which every line begins with a keyword.

mod games;

use super::common::lines::{Line, Located};
use super::common::metadata::Metadata;
use super::common::number;
use super::rle::body::{BodyReader, Dialect};
use crate::base::geometry::{Point, Rect};
use crate::base::text::excerpt;
use crate::base::{Budget, Error, Result};
use crate::pattern::store::{Body, CellRun, RunList};
use crate::rule::{DEFAULT_RULE, parse_rule, split_suffix};

const HISTORY_TABLE: &str = "1,0,1,0,0,0,1,0,0,0,0,0,0,2,2,1,1,2,2,2,2,2,0,2,2,2,1,2,2,2,2,2";

/// The tables of the game "Rules table" that have a name.
const TABLES: [(&str, &str); 3] = [
    ("1,0,0,0,0,0,1,0,0,0,0,0,0,0,0,1,1", DEFAULT_RULE),
    ("1,0,0,0,0,0,0,0,0,0,0,0,0,2,2,2,2,2,2,2,2,2,0,3,3,3,3,3,3,3,3,3,0,3,1,1,3,3,3,3,3,3", "WireWorld"),
    (HISTORY_TABLE, "LifeHistory"),
];

#[derive(Default)]
struct Settings<'a> {
    game: Option<(&'a str, usize)>,
    /// A long rule takes several lines.
    rule: Option<(String, usize)>,
    golly_rule: Option<(&'a str, usize)>,
    board: Option<Point>,
    wraps: bool,
    /// Whether the last keyword was a comment's, which a mail program may have wrapped.
    is_in_comment: bool,
}

pub(super) fn read(Located { preamble, mut lines }: Located<'_>, metadata: &mut Metadata) -> Result<Body> {
    preamble.non_empty().for_each(|line| metadata.add_note(line.text));
    let mut last_line = lines.next().map_or(1, |signature| signature.number);
    let (mut settings, mut body) = (Settings::default(), BodyReader::new(Dialect::MCell));
    for line in lines.non_empty() {
        last_line = line.number;
        read_line(line, &mut settings, &mut body, metadata).map_err(|error| error.at_line(line.number))?;
    }
    if body.is_inside_run() {
        return Err(Error::input("the cells end inside a run, so the file seems cut short").at_line(last_line));
    }
    if body.rows() == 0 {
        metadata.warn(last_line, "no #L line has any cells, so the pattern is empty");
    }
    let (rule, line) = settings.rule_name()?;
    let (rule, mut runs) = (rule.as_str(), body.finish());
    // MCell saves the colours in which it shows the cells' ages. As in Golly, a state that the rule lacks is 1.
    if let Ok(states) = parse_rule(split_suffix(rule).0).map(|rule| rule.states()) {
        let is_marked = settings.has_marked_history();
        let translate = |state| match state {
            3 if is_marked => 5,
            5 if is_marked => 3,
            8 if is_marked => 4,
            _ if usize::from(state) >= states => 1,
            _ => state,
        };
        runs = RunList::from_sorted(
            runs.iter().map(|run| CellRun { state: translate(run.state), ..run }),
            &Budget::process(),
        )?;
        metadata.source.states.clear();
    }
    match settings.board {
        Some(Point { x: width, y: height }) => {
            let (rule, shape) = (split_suffix(rule).0, if settings.wraps { 'T' } else { 'P' });
            metadata.set_rule(&format!("{rule}:{shape}{width},{height}"), line)?;
            center(&mut runs, width, height);
        }
        None => {
            metadata.set_rule(rule, line).map_err(|error| error.at_line(line))?;
            metadata.frame = Some((0, 0));
        }
    }
    Ok(Body::Runs(runs))
}

fn read_line<'a>(
    line: Line<'a>,
    settings: &mut Settings<'a>,
    body: &mut BodyReader,
    metadata: &mut Metadata,
) -> Result<()> {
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
        "#GAME" => settings.game = Some((value, line.number)),
        "#RULE" => settings.rule.get_or_insert((String::new(), line.number)).0.push_str(value),
        "#GOLLY" => settings.golly_rule = Some((value, line.number)),
        "#BOARD" => {
            let size =
                number::point(&value.replace(['x', 'X', '×'], " ")).ok().filter(|size| size.x >= 0 && size.y >= 0);
            settings.board = Some(size.ok_or_else(|| refusal("a size such as #BOARD 100x80"))?)
                .filter(|size| *size != Point::default());
        }
        "#WRAP" if value == "0" || value == "1" => settings.wraps = value == "1",
        "#WRAP" => return Err(refusal("#WRAP 0 or #WRAP 1")),
        "#DIV" if value.contains("act=1") => metadata.warn(line.number, "MCell's diversities are not simulated"),
        _ if settings.is_in_comment => metadata.add_note(line.text),
        // The others are about speed and colours.
        other if other.starts_with('#') && !other.contains(['$', '.']) => {}
        _ => return Err(refusal("a keyword such as #L or #D")),
    }
    Ok(())
}

impl Settings<'_> {
    /// The rule in Golly's spelling, and its line.
    fn rule_name(&self) -> Result<(String, usize)> {
        if let Some((name, line)) = self.golly_rule {
            return Ok((name.to_owned(), line));
        }
        let (rule, line) = self.rule.as_ref().map_or((DEFAULT_RULE, 1), |(rule, line)| (rule.as_str(), *line));
        let table = TABLES.iter().find(|(table, _)| *table == rule.trim_end_matches([',', '0']));
        match (table, self.game) {
            (Some((_, name)), _) => Ok((name.to_string(), line)),
            _ if self.has_marked_history() => Ok(("LifeHistory".to_owned(), line)),
            (_, Some((game, game_line))) => {
                let message =
                    format!("life has no rules of MCell's game {}; name a .rule file in a #GOLLY line", excerpt(game));
                let translated =
                    games::translate(game, rule).ok_or_else(|| Error::input(message).at_line(game_line))?;
                Ok((translated.map_err(|error| error.at_line(line))?, line))
            }
            _ => Ok((rule.to_owned(), line)),
        }
    }

    /// Whether the table is the history of Life with further states for marked cells.
    fn has_marked_history(&self) -> bool {
        let more = self.rule.as_ref().and_then(|(rule, _)| rule.strip_prefix(HISTORY_TABLE));
        self.golly_rule.is_none() && more.is_some_and(|more| !more.trim_end_matches([',', '0']).is_empty())
    }
}

/// MCell rounds the other way than Golly's own formats do, and Golly follows it.
fn center(runs: &mut RunList, width: i64, height: i64) {
    if let Some(cells) = runs.rect() {
        let margin = Point::new((width + 1 - cells.width()) / 2, (height + 1 - cells.height()) / 2);
        runs.origin = (Rect::centered(width, height).corner() + margin).into();
    }
}
