//! A rule of your own that depends on the neighbours' shape, not only on their number.

use life::{Life, Pattern, Rule, Simulation, State, Topology};

/// Life, except that three neighbours in a straight line give no birth.
struct NoBirthFromLines;

impl Rule for NoBirthFromLines {
    fn name(&self) -> String {
        "B3-i/S23".to_owned()
    }

    /// The neighbours come in reading order: 0 1 2 above, 3 and 4 beside, 5 6 7 below.
    fn next(&self, cell: State, neighbors: &[State]) -> State {
        let lines = [[0, 1, 2], [5, 6, 7], [0, 3, 5], [2, 4, 7]];
        let faces_a_line = lines.iter().any(|line| line.iter().all(|&n| neighbors[n] == 1));
        if cell == 0 && faces_a_line { 0 } else { Life.next(cell, neighbors) }
    }
}

fn main() -> life::Result<()> {
    let blinker: Pattern = "3o!".parse()?;
    let mut simulation = Simulation::new(Topology::unbounded(), NoBirthFromLines, blinker)?;

    // A blinker lives on exactly the births that this rule forbids.
    simulation.advance(1)?;
    let population = simulation.snapshot().population();
    println!("{population} cell of the blinker is left");
    assert_eq!(population, 1);

    // The rule was asked once about each neighbourhood, and its answers run on vectors.
    println!("engine: {}", simulation.describe_engine().unwrap_or_default());
    Ok(())
}
