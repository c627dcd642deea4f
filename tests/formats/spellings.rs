//! Random boards in every spelling that announces no format: read right or refused, also when they are damaged.

use std::collections::BTreeSet;

use life::{Pattern, Run};
use rand::rngs::ChaCha8Rng;
use rand::seq::{IndexedRandom, SliceRandom};
use rand::{RngExt, SeedableRng};

type Board = Vec<Vec<bool>>;
/// Live cells as (y, x), measured from the top left of their bounds.
type Shape = BTreeSet<(i64, i64)>;

fn shape(cells: impl IntoIterator<Item = (i64, i64)>) -> Shape {
    let cells: Vec<_> = cells.into_iter().collect();
    let top = cells.iter().map(|cell| cell.0).min().unwrap_or(0);
    let left = cells.iter().map(|cell| cell.1).min().unwrap_or(0);
    cells.into_iter().map(|(y, x)| (y - top, x - left)).collect()
}

fn live_cells(board: &Board) -> impl Iterator<Item = (i64, i64)> + '_ {
    (0..).zip(board).flat_map(|(y, row)| (0..).zip(row).filter(|(_, lives)| **lives).map(move |(x, _)| (y, x)))
}

/// What `life` makes of a text under Life, or `None` if it refuses it.
fn read(text: &str) -> Option<Shape> {
    let start = Run::builder().pattern(Pattern::from_bytes(text.as_bytes()).ok()?).configuration().ok()?;
    Some(shape(start.pattern().cells().unwrap().map(|(cell, _)| (cell.y, cell.x))))
}

/// How the cells of a board, or the two numbers of each live cell, are written.
#[derive(Clone, Copy, Debug)]
struct Spelling {
    /// The dead and the live cell, or `None` for coordinates.
    cells: Option<[&'static str; 2]>,
    between_cells: &'static str,
    around_row: [&'static str; 2],
    between_rows: &'static str,
    around_all: [&'static str; 2],
}

const BARE: [&str; 2] = ["", ""];

fn random_spelling(random: &mut ChaCha8Rng) -> Spelling {
    let numbers = [["0", "1"], ["0", "1"], ["0.0", "1.0"], ["0", "255"], ["False", "True"], ["0.000e+00", "1.000e+00"]];
    let marks =
        [[".", "#"], [".", "O"], [".", "*"], ["-", "X"], ["_", "@"], [".", "1"], ["0", "1"], ["⬜", "⬛"], ["0", "x"]];
    let cells = random.random_bool(0.7).then(|| *numbers.choose(random).unwrap());
    let lines = Spelling { cells, between_cells: ",", around_row: BARE, between_rows: "\n", around_all: BARE };
    match random.random_range(0..10) {
        0..3 => Spelling { between_cells: [",", ", ", ";", "\t", " "].choose(random).unwrap(), ..lines },
        3 => Spelling { around_row: *[["", ","], ["(", ")"], ["[", "],"]].choose(random).unwrap(), ..lines },
        4..7 => {
            let (around_all, around_row, between_cells) = *[
                (["[", "]"], ["[", "]"], ", "),
                (["array([", "], dtype=uint8)"], ["[", "]"], ", "),
                (["[", "]"], ["[", "]"], " "),
                (["int board[][] = {", "};"], ["{", "}"], ","),
                (["cells = [", "]"], ["(", ")"], ", "),
                (["{\"name\": \"soup\", \"grid\": [", "]}"], ["[", "]"], ","),
            ]
            .choose(random)
            .unwrap();
            Spelling {
                around_all,
                around_row,
                between_cells,
                between_rows: [",", ",\n  "].choose(random).unwrap(),
                ..lines
            }
        }
        7 => Spelling {
            cells: marks.choose(random).copied(),
            between_cells: "",
            around_row: ["\"", "\""],
            between_rows: ",\n ",
            around_all: ["[", "]"],
        },
        _ => {
            Spelling { cells: marks.choose(random).copied(), between_cells: ["", " "].choose(random).unwrap(), ..lines }
        }
    }
}

impl Spelling {
    /// The rows alone, without what lies around all of them.
    fn rows(&self, board: &Board, random: &mut ChaCha8Rng) -> String {
        let mut rows: Vec<Vec<String>> = match self.cells {
            Some(cells) => {
                board.iter().map(|row| row.iter().map(|lives| cells[usize::from(*lives)].into()).collect()).collect()
            }
            None => live_cells(board).map(|(y, x)| vec![x.to_string(), y.to_string()]).collect(),
        };
        if self.cells.is_none() && random.random() {
            rows.shuffle(random);
        }
        let [before, after] = self.around_row;
        let rows: Vec<_> = rows.iter().map(|row| format!("{before}{}{after}", row.join(self.between_cells))).collect();
        rows.join(self.between_rows)
    }

    /// What some rows mean to a reader who knows the spelling, or `None` if they are not in it.
    fn meaning(&self, rows: &str) -> Option<Shape> {
        let ends_row = |sign: char| sign == '\n' && self.around_row[0].is_empty() || "])}\"".contains(sign);
        let fields = |row: &str| -> Vec<String> {
            match self.cells {
                Some([dead, _])
                    if dead.chars().count() == 1 && self.between_cells.is_empty()
                        || dead.parse::<u8>().is_err() && dead.chars().count() == 1 =>
                {
                    row.chars().filter(|sign| !" ,\n[".contains(*sign)).map(String::from).collect()
                }
                _ => row
                    .split(|sign| " ,;\t\n[({".contains(sign))
                    .filter(|field| !field.is_empty())
                    .map(String::from)
                    .collect(),
            }
        };
        let is_grid = self.between_cells.trim().is_empty() && self.around_row[0].is_empty();
        let rows = rows
            .split(ends_row)
            .map(fields)
            .filter(|row| !row.is_empty() || is_grid && self.cells.is_some_and(|cells| cells != ["0", "1"]));
        let number = |field: &String| field.parse::<f64>().ok().filter(|number| number.fract() == 0.0);
        // A number alone above the rows is a size, a count or a setting.
        let rows = rows.skip_while(|row| row.len() == 1 && number(&row[0]).is_some() && !self.between_cells.is_empty());
        let Some(cells) = self.cells else {
            let pair = |row: Vec<String>| {
                if let [x, y] = &row[..] { Some((number(y)? as i64, number(x)? as i64)) } else { None }
            };
            return rows.map(pair).collect::<Option<Vec<_>>>().map(shape);
        };
        let lives = |field: String| match cells.iter().position(|cell| *cell == field) {
            Some(state) => Some(state == 1),
            None => number(&field).filter(|number| [0.0, 1.0].contains(number)).map(|number| number == 1.0),
        };
        let board: Board = rows.map(|row| row.into_iter().map(lives).collect()).collect::<Option<_>>()?;
        Some(shape(live_cells(&board)))
    }
}

/// A random board in a random spelling, with what people and programs put around the rows.
struct Sample {
    board: Board,
    spelling: Spelling,
    above: String,
    rows: String,
    below: String,
    line_end: &'static str,
}

impl Sample {
    fn new(random: &mut ChaCha8Rng) -> Self {
        let (width, height) = (random.random_range(4..13), random.random_range(3..9));
        let density = random.random_range(0.2..0.7);
        let mut board: Board = (0..height).map(|_| (0..width).map(|_| random.random_bool(density)).collect()).collect();
        board[1][..4].copy_from_slice(&[true, false, true, true]);
        let spelling = random_spelling(random);
        let title = ["", "", "Week 3 homework\n", "# saved by my program\n", "Generation 0:\n\n", "\u{feff}"]
            .choose(random)
            .unwrap();
        let count = if spelling.cells.is_some() { height } else { live_cells(&board).count() };
        let sizes = [
            String::new(),
            String::new(),
            format!("{width}x{height}\n"),
            format!("{height}\n{width}\n"),
            format!("{count}\n"),
        ];
        let sizes = if spelling.around_all == BARE { sizes.choose(random).unwrap() } else { "" };
        let footer = ["", "\n", "\n\n\n", "\n\nSent from my phone\n"].choose(random).unwrap();
        Self {
            above: format!("{title}{sizes}{}", spelling.around_all[0]),
            rows: spelling.rows(&board, random),
            below: format!("{}{footer}", spelling.around_all[1]),
            line_end: ["\n", "\r\n", " \n"].choose(random).unwrap(),
            board,
            spelling,
        }
    }

    fn text(&self, rows: &str) -> String {
        format!("{}{rows}{}", self.above, self.below).replace('\n', self.line_end)
    }
}

#[test]
fn a_board_comes_back_or_is_refused() {
    const SAMPLES: u64 = 4000;
    let mut refused = Vec::new();
    for seed in 0..SAMPLES {
        let sample = Sample::new(&mut ChaCha8Rng::seed_from_u64(seed));
        let text = sample.text(&sample.rows);
        match read(&text) {
            Some(cells) => assert_eq!(cells, shape(live_cells(&sample.board)), "seed {seed}:\n{text}"),
            None => refused.push(text),
        }
    }
    // Some are truly ambiguous, as a shuffled list whose first pair could be the size of its board is.
    assert!(refused.len() as u64 <= SAMPLES / 100, "{} refused, such as {:#?}", refused.len(), &refused[..12]);
}

#[test]
fn damage_gives_other_cells_only_if_the_file_then_means_them() {
    let mut misread = Vec::new();
    for seed in 0..20_000 {
        let random = &mut ChaCha8Rng::seed_from_u64(seed);
        let sample = Sample::new(random);
        let mut signs: Vec<char> = sample.rows.chars().collect();
        // The first and the last row are the ones that could be passed over, so they get most of the damage.
        let reach = if random.random() { signs.len() } else { signs.len().min(8) };
        let at = random.random_range(0..reach);
        let at = if random.random() { at } else { signs.len() - 1 - at };
        let sign = if random.random() {
            *signs.choose(random).unwrap()
        } else {
            *['?', 'l', 'z', '~', '/', '\u{fffd}'].choose(random).unwrap()
        };
        match random.random_range(0..3) {
            0 => signs[at] = sign,
            1 => signs.insert(at, sign),
            _ => _ = signs.remove(at),
        }
        let rows = String::from_iter(signs);
        let text = sample.text(&rows);
        // In Python, this comments a row out.
        if rows.contains("# \"") {
            continue;
        }
        if let Some(cells) = read(&text)
            && cells != shape(live_cells(&sample.board))
            && Some(&cells) != sample.spelling.meaning(&rows).as_ref()
        {
            misread.push(text);
        }
    }
    assert!(misread.is_empty(), "{} misread, such as {:#?}", misread.len(), &misread[..misread.len().min(25)]);
}
