//! A board of your own: a Möbius strip, which turns a glider upside down each time round.

use life::{Board, Life, Pattern, Point, Simulation};

/// The left and right edges are joined with a twist, and the other two are dead.
struct MobiusStrip {
    length: i64,
    /// Odd, so that turning it over keeps the middle row at y = 0.
    breadth: i64,
}

impl Board for MobiusStrip {
    fn width(&self) -> Option<u64> {
        Some(self.length as u64)
    }

    fn height(&self) -> Option<u64> {
        Some(self.breadth as u64)
    }

    fn wrap(&self, Point { x, y }: Point) -> Option<Point> {
        let laps = (x + self.length / 2).div_euclid(self.length);
        let y = if laps % 2 == 0 { y } else { -y };
        (y.abs() <= self.breadth / 2).then_some(Point::new(x - laps * self.length, y))
    }
}

fn main() -> life::Result<()> {
    let glider: Pattern = "bo$2bo$3o!".parse()?;
    let mut simulation = Simulation::new(MobiusStrip { length: 20, breadth: 61 }, Life, glider.at(0, 0))?;

    // In one lap the glider goes 20 cells down, but the twist makes that up.
    simulation.advance(80)?;
    let bounds = simulation.snapshot().bounds().expect("the glider lives");
    println!("after one lap the glider is at ({}, {})", bounds.x(), bounds.y());
    assert_eq!(bounds, life::Bounds::new(0, -22, 3, 3));
    Ok(())
}
