//! `life.Rule`, and a rule in any form that an argument may have.

use std::cmp::Ordering;
use std::sync::Arc;

use life::front_end::Apply;
use life::{ErrorKind, NeighborhoodKind, Point, RuleBuilder, RuleFile, Rules, RunBuilder, State};
use pyo3::prelude::*;
use pyo3::pybacked::PyBackedBytes;
use pyo3::types::PyTuple;

use crate::call::Call;
use crate::convert::{self, Argument, Optional};
use crate::exceptions::exception;

/// No more offsets are read than this, so that an endless iterator is refused. Far fewer make too many neighbourhoods.
const MAX_OFFSETS: usize = 1 << 12;

/// A rule that is written as a function. It goes wherever a rule's name does.
///
/// `function(cell, neighbors)` returns the cell's next state, from 0 to `states` - 1; True and False are 1 and 0.
/// `neighbors` is a tuple of states in reading order. The function is asked once about each neighbourhood, of which
/// there may be 2**22, and never again: its answers run as fast as any rule's.
///
/// `neighborhood` is "moore", "von-neumann", "hexagonal", or a list of (x, y) offsets, with y down. If every y is 0,
/// the rule has one dimension. Pattern files and pickles carry the rule, under `name`.
///
/// >>> majority = life.Rule(lambda cell, neighbors: cell + sum(neighbors) > 4)
/// >>> life.step([[1, 1, 1]] * 3, rule=majority).tolist()
/// [[0, 1, 0], [1, 1, 1], [0, 1, 0]]
#[pyclass(frozen, eq, hash, module = "life")]
#[derive(Clone)]
pub struct Rule {
    rule: Arc<dyn life::Rule>,
    /// The name and a digest of the answers. Rules are equal if this is.
    fingerprint: String,
}

impl From<Arc<dyn life::Rule>> for Rule {
    fn from(rule: Arc<dyn life::Rule>) -> Self {
        Self { fingerprint: rule.fingerprint().expect("a rule from a file has a fingerprint"), rule }
    }
}

#[pymethods]
impl Rule {
    #[new]
    #[pyo3(signature = (function, states=None, neighborhood=None, name=None))]
    #[pyo3(text_signature = "(function, states=2, neighborhood='moore', name=None)")]
    fn new(
        function: &Bound<'_, PyAny>,
        states: Optional<'_, '_>,
        neighborhood: Optional<'_, '_>,
        name: Optional<'_, '_>,
    ) -> PyResult<Self> {
        if !function.is_callable() {
            return Err(Argument::new("function", function).wrong_type("a function of a cell and its neighbors"));
        }
        let states = Argument::given("states", states, |states| states.within(2..=256))?.unwrap_or(2);
        let name = Argument::given("name", name, Argument::text)?;
        let mut builder = RuleBuilder::new().states(states).apply(name.as_deref(), RuleBuilder::name);
        if let Some(neighborhood) = neighborhood {
            builder = with_neighborhood(builder, Argument::new("neighborhood", neighborhood))?;
        }

        // The library's errors cannot hold an exception, so that is kept here, to be raised as it is.
        let mut raised = None;
        let rule = builder.try_build(&mut |cell, neighbors| {
            ask(function, cell, neighbors, states).map_err(|error| {
                raised = Some(error);
                life::Error::new(ErrorKind::Input, "the function failed")
            })
        });
        rule.map(Self::from).map_err(|error| raised.unwrap_or_else(|| exception(error)))
    }

    /// The name that pattern files give the rule.
    #[getter]
    fn name(&self) -> String {
        self.rule.name()
    }

    /// The number of states.
    #[getter]
    fn states(&self) -> usize {
        self.rule.states()
    }

    /// The (x, y) offsets of the neighbours, in the order in which the function was given them.
    #[getter]
    fn neighborhood(&self) -> Vec<(i64, i64)> {
        self.rule.neighborhood().iter().map(|offset| (offset.x, offset.y)).collect()
    }

    fn __repr__(&self) -> String {
        format!("<Rule {}: {} states, {} neighbors>", self.name(), self.states(), self.rule.neighborhood().len())
    }

    /// A pickle holds the answers, as a rule file, so it needs no function.
    fn __reduce__<'py>(&self, py: Python<'py>) -> PyResult<Bound<'py, PyTuple>> {
        let file = convert::bytes(py, self.rule.files()[0].content())?;
        (py.get_type::<Self>().getattr("_restore")?, (self.name(), file)).into_pyobject(py)
    }

    /// Loads a pickle.
    #[staticmethod]
    fn _restore(py: Python<'_>, name: String, file: PyBackedBytes) -> PyResult<Self> {
        let files = [RuleFile::new(format!("{name}.rule"), &file[..])];
        Call::default().run(py, move || Rules::default().with_files(files).find(&name)).map(Self::from)
    }
}

impl PartialEq for Rule {
    fn eq(&self, other: &Self) -> bool {
        self.fingerprint == other.fingerprint
    }
}

impl Eq for Rule {}

impl Ord for Rule {
    fn cmp(&self, other: &Self) -> Ordering {
        self.fingerprint.cmp(&other.fingerprint)
    }
}

impl PartialOrd for Rule {
    fn partial_cmp(&self, other: &Self) -> Option<Ordering> {
        Some(self.cmp(other))
    }
}

impl std::hash::Hash for Rule {
    fn hash<H: std::hash::Hasher>(&self, hasher: &mut H) {
        self.fingerprint.hash(hasher);
    }
}

fn with_neighborhood(builder: RuleBuilder, neighborhood: Argument<'_, '_>) -> PyResult<RuleBuilder> {
    if neighborhood.is_text() {
        return Ok(builder.neighborhood(neighborhood.keyword::<NeighborhoodKind>()?));
    }
    let offsets = neighborhood.value.try_iter();
    let offsets =
        offsets.map_err(|_| neighborhood.wrong_type("a name such as 'moore', or a list of (x, y) offsets"))?;
    let point = |offset: PyResult<Bound<'_, PyAny>>| {
        let (x, y) = Argument::new("an offset", &offset?).pair("(x, y)", i64::MIN..=i64::MAX)?;
        Ok(Point::new(x, y))
    };
    Ok(builder.offsets(offsets.take(MAX_OFFSETS).map(point).collect::<PyResult<Vec<_>>>()?))
}

/// The function's answer for one neighbourhood, which must be one of so many `states`.
fn ask(function: &Bound<'_, PyAny>, cell: State, neighbors: &[State], states: usize) -> PyResult<State> {
    let py = function.py();
    // Python looks for signals only while it runs its own code, which a compiled function has none of.
    py.check_signals()?;
    let neighbors = PyTuple::new(py, neighbors)?;
    let answer = function.call1((cell, &neighbors))?;
    // Going by way of a float takes in numpy's bools, which are no integers, and floats that are whole.
    let number = answer.extract::<f64>();
    let is_state = |number: &f64| number.fract() == 0.0 && (0.0..states as f64).contains(number);
    if let Some(state) = number.as_ref().ok().filter(|number| is_state(number)) {
        return Ok(*state as State);
    }
    let call = format!("function({cell}, {})", neighbors.repr()?);
    let wanted = format!("a state from 0 to {}", states - 1);
    let answer = Argument::new(&call, &answer);
    Err(if number.is_ok() { answer.wrong_value(wanted) } else { answer.wrong_type(wanted) })
}

/// The value of an argument `rule`.
#[derive(Clone, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum GivenRule {
    /// A notation, a name or the path of a file.
    Text(String),
    Own(Rule),
}

impl GivenRule {
    pub fn new(argument: Argument<'_, '_>) -> PyResult<Self> {
        if let Ok(own) = argument.value.cast::<Rule>() {
            Ok(Self::Own(own.get().clone()))
        } else if argument.is_text() {
            argument.text().map(Self::Text)
        } else if argument.value.is_callable() {
            Err(argument.wrong_type("made with life.Rule(function)"))
        } else {
            let path = argument.path().map_err(|_| argument.wrong_type("a string, a path or a life.Rule"))?;
            Ok(Self::Text(path.to_string_lossy().into_owned()))
        }
    }

    /// Gives a builder this rule. The order of the arguments is that of the builder's own setters.
    pub fn set(builder: RunBuilder, rule: Self) -> RunBuilder {
        match rule {
            Self::Text(text) => builder.rule(text),
            Self::Own(own) => builder.own_rule(own.rule),
        }
    }

    /// The text that has to be looked up, unless the rule is at hand.
    pub fn text(&self) -> Option<&str> {
        if let Self::Text(text) = self { Some(text) } else { None }
    }
}
