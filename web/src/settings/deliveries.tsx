import { api } from "../api/client";
import type { Schemas } from "../api/types";
import { formatTime } from "../lib/format";
import { useLoad, useRefresh } from "../lib/use-load";
import { usePages } from "../lib/use-pages";
import { fill, t } from "../text";
import { Copyable } from "../ui/copy";
import { openDialog } from "../ui/dialog";
import { Form, Submit } from "../ui/form";
import { Badge, Time } from "../ui/parts";
import { Empty, Loaded, PagedList } from "../ui/states";
import { Disclosure } from "./row";

const TONES = { pending: "warn", succeeded: "good", failed: "bad" } as const;

export const openDeliveries = (id: number) =>
  openDialog({ title: t.deliveries, isWide: true, body: <Deliveries id={id} /> });

function Deliveries({ id }: { id: number }) {
  const list = usePages((cursor) => api.get("/v1/webhooks/{id}/deliveries", { path: { id }, query: { cursor } }));
  const isSending = list.data?.items.some(({ status, attempts }) => status === "pending" && attempts === 0);
  useRefresh(list, !list.data?.isExtended, isSending ? 1 : undefined);
  return (
    <div class="stack">
      <Form onSubmit={() => api.post("/v1/webhooks/{id}/ping", { path: { id } }).then(list.reload)}>
        <Submit kind="plain">{t.sendTest}</Submit>
      </Form>
      <PagedList from={list} empty={<Empty title={t.noDeliveries} text={t.noDeliveriesText} />}>
        {(delivery) => (
          <Disclosure
            key={delivery.id}
            summary={
              <>
                <code class="grow">{delivery.event}</code>
                <Badge tone={TONES[delivery.status]}>{t[`delivery_${delivery.status}`]}</Badge>
                <Time at={delivery.created_at} />
              </>
            }
          >
            <Details id={id} delivery={delivery} reload={list.reload} />
          </Disclosure>
        )}
      </PagedList>
    </div>
  );
}

function Details({ id, delivery, reload }: { id: number; delivery: Schemas["Delivery"]; reload: () => Promise<void> }) {
  const { attempts, response_status, duration_ms, error, next_attempt_at } = delivery;
  const path = { id, delivery: delivery.id };
  const whole = useLoad(() => api.get("/v1/webhooks/{id}/deliveries/{delivery}", { path }));
  const facts = [
    fill(t.attemptCount, { count: attempts }),
    response_status && `HTTP ${response_status}`,
    duration_ms !== null && `${duration_ms} ms`,
    next_attempt_at && fill(t.nextAttempt, { time: formatTime(next_attempt_at) }),
  ];
  return (
    <>
      <p class="muted">{facts.filter(Boolean).join(" · ")}</p>
      {error && <p class="error-text">{error}</p>}
      <Loaded from={whole}>
        {({ body }) => body && <Copyable label={delivery.id} text={JSON.stringify(JSON.parse(body), null, 2)} />}
      </Loaded>
      {delivery.status !== "succeeded" && attempts > 0 && (
        <Form onSubmit={() => api.post("/v1/webhooks/{id}/deliveries/{delivery}/retry", { path }).then(reload)}>
          <Submit kind="plain">{t.tryAgain}</Submit>
        </Form>
      )}
    </>
  );
}
