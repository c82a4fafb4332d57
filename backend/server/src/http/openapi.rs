//! What the OpenAPI description has besides its routes, which bring their own.

use hotglass_api::Problem;
use utoipa::OpenApi;
use utoipa::openapi::security::{Http, HttpAuthScheme, SecurityScheme};
use utoipa::openapi::{self, Content, Ref, ResponseBuilder};

use super::problem::PROBLEM_JSON;

#[derive(OpenApi)]
#[openapi(
    info(
        title = "Hotglass",
        description = "Runs Java programs on a JVM that records what it does, and stores the traces."
    ),
    components(schemas(Problem))
)]
struct Outline;

/// A `.hgt` file.
#[derive(utoipa::ToSchema)]
#[schema(value_type = String, format = Binary)]
pub struct TraceFile(#[expect(dead_code, reason = "it is only described")] Vec<u8>);

pub fn outline() -> openapi::OpenApi {
    let mut outline = Outline::openapi();
    for name in ["server_token", "delete_token"] {
        let scheme = SecurityScheme::Http(Http::new(HttpAuthScheme::Bearer));
        outline.components.get_or_insert_default().add_security_scheme(name, scheme);
    }
    outline
}

/// Any operation can answer with a problem.
pub fn complete(mut description: openapi::OpenApi) -> openapi::OpenApi {
    let problem = Content::new(Some(Ref::from_schema_name("Problem")));
    let problem = ResponseBuilder::new().description("What went wrong").content(PROBLEM_JSON, problem).build();
    for item in description.paths.paths.values_mut() {
        for operation in [&mut item.get, &mut item.post, &mut item.put, &mut item.delete].into_iter().flatten() {
            operation.responses.responses.insert("default".to_owned(), problem.clone().into());
        }
    }
    description
}
