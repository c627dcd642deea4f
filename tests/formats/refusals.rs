//! Damaged, ambiguous and oversized input.

use life::{Cause, ErrorKind, Life, Pattern, Simulation, Topology};

use crate::common::Scratch;
use crate::{DAMAGED, NOT_A_PATTERN, OVER_A_LIMIT, TRUNCATED, gzip, read, refused, warned};

/// As [`refused`], for damage in a line.
#[track_caller]
fn damaged(content: impl AsRef<[u8]>, line: usize, values: &[&str]) {
    refused(content, DAMAGED, Some(line), values);
}

#[test]
fn what_is_no_pattern() {
    refused("", NOT_A_PATTERN, None, &[]);
    refused("\u{feff} \r\n", NOT_A_PATTERN, None, &[]);
    refused("#N Lost\n#C Nothing follows\n", NOT_A_PATTERN, None, &[]);
    refused("\n<!DOCTYPE html>\n<pre>x = 1, y = 1\no!</pre>", NOT_A_PATTERN, Some(2), &["HTML"]);
    refused("bob and \x1b[2J otto\n", NOT_A_PATTERN, Some(1), &["bob and", "RLE", "macrocell", "npy"]);
    refused(b"II*\0\x08\0\0\0", NOT_A_PATTERN, None, &["TIFF"]);
    refused(b"\0\0\0\x18ftypheic\0\0\0\0", NOT_A_PATTERN, None, &["HEIC"]);
    refused("%PDF-1.7\n", NOT_A_PATTERN, None, &["PDF"]);
    refused((0..=255).collect::<Vec<u8>>(), NOT_A_PATTERN, Some(1), &["NUL"]);
    refused("0 0\n1 0\n", (ErrorKind::Input, Some(Cause::AmbiguousFormat)), Some(1), &[]);
    refused("@RULE Mine\n", (ErrorKind::Input, Some(Cause::RuleFileAsPattern)), Some(1), &[]);
    refused(b"PK\x03\x04\x14\0\0\0", DAMAGED, None, &["zip"]);
}

#[test]
fn damaged_gzip() {
    let mut packed = gzip("x = 3, y = 3\nbo$2bo$3o!\n");
    refused(gzip(&packed), NOT_A_PATTERN, None, &["gzip"]);
    refused(&packed[..packed.len() - 5], TRUNCATED, None, &["gzip"]);
    let checksum = packed.len() - 8;
    packed[checksum] ^= 1;
    refused(&packed, DAMAGED, None, &["gzip"]);
}

#[test]
fn truncated_rle() {
    refused("x = 3, y = 3\nbo$\n2bo$", TRUNCATED, Some(3), &[" 2 ", " 3 "]);
    refused("x = 3, y = 3\nbo$2bo$o3", TRUNCATED, Some(2), &[]);
    refused("x = 3, y = 3\n", TRUNCATED, Some(1), &[" 0 ", " 3 "]);
    refused("x = 5, y = 3\nbo$2bo$o", TRUNCATED, Some(2), &["5x3"]);
    refused("x = 0, y = 0\nbo$2bo$o", TRUNCATED, Some(2), &[]);
    refused("bo$2bo$3o", TRUNCATED, Some(1), &[]);
}

#[test]
fn damaged_rle() {
    damaged("x = 3, y = 3\nbo$\n2b%$3o!", 3, &["'%'"]);
    damaged("x = 3, y = 3\nbo$2bo$3o\nthanks for looking!", 3, &["'t'"]);
    damaged("x = 3, y = 3\nbo$2bo\nx = 3, y = 3\nbo$2bo$3o!", 3, &["'='"]);
    damaged("x = 3, y = 1\n0b3o!", 2, &[" 0"]);
    damaged("x = 1, y = 1\nyP!", 2, &["yP"]);
    damaged("x = 2, y = 1\nBp!", 2, &["'p'"]);
    damaged("x = three, y = 3\no!", 1, &["\"three\""]);
    damaged("x = 1, y = 1,\nX = 1\no!", 2, &["X"]);
    damaged("x = 1, y = 1, rulr = B2/S\no!", 1, &["\"rulr\"", "rule"]);
    damaged("x = 1, y = 1, rule =\no!", 1, &["B3/S23"]);
    damaged(" = 1, y = 1, rule = B2/S\no!", 1, &["\"= 1, y = 1"]);
    damaged("bo$2b%\no$3o!", 1, &["\"bo$2b%\""]);
    damaged("#CXRLE Pos=1.5,2\no!", 1, &["\"1.5\""]);
    damaged("#C\n#CXRLE Gen=1,000\no!", 2, &["\"1,000\""]);
}

#[test]
fn lost_line_breaks() {
    damaged("#N Glider x = 3, y = 3, rule = B3/S23 bo$2bo$3o!", 1, &["x ="]);
    for glue in ["", "<br>", "\\n"] {
        damaged(format!("x = 0, y = 0, rule = B3/S23{glue}bo$2bo$3o!"), 1, &["\"B3/S23", "3o!\""]);
    }
}

#[test]
fn damaged_or_ambiguous_rows() {
    for (text, other) in [(".O\n..X\nOOO", "'X'"), ("..X\nOOO", "'X'"), ("###\n.O.", "'#'")] {
        refused(text, (ErrorKind::Input, Some(Cause::AmbiguousMarks)), Some(2), &[other, "'O'"]);
    }
    damaged(".O. is the first row\nOOO", 1, &["\".O. is the first row\""]);
    damaged(" .O\n  O\nOOO", 2, &[]);
    damaged("OO\n\nsome words\nOO", 3, &["\"some words\""]);
    damaged("#Life 1.05\n#P 0 0\n *\n***", 4, &[]);
    damaged("#Life 1.05\n#P 4\n*", 2, &["\"4\""]);
}

#[test]
fn damaged_pairs() {
    damaged("#Life 1.06\n0 0\n1 one\n", 3, &["\"one\""]);
    damaged("#Life 1.06\n0 0\n1", 3, &["\"1\""]);
    damaged("#Life 1.06\n0 0 2\n", 2, &["\"0 0 2\""]);
}

#[test]
fn damaged_macrocell() {
    damaged("[M2]\n*$\n4 1 0 0 2\n", 3, &["square 2"]);
    damaged("[M2]\n*$\n5 1 0 0 1\n", 3, &["level 3", "level 5"]);
    damaged("[M2]\n*$\n4 1 0 0\n", 3, &["\"4 1 0 0\""]);
    refused("[M2]\n*$\n4 1 0 0 0\n.*$\n", TRUNCATED, Some(4), &[]);
    damaged("[M2]\n........*$\n", 2, &["8x8"]);
    damaged("[M2]\n1 0 0 0 256\n", 2, &["256"]);
    damaged("[M2]\n#G soon\n", 2, &["\"soon\""]);
}

#[test]
fn damaged_mcell() {
    damaged("#MCell 4.00\n#GAME Cyclic CA\n#RULE R1/T3/C3/NM\n#L AB", 2, &["Cyclic CA"]);
    damaged("#MCell 4.00\n#BOARD big\n#L A", 2, &["\"#BOARD big\""]);
    damaged("#MCell 4.00\n#L A$\nAA", 3, &["\"AA\"", "#L"]);
    refused("#MCell 4.00\n#L A$3", TRUNCATED, Some(2), &[]);
}

#[test]
fn damaged_apgcodes() {
    damaged("xs5_33", 1, &["xs5_33", " 4 "]);
    damaged("xp2_7y", 1, &["xp2_7y", " y "]);
    damaged("xp2_7_7", 1, &["xp2_7_7", "Generations"]);
    damaged("yl144_1_16_afb5f3db909e60548f086e22ee3353ac", 1, &["xs", "xp", "xq"]);
    damaged("xs4_33\nxp2_7", 2, &["\"xp2_7\""]);
}

#[test]
fn numbers_that_no_coordinate_could_be() {
    let huge = "9".repeat(2000);
    for (text, limit) in [
        (format!("#C\n{huge}o!"), "2^60"),
        (format!("#C\n{}!", "999999999999999999bo".repeat(20)), "2^60"),
        (format!("#C\n{}o!", "999999999999999999$".repeat(20)), "2^60"),
        (format!("#C\nx = {huge}, y = 1\no!"), "2^60"),
        (format!("#C\n#CXRLE Pos=0,{huge}\no!"), "2^4128"),
        (format!("#Life 1.06\n0 {}", i64::MIN), "2^59"),
        (format!("#Life 1.05\n#P {huge} 0\n*"), "2^4128"),
        (format!("[M2]\n#G {huge}"), "2^4128"),
        ("[M2]\n5000 0 0 0 0".into(), "4128"),
    ] {
        refused(text, OVER_A_LIMIT, Some(2), &[limit]);
    }
}

#[test]
fn more_than_a_gibibyte() {
    let bomb = gzip(vec![b'b'; 1 << 20]).repeat(1025);
    refused(bomb, OVER_A_LIMIT, None, &["1 GiB"]);
    let scratch = Scratch::new();
    std::fs::File::create(scratch.path("hole.rle")).unwrap().set_len((1 << 30) + 1).unwrap();
    scratch.assert_refused("run -p hole.rle", 1, "1 GiB");
}

#[test]
fn too_many_lines_that_seem_to_name_a_rule() {
    refused("#R some words\n".repeat(100_000) + ".O.\n..O\nOOO\n", OVER_A_LIMIT, Some(257), &["256"]);
}

#[test]
fn too_many_comments_are_dropped_with_a_warning() {
    let many = "#C and so on\n".repeat(500_001);
    let long = format!("#C {}\n", "long".repeat(1 << 22));
    for (comments, kept) in [(many, " 500000 "), (long, " 0 ")] {
        let pattern = read(comments + "#CXRLE Gen=5\no!");
        warned(&pattern, None, &[kept]);
        assert_eq!(*pattern.generation(), 5);
    }
}

#[test]
fn a_state_that_the_rule_lacks_is_traced_to_its_line() {
    let scratch = Scratch::new();
    scratch.write("far.rle", "x = 2, y = 3\nA$\nAC$\nD!");
    let path = scratch.path("far.rle");
    let error = Simulation::new(Topology::unbounded(), Life, Pattern::read(&path).unwrap()).err().unwrap();
    assert_eq!((error.file(), error.line()), (path.to_str(), Some(3)));
    assert!(error.to_string().contains("state 3"), "{error}");
}
