import { api } from "../api/client";
import type { Schemas } from "../api/types";
import { formatTime } from "../lib/format";
import { usePages } from "../lib/use-pages";
import { fill, t } from "../text";
import { AddButton, Button } from "../ui/button";
import { Copyable } from "../ui/copy";
import { askFirst, openForm, showOnce } from "../ui/dialog";
import { Check, TextField, URL_INPUT } from "../ui/field";
import type { Values } from "../ui/form";
import { Badge, PageHeading } from "../ui/parts";
import { Empty, PagedList } from "../ui/states";
import { openDeliveries } from "./deliveries";
import { Row } from "./row";

type Hook = Schemas["Webhook"];

const EVENTS: Schemas["WebhookEvent"][] = ["link.created", "link.updated", "link.deleted", "link.clicked"];

export function Webhooks() {
  const list = usePages(() => api.get("/v1/webhooks"));
  const add = () =>
    openForm({
      title: t.addWebhook,
      action: t.add,
      fields: <Fields />,
      onSubmit: (values) =>
        api
          .post("/v1/webhooks", { body: toFields(values) })
          .then(showSecret)
          .then(list.reload),
    });

  return (
    <>
      <PageHeading
        title={t.webhooks}
        text={t.webhooksText}
        actions={<AddButton onClick={add}>{t.addWebhook}</AddButton>}
      />
      <PagedList from={list} empty={<Empty title={t.noWebhooks} text={t.noWebhooksText} />}>
        {(hook) => <Webhook key={hook.id} hook={hook} reload={list.reload} />}
      </PagedList>
    </>
  );
}

function Webhook({ hook, reload }: { hook: Hook; reload: () => Promise<void> }) {
  const path = { id: hook.id };
  const save = (body: Schemas["WebhookEdit"]) => api.patch("/v1/webhooks/{id}", { path, body }).then(reload);
  const edit = () =>
    openForm({
      title: t.edit,
      action: t.save,
      fields: <Fields hook={hook} />,
      onSubmit: (values) => save(toFields(values)),
    });
  const rotate = () =>
    askFirst({
      title: t.newSecret,
      text: t.newSecretText,
      action: t.continue,
      onSubmit: () => api.post("/v1/webhooks/{id}/secret", { path }).then(showSecret),
    });
  const remove = () =>
    askFirst({
      title: t.deleteWebhook,
      text: t.deleteWebhookText,
      action: t.delete,
      onSubmit: () => api.delete("/v1/webhooks/{id}", { path }).then(reload),
    });

  return (
    <Row
      title={hook.description || hook.url}
      badges={
        hook.enabled ? (
          <Badge tone={hook.failing_since ? "bad" : "good"}>{hook.failing_since ? t.failing : t.active}</Badge>
        ) : (
          <Badge>{t.disabled}</Badge>
        )
      }
      facts={[
        hook.description && hook.url,
        hook.events.join(", "),
        hook.failing_since && fill(t.failingSince, { time: formatTime(hook.failing_since) }),
        hook.disabled_reason,
      ]}
      actions={<Button onClick={() => openDeliveries(hook.id)}>{t.deliveries}</Button>}
      menu={[
        { label: t.edit, act: edit },
        { label: hook.enabled ? t.disable : t.enable, act: () => save({ enabled: !hook.enabled }) },
        { label: t.newSecret, act: rotate },
        { label: t.delete, isDangerous: true, act: remove },
      ]}
    />
  );
}

function Fields({ hook }: { hook?: Hook }) {
  return (
    <>
      <TextField {...URL_INPUT} name="url" label="URL" defaultValue={hook?.url} required />
      <TextField name="description" label={t.description} defaultValue={hook?.description} />
      <fieldset>
        <legend>{t.events}</legend>
        {EVENTS.map((event) => (
          <Check
            key={event}
            name={event}
            label={t[event]}
            defaultChecked={hook ? hook.events.includes(event) : event !== "link.clicked"}
          />
        ))}
      </fieldset>
    </>
  );
}

function toFields(values: Values) {
  return { url: values.url ?? "", description: values.description, events: EVENTS.filter((event) => values[event]) };
}

function showSecret({ secret }: Schemas["WebhookWithSecret"]) {
  showOnce(t.signingSecret, <Copyable label={t.signingSecretText} text={secret} />);
}
