import { api } from "../api/client";
import type { Link } from "../api/types";
import { briefUrl, formatTime } from "../lib/format";
import { useLoad } from "../lib/use-load";
import { aboutLink } from "../links/link-name";
import { t } from "../text";
import { Loaded } from "../ui/states";

export function History({ link }: { link: Link }) {
  const history = useLoad(() => api.get("/v1/links/{code}/history", aboutLink(link)), [link.long_url, link.short_url]);
  return (
    <section class="card" aria-label={t.history}>
      <h3>{t.history}</h3>
      <Loaded from={history}>
        {({ destinations, short_urls }) => (
          <div class="stack">
            <ol class="timeline">
              {destinations.map(({ long_url, since }) => (
                <li key={since + long_url}>
                  <p class="clip">{briefUrl(long_url)}</p>
                  <time dateTime={since}>{formatTime(since)}</time>
                </li>
              ))}
            </ol>
            {short_urls.length > 1 && (
              <div>
                <p class="muted">{t.alsoAnswersAt}</p>
                {short_urls.map(
                  (url) =>
                    url !== link.short_url && (
                      <p key={url} class="clip">
                        {briefUrl(url)}
                      </p>
                    ),
                )}
              </div>
            )}
          </div>
        )}
      </Loaded>
    </section>
  );
}
