//! A URL is known by its function and alias. An update replaces the whole of its CORS settings.

use tack_runtime::hooks::{CallFailure, OrEmpty, Reader, Refusal, Side};

use super::names;
use crate::kinds::function_url_config::*;

impl Hooks for FunctionUrlConfig {
    fn function_name(name: String, _: Side, of: &Subject<'_>) -> Result<String, Refusal> {
        Ok(names::local("function", &name, of.scope))
    }

    /// Only the ARN in a listed URL tells its alias.
    async fn list(reader: Reader<'_>, _: Spec) -> Result<Vec<Id>, CallFailure> {
        let (functions, mut found) = (reader.pages(ListFunctions::default()).await?, Vec::new());
        for function in functions.iter().flat_map(|page| page.functions.or_empty()) {
            let name = &function.function_name;
            let pages =
                reader.pages(ListFunctionUrlConfigs { function_name: name.clone(), ..Default::default() }).await?;
            for url in pages.iter().flat_map(|page| page.function_url_configs.or_empty()) {
                let qualifier = url.function_arn.or_empty().split(':').nth(7).unwrap_or_default();
                found.push(Id { function_name: name.or_empty().clone(), qualifier: qualifier.into() });
            }
        }
        Ok(found)
    }

    /// Defaults are left out, since only an empty structure switches CORS off.
    fn with_whole_cors(url: &Resource<'_>, mut calls: Vec<Call>) -> Planned {
        let mut cors = url.outcome.cors.or_empty().clone();
        for list in
            [&mut cors.allow_headers, &mut cors.allow_methods, &mut cors.allow_origins, &mut cors.expose_headers]
        {
            list.take_if(|list| list.is_empty());
        }
        cors.allow_credentials.take_if(|is_allowed| !*is_allowed);
        cors.max_age.take_if(|seconds| *seconds == 0);
        for call in &mut calls {
            if let Input::UpdateFunctionUrlConfig(UpdateFunctionUrlConfig { cors: Some(sent), .. }) = &mut call.input {
                sent.clone_from(&cors);
            }
        }
        Ok(calls)
    }
}

#[cfg(test)]
mod tests {
    use tack_testkit::{HookTest, json};

    use super::*;

    #[test]
    fn an_edit_keeps_the_other_settings_and_the_last_one_leaves_an_empty_structure() {
        let sent = |cors| {
            let url = HookTest::<FunctionUrlConfig>::new(crate::CONTROLLER, json!({"cors": cors}));
            let calls = url.update(json!({"functionName": "resize", "cors": {"allowOrigins": ["*"]}})).unwrap();
            json!(calls[0].input)["input"]["cors"].take()
        };
        assert_eq!(sent(json!({"maxAge": 60})), json!({"allowOrigins": ["*"], "maxAge": 60}));
        assert_eq!(sent(json!({"allowOrigins": []})), json!({}));
    }
}
