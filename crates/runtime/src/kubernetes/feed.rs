//! The requests behind a watch: a list in pages, and the changes since that list began.
//!
//! kube's watcher opens the watch only after the last page, which would hide an edit for as long as a large list takes.

use std::time::Duration;

use futures::stream::{self, BoxStream};
use futures::{Stream, StreamExt};
use kube::api::{ListParams, WatchEvent, WatchParams};
use kube::core::Request;
use serde::Deserialize;
use tokio::time::{sleep, timeout};

use super::{ApiError, Wire};

/// A page that takes longer is on a dead connection.
const PAGE_TIMEOUT: Duration = Duration::from_secs(90);
/// The API server ends a watch after 290 s, so one that is silent for longer is on a dead connection.
const WATCH_TIMEOUT: Duration = Duration::from_secs(295);
const RESUME_AFTER: Duration = Duration::from_millis(200);

/// Which objects are asked for.
#[derive(Clone)]
pub struct Feed {
    pub client: kube::Client,
    pub path: String,
    pub labels: Option<String>,
    pub fields: Option<String>,
    pub metadata_only: bool,
    pub page_size: u32,
}

#[derive(Default, Deserialize)]
#[serde(default)]
pub struct Page {
    metadata: Position,
    items: Option<Vec<Wire>>,
}

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
struct Position {
    resource_version: String,
    r#continue: Option<String>,
}

pub enum News {
    Page {
        items: Vec<Wire>,
        is_last: bool,
    },
    ListFailed(ApiError),
    Changed(Wire),
    Deleted(Wire),
    /// No further change will come.
    WatchFailed {
        is_forbidden: bool,
    },
}

impl Feed {
    /// The pages of one list, mixed with the changes that are newer than it.
    pub async fn open(&self) -> Result<impl Stream<Item = News> + Unpin, ApiError> {
        let first = self.page(None).await?;
        let version = first.metadata.resource_version.clone();
        if version.is_empty() {
            return Err(ApiError::local("the API server's list has no resource version"));
        }
        Ok(stream::select(self.pages(first), self.changes(version)))
    }

    async fn page(&self, continue_token: Option<String>) -> Result<Page, ApiError> {
        let (label_selector, field_selector) = (self.labels.clone(), self.fields.clone());
        let limit = Some(self.page_size);
        let params = ListParams { label_selector, field_selector, limit, continue_token, ..ListParams::default() };
        let request = Request::new(&self.path);
        let request = if self.metadata_only { request.list_metadata(&params) } else { request.list(&params) };
        let request = request.map_err(kube::Error::BuildRequest)?;
        super::decode(&super::exchange(&self.client, request, PAGE_TIMEOUT).await?)
    }

    fn pages(&self, first: Page) -> BoxStream<'_, News> {
        enum Next {
            Fetched(Page),
            After(String),
        }
        let step = move |next: Option<Next>| async move {
            let page = match next? {
                Next::Fetched(page) => Ok(page),
                Next::After(token) => self.page(Some(token)).await,
            };
            Some(match page {
                Ok(Page { metadata, items }) => {
                    let next = metadata.r#continue.filter(|token| !token.is_empty()).map(Next::After);
                    (News::Page { items: items.unwrap_or_default(), is_last: next.is_none() }, next)
                }
                Err(error) => (News::ListFailed(error), None),
            })
        };
        stream::unfold(Some(Next::Fetched(first)), step).boxed()
    }

    fn changes(&self, version: String) -> BoxStream<'_, News> {
        let step = |cursor: Option<Cursor>| async {
            let mut cursor = cursor?;
            let news = cursor.next(self).await;
            let goes_on = !matches!(news, News::WatchFailed { .. });
            Some((news, goes_on.then_some(cursor)))
        };
        stream::unfold(Some(Cursor { version, connection: None }), step).boxed()
    }

    async fn connect(&self, version: &str) -> kube::Result<Connection> {
        let (label_selector, field_selector) = (self.labels.clone(), self.fields.clone());
        let (params, request) =
            (WatchParams { label_selector, field_selector, ..WatchParams::default() }, Request::new(&self.path));
        let request =
            if self.metadata_only { request.watch_metadata(&params, version) } else { request.watch(&params, version) };
        let events = self.client.request_events(request.map_err(kube::Error::BuildRequest)?).await?;
        Ok(events.boxed())
    }
}

type Connection = BoxStream<'static, kube::Result<WatchEvent<Wire>>>;

/// A watch, which resumes from the version that it had reached whenever its connection ends.
struct Cursor {
    version: String,
    connection: Option<Connection>,
}

impl Cursor {
    async fn next(&mut self, feed: &Feed) -> News {
        loop {
            let Some(connection) = &mut self.connection else {
                match timeout(PAGE_TIMEOUT, Box::pin(feed.connect(&self.version))).await {
                    Ok(Ok(connection)) => self.connection = Some(connection),
                    Ok(Err(error)) => {
                        return News::WatchFailed { is_forbidden: ApiError::from(error).code == Some(403) };
                    }
                    Err(_) => return News::WatchFailed { is_forbidden: false },
                }
                continue;
            };
            let (wire, news): (_, fn(Wire) -> News) = match timeout(WATCH_TIMEOUT, connection.next()).await {
                Ok(Some(Ok(WatchEvent::Added(wire) | WatchEvent::Modified(wire)))) => (wire, News::Changed),
                Ok(Some(Ok(WatchEvent::Deleted(wire)))) => (wire, News::Deleted),
                Ok(Some(Ok(WatchEvent::Bookmark(bookmark)))) => {
                    self.version = bookmark.metadata.resource_version;
                    continue;
                }
                Ok(Some(Err(kube::Error::ReadEvents(_))) | None) | Err(_) => {
                    self.connection = None;
                    sleep(RESUME_AFTER).await;
                    continue;
                }
                Ok(Some(Ok(WatchEvent::Error(_)) | Err(_))) => return News::WatchFailed { is_forbidden: false },
            };
            // Resuming from no version would skip whatever happened meanwhile.
            if wire.metadata.resource_version.is_empty() {
                return News::WatchFailed { is_forbidden: false };
            }
            self.version.clone_from(&wire.metadata.resource_version);
            return news(wire);
        }
    }
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;
    use crate::kubernetes::stand_in;

    async fn feed(reply: fn(&str) -> Option<String>) -> Feed {
        let client = stand_in::client(reply).await;
        Feed { client, path: "/roles".into(), labels: None, fields: None, metadata_only: false, page_size: 1 }
    }

    #[tokio::test]
    async fn changes_arrive_while_a_page_is_outstanding_and_resume_from_the_last_version() {
        let feed = feed(|request| {
            // `json!` would sort `object` before `type`, which the API server never does.
            let event = |kind: &str, version: &str| {
                let object = json!({"metadata": {"name": "late", "resourceVersion": version}});
                Some(format!(r#"{{"type": "{kind}", "object": {object}}}"#))
            };
            match request {
                _ if request.contains("continue=") => None,
                _ if request.contains("resourceVersion=7") => event("MODIFIED", "8"),
                _ if request.contains("resourceVersion=8") => event("DELETED", "9"),
                _ if request.contains("watch=") => None,
                _ => Some(json!({"metadata": {"resourceVersion": "7", "continue": "more"}, "items": [{}]}).to_string()),
            }
        })
        .await;
        let news: Vec<_> = feed.open().await.unwrap().take(3).collect().await;
        assert!(matches!(news[..], [News::Page { is_last: false, .. }, News::Changed(_), News::Deleted(_)]));
    }
}
