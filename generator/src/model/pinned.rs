//! The pinned models, from botocore's wheel.

use std::collections::BTreeSet;

use super::botocore::{PAGINATORS, WAITERS};
use super::source::{Files, ModelError, decode};
use crate::wheel::{Pin, Wheel};

/// The botocore release whose models are used.
pub const PINNED_VERSION: &str = "1.45.8";
const BOTOCORE: Pin = Pin {
    package: "botocore",
    version: PINNED_VERSION,
    sha256: "5f17347946d1d13293c2ffba1b8c3ea614adf7a1e55f15190db1325527f05464",
};

/// The names of the services that have a pinned model, sorted.
pub fn pinned_services() -> Result<Vec<String>, ModelError> {
    let wheel = Wheel::open(&BOTOCORE)?;
    let services: BTreeSet<String> = models(&wheel).into_iter().map(|(service, _)| service).collect();
    Ok(services.into_iter().collect())
}

pub(super) fn files(service: &str) -> Result<Files, ModelError> {
    let mut wheel = Wheel::open(&BOTOCORE)?;
    let models = models(&wheel);
    // API versions are dates, so the greatest is the newest.
    let Some((_, version)) = models.iter().filter(|(name, _)| name == service).max() else {
        let nearest = models
            .iter()
            .map(|(name, _)| (strsim::jaro_winkler(name, &service.to_ascii_lowercase()), name))
            .filter(|(likeness, _)| *likeness > 0.7)
            .max_by(|a, b| a.0.total_cmp(&b.0));
        return Err(ModelError::UnknownService {
            name: service.to_owned(),
            nearest: nearest.map(|(_, name)| name.clone()),
        });
    };
    let mut read = |name: &str| {
        let path = format!("botocore/data/{service}/{version}/{name}");
        wheel
            .read(&format!("{path}.gz"), decode)
            .transpose()
            .or_else(|| wheel.read(&path, decode).transpose())
            .transpose()
    };
    Ok(Files {
        service: read("service-2.json")?.unwrap_or_default(),
        paginators: read(PAGINATORS)?,
        waiters: read(WAITERS)?,
    })
}

/// Each model's service and API version.
fn models(wheel: &Wheel) -> Vec<(String, String)> {
    let model = |name: &str| {
        let folder = name.strip_prefix("botocore/data/")?.trim_end_matches(".gz").strip_suffix("/service-2.json")?;
        folder.split_once('/').map(|(service, version)| (service.to_owned(), version.to_owned()))
    };
    wheel.file_names().filter_map(|name| model(&name)).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_misspelt_service_gets_the_nearest_name() {
        let message = files("dynamodv").err().unwrap().to_string();
        assert_eq!(message, "there is no AWS service named `dynamodv`; did you mean `dynamodb`?");
    }
}
