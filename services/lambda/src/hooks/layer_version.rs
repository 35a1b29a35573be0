//! A layer's version is known by its ARN, which holds the layer's and the number.

use std::collections::BTreeSet;

use base64::prelude::{BASE64_STANDARD, Engine};
use sha2::{Digest, Sha256};
use tack_runtime::hooks::{CallFailure, OrEmpty, PlanError, Reader, Refusal, Side};

use super::names;
use crate::kinds::layer_version::*;
use crate::shapes::LayerVersionsListItem;

impl Hooks for LayerVersion {
    fn layer_name(name: String, _: Side, of: &Subject<'_>) -> Result<String, Refusal> {
        Ok(names::local("layer", &name, of.scope))
    }

    async fn lookalikes(reader: Reader<'_>, spec: Spec) -> Result<Vec<Id>, CallFailure> {
        let layer_name = &spec.layer_name;
        let package = spec.content.or_empty().zip_file.as_ref().and_then(|text| BASE64_STANDARD.decode(text).ok());
        let digest = package.map(|bytes| BASE64_STANDARD.encode(Sha256::digest(bytes)));
        let pages = reader.pages(ListLayerVersions { layer_name: layer_name.clone(), ..Default::default() }).await?;
        let mut found = Vec::new();
        for version in pages.iter().flat_map(|page| page.layer_versions.or_empty()).filter(|it| fits(it, &spec)) {
            let read = GetLayerVersion { layer_name: layer_name.clone(), version_number: version.version };
            if digest.is_none()
                || reader.pages(read).await?.iter().any(|it| it.content.or_empty().code_sha256 == digest)
            {
                let arn = version.layer_version_arn.or_empty().clone();
                found.push(Id { layer_name: layer_name.or_empty().clone(), arn });
            }
        }
        Ok(found)
    }

    /// A layer is no kind, so nothing else gives the names under which versions are listed.
    async fn list(reader: Reader<'_>, _: Spec) -> Result<Vec<Id>, CallFailure> {
        let mut found = Vec::new();
        for layer in reader.pages(ListLayers::default()).await?.iter().flat_map(|page| page.layers.or_empty()) {
            let name = &layer.layer_name;
            let pages = reader.pages(ListLayerVersions { layer_name: name.clone(), ..Default::default() }).await?;
            let versions = pages.iter().flat_map(|page| page.layer_versions.or_empty());
            let arns = versions.filter_map(|version| version.layer_version_arn.clone());
            found.extend(arns.map(|arn| Id { layer_name: name.or_empty().clone(), arn }));
        }
        Ok(found)
    }

    async fn observe(_: Reader<'_>, id: Id, _: Record) -> Result<Option<Provided>, CallFailure> {
        Ok(Some(Provided { layer_arn: id.arn.rsplit_once(':').map(|(layer, _)| layer.into()) }))
    }

    /// A delete is also sent for a version that no read shows, so it goes by the ARN alone.
    fn delete(version: &Resource<'_>, _: Vec<Call>) -> Planned {
        let arn = &version.id.arn;
        let Some((layer, Ok(number))) = arn.rsplit_once(':').map(|(layer, number)| (layer, number.parse())) else {
            return Err(PlanError::Refuse(format!("{arn} is not the ARN of a layer's version")));
        };
        let layer_name = Some(names::local("layer", layer, version.scope));
        Ok(vec![Call::new(DeleteLayerVersion { layer_name, version_number: Some(number) })])
    }
}

fn fits(version: &LayerVersionsListItem, spec: &Spec) -> bool {
    let is_same = |held: &Option<Vec<String>>, wanted: &Option<Vec<String>>| {
        BTreeSet::from_iter(held.or_empty()) == BTreeSet::from_iter(wanted.or_empty())
    };
    version.description.or_empty() == spec.description.or_empty()
        && version.license_info.or_empty() == spec.license_info.or_empty()
        && is_same(&version.compatible_runtimes, &spec.compatible_runtimes)
        && is_same(&version.compatible_architectures, &spec.compatible_architectures)
}

#[cfg(test)]
mod tests {
    use tack_testkit::{HookTest, json};

    use super::*;

    #[test]
    fn a_delete_goes_by_the_arn() {
        let arn = "arn:aws:lambda:us-west-2:123456789012:layer:fonts:12";
        let object = HookTest::<LayerVersion>::new(crate::CONTROLLER, json!({"layerName": "fonts"}));
        let calls = object.delete(json!({"layerName": "fonts", "layerVersionARN": arn})).unwrap();
        assert_eq!(json!(calls[0].input)["input"], json!({"layerName": "fonts", "versionNumber": 12}));
    }
}
