//! What must hold of all that a parser accepts or refuses.

use life::{Budget, ErrorKind, Pattern, PatternFormat, Result, Rule, Run, State, Topology};

/// The budget is well below the fuzzer's own cap on memory. So reaching that cap shows memory that no budget counts.
const MEMORY: u64 = 256 << 20;

/// The value, if there is one. An error must be safe to print.
pub fn accepted<T>(outcome: Result<T>) -> Option<T> {
    outcome.inspect_err(|error| assert!(!error.to_string().contains(char::is_control), "{error:?}")).ok()
}

/// Checks that an accepted pattern can be placed and started from, and reads back from what is written of it.
pub fn check_pattern(read: impl FnOnce() -> Result<Pattern>) {
    Budget::process().set_limit(MEMORY);
    let Some(pattern) = accepted(read()) else { return };
    if let Some(placed) = accepted(pattern.placed_on(&Topology::torus(30, 21))) {
        assert_eq!(placed.population(), pattern.population());
    }
    accepted(Run::builder().pattern(pattern.clone()).simulation());

    // The parity of the population chooses the format, so that small patterns try both.
    let is_listed = pattern.population().to_u64().is_some_and(|cells| cells < 100_000 && cells % 2 == 0);
    let mut file = Vec::new();
    let written = pattern.write(if is_listed { PatternFormat::Rle } else { PatternFormat::Macrocell }, &mut file);
    match written.and_then(|()| Pattern::from_bytes(&file)) {
        Ok(read) => {
            assert_eq!(read.population(), pattern.population());
            assert_eq!((read.bounds(), read.generation()), (pattern.bounds(), pattern.generation()));
        }
        Err(error) => assert_eq!(error.kind(), ErrorKind::Limit, "{error}"),
    }
}

/// Checks that a rule answers with one of its states, in neighbourhoods that are made of `noise`.
pub fn check_rule(rule: &dyn Rule, noise: &[u8]) {
    assert!((2..=256).contains(&rule.states()));
    let mut states = noise.iter().chain(&[0]).cycle().map(|&byte| (usize::from(byte) % rule.states()) as State);
    for _ in 0..4 {
        let cells: Vec<_> = states.by_ref().take(1 + rule.neighborhood().len()).collect();
        assert!(usize::from(rule.next(cells[0], &cells[1..])) < rule.states());
    }
}
