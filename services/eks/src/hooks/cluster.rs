//! Cluster updates that EKS takes only in steps, or only in one form.

use std::collections::BTreeSet;

use tack_runtime::hooks::{Halt, Planned, Step, Subject, Value, View, items, json, text};

const FORCE_UPGRADE: &str = "eks.services.k8s.aws/force-upgrade";
/// In the only order in which EKS goes through them.
const AUTHENTICATION_MODES: [&str; 3] = ["CONFIG_MAP", "API_AND_CONFIG_MAP", "API"];
/// A version that is further ahead than this is a slip of the pen.
const MOST_HOPS: u32 = 20;

fn configure(view: &View<'_>, mut input: Value) -> Step {
    input["name"] = view.id("name").into();
    Step::new("UpdateClusterConfig", input)
}

fn enabled_types(logging: &Value) -> BTreeSet<&str> {
    let enabled = items(&logging["clusterLogging"]).iter().filter(|setup| setup["enabled"] == true);
    enabled.flat_map(|setup| items(&setup["types"])).map(text).collect()
}

/// EKS regroups the log types, and all that counts is which are on.
pub fn enabled_logs(logging: Value, _: Subject<'_>) -> Result<Value, String> {
    let types = enabled_types(&logging);
    let setups: Vec<_> = (!types.is_empty()).then(|| json!({"enabled": true, "types": types})).into_iter().collect();
    Ok(json!({"clusterLogging": setups}))
}

/// A type goes off only if it is named as disabled.
pub fn switch_logs(view: &View<'_>) -> Planned {
    let (wanted, held) = (enabled_types(view.wanted("logging")), enabled_types(view.observed("logging")));
    let changes = [(false, &held - &wanted), (true, wanted)].into_iter().filter(|(_, types)| !types.is_empty());
    let setups: Vec<_> = changes.map(|(enabled, types)| json!({"enabled": enabled, "types": types})).collect();
    Ok(vec![configure(view, json!({"logging": {"clusterLogging": setups}}))])
}

/// A public endpoint's access list goes with every change, or EKS might reset it to the whole internet.
pub fn keep_access_list(view: &View<'_>) -> Planned {
    let mut steps = view.default_steps()?;
    let blocks = view.outcome("resourcesVPCConfig.publicAccessCIDRs");
    if view.outcome("resourcesVPCConfig.endpointPublicAccess") == true && !items(blocks).is_empty() {
        steps.iter_mut().for_each(|step| step.input["resourcesVPCConfig"]["publicAccessCIDRs"] = blocks.clone());
    }
    Ok(steps)
}

pub fn step_authentication_mode(view: &View<'_>) -> Planned {
    let field = "accessConfig.authenticationMode";
    let [from, to] = [view.observed(field), view.wanted(field)]
        .map(|mode| AUTHENTICATION_MODES.iter().position(|known| mode == known));
    let modes = match (from.unwrap_or_default(), to) {
        (from, Some(to)) if to < from => {
            return Err(Halt::Refuse(format!(
                "spec.{field} cannot go back from {} to {}",
                view.observed(field),
                view.wanted(field)
            )));
        }
        (from, Some(to)) => AUTHENTICATION_MODES[from + 1..=to].to_vec(),
        (_, None) => vec![text(view.wanted(field))],
    };
    Ok(modes.iter().map(|mode| configure(view, json!({"accessConfig": {"authenticationMode": mode}}))).collect())
}

pub fn encrypt_once(view: &View<'_>) -> Planned {
    if !items(view.observed("encryptionConfig")).is_empty() {
        return Err(Halt::Refuse("spec.encryptionConfig cannot be changed once the cluster is encrypted".into()));
    }
    view.default_steps()
}

/// The major and minor number of a version such as `1.32`.
pub fn numbers(version: &str) -> Option<(u32, u32)> {
    let (major, minor) = version.split_once('.')?;
    Some((major.parse().ok()?, minor.parse().ok()?))
}

/// EKS upgrades by one minor version at a time.
pub fn step_version(view: &View<'_>) -> Planned {
    let (held, wanted) = (view.observed("version"), view.wanted("version"));
    let (Some((major, from)), Some((wanted_major, to))) = (numbers(text(held)), numbers(text(wanted))) else {
        return Err(Halt::Refuse(format!(
            "spec.version is {wanted}, and must be a major and a minor number, as {held} is"
        )));
    };
    if wanted_major != major || to < from || to - from > MOST_HOPS {
        return Err(Halt::Refuse(format!("spec.version cannot go from {held} to {wanted}")));
    }
    let force = view.flag(FORCE_UPGRADE).then_some(true);
    let hop = |minor| json!({"name": view.id("name"), "version": format!("{major}.{}", minor + 1), "force": force});
    Ok((from..to).map(|minor| Step::new("UpdateClusterVersion", hop(minor))).collect())
}

/// Auto Mode's three switches go in one call, and must agree.
pub fn switch_auto_mode(view: &View<'_>) -> Planned {
    let switches = [
        view.wanted("computeConfig.enabled"),
        &view.wanted("storageConfig")["blockStorage"]["enabled"],
        &view.wanted("kubernetesNetworkConfig.elasticLoadBalancing")["enabled"],
    ];
    let given: BTreeSet<_> = switches.iter().filter_map(|switch| switch.as_bool()).collect();
    if given.len() > 1 {
        let fields = "computeConfig.enabled, storageConfig.blockStorage.enabled and kubernetesNetworkConfig.elasticLoadBalancing.enabled";
        return Err(Halt::Refuse(format!("{fields} must be equal")));
    }
    let was_enabled = view.observed("computeConfig.enabled") == true;
    let enabled = given.first().copied().unwrap_or(was_enabled);
    let role = "computeConfig.nodeRoleARN";
    if view.differs(role) && was_enabled && !view.observed(role).is_null() {
        return Err(Halt::Refuse(format!("spec.{role} cannot be changed while Auto Mode is enabled")));
    }
    if !enabled && !was_enabled {
        return Err(Halt::Refuse("spec.computeConfig can have node pools and a role only if it is enabled".into()));
    }
    let pools = view.outcome("computeConfig.nodePools");
    // Dropping the whole of computeConfig from a manifest must not take the nodes away.
    if given.is_empty() && items(pools).is_empty() && view.differs("computeConfig.nodePools") {
        return Err(Halt::Refuse("to remove every node pool, set spec.computeConfig.enabled too".into()));
    }
    let mut compute = json!({"enabled": enabled});
    if enabled {
        compute["nodePools"] = pools.clone();
    }
    // EKS refuses a role without pools.
    if enabled && !items(pools).is_empty() {
        compute["nodeRoleARN"] = view.outcome(role).clone();
    }
    let (storage, balancing) =
        (json!({"blockStorage": {"enabled": enabled}}), json!({"elasticLoadBalancing": {"enabled": enabled}}));
    Ok(vec![configure(
        view,
        json!({"computeConfig": compute, "storageConfig": storage, "kubernetesNetworkConfig": balancing}),
    )])
}
