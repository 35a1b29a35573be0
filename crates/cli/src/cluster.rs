//! The cluster that kubectl would talk to. Nothing here can write to it.

use serde_json::Value;
use tack_runtime::explain;
use tack_runtime::kube::config::{KubeConfigOptions, Kubeconfig};
use tack_runtime::kube::{Client, Config};
use tack_runtime::kubernetes::ApiServer;

use crate::args::Common;
use crate::{Error, Result};

pub struct Cluster {
    pub api: ApiServer,
    /// From `--namespace`, or else the context.
    pub namespace: String,
}

impl Cluster {
    pub async fn connect(common: &Common) -> Result<Self> {
        let mut config = configuration(common)
            .await
            .map_err(|cause| Error::Cluster(format!("no cluster is configured: {cause}")))?;
        common.impersonation.apply(&mut config).map_err(|mistake| Error::Usage(mistake.into()))?;
        let namespace = common.namespace.clone().unwrap_or_else(|| config.default_namespace.clone());
        let url = config.cluster_url.clone();
        let client = Client::try_from(config)
            .map_err(|error| Error::Cluster(format!("the kubeconfig cannot be used: {}", explain(&error))))?;
        let api = ApiServer::read_only(client);
        // Unlike /version, this takes valid credentials.
        api.get::<Value>("/api")
            .await
            .map_err(|error| Error::Cluster(format!("cannot reach the cluster at {url}: {error}")))?;
        Ok(Self { api, namespace })
    }

    /// What the API server has at `path`, if anything.
    pub async fn find(&self, path: &str) -> Result<Option<Value>> {
        match self.api.get(path).await {
            Ok(found) => Ok(Some(found)),
            Err(error) if error.is_not_found() => Ok(None),
            Err(error) => Err(Error::Cluster(format!("cannot read from the cluster: {error}"))),
        }
    }
}

async fn configuration(common: &Common) -> Result<Config> {
    let options = KubeConfigOptions { context: common.context.clone(), ..KubeConfigOptions::default() };
    let configured = match &common.kubeconfig {
        Some(path) => {
            Config::from_custom_kubeconfig(
                Kubeconfig::read_from(path).map_err(|it| Error::Cluster(explain(&it)))?,
                &options,
            )
            .await
        }
        None => Config::from_kubeconfig(&options).await,
    };
    let in_a_pod = || Config::incluster().ok().filter(|_| common.kubeconfig.is_none() && common.context.is_none());
    configured.or_else(|error| in_a_pod().ok_or_else(|| Error::Cluster(explain(&error))))
}
