//! A view of your own: the population as a bar chart in text.

use life::{Life, Pattern, Schedule, Simulation, Snapshot, Topology, View};

#[derive(Default)]
struct BarChart {
    populations: Vec<u64>,
}

impl View for BarChart {
    fn show(&mut self, frame: &Snapshot<'_>) -> life::Result<()> {
        let population = frame.population().to_u64().unwrap_or(u64::MAX);
        println!("{:>5} {} {population}", frame.generation(), "#".repeat(population.min(400) as usize / 5));
        self.populations.push(population);
        Ok(())
    }
}

fn main() -> life::Result<()> {
    let r_pentomino: Pattern = "b2o$2o$bo!".parse()?;
    let mut chart = BarChart::default();
    Simulation::new(Topology::unbounded(), Life, r_pentomino)?
        .run(&Schedule::new(1103).every(100), &mut [&mut chart])?;

    assert_eq!((chart.populations.len(), chart.populations.last()), (13, Some(&116)));
    Ok(())
}
