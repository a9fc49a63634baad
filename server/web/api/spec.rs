//! Adds to the OpenAPI description what holds for every route, so that no handler has to repeat it.

use serde_json::{Value, json};
use utoipa::OpenApi;

use crate::model::{Aggregate, Merge};
use crate::protocol::ErrorReply;
use crate::report::Format;

#[derive(OpenApi)]
#[openapi(
    info(
        title = "optrack",
        description = "Reading is open, unless a project is private. Writing needs `Authorization: Bearer TOKEN`, with a token that has the \
                       route's scope. Bodies and replies may be compressed with gzip. A list gives `next`, to be \
                       sent as `cursor` for its next page, and the same as a `Link` header."
    ),
    components(schemas(ErrorReply, Aggregate, Merge, Format))
)]
struct ApiDoc;

struct CommonParameter {
    name: &'static str,
    json_type: &'static str,
    description: &'static str,
}

/// The parameters that mean the same in every route. Handlers do not declare the parameters in their paths, so each of
/// those must be listed here.
const COMMON_PARAMETERS: [CommonParameter; 10] = [
    CommonParameter { name: "project", json_type: "string", description: "The project's name." },
    CommonParameter { name: "id", json_type: "integer", description: "The job." },
    CommonParameter { name: "job", json_type: "integer", description: "From the lease's `attempt`." },
    CommonParameter { name: "number", json_type: "integer", description: "From the lease's `attempt`." },
    CommonParameter {
        name: "digest",
        json_type: "string",
        description: "The SHA-256 of the bytes before compression, in hex.",
    },
    CommonParameter { name: "token_id", json_type: "string", description: "From the list of tokens." },
    CommonParameter { name: "config", json_type: "string", description: "Only this config." },
    CommonParameter { name: "machine", json_type: "string", description: "Only this machine." },
    CommonParameter { name: "limit", json_type: "integer", description: "The length of a page; 100 by default." },
    CommonParameter { name: "cursor", json_type: "string", description: "The `next` of the page before." },
];

fn common_parameter(name: &str) -> Option<&'static CommonParameter> {
    COMMON_PARAMETERS.iter().find(|parameter| parameter.name == name)
}

pub(super) fn complete(routes: utoipa::openapi::OpenApi) -> Value {
    let mut spec = json!(ApiDoc::openapi().merge_from(routes));
    spec["components"]["securitySchemes"] = json!({"token": {"type": "http", "scheme": "bearer"}});
    // This is the version of the API, which does not change with each release of optrack.
    spec["info"]["version"] = "1".into();
    for (path, operations) in spec["paths"].as_object_mut().into_iter().flatten() {
        for operation in operations.as_object_mut().into_iter().flat_map(|operations| operations.values_mut()) {
            complete_operation(path, operation);
        }
    }
    spec
}

fn complete_operation(path: &str, operation: &mut Value) {
    let mut declared = operation["parameters"].as_array().cloned().unwrap_or_default();
    for parameter in &mut declared {
        if parameter.get("description").is_none()
            && let Some(common) = parameter["name"].as_str().and_then(common_parameter)
        {
            parameter["description"] = common.description.into();
        }
    }
    let mut parameters = Vec::new();
    for name in path.split('/').filter_map(|segment| segment.strip_prefix('{')?.strip_suffix('}')) {
        let is_declared = declared.iter().any(|parameter| parameter["name"] == name);
        if !is_declared && let Some(common) = common_parameter(name) {
            parameters.push(json!({
                "name": name, "in": "path", "required": true,
                "description": common.description, "schema": {"type": common.json_type},
            }));
        }
    }
    parameters.extend(declared);
    operation["parameters"] = parameters.into();
    operation["responses"]["default"] = json!({
        "description": "An error, with a fitting status.",
        "content": {"application/json": {"schema": {"$ref": "#/components/schemas/ErrorReply"}}},
    });
}
