//! Every kind of untidiness, in every text format.

use crate::{corner, drawing, gzip, read, warned};

const SAMPLES: [&str; 8] = [
    "#N Sample\n#CXRLE Pos=-3,2 Gen=5\nx = 14, y = 3, rule = B36/S23\nbo$2bo10bo$\n3o!\n",
    "bo$2bo10bo$\n3o\n!\n",
    "!Name: Sample\n.O\n..O..........O\nOOO\n",
    "#Life 1.05\n#D Sample\n#R 23/36\n#P -3 2\n.*\n..*..........*\n***\n",
    "#Life 1.06\n-2 2\n-1 3\n10 3\n-3 4\n-2 4\n-1 4\n",
    "[M2] (sample)\n#R B36/S23\n#G 5\n.*$..*$***$\n$.....*$\n4 0 0 1 2\n",
    "#MCell 4.00\n#GAME Life\n#RULE 23/36\n#BOARD 30x20\n#L .A$..A10.A$\n#L 3A\n",
    "xp2_456y62\n",
];

#[track_caller]
fn changes_nothing<T: AsRef<[u8]>>(change: impl Fn(&str) -> T) {
    for sample in SAMPLES {
        let clean = read(sample);
        let untidy = read(change(sample));
        assert_eq!(drawing(&untidy), ".O............/..O..........O/OOO...........", "{sample}");
        assert_eq!((corner(&untidy), untidy.generation()), (corner(&clean), clean.generation()), "{sample}");
        assert_eq!((untidy.rule(), untidy.name()), (clean.rule(), clean.name()), "{sample}");
    }
}

fn each_line(text: &str, before: &str, after: &str) -> String {
    text.lines().map(|line| format!("{before}{line}{after}\n")).collect()
}

#[test]
fn encodings() {
    changes_nothing(|text| format!("\u{feff}{text}"));
    changes_nothing(|text| format!("\u{feff}{text}").encode_utf16().flat_map(u16::to_le_bytes).collect::<Vec<_>>());
    changes_nothing(|text| format!("\u{feff}{text}").encode_utf16().flat_map(u16::to_be_bytes).collect::<Vec<_>>());
    changes_nothing(|text| [b"#C tr\xe8s \x93vite\x94\n", text.as_bytes()].concat());
}

#[test]
fn line_ends() {
    for end in ["\r\n", "\r"] {
        changes_nothing(|text| text.replace('\n', end));
    }
    changes_nothing(|text| text.trim_end().to_owned());
    changes_nothing(|text| format!("\n \n{text}\n\n\x1a"));
}

#[test]
fn spaces() {
    changes_nothing(|text| each_line(text, "    ", " \t"));
    changes_nothing(|text| each_line(text, "\t", "\u{200b}"));
    changes_nothing(|text| each_line(text, "  ", " ").replace(' ', "\u{a0}"));
}

#[test]
fn colours_from_a_terminal() {
    changes_nothing(|text| each_line(text, "\x1b[1;32m", "\x1b[m\x1b[K"));
}

#[test]
fn titles() {
    changes_nothing(|text| format!("Found on 3 May, by accident!\n\n{text}"));
    changes_nothing(|text| format!("P2 or BMX\n-----------\n{text}"));
    changes_nothing(|text| format!("P30\n2024-01-05\nboat\n{text}"));
    assert_eq!(read("*****\nx = 1, y = 1\no!").population(), 1);
}

#[test]
fn forums_and_mail() {
    changes_nothing(|text| format!("Look:\n\n```text\n{text}```\n\nWhat is it? Bob"));
    changes_nothing(|text| format!("~~~\nlife run -p it\n~~~\ngives\n~~~\n{text}~~~\n"));
    changes_nothing(|text| format!("Look: [code]{}[/code] and so on", text.trim_end()));
    changes_nothing(|text| format!("[CODE=rle]\n{text}[/CODE]"));
    changes_nothing(|text| each_line(text, "> ", ""));
}

#[test]
fn a_second_block_is_mentioned() {
    warned(&read("```\no!\n```\n```\n2o!\n```"), Some(4), &[]);
}

#[test]
fn compression() {
    changes_nothing(|text| gzip(text));
    changes_nothing(|text| [gzip(&text[..5]), gzip(&text[5..])].concat());
}
