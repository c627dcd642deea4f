//! Every family of rules through the public API: spellings, behaviour and refusals.

mod files;
mod names;
mod notations;
mod own;
mod postfixes;
mod triangles;

use life::{Cause, Point, Rule, State};

/// The next state of the middle cell of a square picture, whose rows of digits are parted by spaces.
fn next(rule: &dyn Rule, picture: &str) -> State {
    let rows: Vec<&[u8]> = picture.split(' ').map(str::as_bytes).collect();
    let middle = rows.len() as i64 / 2;
    let state = |at: &Point| rows[(middle + at.y) as usize][(middle + at.x) as usize] - b'0';
    rule.next(state(&Point::default()), &rule.neighborhood().iter().map(state).collect::<Vec<_>>())
}

#[track_caller]
fn assert_steps(rule: &dyn Rule, cases: &[(&str, State)]) {
    for &(picture, expected) in cases {
        assert_eq!(next(rule, picture), expected, "{} on {picture}", rule.name());
    }
}

/// The error, after checking that its message holds each of the `values`, such as a limit or a suggested name.
#[track_caller]
fn refusal<T>(result: life::Result<T>, values: &[&str]) -> life::Error {
    let Err(error) = result else { panic!("accepted, though it should be refused with {values:?}") };
    assert!(values.iter().all(|value| error.to_string().contains(value)), "{error}\nshould hold {values:?}");
    error
}

/// Checks that a rule was refused because nothing has its name.
#[track_caller]
fn assert_unknown<T>(result: life::Result<T>, values: &[&str]) {
    assert_eq!(refusal(result, values).cause(), Some(&Cause::UnknownRule));
}
