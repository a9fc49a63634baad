//! The API's reference, made from its OpenAPI description.

use askama::Template;
use axum::extract::State;
use axum::http::StatusCode;
use serde_json::Value;

use super::{Frame, Page, render};
use crate::web::App;
use crate::web::api::SPEC;

#[derive(Template)]
#[template(path = "reference.html")]
struct Reference {
    frame: Frame,
    introduction: Vec<Piece>,
    routes: Vec<Route>,
    objects: Vec<Object>,
}

struct Route {
    id: &'static str,
    method: String,
    path: &'static str,
    summary: &'static str,
    description: Vec<Piece>,
    scope: Option<&'static str>,
    /// Parameters, then the body, then the replies.
    fields: Vec<Field>,
}

struct Object {
    name: &'static str,
    description: Vec<Piece>,
    /// For a schema without fields of its own.
    kind: Vec<Piece>,
    fields: Vec<Field>,
}

struct Field {
    name: String,
    is_required: bool,
    kind: Vec<Piece>,
    description: Vec<Piece>,
}

enum Piece {
    Text(&'static str),
    Code(&'static str),
    /// The name of an object.
    Link(&'static str),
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

/// The only Markdown in the descriptions is code in backticks.
fn prose(value: &'static Value) -> Vec<Piece> {
    let alternative = || items(&value["oneOf"]).iter().find_map(|choice| choice["description"].as_str());
    let parts = value["description"].as_str().or_else(alternative).unwrap_or_default().split('`');
    parts.zip([Piece::Text, Piece::Code].into_iter().cycle()).map(|(part, piece)| piece(part)).collect()
}

fn either(choices: impl Iterator<Item = Vec<Piece>>) -> Vec<Piece> {
    choices.flat_map(|choice| [Piece::Text(" or ")].into_iter().chain(choice)).skip(1).collect()
}

fn kind(schema: &'static Value) -> Vec<Piece> {
    let of = |container, inner| [Piece::Text(container)].into_iter().chain(kind(inner)).collect();
    if let Some((_, name)) = text(&schema["$ref"]).rsplit_once('/') {
        vec![Piece::Link(name)]
    } else if schema["oneOf"].is_array() {
        either(items(&schema["oneOf"]).iter().map(kind))
    } else if schema["enum"].is_array() {
        either(items(&schema["enum"]).iter().map(|word| vec![Piece::Code(text(word))]))
    } else if schema["items"].is_object() {
        of("list of ", &schema["items"])
    } else if schema["additionalProperties"].is_object() {
        of("map to ", &schema["additionalProperties"])
    } else if schema["type"].is_array() {
        either(items(&schema["type"]).iter().map(|name| vec![Piece::Text(text(name))]))
    } else {
        vec![Piece::Text(text(&schema["type"]))]
    }
}

/// With those of the schemas that it is made of.
fn fields(schema: &'static Value) -> Vec<Field> {
    let own = entries(&schema["properties"]).map(|(name, property)| Field {
        name: name.into(),
        is_required: items(&schema["required"]).iter().any(|required| required == name),
        kind: kind(property),
        description: prose(property),
    });
    let parts = items(&schema["allOf"]).iter().map(|part| {
        SPEC.pointer(text(&part["$ref"]).trim_start_matches('#')).filter(|_| part["$ref"].is_string()).unwrap_or(part)
    });
    parts.chain(items(&schema["oneOf"])).flat_map(fields).chain(own).collect()
}

fn route(path: &'static str, method: &str, operation: &'static Value) -> Route {
    let parameters = items(&operation["parameters"]).iter().filter(|parameter| parameter["in"] != "path");
    let parameters = parameters.map(|parameter| Field {
        name: text(&parameter["name"]).into(),
        is_required: parameter["required"] == true,
        kind: kind(&parameter["schema"]),
        description: prose(parameter),
    });
    let message = |name: String, message: &'static Value| Field {
        name,
        is_required: false,
        kind: entries(&message["content"]).next().map(|(_, media)| kind(&media["schema"])).unwrap_or_default(),
        description: prose(message),
    };
    let body = operation.get("requestBody").map(|body| message("(body)".into(), body));
    let replies = entries(&operation["responses"]).filter(|(status, _)| *status != "default");
    let replies = replies.map(|(status, reply)| message(format!("→ {status}"), reply));
    Route {
        id: text(&operation["operationId"]),
        method: method.to_uppercase(),
        path,
        summary: text(&operation["summary"]),
        description: prose(operation),
        scope: operation["security"][0]["token"][0].as_str(),
        fields: parameters.chain(body).chain(replies).collect(),
    }
}

pub(super) async fn page(State(app): State<App>) -> Page {
    let frame = Frame::of_site(&app);
    render(StatusCode::OK, || {
        let routes = entries(&SPEC["paths"]).flat_map(|(path, operations)| {
            entries(operations).map(move |(method, operation)| route(path, method, operation))
        });
        let objects = entries(&SPEC["components"]["schemas"]).map(|(name, schema)| Object {
            name,
            description: prose(schema),
            kind: kind(schema),
            fields: fields(schema),
        });
        let mut routes: Vec<Route> = routes.collect();
        routes.sort_by_key(|route| !route.path.contains("/projects"));
        Ok(Reference { frame, introduction: prose(&SPEC["info"]), routes, objects: objects.collect() })
    })
    .await
}
