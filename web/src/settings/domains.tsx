import { api } from "../api/client";
import { current, hasRole } from "../api/session";
import type { Schemas } from "../api/types";
import { briefUrl, formatRecent } from "../lib/format";
import { useRefresh } from "../lib/use-load";
import { usePages } from "../lib/use-pages";
import { fill, t } from "../text";
import { AddButton, Button } from "../ui/button";
import { Copyable } from "../ui/copy";
import { askFirst, openForm } from "../ui/dialog";
import { Check, TextField, URL_INPUT } from "../ui/field";
import { Badge, PageHeading } from "../ui/parts";
import { PagedList } from "../ui/states";
import { Row } from "./row";

interface Props {
  domain: Schemas["Domain"];
  reload: () => Promise<void>;
}

export function Domains() {
  const list = usePages((cursor) => api.get("/v1/domains", { query: { cursor } }));
  useRefresh(list, !list.data?.isExtended && list.data?.items.some(({ status }) => status === "pending"));

  const add = () =>
    openForm({
      title: t.addDomain,
      action: t.add,
      fields: (
        <TextField
          {...URL_INPUT}
          name="name"
          label={t.domain}
          placeholder="go.example.org"
          hint={t.pointDomain}
          required
        />
      ),
      onSubmit: ({ name = "" }) => api.post("/v1/domains", { body: { name } }).then(list.reload),
    });

  return (
    <>
      <PageHeading
        title={t.domains}
        text={t.domainsText}
        actions={hasRole("editor") && <AddButton onClick={add}>{t.addDomain}</AddButton>}
      />
      <PagedList from={list}>{(domain) => <Domain key={domain.name} domain={domain} reload={list.reload} />}</PagedList>
    </>
  );
}

function Domain({ domain, reload }: Props) {
  const { name, root_url, not_found_url } = domain;
  const isPending = domain.status === "pending";
  const mayChange = domain.editable && hasRole("owner");
  const remove = () =>
    askFirst({
      title: fill(t.removeNamed, { name }),
      text: t.removeDomainText,
      action: t.remove,
      onSubmit: () => api.delete("/v1/domains/{name}", { path: { name } }).then(reload),
    });

  return (
    <Row
      title={name}
      badges={<Badge tone={isPending ? "warn" : "good"}>{isPending ? t.awaitingDns : t.active}</Badge>}
      facts={[
        domain.default ? t.defaultDomain : domain.shared && t.sharedDomain,
        root_url && fill(t.rootLeadsTo, { url: briefUrl(root_url) }),
        not_found_url && fill(t.unknownLeadTo, { url: briefUrl(not_found_url) }),
      ]}
      menu={[
        mayChange && { label: t.edit, act: () => openDomainEditor({ domain, reload }) },
        mayChange && !domain.default && { label: t.remove, isDangerous: true, act: remove },
      ]}
    >
      {isPending && <Proof domain={domain} reload={reload} />}
    </Row>
  );
}

function Proof({ domain: { name, proof }, reload }: Props) {
  if (!proof) return null;
  return (
    <div class="stack">
      <p>{fill(t.addRecord, { type: proof.type })}</p>
      <Copyable label={t.name} text={proof.name} />
      <Copyable label={t.value} text={proof.value} />
      <div class="line wrap">
        {hasRole("editor") && (
          <Button onClick={() => api.post("/v1/domains/{name}/verify", { path: { name } }).then(reload)}>
            {t.checkNow}
          </Button>
        )}
        <p class="hint" role="status">
          {proof.checked_at && fill(t.lastChecked, { time: formatRecent(proof.checked_at) })} {proof.problem}
        </p>
      </div>
    </div>
  );
}

function openDomainEditor({ domain, reload }: Props) {
  const mayShare = current().user.operator && !domain.default;
  openForm({
    title: domain.name,
    action: t.save,
    fields: (
      <>
        <TextField
          {...URL_INPUT}
          name="root_url"
          label={t.rootUrl}
          hint={t.emptyMeans404}
          defaultValue={domain.root_url ?? ""}
        />
        <TextField
          {...URL_INPUT}
          name="not_found_url"
          label={t.notFoundUrl}
          hint={t.emptyMeans404}
          defaultValue={domain.not_found_url ?? ""}
        />
        {mayShare && <Check name="shared" label={t.sharedDomain} defaultChecked={domain.shared} />}
      </>
    ),
    async onSubmit({ root_url, not_found_url, shared }) {
      const body = {
        root_url: root_url || null,
        not_found_url: not_found_url || null,
        shared: mayShare ? Boolean(shared) : undefined,
      };
      await api.patch("/v1/domains/{name}", { path: { name: domain.name }, body });
      await reload();
    },
  });
}
