//! The API's reference, made from its OpenAPI description.

use askama::Template;
use axum::extract::State;
use axum::http::StatusCode;
use serde_json::Value;

use super::context::PageContext;
use super::prose::{Inline, split_code};
use super::response::{PageResult, render};
use crate::web::api::SPEC;
use crate::web::app::App;

type RichText = Vec<Inline<'static>>;

#[derive(Template)]
#[template(path = "reference.html")]
struct ReferenceTemplate {
    context: PageContext,
    introduction: RichText,
    routes: Vec<RouteDoc>,
    schemas: Vec<SchemaDoc>,
}

struct RouteDoc {
    id: &'static str,
    method: String,
    path: &'static str,
    summary: &'static str,
    description: RichText,
    scope: Option<&'static str>,
    /// The parameters come first, then the body, then the replies.
    fields: Vec<FieldDoc>,
}

struct SchemaDoc {
    name: &'static str,
    description: RichText,
    /// The page shows the type only if the schema has no fields.
    type_name: RichText,
    fields: Vec<FieldDoc>,
}

struct FieldDoc {
    name: String,
    is_required: bool,
    type_name: RichText,
    description: RichText,
}

fn text(value: &'static Value) -> &'static str {
    value.as_str().unwrap_or_default()
}

fn items(value: &'static Value) -> &'static [Value] {
    value.as_array().map_or(&[], Vec::as_slice)
}

fn entries(value: &'static Value) -> impl Iterator<Item = (&'static str, &'static Value)> {
    value.as_object().into_iter().flatten().map(|(key, value)| (key.as_str(), value))
}

/// An optional reference to another schema has its description inside one of its `oneOf` alternatives.
fn description(value: &'static Value) -> RichText {
    let in_alternative = || items(&value["oneOf"]).iter().find_map(|choice| choice["description"].as_str());
    split_code(value["description"].as_str().or_else(in_alternative).unwrap_or_default())
}

fn join_with_or(choices: impl Iterator<Item = RichText>) -> RichText {
    let mut joined = Vec::new();
    for choice in choices {
        if !joined.is_empty() {
            joined.push(Inline::Text(" or "));
        }
        joined.extend(choice);
    }
    joined
}

fn type_name(schema: &'static Value) -> RichText {
    let container = |prefix, element| std::iter::once(Inline::Text(prefix)).chain(type_name(element)).collect();
    if let Some((_, name)) = text(&schema["$ref"]).rsplit_once('/') {
        vec![Inline::Link(name)]
    } else if schema["oneOf"].is_array() {
        join_with_or(items(&schema["oneOf"]).iter().map(type_name))
    } else if schema["enum"].is_array() {
        join_with_or(items(&schema["enum"]).iter().map(|word| vec![Inline::Code(text(word).into())]))
    } else if schema["items"].is_object() {
        container("list of ", &schema["items"])
    } else if schema["additionalProperties"].is_object() {
        container("map to ", &schema["additionalProperties"])
    } else if schema["type"].is_array() {
        join_with_or(items(&schema["type"]).iter().map(|name| vec![Inline::Text(text(name))]))
    } else {
        vec![Inline::Text(text(&schema["type"]))]
    }
}

/// Returns the fields of the schemas that `schema` is composed of, and then its own fields.
fn fields(schema: &'static Value) -> Vec<FieldDoc> {
    let own = entries(&schema["properties"]).map(|(name, property)| FieldDoc {
        name: name.into(),
        is_required: items(&schema["required"]).iter().any(|required| required == name),
        type_name: type_name(property),
        description: description(property),
    });
    let parts = items(&schema["allOf"]).iter().map(resolve_reference);
    parts.chain(items(&schema["oneOf"])).flat_map(fields).chain(own).collect()
}

/// Returns the schema that `schema` refers to, or else `schema` itself.
fn resolve_reference(schema: &'static Value) -> &'static Value {
    let target = schema["$ref"].as_str().and_then(|reference| SPEC.pointer(reference.trim_start_matches('#')));
    target.unwrap_or(schema)
}

fn route(path: &'static str, method: &str, operation: &'static Value) -> RouteDoc {
    let parameters = items(&operation["parameters"]).iter().filter(|parameter| parameter["in"] != "path");
    let parameters = parameters.map(|parameter| FieldDoc {
        name: text(&parameter["name"]).into(),
        is_required: parameter["required"] == true,
        type_name: type_name(&parameter["schema"]),
        description: description(parameter),
    });
    let message = |name: String, message: &'static Value| FieldDoc {
        name,
        is_required: false,
        type_name: entries(&message["content"])
            .next()
            .map(|(_, media)| type_name(&media["schema"]))
            .unwrap_or_default(),
        description: description(message),
    };
    let body = operation.get("requestBody").map(|body| message("(body)".into(), body));
    let replies = entries(&operation["responses"]).filter(|(status, _)| *status != "default");
    let replies = replies.map(|(status, reply)| message(format!("→ {status}"), reply));
    RouteDoc {
        id: text(&operation["operationId"]),
        method: method.to_uppercase(),
        path,
        summary: text(&operation["summary"]),
        description: description(operation),
        scope: operation["security"][0]["token"][0].as_str(),
        fields: parameters.chain(body).chain(replies).collect(),
    }
}

pub(super) async fn page(State(app): State<App>) -> PageResult {
    let context = PageContext::for_site(&app);
    render(StatusCode::OK, || {
        let routes = entries(&SPEC["paths"]).flat_map(|(path, operations)| {
            entries(operations).map(move |(method, operation)| route(path, method, operation))
        });
        let schemas = entries(&SPEC["components"]["schemas"]).map(|(name, schema)| SchemaDoc {
            name,
            description: description(schema),
            type_name: type_name(schema),
            fields: fields(schema),
        });
        let mut routes: Vec<RouteDoc> = routes.collect();
        routes.sort_by_key(|route| !route.path.contains("/projects"));
        Ok(ReferenceTemplate { context, introduction: description(&SPEC["info"]), routes, schemas: schemas.collect() })
    })
    .await
}
