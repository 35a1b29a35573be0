//! Unit tests of the hooks that plan.

use std::marker::PhantomData;

use serde_json::{Value, json};
use tack_api::description::Service;
use tack_engine::{Object, Reconciler, Scope, Settings};
use tack_runtime::Controller;
use tack_runtime::hooks::{Call, Kind, PlanError};

/// An object of kind `K`, and the calls that the controller would plan for it. Neither AWS nor a cluster is involved.
///
/// The spec is as in a manifest, without references. A record is what reading the resource gives, with the members that
/// an observing hook would add. The account is 123456789012, and the region us-west-2.
///
/// ```
/// # use tack_runtime::{Controller, hooks::{Kind, PlanError}};
/// # use tack_testkit::json;
/// # fn test<Cluster: Kind>(controller: Controller) {
/// let cluster = tack_testkit::HookTest::<Cluster>::new(controller, json!({"name": "main", "version": "1.30"}));
/// let downgrade = cluster.update(json!({"name": "main", "version": "1.31"}));
/// assert!(matches!(downgrade, Err(PlanError::Refuse(_))));
/// # }
/// ```
pub struct HookTest<K> {
    controller: Controller,
    object: Value,
    kind: PhantomData<K>,
}

impl<K: Kind> HookTest<K> {
    /// An object with this spec.
    pub fn new(controller: Controller, spec: Value) -> Self {
        let metadata = json!({"namespace": "default", "name": "test", "annotations": {}});
        Self { controller, object: json!({"metadata": metadata, "spec": spec}), kind: PhantomData }
    }

    /// Gives the object an annotation.
    pub fn annotated(mut self, name: &str, value: &str) -> Self {
        self.object["metadata"]["annotations"][name] = value.into();
        self
    }

    /// The call that creates the resource. The kind must have a create hook.
    pub fn create(&self) -> Result<Vec<Call<K::Input>>, PlanError> {
        self.plan(&self.object, None)
    }

    /// The calls that bring the resource to the spec, tags aside.
    pub fn update(&self, record: Value) -> Result<Vec<Call<K::Input>>, PlanError> {
        self.plan(&self.object, Some(record))
    }

    /// The calls that delete the resource. The kind must have a delete hook.
    pub fn delete(&self, record: Value) -> Result<Vec<Call<K::Input>>, PlanError> {
        let mut object = self.object.clone();
        object["metadata"]["deletionTimestamp"] = "2000-01-01T00:00:00Z".into();
        self.plan(&object, Some(record))
    }

    fn plan(&self, object: &Value, record: Option<Value>) -> Result<Vec<Call<K::Input>>, PlanError> {
        assert_all_members_exist::<K::Spec>(&object["spec"]);
        record.iter().for_each(assert_all_members_exist::<K::Record>);
        let service: Service = serde_json::from_str(self.controller.description).expect("a description can be read");
        let kind = service.kinds.iter().find(|kind| kind.kind == K::NAME).expect("the controller has this kind");
        let object: Object = serde_json::from_value(object.clone()).expect("an object was built");
        let scope = Scope { account: "123456789012".into(), region: "us-west-2".into(), partition: "aws".into() };
        let reconciler =
            Reconciler { service: &service, kind, hooks: self.controller.hooks, settings: &Settings::default() };
        let steps = reconciler.plan_offline(&scope, &object, record)?;
        Ok(steps.into_iter().map(|step| step.try_into().expect("the kind's hooks may plan this operation")).collect())
    }
}

/// A test with a misspelt member could pass for the wrong reason.
fn assert_all_members_exist<T: tack_runtime::serde::de::DeserializeOwned + tack_runtime::serde::Serialize>(
    given: &Value,
) {
    let typed = T::deserialize(given).unwrap_or_else(|error| panic!("{given} does not have the kind's types: {error}"));
    assert_eq!(json!(typed), *given, "the kind lacks a member that the test gives");
}
