import { api } from "../api/client";
import { hasRole } from "../api/session";
import type { Schemas } from "../api/types";
import { changeQuery, oneOf, useAddress } from "../lib/address";
import { usePages } from "../lib/use-pages";
import { fill, t } from "../text";
import { PageHeading, Time } from "../ui/parts";
import { type Choices, Select } from "../ui/select";
import { Empty, PagedList } from "../ui/states";
import { Disclosure } from "./row";

type Entry = Schemas["AuditEntry"];

const KINDS: Choices<Schemas["AuditSubjectKind"]> = [
  ["link", t.links],

  ["domain", t.domains],
  ["member", t.members],
  ["invitation", t.invitations],
  ["key", t.apiKeys],
  ["webhook", t.webhooks],
  ["policy", t.aliasPolicy],
  ["workspace", t.workspace],
];
// The first of these that an entry has says what it is about.
const NAMING_FIELDS = ["code", "name", "email", "url", "note"];

export function AuditLog() {
  const { about = "" } = useAddress().query;
  const query = {
    subject_kind: oneOf(
      KINDS.map(([kind]) => kind),
      about,
    ),
    scope: oneOf(["install"], about),
  };
  const list = usePages((cursor) => api.get("/v1/audit", { query: { ...query, cursor } }), query);
  const choices: Choices<string> = [
    ["", t.everything],
    ...KINDS,
    ...(hasRole("operator") ? [["install", t.install] as const] : []),
  ];

  return (
    <>
      <PageHeading
        title={t.auditLog}
        text={t.auditText}
        actions={
          <Select aria-label={t.show} choices={choices} value={about} onPick={(about) => changeQuery({ about })} />
        }
      />
      <PagedList from={list} empty={<Empty title={t.noChanges} />}>
        {(entry) => (
          <Disclosure key={entry.id} summary={<Summary entry={entry} />}>
            <Changes entry={entry} />
          </Disclosure>
        )}
      </PagedList>
    </>
  );
}

function Summary({ entry: { action, before, after, user, key, at } }: { entry: Entry }) {
  const fields: Record<string, unknown> = { ...before, ...after };
  const subject = NAMING_FIELDS.map((name) => fields[name]).find(Boolean);
  const actor = key ? fill(t.byKey, { name: key.name || key.id }) : user ? user.name || user.email : t.bySystem;
  return (
    <>
      <span class="row-text">
        <span class="clip">
          <b class="strong">{t[action]}</b> <bdi>{show(subject)}</bdi>
        </span>
        <span class="clip facts">
          <bdi>{actor}</bdi>
        </span>
      </span>
      <Time at={at} />
    </>
  );
}

const show = (value: unknown) => (typeof value === "string" ? value : (JSON.stringify(value) ?? ""));

function Changes({ entry }: { entry: Entry }) {
  const before: Record<string, unknown> = entry.before ?? {};
  const after: Record<string, unknown> = entry.after ?? {};
  const names = Object.keys({ ...before, ...after }).filter(
    (name) => show(before[name] ?? null) !== show(after[name] ?? null),
  );
  return (
    <dl class="pairs">
      {names.map((name) => (
        <div key={name}>
          <dt>
            <code>{name}</code>
          </dt>
          <dd class="clamp">
            {name in before && <del dir="auto">{show(before[name])}</del>}{" "}
            {name in after && <ins dir="auto">{show(after[name])}</ins>}
          </dd>
        </div>
      ))}
      <div>
        <dt>{t.requestId}</dt>
        <dd>{entry.request_id ?? "–"}</dd>
      </div>
    </dl>
  );
}
