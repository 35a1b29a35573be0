//! The tests that every generated service runs on its own kinds, in Tack's repository or in another.
//!
//! The real engine and the real SDK adapters run in process, against the AWS emulator and a cluster in memory. Each
//! kind's example and lifecycle case give its phases: create, each edit, and delete. `docs/guarantees.md` says what
//! is checked.
//!
//! ```no_run
//! # fn test(controller: tack_runtime::Controller) {
//! // The folder has `examples` and `lifecycle`.
//! let folder = env!("CARGO_MANIFEST_DIR");
//! tack_testkit::run_lifecycles(controller, folder);
//! tack_testkit::sweep_faults(controller, folder);
//! tack_testkit::check_plans(controller, folder);
//! # }
//! ```
//!
//! The emulator is Python from this crate's own source tree, so the crate must be a git or a path dependency. It needs
//! Python 3.11 or later with `moto[server]`; without that, each test fails and says what to install.
//!
//! A [`HookTest`] needs none of that: it plans from a spec and a record.
//!
//! | Variable | Effect |
//! |---|---|
//! | `TACK_FAULTS=all` | Try every fault point, not a share |
//! | `TACK_FAULTS_SEED=<number>` | Choose another share |
//! | `TACK_FAULTS_KINDS=VPC,Role` | Only these kinds |
//! | `TACK_TEST_PYTHON` | The Python that has moto |
//! | `TACK_PLAIN_MOTO=sqs,sns` | Serve these by moto alone, as is any service that Tack's emulator has no code for |

#![deny(missing_docs)]
#![forbid(unsafe_code)]

mod cases;
mod cluster;
mod emulator;
mod evidence;
mod hook_test;
mod lifecycle;
mod outside;
mod pipe;
mod plans;
mod respelling;
mod stage;
mod sweep;
mod tape;

use std::future::Future;
use std::path::Path;

use parking_lot::Mutex;
#[doc(no_inline)]
pub use serde_json::json;
use tack_runtime::Controller;

use crate::cases::Catalog;
pub use crate::hook_test::HookTest;
#[doc(hidden)]
pub use crate::pipe::serve_pipe;
use crate::stage::Stage;

/// Each lane has a Python process of its own.
const MOST_LANES: usize = 4;
/// A debug build of an SDK call needs more than a test thread has.
const STACK_BYTES: usize = 32 * 1024 * 1024;

/// Panics unless AWS shows what each kind's lifecycle case expects: after the create, a repair of drift, an adoption and
/// each edit. Edits of fixed fields must be refused, and the delete must leave nothing. Variants are not run.
pub fn run_lifecycles(controller: Controller, service_folder: &str) {
    let catalog = Catalog::load(controller, Path::new(service_folder));
    conclude(for_each_kind(&catalog, lifecycle::run).into_iter().filter_map(Result::err).collect());
}

/// Panics unless every phase of every kind ends the same way, whichever of its calls meets a fault.
pub fn sweep_faults(controller: Controller, service_folder: &str) {
    let catalog = Catalog::load(controller, Path::new(service_folder));
    let reports = for_each_kind(&catalog, sweep::sweep);
    let (tried, points) = reports.iter().fold((0, 0), |sum, report| (sum.0 + report.tried, sum.1 + report.points));
    println!("{}: {tried} of {points} fault points tried, in {} kinds", catalog.own().name, reports.len());
    let spared: usize = reports.iter().map(|report| report.spared).sum();
    println!("{}: {spared} tags and members of a neighbour's stayed", catalog.own().name);
    // One kind may do without, as AWS answers a repeated peering request with the first one's connection.
    let blind: Vec<_> = reports.iter().filter_map(|report| report.fails_blind).collect();
    assert!(
        blind.len() < 2 || blind.contains(&true),
        "no kind fails without its searches, so the sweep proves nothing"
    );
    conclude(reports.into_iter().flat_map(|report| report.failures).collect());
}

/// Panics unless, in every phase of every kind, the writes that a preview lists are those that the reconciles then
/// make.
pub fn check_plans(controller: Controller, service_folder: &str) {
    let catalog = Catalog::load(controller, Path::new(service_folder));
    conclude(for_each_kind(&catalog, plans::check).concat());
}

fn conclude(failures: Vec<String>) {
    assert!(failures.is_empty(), "{} failures:\n\n{}\n", failures.len(), failures.join("\n\n"));
}

fn for_each_kind<Report: Send>(
    catalog: &Catalog,
    test: impl AsyncFn(&Stage<'_>, &cases::Case<'_>) -> Report + Sync,
) -> Vec<Report> {
    let chosen = std::env::var("TACK_FAULTS_KINDS").ok();
    let kinds = catalog.own().kinds.iter();
    let kinds = kinds.filter(|kind| chosen.as_ref().is_none_or(|names| names.split(',').any(|name| name == kind.kind)));
    let cases: Vec<_> = kinds.map(|kind| catalog.case(kind)).collect();
    let lanes = std::thread::available_parallelism().map_or(1, usize::from).min(MOST_LANES).min(cases.len());
    let (queue, reports) = (Mutex::new(cases.iter()), Mutex::new(Vec::new()));
    let lane = || {
        let stage = Stage::new(catalog);
        for case in std::iter::from_fn(|| queue.lock().next()) {
            let report = block_on(test(&stage, case));
            reports.lock().push(report);
        }
    };
    std::thread::scope(|scope| {
        for _ in 0..lanes {
            std::thread::Builder::new().stack_size(STACK_BYTES).spawn_scoped(scope, lane).expect("a thread starts");
        }
    });
    reports.into_inner()
}

/// Tokio's clock stands still, so that a slow machine trips none of the engine's timeouts.
fn block_on<T>(future: impl Future<Output = T>) -> T {
    let runtime = tokio::runtime::Builder::new_current_thread().enable_time().start_paused(true).build();
    runtime.expect("a runtime starts").block_on(tokio::task::unconstrained(future))
}
