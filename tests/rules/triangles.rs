//! Which way triangles point on a finite board.

use life::{Pattern, Point, Run};

/// The cells that one triangle gives after a generation, measured from that triangle.
fn offspring(board: &str, at: Point) -> Vec<Point> {
    let start = "o!".parse::<Pattern>().unwrap().at(at.x, at.y);
    let mut simulation = Run::builder().pattern(start).rule(format!("R1,C2,S,B1,NL{board}")).simulation().unwrap();
    simulation.advance(1).unwrap();
    simulation.snapshot().to_pattern().cells().unwrap().map(|(cell, _)| cell - at).collect()
}

#[test]
fn they_take_their_direction_from_the_top_left_cell() {
    let [even, odd] = [0, 1].map(|x| offspring("", Point::new(x, 0)));
    assert_ne!(even, odd);
    for (board, wanted) in [(":T32,32", &even), (":T30,32", &odd), (":P31,33", &odd), (":P30,30", &even)] {
        assert_eq!(&offspring(board, Point::default()), wanted, "{board}");
    }
}
