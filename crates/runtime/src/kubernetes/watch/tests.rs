use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};

use parking_lot::Mutex;
use serde_json::json;

use super::*;
use crate::kubernetes::stand_in::{Reply, Request, StandIn, failure, ok, plain, silence};
use crate::metrics::{METRICS, labels};

const MINUTE: Duration = Duration::from_secs(60);

/// A watch of `plural`, which must be the test's own, since the gauges are the process's.
struct Followed {
    server: StandIn,
    plural: &'static str,
    updates: Arc<Mutex<Vec<String>>>,
}

impl Followed {
    fn new(plural: &'static str, answer: impl Fn(&Request) -> Reply + Send + Sync + 'static) -> Self {
        let (server, updates) = (StandIn::new(answer), Arc::<Mutex<Vec<_>>>::default());
        let log = updates.clone();
        tokio::spawn(Watch::new(&server.api(), Resource::custom("test", plural), None).run(move |update| {
            log.lock().push(match update {
                Update::ListBegan => return,
                Update::Listed(_) => "listed".into(),
                Update::ListEnded(_) => "ended".into(),
                Update::Changed(_) | Update::Deleted(_) => "changed".into(),
                Update::Unavailable(absence) => format!("{absence:?}"),
            })
        }));
        Self { server, plural, updates }
    }

    fn is_up(&self) -> bool {
        METRICS.watch_up.get_or_create(&labels(&[("resource", &format!("{}.test", self.plural)), ("scope", "")])).get()
            == 1
    }

    fn requests(&self, watches: bool) -> Vec<Request> {
        self.server.requests().into_iter().filter(|request| is_watch(request) == watches).collect()
    }
}

fn is_watch(request: &Request) -> bool {
    request.uri.contains("watch=true")
}

fn list() -> Reply {
    ok(json!({"metadata": {"resourceVersion": "7"}, "items": [{"metadata": {"name": "a"}}]}).to_string())
}

#[tokio::test(start_paused = true)]
async fn a_watch_that_fails_in_any_way_backs_off_shows_as_down_and_heals() {
    let expired = || ok(r#"{"type": "ERROR", "object": {"code": 410}}"#);
    let failures: [(_, fn() -> Reply); 5] = [
        ("failing", || failure(500)),
        ("ending", || ok("")),
        ("expiring", expired),
        ("garbled", || ok("<html>\n")),
        ("proxied", || plain(404, "404 page not found")),
    ];
    for (plural, fail) in failures {
        let is_broken = Arc::new(AtomicBool::new(true));
        let breaks = is_broken.clone();
        let followed = Followed::new(plural, move |request| match is_watch(request) {
            true if breaks.load(Ordering::Relaxed) => fail(),
            true => silence(),
            false => list(),
        });
        sleep(5 * MINUTE).await;
        let lists = followed.requests(false);
        let pauses: HashSet<_> = lists.windows(2).skip(5).map(|pair| pair[1].at - pair[0].at).collect();
        assert!(pauses.iter().all(|pause| (LONGEST_PAUSE / 2..=LONGEST_PAUSE).contains(pause)), "{plural}: {pauses:?}");
        assert!(pauses.len() > 1 && followed.requests(true).len() == lists.len() && !followed.is_up(), "{plural}");
        is_broken.store(false, Ordering::Relaxed);
        sleep(LONGEST_PAUSE + STEADY).await;
        assert!(followed.is_up(), "{plural}");
    }
}

#[tokio::test(start_paused = true)]
async fn a_silent_watch_is_replaced_within_two_minutes_without_a_list() {
    let followed = Followed::new("silent", |request| if is_watch(request) { silence() } else { list() });
    sleep(2 * MINUTE).await;
    assert_eq!((followed.requests(false).len(), followed.requests(true).len()), (1, 2));
    assert!(followed.requests(true)[1].uri.contains("resourceVersion=7"));
}

#[tokio::test(start_paused = true)]
async fn a_404_means_no_crd_only_if_discovery_agrees() {
    for (plural, served, absence) in [("missing", "others", "NoCrd"), ("hidden", "hidden", "Unreadable")] {
        let resource = json!({"name": served, "singularName": "", "namespaced": true, "kind": "", "verbs": ["list"]});
        let discovery = json!({"groupVersion": "test/v1alpha1", "resources": [resource]}).to_string();
        let followed = Followed::new(plural, move |request| match request.uri.contains(plural) {
            true => plain(404, "404 page not found"),
            false => ok(&discovery),
        });
        sleep(MINUTE).await;
        let updates = followed.updates.lock();
        assert!(!updates.is_empty() && updates.iter().all(|update| update.starts_with(absence)), "{updates:?}");
    }
}

#[tokio::test(start_paused = true)]
async fn a_page_that_is_too_large_is_asked_for_in_small_ones() {
    let followed = Followed::new("large", |request| match request {
        _ if is_watch(request) => silence(),
        _ if request.uri.contains(&format!("limit={PAGE}")) => ok(" ".repeat(LARGEST_PAGE + 1)),
        _ => list(),
    });
    sleep(Duration::from_secs(1)).await;
    assert_eq!(*followed.updates.lock(), ["listed", "ended"]);
}
