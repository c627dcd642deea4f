//! Matrices, grids and coordinates, as people and programs save them.

use life::{Bounds, Cause, Pattern, ReadAs, ReadOptions, Run};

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
        "3x3\n0 1 0\n0 0 1\n1 1 1\n",
        "3\n3\n100\n010\n001\n111\n",
        "3 3\n0 1 0\n0 0 1\n1 1 1\n50\n",
        "3\n010001111\n",
        ",,,\n,0,1,0\n,0,0,1\n,1,1,1\n",
        "   0  1  2\n0  0  1  0\n1  0  0  1\n2  1  1  1\n",
        "Week 3,,,\n,,,\n,0,1,2\n0,0,1,0\n1,0,0,1\n2,1,1,1\n",
        "0,255,0\n0,0,255\n255,255,255\n",
        "array([[0., 1., 0.],\n       [0., 0., 1.],\n       [1., 1., 1.]], dtype=float32)",
        "tensor([[[0, 1, 0], [0, 0, 1], [1, 1, 1]]], device='cuda:0')",
        "[[0 1\n  0]\n [0 0\n  1]\n [1 1\n  1]]",
        "int board[3][3] = { // a glider\n{0,1,0},\n{0,0,1},\n{1,1,1},\n};",
        "board = new int[][] {{0,1,0},{0,0,1},{1,1,1}};",
        "A = [0 1 0; 0 0 1; 1 1 1];",
        "{0,1,0,\n 0,0,1,\n 1,1,1}",
        "[np.array([0, 1, 0]), np.array([0, 0, 1]), np.array([1, 1, 1])]",
        r#"{"width": 3, "height": 3, "cells": [0,1,0,0,0,1,1,1,1]}"#,
        r####"{"tags": ["ship", "small"], "rows": [".#.", "..#", "###"]}"####,
        r#"{"grid": ".O.\n..O\nOOO"}"#,
        "[['.', '#', '.'], ['.', '.', '#'], ['#', '#', '#']]",
        ".1.\n..1\n111",
        "0X0\n00X\nXXX",
        "  ██  \n    ██\n██████",
        ".#.\n\n..#\n\n###\n",
        "# A glider\n.#.\n..#\n###\n",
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
    assert_eq!(drawing(&read("0,2,1\n1,2,0\n1,0,1")), ".2O/O2./O.O");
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
        "5\n0 -1\n1 0\n-1 1\n0 1\n1 1",
        "# format: row col\n-1 0\n0 1\n1 -1\n1 0\n1 1\n-1\n",
        "Week 3,,\n,,\nx,y,Remarks\n0,-1,the top\n1,0,\n-1,1,\n0,1,\n1,1,\n,,\nThe end,,\n,,",
        "0,-1,\n1,0,\n-1,1,\n0,1,\n1,1,",
        "0.000e+00 -1.000e+00\n1.000e+00 0.000e+00\n-1.000e+00 1.000e+00\n0.000e+00 1.000e+00\n1.000e+00 1.000e+00",
        "glider = {(0, -1), (1, 0), (-1, 1), (0, 1), (1, 1)}",
        "y;x;alive\n-1;0;1\n0;0;0\n0;1;1\n1;-1;1\n1;0;1\n1;1;1",
        r#"[{"x":0,"y":-1},{"y":0,"x":1},{"x":-1,"y":1},{"x":0,"y":1},{"x":1,"y":1},{"x":9,"y":9,"alive":false}]"#,
        "[Cell(x=0, y=-1), Cell(x=1, y=0), Cell(x=-1, y=1), Cell(x=0, y=1), Cell(x=1, y=1)]",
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
    assert_eq!(refusal("oOo\nooO\nOOO").cause(), Some(&Cause::AmbiguousMarks));
    assert_eq!(with(b"O,X,O\nO,O,X\nX,X,X", ReadOptions::default().with_marks("OX".parse().unwrap())), GLIDER);
    assert_eq!(with(b"101\n110\n000", ReadOptions::default().with_marks("10".parse().unwrap())), GLIDER);
    assert_eq!(with(b"oOo\nooO\nOOO", ReadOptions::default().with_marks("oO".parse().unwrap())), GLIDER);
}

/// The cells that a text gives under a rule.
fn under(rule: &str, text: &str, options: ReadOptions) -> life::Result<String> {
    let pattern = Pattern::from_bytes_with(text.as_bytes(), &options)?;
    Ok(drawing(Run::builder().pattern(pattern).rule(rule).configuration()?.pattern()))
}

#[test]
fn numbers_that_may_be_no_cells_are_refused_until_the_format_is_named() {
    for (text, line, format, population) in [
        ("9,9\n3,4\n4,4\n5,4", 1, ReadAs::Coordinates, 4),
        ("4 2\n5 2\n6 2\n-1 -1", 4, ReadAs::Coordinates, 4),
        ("0,1\n13,4\n14,4\n15,4", 1, ReadAs::Coordinates, 4),
        ("0 0 0\n1 1 1\n0 0 0\n\n0 1 0\n0 1 0\n0 1 0", 5, ReadAs::Matrix, 6),
        ("0,1,0,0,0,1,1,1,1", 1, ReadAs::Matrix, 5),
        ("[0, 1, 0, 1, 1]", 1, ReadAs::Matrix, 3),
    ] {
        let error = refusal(text);
        let cause = Cause::NumbersMayBeCells { format: life::Keyword::name(format) };
        assert_eq!((error.cause(), error.line()), (Some(&cause), Some(line)), "{text}");
        let pattern = Pattern::from_bytes_with(text.as_bytes(), &ReadOptions::default().with_format(format)).unwrap();
        assert_eq!(pattern.population(), population, "{text}");
    }
    // A count says whether the last pair is a cell.
    assert_eq!(drawing(&read("3\n4 2\n5 2\n6 2\n-1 -1")), "OOO");
    assert_eq!(read("9 9\n3\n3 4\n4 4\n5 4").frame(), Some(Bounds::new(0, 0, 9, 9)));
}

#[test]
fn the_rule_decides_what_numbers_can_be() {
    let (none, matrix) = (ReadOptions::default, || ReadOptions::default().with_format(ReadAs::Matrix));
    let cause = |outcome: life::Result<String>| outcome.unwrap_err().cause().cloned();
    assert_eq!(under("Life", "1,2\n0,1\n3,1", none()).unwrap(), "O..O/.O..");
    assert_eq!(cause(under("345/2/4", "1,2\n0,1\n3,1", none())), Some(Cause::AmbiguousFormat));
    assert_eq!(under("345/2/4", "1,2\n0,1\n3,1", matrix()).unwrap(), "O2/.O/3O");
    assert_eq!(under("345/2/4", "1,2\n0,1\n1,2\n3,3\n2,2", none()).unwrap(), "O2/.O/O2/33/22");

    let counting = "0,1,2,3\n0,1,1,0\n1,0,0,0";
    assert_eq!(under("Life", counting, matrix()).unwrap(), ".OO/O..");
    assert_eq!(cause(under("345/2/4", counting, none())), Some(Cause::NumbersMayBeCells { format: "matrix" }));
    assert_eq!(under("345/2/4", counting, matrix()).unwrap(), ".O23/.OO./O...");

    assert_eq!(under("WireWorld", "10 5 2\n11 5 1\n12 5 3", none()).unwrap(), "2O3");
    assert_eq!(under("Life", ".o\nO*", none()).unwrap(), ".O/OO");
    assert_eq!(cause(under("345/2/4", ".o\nO*", none())), Some(Cause::AmbiguousMarks));
    assert_eq!(under("345/2/4", ".#\n##", none()).unwrap(), ".O/OO");
    assert_eq!(cause(under("WireWorld", ".#\n##", none())), Some(Cause::AmbiguousMarks));
}

#[test]
fn a_rule_beside_the_cells_is_taken() {
    for text in [
        r#"{"rule": "B36/S23", "grid": [[1,1,1],[0,0,0]]}"#,
        r#"{"birth": [3, 6], "survival": [2, 3], "grid": [[1,1,1],[0,0,0]]}"#,
        "B36/S23\n.#.\n###",
        "# rule: B36/S23\n3 4\n4 4",
        "! Rule: B36/S23\nOO",
    ] {
        assert_eq!(read(text).rule(), Some("B36/S23"), "{text}");
    }
}

#[test]
fn what_no_reading_explains_is_refused_at_its_line() {
    for (text, line, value) in [
        ("0,1,0\n0,0\n1,1,1", 2, " 2 "),
        ("0,0\n0,1,0\n1,1,1", 1, "\"0,0\""),
        ("11\n001\n111\n000", 1, "\"11\""),
        ("0,1,0\n0,l,1\n1,1,1", 2, "\"l\""),
        ("0,1,0\n0,,1\n1,1,1", 2, ""),
        ("#N/A,1,0\n0,0,1\n1,1,1", 1, "#N/A"),
        ("0,1,0\n0,0.5,1\n1,1,1", 2, "0.5"),
        ("x,y\nNaN,0\n2,1\n0,2", 2, "NaN"),
        ("[[0,1,0],\n[0,null,1]]", 2, "null"),
        ("[[0,1,0],\n[0,0", 2, ""),
        ("[[0,1,0],[0,0,1],\n[0,NaN,1]]", 2, "NaN"),
        ("{\"cells\":\n[[0,Infinity,1]]}", 2, "Infinity"),
        ("[[0,1,0], [0,0,1],\n ..., [1,1,1]]", 2, "..."),
        ("np.array([[0,1,0],[0,0,1]]).T", 1, ".T"),
        ("{\"a\": [[1]],\n\"b\": [[1]]}", 2, ""),
        ("[[[0,1,0],[1,1,1]],\n[[1,1,1],[0,1,0]]]", 2, ""),
        ("[{\"x\":1,\"y\":2,\"z\":3}]", 1, "\"z\""),
        (".#.\n.?#\n###", 2, ".?#"),
        (".#.\n..#\n#%#", 3, "#%#"),
        ("tH.\n..#\n###", 1, "tH."),
        ("2 2\n.#.\n..#\n###", 1, "3x3"),
        ("3\n12 2\n12 3\n13 2\n13 3", 1, " 4 "),
        ("3 4\n5 six\n", 2, "six"),
        ("...\nOOO\n...\n\n.O.\n.O.\n.O.", 5, ""),
        ("Step 0\n...\n###\nStep 1\n.#.\n.#.", 4, "Step 1"),
        ("gen,x,y\n0,3,4\n1,4,4", 3, ""),
        ("generation,population\n0,50\n1,44", 1, "population"),
        ("id,delta,c_0,c_1,c_2,c_3\n1,1,0,1,0,0", 1, "\"id\""),
        ("  *  \n    *\n* * *", 1, ""),
        ("#B g\n#P\n.*\n#E\n#I :g 0 0", 1, "#B g"),
        ("#R\n0 0\n#I other.l 10 0\n5 5", 3, "#I other.l"),
        ("x = 1, y = 1\no!\n#C [[ ZOOM 4\n#C PASTE 3o! 4 4 ]]", 4, "PASTE"),
        ("#C [[ RANDOMIZE ]]\nx = 0, y = 0\n!", 1, "RANDOMIZE"),
    ] {
        let error = under("Life", text, ReadOptions::default()).expect_err(text);
        assert!(error.line() == Some(line) && error.to_string().contains(value), "{text}: {error}");
    }
    assert_eq!(read("#C [[ LABEL 0 0 4 \"PASTE here\" ]]\no!").population(), 1);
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
    assert_eq!(drawing(&read("! \"glider\"\n1k1h@!\n.O\n2.O\n3O\n")), GLIDER);
    assert_eq!(read("#U 23/36\n#P 0 0\n***").rule(), Some("23/36"));
    assert_eq!(drawing(&read("#MCLife 1.0\n#GAME Life\n#RULE 23/3\n#L .A$..A$3A")), GLIDER);
    assert_eq!(drawing(&read([crate::gzip("bo$2bo"), crate::gzip("$3o!"), vec![0; 9]].concat())), GLIDER);
}
