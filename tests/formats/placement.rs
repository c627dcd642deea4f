//! Where patterns go on boards.

use life::{Life, Simulation, Topology};

use crate::{corner, read};

fn placed(text: &str, board: Topology) -> (i64, i64) {
    corner(&read(text).placed_on(&board).unwrap())
}

#[test]
fn a_pattern_stays_where_its_file_says_if_it_fits_there() {
    let text = "#CXRLE Pos=2,-5\nx = 3, y = 2\n3o$o!";
    assert_eq!(placed(text, Topology::unbounded()), (2, -5));
    assert_eq!(placed(text, Topology::plane(10, 10)), (2, -5));
    assert_eq!(placed(text, Topology::plane(8, 10)), (-1, -1));
    assert_eq!(placed(text, Topology::torus(0, 9)), (-1, -1));
    assert_eq!(placed("[M2]\n***$\n4 1 0 0 0", Topology::plane(5, 5)), (-1, 0));
}

#[test]
fn a_shape_is_centred_in_its_frame() {
    let board = Topology::torus(11, 10);
    assert_eq!(placed("x = 7, y = 6\n$bo!", Topology::unbounded()), (1, 1));
    assert_eq!(placed("x = 7, y = 6\n$bo!", board), (-2, -2));
    assert_eq!(placed(".......\n.O\n.\n.\n.\n.\n", board), (-2, -2));
}

#[test]
fn a_frame_that_is_wrong_or_too_large_is_passed_over() {
    for header in ["x = 0, y = 0", "x = 2, y = 2", "x = 50, y = 50"] {
        assert_eq!(placed(&format!("{header}\n$b4o$bo!"), Topology::plane(4, 2)), (-2, -1), "{header}");
    }
}

#[test]
fn a_pattern_larger_than_its_board_is_refused_with_both_sizes() {
    let message = read("5o$o!").placed_on(&Topology::plane(4, 9)).unwrap_err().to_string();
    assert!(message.contains("5x2") && message.contains("4x9"), "{message}");
}

#[test]
fn a_chosen_place_is_never_changed() {
    let (shape, board) = (read("$b3o!"), Topology::plane(10, 10));
    assert_eq!(corner(&shape.at(2, -5).placed_on(&board).unwrap()), (2, -5));
    let message = shape.at(3, 0).placed_on(&board).unwrap_err().to_string();
    assert!(message.contains("-5") && message.contains(" 4"), "{message}");
}

#[test]
fn a_simulation_refuses_cells_beyond_its_board() {
    let (shape, board) = (read("6o!"), Topology::plane(10, 10));
    assert!(Simulation::new(board, Life, shape.clone()).is_err());
    assert!(Simulation::new(board, Life, shape.placed_on(&board).unwrap()).is_ok());
}
