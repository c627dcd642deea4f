//! What is written reads back.

use std::io::Write;

use num_bigint::BigInt;
use proptest::collection::vec;
use proptest::prelude::*;

use super::common::number::MAX_FILE_BITS;
use super::{Document, PatternFormat, RuleTraits, apgcode};
use crate::base::geometry::{Point, Position, Rect};
use crate::base::{Budget, Cause, Count, ErrorKind, Resources, Result};
use crate::pattern::Pattern;
use crate::pattern::library::BuiltinPattern;
use crate::pattern::source::Notes;
use crate::pattern::store::{Body, Cells, Zoom};
use crate::pattern::tests::{Model, config, list, models, positions, seen};
use crate::rule::DEFAULT_RULE;

const FORMATS: [PatternFormat; 4] =
    [PatternFormat::Rle, PatternFormat::Plaintext, PatternFormat::Life106, PatternFormat::Macrocell];

fn write_to(out: &mut dyn Write, format: PatternFormat, pattern: &Pattern, rule: &str, states: usize) -> Result<()> {
    let traits = match crate::parse_rule(rule) {
        Ok(rule) if rule.states() == states => RuleTraits::of(&*rule),
        _ => RuleTraits { states, is_multistate: states > 2 || rule.starts_with("SomeTable") },
    };
    let generation = &pattern.generation;
    let resources = &Resources::default().with_budget(Budget::unlimited());
    format.write(&Document { cells: pattern, generation, rule, traits, notes: &pattern.notes, resources }, out)
}

fn written(format: PatternFormat, pattern: &Pattern, rule: &str, states: usize) -> String {
    let mut bytes = Vec::new();
    write_to(&mut bytes, format, pattern, rule, states).unwrap();
    String::from_utf8(bytes).unwrap()
}

fn round_trip(format: PatternFormat, pattern: &Pattern, rule: &str, states: usize) -> Pattern {
    written(format, pattern, rule, states).parse().unwrap()
}

fn cells_around(pattern: &Pattern, origin: &Position) -> Model {
    seen(pattern, origin, Rect::centered(2000, 2000))
}

/// Text that would mean something in some format, if it began a line.
fn comments() -> impl Strategy<Value = String> {
    let pieces = [
        "",
        " ",
        "word",
        "é",
        "!",
        "#",
        "XRLE Pos=5,5",
        "#CXRLE Gen=9",
        "#R B2/S",
        "#P 4 4",
        "#N",
        "#Life 1.05",
        "[M2]",
        "Name: x",
        "Author: y",
        "Rule: B2/S",
        "Random seed: 4",
        "Odd generation: 3",
        "Saved at generation: 3",
        "Top left cell: 3,4",
        "x = 1, y = 1",
        "3o!",
        "OO.O",
        "1 2",
        "```",
        "[code]",
        ">",
    ];
    vec(proptest::sample::select(pieces.to_vec()), 1..4).prop_map(|pieces| pieces.concat().trim_end().to_owned())
}

proptest! {
    #![proptest_config(config())]

    #[test]
    fn rle_and_macrocell_keep_everything(
        (states, model) in prop_oneof![Just(2_usize), Just(3), Just(256)].prop_flat_map(|states| (Just(states), models((states - 1) as u8))),
        rule in prop_oneof![Just("B3/S23"), Just("SomeTable:T0,9"), Just("R5,C0,M1,S34..58,B34..45,NM:K30*+1,20")],
        origin in positions(),
        power in 0..200_u32,
    ) {
        let mut pattern = Pattern::new(Body::Runs(list(&model, &origin)));
        pattern.generation = format!("2^{power}").parse().unwrap();
        let from_tree = round_trip(PatternFormat::Macrocell, &pattern, rule, states);
        for read in [&round_trip(PatternFormat::Rle, &from_tree, rule, states), &from_tree] {
            prop_assert_eq!(&cells_around(read, &origin), &model);
            prop_assert_eq!((read.population(), read.generation()), (pattern.population(), pattern.generation()));
            prop_assert_eq!((read.rule(), read.warnings()), (Some(rule), &[][..]));
        }
        let rle = written(PatternFormat::Rle, &pattern, rule, states);
        prop_assert_eq!(&rle, &written(PatternFormat::Rle, &from_tree, rule, states));
        prop_assert!(rle.lines().skip(2).all(|line| line.len() <= 70 && !line.ends_with(|end: char| end.is_ascii_digit())));
    }

    #[test]
    fn life_1_and_plaintext_keep_the_place_and_the_board(model in models(1), x in -1_i64 << 58..1 << 58, y in -99..99_i64) {
        let origin = Point::new(x, y).into();
        let pattern = Pattern::new(Body::Runs(list(&model, &origin)));
        for format in [PatternFormat::Life106, PatternFormat::Plaintext] {
            let placed = round_trip(format, &pattern, "B36/S23:T0,900", 2);
            prop_assert_eq!((&cells_around(&placed, &origin), placed.rule()), (&model, Some("B36/S23:T0,900")));
        }
    }

    #[test]
    fn notes_survive_and_stay_notes(
        name in proptest::option::of(comments()),
        author in proptest::option::of(comments()),
        comments in vec(comments(), 0..5),
        seed in any::<Option<u64>>(),
    ) {
        let filled = |text: Option<String>| text.map(|text| text.trim().to_owned()).filter(|text| !text.is_empty());
        let comments = comments.into_iter().filter(|comment| !comment.is_empty()).collect();
        let notes = Notes { name: filled(name), author: filled(author), comments, seed, ..Notes::default() };
        let mut glider = Pattern::builtin("glider").unwrap();
        glider.notes = notes.clone().into();
        let mut read = glider.clone();
        for format in FORMATS {
            read = round_trip(format, &read, DEFAULT_RULE, 2);
            prop_assert_eq!((&*read.notes, read.rule().unwrap_or(DEFAULT_RULE)), (&notes, DEFAULT_RULE));
            prop_assert_eq!((read.population(), read.bounds()), (glider.population(), glider.bounds()));
            prop_assert!(read.generation().is_zero());
        }
    }

    #[test]
    fn a_shape_comes_back_from_its_apgcode(model in models(1)) {
        let pattern = Pattern::new(Body::Runs(list(&model, &Position::default())));
        let points: Vec<_> = model.keys().map(|&(y, x)| (Point::new(x, y), 1)).collect();
        let read = apgcode::decode(&format!("xs{}_{}", points.len(), apgcode::wechsler(&points))).unwrap();
        prop_assert_eq!(cells_around(&read, &Position::default()), cells_around(&pattern.at(0, 0), &Position::default()));
    }

    #[test]
    fn a_macrocell_file_that_lacks_its_last_lines_is_refused(model in models(1), lost in 1..4_usize) {
        let around = [-500, 500].into_iter().flat_map(|y| [((y, -500), 1), ((y, 500), 1)]);
        let pattern = Pattern::new(Body::Runs(list(&model.into_iter().chain(around).collect(), &Position::default())));
        let text = written(PatternFormat::Macrocell, &pattern, DEFAULT_RULE, 2);
        let lines: Vec<_> = text.lines().collect();
        let error = lines[..lines.len() - lost].join("\n").parse::<Pattern>().unwrap_err();
        prop_assert_eq!(error.cause(), Some(&Cause::Truncated));
    }
}

#[test]
fn a_note_with_line_breaks_or_of_any_length_adds_no_cells() {
    let comments = vec!["one\n3o!\rOOO\u{2028}9 9\x1b[2J".into(), "O".repeat(50_000)];
    let mut pattern = Pattern::builtin("block").unwrap();
    pattern.notes = Notes { comments, ..Notes::default() }.into();
    for format in FORMATS {
        let text = written(format, &pattern, DEFAULT_RULE, 2);
        assert!(text.lines().all(|line| line.len() < 20_000 && !line.contains(char::is_control)));
        assert_eq!(text.parse::<Pattern>().unwrap().population(), 4);
    }
}

#[test]
fn the_deepest_tree_needs_only_a_small_stack() {
    let check = || {
        let levels: String = (4..=MAX_FILE_BITS).map(|level| format!("{level} {0} 0 0 {0}\n", level - 3)).collect();
        let diagonal: Pattern = format!("[M2]\n*$.*$\n{levels}").parse().unwrap();
        assert_eq!(diagonal.population().0.bits(), MAX_FILE_BITS - 1);
        let far = BigInt::from(1) << (MAX_FILE_BITS - 2);
        let mut glider = Pattern::builtin("glider").unwrap();
        glider = glider.at(crate::Coordinate(far.clone()), crate::Coordinate(-far));
        let bounds = diagonal.bounds().unwrap();
        let nudged = diagonal.at(crate::Coordinate(&bounds.corner.x + 3), bounds.y());
        for (format, pattern) in
            [(PatternFormat::Macrocell, &nudged), (PatternFormat::Macrocell, &glider), (PatternFormat::Rle, &glider)]
        {
            let read = round_trip(format, pattern, DEFAULT_RULE, 2);
            assert_eq!((read.population(), read.bounds()), (pattern.population(), pattern.bounds()));
        }
        let zoom = Zoom { corner: bounds.corner, span: Count(bounds.width.0 / 3_u8 + 1_u8), width: 3, height: 3 };
        let mut shares = [0.0; 9];
        diagonal.shade(&zoom, &mut shares);
        assert!([0, 4, 8].iter().all(|&pixel| shares[pixel] > 0.0) && shares[2] == 0.0);
    };
    std::thread::Builder::new().stack_size(2 << 20).spawn(check).unwrap().join().unwrap();
}

#[test]
fn what_is_too_large_to_list_is_refused_before_the_first_byte() {
    let pair = |x, y| Pattern::from_cells([(Point::default(), 1), (Point::new(x, y), 1)]);
    let crowded = "10000000001o!".parse::<Pattern>().unwrap();
    let listing = [PatternFormat::Rle, PatternFormat::Plaintext, PatternFormat::Life106];
    let mut cases: Vec<_> =
        listing.iter().flat_map(|&format| [(format, crowded.clone()), (format, pair(i64::MAX, 0))]).collect();
    cases.extend([(PatternFormat::Plaintext, pair(20_000, 0)), (PatternFormat::Plaintext, pair(9_999, 1_000_000))]);
    cases.push((PatternFormat::Life106, pair(1, 1).at(1 << 59, 0)));
    for (format, pattern) in cases {
        let mut bytes = Vec::new();
        let error = write_to(&mut bytes, format, &pattern, DEFAULT_RULE, 2).unwrap_err();
        assert!(error.kind() == ErrorKind::Limit && error.to_string().contains("mc") && bytes.is_empty(), "{error}");
        assert_eq!(round_trip(PatternFormat::Macrocell, &pattern, DEFAULT_RULE, 2).bounds(), pattern.bounds());
    }
}

#[test]
fn a_failed_write_is_reported() {
    let soup = Pattern::from(crate::Soup::new(1, 700, 700));
    for format in FORMATS {
        let error = write_to(&mut [0; 1000].as_mut_slice(), format, &soup, DEFAULT_RULE, 2).unwrap_err();
        assert_eq!(error.kind(), ErrorKind::Io);
    }
}

#[test]
fn wechsler_spells_gaps_as_catagolue_does() {
    for shape in ["33", "153", "4l1148kgzx302", "1w1x1y01yz1yz01yzy01", "1zzy11"] {
        let pattern = apgcode::decode(&format!("xp2_{shape}")).unwrap();
        let points: Vec<_> =
            cells_around(&pattern, &Position::default()).into_keys().map(|(y, x)| (Point::new(x, y), 1)).collect();
        assert_eq!(apgcode::wechsler(&points), shape);
    }
}

#[test]
fn the_library_has_every_file_in_its_folder() {
    let files = std::fs::read_dir(concat!(env!("CARGO_MANIFEST_DIR"), "/patterns")).unwrap();
    assert_eq!(files.count(), BuiltinPattern::all().count());
    for entry in BuiltinPattern::all() {
        let pattern = Pattern::builtin(entry.name()).unwrap();
        assert_eq!(Pattern::builtin(pattern.name().unwrap()).unwrap().notes, pattern.notes);
        assert_eq!(pattern.notes.comments, [entry.description()]);
        assert_eq!(pattern.notes.author.as_deref(), entry.discoverer());
        assert!(pattern.warnings().is_empty());
    }
}

#[test]
fn every_format_keeps_the_generation() {
    let pattern: Pattern = "#CXRLE Gen=7\nbo$2bo$3o!".parse().unwrap();
    for format in FORMATS {
        let again = round_trip(format, &pattern, "B03/S23", 2);
        assert_eq!(again.generation, 7, "{format:?}");
        assert_eq!(*again.notes, Notes::default(), "{format:?}");
    }
}
