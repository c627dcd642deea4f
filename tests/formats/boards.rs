//! Matrices, grids and coordinates, as people and programs save them.

use life::{Bounds, Cause, Pattern, ReadAs, ReadOptions};

use crate::{corner, drawing, read};

const GLIDER: &str = ".O./..O/OOO";

#[track_caller]
fn refusal(content: impl AsRef<[u8]>) -> life::Error {
    let shown = String::from_utf8_lossy(content.as_ref());
    Pattern::from_bytes(content.as_ref()).map(|pattern| drawing(&pattern)).expect_err(&shown)
}

#[test]
fn a_board_of_three_by_three_in_every_spelling() {
    for text in [
        "0,1,0\n0,0,1\n1,1,1\n",
        "0, 1, 0,\n0, 0, 1,\n1, 1, 1,\n",
        "0 1 0\n0 0 1\n1 1 1",
        "010\n001\n111",
        "\t1\t\n\t\t1\n1\t1\t1\n",
        "\"0\";\"1,0\";\"0\"\r\n\"0\";\"0\";\"1\"\r\n1;1;1\r\n",
        "Week 3;;\n;1;\n;;1\n1;1;1\n",
        "\"0,1,0\"\n\"0,0,1\"\n\"1,1,1\"\n",
        "\"0,0\",\"1,0\",0\n0,0,1\n1,1,1\n",
        "sep=;\n0;1;0\n0;0;1\n1;1;1\n",
        "0.0e+00 1.0e+00 0.0e+00\n0.0e+00 0.0e+00 1.0e+00\n1.0e+00 1.0e+00 1.0e+00\n",
        "FALSE,TRUE,FALSE\nFALSE,FALSE,TRUE\nTRUE,TRUE,TRUE\n",
        ",0,1,2\n0,0,1,0\n1,0,0,1\n2,1,1,1\n",
        "0,1,2\n0,1,0\n0,0,1\n1,1,1\n",
        "0,0,1,0\n1,0,0,1\n2,1,1,1\n",
        "\"\",\"V1\",\"V2\",\"V3\"\n\"1\",0,1,0\n\"2\",0,0,1\n\"3\",1,1,1\n",
        "Report,,\n,,\n0,1,0\n0,0,1\n1,1,1\n,,\n",
        "// exported\n{\"cells\": [[0,1,0],[0,0,1],[1,1,1]]}",
        "A,B,C\n0,1,0\n0,0,1\n1,1,1\n",
        ",x,\n,,x\nx,x,x\n",
        ",#,\n,,#\n#,#,#\n",
        "0,1,0\n\n0,0,1\n\n1,1,1\n",
        "[[0,1,0],[0,0,1],[1,1,1]]",
        "[\n [\n  false,\n  true,\n  false\n ],\n [0, 0, 1],\n [1, 1, 1.0]\n]\n",
        r#"{"name": "glider", "size": [3, 3], "cells": [[0,1,0],[0,0,1],[1,1,1]]}"#,
        "[[0 1 0]\n [0 0 1]\n [1 1 1]]",
        "[[False, True, False], [False, False, True], [True, True, True]]",
        "[[0,1,0,],[0,0,\n1],[1,1,1],]",
        "Here it is:\n```\n0,1,0\n0,0,1\n1,1,1\n```\nThanks",
        ".#.\n..#\n###",
        "-X-\n--X\nXXX",
        "_@_\n__@\n@@@",
        ".0.\n..0\n000",
        " *\n  *\n***",
        ". O .\n. . O\nO O O",
        "⬜⬛⬜\n⬜⬜⬛\n⬛⬛⬛",
        "Initial state:\n.#.\n..#\n###\n",
        "3 3\n.#.\n..#\n###\n",
        ":glider: (c/4 diagonal, p4) = {Conway's ship}.\n\t.*.\n\t..*\n\t***\n   Found in\n   1970.\n",
    ] {
        let pattern = read(text);
        assert_eq!((drawing(&pattern), pattern.frame()), (GLIDER.into(), Some(Bounds::new(0, 0, 3, 3))), "{text}");
    }
}

#[test]
fn dead_margins_belong_to_the_frame_and_states_are_kept() {
    for text in ["0,0,0\n0,2,0\n0,0,0\n0,0,0", ",,\n,2,\n,,\n,,", "000\n020\n000\n000"] {
        let pattern = read(text);
        assert_eq!(
            (drawing(&pattern), corner(&pattern), pattern.frame()),
            ("2".into(), (1, 1), Some(Bounds::new(0, 0, 3, 4)))
        );
    }
    assert_eq!(drawing(&read("0,1,2\n1,2,0\n2,0,1")), ".O2/O2./2.O");
    assert_eq!(drawing(&read("###\n...\n#..")), "OOO/.../O..");
    assert_eq!(read("███\n...").population(), 3);
}

#[test]
fn coordinates_lie_where_they_say() {
    for text in [
        "0 -1\n1 0\n-1 1\n0 1\n1 1",
        "(1, 1)\n(0, 1)\n(-1, 1)\n(1, 0)\n(0, -1)",
        "x,y\n0,-1\n1,0\n-1,1\n0,1\n1,1",
        ",row,col\n0,-1,0\n1,0,1\n2,1,-1\n3,1,0\n4,1,1",
        "#R\n 0 -1\n 1  0\n-1  1\n 0  1\n 1  1",
        "[[0,-1],[1,0],[-1,1],[0,1],[1,1]]",
    ] {
        assert_eq!((drawing(&read(text)), corner(&read(text))), (GLIDER.into(), (-1, -1)), "{text}");
    }
}

#[test]
fn doubt_is_an_error_that_an_option_settles() {
    let pairs = b"1 0\n0 1\n1 1\n";
    assert_eq!(refusal(pairs).cause(), Some(&Cause::AmbiguousFormat));
    let with = |content: &[u8], options: ReadOptions| drawing(&Pattern::from_bytes_with(content, &options).unwrap());
    assert_eq!(with(pairs, ReadOptions::default().with_format(ReadAs::Matrix)), "O./.O/OO");
    assert_eq!(with(pairs, ReadOptions::default().with_format(ReadAs::Coordinates)), ".O/OO");
    assert_eq!(refusal("OXO\nOOX\nXXX").cause(), Some(&Cause::AmbiguousMarks));
    assert_eq!(with(b"OXO\nOOX\nXXX", ReadOptions::default().with_marks("OX".parse().unwrap())), GLIDER);
    assert!(read("oOo\nooO\nOOO").warnings()[0].to_string().contains("every mark"));
    assert_eq!(with(b"oOo\nooO\nOOO", ReadOptions::default().with_marks("oO".parse().unwrap())), GLIDER);
}

#[test]
fn damage_is_named_with_its_line() {
    for (text, line, words) in [
        ("0,1,0\n0,0\n1,1,1", 2, "2 cells"),
        ("0,1,0\n0,l,1\n1,1,1", 2, "\"l\""),
        ("#N/A,1,0\n0,0,1\n1,1,1", 1, "#N/A"),
        ("0,1,0\n0,0.5,1\n1,1,1", 2, "0 to 255"),
        ("[[0,1,0],\n[0,null,1]]", 2, "null"),
        ("[[0,1,0],\n[0,0", 2, "cut short"),
        ("[[0,1,0],[0,0,1],\n[0,NaN,1]]", 2, "\"NaN\" in a matrix"),
        ("{\"cells\":\n[[0,Infinity,1]]}", 2, "at \"Infinity"),
        (".#.\n.?#\n###", 2, "grid"),
        (".#.\n..#\n#%#", 3, "grid"),
        ("3 4\n5 six\n", 2, "six"),
    ] {
        let error = refusal(text);
        assert!(error.line() == Some(line) && error.to_string().contains(words), "{text}: {error}");
    }
    assert!(refusal(r#"{"a": [[1]], "b": [[1]]}"#).to_string().contains("both"));
}

#[test]
fn older_formats() {
    assert_eq!(drawing(&read("! counts\nOO2.3O\n.\nO")), "OO..OOO/......./O......");
    assert_eq!(drawing(&read("ABA!")), "O2O");
    for header in ["x = -1, y = -1", "x = , y = ", "x=3, y=3, color=(0,255,0)", "x=3, tint=0,255,0, y=3"] {
        assert_eq!(drawing(&read(format!("{header}\nbo$2bo$3o!"))), GLIDER, "{header}");
    }
    assert_eq!(read("#r 23/36\n#r 23/38\no!").rule(), Some("23/36"));
    assert_eq!(read("x = 1, y = 1, rule = B3/S23\n#r 23/36\no!").rule(), Some("B3/S23"));
    assert!(read("o!\n#C [[ PASTE 3o! 4 4 ]]").warnings()[0].to_string().contains("PASTE"));
    assert_eq!(drawing(&read([crate::gzip("bo$2bo"), crate::gzip("$3o!"), vec![0; 9]].concat())), GLIDER);
}
