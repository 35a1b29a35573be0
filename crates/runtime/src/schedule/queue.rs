//! Which object runs next. It does no waiting of its own: the caller supplies the time.

use std::collections::{BTreeSet, HashMap, VecDeque};
use std::time::Duration;

use tack_engine::Trigger;
use tokio::time::Instant;

use crate::kubernetes::Name;

/// A burst begins with this many reconciles, and gains one at each step. Reconciles that begin together stay together,
/// so that the API server and AWS would each stand idle while all of them wait for the other.
const FIRST_SLOTS: usize = 8;
const RAMP_STEP: Duration = Duration::from_millis(15);

/// Stands for an account and region. Each has its own slots.
pub type Lane = u64;

/// Most urgent first.
#[derive(Clone, Copy, Debug, Eq, Ord, PartialEq, PartialOrd)]
pub enum Priority {
    /// Somebody has just edited or deleted the object.
    Live,
    /// It is new, waits for something, or has failed.
    Unsettled,
    /// It is probably fine.
    Background,
}

/// A reconcile that holds a slot, until it is handed back to [`Queue::finish`].
#[derive(Debug)]
pub struct Job {
    pub name: Name,
    pub priority: Priority,
    pub trigger: Trigger,
    lane: Lane,
}

/// The objects of one kind that are due, running, or have a timer. No object is ever in two jobs at once.
pub struct Queue {
    slots: usize,
    items: HashMap<Name, Item>,
    lanes: HashMap<Lane, Line>,
    timers: BTreeSet<(Instant, Name)>,
}

#[derive(Default)]
struct Item {
    lane: Lane,
    due: Option<(Priority, Trigger)>,
    timer: Option<Instant>,
    is_running: bool,
}

/// One lane's names and running jobs, by priority. A name whose item has moved on is skipped when its turn comes.
#[derive(Default)]
struct Line {
    waiting: [VecDeque<Name>; 3],
    running: [usize; 3],
    /// When the first job began since the lane was last idle.
    busy_since: Option<Instant>,
}

impl Queue {
    pub fn new(slots: usize) -> Self {
        Self { slots, items: HashMap::new(), lanes: HashMap::new(), timers: BTreeSet::new() }
    }

    /// Makes a reconcile due. For a running object, that is one more reconcile.
    pub fn wake(&mut self, name: &Name, lane: Lane, priority: Priority, trigger: Trigger) {
        let item = self.items.entry(name.clone()).or_default();
        let place = item.due.map(|(priority, _)| (item.lane, priority));
        let (priority, trigger) = item.due.map_or((priority, trigger), |due| (due.0.min(priority), due.1.max(trigger)));
        (item.lane, item.due) = (lane, Some((priority, trigger)));
        if !item.is_running && place != Some((lane, priority)) {
            self.lanes.entry(lane).or_default().waiting[priority as usize].push_back(name.clone());
        }
    }

    /// Sets the object's timer, unless it has an earlier one. Any reconcile that starts first cancels it.
    pub fn wake_at(&mut self, name: &Name, lane: Lane, at: Instant) {
        let item = self.items.entry(name.clone()).or_default();
        if item.due.is_none() && item.timer.is_none_or(|timer| at < timer) {
            item.lane = lane;
            if let Some(later) = item.timer.replace(at) {
                self.timers.remove(&(later, name.clone()));
            }
            self.timers.insert((at, name.clone()));
        }
    }

    /// The next job for which there is a slot.
    pub fn start(&mut self, now: Instant) -> Option<Job> {
        while self.timers.first().is_some_and(|(at, _)| *at <= now) {
            let (_, name) = self.timers.pop_first()?;
            if let Some(item) = self.items.get_mut(&name) {
                item.timer = None;
                let lane = item.lane;
                self.wake(&name, lane, Priority::Unsettled, Trigger::Wake);
            }
        }
        for priority in [Priority::Live, Priority::Unsettled, Priority::Background] {
            let may_start = |line: &Line| line.has_room(priority, self.slots) && line.ramp(priority) <= Some(now);
            for (&lane, line) in self.lanes.iter_mut().filter(|(_, line)| may_start(line)) {
                while let Some(name) = line.waiting[priority as usize].pop_front() {
                    if let Some(item) = self.items.get_mut(&name).filter(|item| item.lane == lane && !item.is_running)
                        && let Some((_, trigger)) = item.due.take_if(|due| due.0 == priority)
                    {
                        item.is_running = true;
                        if let Some(timer) = item.timer.take() {
                            self.timers.remove(&(timer, name.clone()));
                        }
                        line.running[priority as usize] += 1;
                        line.busy_since.get_or_insert(now);
                        return Some(Job { name, priority, trigger, lane });
                    }
                }
            }
        }
        self.lanes.retain(|_, line| line.running != [0; 3] || line.waiting.iter().any(|names| !names.is_empty()));
        if self.items.is_empty() {
            self.items.shrink_to_fit();
        }
        None
    }

    pub fn finish(&mut self, Job { name, priority, lane, .. }: Job) {
        if let Some(line) = self.lanes.get_mut(&lane) {
            line.running[priority as usize] -= 1;
        }
        let Some(item) = self.items.get_mut(&name) else { return };
        item.is_running = false;
        match (item.due, item.timer) {
            (Some((priority, _)), _) => {
                self.lanes.entry(item.lane).or_default().waiting[priority as usize].push_back(name)
            }
            (None, None) => drop(self.items.remove(&name)),
            (None, Some(_)) => {}
        }
    }

    /// Drops what is due for an object that has gone. A running job still has to finish.
    pub fn forget(&mut self, name: &Name) {
        let Some(item) = self.items.remove(name) else { return };
        if let Some(timer) = item.timer {
            self.timers.remove(&(timer, name.clone()));
        }
        if item.is_running {
            self.items.insert(name.clone(), Item { is_running: true, ..Item::default() });
        }
    }

    pub fn forget_all(&mut self) {
        for name in self.items.keys().cloned().collect::<Vec<_>>() {
            self.forget(&name);
        }
    }

    /// When time alone may next give [`start`](Self::start) a job.
    pub fn next_timer(&self) -> Option<Instant> {
        let ramps = self.lanes.values().flat_map(|line| {
            let waits = |priority: &Priority| {
                !line.waiting[*priority as usize].is_empty() && line.has_room(*priority, self.slots)
            };
            [Priority::Unsettled, Priority::Background]
                .into_iter()
                .filter(waits)
                .filter_map(|priority| line.ramp(priority))
        });
        ramps.chain(self.timers.first().map(|(at, _)| *at)).min()
    }

    pub fn is_running(&self, name: &Name) -> bool {
        self.items.get(name).is_some_and(|item| item.is_running)
    }

    pub fn running(&self) -> usize {
        self.lanes.values().flat_map(|line| line.running).sum()
    }

    pub fn waiting(&self) -> usize {
        self.items.values().filter(|item| item.due.is_some()).count()
    }
}

impl Line {
    /// Lower priorities leave some slots free, so that an edit need not wait for their reconciles to end.
    fn has_room(&self, priority: Priority, slots: usize) -> bool {
        let [live, unsettled, background] = self.running;
        live + unsettled + background < slots
            && (priority == Priority::Live || unsettled + background < slots - slots / 16)
            && (priority != Priority::Background || background < (slots * 3 / 4).max(1))
    }

    /// The time before which no further job may begin, if there is one. An edit never waits for it.
    fn ramp(&self, priority: Priority) -> Option<Instant> {
        let steps = (self.running.iter().sum::<usize>() + 1).saturating_sub(FIRST_SLOTS);
        let since = self.busy_since.filter(|_| priority != Priority::Live)?;
        since.checked_add(RAMP_STEP * u32::try_from(steps).unwrap_or(u32::MAX))
    }
}

#[cfg(test)]
mod tests {
    use super::Priority::{Background, Live, Unsettled};
    use super::*;

    fn name(text: impl ToString) -> Name {
        Name::new("default", &text.to_string())
    }

    fn start_all(queue: &mut Queue) -> Vec<Job> {
        start_all_at(queue, Instant::now())
    }

    fn start_all_at(queue: &mut Queue, now: Instant) -> Vec<Job> {
        std::iter::from_fn(|| queue.start(now)).collect()
    }

    fn names(jobs: &[Job]) -> Vec<&str> {
        jobs.iter().map(|job| job.name.name()).collect()
    }

    #[test]
    fn edits_go_first_and_an_edit_promotes_what_waits() {
        let mut queue = Queue::new(64);
        queue.wake(&name("checked"), 0, Background, Trigger::Resync);
        queue.wake(&name("edited"), 0, Background, Trigger::Resync);
        queue.wake(&name("new"), 0, Unsettled, Trigger::Change);
        queue.wake(&name("edited"), 0, Live, Trigger::Change);
        queue.wake(&name("edited"), 0, Background, Trigger::Wake);
        let jobs = start_all(&mut queue);
        assert_eq!(names(&jobs), ["edited", "new", "checked"]);
        assert_eq!((jobs[0].priority, jobs[0].trigger), (Live, Trigger::Change));
    }

    #[test]
    fn each_priority_leaves_room_for_those_above() {
        let mut queue = Queue::new(64);
        let started = [Background, Unsettled, Live].map(|priority| {
            (0..100).for_each(|n| queue.wake(&name(format!("{priority:?}{n}")), 0, priority, Trigger::Wake));
            start_all(&mut queue).len() + start_all_at(&mut queue, Instant::now() + 64 * RAMP_STEP).len()
        });
        assert_eq!(started, [48, 12, 4]);
    }

    #[test]
    fn a_full_lane_takes_nothing_from_another() {
        let mut queue = Queue::new(1);
        queue.wake(&name("throttled"), 1, Live, Trigger::Change);
        queue.wake(&name("behind"), 1, Live, Trigger::Change);
        queue.wake(&name("elsewhere"), 2, Background, Trigger::Resync);
        let mut jobs = start_all(&mut queue);
        assert_eq!(names(&jobs), ["throttled", "elsewhere"]);
        queue.finish(jobs.remove(0));
        assert_eq!(names(&start_all(&mut queue)), ["behind"]);
    }

    #[test]
    fn an_object_never_runs_twice_at_once_even_if_made_anew() {
        let mut queue = Queue::new(64);
        queue.wake(&name("a"), 0, Live, Trigger::Change);
        let job = queue.start(Instant::now()).unwrap();
        queue.forget(&name("a"));
        queue.wake(&name("a"), 0, Live, Trigger::Change);
        queue.wake(&name("a"), 1, Live, Trigger::Change);
        assert!(start_all(&mut queue).is_empty());
        queue.finish(job);
        let mut again = start_all(&mut queue);
        assert_eq!(names(&again), ["a"]);
        queue.finish(again.remove(0));
        assert!(start_all(&mut queue).is_empty() && queue.items.is_empty() && queue.lanes.is_empty());
    }

    #[test]
    fn the_earliest_timer_fires_once_and_a_reconcile_cancels_it() {
        let (mut queue, now) = (Queue::new(64), Instant::now());
        let after = |seconds| now + Duration::from_secs(seconds);
        [9, 5, 7].into_iter().for_each(|seconds| queue.wake_at(&name("a"), 0, after(seconds)));
        assert!(queue.start(after(4)).is_none());
        let job = queue.start(after(5)).unwrap();
        queue.wake_at(&name("a"), 0, after(20));
        queue.finish(job);
        assert_eq!(queue.next_timer(), Some(after(20)));
        queue.wake(&name("a"), 0, Live, Trigger::Change);
        assert!(queue.start(after(6)).is_some());
        assert_eq!(queue.next_timer(), None);
    }

    #[test]
    fn a_burst_ramps_up_but_neither_an_edit_nor_a_freed_slot_waits() {
        let (mut queue, began) = (Queue::new(64), Instant::now());
        (0..100).for_each(|number| queue.wake(&name(number), 0, Unsettled, Trigger::Change));
        let mut first = start_all_at(&mut queue, began);
        assert_eq!((first.len(), queue.next_timer()), (FIRST_SLOTS, Some(began + RAMP_STEP)));

        queue.finish(first.remove(0));
        assert_eq!(start_all_at(&mut queue, began).len(), 1);
        assert_eq!(start_all_at(&mut queue, began + 3 * RAMP_STEP).len(), 3);
        queue.wake(&name("edited"), 0, Live, Trigger::Change);
        assert_eq!(start_all_at(&mut queue, began + 3 * RAMP_STEP).len(), 1);

        start_all_at(&mut queue, began + 64 * RAMP_STEP);
        assert_eq!((queue.running(), queue.next_timer()), (61, None));
    }
}
