//! The pages. Each page is a struct and a template, is rendered on the server, and works without JavaScript.
//!
//! Every link is relative, or starts with the `root` or the `base` of the page's context. So the site can be served
//! under a path prefix.

mod assets;
mod cause;
mod changes;
mod commit;
mod compare;
mod compare_data;
mod context;
mod error_page;
mod failure_list;
mod form;
mod graphs;
mod help;
mod history;
mod index;
mod private;
mod prose;
mod queue;
mod reference;
mod response;
mod routes;
mod session;
mod sign_in;
mod summary_table;
mod table;
mod table_view;

pub(super) use routes::routes;
