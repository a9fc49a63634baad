//! What the OpenAPI description says of every route, so that no handler has to.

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
struct Frame;

/// The parameters that mean the same wherever they appear. The segments of a path are added to its routes from here.
const PARAMETERS: [(&str, &str, &str); 10] = [
    ("project", "string", "The project's name."),
    ("id", "integer", "The job."),
    ("job", "integer", "From the lease's `attempt`."),
    ("number", "integer", "From the lease's `attempt`."),
    ("digest", "string", "The SHA-256 of the bytes before compression, in hex."),
    ("token_id", "string", "From the list of tokens."),
    ("config", "string", "Only this config."),
    ("machine", "string", "Only this machine."),
    ("limit", "integer", "The length of a page; 100 by default."),
    ("cursor", "string", "The `next` of the page before."),
];

pub(super) fn complete(routes: utoipa::openapi::OpenApi) -> Value {
    let mut spec = json!(Frame::openapi().merge_from(routes));
    spec["components"]["securitySchemes"] = json!({"token": {"type": "http", "scheme": "bearer"}});
    // The version is the routes', which a release leaves alone.
    spec["info"]["version"] = "1".into();
    for (path, operations) in spec["paths"].as_object_mut().into_iter().flatten() {
        for operation in operations.as_object_mut().into_iter().flat_map(|operations| operations.values_mut()) {
            complete_operation(path, operation);
        }
    }
    spec
}

fn complete_operation(path: &str, operation: &mut Value) {
    let mut own = operation["parameters"].as_array().cloned().unwrap_or_default();
    for parameter in &mut own {
        if let Some((.., description)) = PARAMETERS.iter().find(|known| parameter["name"] == known.0)
            && parameter.get("description").is_none()
        {
            parameter["description"] = (*description).into();
        }
    }
    let segments = path.split('/').filter_map(|segment| segment.strip_prefix('{')?.strip_suffix('}'));
    let segments = segments.filter(|name| !own.iter().any(|parameter| parameter["name"] == *name));
    let segments = segments.filter_map(|name| PARAMETERS.iter().find(|known| known.0 == name)).map(
        |(name, kind, description)| {
            json!({"name": name, "in": "path", "required": true, "description": description, "schema": {"type": kind}})
        },
    );
    operation["parameters"] = segments.chain(own.iter().cloned()).collect();
    operation["responses"]["default"] = json!({
        "description": "An error, with a fitting status.",
        "content": {"application/json": {"schema": {"$ref": "#/components/schemas/ErrorReply"}}},
    });
}
