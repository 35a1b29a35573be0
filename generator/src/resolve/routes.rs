//! The routes by which edits are applied, and the proof that every field has one or is refused.

use tack_api::description::{
    Action, Assignment, Call, Direction, Edit, Field, Kind, Members, Path, Removal, Route, Setter, Source, Type,
};

use super::Draft;
use super::calls::{Context, Signature, errors, is_bound};
use super::types::{Reached, Ty};
use crate::diagnostics::At;
use crate::hints::{CallHints, ConstantHints, DeltaHints, RouteHints, Short, SourceHints};

const ATTRIBUTE_NAME: &str = "attributeName";
const ATTRIBUTE_VALUE: &str = "attributeValue";

/// Whether a route's call takes each field as an attribute's name and value.
fn takes_attribute(hints: &RouteHints, input: &Ty<'_>) -> bool {
    hints.each && input.has(ATTRIBUTE_NAME) && input.has(ATTRIBUTE_VALUE)
}

impl<'a> Draft<'a> {
    /// The fields that `names` stand for. The name of a structure that is cut stands for those of its members that
    /// are not fixed.
    pub(super) fn named_fields(&self, names: &[String], at: &At) -> Vec<Path> {
        let mut paths = Vec::new();
        for (index, name) in names.iter().map(Path::new).enumerate().filter(|(_, name)| !self.is_broken(name)) {
            let beneath = |field: &&Field| {
                field.path == name || (field.path.below(&name).is_some() && field.edit == Edit::Update)
            };
            let found: Vec<_> = self.kind.fields.iter().filter(beneath).map(|field| field.path.clone()).collect();
            if found.is_empty() || name.is_empty() {
                self.diagnostics.unknown(
                    &at.at(index),
                    "field",
                    name.as_str(),
                    self.kind.fields.iter().map(|field| field.path.as_str()),
                );
            }
            paths.extend(found);
        }
        paths
    }

    pub(super) fn with_routes(self) -> Self {
        let (mut all_fields, mut routes) = (self.kind.fields.clone(), Vec::<Route>::new());
        for (index, hints) in self.hints.update.iter().enumerate() {
            let at = self.at.at("update").at(index);
            let fields = self.named_fields(&hints.fields, &at.at("fields"));
            let omitted = self.named_fields(&hints.omit_to_clear, &at.at("omitToClear"));
            self.check_route(hints, &fields, &at);
            let route = Route {
                hook: self.hook_name(&hints.hook),
                after: self.named_fields(&hints.after, &at.at("after")),
                needs: self.needs(&hints.needs, &at.at("needs")),
                direction: hints.direction,
                versioned: hints.versioned,
                ..Route::default()
            };
            let groups = if hints.each { fields.chunks(1).map(<[_]>::to_vec).collect() } else { vec![fields] };
            for fields in groups.into_iter().filter(|fields| !fields.is_empty()) {
                let action = match &hints.set {
                    Some(set) => {
                        self.setter(hints, set.full(), &fields, &at).map(|setter| Action::Set(Box::new(setter)))
                    }
                    None => self.members(hints, &fields[0], &at).map(|members| Action::Members(Box::new(members))),
                };
                self.note_clearable(&mut all_fields, action.as_ref(), &fields, &omitted);
                routes.push(Route { fields, action, ..route.clone() });
            }
        }
        for field in &mut all_fields {
            let at = self.field_at(&field.path);
            let own: Vec<_> = routes.iter().filter(|route| route.fields.contains(&field.path)).collect();
            let directions: Vec<_> = own.iter().map(|route| route.direction).collect();
            let both_ways = [Direction::Up, Direction::Down].iter().all(|way| directions.contains(&Some(*way)));
            if field.edit == Edit::Update && !directions.contains(&None) && !both_ways {
                let help = "name it in the `fields` of an entry under `update`, or mark it `fixed`";
                self.diagnostics.advise(
                    &at.key(),
                    format!("`{}` has no update route, so an edit would be ignored", field.path),
                    help,
                );
            }
            if field.exclusive && own.iter().any(|route| route.hook.is_some()) {
                field.clearable = true;
            } else if field.exclusive && !field.clearable && field.edit == Edit::Update {
                self.diagnostics.advise(
                    &at.at("exclusive").key(),
                    "nothing says how this field is emptied",
                    "give it a `default`, or its route a `clear`",
                );
            }
        }
        Self { kind: Kind { fields: all_fields, routes, ..self.kind }, ..self }
    }

    pub(super) fn needs(&self, names: &[String], at: &At) -> Vec<String> {
        for (index, name) in names.iter().enumerate().filter(|(_, name)| !self.hints.reads.contains_key(*name)) {
            self.diagnostics.unknown(&at.at(index), "read", name, self.hints.reads.keys());
        }
        names.to_vec()
    }

    fn check_route(&self, hints: &RouteHints, fields: &[Path], at: &At) {
        let (sets, adds, one_field) = (hints.set.is_some(), hints.add.is_some(), fields.len() <= 1 || hints.each);
        let about_set = !hints.members.is_empty() || !hints.carry.is_empty() || hints.clear.is_some();
        let about_add =
            hints.replace.is_some() || hints.swap.is_some() || hints.remove_first || !hints.make_room_on.is_empty();
        let mistakes = [
            (hints.fields.is_empty(), "a route needs at least one field"),
            (!sets && !adds && hints.hook.is_none(), "a route needs `set`, or `add` and `remove`, or a `hook`"),
            (sets && adds, "a route has either `set` or `add`"),
            (adds != hints.remove.is_some(), "`add` and `remove` go together"),
            (about_set && !sets, "`members`, `carry` and `clear` have no effect without `set`"),
            (about_add && !adds, "`replace`, `swap`, `removeFirst` and `makeRoomOn` have no effect without `add`"),
            ((adds || hints.clear.is_some()) && !one_field, "a route with `add` or `clear` has one field"),
        ];
        mistakes.iter().filter(|(made, _)| *made).for_each(|(_, message)| self.diagnostics.error(at, *message));
        for field in fields.iter().filter_map(|path| self.kind.field(path)).filter(|field| field.edit == Edit::Fixed) {
            self.diagnostics.error(&at.at("fields"), format!("`{}` is fixed, so no route can change it", field.path));
        }
        for name in
            hints.members.keys().filter(|name| !fields.contains(&Path::new(*name)) && !hints.carry.contains(name))
        {
            self.diagnostics.unknown(
                &at.at("members").at(name).key(),
                "field of this route",
                name,
                fields.iter().map(Path::as_str),
            );
        }
    }

    fn note_clearable(&self, all: &mut [Field], action: Option<&Action>, fields: &[Path], omitted: &[Path]) {
        let empties = |path: &Path| match action {
            _ if omitted.contains(path) => true,
            Some(Action::Set(setter)) => {
                setter.clear.is_some() || setter.assignments.iter().any(|it| it.field == *path && it.remove.is_some())
            }
            Some(Action::Members(_)) => true,
            None => false,
        };
        let cleared: Vec<_> = fields.iter().filter(|path| empties(path) && !self.rules(path).never_cleared).collect();
        let has_clearing_call = matches!(action, Some(Action::Set(setter)) if setter.clear.is_some());
        for field in all.iter_mut().filter(|field| cleared.contains(&&field.path)) {
            field.clearable = true;
            // The call makes a boolean false, so one that AWS shows as false has nothing left to clear.
            if has_clearing_call && self.crd.spec.at(&field.path).is_some_and(|it| it.r#type == Type::Boolean) {
                field.default.get_or_insert(false.into());
            }
        }
    }

    fn field_type(&self, path: &Path) -> Ty<'a> {
        self.crd.spec.at(path).map_or_else(Ty::empty, |schema| schema.ty())
    }

    /// The type of one member of a collection.
    pub(super) fn member_type(&self, path: &Path) -> Ty<'a> {
        let ty = self.field_type(path);
        match ty.item().filter(|_| ty.kind() == Type::Map) {
            Some(value) => Ty::empty().with("key", Ty::Scalar(Type::String)).with("value", value),
            None => ty.innermost(),
        }
    }

    fn setter(&self, hints: &RouteHints, mut set: CallHints, fields: &[Path], at: &At) -> Option<Setter> {
        let context = Context { spec: true, ..self.about_resource() };
        let input = self.signature(&set.operation, &at.at("set").at("operation"))?.input;
        if let Some(field) = fields.first().filter(|_| takes_attribute(hints, &input)) {
            let name = self.rules(field).attribute.unwrap_or_else(|| self.read_path(field).name().into());
            let name = SourceHints::Constant(ConstantHints { value: name.into() });
            set.input.entry(ATTRIBUTE_NAME.into()).or_insert(name);
        }
        let (call, signature) = self.call(&set, &context, &at.at("set"))?;
        let carried = self.named_fields(&hints.carry, &at.at("carry"));
        let all = fields.iter().chain(carried.iter().filter(|path| !fields.contains(path)));
        // A field that the call takes as a source, or not at all, only decides when the call is made.
        let is_trigger = |path: &&Path| {
            let is_switch =
                self.field_type(path).kind() == Type::Boolean && (hints.clear.is_some() || self.rules(path).one_way);
            (is_switch || hints.hook.is_some())
                && !hints.members.contains_key(path.as_str())
                && self.usual_member(path, &signature).is_none()
        };
        let assignments = all
            .filter(|path| !is_trigger(path))
            .map(|path| self.assignment(hints, path, carried.contains(path), &signature, at));
        let assignments: Vec<_> = assignments.collect::<Vec<_>>().into_iter().collect::<Option<_>>()?;
        let filled: Vec<_> = assignments.iter().map(|it| it.target.member.clone()).collect();
        self.require(&call, &signature, &filled, &at.at("set"));
        let clear = match &hints.clear {
            Some(clear) => Some(self.complete_call(&clear.full(), &context, &at.at("clear"))?),
            None => None,
        };
        Some(Setter { call, assignments, clear })
    }

    pub(super) fn complete_call(&self, hints: &CallHints, context: &Context<'a>, at: &At) -> Option<Call> {
        let (call, signature) = self.call(hints, context, at)?;
        self.require(&call, &signature, &[], at);
        Some(call)
    }

    fn usual_member(&self, field: &Path, signature: &Signature<'a>) -> Option<Path> {
        [self.create_path(field), field.clone(), Path::new(field.name())]
            .into_iter()
            .find(|path| signature.input.has(path.as_str()))
    }

    fn assignment(
        &self,
        hints: &RouteHints,
        field: &Path,
        carry: bool,
        signature: &Signature<'a>,
        route: &At,
    ) -> Option<Assignment> {
        let given: Option<DeltaHints> = hints.members.get(field.as_str()).map(Short::full);
        let at = if given.is_some() { route.at("members").at(field) } else { route.at("fields") };
        let attribute = takes_attribute(hints, &signature.input).then_some(ATTRIBUTE_VALUE);
        let named = given.as_ref().map(|given| given.add.as_str()).or(attribute);
        let Some(member) = named.map(Path::new).or_else(|| self.usual_member(field, signature)) else {
            let message = format!("{} has no member for `{field}`", signature.operation.name);
            self.diagnostics.advise(&at, message, "name the member under `members`");
            return None;
        };
        let target = |ty: Ty<'a>, member: &Path, at: &At| {
            let reached = signature.input.find(member, &signature.input_name(), at, self.diagnostics)?;
            ty.target(&reached)
                .map_err(|misfit| {
                    self.diagnostics.error(at, format!("for {}, `{field}` {misfit}", signature.operation.name))
                })
                .ok()
        };
        let given = given.unwrap_or_default();
        let remove = match &given.remove {
            Some(member) => {
                let member = Path::new(member);
                let part = self.removed_part(field, &member, signature);
                let removed = self.member_type(field).reach(&part).ok()?.ty;
                let wraps = !part.is_empty() && signature.input.has(member.join(part.as_str()).as_str());
                let (removed, wrap) = if wraps {
                    (Ty::empty().with(part.as_str(), removed), part.clone())
                } else {
                    (removed, Path::default())
                };
                Some(Removal { target: target(Ty::List(Box::new(removed)), &member, &at.at("remove"))?, part, wrap })
            }
            None => None,
        };
        let target = target(self.field_type(field), &member, &at.at("add"))?;
        let is_required =
            signature.input.reach(&member).is_ok_and(|it| it.member.is_some_and(|member| member.required));
        let carry = remove.is_none() && (carry || is_required);
        Some(Assignment { field: field.clone(), target, remove, limit: given.limit, carry })
    }

    /// What names a member that `input` is to remove: the whole of it if that fits, and otherwise its key.
    fn removed_part(&self, field: &Path, input: &Path, signature: &Signature<'a>) -> Path {
        let takes_whole = |input: Reached<'a>| self.member_type(field).misfit(&input.ty.innermost()).is_none();
        match self.crd.spec.at(field).map(|schema| (schema.r#type, &schema.key[..])) {
            _ if signature.input.reach(input).is_ok_and(takes_whole) => Path::default(),
            Some((Type::Map, _)) => Path::new("key"),
            Some((_, [key])) => key.clone(),
            _ => Path::default(),
        }
    }

    fn members(&self, hints: &RouteHints, field: &Path, at: &At) -> Option<Members> {
        let (item, ty) = (self.member_type(field), self.field_type(field));
        let read = self.kind.field(field)?.read.as_ref().and_then(|reading| self.record.reach(&reading.path).ok());
        if read.is_none() && hints.add.is_some() {
            self.diagnostics.error(at, format!("members cannot be added and removed without reading `{field}`"));
        }
        let items = if ty.kind() == Type::Map { ty } else { Ty::List(Box::new(item.clone())) };
        let current = read.and_then(|read| read.item).unwrap_or_else(|| self.record.clone());
        let context = Context {
            spec: true,
            item: Some(item.clone()),
            items: Some(items),
            current: Some(current),
            ..self.about_resource()
        };
        let resolve = |name: &str, call: &Option<Short<CallHints>>| {
            let at = at.at(name);
            let (mut call, signature) = self.call(&call.as_ref()?.full(), &context, &at)?;
            self.spread_item(&mut call, &signature, &item, name != "remove", &at);
            self.require(&call, &signature, &[], &at);
            Some(call)
        };
        let (add, replace, swap, remove) = (
            resolve("add", &hints.add),
            resolve("replace", &hints.replace),
            resolve("swap", &hints.swap),
            resolve("remove", &hints.remove),
        );
        Some(Members {
            add: add?,
            replace,
            swap,
            remove: remove?,
            remove_first: hints.remove_first,
            make_room_on: errors(&hints.make_room_on),
        })
    }

    /// Unless the hints say where the item goes, each of its members goes to the input member of the same name.
    fn spread_item(&self, call: &mut Call, signature: &Signature<'a>, item: &Ty<'a>, whole: bool, at: &At) {
        if call
            .input
            .iter()
            .any(|(_, source)| matches!(source, Source::Item(_) | Source::Items(_) | Source::Current(_)))
        {
            return;
        }
        let before = call.input.len();
        for (name, ty, _) in item.members() {
            if signature.input.has(&name) && !is_bound(call, &name) {
                self.bind(call, signature, &Path::new(&name), (Source::Item(Path::new(&name)), ty), at);
            } else if whole {
                self.diagnostics.advise(
                    at,
                    format!("{} has no member for the item's `{name}`", call.operation),
                    "`omit` it, or say where the item goes under `input`",
                );
            }
        }
        if call.input.len() == before {
            self.diagnostics.advise(
                at,
                format!("{} is not told which member it is about", call.operation),
                "under `input`, give a member the source `item`",
            );
        }
    }
}
