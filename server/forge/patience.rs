//! Sends a request to a forge again when its rate limits or its faults ask for that.

use std::time::Duration;

use anyhow::{Context, Result, anyhow, bail};
use reqwest::header::HeaderMap;
use reqwest::{Method, RequestBuilder, Response, StatusCode};

/// For all the requests of one comment.
const MAX_RETRIES: u32 = 5;
const LONGEST_WAIT: u64 = 15 * 60;

/// The forge has refused, and would again.
#[derive(Debug, thiserror::Error)]
#[error("the forge answered HTTP {}: {message:.300}", status.as_u16())]
pub(crate) struct Denial {
    pub status: StatusCode,
    message: String,
}

impl Denial {
    /// Whether the request is about something that is not there, so that no new token would help.
    pub(crate) fn is_final(&self) -> bool {
        [StatusCode::NOT_FOUND, StatusCode::GONE, StatusCode::UNPROCESSABLE_ENTITY].contains(&self.status)
    }

    /// GitHub also answers 403 for a locked thread, an archived repository, a blocked address and more.
    pub(crate) fn is_for_lack_of_permission(&self) -> bool {
        let phrases = ["not accessible by", "insufficient_scope"];
        self.status == StatusCode::FORBIDDEN && phrases.iter().any(|phrase| self.message.contains(phrase))
    }
}

/// A `POST` failed, but may have been carried out. The wait is over; the caller must look before it sends it again.
#[derive(Debug, thiserror::Error)]
#[error("the request may have been carried out")]
pub(super) struct Uncertain;

#[derive(Default)]
pub(super) struct Patience {
    retries: u32,
}

impl Patience {
    pub async fn send(&mut self, request: RequestBuilder) -> Result<Response> {
        let (http, request) = request.build_split();
        let request = request.context("the token cannot be sent in a header")?;
        loop {
            let (limited, cause) =
                match http.execute(request.try_clone().context("the request cannot be repeated")?).await {
                    Ok(response) if response.status().is_success() => return Ok(response),
                    Ok(response) => {
                        let (status, headers) = (response.status(), response.headers().clone());
                        let message = response.text().await.unwrap_or_default();
                        let limited = self.rate_limit(status, &headers, &message);
                        if limited.is_none() && !status.is_server_error() {
                            bail!(Denial { status, message });
                        }
                        (limited, anyhow!("the forge answered HTTP {}", status.as_u16()))
                    }
                    Err(error) => (None, anyhow!(error).context("cannot reach the forge")),
                };
            // Writes are to be a second apart at least.
            let seconds = limited.unwrap_or(1 << self.retries).max(1);
            if seconds > LONGEST_WAIT {
                return Err(
                    cause.context(format!("the rate limit lasts another {seconds} s, which is too long to wait"))
                );
            } else if self.retries == MAX_RETRIES {
                return Err(cause.context(format!("gave up after {MAX_RETRIES} retries")));
            }
            tracing::warn!("{cause:#}; trying again in {seconds} s");
            tokio::time::sleep(Duration::from_secs(seconds)).await;
            self.retries += 1;
            if limited.is_none() && request.method() == Method::POST {
                bail!(Uncertain);
            }
        }
    }

    /// The seconds to wait, if this is a rate limit. Another 403 is a lack of permission.
    fn rate_limit(&self, status: StatusCode, headers: &HeaderMap, message: &str) -> Option<u64> {
        let number = |name: &str| headers.get(name)?.to_str().ok()?.trim().parse::<u64>().ok();
        let until_reset = |prefix: &str| {
            let reset = number(&format!("{prefix}ratelimit-reset"))
                .filter(|_| number(&format!("{prefix}ratelimit-remaining")) == Some(0))?;
            Some(reset.saturating_add(1).saturating_sub(jiff::Timestamp::now().as_second() as u64))
        };
        let is_limit = status == StatusCode::TOO_MANY_REQUESTS || message.to_lowercase().contains("rate limit");
        let seconds = number("retry-after")
            .or_else(|| until_reset("x-"))
            .or_else(|| until_reset(""))
            .or(is_limit.then_some(60 << self.retries));
        seconds.filter(|_| [StatusCode::FORBIDDEN, StatusCode::TOO_MANY_REQUESTS].contains(&status))
    }
}
