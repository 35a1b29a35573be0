//! Reads failures out of what the tests print.

/// Longer accounts are cut.
const MOST_LINES: usize = 12;

/// What the tests say when a settled object is not left alone.
const NOISE: [&str; 4] =
    ["one more reconcile does", "a resync writes to AWS", "a settled object wrote", "the spec was rewritten"];

/// In the order in which they are tried.
#[derive(Clone, Copy, Debug, Eq, Ord, PartialEq, PartialOrd)]
pub enum Step {
    /// Starting the stack, and making the objects that the example refers to.
    Setup,
    Create,
    Silence,
    Drift,
    Fixed,
    Edit,
    Delete,
    Adopt,
    LostReply,
    Faults,
}

impl Step {
    pub const SHOWN: [Self; 6] = [Self::Create, Self::Silence, Self::Edit, Self::LostReply, Self::Delete, Self::Faults];

    pub fn name(self) -> &'static str {
        match self {
            Self::Setup => "setup",
            Self::Create => "create",
            Self::Silence => "silence",
            Self::Drift => "drift",
            Self::Fixed => "a fixed field",
            Self::Edit => "edit",
            Self::Delete => "delete",
            Self::Adopt => "adoption",
            Self::LostReply => "lost reply",
            Self::Faults => "other faults",
        }
    }

    /// The step with whose name the tests start `text`.
    fn starting(text: &str) -> Option<Self> {
        let names = [
            ("create", Self::Create),
            ("drift", Self::Drift),
            ("fixed", Self::Fixed),
            ("edit", Self::Edit),
            ("delete", Self::Delete),
            ("retain and adopt", Self::Adopt),
        ];
        names.into_iter().find(|(name, _)| text.starts_with(name)).map(|(_, step)| step)
    }
}

#[derive(Debug, PartialEq)]
pub struct Failure {
    /// What failed.
    pub step: Step,
    /// How far the life had come: the setup, the create, an edit or the delete.
    pub phase: Step,
    pub text: String,
}

impl Failure {
    fn new(step: Step, phase: Step, text: &str) -> Self {
        let is_noise = step < Step::LostReply && NOISE.iter().any(|words| text.contains(words));
        let lines: Vec<_> = text.lines().filter(|line| !line.trim().is_empty()).take(MOST_LINES).collect();
        Self { step: if is_noise { Step::Silence } else { step }, phase, text: lines.join("\n") }
    }
}

/// From the output of a test of `tack-testkit` that has failed for one kind. There is at least one.
pub fn of_testkit(output: &str, kind: &str) -> Vec<Failure> {
    let start = format!("\n\n{kind}, ");
    let one = |text: &str| {
        let text = text.split("\n\n").next().unwrap_or_default();
        let (place, rest) = text.split_once(": ").unwrap_or((text, ""));
        let phase = Step::starting(place).unwrap_or(Step::Setup);
        let (step, phase) = match () {
            () if place.contains(" at call ") => {
                let is_lost = place.contains("LoseReply") || place.contains("RestartAfter");
                (if is_lost { Step::LostReply } else { Step::Faults }, phase)
            }
            () if rest.starts_with("the account must") || text.contains("must gain a resource") => {
                (Step::Delete, Step::Delete)
            }
            () => {
                (Step::starting(rest).filter(|it| phase == Step::Create && *it != Step::Delete).unwrap_or(phase), phase)
            }
        };
        Failure::new(step, phase, text)
    };
    let failures: Vec<_> = output.split(&start).skip(1).map(one).collect();
    if !failures.is_empty() {
        return failures;
    }
    // The test has stopped short of a verdict, as when it cannot read the example.
    let panic = output.split_once(" panicked at ").and_then(|(_, rest)| rest.split_once('\n'));
    let message = panic.map_or(output, |(_, message)| message.split("\n\n").next().unwrap_or_default());
    let lines: Vec<_> = message.lines().filter(|line| !line.starts_with("note: run with")).collect();
    vec![Failure::new(Step::Setup, Step::Setup, &lines.join("\n"))]
}

/// From pytest's report with `-rA`. Nothing if it has no verdict on `test`.
pub fn of_pytest(output: &str, test: &str) -> Option<Vec<Failure>> {
    let has = |verdict: &str| output.lines().any(|line| line.starts_with(verdict) && line.contains(test));
    if !has("FAILED ") && !has("ERROR ") {
        return has("PASSED ").then(Vec::new);
    }
    let (mut sections, mut is_ours) = (Vec::<Vec<&str>>::new(), false);
    for line in output.lines() {
        if line.starts_with("==") || line.starts_with('_') && line.contains(" test_") || line.starts_with("_ ERROR ") {
            is_ours = line.contains(test);
            sections.extend(is_ours.then(Vec::new));
        } else if let Some(section) = sections.last_mut().filter(|_| is_ours) {
            section.push(line);
        }
    }
    let one = |section: &Vec<&str>| {
        let mut lines: Vec<_> = section.iter().filter_map(|line| line.strip_prefix("E ")).map(str::trim).collect();
        if lines.is_empty() {
            lines.clone_from(section);
        }
        let place = lines.iter().find_map(|line| line.strip_prefix("in step: "));
        lines.retain(|line| !line.starts_with("in step: "));
        let text = lines.join("\n").trim_start_matches("AssertionError: ").to_owned();
        let step = place.and_then(Step::starting).unwrap_or(Step::Setup);
        let phase = match step {
            Step::Drift | Step::Fixed => Step::Create,
            Step::Adopt => Step::Delete,
            _ => step,
        };
        Failure::new(step, phase, &place.map_or(text.clone(), |place| format!("{place}: {text}")))
    };
    let mut failures: Vec<_> = sections.iter().map(one).collect();
    // What the IAM policy denied is reported at the teardown, which pytest prints first.
    failures.sort_by_key(|failure| failure.step == Step::Setup);
    let phase = failures.first()?.phase;
    failures.iter_mut().for_each(|failure| failure.phase = phase);
    Some(failures)
}

#[cfg(test)]
mod tests {
    use super::*;

    fn steps(failures: &[Failure]) -> Vec<(Step, Step)> {
        failures.iter().map(|it| (it.step, it.phase)).collect()
    }

    #[test]
    fn each_failure_of_the_test_kit_gets_its_step() {
        let output = "thread 'x' panicked at lib.rs:1:1:\n4 failures:\n\n\
            Queue, create: drift: it changes nothing\n\n\
            Queue, edit 2, without faults: it was reported ready, yet one more reconcile does TagQueue: {}\n\n\
            Queue, create, LoseReplyAndLag at call 3 (CreateQueue): in the end, .inventory is 2\n    calls: A B\n\n\
            Queue, delete, Throttle at call 0 (DeleteQueue): it stops as Terminal\n\nnote: run with a backtrace";
        let expected = [
            (Step::Drift, Step::Create),
            (Step::Silence, Step::Edit),
            (Step::LostReply, Step::Create),
            (Step::Faults, Step::Delete),
        ];
        assert_eq!(steps(&of_testkit(output, "Queue")), expected);
        let early = of_testkit("thread 'x' panicked at cases.rs:1:1:\nqueue.yaml: bad\nnote: run with it\n", "Queue");
        assert_eq!(early, [Failure { step: Step::Setup, phase: Step::Setup, text: "queue.yaml: bad".into() }]);
    }

    #[test]
    fn pytest_is_believed_only_where_it_gives_a_verdict() {
        let output = "=== FAILURES ===\n___ test_life[a-B] ___\nx.py:1: in settle\nE   AssertionError: no\n\
            E   in step: edit 1\n=== short test summary info ===\nPASSED t.py::test_life[a-C]\nFAILED t.py::test_life[a-B]\n";
        let failure = Failure { step: Step::Edit, phase: Step::Edit, text: "edit 1: no".into() };
        assert_eq!(of_pytest(output, "test_life[a-B]"), Some(vec![failure]));
        assert_eq!(of_pytest(output, "test_life[a-C]"), Some(Vec::new()));
        assert_eq!(of_pytest(output, "test_life[a-D]"), None);
    }
}
