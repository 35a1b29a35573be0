//! A queue's two kinds of encryption, which exclude each other.

use tack_runtime::hooks::{Adjustment, Planned, View, json, remove, text};

const KEY: &str = "kmsMasterKeyID";
const OWN_ENCRYPTION: &str = "sqsManagedSSEEnabled";

/// A spec can come to have both, since late initialization fills in SQS's own. A create takes only one.
pub fn prefer_key(Adjustment { spec, observed, .. }: Adjustment<'_>) -> Result<(), String> {
    if observed.is_none() && !text(&spec[KEY]).is_empty() {
        remove(spec, OWN_ENCRYPTION);
    }
    Ok(())
}

/// A key turns SQS's own encryption off, and taking the key away does not turn it on again.
pub fn keep_encrypted(view: &View<'_>) -> Planned {
    let mut steps = view.default_steps()?;
    for attributes in steps.iter_mut().map(|step| &mut step.input["attributes"]) {
        if !text(view.outcome(KEY)).is_empty() {
            remove(attributes, "SqsManagedSseEnabled");
            continue;
        }
        // Without a key SQS takes the period, and never shows it.
        remove(attributes, "KmsDataKeyReusePeriodSeconds");
        if view.differs(KEY) {
            attributes["SqsManagedSseEnabled"] = view.wanted(OWN_ENCRYPTION).as_str().unwrap_or("true").into();
        }
    }
    steps.retain(|step| step.input["attributes"] != json!({}));
    Ok(steps)
}
