//! What a kind's drift check calls, and what it does not see. It mirrors the engine's `observe` folder.

use serde::Serialize;
use tack_api::description::{Compare, Edit, Field, Kind, Path, Read, Service};

use super::markdown::{code, listed, row, series};
use crate::hints::KindHints;
use crate::resolve::Crd;

#[derive(Serialize)]
pub struct Drift {
    calls: Vec<String>,
    /// The listings that can take the place of those calls, or nothing.
    listings: String,
    /// A sentence for each thing that goes unseen or unrepaired.
    blind_spots: Vec<String>,
}

pub fn of(service: &Service, kind: &Kind, crd: &Crd, hints: &KindHints) -> Drift {
    let reads = [&kind.read].into_iter().chain(kind.reads.iter().filter(|read| !read.on_demand || read.when_used));
    let mut calls: Vec<_> =
        reads.filter_map(|read| Some(row(&[&code(&read.call.operation), &when(kind, read)?]))).collect();
    // An observing hook may make any read that the hints declare for hooks.
    let is_read = |name: &&String| service.operations.get(*name).is_some_and(|it| it.purpose.is_read());
    let of_hook = hints.hooks.operations.iter().filter(is_read).filter(|_| kind.hooks.observe.is_some());
    calls.extend(of_hook.map(|name| row(&[&code(name), "Possibly, if the kind's own code needs it"])));
    let listings = listed(kind.bulk.iter().map(|listing| &listing.read.call.operation));
    Drift { calls, listings, blind_spots: blind_spots(kind, crd) }
}

/// Nothing for a read that no field brings about.
fn when(kind: &Kind, read: &Read) -> Option<String> {
    let often = match (&read.each, read.batch_key()) {
        (Some(_), _) => "Once for each item that an earlier call listed",
        (None, Some(_)) if kind.reads_in_batches() => "Once for up to 100 resources",
        (None, Some(_)) => "Once for several resources",
        (None, None) => "Once for each resource",
    };
    if !read.when_used {
        return Some(often.into());
    }
    let is_read_from =
        |field: &&Field| field.read.as_ref().and_then(|it| it.path.segments().next()) == Some(&read.name);
    let routes = kind.routes.iter().filter(|route| route.needs.contains(&read.name));
    let users =
        kind.fields.iter().filter(is_read_from).map(|field| &field.path).chain(routes.flat_map(|it| &it.fields));
    let users = series(users.map(code), "or");
    (!users.is_empty()).then(|| format!("{often}, if the spec sets {users}"))
}

fn blind_spots(kind: &Kind, crd: &Crd) -> Vec<String> {
    let properties = || kind.fields.iter().filter(|field| field.edit != Edit::Option);
    let fields = |test: fn(&Field) -> bool| properties().filter(move |it| test(it)).map(|it| it.path.clone());
    let members = crd.spec.descendants(&Path::default());
    let compared = |ways: &[Compare]| {
        let is_read = |path: &Path| properties().any(|it| it.read.is_some() && path.below(&it.path).is_some());
        let paths = members.iter().filter(|(_, it)| ways.contains(&it.compare)).map(|(path, _)| path.clone());
        paths.filter(is_read).collect::<Vec<_>>()
    };
    let in_items = properties().flat_map(|it| it.autoscaled_members.iter().map(|member| it.path.join(member.as_str())));
    let with_exceptions = fields(|it| !it.marks.is_empty() || it.read.as_ref().is_some_and(|it| !it.except.is_empty()));
    let spots = [
        (
            "Changes to {}, which AWS does not return.",
            listed(fields(|it| it.read.is_none()).chain(compared(&[Compare::Hidden]))),
        ),
        ("A changed password in {}, which AWS hides.", listed(compared(&[Compare::Url]))),
        ("Changes to {}, which AWS may fill in by itself.", listed(compared(&[Compare::Unchecked]))),
        ("Changes to {}, which an autoscaler may move.", listed(fields(|it| it.autoscaled).chain(in_items))),
        ("Items that others add to {}.", listed(fields(|it| it.shared))),
        (
            "Items of {} that Tack leaves alone, such as AWS's own or another controller's.",
            listed(with_exceptions.filter(|path| kind.node(path).item.is_some())),
        ),
        (
            "Changes to {} alone, so the status may lag there.",
            listed(kind.volatile.iter().map(|it| format!("status.{it}"))),
        ),
    ];
    spots.iter().filter(|(_, names)| !names.is_empty()).map(|(words, names)| words.replace("{}", names)).collect()
}
