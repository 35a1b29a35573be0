//! Where a model comes from, and the checks that every model passes.

use std::collections::HashSet;
use std::fs::File;
use std::io;
use std::path::{Path, PathBuf};

use flate2::read::GzDecoder;

use super::limits::{self, DEEPEST_COLLECTION, LARGEST_FILE, MOST_MEMBERS};
use super::{Member, Model, ShapeForm, botocore, pinned, smithy};
use crate::input;

#[derive(Clone, Debug, PartialEq)]
pub enum ModelSource {
    /// One of the pinned models, by botocore's name for the service.
    Pinned(String),
    /// botocore JSON, with the paginators and waiters that lie beside it, or Smithy JSON. Either may be gzipped.
    File(PathBuf),
}

#[derive(Debug, thiserror::Error)]
pub enum ModelError {
    #[error("there is no AWS service named `{name}`{}", nearest.as_ref().map(|name| format!("; did you mean `{name}`?")).unwrap_or_default())]
    UnknownService { name: String, nearest: Option<String> },
    #[error("cannot read {}: {source}", path.display())]
    Read { path: PathBuf, source: io::Error },
    #[error("{origin} is not a botocore or Smithy model: {problem}")]
    Malformed { origin: String, problem: Malformed },
    #[error(transparent)]
    Wheel(#[from] crate::wheel::WheelError),
}

/// What is wrong with a model's text.
#[derive(Debug, thiserror::Error)]
#[error("{0}")]
pub struct Malformed(pub(super) String);

/// The files of one model, unzipped.
pub(super) struct Files {
    pub service: String,
    pub paginators: Option<String>,
    pub waiters: Option<String>,
}

/// Reads a model. Every shape that the result names is in it.
pub fn load(source: &ModelSource) -> Result<Model, ModelError> {
    let (origin, files) = match source {
        ModelSource::Pinned(service) => (format!("the pinned model of {service}"), pinned::files(service)?),
        ModelSource::File(path) => (path.display().to_string(), read_files(path)?),
    };
    parse(&files).map_err(|problem| ModelError::Malformed { origin, problem })
}

fn read_files(path: &Path) -> Result<Files, ModelError> {
    let read = |path: &Path| {
        let text = File::open(path).and_then(|file| input::bounded(file, LARGEST_FILE)).and_then(decode);
        let counted = text.and_then(|text| limits::check_values(&text).map(|()| text).map_err(io::Error::other));
        counted.map_err(|source| ModelError::Read { path: path.to_owned(), source })
    };
    let beside = |name: &str| {
        let candidates = [path.with_file_name(name), path.with_file_name(format!("{name}.gz"))];
        candidates.iter().find(|path| path.is_file()).map(|path| read(path)).transpose()
    };
    Ok(Files { service: read(path)?, paginators: beside(botocore::PAGINATORS)?, waiters: beside(botocore::WAITERS)? })
}

/// A file's text, whether or not it is gzipped.
pub(super) fn decode(mut bytes: Vec<u8>) -> io::Result<String> {
    if bytes.starts_with(&[0x1f, 0x8b]) {
        bytes = input::bounded(GzDecoder::new(bytes.as_slice()), LARGEST_FILE)?;
    }
    if bytes.starts_with("\u{feff}".as_bytes()) {
        bytes.drain(..3);
    }
    String::from_utf8(bytes).map_err(io::Error::other)
}

pub(super) fn parse(files: &Files) -> Result<Model, Malformed> {
    // Trying botocore first parses the common case once.
    let parsed = match botocore::parse(files) {
        Err(_) if smithy::is_smithy(&files.service) => smithy::parse(&files.service),
        parsed => parsed,
    };
    let mut model = parsed?;
    check_shapes(&model)?;
    for shape in model.shapes.values_mut() {
        if let ShapeForm::Structure(members) | ShapeForm::Union(members) = &mut shape.form {
            separate_keys(members);
        }
    }
    // CloudWatch alone signs under another name than its actions and ARNs have.
    if model.signing_name == "monitoring" {
        "cloudwatch".clone_into(&mut model.signing_name);
    }
    Ok(model)
}

fn check_shapes(model: &Model) -> Result<(), Malformed> {
    let check = |user: &str, name: &String| {
        if model.shapes.contains_key(name) {
            Ok(())
        } else {
            Err(Malformed(format!("{user} uses the undefined shape {name}")))
        }
    };
    for operation in model.operations.values() {
        operation.input.iter().chain(&operation.output).try_for_each(|name| check(&operation.name, name))?;
    }
    for shape in model.shapes.values() {
        if shape.members().len() > MOST_MEMBERS {
            return Err(Malformed(format!("{} passes the limit of {MOST_MEMBERS} members", shape.name)));
        }
        shape.members().iter().try_for_each(|member| check(&shape.name, &member.shape))?;
        // Walks over lists and maps rely on reaching an end.
        let mut inner = shape;
        for depth in 0.. {
            let item = match &inner.form {
                ShapeForm::List(item) => item,
                ShapeForm::Map { key, value } => check(&inner.name, key).map(|()| value)?,
                _ => break,
            };
            check(&inner.name, item)?;
            let deeper = model.shapes.get(item).filter(|_| depth < DEEPEST_COLLECTION);
            let endless = || {
                Malformed(format!("{} holds itself, or lists and maps more than {DEEPEST_COLLECTION} deep", shape.name))
            };
            inner = deeper.ok_or_else(endless)?;
        }
    }
    Ok(())
}

/// Members such as `Id` and `ID` would share a key: the later one gains an underscore.
fn separate_keys(members: &mut [Member]) {
    let mut taken = HashSet::new();
    for member in members {
        while !taken.insert(member.key.clone()) {
            member.key.push('_');
        }
    }
}

#[cfg(test)]
mod tests {
    use std::io::Write;

    use flate2::write::GzEncoder;
    use serde_json::json;

    use super::*;

    const BOTOCORE: &str = r#"{
      "metadata": {"serviceId": "Toy Box", "endpointPrefix": "toys", "protocol": "json"},
      "operations": {"ListToys": {"input": {"shape": "Ask"}, "errors": [{"shape": "Missing"}]}},
      "shapes": {
        "Ask": {"type": "structure", "required": ["VpcId"], "members": {
          "VpcId": {"shape": "Text", "documentation": "<p>Where.</p>"}, "Next": {"shape": "Text"}}},
        "Missing": {"type": "structure", "members": {}, "error": {"code": "NoSuchToy"}},
        "Text": {"type": "string", "max": 9}}}"#;

    const SMITHY: &str = r#"{"smithy": "2.0", "shapes": {
      "a#Toys": {"type": "service", "traits": {"aws.api#service": {"sdkId": "Toy Box"},
        "aws.auth#sigv4": {"name": "toys"}, "aws.protocols#awsJson1_0": {},
        "smithy.api#paginated": {"inputToken": "Next", "outputToken": "Next"}}},
      "a#ListToys": {"type": "operation", "input": {"target": "a#Ask"}, "output": {"target": "smithy.api#Unit"},
        "errors": [{"target": "a#Missing"}], "traits": {"smithy.api#paginated": {}}},
      "a#Ask": {"type": "structure", "members": {
        "VpcId": {"target": "a#Text", "traits": {"smithy.api#required": {}, "smithy.api#documentation": "<p>Where.</p>"}},
        "Next": {"target": "smithy.api#String"}}},
      "a#Missing": {"type": "structure", "traits": {"aws.protocols#awsQueryError": {"code": "NoSuchToy"}}},
      "a#Text": {"type": "string", "traits": {"smithy.api#length": {"max": 9}}}}}"#;

    fn load_bytes(bytes: &[u8]) -> Result<Model, ModelError> {
        let folder = tempfile::tempdir().unwrap();
        let paginators = json!({"pagination": {"ListToys": {"input_token": "Next", "output_token": "Next"}}});
        std::fs::write(folder.path().join(botocore::PAGINATORS), paginators.to_string()).unwrap();
        std::fs::write(folder.path().join("model"), bytes).unwrap();
        load(&ModelSource::File(folder.path().join("model")))
    }

    #[test]
    fn every_format_gives_the_same_model() {
        let mut zipped = GzEncoder::new(Vec::new(), flate2::Compression::fast());
        zipped.write_all(BOTOCORE.as_bytes()).unwrap();
        for bytes in [BOTOCORE.as_bytes(), &zipped.finish().unwrap(), SMITHY.as_bytes()] {
            let model = load_bytes(bytes).unwrap();
            assert_eq!((&*model.service_id, &*model.signing_name, &*model.protocol), ("Toy Box", "toys", "json"));
            let operation = &model.operations["ListToys"];
            assert_eq!(operation.error_codes, ["NoSuchToy"]);
            assert_eq!(operation.paging.as_ref().unwrap().input_token, "Next");
            assert_eq!(operation.output, None);
            let [vpc, next] = model.members_of(operation.input.as_deref()) else { panic!("two members") };
            assert_eq!((&*vpc.key, vpc.required, &*vpc.documentation), ("vpcID", true, "Where."));
            assert_eq!((&*next.key, next.required), ("next", false));
            assert_eq!(model.shapes[&vpc.shape].max, Some(9));
        }
    }

    #[test]
    fn unzipping_stops_at_the_limit() {
        let mut zipped = GzEncoder::new(Vec::new(), flate2::Compression::fast());
        zipped.write_all(&vec![b' '; LARGEST_FILE + 1]).unwrap();
        let message = load_bytes(&zipped.finish().unwrap()).unwrap_err().to_string();
        assert!(message.ends_with("larger than the limit of 32 MiB"), "{message}");
    }

    #[test]
    fn a_broken_model_is_refused_with_the_cause() {
        let endless = BOTOCORE.replace(r#""type": "string""#, r#""type": "list", "member": {"shape": "Text"}"#);
        let members: String = (0..MOST_MEMBERS).map(|n| format!(r#""M{n}": {{"shape": "Text"}},"#)).collect();
        for (text, cause) in [
            (&*format!("[{}1]", "1,".repeat(500_000)), "limit of 500000 values"),
            (&BOTOCORE.replace(r#""Next": "#, &(members + r#""Next": "#)), "Ask passes the limit of 1000 members"),
            ("{}", "missing field `metadata`"),
            ("<html>", "expected value"),
            (&BOTOCORE.replace(r#""Text": {"#, r#""Other": {"#), "Ask uses the undefined shape Text"),
            (&endless, "Text holds itself"),
        ] {
            let message = load_bytes(text.as_bytes()).unwrap_err().to_string();
            assert!(message.contains(cause), "{message}");
        }
    }
}
